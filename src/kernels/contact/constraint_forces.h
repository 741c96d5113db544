// What the constraints do in an implicit step: their forces, their stiffness and their work.
#ifndef SINEW_KERNELS_CONTACT_CONSTRAINT_FORCES_H
#define SINEW_KERNELS_CONTACT_CONSTRAINT_FORCES_H

#include "kernels/contact/listing.h"

SHARED void evaluate_constraints(View view, int bundle, int argument) {
    (void)argument;
    FOR_LANES (lane) {
        int coupling = bundle * LANES + lane, slot = listed_slot(view, coupling);
        if (slot < 0)
            continue;
        Constraint *c = constraint_of(view, slot);
        c->now = measure_of(view, slot);
        c->force = constraint_force(&c->law, multiplier_of(view, slot)->force, c->now);
        Pair force = {narrowed(c->force), 0};
        store_pair(OWN(view, constraints.forces), coupling, force);
    }
}

// The rows keep the sums, since those outlast the list in a checkpoint.
SHARED void gather_constraints(View view, int slice, int argument) {
    (void)argument;
    double squares[LANE_SLOTS];
    FOR_LANES (lane) {
        Vec3 force = gather_couplings(view, slice * LANES + lane, OWN(view, constraints.forces));
        store(VECTOR(view, contact.force), slice * LANES + lane, force);
        squares[SLOT(lane)] = wide_dot(force, force);
    }
    publish_sum(view, TOTAL_CONTACT_FORCE, slice, squares);
}

// Under Newmark's rule they count twice; see contact_surplus.
SHARED Vec3 stiffness_column(View view, int slot, Point axis) {
    const Constraint *c = constraint_of(view, slot);
    return narrowed(constraint_resistance(&c->law, multiplier_of(view, slot)->force, c->now,
                                          point_scale(view.control->trapezoidal ? 2 : 1, axis)));
}

SHARED void assemble_constraints(View view, int bundle, int argument) {
    (void)argument;
    FOR_LANES (lane) {
        int coupling = bundle * LANES + lane, slot = listed_slot(view, coupling);
        if (slot < 0)
            continue;
        Constraint *c = constraint_of(view, slot);
        // No search renews it now. The force itself would let a sliding point leap to and fro.
        if (view.control->contact.frozen && view.control->newton.share > 0)
            c->law.expected = expected_force(view, slot);
        c->solved = c->now;
        store_mat3(OWN(view, couplings.stiffness) + (size_t)coupling * COUPLING_STIFFNESS_REALS, 1,
                   mat3(stiffness_column(view, slot, point(1, 0, 0)),
                        stiffness_column(view, slot, point(0, 1, 0)),
                        stiffness_column(view, slot, point(0, 0, 1))));
    }
}

// The obstacles' work over the step, by the force and the moment that each had at its start.
SHARED double opening_work(View view) {
    double work = 0;
    for (int index = 0; index < OWN(view, scene.settings)->gauge_count; index++) {
        const Gauge *gauge = OWN(view, gauges.list) + index;
        if (gauge->kind != GAUGE_OBSTACLE)
            continue;
        const double *tally = OWN_AT_START(view, constraints.tallies) + GAUGE_READINGS * index;
        Travel travel = travel_between(&obstacle_at(view, gauge->first)->motion, OWN(view, scene.curves),
                                       view.control->time - view.control->dt, view.control->time);
        const Pose *start = pose_of(view, gauge->first, POSE_START);
        Point force = point_from(tally),
              moment =
                  point_sub(point_from(tally + 3), point_cross(point_add(start->pivot, start->shift), force));
        work += point_dot(force, travel.shift) + point_dot(moment, travel.turn) * (M_PI / 180);
    }
    return work;
}

// Friction absorbs energy, and so does an impact. A static step has none: its gaps close without a force.
SHARED double constraint_loss(View view, const Constraint *c) {
    bool is_static = view.batch->integrator == INTEGRATOR_STATIC;
    Point force = is_static ? within_disc(point_across(c->force, c->law.normal), c->law.radius) : c->force;
    return -point_dot(force, c->now.move);
}

// The forces that balance the step become the estimates for the next.
SHARED void settle_constraints(View view, int bundle, int argument) {
    (void)argument;
    double work[LANE_SLOTS], loss[LANE_SLOTS], eased[LANE_SLOTS];
    FOR_LANES (lane) {
        int owner = bundle * LANES + lane;
        work[SLOT(lane)] = loss[SLOT(lane)] = eased[SLOT(lane)] = 0;
        FOR_CONSTRAINTS (view, owner, slot) {
            const Constraint *c = constraint_of(view, slot);
            multiplier_of(view, slot)->force = c->force;
            double by_ease = -point_dot(c->force, move_by_ease(view, slot));
            eased[SLOT(lane)] += by_ease;
            work[SLOT(lane)] += point_dot(c->force, c->drive) + by_ease;
            loss[SLOT(lane)] += constraint_loss(view, c);
        }
    }
    publish_sum(view, TOTAL_CLOSING_WORK, bundle, work);
    publish_sum(view, TOTAL_CONTACT_LOSS, bundle, loss);
    publish(partials_of(view, TOTAL_OPENING_WORK) + bundle,
            lanes_sum_wide(eased) + (bundle ? 0 : opening_work(view)));
}

#endif
