// The row passes of an implicit step: predict, evaluate the residual, move the trial state, finish.
#ifndef SINEW_KERNELS_INTEGRATE_STEP_H
#define SINEW_KERNELS_INTEGRATE_STEP_H

#include "kernels/linear/matrix.h"

#define ROLL_NODAL(name, life, present, content) ROLL_IF(name, life)
#define ROLL_IF(name, life, record) \
    if ((life) == LIFE_ROLLED_BACK && part->name) \
        roll_vector(view, part->name, slice, retry);
#define ROLL_NOTHING(...)
#define ROLL_PART(name, TABLE) \
    { \
        __attribute__((unused)) const __typeof__(view.batch->name) *part = &view.batch->name; \
        TABLE(ROLL_NOTHING, ROLL_NODAL, ROLL_NOTHING, ROLL_NOTHING) \
    }

SHARED void roll_vector(View view, real *array, int slice, bool retry) {
    char *own = (char *)array + view.offset;
    Vector now = vector_at((real *)own, view.batch->rows, 0),
           start = vector_at((real *)(own + view.batch->start_offset), view.batch->rows, 0);
    FOR_LANES (lane)
        store(retry ? now : start, slice * LANES + lane, load(retry ? start : now, slice * LANES + lane));
}

// Remembers each vector that the table of arrays rolls back, or on a retry goes back to it.
SHARED void roll_slice(View view, int slice, bool retry) {
    BATCH_PARTS(ROLL_PART)
}

// The displacement stays at the step's start, where the first tangent is taken, and the velocity says where
// the prediction leads. A held axis gets its mean velocity over the step.
SHARED void begin_step(View view, int slice, int argument) {
    (void)argument;
    roll_slice(view, slice, view.control->todo & DO_RETRY);
    Vector u = VECTOR(view, state.u), v = VECTOR(view, state.v), a = VECTOR(view, state.a);
    const Prediction by = view.control->prediction;
    real per_dt = (real)(1 / view.control->dt);
    FOR_LANES (lane) {
        int row = slice * LANES + lane;
        uint32_t tag = OWN(view, scene.tags)[row];
        Kinematics start = {load(u, row), load(v, row), load(a, row)};
        Vec3 goal = is_attached(tag) ? with_prescribed(view, tag, view.control->time, start).displacement
                                     : start.displacement;
        Vec3 velocity = start.velocity, gain = vec3_zero();
        if (view.batch->state.lag) {
            Vec3 smoothed = add(start.acceleration, load(VECTOR(view, state.lag), row));
            velocity = add_scaled(velocity, (real)(by.velocity * view.control->dt), smoothed);
            gain = add_scaled(scale((real)by.kept, start.acceleration), (real)by.acceleration, smoothed);
            store(VECTOR(view, state.lag), row,
                  free_part(tag, sub(scale((real)by.smoothed, smoothed), gain)));
        }
        if (view.batch->state.trend && slice < view.batch->rigid.first_slice)
            velocity = scale((real)by.trend, load(VECTOR(view, state.trend), row));
        velocity = by_axis(tag, scale(per_dt, sub(goal, start.displacement)), velocity);
        gain = by_axis(tag, scale(per_dt, sub(velocity, start.velocity)), gain);
        store(v, row, velocity);
        store(a, row, view.batch->integrator == INTEGRATOR_STATIC ? vec3_zero() : gain);
    }
}

SHARED void keep_start(View view, int item, int argument) {
    (void)argument;
    size_t first = (size_t)item * KEPT_WORDS_AN_ITEM;
    for (size_t word = first; word < first + KEPT_WORDS_AN_ITEM && word < view.batch->kept_words;
         word += LANES)
        FOR_LANES (lane)
            OWN(view, kept)[word + lane] = OWN(view, lasting)[word + lane];
}

SHARED Vec3 add_with_remainder(View view, int row, Vec3 u, Vec3 shift) {
    Point whole =
        point_add(point_add(widened(u), widened(load(VECTOR(view, state.u_low), row))), widened(shift));
    store(VECTOR(view, state.u_low), row, narrowed(point_sub(whole, widened(narrowed(whole)))));
    return narrowed(whole);
}

SHARED void move_row(View view, int row, real share, bool predict) {
    const Rates rates = view.control->rates;
    Vec3 x = scale(share, load(correction(view), row));
    Vec3 u = load(VECTOR(view, state.u), row), v = load(VECTOR(view, state.v), row);
    if (has_free_obstacles(view) && turning_obstacle(view, row) >= 0)
        x = turn_correction(view, row, add_scaled(u, predict ? (real)view.control->dt : 0, v), x);
    Vec3 shift = add_scaled(scale((real)rates.displacement, x), predict ? (real)view.control->dt : 0, v);
    store(VECTOR(view, state.u), row,
          view.batch->state.u_low ? add_with_remainder(view, row, u, shift) : add(u, shift));
    store(VECTOR(view, state.v), row,
          view.batch->integrator == INTEGRATOR_STATIC ? vec3_zero() : add_scaled(v, (real)rates.velocity, x));
    store(VECTOR(view, state.a), row,
          add_scaled(load(VECTOR(view, state.a), row), (real)rates.acceleration, x));
    if (view.batch->state.lag)
        store(VECTOR(view, state.lag), row,
              add_scaled(load(VECTOR(view, state.lag), row), (real)rates.lag, x));
}

SHARED void move_trial(View view, int slice, int argument) {
    (void)argument;
    FOR_LANES (lane)
        move_row(view, slice * LANES + lane, (real)view.control->advance, view.control->todo & DO_PREDICT);
}

// The trapezoidal rule would let a contact push on after it has opened, and so add energy. Instead the force
// at the step's end acts for the whole step, which takes this much more of it in the residual.
SHARED Vec3 contact_surplus(View view, int row) {
    if (!view.control->trapezoidal)
        return vec3_zero();
    return free_part(OWN(view, scene.tags)[row], sub(load(VECTOR(view, contact.force), row),
                                                     load(VECTOR(view, contact.force_in_a), row)));
}

// The square of the force that the last matrix's diagonal would give for the whole displacement. Rounding the
// displacement changes the residual by about that times the precision.
SHARED double rounding_scale(View view, int row, Vec3 u) {
    Vec3 inverse = load(VECTOR(view, matrix.inverse_diagonal), row);
    double softness = (double)(inverse.x + inverse.y + inverse.z) / 3;
    return softness > 0 ? wide_dot(u, u) / (softness * softness) : 0;
}

SHARED void publish_square(View view, Total total, int slice, const LaneVec3 *vectors) {
    double squares[LANE_SLOTS];
    FOR_LANES (lane)
        squares[SLOT(lane)] = wide_dot(lane_get(vectors, lane), lane_get(vectors, lane));
    publish_sum(view, total, slice, squares);
}

SHARED void evaluate_rows(View view, int slice, int argument) {
    (void)argument;
    State state = trial_state(view);
    RowForces forces;
    LaneVec3 inertial;
    terms_forces(view, state, slice, &forces);
    inertial_forces(view, slice, &inertial);
    if (has_free_obstacles(view) && view.batch->implicit)
        add_turning_inertia(view, slice, &inertial);
    LaneVec3 external = forces.applied;
    if (view.batch->contact.force)
        FOR_LANES (lane) {
            lane_add(&external, lane, load(VECTOR(view, contact.force), slice * LANES + lane));
            lane_add(&inertial, lane, scale(-1, contact_surplus(view, slice * LANES + lane)));
        }
    const Total totals[] = {TOTAL_RESIDUAL,   TOTAL_EXTERNAL,   TOTAL_REACTION,     TOTAL_INERTIAL,
                            TOTAL_SLOPE,      TOTAL_CORRECTION, TOTAL_DISPLACEMENT, TOTAL_KINETIC,
                            TOTAL_ROW_ENERGY, TOTAL_ROW_POWER,  TOTAL_ROUNDING};
    double sums[TOTAL_COUNT][LANE_SLOTS];
    FOR_LANES (lane) {
        int row = slice * LANES + lane, at = SLOT(lane);
        uint32_t tag = OWN(view, scene.tags)[row];
        Vec3 applied = lane_get(&forces.applied, lane), ma = lane_get(&inertial, lane),
             u = load(state.u, row);
        Vec3 force = add(lane_get(&forces.internal, lane), applied), residual = sub(force, ma);
        Vec3 x = view.batch->implicit ? load(correction(view), row) : vec3_zero();
        store(VECTOR(view, state.force), row, force);
        store(VECTOR(view, state.residual), row, residual);
        store(VECTOR(view, state.applied), row, applied);
        sums[TOTAL_RESIDUAL][at] = wide_dot(free_part(tag, residual), free_part(tag, residual));
        sums[TOTAL_EXTERNAL][at] = wide_dot(lane_get(&external, lane), lane_get(&external, lane));
        sums[TOTAL_REACTION][at] = wide_dot(held_part(tag, residual), held_part(tag, residual));
        sums[TOTAL_INERTIAL][at] = wide_dot(ma, ma);
        sums[TOTAL_SLOPE][at] = wide_dot(residual, x);
        sums[TOTAL_CORRECTION][at] = wide_dot(x, x);
        sums[TOTAL_DISPLACEMENT][at] = wide_dot(u, u);
        sums[TOTAL_KINETIC][at] = wide_dot(lane_get(&forces.momentum, lane), load(state.v, row)) / 2;
        sums[TOTAL_ROUNDING][at] = state.iterated ? rounding_scale(view, row, u) : 0;
        sums[TOTAL_ROW_ENERGY][at] = (double)forces.energy[at];
        sums[TOTAL_ROW_POWER][at] = (double)forces.power[at];
    }
    UNROLLED
    for (size_t k = 0; k < sizeof totals / sizeof *totals; k++)
        publish_sum(view, totals[k], slice, sums[totals[k]]);
    if (has_contact(view))
        publish_square(view, TOTAL_APPLIED, slice, &forces.applied);
}

// Returns the work of loads and supports on the row over the step, by the trapezoidal rule. The force that
// jerks a held row lasts one step, and the rule would count it in two; its work is the row's gain in energy.
SHARED double record_reaction(View view, int row, bool linearised) {
    uint32_t tag = OWN(view, scene.tags)[row];
    Vec3 unbalanced = load(VECTOR(view, state.residual), row);
    if (linearised && (tag & TAG_AXES))
        unbalanced = sub(unbalanced, row_product(view, row, correction(view)));
    Vec3 reaction = held_part(tag, scale(-1, unbalanced));
    store(VECTOR(view, state.reaction), row, reaction);
    if (!view.batch->implicit)
        return 0;
    real mass = OWN(view, mass.sums)[row];
    Vec3 now = add_scaled(add(load(VECTOR(view, state.applied), row), reaction), -mass,
                          held_part(tag, load(VECTOR(view, state.a), row)));
    Vec3 before = load(VECTOR(view, state.last_load), row);
    store(VECTOR(view, state.last_load), row, now);
    Vec3 v = held_part(tag, load(VECTOR(view, state.v), row)),
         v0 = held_part(tag, load(AT_START(view, state.v), row));
    return (wide_dot(add(before, now),
                     sub(load(VECTOR(view, state.u), row), load(AT_START(view, state.u), row))) +
            wide_dot(scale(mass, sub(v, v0)), add(v, v0))) /
           2;
}

SHARED void publish_kept_motion(View view, int slice) {
    double products[LANE_SLOTS];
    FOR_LANES (lane) {
        int row = slice * LANES + lane, turning = has_free_obstacles(view) ? turning_obstacle(view, row) : -1;
        Vec3 v = load(VECTOR(view, state.v), row);
        products[SLOT(lane)] = wide_dot(load(AT_START(view, state.v), row),
                                        turning < 0 ? scale(real_abs(OWN(view, mass.sums)[row]), v)
                                                    : turning_inertia(view, turning, v));
    }
    publish_sum(view, TOTAL_KEPT_MOTION, slice, products);
}

// No load may pass a store, so a GPU would wait for each of these in turn.
SHARED void expect_finish(View view, int slice) {
    const Vector vectors[] = {correction(view),
                              VECTOR(view, state.u),
                              VECTOR(view, state.v),
                              VECTOR(view, state.a),
                              VECTOR(view, state.residual),
                              VECTOR(view, state.applied),
                              VECTOR(view, state.last_load),
                              AT_START(view, state.u),
                              AT_START(view, state.v)};
    UNROLLED
    for (size_t k = 0; k < sizeof vectors / sizeof *vectors; k++)
        expect_vector(vectors[k], slice);
}

SHARED void finish_step(View view, int slice, int argument) {
    (void)argument;
    bool linearised = view.control->todo & DO_ADVANCE;
    if (linearised)
        expect_finish(view, slice);
    if ((linearised && view.batch->round.outcomes[view.variant].cg.verdict == CG_NEGATIVE_CURVATURE) ||
        (has_couplings(view) && couplings_overflow(view)))
        return; // the step will be done again
    double work[LANE_SLOTS], bad[LANE_SLOTS];
    FOR_LANES (lane) {
        int row = slice * LANES + lane;
        if (linearised)
            move_row(view, row, 1, true);
        if (view.batch->contact.force_in_a)
            store(VECTOR(view, contact.force_in_a), row,
                  add(load(VECTOR(view, contact.force), row), contact_surplus(view, row)));
        if (view.batch->state.trend && view.control->iterated)
            store(VECTOR(view, state.trend), row,
                  scale((real)(1 / view.control->dt),
                        sub(load(VECTOR(view, state.u), row), load(AT_START(view, state.u), row))));
        work[SLOT(lane)] = record_reaction(view, row, linearised);
        Vec3 probe = add(load(VECTOR(view, state.u), row), load(VECTOR(view, state.residual), row));
        bad[SLOT(lane)] = isfinite(probe.x + probe.y + probe.z) ? (double)INFINITY : (double)row;
    }
    if (view.batch->contact.force_in_a)
        publish_kept_motion(view, slice);
    publish_sum(view, TOTAL_STEP_WORK, slice, work);
    publish(partials_of(view, TOTAL_BAD_ROW) + slice, lanes_least(bad));
}

#endif
