// The force of one contact constraint, as an augmented Lagrangian (Alart and Curnier 1991): a carried
// estimate plus a spring. The push is max(0, carried - penalty gap). The tangential force is the carried one
// less penalty times the slip, projected on Coulomb's disc, whose radius is held within a solve so that the
// matrix stays symmetric.
#ifndef SINEW_PHYSICS_CONTACT_COULOMB_H
#define SINEW_PHYSICS_CONTACT_COULOMB_H

#include "physics/contact/cushion.h"

#include <stdbool.h>

typedef struct {
    Point normal;
    double penalty, radius;
    Give give;
    Point expected; // the force that the last solve expected
    // It stays closed through this solve, even if it has to pull. A gap that a turn has opened at second
    // order then cannot release a slender body; only a force that comes out negative does, for the next
    // solve. This is the primal-dual active set of Hueber and Wohlmuth (2005).
    bool held;
} ContactLaw;

typedef struct {
    double gap;
    Point move; // of the one side past the other, since the step's start
} Measure;

SHARED Point within_disc(Point tangential, double radius) {
    double size = point_norm(tangential);
    return size > radius ? point_scale(radius / size, tangential) : tangential;
}

SHARED double depth_at_start(Point normal, Measure measure) {
    return point_dot(normal, measure.move) - measure.gap;
}

// Nothing if it is open.
SHARED Pressing normal_part(const ContactLaw *law, Point carried, Measure measure) {
    Pressing open = {0, 0},
             trial = pressing(point_dot(carried, law->normal), law->penalty, measure.gap, law->give);
    return law->held || trial.push > 0 ? trial : open;
}

SHARED Point trial_tangential(const ContactLaw *law, Point carried, Measure measure) {
    return point_across(point_along(carried, -law->penalty, measure.move), law->normal);
}

SHARED Point push_with_friction(const ContactLaw *law, Point carried, Measure measure, double push) {
    return point_along(within_disc(trial_tangential(law, carried, measure), law->radius), push, law->normal);
}

SHARED Point constraint_force(const ContactLaw *law, Point carried, Measure measure) {
    return push_with_friction(law, carried, measure, normal_part(law, carried, measure).push);
}

// How much the force falls with a further move. A sliding point has no stiffness along its way, so the exact
// derivative would let it leap across the narrow zone where it sticks. This is the primal-dual one of
// Hintermueller and Stadler (2006): it takes the expected force for one of the two directions, and is exact
// once they agree.
SHARED Point constraint_resistance(const ContactLaw *law, Point carried, Measure measure, Point move) {
    Point trial = trial_tangential(law, carried, measure), slip = point_across(move, law->normal);
    double size = point_norm(trial);
    if (law->radius == 0) {
        slip = point(0, 0, 0);
    } else if (size > law->radius) {
        Point way = point_scale(1 / size, trial),
              last = within_disc(point_scale(1 / law->radius, point_across(law->expected, law->normal)), 1);
        slip =
            point_along(point_along(slip, -point_dot(way, move) / 2, last), -point_dot(last, move) / 2, way);
        slip = point_scale(law->radius / size, slip);
    }
    double closing = normal_part(law, carried, measure).firmness * point_dot(law->normal, move);
    return point_scale(law->penalty, point_along(slip, closing, law->normal));
}

// The share of friction's limit that an estimate may use, as its push changes from one iterate to the next.
// At the limit friction has no stiffness along its way, so a push that is still far too large would throw a
// light body. Within it, it has some.
SHARED double trust_in_push(double before, double now) {
    double less = wide_max(wide_min(before, now), 0), more = wide_max(before, now);
    return 2 * less < more ? 2 * less / more : 1;
}

// The nearest force that does not pull, and that friction can bear.
SHARED Point within_cone(Point force, Point normal, double friction) {
    double push = wide_max(point_dot(force, normal), 0);
    return point_along(within_disc(point_across(force, normal), friction * push), push, normal);
}

#endif
