// Passes that report: totals, gauges and nodal stress.
#ifndef SINEW_KERNELS_MEASURE_H
#define SINEW_KERNELS_MEASURE_H

#include "kernels/cells.h"

SHARED int partial_count(View view, int total) {
    bool of_cells = (total >= TOTAL_CELL_ENERGY && total <= TOTAL_BAD_CELL) || total == TOTAL_CELL_LOSS;
    return of_cells ? view.batch->bundles : view.batch->slices;
}

// The sum of partials[first] to partials[end - 1], or their least where the total is one of those.
SHARED double combine(int total, const double *partials, int first, int end) {
    bool least = total == TOTAL_BAD_ROW || total == TOTAL_BAD_CELL || total == TOTAL_SMALLEST_J;
    double result[LANE_SLOTS];
    FOR_LANES (lane) {
        double sum = 0, lowest = (double)INFINITY;
        OVERLAPPED
        for (int i = first + lane; i < end; i += LANES) {
            sum += partials[i];
            lowest = partials[i] < lowest ? partials[i] : lowest;
        }
        result[SLOT(lane)] = least ? lowest : sum;
    }
    return least ? lanes_least(result) : lanes_sum_wide(result);
}

// A large mesh's totals take two passes, so that no worker has long to go.
SHARED void add_subtotals(View view, int item, int argument) {
    (void)argument;
    int total = item / view.batch->subtotal_count, first = item % view.batch->subtotal_count * SUBTOTAL_SIZE;
    int end = first + SUBTOTAL_SIZE < partial_count(view, total) ? first + SUBTOTAL_SIZE
                                                                 : partial_count(view, total);
    publish(OWN(view, subtotals) + item, combine(total, partials_of(view, (Total)total), first, end));
}

SHARED void add_totals(View view, int total, int argument) {
    (void)argument;
    int count = view.batch->subtotal_count;
    const double *parts = count ? OWN(view, subtotals) + total * count : partials_of(view, (Total)total);
    publish(view.batch->outcomes[view.variant].totals + total,
            combine(total, parts, 0, count ? count : partial_count(view, total)));
}

SHARED void add_reading(View view, const Gauge *gauge, int row, double *sums) {
    Vec3 u = load(VECTOR(view, u), row), rest = load(rest_positions(view), row);
    Vec3 value = gauge->axes ? held_part(gauge->axes, load(VECTOR(view, reaction), row)) : u;
    double f[3], at[3];
    UNROLLED
    for (int k = 0; k < 3; k++) {
        f[k] = (double)component(value, k);
        at[k] =
            gauge->origin[k] + (double)component(rest, k) + (gauge->at_rest ? 0 : (double)component(u, k));
    }
    UNROLLED
    for (int k = 0; k < 3; k++) {
        sums[k] += f[k];
        sums[3 + k] += at[(k + 1) % 3] * f[(k + 2) % 3] - at[(k + 2) % 3] * f[(k + 1) % 3];
    }
}

SHARED void read_gauges(View view, int index, int argument) {
    (void)argument;
    if (index >= OWN(view, settings)->gauge_count)
        return;
    const Gauge *gauge = OWN(view, gauges) + index;
    double sums[GAUGE_READINGS][LANE_SLOTS];
    FOR_LANES (lane) {
        double own[GAUGE_READINGS] = {0, 0, 0, 0, 0, 0};
        for (int i = lane; i < gauge->count; i += LANES)
            add_reading(view, gauge, OWN(view, gauged_rows)[gauge->first + i], own);
        UNROLLED
        for (int k = 0; k < GAUGE_READINGS; k++)
            sums[k][SLOT(lane)] = own[k];
    }
    double *readings =
        view.batch->readings + ((size_t)view.variant * view.batch->max_gauges + index) * GAUGE_READINGS;
    UNROLLED
    for (int k = 0; k < GAUGE_READINGS; k++)
        publish(readings + k, lanes_sum_wide(sums[k]));
}

SHARED void extrapolate_stress(View view, const Cell *cell, bool shear) {
    Vec3 u[MAX_CELL_NODES], nodal[MAX_CELL_NODES];
    gather_nodes(cell, VECTOR(view, u), u);
    for (int a = 0; a < cell->nodes; a++)
        nodal[a] = vec3_zero();
    for (int q = 0; q < quadrature_count(cell->type); q++) {
        CellPoint point;
        cell_point(cell->type, q, cell->rest, &point);
        Mat3 h = field_gradient(cell->nodes, u, point.gradients);
        Mat3 s =
            cauchy_stress(cell->law, h, cell_response(cell, law_tangent(view, cell->law, false), h).stress);
        Vec3 half = shear ? vec3(s.x.y, s.y.z, s.x.z) : vec3(s.x.x, s.y.y, s.z.z);
        for (int a = 0; a < cell->nodes; a++)
            nodal[a] = add_scaled(nodal[a], extrapolation_weight(cell->type, q, a), half);
    }
    for (int a = 0; a < cell->nodes; a++)
        store_triple(OWN(view, corner_forces), corner_of(cell, a), nodal[a]);
}

// Stress travels as the forces do, three components at a time: the normal ones, then the shears.
SHARED void stress_cells(View view, int bundle, int shear) {
    FOR_LANES (lane) {
        Cell cell;
        CellRoom room;
        if (cell_open(view, bundle, lane, &room, &cell))
            extrapolate_stress(view, &cell, shear);
    }
}

// The plain mean over a row's cells.
SHARED void stress_rows(View view, int slice, int shear) {
    const Batch *batch = view.batch;
    LaneVec3 sum;
    FOR_LANES (lane)
        lane_set(&sum, lane, vec3_zero());
    gather_corners(view, slice, &sum);
    FOR_LANES (lane) {
        int cells = 0;
        for (int rank = batch->corner_start[slice]; rank < batch->corner_start[slice + 1]; rank++)
            cells += batch->corners[(size_t)rank * LANES + lane] != batch->corner_count;
        store(vector_at(OWN(view, stages), batch->rows, shear), slice * LANES + lane,
              scale(cells ? 1 / (real)cells : 0, lane_get(&sum, lane)));
    }
}

#endif
