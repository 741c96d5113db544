// The matrix of an implicit step: assembling it, and multiplying by it.
#ifndef SINEW_KERNELS_LINEAR_MATRIX_H
#define SINEW_KERNELS_LINEAR_MATRIX_H

#include "kernels/terms/terms.h"

// The padding starts as zeros, so a queue can leave it out.
SHARED void assemble_blocks(View view, int bundle, int argument) {
    (void)argument;
    FOR_LANES (lane) {
        size_t entry = (size_t)bundle * LANES + lane;
        if (view.batch->matrix.queued && entry >= (size_t)view.batch->matrix.queued)
            continue;
        entry = view.batch->matrix.queued ? view.batch->matrix.queue[entry] : entry;
        int rank = (int)(entry / LANES), own_lane = (int)(entry % LANES);
        store_block(view, rank, own_lane,
                    terms_block(view, entry, view.batch->mesh.rank_slice[rank] * LANES + own_lane));
    }
}

SHARED Vec3 extra_product(View view, int row, Vec3 x) {
    return apply(load_mat3(OWN(view, matrix.extra) + row, (size_t)view.batch->rows), x);
}

// The part of a row's product that is not a difference.
SHARED Vec3 own_product(View view, int row, Vec3 x) {
    return add_scaled(view.batch->matrix.extra ? extra_product(view, row, x) : vec3_zero(),
                      OWN(view, matrix.own)[row], x);
}

// One row of A x, supports ignored. CG has the backend's faster multiply_slice.
SHARED Vec3 row_product(View view, int row, Vector x) {
    int lane = row % LANES, first = view.batch->mesh.rank_start[row / LANES];
    Vec3 own = load(x, row), y = own_product(view, row, own);
    for (int rank = first; rank < first + view.batch->mesh.row_length[row]; rank++)
        y = add_applied(y, load_block(view, rank, lane),
                        sub(load(x, view.batch->mesh.columns[(size_t)rank * LANES + lane]), own));
    return has_couplings(view) ? add(y, coupled_product(view, row, x)) : y;
}

#endif
