// What the kernels of explicit steps share.
#ifndef SINEW_CUDA_EXPLICIT_CUH
#define SINEW_CUDA_EXPLICIT_CUH

#include "team.cuh"

#include "kernels/integrate/explicit.h"

SHARED void expect_rows(View view, const Stage *stage, int slice) {
    expect_vector(stage->state.u, slice);
    expect_vector(stage->state.v, slice);
    expect_vector(rest_positions(view), slice);
    expect_slice(OWN(view, mass.sums), 0, 1, slice);
    expect_slice(OWN(view, scene.tags), 0, 1, slice);
}

// What RK4's later stages read besides.
SHARED void expect_base(View view, const Stage *stage, int slice) {
    if (stage->first)
        return;
    expect_vector(stage->base_u, slice);
    expect_vector(stage->base_v, slice);
    expect_slice(scratch_vector(view, 2).at, view.batch->rows, stage->last ? 6 : 0, slice);
}

#endif
