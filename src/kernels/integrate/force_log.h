// What a step leaves for the gauges of forces, which gauges.h sums once all the steps of a round are done. So
// an explicit step waits for no sum. Each worker writes places of its own, and none reads them before then.
#ifndef SINEW_KERNELS_INTEGRATE_FORCE_LOG_H
#define SINEW_KERNELS_INTEGRATE_FORCE_LOG_H

#include "kernels/core/view.h"

enum { LOGGED_FORCE, LOGGED_U };

// Of the supports' rows, at the start of one of the round's steps.
SHARED Vector logged_rows(View view, int step, int which) {
    return vector_at(OWN(view, force_log.rows), view.batch->force_log.held, 2 * step + which);
}

// A gauge of contact's, from each bundle of constraints at the end of that step.
SHARED double *logged_readings(View view, int step, int gauge) {
    size_t first =
        (size_t)step * view.batch->force_log.bundles +
        (size_t)(gauge - OWN(view, scene.settings)->first_contact_gauge) * view.batch->constraints.bundles;
    return OWN(view, force_log.readings) + first * GAUGE_READINGS;
}

// One more than each row's place in the log, or 0. Tiles are short of bandwidth, and look only for the rows
// that are held.
SHARED void find_log_places(View view, int slice, RowForces *forces) {
    FOR_LANES (lane)
        forces->logged[SLOT(lane)] = !view.tiled || forces->tags[SLOT(lane)] & TAG_AXES
                                         ? OWN(view, force_log.places)[slice * LANES + lane]
                                         : 0;
}

SHARED void log_held_rows(View view, int step, const RowForces *forces) {
    int any = 0;
    FOR_LANES (lane)
        any |= forces->logged[SLOT(lane)];
    if (!any)
        return;
    FOR_LANES (lane) {
        int place = forces->logged[SLOT(lane)] - 1;
        if (place < 0)
            continue;
        store(logged_rows(view, step, LOGGED_FORCE), place,
              add(lane_get(&forces->internal, lane), lane_get(&forces->applied, lane)));
        store(logged_rows(view, step, LOGGED_U), place, lane_get(&forces->own.u, lane));
    }
}

// A gauge's readings for each lane.
typedef struct {
    double parts[GAUGE_READINGS][LANE_SLOTS];
} LaneReadings;

SHARED void lane_set_readings(LaneReadings *lanes, int lane, const double *readings) {
    UNROLLED
    for (int k = 0; k < GAUGE_READINGS; k++)
        lanes->parts[k][SLOT(lane)] = readings[k];
}

SHARED void publish_readings(double *place, LaneReadings *lanes) {
    UNROLLED
    for (int k = 0; k < GAUGE_READINGS; k++)
        publish(place + k, lanes_sum_wide(lanes->parts[k]));
}

#endif
