// Where the obstacles are: at the step's start, in the trial state and in the clear state. A free one's pose
// follows from its rows.
#ifndef SINEW_KERNELS_CONTACT_OBSTACLES_H
#define SINEW_KERNELS_CONTACT_OBSTACLES_H

#include "kernels/contact/surface.h"

enum { POSE_START, POSE_END };

#define SKELETONS(view, array) \
    ((view).batch->contact.own_skeletons ? OWN(view, contact.array) : (view).batch->contact.array)

SHARED Pose *pose_of(View view, int obstacle, int which) {
    return OWN(view, contact.poses) + 2 * obstacle + which;
}

SHARED const Obstacle *obstacle_at(View view, int index) {
    return OWN(view, contact.obstacles) + index;
}

// Of one side of a constraint, which is a body or -1 less an obstacle. NULL unless that is free.
SHARED const Freedom *freedom_of(View view, int side) {
    return view.batch->rigid.free_count && side < 0 && moves_freely(obstacle_at(view, -1 - side))
               ? &obstacle_at(view, -1 - side)->freedom
               : NULL;
}

// In radians, since the step's start.
SHARED Point turn_in_step(View view, const Freedom *freedom) {
    return point_scale(1 / freedom->gyration, step_of_row(view, freedom->row + LANES));
}

SHARED void place_free_obstacle(View view, int index) {
    const Obstacle *obstacle = obstacle_at(view, index);
    RigidState *now = (RigidState *)OWN(view, rigid.states) + index;
    const RigidState *start = (const RigidState *)OWN_AT_START(view, rigid.states) + index;
    if (!view.control->iterated) // no step is under way
        return;
    Point turn = turn_in_step(view, &obstacle->freedom);
    now->attitude = turned_by(start->attitude, turn);
    now->shift = trial_of_row(view, obstacle->freedom.row);
    now->turned = point_add(start->turned, turn);
    *pose_of(view, index, POSE_START) = pose_of_state(obstacle, start);
    *pose_of(view, index, POSE_END) = pose_of_state(obstacle, now);
}

SHARED void place_obstacles(View view, int index, int argument) {
    (void)argument;
    if (!lanes_leader())
        return;
    const Obstacle *obstacle = obstacle_at(view, index);
    for (int which = POSE_START; which <= POSE_END && begins(view); which++)
        *pose_of(view, index, which) = pose_at(obstacle, OWN(view, scene.curves),
                                               view.control->time - (which == POSE_START) * view.control->dt);
    if (moves_freely(obstacle))
        place_free_obstacle(view, index);
    if (begins(view))
        OWN(view, rigid.clear)[index] = placement_of(pose_of(view, index, POSE_START));
}

// See use_up_safe_distance.
SHARED void measure_obstacle_travel(View view, int item, int argument) {
    (void)item, (void)argument;
    double least[LANE_SLOTS];
    FOR_LANES (lane) {
        least[SLOT(lane)] = 0;
        for (int index = lane; index < view.batch->contact.obstacle_count; index += LANES) {
            Placement *searched = OWN(view, rigid.searched) + index,
                      trial = placement_of(pose_of(view, index, POSE_END));
            double reach = obstacle_at(view, index)->reach,
                   travel = wide_max(travel_within(searched, OWN(view, rigid.clear) + index, reach),
                                     travel_within(searched, &trial, reach));
            least[SLOT(lane)] = wide_min(-travel, least[SLOT(lane)]);
            *searched = trial;
        }
    }
    publish(OWN(view, surface.shares) + OBSTACLE_TRAVEL, -lanes_least(least));
}

SHARED void advance_obstacles(View view, int index, int argument) {
    (void)argument;
    if (!lanes_leader())
        return;
    double share = OWN(view, surface.shares)[SHARE_OF_WAY];
    Placement *clear = OWN(view, rigid.clear) + index, trial = placement_of(pose_of(view, index, POSE_END));
    clear->shift = point_towards(clear->shift, trial.shift, share);
    clear->x = point_towards(clear->x, trial.x, share);
    clear->y = point_towards(clear->y, trial.y, share);
    clear->z = point_towards(clear->z, trial.z, share);
}

// The way of a part of a skeleton is searched as a straight one, which holds only for a small turn.
SHARED void measure_turns(View view, int item, int argument) {
    (void)item, (void)argument;
    double least[LANE_SLOTS];
    FOR_LANES (lane) {
        least[SLOT(lane)] = 0;
        for (int i = lane; i < view.batch->rigid.free_count; i += LANES) {
            const Obstacle *obstacle = obstacle_at(view, view.batch->rigid.free_obstacles[i]);
            if (!obstacle->is_round)
                least[SLOT(lane)] =
                    wide_min(-point_norm(turn_in_step(view, &obstacle->freedom)), least[SLOT(lane)]);
        }
    }
    publish(partials_of(view, TOTAL_FREE_TURN), lanes_least(least));
}

SHARED Point obstacle_point(View view, int index, int when, Point p) {
    return point_add(p, pose_displacement(pose_of(view, index, when), p));
}

// From the clear state to the trial one.
SHARED Path path_of_part(View view, int index, int part) {
    Simplex s = SKELETONS(view, parts)[part].simplex;
    if (!can_move(obstacle_at(view, index))) {
        Path still = {s, s};
        return still;
    }
    const Placement *clear = OWN(view, rigid.clear) + index;
    Point pivot = obstacle_at(view, index)->pivot;
    Path path = {{place_after(clear, pivot, s.a), place_after(clear, pivot, s.b),
                  place_after(clear, pivot, s.c), s.count},
                 {obstacle_point(view, index, POSE_END, s.a), obstacle_point(view, index, POSE_END, s.b),
                  obstacle_point(view, index, POSE_END, s.c), s.count}};
    return path;
}

// How far the obstacle's point that ends the step at p has come in it.
SHARED Point carried_to(View view, int index, Point p) {
    return point_sub(
        p, obstacle_point(view, index, POSE_START, place_to_obstacle(pose_of(view, index, POSE_END), p)));
}

SHARED Point centre_of(View view, int index) {
    return point_add(obstacle_at(view, index)->pivot, pose_of(view, index, POSE_END)->shift);
}

// That of a free obstacle's point at an arm, as its rows show it.
SHARED Point move_at_arm(View view, const Freedom *freedom, Point arm) {
    return point_add(step_of_row(view, freedom->row), point_cross(turn_in_step(view, freedom), arm));
}

#endif
