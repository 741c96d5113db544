// The constraints' sums for the gauges of obstacles and of pairs. The tallies are those of the last finished
// step.
#ifndef SINEW_KERNELS_CONTACT_TALLIES_H
#define SINEW_KERNELS_CONTACT_TALLIES_H

#include "kernels/contact/listing.h"
#include "kernels/integrate/force_log.h"

SHARED bool is_gauged(const Gauge *gauge, const Constraint *c) {
    if (gauge->kind == GAUGE_OBSTACLE)
        return c->other == -1 - gauge->first || c->body == -1 - gauge->first;
    return (c->other == gauge->first && c->body == gauge->count) ||
           (c->body == gauge->first && c->other == gauge->count);
}

// The force on the members that are the gauge's second body's, and its moment.
SHARED void tally_constraint(View view, const Gauge *gauge, int slot, double *sums) {
    const Constraint *c = constraint_of(view, slot);
    const ConstraintMember *members = members_of(view, slot);
    if (!is_gauged(gauge, c))
        return;
    for (int i = 0; i < c->members; i++) {
        const SurfaceVertex *vertex = vertex_of(view, members[i].vertex);
        if (gauge->kind == GAUGE_PAIR && vertex->body != gauge->count)
            continue;
        add_force_at(point_scale(members[i].weight, c->force),
                     OWN(view, scene.body_turns)[vertex->body] ? present_place(view, members[i].vertex)
                                                               : vertex->place,
                     sums);
    }
    if (c->body < 0)
        add_force_at(point_scale(c->other == -1 - gauge->first ? 1 : -1, c->force),
                     point_add(centre_of(view, -1 - c->body), c->arms[0]), sums);
    sums[WRENCH_READINGS] += point_dot(c->force, c->law.normal) > 0 ? c->area : 0;
}

SHARED bool is_contact_gauge(View view, int index) {
    const Settings *settings = OWN(view, scene.settings);
    return index >= settings->first_contact_gauge &&
           index < settings->first_contact_gauge + settings->contact_gauges;
}

// Of an implicit step: first for each gauge and each stretch of the constraints, and then over the stretches.
SHARED void tally_stretches(View view, int item, int argument) {
    (void)argument;
    int index = item % view.batch->gauges.most, count = coupling_count(view).couplings,
        first = view.batch->couplings.fixed + item / view.batch->gauges.most * TALLY_STRETCH;
    if (!is_contact_gauge(view, index) || first >= count)
        return;
    LaneReadings sums;
    FOR_LANES (lane) {
        double own[GAUGE_READINGS] = {0, 0, 0, 0, 0, 0, 0};
        for (int coupling = first + lane; coupling < count && coupling < first + TALLY_STRETCH;
             coupling += LANES)
            tally_constraint(view, OWN(view, gauges.list) + index, listed_slot(view, coupling), own);
        lane_set_readings(&sums, lane, own);
    }
    publish_readings(OWN(view, constraints.stretch_tallies) + GAUGE_READINGS * (size_t)item, &sums);
}

SHARED void tally_constraints(View view, int index, int argument) {
    (void)argument;
    int stretches = PIECES(coupling_count(view).couplings - view.batch->couplings.fixed, TALLY_STRETCH);
    const double *parts = OWN(view, constraints.stretch_tallies) + GAUGE_READINGS * index;
    FOR_LANES (lane) {
        if (!is_contact_gauge(view, index) || lane >= GAUGE_READINGS)
            continue;
        double sum = 0;
        for (int k = 0; k < stretches; k++)
            sum += parts[GAUGE_READINGS * (size_t)k * view.batch->gauges.most + lane];
        OWN(view, constraints.tallies)[GAUGE_READINGS * index + lane] = sum;
    }
}

// Of an explicit one, a bundle at a time.
SHARED void log_constraints(View view, int step, int bundle) {
    const Settings *settings = OWN(view, scene.settings);
    for (int index = settings->first_contact_gauge; is_contact_gauge(view, index); index++) {
        double *place = logged_readings(view, step, index) + bundle * GAUGE_READINGS;
        if (!OWN(view, impulses.acting)[bundle]) {
            for (int k = 0; k < GAUGE_READINGS; k++)
                publish(place + k, 0);
            continue;
        }
        LaneReadings sums;
        FOR_LANES (lane) {
            double own[GAUGE_READINGS] = {0, 0, 0, 0, 0, 0, 0};
            FOR_CONSTRAINTS (view, bundle * LANES + lane, slot)
                tally_constraint(view, OWN(view, gauges.list) + index, slot, own);
            lane_set_readings(&sums, lane, own);
        }
        publish_readings(place, &sums);
    }
}

#endif
