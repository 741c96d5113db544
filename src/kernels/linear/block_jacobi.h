// Jacobi by each row's whole 3 x 3 block, in scenes with shells. A shell is far softer across than in its
// plane, and unless it faces along an axis, the diagonal alone shows only the latter.
#ifndef SINEW_KERNELS_LINEAR_BLOCK_JACOBI_H
#define SINEW_KERNELS_LINEAR_BLOCK_JACOBI_H

#include "kernels/linear/couplings.h"
#include "kernels/linear/entries.h"

// Only a GPU's solve for couplings has it, so that the plain one does not pay.
SHARED bool has_block_jacobi(View view) {
    return view.may_couple && view.batch->shells.pivots;
}

// Of the couplings. Exact unless the row is a member of one twice.
SHARED Vec3 coupled_column(View view, int row, Vec3 axis) {
    const Pair none = {vec3_zero(), 0};
    Vec3 sum = vec3_zero();
    FOR_ROW_MEMBERS (view, row, place) {
        Member member = row_member_at(view, place);
        sum = add_spread(sum, member.weight,
                         coupling_response(view, member.coupling, add_weighted(none, member.weight, axis)));
    }
    return sum;
}

SHARED Mat3 diagonal_block(View view, int row) {
    Mat3 block = mat3_diagonal(OWN(view, matrix.own)[row]);
    if (view.batch->matrix.extra)
        block = mat3_add(block, load_mat3(OWN(view, matrix.extra) + row, (size_t)view.batch->rows));
    if (has_couplings(view))
        block = mat3_add(block, mat3(coupled_column(view, row, vec3(1, 0, 0)),
                                     coupled_column(view, row, vec3(0, 1, 0)),
                                     coupled_column(view, row, vec3(0, 0, 1))));
    int first = view.batch->mesh.rank_start[row / LANES];
    for (int rank = first; rank < first + view.batch->mesh.row_length[row]; rank++)
        block = mat3_sub(block, load_block(view, rank, row % LANES));
    return symmetric_part(block);
}

// One over what elimination has left of a diagonal entry, or 0 for a held axis. Where rounding or an
// indefinite block has left nothing, it is the plain Jacobi's.
SHARED real inverse_pivot(real left, real plain_inverse) {
    return left * plain_inverse > 16 * REAL_EPSILON ? 1 / left : plain_inverse;
}

// As L D L', whose inverse is definite whatever the rounding. The multipliers are L's yx, zx and zy.
SHARED void factor_blocks(View view, int slice, int argument) {
    (void)argument;
    FOR_LANES (lane) {
        int row = slice * LANES + lane;
        Mat3 a = diagonal_block(view, row);
        Vec3 plain = load(VECTOR(view, matrix.inverse_diagonal), row);
        real x = plain.x, yx = plain.y > 0 ? a.y.x * x : 0, zx = plain.z > 0 ? a.z.x * x : 0;
        real y = inverse_pivot(a.y.y - yx * a.y.x, plain.y), across = a.z.y - zx * a.y.x,
             zy = plain.z > 0 ? across * y : 0;
        store(VECTOR(view, shells.pivots), row,
              vec3(x, y, inverse_pivot(a.z.z - zx * a.z.x - zy * across, plain.z)));
        store(VECTOR(view, shells.multipliers), row, vec3(yx, zx, zy));
    }
}

SHARED Vec3 solve_block(View view, int row, Vec3 r) {
    Vec3 l = load(VECTOR(view, shells.multipliers), row);
    r.y -= l.x * r.x;
    r.z -= l.y * r.x + l.z * r.y;
    Vec3 z = multiply_each(load(VECTOR(view, shells.pivots), row), r);
    z.y -= l.z * z.z;
    z.x -= l.x * z.y + l.y * z.z;
    return z;
}

#endif
