// How kernels reach what tissue has beyond other solids. Only the kernels for SOLIDS_TISSUE hold any of it.
#ifndef SINEW_KERNELS_TERMS_CELL_TISSUE_H
#define SINEW_KERNELS_TERMS_CELL_TISSUE_H

#include "kernels/terms/cell_access.h"
#include "physics/materials/tissue.h"

SHARED bool is_tissue(View view, const Law *law) {
    return view.solids == SOLIDS_TISSUE && law->tissue;
}

SHARED bool is_spatial(View view, const Law *law) {
    return view.solids == SOLIDS_TISSUE && law->spatial;
}

SHARED const Tissue *tissue_of(View view, const Cell *cell) {
    return OWN(view, tissue.materials) + cell->block->material;
}

// Of the cell's energy. The kernels put it into the volume, and so into forces, records and patches alike.
SHARED real cell_scale(View view, const Cell *cell) {
    return view.batch->tissue.scales ? OWN(view, tissue.scales)[cell_lane(cell)] : 1;
}

// Its place among the points of all blocks.
SHARED int64_t point_index(const Cell *cell, int q) {
    return cell->block->first_point + (int64_t)q * cell->block->stride + cell->index;
}

SHARED Vec3 fiber_at(View view, const Cell *cell, int q, int family) {
    return load_triple(OWN(view, tissue.fibers), family * view.batch->tissue.points + point_index(cell, q));
}

// Per unit of the scaled volume, since the scale is the passive energy's alone.
SHARED real active_tension(View view, const Cell *cell, double time) {
    const Tissue *tissue = tissue_of(view, cell);
    return (real)(tissue->active_stress *
                  curve_at(tissue->active_curve, OWN(view, scene.curves), time).factor) /
           cell_scale(view, cell);
}

SHARED bool is_active(View view, const Cell *cell) {
    return is_tissue(view, cell->law) && tissue_of(view, cell)->active_stress != 0;
}

SHARED Mat3 active_stress(View view, const Cell *cell, int q, double time, Mat3 h) {
    return fiber_stress(active_tension(view, cell, time), fiber_at(view, cell, q, 0), h);
}

// An implicit step may be done again, so it goes on from the history at its start.
SHARED TissuePoint tissue_point(View view, const Cell *cell, int q, real elapsed, bool wants_moduli) {
    const Tissue *tissue = tissue_of(view, cell);
    TissuePoint point = {cell->law,
                         &tissue->prony,
                         {tissue->fiber_count, {vec3_zero(), vec3_zero()}},
                         {NULL, NULL, (size_t)view.batch->tissue.points, elapsed},
                         wants_moduli};
    UNROLLED
    for (int family = 0; family < MAX_FIBERS; family++)
        if (family < tissue->fiber_count)
            point.fibers.along[family] = fiber_at(view, cell, q, family);
    if (tissue->prony.count)
        point.history.before = (view.batch->implicit && elapsed > 0 ? OWN_AT_START(view, tissue.history)
                                                                    : OWN(view, tissue.history)) +
                               point_index(cell, q);
    return point;
}

// As record_tangent and record_geometric together, but the gradients are those in the deformed shape, and the
// moduli and Kirchhoff's stress follow them. `spatial` is used up.
SHARED void record_spatial(View view, const Cell *cell, int q, const CellPoint *point, Tangent t,
                           Mat3 geometric, Spatial *spatial) {
    real *record = record_at(view, cell->block, q, cell->index);
    int64_t stride = cell->block->stride;
    Mat3 to_deformed = mat3_scale(real_sqrt(point->volume), inverse_transpose(t.data.f));
    for (int a = 0; a < cell->nodes; a++)
        store_triple(record, a * stride, apply(to_deformed, point->gradients[a]));
    add_hyper_tangent(cell->law, t.data, spatial);
    record += 3 * stride * cell->nodes;
    UNROLLED
    for (int k = 0; k < MODULI_COUNT / 3; k++)
        store_triple(record, k * stride, load_triple(spatial->moduli.at, k));
    store_symmetric(record + stride * MODULI_COUNT, stride,
                    mat3_add(kirchhoff_stress(spatial), push_forward(t.data.f, geometric)));
}

SHARED Mat3 recorded_spatial_block(const real *after_gradients, int64_t stride, Vec3 a, Vec3 b) {
    Moduli moduli;
    UNROLLED
    for (int k = 0; k < MODULI_COUNT / 3; k++)
        store_triple(moduli.at, k, load_triple(after_gradients, k * stride));
    return spatial_block(&moduli, load_symmetric(after_gradients + stride * MODULI_COUNT, stride), a, b);
}

#endif
