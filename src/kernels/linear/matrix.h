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

// An indefinite tangent may have a negative diagonal, and the preconditioner must not.
SHARED real reciprocal_size(real x) {
    return x == 0 ? 0 : 1 / real_abs(x);
}

SHARED void subtract_diagonals(View view, MatrixPart part, int slice, LaneVec3 *sums) {
    int end = view.batch->mesh.rank_start[slice + 1];
    OVERLAPPED
    for (int rank = view.batch->mesh.rank_start[slice]; rank < end; rank++)
        FOR_LANES (lane) {
            Mat3 block = load_entries(view, part, rank, lane);
            lane_add(sums, lane, vec3(-block.x.x, -block.y.y, -block.z.z));
        }
}

SHARED void assemble_diagonal(View view, int slice, int argument) {
    (void)argument;
    real rate = mass_rate(view, OWN(view, scene.damping)[view.batch->mesh.slice_body[slice]]);
    LaneVec3 diagonal;
    FOR_LANES (lane) {
        int row = slice * LANES + lane;
        real own = OWN(view, matrix.own)[row] =
            real_fma(rate, OWN(view, mass.sums)[row], (real)view.control->contact.tether);
        Mat3 extra = view.batch->matrix.extra ? terms_extra(view, row) : mat3_zero();
        if (view.batch->matrix.extra)
            store_mat3(OWN(view, matrix.extra) + row, (size_t)view.batch->rows, extra);
        lane_set(&diagonal, lane, vec3(own + extra.x.x, own + extra.y.y, own + extra.z.z));
    }
    if (has_couplings(view))
        FOR_LANES (lane)
            lane_add(&diagonal, lane, coupled_diagonal(view, slice * LANES + lane));
    if (is_split(view))
        subtract_diagonals(view, PART_ROUNDED, slice, &diagonal);
    else
        subtract_diagonals(view, PART_WHOLE, slice, &diagonal);
    FOR_LANES (lane) {
        int row = slice * LANES + lane;
        Vec3 d = lane_get(&diagonal, lane);
        d = vec3(reciprocal_size(d.x), reciprocal_size(d.y), reciprocal_size(d.z));
        store(VECTOR(view, matrix.inverse_diagonal), row, free_part(OWN(view, scene.tags)[row], d));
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
