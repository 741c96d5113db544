// A CG solve on the CPU.
#include "cpu/kernels.h"
#include "cpu/team.h"

#include "kernels/linear/cg.h"

enum { ROWS_AT_ONCE = 8 };

// A slice's rows get shorter from lane to lane, and with quadratic cells much of it is padding. A row still
// takes its first zero block, which may turn -0 into 0, or infinity into NaN. Further ones would change no
// bit.
SHARED void multiply_slice(Team team, View view, MatrixPart part, int slice, Vector x, const LaneVec3 *own, LaneVec3 *y) {
    (void)team;
    const int *lengths = view.batch->mesh.row_length + (size_t)slice * LANES;
    int first = view.batch->mesh.rank_start[slice], end = view.batch->mesh.rank_start[slice + 1];
    int groups = LANES / ROWS_AT_ONCE;
    for (int rank = first; rank < end; rank++) {
        const int *columns = view.batch->mesh.columns + (size_t)rank * LANES;
        while (lengths[(groups - 1) * ROWS_AT_ONCE] < rank - first)
            groups--;
        INDEPENDENT_LANES
        for (int lane = 0; lane < groups * ROWS_AT_ONCE; lane++)
            lane_set(y, lane,
                     add_applied(lane_get(y, lane), load_entries(view, part, rank, lane),
                                 sub(load(x, columns[lane]), lane_get(own, lane))));
    }
}

SHARED void team_totals(Team team, const double *partials, int count, int arrays, double *totals) {
    (void)team;
    for (int array = 0; array < arrays; array++) {
        double parts[TOTAL_PARTS] = {0};
        for (int part = 0; part < TOTAL_PARTS && part * LANES < count; part++)
            parts[part] = part_of_total(partials + (size_t)array * count, count, part);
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

SHARED bool team_on_chip(Team team) {
    (void)team;
    return false;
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
