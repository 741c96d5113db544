// What a free obstacle's turn adds: Euler's equations, along the scene's axes. Its centre is a row with a
// mass like any other.
#ifndef SINEW_KERNELS_TERMS_FREE_OBSTACLES_H
#define SINEW_KERNELS_TERMS_FREE_OBSTACLES_H

#include "kernels/core/view.h"

SHARED bool has_free_obstacles(View view) {
    return view.may_couple && view.batch->rigid.free_count;
}

// The obstacle whose turn this row is, or -1.
SHARED int turning_obstacle(View view, int row) {
    int past = row - view.batch->rigid.first_slice * LANES;
    return past >= 0 && past % (2 * LANES) == LANES ? view.batch->rigid.free_obstacles[past / (2 * LANES)]
                                                    : -1;
}

SHARED_COLD Vec3 turning_inertia(View view, int index, Vec3 v) {
    const Obstacle *obstacle = OWN(view, contact.obstacles) + index;
    Pose pose = pose_of_state(obstacle, (const RigidState *)OWN(view, rigid.states) + index);
    return narrowed(turning_momentum(&obstacle->freedom, &pose, widened(v)));
}

SHARED void add_gyroscopic_forces(View view, State state, int slice, RowForces *forces) {
    (void)state;
    FOR_LANES (lane) {
        int index = turning_obstacle(view, slice * LANES + lane);
        if (index < 0)
            continue;
        Vec3 v = lane_get(&forces->own.v, lane), momentum = turning_inertia(view, index, v);
        lane_set(&forces->momentum, lane, momentum);
        lane_add(&forces->internal, lane,
                 scale((real)(1 / OWN(view, contact.obstacles)[index].freedom.gyration), cross(momentum, v)));
    }
}

SHARED void add_turning_inertia(View view, int slice, LaneVec3 *inertial) {
    FOR_LANES (lane) {
        int row = slice * LANES + lane, index = turning_obstacle(view, row);
        if (index >= 0)
            lane_set(inertial, lane, turning_inertia(view, index, load(VECTOR(view, state.a), row)));
    }
}

// A solve finds a further turn x from the trial attitude, and the row holds one turn from the step's start,
// which has reached u. Turns about different axes do not add up, and stiff springs would magnify the
// difference. This is the series of the inverse tangent operator of Bruls and Cardona (2010).
SHARED_COLD Vec3 turn_correction(View view, int row, Vec3 u, Vec3 x) {
    double gyration = OWN(view, contact.obstacles)[turning_obstacle(view, row)].freedom.gyration;
    Vec3 turn = scale((real)(1 / gyration), sub(u, load(AT_START(view, state.u), row))),
         once = cross(turn, x);
    return free_part(OWN(view, scene.tags)[row],
                     add_scaled(add_scaled(x, (real)-0.5, once), (real)(1.0 / 12), cross(turn, once)));
}

// The gyroscopic force's derivative is not symmetric, and small while a step turns little, so it is left out.
// The tether is made for a load that is spread over all the rows, and here one row has it.
SHARED Mat3 add_turning_entries(View view, int row) {
    int index = turning_obstacle(view, row);
    if (row < view.batch->rigid.first_slice * LANES)
        return mat3_zero();
    Mat3 tether = mat3_diagonal(
        (real)(view.control->contact.tether * sqrt((double)view.batch->rigid.first_slice * LANES)));
    if (index < 0)
        return tether;
    return mat3_add_scaled(tether, (real)view.control->rates.acceleration,
                           mat3(turning_inertia(view, index, vec3(1, 0, 0)),
                                turning_inertia(view, index, vec3(0, 1, 0)),
                                turning_inertia(view, index, vec3(0, 0, 1))));
}

#endif
