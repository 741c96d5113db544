// The forces of links that keep a measure at its target, by the method of multipliers (Hestenes 1969): an
// estimate, plus a spring on what the measure misses. A line search holds the estimates, and each later solve
// starts from the forces that the last one expected. The springs' forces count towards Newton's residual, so
// a step ends only when they have vanished, and their stiffness leaves no trace in the result.
//
// The rows take the forces as loads, through their attachments. That puts them in the reactions and the work.
#ifndef SINEW_KERNELS_LINKS_LINKS_H
#define SINEW_KERNELS_LINKS_LINKS_H

#include "kernels/linear/couplings.h"
#include "kernels/terms/attachments.h"
#include "physics/elements/swept_volume.h"

// A spring is this many times as stiff as the rows behind it, and an iteration divides the miss by more than
// that. A stiffer one would slow CG. The rows' stiffness is a generous bound and their mass is exact, so the
// mass gets the factor twice. So does all outside a step, where no iterations follow.
#define LINK_FIRMNESS 10.0

SHARED bool is_in_step(View view) {
    return view.control->elapsed > 0;
}

// A whole body gives way to an actuator, and may be softer than its rows by many powers of ten. A spring that
// stiff would answer a correction's second-order error with a huge false force. So once the actuator's force
// is known, its spring is this many times the force over the drive, though softened by no more than this
// factor.
#define SECANT_FIRMNESS 1000.0

SHARED double step_spring(View view, int index) {
    const Link *link = link_of(view, index);
    double firm = LINK_FIRMNESS * link->step_stiffness, force = fabs(link_estimate(view, index)->x),
           drive = fabs(link_drive(view, link, view.control->time));
    if (force == 0 || drive == 0)
        return firm;
    return wide_min(wide_max(SECANT_FIRMNESS * force / drive, firm / SECANT_FIRMNESS), firm);
}

SHARED double link_penalty(View view, int index) {
    const Link *link = link_of(view, index);
    const Rates rates = view.control->rates;
    double by_mass = LINK_FIRMNESS * LINK_FIRMNESS * rates.acceleration * link->mass;
    if (is_in_step(view))
        return wide_max(step_spring(view, index), by_mass);
    return LINK_FIRMNESS * (LINK_FIRMNESS * rates.displacement * link->stiffness + by_mass);
}

SHARED Point along_axes(unsigned axes, Point p) {
    return point(axes & 1 ? p.x : 0, axes & 2 ? p.y : 0, axes & 4 ? p.z : 0);
}

// This and the other measures are extrapolated by their gradients to u + lead v, as all forces are.
SHARED double face_gain(View view, const Link *link, const LoadFace *face) {
    Vec3 rest[FACE_ROOM], u[FACE_ROOM], v[FACE_ROOM];
    for (int a = 0; a < FACE_ROOM; a++) {
        int row = face->rows[a < cell_node_count(face->type) ? a : 0];
        rest[a] = sub(load(rest_positions(view), row), load(rest_positions(view), face->rows[0]));
        u[a] = load(VECTOR(view, state.u), row);
        v[a] = load(VECTOR(view, state.v), row);
    }
    double gain =
        (double)(link->follows ? swept_volume(face->type, rest, u) : face_flux(face->type, rest, 0, u, u));
    if (view.control->lead != 0)
        gain += view.control->lead * (double)face_flux(face->type, rest, link->follows ? 1 : 0, u, v);
    return gain;
}

SHARED void measure_cavities(View view, int index, int argument) {
    (void)argument;
    const Link *link = link_of(view, index);
    if (link->kind != LINK_CAVITY)
        return;
    double gains[LANE_SLOTS];
    FOR_LANES (lane) {
        gains[SLOT(lane)] = 0;
        for (int f = link->first_face + lane; f < link->end_face; f += LANES)
            gains[SLOT(lane)] += face_gain(view, link, OWN(view, attached.faces) + f);
    }
    double gain = OWN(view, attached.loads)[link->load].pressure * lanes_sum_wide(gains);
    publish(&link_state(view, index)->miss.x, link_drive(view, link, view.control->time) - gain);
}

SHARED double cable_gain(View view, const Link *link) {
    Vector v = VECTOR(view, state.v);
    double gain = 0;
    for (int i = link->first; i + 1 < link->end; i++) {
        CableSpan span = span_after(view, link, i, VECTOR(view, state.u));
        Point rate = point_sub(weighted_sum(view, i + 1, v), weighted_sum(view, i, v));
        gain += span.gain + view.control->lead * point_dot(span.direction, rate);
    }
    return gain;
}

SHARED Point link_miss(View view, int index) {
    const Link *link = link_of(view, index);
    if (link->kind == LINK_CAVITY)
        return link_state(view, index)->miss;
    if (link->kind == LINK_CABLE)
        return point(link->by_force ? 0 : link_drive(view, link, view.control->time) + cable_gain(view, link),
                     0, 0);
    Point gap = point_along(weighted_sum(view, link->first, VECTOR(view, state.u)), view.control->lead,
                            weighted_sum(view, link->first, VECTOR(view, state.v)));
    if (link->obstacle)
        gap = point_sub(gap, lever_of(view, link).swing);
    return along_axes(link->axes, point_scale(-1, gap));
}

// Between steps the estimates are the forces that balanced the last one.
SHARED void evaluate_link(View view, int index) {
    const Link *link = link_of(view, index);
    LinkState *state = link_state(view, index);
    state->miss = link_miss(view, index);
    Point estimate = *link_estimate(view, index),
          force = point_along(estimate, link_penalty(view, index), state->miss);
    state->slack = link->kind == LINK_CABLE && force.x < 0;
    state->force = link->by_force      ? point(given_tension(view, link, view.control->time), 0, 0)
                   : !is_in_step(view) ? estimate
                   : state->slack      ? point(0, 0, 0)
                                       : force;
}

// Each lane of the bundle that has a link.
// NOLINTBEGIN(bugprone-macro-parentheses): the argument names a variable
#define FOR_LINKS(view, bundle, index) \
    FOR_LANES (lane) \
        for (int index = (bundle)*LANES + lane; index < (view).batch->links.count; \
             index += (view).batch->links.count)
// NOLINTEND(bugprone-macro-parentheses)

SHARED void evaluate_links(View view, int bundle, int argument) {
    (void)argument;
    FOR_LINKS (view, bundle, index)
        evaluate_link(view, index);
}

// After evaluate_rows, whose sums these join. The least motion that would make up for a miss counts as a
// correction, or else a target that the rows cannot reach would pass for the floor of rounding.
SHARED void add_link_misses(View view, int slice, int argument) {
    (void)argument;
    double forces[LANE_SLOTS], motions[LANE_SLOTS];
    FOR_LANES (lane) {
        forces[SLOT(lane)] = motions[SLOT(lane)] = 0;
        for (int index = slice * LANES + lane; index < view.batch->links.count; index += view.batch->rows) {
            const Link *link = link_of(view, index);
            const LinkState *state = link_state(view, index);
            Point spring = point_sub(state->force, *link_estimate(view, index));
            forces[SLOT(lane)] += link->by_force ? 0 : link->leverage * point_dot(spring, spring);
            motions[SLOT(lane)] += state->slack ? 0 : point_dot(state->miss, state->miss) / link->leverage;
        }
    }
    accumulate(partials_of(view, TOTAL_RESIDUAL) + slice, lanes_sum_wide(forces));
    accumulate(partials_of(view, TOTAL_CORRECTION) + slice, lanes_sum_wide(motions));
}

// A correction that turns a stiff body also changes lengths and volumes at second order. The trial state's
// own forces have that error times the springs, and those that the linear solve expects do not.
SHARED void expect_links(View view, int bundle, int argument) {
    (void)argument;
    FOR_LINKS (view, bundle, index) {
        const Link *link = link_of(view, index);
        Pair response = response_to(view, link->coupling, correction(view));
        Point change =
            link->kind == LINK_TIE ? widened(response.vector) : point((double)response.number, 0, 0);
        Point expected = point_sub(link_state(view, index)->force, change);
        expected.x = link->kind == LINK_CABLE ? wide_max(expected.x, 0) : expected.x;
        link_state(view, index)->expected = expected;
    }
}

SHARED void renew_links(View view, int bundle, int argument) {
    (void)argument;
    double share = wide_min(view.control->newton.link_share, 1);
    FOR_LINKS (view, bundle, index) {
        Point *estimate = link_estimate(view, index);
        if (share > 0)
            *estimate =
                point_along(*estimate, share, point_sub(link_state(view, index)->expected, *estimate));
    }
}

SHARED Point *starting_estimate(View view, int index) {
    return (Point *)OWN_AT_START(view, links.estimates) + index;
}

// A cable has snapped, taut or slack, if its tension has more than doubled or halved within the step.
SHARED void settle_links(View view, int bundle, int argument) {
    (void)argument;
    if (!view.control->iterated)
        return;
    FOR_LINKS (view, bundle, index) {
        const Link *link = link_of(view, index);
        Point force = link_state(view, index)->force;
        *link_estimate(view, index) = force;
        double before = starting_estimate(view, index)->x;
        if (link->kind == LINK_CABLE && !link->by_force && (force.x > 2 * before || before > 2 * force.x))
            view.batch->round.outcomes[view.variant].snapped = true; // many workers may set it
    }
}

// With begin_step, which does this for the rows.
SHARED void roll_links(View view, int bundle, int argument) {
    (void)argument;
    bool retry = view.control->todo & DO_RETRY;
    if (bundle == 0 && lanes_leader())
        view.batch->round.outcomes[view.variant].snapped = false;
    FOR_LINKS (view, bundle, index) {
        Point *now = link_estimate(view, index), *start = starting_estimate(view, index);
        *(retry ? now : start) = *(retry ? start : now);
    }
}

#endif
