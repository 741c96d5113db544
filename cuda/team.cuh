// What the kernels' workers are on the GPU: warps, with a thread for each lane.
#ifndef SINEW_CUDA_TEAM_CUH
#define SINEW_CUDA_TEAM_CUH

#include "gpu.cuh"

#include "physics/math/vec3.h"

#include <cooperative_groups.h>

#define FOR_LANES(lane) for ([[maybe_unused]] int lane = threadIdx.x % LANES, once = 1; once; once = 0)

// A block takes a stretch of the items, which are neighbours in space, and its warps take turns in it.
#define FOR_SHARE(team, item, count) \
    for (int item = share_start(team, count, 0) + (team).warp, share_end = share_start(team, count, 1); \
         item < share_end; item += blockDim.x / LANES)

enum { LANE_SLOTS = 1 };
#define SLOT(lane) 0

#define OVERLAPPED _Pragma("unroll 8")

enum { ENTRIES_AT_ONCE = 8, MEMBERS_AT_ONCE = 4, LOADS_AT_ONCE = 8 };

// The flag is in the host's memory, microseconds away.
enum { ITERATIONS_BETWEEN_POLLS = 256 };

constexpr unsigned ALL_LANES = 0xffffffff;

struct Team {
    TeamKind kind;
    int block, blocks, warp;
    bool apart;          // the block takes all the items
    bool on_chip;        // CG's arrays, or all the tiles at once, are in shared memory
    bool roomy;          // a solve has few warps, with registers to spare
    int resident_offset; // in bytes
    int first_slice, first_rank, first_length;
    int rim_row; // the rest is for a crew that has one tile
    bool on_border;
    void *mail;
    const Vec3 *rest_spans; // of the row's first pack of springs, if the registers have room for them
};

// The ends of the block's share, in 2^-31 of the items. In registers they would be spilled, and each phase of
// a solve would begin with a wait for the memory.
static __shared__ unsigned share_bounds[2];

static __shared__ struct { unsigned *arrivals, goal; } grid_barrier;

SHARED Team team_of(const TeamShape &shape) {
    await_last_kernel(shape.stamp);
    if (threadIdx.x == 0 && shape.kind == TEAM_GRID) {
        grid_barrier = {shape.arrivals, 0};
        *shape.next_arrivals = 0;
    }
    int block = blockIdx.x;
    if (threadIdx.x < 2)
        share_bounds[threadIdx.x] = static_cast<unsigned>(
            ((static_cast<uint64_t>(block + threadIdx.x) << 31) + shape.blocks - 1) / shape.blocks);
    __syncthreads();
    return {shape.kind, block, shape.blocks, static_cast<int>(threadIdx.x / LANES)};
}

// A launch has one for each team. A loop over several would cost each thread registers.
SHARED int team_variant(const TeamShape &shape) {
    return shape.first_variant + blockIdx.y;
}

SHARED int share_start(Team team, int count, int ahead) {
    return team.apart ? ahead * count
                      : static_cast<int>(static_cast<uint64_t>(count) * share_bounds[ahead] >> 31);
}

// Unlike the barrier of the cooperative groups, it does not wait for its own addition.
SHARED void grid_sync(Team team) {
    __syncthreads();
    if (threadIdx.x == 0) {
        unsigned goal = grid_barrier.goal += team.blocks;
        asm volatile("red.release.gpu.global.add.u32 [%0], 1;" ::"l"(grid_barrier.arrivals) : "memory");
        unsigned seen = 0;
        do
            asm volatile("ld.acquire.gpu.global.u32 %0, [%1];"
                         : "=r"(seen)
                         : "l"(grid_barrier.arrivals)
                         : "memory");
        while (static_cast<int>(seen - goal) < 0);
    }
    __syncthreads();
}

SHARED void team_sync(Team team) {
    if (team.kind == TEAM_GRID)
        grid_sync(team);
#if __CUDA_ARCH__ >= 900
    else if (team.kind == TEAM_CLUSTER)
        cooperative_groups::this_cluster().sync();
#endif
    else
        __syncthreads();
}

SHARED bool team_leader(Team team) {
    return team.block == 0 && threadIdx.x == 0;
}

SHARED bool lanes_leader() {
    return threadIdx.x % LANES == 0;
}

SHARED bool lanes_any(bool condition) {
    return __any_sync(ALL_LANES, condition);
}

SHARED int lowest_bit(unsigned bits) {
    return __ffs(static_cast<int>(bits)) - 1;
}

SHARED int next_in_share(Team team, int item, int count) {
    int next = item + blockDim.x / LANES;
    return next < share_start(team, count, 1) ? next : -1;
}

template <typename Number> SHARED void expect_slice(const Number *array, int stride, int count, int slice) {
    constexpr int lines = sizeof(Number) / 4, per_line = LANES / lines;
    int lane = 0; // the compiler would else find the addresses once, and spill them
    asm volatile("mov.u32 %0, %%laneid;" : "=r"(lane));
    if (lane < count * lines)
        asm volatile("prefetch.global.L2 [%0];" ::"l"(
            array + (lane / lines * stride + slice * LANES + lane % lines * per_line)));
}

template <int lanes = LANES, typename Number> SHARED Number butterfly_sum(Number value) {
    UNROLLED
    for (int half = lanes / 2; half > 0; half /= 2)
        value += __shfl_xor_sync(ALL_LANES, value, half);
    return value;
}

SHARED real lanes_sum(const real *values) {
    return butterfly_sum(values[0]);
}

SHARED double lanes_sum_wide(const double *values) {
    return butterfly_sum(values[0]);
}

SHARED double lanes_least(const double *values) {
    double least = values[0];
    for (int half = LANES / 2; half > 0; half /= 2)
        least = fmin(least, __shfl_xor_sync(ALL_LANES, least, half));
    return least;
}

SHARED int lanes_scan(int *counts) {
    int sum = counts[0];
    for (int reach = 1; reach < LANES; reach *= 2) {
        int before = __shfl_up_sync(ALL_LANES, sum, reach);
        sum += static_cast<int>(threadIdx.x % LANES) >= reach ? before : 0;
    }
    counts[0] = sum - counts[0];
    return __shfl_sync(ALL_LANES, sum, LANES - 1);
}

// The place has one writer, so the order of the sum is fixed. The atomic only spares the wait for a load.
SHARED void add_unawaited(double *place, double value) {
    atomicAdd(place, value);
}

SHARED void accumulate(double *place, double value) {
    if (lanes_leader())
        add_unawaited(place, value);
}

// After the first exchange of the butterfly, half of the lanes go on with each sum.
SHARED void accumulate_sums(double *first_place, const real *first, double *second_place, const real *second,
                            real factor) {
    bool upper = threadIdx.x & LANES / 2;
    real sum = butterfly_sum<LANES / 2>((upper ? *second : *first) +
                                        __shfl_xor_sync(ALL_LANES, upper ? *first : *second, LANES / 2));
    if (threadIdx.x % (LANES / 2) == 0)
        add_unawaited(upper ? second_place : first_place, upper ? factor * sum : sum);
}

SHARED int shared_add(int *place, int value) {
    return atomicAdd(place, value);
}

SHARED int shared_swap(int *place, int value) {
    return atomicExch(place, value);
}

SHARED unsigned long long shared_read(const unsigned long long *place) {
    return *static_cast<const volatile unsigned long long *>(place);
}

SHARED void shared_raise(unsigned long long *place, unsigned long long value) {
    atomicMax(place, value);
}

#endif
