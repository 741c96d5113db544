// A CG solve on the CPU.
#include "cpu/kernels.h"
#include "cpu/team.h"

#include "kernels/linear/cg.h"

SHARED void multiply_rank(View view, MatrixPart part, int rank, int rows, Vector x, const LaneVec3 *own,
                          LaneVec3 *y) {
    const int *columns = view.batch->mesh.columns + (size_t)rank * LANES;
    const real *along[3] = {x.at, x.at + x.rows, x.at + 2 * (size_t)x.rows}; // one index serves all three
    INDEPENDENT_LANES
    for (int lane = 0; lane < rows; lane++) {
        Vec3 other = vec3(along[0][columns[lane]], along[1][columns[lane]], along[2][columns[lane]]);
        lane_set(y, lane,
                 add_applied(lane_get(y, lane), load_entries(view, part, rank, lane),
                             sub(other, lane_get(own, lane))));
    }
}

SHARED void multiply_tail(View view, MatrixPart part, int first, int end, Vector x, const LaneVec3 *own,
                          LaneVec3 *y) {
    LaneVec3 sums[TAIL_SUMS];
    for (int k = 0; k < TAIL_SUMS; k++)
        for (int lane = 0; lane < TAIL_ROWS; lane++)
            lane_set(sums + k, lane, vec3_zero());
    for (int rank = first; rank < end; rank++)
        multiply_rank(view, part, rank, TAIL_ROWS, x, own, sums + (rank - first) % TAIL_SUMS);
    for (int lane = 0; lane < TAIL_ROWS; lane++)
        lane_add(y, lane,
                 add(add(lane_get(sums, lane), lane_get(sums + 2, lane)),
                     add(lane_get(sums + 1, lane), lane_get(sums + 3, lane))));
}

// A slice's rows get shorter from lane to lane. Zero blocks change no bit of a finite sum, so the rows that
// have ended are left out some at a time.
SHARED void multiply_slice(Team team, View view, MatrixPart part, int slice, Vector x, const LaneVec3 *own,
                           LaneVec3 *y) {
    (void)team;
    const int *lengths = view.batch->mesh.row_length + (size_t)slice * LANES;
    int first = view.batch->mesh.rank_start[slice],
        head = head_length(view.batch->matrix.is_large, lengths[0], lengths[TAIL_ROWS]);
    for (int k = 0, groups = TAIL_SUMS; k < head; k++) {
        while (lengths[(groups - 1) * TAIL_ROWS] <= k)
            groups--;
        multiply_rank(view, part, first + k, groups * TAIL_ROWS, x, own, y);
    }
    if (head < lengths[0])
        multiply_tail(view, part, first + head, first + lengths[0], x, own, y);
}

SHARED void team_totals(Team team, const double *partials, int count, int arrays, double *totals) {
    (void)team;
    for (int array = 0; array < arrays; array++) {
        double parts[LANES] = {0};
        for (int part = 0; part < TOTAL_PARTS && part * LANES < count; part++)
            parts[part] = strided_sum(partials + (size_t)array * count, part * LANES, PART_STEP, count);
        totals[array] = lanes_sum_wide(parts);
    }
}

SHARED void crews_sum(real *values) {
    for (real *crew = values; crew < values + LANES; crew += CREW) {
        for (int half = CREW / 2; half > 0; half /= 2)
            for (int lane = 0; lane < half; lane++)
                crew[lane] += crew[lane + half];
        for (int lane = 1; lane < CREW; lane++)
            crew[lane] = crew[0];
    }
}

SHARED void team_publish_turned(Team team, real *triples, Mat3 turn, LaneVec3 parts[CREWS]) {
    (void)team;
    for (int k = 0; k < CREWS; k++)
        store_triple(triples, k, apply_transposed(turn, lanes_sum_vec3(parts + k)));
}

SHARED Team team_or_block(Team team, bool apart) {
    return apart ? (Team){0, 1} : team;
}

SHARED Team team_reversed(Team team) {
    return team;
}

SHARED bool team_on_chip(Team team) {
    (void)team;
    return false;
}

SHARED void team_park(Team team, ParkingPlace place, const Recurrence *at) {
    (void)team, (void)place, (void)at;
}

SHARED void team_fetch(Team team, ParkingPlace place, Recurrence *at) {
    (void)team, (void)place, (void)at;
}

SHARED void team_store(Team team, Vector vector, int row, Vec3 value) {
    (void)team;
    store(vector, row, value);
}

SHARED void team_publish(Team team, double *place, double value) {
    (void)team;
    *place = value;
}

void CPU_KERNEL(solve)(const Batch *batch, int variant, int worker, int workers) {
    View view = view_of(batch, variant, SOLIDS_ANY);
    cg_solve((Team){worker, workers}, view, batch_cg_arrays(view));
}
