// The preconditioner's finest level: Jacobi by the diagonal, or by each row's whole 3 x 3 block. A shell, a
// spring, a contact and rubber are all far stiffer in some directions than in others, and unless those lie
// along the axes, the diagonal shows only the stiffest.
#ifndef SINEW_KERNELS_LINEAR_JACOBI_H
#define SINEW_KERNELS_LINEAR_JACOBI_H

#include "kernels/linear/matrix.h"

// Symmetric, so its lower triangle: the diagonal, and the entries yx, zx and zy.
typedef struct {
    LaneVec3 diagonal, below;
} LaneBlocks;

SHARED void lane_add_block(LaneBlocks *blocks, int lane, Mat3 m) {
    lane_add(&blocks->diagonal, lane, vec3(m.x.x, m.y.y, m.z.z));
    lane_add(&blocks->below, lane, vec3(m.y.x, m.z.x, m.z.y));
}

// Exact unless the row is a member of one coupling twice.
SHARED_COLD Mat3 coupled_block(View view, int row) {
    const Pair none = {vec3_zero(), 0};
    Mat3 sum = mat3_zero();
    FOR_ROW_MEMBERS (view, row, place) {
        Member member = row_member_at(view, place);
        CouplingStiffness k = coupling_stiffness(view, member.coupling);
        Pair w = member.weight;
        sum = mat3(add_spread(sum.x, w, apply_stiffness(k, add_weighted(none, w, vec3(1, 0, 0)))),
                   add_spread(sum.y, w, apply_stiffness(k, add_weighted(none, w, vec3(0, 1, 0)))),
                   add_spread(sum.z, w, apply_stiffness(k, add_weighted(none, w, vec3(0, 0, 1)))));
    }
    return sum;
}

// Without `whole`, it reads only the diagonals.
SHARED void subtract_entries(View view, MatrixPart part, bool whole, int slice, LaneBlocks *blocks) {
    int end = view.batch->mesh.rank_start[slice + 1];
    OVERLAPPED
    for (int rank = view.batch->mesh.rank_start[slice]; rank < end; rank++)
        FOR_LANES (lane) {
            Mat3 m = load_entries(view, part, rank, lane);
            lane_add(&blocks->diagonal, lane, vec3(-m.x.x, -m.y.y, -m.z.z));
            if (whole)
                lane_add(&blocks->below, lane, vec3(-m.y.x, -m.z.x, -m.z.y));
        }
}

// Also stores the part of the matrix that is not applied to differences.
SHARED void open_blocks(View view, int slice, LaneBlocks *blocks) {
    real rate = mass_rate(view, OWN(view, scene.damping)[view.batch->mesh.slice_body[slice]]);
    FOR_LANES (lane) {
        int row = slice * LANES + lane;
        real own = OWN(view, matrix.own)[row] =
            real_fma(rate, OWN(view, mass.sums)[row], (real)view.control->contact.tether);
        Mat3 extra = view.batch->matrix.extra ? terms_extra(view, row) : mat3_zero();
        if (view.batch->matrix.extra)
            store_mat3(OWN(view, matrix.extra) + row, (size_t)view.batch->rows, extra);
        lane_set(&blocks->diagonal, lane, vec3(own, own, own));
        lane_set(&blocks->below, lane, vec3_zero());
        lane_add_block(blocks, lane, extra);
    }
    if (has_couplings(view))
        FOR_LANES (lane)
            lane_add_block(blocks, lane, coupled_block(view, slice * LANES + lane));
}

// An indefinite tangent may have a negative diagonal, and the preconditioner must not.
SHARED real reciprocal_size(real x) {
    return x == 0 ? 0 : 1 / real_abs(x);
}

// One over what elimination has left of a diagonal entry, or 0 for a held axis. Where rounding or an
// indefinite block has left nothing, it is the plain Jacobi's.
SHARED real inverse_pivot(real left, real plain_inverse) {
    return left * plain_inverse > 16 * REAL_EPSILON ? 1 / left : plain_inverse;
}

// As L D L', whose inverse is definite whatever the rounding. The multipliers are L's yx, zx and zy.
SHARED void factor_block(View view, int row, Vec3 diagonal, Vec3 below) {
    Vec3 plain = load(VECTOR(view, matrix.inverse_diagonal), row);
    real x = plain.x, yx = plain.y > 0 ? below.x * x : 0, zx = plain.z > 0 ? below.y * x : 0;
    real y = inverse_pivot(diagonal.y - yx * below.x, plain.y), across = below.z - zx * below.x,
         zy = plain.z > 0 ? across * y : 0;
    store(VECTOR(view, matrix.pivots), row,
          vec3(x, y, inverse_pivot(diagonal.z - zx * below.y - zy * across, plain.z)));
    store(VECTOR(view, matrix.multipliers), row, vec3(yx, zx, zy));
}

SHARED void assemble_diagonal(View view, int slice, int argument) {
    (void)argument;
    LaneBlocks blocks;
    open_blocks(view, slice, &blocks);
    if (is_split(view))
        subtract_entries(view, PART_ROUNDED, true, slice, &blocks);
    else if (view.control->block_jacobi)
        subtract_entries(view, PART_WHOLE, true, slice, &blocks);
    else
        subtract_entries(view, PART_WHOLE, false, slice, &blocks);
    FOR_LANES (lane) {
        int row = slice * LANES + lane;
        Vec3 d = lane_get(&blocks.diagonal, lane);
        d = vec3(reciprocal_size(d.x), reciprocal_size(d.y), reciprocal_size(d.z));
        store(VECTOR(view, matrix.inverse_diagonal), row, free_part(OWN(view, scene.tags)[row], d));
    }
    if (view.control->block_jacobi)
        FOR_LANES (lane)
            factor_block(view, slice * LANES + lane, lane_get(&blocks.diagonal, lane),
                         lane_get(&blocks.below, lane));
}

SHARED Vec3 solve_block(Vec3 pivots, Vec3 multipliers, Vec3 r) {
    r.y -= multipliers.x * r.x;
    r.z -= multipliers.y * r.x + multipliers.z * r.y;
    Vec3 z = multiply_each(pivots, r);
    z.y -= multipliers.z * z.z;
    z.x -= multipliers.x * z.y + multipliers.y * z.z;
    return z;
}

#endif
