// What a tie to a free obstacle has beyond its weighted sum: the lever from the obstacle's centre to the
// node, which turns with it. The row of a turn counts in radians times the radius of gyration.
#ifndef SINEW_KERNELS_LINKS_LEVERS_H
#define SINEW_KERNELS_LINKS_LEVERS_H

#include "kernels/links/link_access.h"

typedef struct {
    Point swing; // how far the turn has moved its end from rest
    Point arm;   // as it points now, over the radius of gyration
    double gyration;
} Lever;

// The obstacle's state has a step's lead in it already.
SHARED_COLD Lever lever_of(View view, const Link *link) {
    const Obstacle *obstacle = OWN(view, contact.obstacles) + (link->obstacle - 1);
    Pose pose = pose_of_state(obstacle, (const RigidState *)OWN(view, rigid.states) + (link->obstacle - 1));
    Point rest = point_sub(view.batch->links.points[link->first].place, obstacle->pivot),
          swing = gain_by_turn(&pose, 1, rest);
    Lever lever = {swing, point_scale(1 / obstacle->freedom.gyration, point_add(rest, swing)),
                   obstacle->freedom.gyration};
    return lever;
}

// The obstacle bears the opposite of the force on the node.
SHARED Vec3 lever_moment(View view, int index) {
    return narrowed(point_cross(link_state(view, index)->force, lever_of(view, link_of(view, index)).arm));
}

// The symmetric part of how that moment changes as the lever turns, which is all that rights a pendulum. A
// lever that is pushed makes it indefinite, so it takes the tangent's shift as a cell's stress does.
SHARED Mat3 lever_stiffness(View view, int index) {
    Lever lever = lever_of(view, link_of(view, index));
    Vec3 arm = narrowed(lever.arm),
         pull = narrowed(point_scale(-1 / lever.gyration, *link_estimate(view, index)));
    Vec3 half = scale((real)-0.5, pull);
    return add_diagonal(add_outer(outer(half, arm), arm, half),
                        dot(pull, arm) + (real)view.control->newton.tangent.shift * norm(pull) * norm(arm));
}

#endif
