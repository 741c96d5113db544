// The backend on a GPU: memory, copies and launches on one stream. Every CUDA call goes through CHECK.
#include "gpu.cuh"

extern "C" {
#include "base/memory.h"
}

#include <algorithm>
#include <stdlib.h>

namespace {

constexpr int MAX_ALLOCATIONS = 9, MAX_MARKS = PHASE_COUNT + 1;

struct Gpu {
    Backend base;
    bool f32;
    Card card;
    cudaStream_t stream;
    bool failed;
    Error error;
    struct {
        void *memory;
        bool on_host;
    } allocations[MAX_ALLOCATIONS];
    int allocation_count;
    struct {
        PhaseId phase;
        int stamp; // which the next kernel has left
    } marks[MAX_MARKS];
    int64_t *stamps; // in nanoseconds, in the host's memory
    int mark_count, stamp_count;
    KernelEntry team_kernel; // a batch has one: the solve, or the explicit steps
    bool coupled;            // whether that kernel is the one for couplings
    TeamShape shape;
    unsigned *arrivals;  // two counts, a line of the cache apart
    int turn;            // which of them the grid takes next
    bool launches_early; // see await_last_kernel
};

// Makes the call only while all earlier ones have succeeded.
#define CHECK(gpu, call) (!((gpu)->failed = (gpu)->failed || !succeeded(call, #call, &(gpu)->error)))

Gpu *gpu_of(Backend *backend) {
    return reinterpret_cast<Gpu *>(backend);
}

void *gpu_allocate(Backend *backend, size_t bytes, bool on_host) {
    Gpu *gpu = gpu_of(backend);
    void *memory = nullptr;
    if (gpu->failed)
        return nullptr;
    if (on_host ? !CHECK(gpu, cudaMallocHost(&memory, bytes)) : !CHECK(gpu, cudaMalloc(&memory, bytes))) {
        error_prefix(&gpu->error, "cannot get %.1f MB of %s memory: ", 1e-6 * static_cast<double>(bytes),
                     on_host ? "pinned" : "GPU");
        return nullptr;
    }
    gpu->allocations[gpu->allocation_count++] = {memory, on_host};
    if (on_host)
        return memset(memory, 0, bytes);
    return CHECK(gpu, cudaMemsetAsync(memory, 0, bytes, gpu->stream)) ? memory : nullptr;
}

void gpu_release(Backend *backend, void *memory) {
    Gpu *gpu = gpu_of(backend);
    for (int i = 0; i < gpu->allocation_count; i++)
        if (gpu->allocations[i].memory == memory && CHECK(gpu, cudaFree(memory)))
            gpu->allocations[i] = gpu->allocations[--gpu->allocation_count];
}

// One piece may have any pitch, and be wider than CUDA allows a row to be.
void copy_pieces(Gpu *gpu, void *to, size_t to_pitch, const void *from, Pieces pieces, cudaMemcpyKind kind) {
    if (pieces.count == 1)
        (void)CHECK(gpu, cudaMemcpyAsync(to, from, pieces.bytes, kind, gpu->stream));
    else
        (void)CHECK(gpu, cudaMemcpy2DAsync(to, to_pitch, from, pieces.pitch, pieces.bytes, pieces.count, kind,
                                           gpu->stream));
}

void gpu_copy(Backend *backend, void *to, size_t to_pitch, const void *from, Pieces pieces) {
    copy_pieces(gpu_of(backend), to, to_pitch, from, pieces, cudaMemcpyDeviceToDevice);
}

void gpu_upload(Backend *backend, void *to, const void *from, size_t bytes) {
    Gpu *gpu = gpu_of(backend);
    (void)CHECK(gpu, cudaMemcpyAsync(to, from, bytes, cudaMemcpyHostToDevice, gpu->stream));
}

void gpu_download(Backend *backend, void *to, const void *from, Pieces pieces) {
    copy_pieces(gpu_of(backend), to, pieces.bytes, from, pieces, cudaMemcpyDeviceToHost);
}

// For the next kernel, if a mark has come since the last.
int64_t *next_stamp(Gpu *gpu) {
    bool due = gpu->mark_count && gpu->marks[gpu->mark_count - 1].stamp == gpu->stamp_count;
    return due ? gpu->stamps + gpu->stamp_count++ : nullptr;
}

void launch_early(Gpu *gpu, const void *kernel, dim3 grid, void **arguments) {
    cudaLaunchAttribute early = {};
    early.id = cudaLaunchAttributeProgrammaticStreamSerialization;
    early.val.programmaticStreamSerializationAllowed = 1;
    cudaLaunchConfig_t config = {grid, PASS_THREADS, 0, gpu->stream, &early, gpu->launches_early};
    (void)CHECK(gpu, cudaLaunchKernelExC(&config, kernel, arguments));
}

// A copy engine takes several times as long to start and to finish as a kernel does.
__global__ void exchange_kernel(uint64_t *to, const uint64_t *from, size_t words, int64_t *stamp) {
    await_last_kernel(stamp);
    size_t word = size_t{blockIdx.x} * PASS_THREADS + threadIdx.x;
    if (word < words)
        to[word] = from[word];
}

void gpu_exchange(Backend *backend, void *to, const void *from, size_t bytes) {
    size_t words = bytes / sizeof(uint64_t);
    int64_t *stamp = next_stamp(gpu_of(backend));
    void *arguments[] = {&to, &from, &words, &stamp};
    launch_early(gpu_of(backend), reinterpret_cast<const void *>(exchange_kernel),
                 dim3(PIECES(words, PASS_THREADS)), arguments);
}

const void *pass_kernel(const Gpu *gpu, const Batch *batch, Pass pass) {
    auto further = gpu->f32 ? gpu_pass_further_f32 : gpu_pass_further_f64;
    const void *kernel = batch->further_cells ? further(pass, batch->solids) : nullptr;
    return kernel ? kernel : (gpu->f32 ? gpu_pass_basic_f32 : gpu_pass_basic_f64)(pass, batch->solids);
}

KernelEntry explicit_kernel(const Gpu *gpu, const Batch *batch) {
    if (batch->further_cells)
        return (gpu->f32 ? gpu_explicit_further_f32 : gpu_explicit_further_f64)(gpu->card, *batch);
    return (gpu->f32 ? gpu_explicit_basic_f32 : gpu_explicit_basic_f64)(gpu->card, *batch);
}

// A part of a card, or a small one, may not place the clusters of eight blocks that a whole H100 does.
int largest_cluster(Gpu *gpu) {
    const TeamShape &shape = gpu->shape;
    cudaLaunchConfig_t config = {dim3(shape.blocks),
                                 dim3(shape.threads),
                                 static_cast<size_t>(shape.shared_bytes),
                                 gpu->stream,
                                 nullptr,
                                 0};
    int blocks = shape.blocks;
    (void)CHECK(gpu, cudaOccupancyMaxPotentialClusterSize(&blocks, gpu->team_kernel.function, &config));
    return blocks;
}

bool needs_coupled_solve(const Batch *batch) {
    return batch->couplings.room > 0;
}

// Also loads the kernels, which CUDA would put off until the first step needs them.
void prepare(Gpu *gpu, const Batch *batch) {
    gpu->coupled = needs_coupled_solve(batch);
    auto solve = gpu->f32 ? gpu_solve_f32 : gpu_solve_f64;
    auto tiles = gpu->f32 ? gpu_tiles_f32 : gpu_tiles_f64;
    gpu->team_kernel = batch->implicit                             ? solve(STREAMED, gpu->coupled)
                       : pays_to_tile(gpu->card, *batch, tiles(0)) ? tiles(0)
                                                                   : explicit_kernel(gpu, batch);
    // A build for older cards runs on a newer one too, but without the code for its clusters.
    cudaFuncAttributes attributes = {};
    (void)CHECK(gpu, cudaFuncGetAttributes(&attributes, gpu->team_kernel.function));
    gpu->card.has_clusters &= attributes.ptxVersion >= 90;
    gpu->launches_early = attributes.ptxVersion >= 90;
    int real_size = gpu->f32 ? sizeof(float) : sizeof(double);
    gpu->shape = choose_team(gpu->card, *batch, gpu->team_kernel, real_size);
    if (batch->implicit)
        gpu->team_kernel = solve(gpu->shape.home, gpu->coupled);
    if (gpu->team_kernel.crew_bytes && gpu->shape.kind == TEAM_GRID &&
        batch->springs.tiles <= gpu->shape.blocks * (gpu->shape.threads / TILE_ROWS)) {
        gpu->team_kernel = tiles(gpu->shape.threads);
        gpu->shape.mail = gpu_allocate(&gpu->base, size_t{MAIL_REALS} * real_size * batch->rows, false);
    }
    (void)CHECK(gpu,
                cudaFuncSetAttribute(gpu->team_kernel.function, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                     gpu->shape.shared_bytes));
    if (gpu->shape.kind == TEAM_CLUSTER) {
        int largest = largest_cluster(gpu);
        if (largest < gpu->shape.blocks) { // smaller clusters have larger blocks, so this asks again
            gpu->card.cluster_limit = largest;
            gpu->card.has_clusters = largest > 1;
            return prepare(gpu, batch);
        }
    }
    for (int pass = 0; pass < PASS_COUNT && batch->implicit; pass++)
        (void)CHECK(gpu,
                    cudaFuncGetAttributes(&attributes, pass_kernel(gpu, batch, static_cast<Pass>(pass))));
}

void gpu_pass(Backend *backend, const Batch *batch, Pass pass, unsigned mask, int items, int argument) {
    Gpu *gpu = gpu_of(backend);
    if (!gpu->team_kernel.function)
        prepare(gpu, batch);
    int warps = PASS_THREADS / LANES, layers = (batch->variants + MAX_GRID_HEIGHT - 1) / MAX_GRID_HEIGHT;
    dim3 grid((items + warps - 1) / warps, layers > 1 ? MAX_GRID_HEIGHT : batch->variants, layers);
    int64_t *stamp = next_stamp(gpu);
    void *arguments[] = {const_cast<Batch *>(batch), &mask, &items, &argument, &stamp};
    launch_early(gpu, pass_kernel(gpu, batch, pass), grid, arguments);
}

void launch_teams(Gpu *gpu, const Batch *batch, int first_variant, int count) {
    TeamShape shape = gpu->shape;
    shape.arrivals = gpu->arrivals + gpu->turn * LANES;
    gpu->turn ^= shape.kind == TEAM_GRID;
    shape.next_arrivals = gpu->arrivals + gpu->turn * LANES;
    shape.first_variant = first_variant;
    shape.stamp = next_stamp(gpu);
    cudaLaunchAttribute attribute = {};
    if (shape.kind == TEAM_GRID) {
        attribute.id = cudaLaunchAttributeCooperative;
        attribute.val.cooperative = 1;
    } else {
        attribute.id = cudaLaunchAttributeClusterDimension;
        attribute.val.clusterDim = {static_cast<unsigned>(shape.blocks), 1, 1};
    }
    cudaLaunchConfig_t config = {dim3(shape.blocks, count),
                                 dim3(shape.threads),
                                 static_cast<size_t>(shape.shared_bytes),
                                 gpu->stream,
                                 &attribute,
                                 shape.kind == TEAM_BLOCK ? 0U : 1U};
    void *arguments[] = {const_cast<Batch *>(batch), &shape};
    (void)CHECK(gpu, cudaLaunchKernelExC(&config, gpu->team_kernel.function, arguments));
}

// The grid takes the variants in turn; smaller teams have one each.
void gpu_launch_teams(Backend *backend, const Batch *batch) {
    Gpu *gpu = gpu_of(backend);
    if (!gpu->team_kernel.function || gpu->coupled != needs_coupled_solve(batch))
        prepare(gpu, batch);
    int most = gpu->shape.kind == TEAM_GRID ? 1 : MAX_GRID_HEIGHT;
    for (int first = 0; first < batch->variants; first += most)
        launch_teams(gpu, batch, first, std::min(most, batch->variants - first));
}

void gpu_mark(Backend *backend, PhaseId phase) {
    Gpu *gpu = gpu_of(backend);
    gpu->marks[gpu->mark_count++] = {phase, gpu->stamp_count};
}

bool gpu_wait(Backend *backend, Error *error) {
    Gpu *gpu = gpu_of(backend);
    (void)CHECK(gpu, cudaStreamSynchronize(gpu->stream));
    for (int i = 1; i < gpu->mark_count; i++) {
        int64_t nanoseconds = gpu->stamps[gpu->marks[i].stamp] - gpu->stamps[gpu->marks[i - 1].stamp];
        backend->seconds[gpu->marks[i].phase] += 1e-9 * static_cast<double>(nanoseconds);
    }
    gpu->mark_count = gpu->stamp_count = 0;
    if (gpu->failed)
        *error = gpu->error;
    return !gpu->failed;
}

// All results have been waited for and checked by now, so a failure here loses nothing.
void gpu_close(Backend *backend) {
    Gpu *gpu = gpu_of(backend);
    for (int i = 0; i < gpu->allocation_count; i++)
        (void)(gpu->allocations[i].on_host ? cudaFreeHost : cudaFree)(gpu->allocations[i].memory);
    if (gpu->stream)
        (void)cudaStreamDestroy(gpu->stream);
    free(gpu);
}

} // namespace

Backend *gpu_backend_open(bool f32, int index, Error *error) {
    Gpu *gpu = NEW(Gpu, 1);
    gpu->base = {gpu_allocate,
                 gpu_release,
                 gpu_upload,
                 gpu_copy,
                 gpu_download,
                 gpu_exchange,
                 gpu_pass,
                 gpu_launch_teams,
                 gpu_launch_teams,
                 gpu_mark,
                 gpu_wait,
                 gpu_close,
                 {}};
    gpu->f32 = f32;
    int clusters = 0;
    (void)CHECK(gpu, cudaSetDevice(index));
    (void)CHECK(gpu, cudaDeviceGetAttribute(&gpu->card.processors, cudaDevAttrMultiProcessorCount, index));
    (void)CHECK(
        gpu, cudaDeviceGetAttribute(&gpu->card.shared_bytes, cudaDevAttrMaxSharedMemoryPerBlockOptin, index));
    (void)CHECK(gpu, cudaDeviceGetAttribute(&clusters, cudaDevAttrClusterLaunch, index));
    gpu->card.has_clusters = clusters;
    gpu->card.cluster_limit = gpu->card.processors;
    (void)CHECK(gpu, cudaStreamCreateWithFlags(&gpu->stream, cudaStreamNonBlocking));
    gpu->arrivals = static_cast<unsigned *>(gpu_allocate(&gpu->base, 2 * LANES * sizeof(unsigned), false));
    gpu->stamps = static_cast<int64_t *>(gpu_allocate(&gpu->base, MAX_MARKS * sizeof(int64_t), true));
    if (gpu_wait(&gpu->base, error))
        return &gpu->base;
    gpu_close(&gpu->base);
    return nullptr;
}
