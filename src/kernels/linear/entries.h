// Where the blocks of the matrix lie. Each row has one for each of its neighbours in the mesh.
//
// A large solve is bound by the bytes that it reads. So an f64 matrix may be *split*: a rank's place then
// holds its entries rounded to floats, and after them what the rounding took, as floats too. Assembly may
// skip the padding, which lies elsewhere in a whole matrix, so a variant keeps to one form in all its rounds.
#ifndef SINEW_KERNELS_LINEAR_ENTRIES_H
#define SINEW_KERNELS_LINEAR_ENTRIES_H

#include "kernels/core/view.h"

enum { RANK_REALS = 9 * LANES };

typedef enum { PART_WHOLE, PART_ROUNDED, PART_REMAINDER } MatrixPart;

SHARED bool is_split(View view) {
    return sizeof(real) > sizeof(float) && view.control->split;
}

// Of a matrix that is not split. A block's nine reals lie LANES apart.
SHARED real *block_at(View view, int rank, int lane) {
    return OWN(view, matrix.blocks) + (size_t)rank * RANK_REALS + lane;
}

// Of one that is, likewise.
SHARED float *part_at(View view, MatrixPart part, int rank, int lane) {
    return (float *)block_at(view, rank, 0) + (part == PART_REMAINDER ? RANK_REALS : 0) + lane;
}

SHARED Vec3 load_part_row(const float *at) {
    return vec3((real)at[0], (real)at[LANES], (real)at[2 * LANES]);
}

SHARED Mat3 load_entries(View view, MatrixPart part, int rank, int lane) {
    if (part == PART_WHOLE)
        return load_mat3(block_at(view, rank, lane), LANES);
    const float *at = part_at(view, part, rank, lane);
    return mat3(load_part_row(at), load_part_row(at + 3 * LANES), load_part_row(at + 6 * LANES));
}

SHARED Mat3 load_block(View view, int rank, int lane) {
    return is_split(view) ? mat3_add(load_entries(view, PART_ROUNDED, rank, lane),
                                     load_entries(view, PART_REMAINDER, rank, lane))
                          : load_entries(view, PART_WHOLE, rank, lane);
}

SHARED void store_block(View view, int rank, int lane, Mat3 block) {
    if (!is_split(view)) {
        store_mat3(block_at(view, rank, lane), LANES, block);
        return;
    }
    real values[9];
    store_mat3(values, 1, block);
    UNROLLED
    for (int k = 0; k < 9; k++) {
        float rounded = part_at(view, PART_ROUNDED, rank, lane)[k * LANES] = (float)values[k];
        part_at(view, PART_REMAINDER, rank, lane)[k * LANES] = (float)(values[k] - (real)rounded);
    }
}

SHARED void add_to_block(View view, int rank, int lane, Mat3 block) {
    store_block(view, rank, lane, mat3_add(load_block(view, rank, lane), block));
}

// Rows that are not neighbours have no entry, and need a coupling instead. Adding to one makes the row's
// first block NaN, so that the solve fails and says where.
SHARED void add_to_entry(View view, int row, int other, Mat3 block) {
    int lane = row % LANES, first = view.batch->mesh.rank_start[row / LANES];
    for (int rank = first; rank < first + view.batch->mesh.row_length[row]; rank++)
        if (view.batch->mesh.columns[(size_t)rank * LANES + lane] == other) {
            add_to_block(view, rank, lane, block);
            return;
        }
    if (view.batch->mesh.row_length[row])
        add_to_block(view, first, lane, mat3_diagonal((real)NAN));
}

SHARED Rayleigh damping_of_row(View view, int row) {
    return OWN(view, scene.damping)[view.batch->mesh.slice_body[row / LANES]];
}

// The factor of K in the matrix, in a body with this stiffness damping.
SHARED real stiffness_rate(View view, double damping) {
    return (real)view.control->rates.displacement + (real)view.control->rates.velocity * (real)damping;
}

#endif
