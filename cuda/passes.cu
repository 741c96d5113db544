// A kernel for each pass: a warp an item.
#include "team.cuh"

#include "kernels/core/passes.h"

namespace {

using PassFunction = void(View view, int item, int argument);

// The passes that only these ask for are slow to compile, and those for basic cells serve all.
constexpr unsigned OPEN_NO_CELL = DO_INDEX | DO_COARSEN | DO_SEARCH | DO_CONSTRAIN;

// The passes that only these ask for have few items, each with a chain of loads. Told that two blocks a
// processor are enough, the compiler spends registers on having those under way together.
constexpr unsigned WAIT_FOR_LOADS = OPEN_NO_CELL | DO_FACES;

template <PassFunction pass, unsigned asked_by, Solids solids>
__global__ void __launch_bounds__(PASS_THREADS, asked_by & ~WAIT_FOR_LOADS ? 0 : 2)
    pass_kernel(const __grid_constant__ Batch batch, unsigned mask, int items, int argument, int64_t *stamp) {
    await_last_kernel(stamp);
    int item = blockIdx.x * (PASS_THREADS / LANES) + threadIdx.x / LANES;
    int variant = blockIdx.z * MAX_GRID_HEIGHT + blockIdx.y;
    if (item < items && variant < batch.variants && (batch.round.controls[variant].todo & mask))
        pass(view_of(&batch, variant, solids), item, argument);
}

template <PassFunction pass, unsigned mask, int kinds> const void *kernel_for(Solids solids) {
    if constexpr (kinds != ONE_KIND) {
        if (solids == SOLIDS_TISSUE)
            return reinterpret_cast<const void *>(pass_kernel<pass, mask, SOLIDS_TISSUE>);
    }
    if constexpr (kinds == EACH_KIND && !HAS_FURTHER_CELLS) {
        if (solids <= SOLIDS_HOOKE_TET4) // a batch without solids has no bundle
            return reinterpret_cast<const void *>(pass_kernel<pass, mask, SOLIDS_HOOKE_TET4>);
        if (solids == SOLIDS_TET4)
            return reinterpret_cast<const void *>(pass_kernel<pass, mask, SOLIDS_TET4>);
    }
    if constexpr (HAS_FURTHER_CELLS && !(mask & ~OPEN_NO_CELL))
        return nullptr;
    else
        return reinterpret_cast<const void *>(pass_kernel<pass, mask, SOLIDS_ANY>);
}

} // namespace

#define PASS_KERNEL(name, mask, items, kinds) kernel_for<name, (mask), kinds>,

const void *GPU_KERNELS(pass)(Pass pass, Solids solids) {
    const void *(*const kernels[])(Solids) = { PASSES(PASS_KERNEL) };
    return kernels[pass](solids);
}
