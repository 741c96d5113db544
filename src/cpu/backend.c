// The backend on the CPU: it shares the kernels' items among OpenMP threads.
#include "kernels/core/backend.h"

#include "base/clock.h"
#include "base/memory.h"
#include "cpu/kernels.h"

#include <omp.h>
#include <stdlib.h>
#include <string.h>

// A thread needs about this many slices to earn the barriers that it adds.
enum { SLICES_PER_THREAD = 24, CACHE_LINE = 64 };

typedef struct {
    PassKernel *pass;
    TeamKernel *solve, *explicit_steps;
} CpuKernels;

#define CPU_KERNELS(set) \
    (CpuKernels) { \
        cpu_pass_##set, cpu_solve_##set, cpu_explicit_steps_##set \
    }

typedef struct {
    Backend base;
    CpuKernels kernels;
    int threads;
    bool always_share; // SINEW_TEAM is set: tests use it to put all threads on a small scene
    LIST(char *) allocations;
    double marked;
} CpuBackend;

static char *aligned(char *memory) {
    return memory + (CACHE_LINE - (uintptr_t)memory % CACHE_LINE);
}

static void *cpu_allocate(Backend *backend, size_t bytes, bool on_host) {
    (void)on_host;
    char *memory = NEW(char, bytes + CACHE_LINE);
    LIST_PUSH(&((CpuBackend *)backend)->allocations, memory);
    return aligned(memory);
}

static void cpu_release(Backend *backend, void *memory) {
    CpuBackend *cpu = (CpuBackend *)backend;
    size_t i = 0;
    while (aligned(cpu->allocations.items[i]) != memory)
        i++;
    free(cpu->allocations.items[i]);
    cpu->allocations.items[i] = cpu->allocations.items[--cpu->allocations.count];
}

static void cpu_upload(Backend *backend, void *to, const void *from, size_t bytes) {
    (void)backend;
    memcpy(to, from, bytes);
}

static void cpu_copy(Backend *backend, void *to, size_t to_pitch, const void *from, Pieces pieces) {
    (void)backend;
    for (int i = 0; i < pieces.count; i++)
        memcpy((char *)to + i * to_pitch, (const char *)from + i * pieces.pitch, pieces.bytes);
}

static void cpu_download(Backend *backend, void *to, const void *from, Pieces pieces) {
    cpu_copy(backend, to, pieces.bytes, from, pieces);
}

static int threads_for(const CpuBackend *cpu, const Batch *batch, int variants) {
    int64_t worthwhile =
        (int64_t)variants * (batch->slices + (batch->cells.bundles + FACET_BUNDLES) / 2) / SLICES_PER_THREAD;
    return cpu->always_share || worthwhile > cpu->threads ? cpu->threads
           : worthwhile < 1                               ? 1
                                                          : (int)worthwhile;
}

static void run_item(const CpuBackend *cpu, const Batch *batch, Pass pass, unsigned mask, int variant,
                     int item, int argument) {
    if (batch->round.controls[variant].todo & mask)
        cpu->kernels.pass(batch, pass, variant, item, argument);
}

static void cpu_pass(Backend *backend, const Batch *batch, Pass pass, unsigned mask, int items,
                     int argument) {
    const CpuBackend *cpu = (CpuBackend *)backend;
    if (is_assembly_by_rows(batch, pass))
        items = batch->slices;
    int64_t count = (int64_t)batch->variants * items;
    int threads = threads_for(cpu, batch, batch->variants);
    if (threads == 1) { // OpenMP would allocate a team even for one
        for (int64_t i = 0; i < count; i++)
            run_item(cpu, batch, pass, mask, (int)(i / items), (int)(i % items), argument);
        return;
    }
#pragma omp parallel for schedule(static, 16) num_threads(threads)
    for (int64_t i = 0; i < count; i++)
        run_item(cpu, batch, pass, mask, (int)(i / items), (int)(i % items), argument);
}

static void run_in_turn(const Batch *batch, unsigned mask, TeamKernel *kernel, int worker, int workers) {
    for (int variant = 0; variant < batch->variants; variant++)
        if (batch->round.controls[variant].todo & mask)
            kernel(batch, variant, worker, workers);
}

// Variants get a thread each if that keeps more threads busy than all working on one variant would.
static void run_teams(const CpuBackend *cpu, const Batch *batch, unsigned mask, TeamKernel *kernel) {
    int active = 0, team = threads_for(cpu, batch, 1);
    for (int variant = 0; variant < batch->variants; variant++)
        active += (batch->round.controls[variant].todo & mask) != 0;
    if (active > 1 && active >= team && cpu->threads > 1) {
#pragma omp parallel for schedule(dynamic) num_threads(cpu->threads)
        for (int variant = 0; variant < batch->variants; variant++)
            if (batch->round.controls[variant].todo & mask)
                kernel(batch, variant, 0, 1);
    } else if (team > 1) {
#pragma omp parallel num_threads(team)
        run_in_turn(batch, mask, kernel, omp_get_thread_num(), omp_get_num_threads());
    } else {
        run_in_turn(batch, mask, kernel, 0, 1);
    }
}

static void cpu_solve(Backend *backend, const Batch *batch) {
    const CpuBackend *cpu = (CpuBackend *)backend;
    run_teams(cpu, batch, DO_SOLVE, cpu->kernels.solve);
}

static void cpu_explicit_steps(Backend *backend, const Batch *batch) {
    const CpuBackend *cpu = (CpuBackend *)backend;
    run_teams(cpu, batch, DO_EXPLICIT, cpu->kernels.explicit_steps);
}

static void cpu_mark(Backend *backend, PhaseId phase) {
    CpuBackend *cpu = (CpuBackend *)backend;
    double now = clock_seconds();
    if (phase < PHASE_COUNT)
        backend->seconds[phase] += now - cpu->marked;
    cpu->marked = now;
}

static bool cpu_wait(Backend *backend, Error *error) {
    (void)backend;
    (void)error;
    return true;
}

static void cpu_close(Backend *backend) {
    CpuBackend *cpu = (CpuBackend *)backend;
    for (size_t i = 0; i < cpu->allocations.count; i++)
        free(cpu->allocations.items[i]);
    free(cpu->allocations.items);
    free(backend);
}

static CpuKernels best_kernels(bool f32) {
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") && !getenv("SINEW_NO_AVX2"))
        return f32 ? CPU_KERNELS(avx2_f32) : CPU_KERNELS(avx2_f64);
#endif
    return f32 ? CPU_KERNELS(plain_f32) : CPU_KERNELS(plain_f64);
}

Backend *cpu_backend_open(bool f32, int threads) {
    CpuBackend *cpu = NEW(CpuBackend, 1);
    cpu->base =
        (Backend){cpu_allocate, cpu_release,        cpu_upload, cpu_copy, cpu_download, cpu_upload, cpu_pass,
                  cpu_solve,    cpu_explicit_steps, cpu_mark,   cpu_wait, cpu_close,    {0}};
    cpu->kernels = best_kernels(f32);
    cpu->threads = threads;
    cpu->always_share = getenv("SINEW_TEAM") != NULL;
    return &cpu->base;
}
