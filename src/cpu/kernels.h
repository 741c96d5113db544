// The kernels' entry points. Their files are compiled once for each precision and instruction set.
#ifndef SINEW_CPU_KERNELS_H
#define SINEW_CPU_KERNELS_H

#include "kernels/core/schedule.h"

typedef void PassKernel(const Batch *batch, Pass which, int variant, int item, int argument);

// Called by all `workers` threads of a parallel region, or by one thread as a team of one.
typedef void TeamKernel(const Batch *batch, int variant, int worker, int workers);

// Does a pass on a bundle of cells in SIMD vectors. False if that is left to the shared kernel.
typedef bool BundleKernel(const Batch *batch, Pass which, int variant, int bundle);

typedef void SliceKernel(const Batch *batch, int variant, int slice);

// Then an item of the pass is a slice for assembly.c, in place of a rank.
static inline bool is_assembly_by_rows(const Batch *batch, Pass which) {
    return which == PASS_assemble_blocks && batch->solids == SOLIDS_ANY;
}

#define DECLARE_CPU_KERNELS(set) \
    PassKernel cpu_pass_##set; \
    BundleKernel cpu_bundle_pass_##set; \
    SliceKernel cpu_assemble_rows_##set; \
    TeamKernel cpu_solve_##set, cpu_explicit_steps_##set

DECLARE_CPU_KERNELS(plain_f32);
DECLARE_CPU_KERNELS(plain_f64);
DECLARE_CPU_KERNELS(avx2_f32);
DECLARE_CPU_KERNELS(avx2_f64);

#ifdef SINEW_AVX2
#define CPU_KERNEL(name) WITH_PRECISION(cpu_##name##_avx2)
#else
#define CPU_KERNEL(name) WITH_PRECISION(cpu_##name##_plain)
#endif

#endif
