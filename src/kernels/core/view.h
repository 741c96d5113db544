// How kernels see one variant of a batch.
//
// Kernels are written once, for both backends. A backend first includes its team.h, which says what a worker
// is: a warp with a thread for each lane, or a CPU thread that loops over the lanes. Code outside FOR_LANES
// must compute the same in every lane, and write only where lanes_leader() holds.
#ifndef SINEW_KERNELS_CORE_VIEW_H
#define SINEW_KERNELS_CORE_VIEW_H

#include "kernels/core/batch.h"

#ifndef FOR_LANES
#error "Include a backend's team.h before any kernel."
#endif

typedef struct {
    const Batch *batch;
    const Control *control;
    size_t offset;
    int variant;
    Solids solids; // this and the rest are known to the compiler, unlike the batch's
    bool bare;     // the batch has none of the extras that arrays.h lists
    bool may_touch, may_couple, tiled;
    int springs_at_once; // that a row evaluates, to have their loads under way together
} View;

SHARED View view_of(const Batch *batch, int variant, Solids solids) {
    View view = {batch,
                 batch->round.controls + variant,
                 (size_t)variant * batch->variant_bytes,
                 variant,
                 solids,
                 false,
                 true,
                 true,
                 false,
                 2};
    return view;
}

// The variant's own copy of one of the batch's arrays.
#define OWN(view, member) ((__typeof__((view).batch->member))((char *)(view).batch->member + (view).offset))

typedef struct {
    real *at;
    int rows;
} Vector;

SHARED Vector vector_at(real *first, int rows, int index) {
    Vector vector = {first + (size_t)3 * (size_t)rows * (size_t)index, rows};
    return vector;
}

#define VECTOR(view, member) vector_at(OWN(view, member), (view).batch->rows, 0)

// Of an array that is rolled back: its values at the start of the step.
#define OWN_AT_START(view, member) \
    ((__typeof__((view).batch->member))((char *)OWN(view, member) + (view).batch->start_offset))
#define AT_START(view, member) vector_at(OWN_AT_START(view, member), (view).batch->rows, 0)

SHARED Vector scratch_vector(View view, int index) {
    return vector_at(OWN(view, state.scratch), view.batch->rows, index);
}

// What the last solve has found.
SHARED Vector correction(View view) {
    return scratch_vector(view, CG_X);
}

SHARED Vector rest_positions(View view) {
    return vector_at(view.batch->mesh.rest, view.batch->rows, 0);
}

SHARED Vec3 load(Vector vector, int row) {
    // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): roll_slice asks of every vector whether it exists
    return vec3(vector.at[row], vector.at[row + vector.rows], vector.at[row + 2 * vector.rows]);
}

SHARED void store(Vector vector, int row, Vec3 value) {
    vector.at[row] = value.x;
    vector.at[row + vector.rows] = value.y;
    vector.at[row + 2 * vector.rows] = value.z;
}

SHARED void expect_vector(Vector vector, int slice) {
    expect_slice(vector.at, vector.rows, 3, slice);
}

// Of an array of triples.
SHARED Vec3 load_triple(const real *array, int64_t index) {
    return vec3(array[3 * index], array[3 * index + 1], array[3 * index + 2]);
}

SHARED void store_triple(real *array, int64_t index, Vec3 value) {
    array[3 * index] = value.x;
    array[3 * index + 1] = value.y;
    array[3 * index + 2] = value.z;
}

// Of nine reals that lie `stride` apart.
SHARED Mat3 load_mat3(const real *at, size_t stride) {
    return mat3(vec3(at[0], at[stride], at[2 * stride]), vec3(at[3 * stride], at[4 * stride], at[5 * stride]),
                vec3(at[6 * stride], at[7 * stride], at[8 * stride]));
}

SHARED void store_mat3(real *at, size_t stride, Mat3 m) {
    const Vec3 rows[3] = {m.x, m.y, m.z};
    UNROLLED
    for (int i = 0; i < 3; i++) {
        at[(3 * i) * stride] = rows[i].x;
        at[(3 * i + 1) * stride] = rows[i].y;
        at[(3 * i + 2) * stride] = rows[i].z;
    }
}

// Takes each component from `held` where the tag holds its axis, and from `loose` elsewhere.
SHARED Vec3 by_axis(uint32_t tag, Vec3 held, Vec3 loose) {
    return vec3(tag & 1 ? held.x : loose.x, tag & 2 ? held.y : loose.y, tag & 4 ? held.z : loose.z);
}

SHARED Vec3 free_part(uint32_t tag, Vec3 v) {
    return by_axis(tag, vec3_zero(), v);
}

SHARED Vec3 held_part(uint32_t tag, Vec3 v) {
    return by_axis(tag, v, vec3_zero());
}

// Sums over many rows are made in double, where no choice of units can make a square underflow.
SHARED double wide_dot(Vec3 a, Vec3 b) {
    return fma((double)a.z, (double)b.z, fma((double)a.y, (double)b.y, (double)a.x * (double)b.x));
}

// A value for each lane.
typedef struct {
    real x[LANE_SLOTS], y[LANE_SLOTS], z[LANE_SLOTS];
} LaneVec3;

SHARED Vec3 lane_get(const LaneVec3 *lanes, int lane) {
    return vec3(lanes->x[SLOT(lane)], lanes->y[SLOT(lane)], lanes->z[SLOT(lane)]);
}

SHARED void lane_set(LaneVec3 *lanes, int lane, Vec3 value) {
    lanes->x[SLOT(lane)] = value.x;
    lanes->y[SLOT(lane)] = value.y;
    lanes->z[SLOT(lane)] = value.z;
}

SHARED void lane_add(LaneVec3 *lanes, int lane, Vec3 value) {
    lane_set(lanes, lane, add(lane_get(lanes, lane), value));
}

SHARED Vec3 lanes_sum_vec3(LaneVec3 *lanes) {
    return vec3(lanes_sum(lanes->x), lanes_sum(lanes->y), lanes_sum(lanes->z));
}

// Stores a value that all lanes hold.
SHARED void publish(double *place, double value) {
    if (lanes_leader())
        *place = value;
}

// Most calls find it raised already, and reading is far cheaper.
SHARED void raise_flag(unsigned long long *flag, unsigned long long value) {
    if (shared_read(flag) < value)
        shared_raise(flag, value);
}

SHARED double *partials_of(View view, Total total) {
    return OWN(view, totals.partials) + (size_t)total * (size_t)view.batch->totals.stride;
}

// A slice's part of a total that is a sum. It uses up the values.
SHARED void publish_sum(View view, Total total, int item, double *values) {
    publish(partials_of(view, total) + item, lanes_sum_wide(values));
}

// The state at which forces are evaluated.
typedef struct {
    Vector u, v;
    double time;
    real elapsed;                      // since the cells' history
    real rate;                         // of the velocity with the displacement, in an implicit step
    real lead;                         // forces are extrapolated by the tangent to u + lead v,
    bool corrected;                    // and on along the last solve's correction
    bool iterated, carries, stands_in; // this and the next are as in the Control
    real shift, spring_floor;
    Vec3 gravity;
} State;

// The share of a spring's or a shell's compression whose stiffness an iterated step's tangent does not have.
SHARED real compression_left_out(View view, State state) {
    return view.control->newton.tangent.wrinkles ? real_max(state.shift, 1) : state.shift;
}

SHARED Vec3 gravity_at(View view, const Settings *settings, double time) {
    return scale((real)curve_at(settings->gravity_curve, OWN(view, scene.curves), time).factor,
                 vec3_from(settings->gravity));
}

SHARED State trial_state(View view) {
    const Control *control = view.control;
    State state = {VECTOR(view, state.u),
                   VECTOR(view, state.v),
                   control->time,
                   (real)control->elapsed,
                   (real)control->rates.velocity,
                   (real)control->lead,
                   false,
                   control->iterated,
                   control->newton.tangent.carries,
                   control->newton.tangent.stands_in,
                   (real)control->newton.tangent.shift,
                   (real)control->spring_floor,
                   gravity_at(view, OWN(view, scene.settings), control->time)};
    return state;
}

// The state that the matrix was taken at, with the correction ahead of it.
SHARED State corrected_state(View view) {
    State state = trial_state(view);
    state.lead = view.control->todo & DO_PREDICT ? (real)view.control->dt : 0;
    state.carries = view.control->newton.solved.carries;
    state.stands_in = view.control->newton.solved.stands_in;
    state.shift = (real)view.control->newton.solved.shift;
    state.corrected = true;
    return state;
}

// A slice's own part of the state.
typedef struct {
    LaneVec3 u, v;
} OwnState;

// What the terms add up for a slice of rows. Inertia is not among the forces.
typedef struct {
    OwnState own;
    real mass[LANE_SLOTS];
    uint32_t tags[LANE_SLOTS];
    int body;
    double drag;            // the body's damping by mass
    int logged[LANE_SLOTS]; // in an explicit step; see find_log_places
    LaneVec3 momentum;
    LaneVec3 internal;       // elastic, damping and contact
    LaneVec3 applied;        // gravity and loads
    real energy[LANE_SLOTS]; // of the terms that have no total of their own
    real power[LANE_SLOTS];  // that those dissipate
} RowForces;

#endif
