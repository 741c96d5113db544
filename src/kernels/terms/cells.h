// Solid cells: each leaves a force at its corners and a record of its tangent, for the rows to gather.
#ifndef SINEW_KERNELS_TERMS_CELLS_H
#define SINEW_KERNELS_TERMS_CELLS_H

#include "kernels/terms/cell_points.h"

typedef struct {
    real energy, power, smallest_j;
    real lead_power; // v . K v, of the forces that lead
} CellSums;

SHARED void add_point_forces(const Cell *cell, const CellPoint *point, Mat3 stress, Vec3 *forces) {
    stress = mat3_scale(-point->volume, stress);
    for (int a = 0; a < cell->nodes; a++)
        forces[a] = add_applied(forces[a], stress, point->gradients[a]);
}

// The forces f(u) - (lead + b) K v of a linearised step. Without lead they are those of any step
// that has no damping.
SHARED void add_plain_forces(View view, State state, const Cell *cell, bool record, Vec3 *forces,
                             CellSums *sums) {
    real damping = (real)cell->law->stiffness_damping, rate = state.lead + damping;
    bool hyperelastic = law_tangent(view, cell->law, false) == TANGENT_HYPER;
    Vec3 u[CELL_ROOM], v[CELL_ROOM];
    gather_nodes(cell, state.u, u);
    if (state.lead != 0)
        gather_nodes(cell, state.v, v);
    for (int q = 0; q < quadrature_count(cell->type); q++) {
        CellPoint point;
        cell_point(cell->type, q, cell->rest, &point);
        Mat3 h = field_gradient(cell->nodes, u, point.gradients);
        Response response =
            solid_response(cell->law, &cell->law->constants, hyperelastic, h, cell_edges(cell));
        Mat3 stress = response.stress;
        sums->energy += point.volume * response.energy;
        sums->smallest_j = real_min(1 + volume_change(h), sums->smallest_j);
        if (state.lead != 0) {
            Mat3 flow = field_gradient(cell->nodes, v, point.gradients);
            Mat3 change = stress_differential(response.tangent, flow);
            stress = mat3_add_scaled(stress, rate, change);
            sums->power += damping * point.volume * contract(change, flow);
            sums->lead_power += state.lead * point.volume * contract(change, flow);
        }
        add_point_forces(cell, &point, stress, forces);
        if (record)
            record_tangent(view, cell, q, &point, response.tangent);
    }
}

SHARED void add_exact_forces(View view, State state, const Cell *cell, bool record, Vec3 *forces,
                             CellSums *sums) {
    Vec3 volume_slopes[CELL_ROOM];
    for (int a = 0; a < cell->nodes; a++)
        volume_slopes[a] = vec3_zero();
    for (int q = 0; q < quadrature_count(cell->type); q++) {
        CellPoint point;
        cell_point(cell->type, q, cell->rest, &point);
        if (is_tissue(view, cell->law))
            point.volume *= cell_scale(view, cell);
        Spatial spatial;
        PointStress at = point_stress(view, state, cell, q, &point, &spatial);
        sums->energy += point.volume * at.energy;
        sums->power += point.volume * at.power;
        sums->lead_power += point.volume * at.lead_power;
        sums->smallest_j = real_min(1 + volume_change(at.h), sums->smallest_j);
        add_point_forces(cell, &point, at.stress, forces);
        if (record && is_spatial(view, cell->law)) {
            record_spatial(view, cell, q, &point, at.tangent, at.geometric, &spatial);
        } else if (record) {
            record_tangent(view, cell, q, &point, at.tangent);
            record_geometric(view, cell, q, at.tangent, at.geometric);
        }
        for (int a = 0; a < cell->nodes && record && cell->law->mixed; a++)
            volume_slopes[a] =
                add_applied(volume_slopes[a], mat3_scale(point.volume, at.slope), point.gradients[a]);
    }
    for (int a = 0; a < cell->nodes && record && cell->law->mixed; a++)
        store_triple(OWN(view, cells.volume_slopes), corner_of(cell, a), volume_slopes[a]);
}

// The part of the cell's forces that active.h counts as a load.
SHARED void leave_active_forces(View view, State state, const Cell *cell, Vec3 *forces) {
    for (int a = 0; a < cell->nodes; a++)
        forces[a] = vec3_zero();
    for (int q = 0; q < quadrature_count(cell->type); q++) {
        CellPoint point;
        cell_point(cell->type, q, cell->rest, &point);
        point.volume *= cell_scale(view, cell);
        add_point_forces(cell, &point,
                         active_stress(view, cell, q, state.time, gradient_of(cell, &point, state.u)),
                         forces);
    }
    for (int a = 0; a < cell->nodes; a++)
        store_triple(OWN(view, tissue.active_forces), corner_of(cell, a), forces[a]);
}

SHARED CellSums evaluate_cell(View view, State state, int bundle, int lane, bool record) {
    CellSums sums = {0, 0, (real)INFINITY, 0};
    Cell cell;
    CellRoom room;
    if (!cell_open(view, bundle, lane, &room, &cell))
        return sums;
    Vec3 forces[CELL_ROOM];
    for (int a = 0; a < cell.nodes; a++)
        forces[a] = vec3_zero();
    if (is_exact(view, state, cell.law))
        add_exact_forces(view, state, &cell, record, forces, &sums);
    else
        add_plain_forces(view, state, &cell, record, forces, &sums);
    for (int a = 0; a < cell.nodes; a++)
        store_triple(OWN(view, cells.corner_forces), corner_of(&cell, a), forces[a]);
    if (is_active(view, &cell))
        leave_active_forces(view, state, &cell, forces);
    return sums;
}

// A cell's lane and its volume ratio as one number, whose least is that of the most crushed cell.
SHARED double crushed_cell_code(real j, int lane) {
    return j < (real)CRUSHED_J ? floor(wide_max((double)j, -1000) * 1024) * LANE_CODES + lane
                               : (double)INFINITY;
}

typedef struct {
    real energy[LANE_SLOTS], power[LANE_SLOTS], lead_power[LANE_SLOTS];
    double smallest_j[LANE_SLOTS], bad[LANE_SLOTS], crushed[LANE_SLOTS];
} BundleSums;

SHARED void keep_cell_sums(BundleSums *all, int bundle, int lane, CellSums sums) {
    bool sound = isfinite(sums.energy);
    all->energy[SLOT(lane)] = sums.energy;
    all->power[SLOT(lane)] = sums.power;
    all->lead_power[SLOT(lane)] = sums.lead_power;
    all->crushed[SLOT(lane)] = crushed_cell_code(sums.smallest_j, bundle * LANES + lane);
    all->smallest_j[SLOT(lane)] = (double)sums.smallest_j;
    all->bad[SLOT(lane)] = sound ? (double)INFINITY : (double)(bundle * LANES + lane);
}

SHARED void publish_bundle(View view, int bundle, BundleSums *all) {
    double stored = (double)lanes_sum(all->energy);
    publish(partials_of(view, TOTAL_CELL_ENERGY) + bundle, stored);
    publish(partials_of(view, TOTAL_CELL_POWER) + bundle, (double)lanes_sum(all->power));
    publish(partials_of(view, TOTAL_LEAD_POWER) + bundle, (double)lanes_sum(all->lead_power));
    double least = lanes_least(all->smallest_j); // the next two are rare, and a GPU takes long over a least
    publish(partials_of(view, TOTAL_SMALLEST_J) + bundle, least);
    publish(partials_of(view, TOTAL_CRUSHED_CELL) + bundle,
            least < CRUSHED_J ? lanes_least(all->crushed) : (double)INFINITY);
    publish(partials_of(view, TOTAL_BAD_CELL) + bundle,
            isfinite(stored) ? (double)INFINITY : lanes_least(all->bad));
}

SHARED void evaluate_cells(View view, int bundle, int argument) {
    (void)argument;
    State state = trial_state(view);
    BundleSums all;
    FOR_LANES (lane)
        keep_cell_sums(&all, bundle, lane, evaluate_cell(view, state, bundle, lane, view.batch->implicit));
    publish_bundle(view, bundle, &all);
}

// Adds to each row what its cells have left at their corners, always in the same order.
SHARED void gather_corner_values(View view, const real *values, int slice, LaneVec3 *sum) {
    const int *corners = view.batch->cells.corners;
    int end = view.batch->cells.corner_start[slice + 1];
    OVERLAPPED
    for (int rank = view.batch->cells.corner_start[slice]; rank < end; rank++)
        FOR_LANES (lane)
            lane_add(sum, lane, load_triple(values, corners[(size_t)rank * LANES + lane]));
}

SHARED void gather_corners(View view, int slice, LaneVec3 *sum) {
    gather_corner_values(view, OWN(view, cells.corner_forces), slice, sum);
}

SHARED bool has_cells(View view) {
    return view.solids != SOLIDS_NONE && view.batch->cells.bundles;
}

// The cells must have been evaluated at the same state.
SHARED void add_cell_forces(View view, State state, int slice, RowForces *forces) {
    (void)state;
    gather_corners(view, slice, &forces->internal);
}

#endif
