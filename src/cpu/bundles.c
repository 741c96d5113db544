// The passes of an implicit step over undamped rubber cells of several points, in SIMD vectors. Each gives
// the bits of the shared pass that it names, which still takes every other bundle.
#include "cpu/bundle_stress.h"
#include "cpu/kernels.h"

#include "kernels/terms/cells.h"

// As dilate_bundle.
SHARED_COLD void dilate_rubber(View view, State state, const Cell *first) {
    BundleState fields;
    LaneVec3 sum = {0};
    real volume[LANES] = {0};
    gather_state(view, state, first, &fields);
    for (int q = 0; q < quadrature_count(first->type); q++) {
        BundleStrain strain;
        bundle_strain(&state, first, q, &fields, &strain);
        FOR_LANES (lane) {
            lane_set(&sum, lane,
                     add_scaled(lane_get(&sum, lane), strain.point.volume[lane],
                                lane_get(&strain.dilatations, lane)));
            volume[lane] += strain.point.volume[lane];
        }
    }
    FOR_LANES (lane) {
        store_triple(OWN(view, cells.dilatations), cell_lane(first) + lane,
                     scale(1 / volume[lane], lane_get(&sum, lane)));
        OWN(view, cells.volumes)[cell_lane(first) + lane] = volume[lane];
    }
}

// What a point leaves in its record.
typedef struct {
    LaneVec3 first, second, mixed;
    LaneMat3 geometric;
} BundleTangent;

SHARED void lane_set_tangent(BundleTangent *tangent, int lane, HyperTangent data) {
    lane_set(&tangent->first, lane, data.first);
    lane_set(&tangent->second, lane, data.second);
    lane_set(&tangent->mixed, lane, data.mixed);
}

SHARED Tangent lane_tangent(const BundleStrain *strain, const BundleTangent *tangent, int lane) {
    Tangent t = {TANGENT_HYPER,
                 {0, 0},
                 {add_diagonal(lane_matrix(&strain->h, lane), 1), lane_get(&tangent->first, lane),
                  lane_get(&tangent->second, lane), lane_get(&tangent->mixed, lane)}};
    return t;
}

SHARED void find_stresses(View view, State state, const Law *law, const BundleInputs *inputs,
                          bool extrapolates, BundleStress *restrict stress, BundleTangent *restrict tangent) {
    Law rubber = as_any_rubber(law);
    FOR_LANES (lane) {
        PointStress at = lane_stress(view, state, &rubber, inputs, lane, extrapolates);
        lane_set_matrix(&stress->stress, lane, at.stress);
        stress->energy[lane] = at.energy;
        stress->lead_power[lane] = at.lead_power;
        lane_set_tangent(tangent, lane, at.tangent.data);
        lane_set_matrix(&tangent->geometric, lane, at.geometric);
    }
}

// As record_tangent.
SHARED_COLD void record_point(View view, const Cell *first, int q, const BundleStrain *strain,
                              const BundleTangent *tangent) {
    real *records = record_at(view, first->block, q, first->index), weight[LANES];
    int64_t stride = first->block->stride;
    int nodes = first->nodes;
    FOR_LANES (lane)
        weight[lane] = real_sqrt(strain->point.volume[lane]);
    for (int a = 0; a < nodes; a++)
        FOR_LANES (lane)
            store_triple(records + 3 * stride * a, lane,
                         scale(weight[lane], lane_get(strain->point.gradients + a, lane)));
    FOR_LANES (lane)
        store_tangent(records + 3 * (int64_t)lane, nodes, stride, lane_tangent(strain, tangent, lane));
}

typedef struct {
    LaneVec3 forces[MAX_CELL_NODES], volume_slopes[MAX_CELL_NODES];
    real energy[LANES], power[LANES], lead_power[LANES], smallest_j[LANES];
} BundleForces;

// As a point of add_exact_forces.
SHARED void add_exact_point(View view, State state, const Cell *first, int q, const BundleInputs *inputs,
                            BundleForces *restrict sums) {
    const BundleStrain *strain = &inputs->strain;
    BundleStress stress;
    BundleTangent tangent;
    if (state.lead != 0)
        find_stresses(view, state, first->law, inputs, true, &stress, &tangent);
    else
        find_stresses(view, state, first->law, inputs, false, &stress, &tangent);
    FOR_LANES (lane) {
        sums->energy[lane] += strain->point.volume[lane] * stress.energy[lane];
        sums->lead_power[lane] += strain->point.volume[lane] * stress.lead_power[lane];
        sums->smallest_j[lane] = real_min(1 + strain->dilatations.x[lane], sums->smallest_j[lane]);
    }
    add_to_nodes(first->nodes, &strain->point, -1, &stress.stress, sums->forces);
    record_point(view, first, q, strain, &tangent);
    FOR_LANES (lane) {
        Cell cell = cell_in_lane(first, lane);
        record_geometric(view, &cell, q, (Tangent){.kind = TANGENT_HYPER},
                         lane_matrix(&tangent.geometric, lane));
    }
    if (first->law->mixed)
        add_to_nodes(first->nodes, &strain->point, 1, &strain->slope, sums->volume_slopes);
}

// As a point of add_plain_forces.
SHARED void add_plain_point(View view, State state, const Cell *first, int q, const BundleState *fields,
                            BundleForces *restrict sums) {
    const Constants constants = first->law->constants;
    real damping = (real)first->law->stiffness_damping, rate = state.lead + damping;
    BundleStrain strain;
    BundleDensity density;
    BundleTangent tangent;
    LaneMat3 stress;
    bundle_strain(&state, first, q, fields, &strain);
    bundle_density(first->law, &constants, &strain.h, &density);
    FOR_LANES (lane) {
        Response response = lane_response(&constants, lane_matrix(&strain.h, lane), &density, lane);
        lane_set_matrix(&stress, lane, response.stress);
        lane_set_tangent(&tangent, lane, response.tangent.data);
        sums->energy[lane] += strain.point.volume[lane] * response.energy;
        sums->smallest_j[lane] = real_min(1 + strain.dilatations.x[lane], sums->smallest_j[lane]);
    }
    if (rate != 0)
        FOR_LANES (lane) {
            Mat3 flow = lane_matrix(&strain.flow, lane),
                 change = stress_differential(lane_tangent(&strain, &tangent, lane), flow);
            lane_set_matrix(&stress, lane, mat3_add_scaled(lane_matrix(&stress, lane), rate, change));
            sums->power[lane] += damping * strain.point.volume[lane] * contract(change, flow);
            sums->lead_power[lane] += state.lead * strain.point.volume[lane] * contract(change, flow);
        }
    add_to_nodes(first->nodes, &strain.point, -1, &stress, sums->forces);
    record_point(view, first, q, &strain, &tangent);
}

SHARED void leave_forces(View view, const Cell *first, const BundleForces *sums) {
    store_at_corners(first, sums->forces, OWN(view, cells.corner_forces));
    if (first->law->mixed)
        store_at_corners(first, sums->volume_slopes, OWN(view, cells.volume_slopes));
    int bundle = cell_lane(first) / LANES, used = lanes_in_use(first);
    BundleSums all;
    for (int lane = 0; lane < LANES; lane++) {
        CellSums own = {sums->energy[lane], sums->power[lane], sums->smallest_j[lane],
                        sums->lead_power[lane]},
                 none = {0, 0, (real)INFINITY, 0};
        keep_cell_sums(&all, bundle, lane, lane < used ? own : none);
    }
    publish_bundle(view, bundle, &all);
}

// As evaluate_cells. It gives up at a flat cell.
SHARED bool evaluate_rubber(View view, const Cell *first) {
    State state = trial_state(view);
    bool exact = is_exact(view, state, first->law);
    if (exact && state.stands_in)
        return false;
    BundleState fields;
    BundleForces sums = {0};
    FOR_LANES (lane)
        sums.smallest_j[lane] = (real)INFINITY;
    gather_state(view, state, first, &fields);
    for (int q = 0; q < quadrature_count(first->type); q++) {
        if (!exact) {
            add_plain_point(view, state, first, q, &fields, &sums);
            continue;
        }
        BundleInputs inputs;
        find_inputs(view, &state, first, q, &fields, &inputs);
        if (any_is_flat(first->law, &inputs.strain.h))
            return false;
        add_exact_point(view, state, first, q, &inputs, &sums);
    }
    leave_forces(view, first, &sums);
    return true;
}

// As carry_cells. It stores nothing until it knows that no cell is flat, since the shared pass would then
// carry those points twice.
SHARED bool carry_rubber(View view, const Cell *first) {
    State state = corrected_state(view);
    if (state.stands_in)
        return false;
    Law rubber = as_any_rubber(first->law);
    real share = (real)view.control->advance;
    int points = quadrature_count(first->type);
    BundleState fields;
    BundleCarried results[MAX_CELL_POINTS];
    gather_state(view, state, first, &fields);
    for (int q = 0; q < points; q++) {
        BundleInputs inputs;
        find_inputs(view, &state, first, q, &fields, &inputs);
        if (any_is_flat(first->law, &inputs.strain.h))
            return false;
        FOR_LANES (lane) {
            PointStress at = lane_stress(view, state, &rubber, &inputs, lane, true);
            Carried carried = carried_on(&at, share);
            lane_set_matrix(&results[q].stress, lane, carried.stress);
            results[q].tension[lane] = carried.tension;
        }
    }
    for (int q = 0; q < points; q++)
        FOR_LANES (lane) {
            Cell cell = cell_in_lane(first, lane);
            store_carried(view, &cell, q,
                          (Carried){lane_matrix(&results[q].stress, lane), results[q].tension[lane]});
        }
    return true;
}

// As measure_strides. A spare lane repeats a cell, which changes no least value.
SHARED bool measure_rubber(View view, const Cell *first) {
    if (!needs_positive_volume(first->law->model))
        return false;
    const Law rubber = as_any_rubber(first->law);
    BundleState fields;
    real most[LANES] = {0};
    gather_field(view, first, rest_positions(view), &fields.rest);
    gather_field(view, first, VECTOR(view, state.u), &fields.u);
    gather_field(view, first, correction(view), &fields.correction);
    for (int q = 0; q < quadrature_count(first->type); q++) {
        BundlePoint point;
        LaneMat3 h, change;
        bundle_point(first, q, &fields.rest, &point);
        bundle_gradient(first->nodes, &fields.u, &point, &h);
        bundle_gradient(first->nodes, &fields.correction, &point, &change);
        FOR_LANES (lane)
            most[lane] = real_max(point_stride(&rubber, lane_matrix(&h, lane), lane_matrix(&change, lane)),
                                  most[lane]);
    }
    double least[LANES];
    FOR_LANES (lane)
        least[lane] = 1 / (double)most[lane];
    publish(partials_of(view, TOTAL_SAFE_SHARE) + cell_lane(first) / LANES, lanes_least(least));
    return true;
}

// False unless the bundle is one for this file.
SHARED bool open_rubber(View view, int bundle, Cell *first) {
    const SolidBlock *block = view.batch->cells.blocks + view.batch->cells.bundle_block[bundle];
    const Law *law = OWN(view, cells.laws) + block->material;
    *first =
        (Cell){block, law, block->type, solid_node_count(block->type), (bundle - block->first_bundle) * LANES,
               NULL,  NULL};
    return view.batch->implicit && block->type != CELL_TET4 && is_rubber(law->model) &&
           law->stiffness_damping == 0;
}

bool CPU_KERNEL(bundle_pass)(const Batch *batch, Pass which, int variant, int bundle) {
    View view = view_of(batch, variant, SOLIDS_ANY);
    Cell first;
    switch (which) {
    case PASS_dilate_ahead:
    case PASS_dilate_cells:
        if (!open_rubber(view, bundle, &first) || !first.law->mixed)
            return false;
        dilate_rubber(view, which == PASS_dilate_ahead ? corrected_state(view) : trial_state(view), &first);
        return true;
    case PASS_evaluate_cells:
        return open_rubber(view, bundle, &first) && evaluate_rubber(view, &first);
    case PASS_carry_cells:
        return open_rubber(view, bundle, &first) && carry_rubber(view, &first);
    case PASS_measure_strides:
        return open_rubber(view, bundle, &first) && measure_rubber(view, &first);
    default:
        return false;
    }
}
