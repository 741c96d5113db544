// What the backend's host code and its kernels' files share.
#ifndef SINEW_CUDA_GPU_CUH
#define SINEW_CUDA_GPU_CUH

#include <cuda_runtime.h>
#include <float.h>
#include <math.h>
#include <stdint.h>
#include <string.h>

extern "C" {
#include "kernels/core/backend.h"
}

// The blocks that work on one variant, and so how they wait for each other.
enum TeamKind { TEAM_BLOCK, TEAM_CLUSTER, TEAM_GRID };

// Where a solve has CG's arrays; see chip.cuh.
enum ArrayHome { STREAMED, MOTIONS_ON_CHIP, ALL_ON_CHIP };

// A small solve waits for one thing after another, and gains more from registers than from warps.
__host__ __device__ constexpr int solve_warps(ArrayHome home) {
    return home == STREAMED ? 16 : 12;
}

// In bytes of shared memory. z comes first, and the matrix has what is left.
struct ChipPlaces {
    int vectors, multipliers, tags, partials, arms, frames, levers, group_start, slice_loads, loads, motions,
        matrix;
};

struct TeamShape {
    TeamKind kind;
    int blocks, threads, shared_bytes;
    ArrayHome home;
    ChipPlaces chip;
    void *mail; // see mail.cuh
    unsigned *arrivals,
        *next_arrivals; // at the grid's barriers: a launch counts in one, and clears the other
    int first_variant;
    int64_t *stamp;
};

struct Card {
    int processors, shared_bytes; // the most that a block can have
    bool has_clusters;
    int cluster_limit; // in blocks; lowered once the device has said that it cannot place more
};

struct KernelEntry {
    const void *function;
    int max_threads;
    int law_bytes, crew_bytes; // of shared memory, for tiles: a block's, and each crew's
};

// Kernels take (Batch, mask, items, argument, stamp) for a pass, and (Batch, TeamShape) for a team.
// The passes and the explicit steps are compiled for each precision, and for basic or for all cells.
using PassChoice = const void *(Pass pass, Solids solids);
using ExplicitChoice = KernelEntry(const Card &card, const Batch &batch);
PassChoice gpu_pass_basic_f32, gpu_pass_basic_f64, gpu_pass_further_f32, gpu_pass_further_f64;
ExplicitChoice gpu_explicit_basic_f32, gpu_explicit_basic_f64, gpu_explicit_further_f32,
    gpu_explicit_further_f64;
KernelEntry gpu_tiles_f32(int threads_on_chip); // of a block; 0 if the tiles are streamed
KernelEntry gpu_tiles_f64(int threads_on_chip);
KernelEntry gpu_solve_f32(ArrayHome home, bool coupled);
KernelEntry gpu_solve_f64(ArrayHome home, bool coupled);

#ifdef SINEW_BASIC_CELLS
#define GPU_KERNELS(name) WITH_PRECISION(gpu_##name##_basic)
#else
#define GPU_KERNELS(name) WITH_PRECISION(gpu_##name##_further)
#endif

enum { MAIL_REALS = 24 }; // for each row

enum { PASS_THREADS = 128, MAX_GRID_HEIGHT = 65535 };

// A block has at most this many of a team's slices.
__host__ __device__ inline int block_slices(int slices, int blocks) {
    return (slices + blocks - 1) / blocks;
}

inline bool succeeded(cudaError_t status, const char *call, Error *error) {
    return status == cudaSuccess ||
           FAIL(error, STATUS_SYSTEM_FAILED, "the GPU failed in %.*s: %s",
                static_cast<int>(strcspn(call, "(")), call, cudaGetErrorString(status));
}

// A kernel calls this before it reads anything, since it may have been launched early, to hide the time that
// a launch takes. The next one may then be launched in turn. An event between the two would prevent that, so
// the first kernel of a phase reads the clock instead.
__device__ inline void await_last_kernel(int64_t *stamp) {
#if __CUDA_ARCH__ >= 900
    asm volatile("griddepcontrol.wait;" ::: "memory");
    asm volatile("griddepcontrol.launch_dependents;");
#endif
    if (stamp && (threadIdx.x | blockIdx.x | blockIdx.y | blockIdx.z) == 0)
        asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(*stamp));
}

bool pays_to_tile(const Card &card, const Batch &batch, const KernelEntry &kernel);
TeamShape choose_team(const Card &card, const Batch &batch, const KernelEntry &kernel, int real_size);

#endif
