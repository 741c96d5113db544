// The six rigid modes of an aggregate, in which the multilevel preconditioner's coarse levels work.
#ifndef SINEW_KERNELS_LINEAR_RIGID_MODES_H
#define SINEW_KERNELS_LINEAR_RIGID_MODES_H

#include "kernels/core/view.h"

// A shift and a spin, or a force and a moment.
typedef struct {
    Vec3 linear, angular;
} RigidModes;

typedef struct {
    LaneVec3 linear, angular;
} LaneModes;

SHARED RigidModes load_rigid(const real *array, int index) {
    RigidModes rigid = {load_triple(array, 2 * index), load_triple(array, 2 * index + 1)};
    return rigid;
}

SHARED void store_rigid(real *array, int index, RigidModes rigid) {
    store_triple(array, 2 * index, rigid.linear);
    store_triple(array, 2 * index + 1, rigid.angular);
}

SHARED RigidModes add_rigid(RigidModes a, RigidModes b) {
    RigidModes sum = {add(a.linear, b.linear), add(a.angular, b.angular)};
    return sum;
}

SHARED real rigid_component(RigidModes rigid, int mode) {
    return mode < 3 ? component(rigid.linear, mode) : component(rigid.angular, mode - 3);
}

SHARED Vec3 motion_at_arm(RigidModes motion, Vec3 arm) {
    return add(motion.linear, cross(motion.angular, arm));
}

SHARED RigidModes lane_rigid(const LaneModes *lanes, int lane) {
    RigidModes rigid = {lane_get(&lanes->linear, lane), lane_get(&lanes->angular, lane)};
    return rigid;
}

SHARED void clear_loads(LaneModes *loads) {
    FOR_LANES (lane) {
        lane_set(&loads->linear, lane, vec3_zero());
        lane_set(&loads->angular, lane, vec3_zero());
    }
}

SHARED void add_force_at_arm(LaneModes *loads, int lane, Vec3 force, Vec3 arm) {
    lane_add(&loads->linear, lane, force);
    lane_add(&loads->angular, lane, cross(arm, force));
}

SHARED RigidModes lanes_sum_rigid(LaneModes *loads) {
    RigidModes sum = {lanes_sum_vec3(&loads->linear), lanes_sum_vec3(&loads->angular)};
    return sum;
}

#endif
