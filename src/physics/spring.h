// A spring with a damper: tension = stiffness (l - l0) + damping dl/dt.
#ifndef SINEW_PHYSICS_SPRING_H
#define SINEW_PHYSICS_SPRING_H

#include "physics/mat3.h"

// A spring's law is this many reals: stiffness, damping, rest_scale and 1 - rest_scale^2.
enum { SPRING_LAW_SIZE = 4 };

typedef struct {
    Vec3 span; // from this node to the other
    real stiffness;
    real pull;       // elastic tension over length
    real drag;       // damping over squared length
    real per_square; // 1 over squared length
    real energy;
} Spring;

// `rest` is the meshed span, and `moved` the difference of the displacements. The extension comes from
// l^2 - l0^2, expanded so that it keeps its digits however small it is. A spring of no length has no force.
SHARED Spring spring_state(real stiffness, real damping, real rest_scale, real prestretch, Vec3 rest,
                           Vec3 moved) {
    Vec3 span = add(rest, moved);
    real rest_square = dot(rest, rest), square = dot(span, span);
    real excess = real_fma(prestretch, rest_square, dot(add(rest, span), moved));
    square = square == 0 ? 1 : square;
    real length = real_sqrt(square);
    real sum = real_fma(rest_scale, real_sqrt(rest_square == 0 ? 1 : rest_square), length);
    real inverse = 1 / (square * sum), strain = excess * (length * inverse);
    real pull = stiffness * strain, per_square = sum * inverse;
    Spring spring = {span, stiffness, pull, damping * per_square, per_square, pull * strain * square / 2};
    return spring;
}

// The stiffness across the spring. Compression would make it negative, so it has a floor.
SHARED real spring_side_stiffness(Spring spring, real floor_share) {
    return real_max(spring.pull, floor_share * spring.stiffness);
}

// K v
SHARED Vec3 spring_differential(Spring spring, real floor_share, Vec3 v) {
    real side = spring_side_stiffness(spring, floor_share);
    return add_scaled(scale(side, v), (spring.stiffness - side) * spring.per_square * dot(spring.span, v),
                      spring.span);
}

// k K + c C
SHARED Mat3 spring_matrix(Spring spring, real floor_share, real k, real c) {
    real side = spring_side_stiffness(spring, floor_share);
    real along = k * (spring.stiffness - side) * spring.per_square + c * spring.drag;
    return add_diagonal(mat3_scale(along, outer(spring.span, spring.span)), k * side);
}

#endif
