// The solid cells' part of the matrix, from the records that they have left.
#ifndef SINEW_KERNELS_TERMS_CELL_STIFFNESS_H
#define SINEW_KERNELS_TERMS_CELL_STIFFNESS_H

#include "kernels/linear/entries.h"
#include "kernels/terms/cells.h"

SHARED bool has_exact_record(View view, const Law *law) {
    return (view.solids != SOLIDS_HOOKE_TET4 && law->mixed) || is_tissue(view, law) ||
           (view.solids != SOLIDS_HOOKE_TET4 && view.control->iterated);
}

SHARED TangentKind recorded_kind(View view, const Law *law, bool exact) {
    return exact && view.control->newton.tangent.stands_in ? TANGENT_HOOKE : law_tangent(view, law, exact);
}

// That of a mixed cell's own pressure, between its corners a and b.
SHARED Mat3 add_pressure_block(Mat3 sum, View view, const SolidBlock *block, const Law *law, int cell, int a,
                               int b, real weight) {
    int64_t stride = block->stride;
    const real *slopes = OWN(view, cells.volume_slopes) + 3 * (int64_t)(block->first_corner + cell);
    real stiffness =
        weight * (real)law->bulk_modulus / OWN(view, cells.volumes)[block->first_bundle * LANES + cell];
    return add_outer(sum, scale(stiffness, load_triple(slopes, a * stride)), load_triple(slopes, b * stride));
}

// The stiffness between corners a and b of a cell, from its records.
SHARED Mat3 add_recorded(Mat3 sum, View view, const SolidBlock *block, uint32_t pair, real weight) {
    CellType type = block_type(view, block);
    uint32_t nodes = (uint32_t)solid_node_count(type), index = pair - block->first_pair;
    int cell = (int)(index / (nodes * nodes)), a = (int)(index / nodes % nodes), b = (int)(index % nodes);
    const Law *law = OWN(view, cells.laws) + block->material;
    bool mixed = view.solids != SOLIDS_HOOKE_TET4 && law->mixed, exact = has_exact_record(view, law);
    TangentKind kind = recorded_kind(view, law, exact);
    Lame lame = lame_of(mixed ? &law->without_bulk : &law->constants);
    int64_t stride = block->stride;
    for (int q = 0; q < quadrature_count(type); q++) {
        const real *record = record_at(view, block, q, cell), *after = record + 3 * stride * nodes;
        Vec3 first = scale(weight, load_triple(record, a * stride)), second = load_triple(record, b * stride);
        if (is_spatial(view, law)) {
            sum = mat3_add(sum, recorded_spatial_block(after, stride, first, second));
            continue;
        }
        sum = add_stiffness_block(sum, recorded_tangent(after, stride, kind, lame), first, second);
        if (exact)
            sum = add_diagonal(
                sum, dot(first,
                         apply(load_symmetric(after + 3 * stride * tangent_vectors(kind), stride), second)));
    }
    if (!mixed || shares_pressures(type))
        return sum;
    return add_pressure_block(sum, view, block, law, cell, a, b, weight);
}

SHARED Mat3 add_cell_block(View view, size_t entry, int row, Mat3 sum) {
    const Batch *batch = view.batch;
    real weight = stiffness_rate(view, damping_of_row(view, row).stiffness);
    const SolidBlock *block = batch->cells.blocks + batch->cells.slice_block[row / LANES],
                     *last = batch->cells.blocks + batch->cells.block_count - 1;
    uint32_t end = batch->cells.pair_start[entry + 1];
    for (uint32_t i = batch->cells.pair_start[entry]; i < end; i++) {
        uint32_t pair = batch->cells.pairs[i];
        while (block < last && pair >= block[1].first_pair) // the pairs ascend
            block++;
        sum = add_recorded(sum, view, block, pair, weight);
    }
    return sum;
}

#endif
