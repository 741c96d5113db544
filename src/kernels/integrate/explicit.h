// Many explicit steps by one team. A stage computes a row's force and its new state in one visit.
#ifndef SINEW_KERNELS_INTEGRATE_EXPLICIT_H
#define SINEW_KERNELS_INTEGRATE_EXPLICIT_H

#include "kernels/contact/explicit_contact.h"
#include "kernels/shells/explicit_shells.h"
#include "kernels/terms/cell_history.h"
#include "kernels/terms/cell_inspection.h"
#include "kernels/terms/cell_pressures.h"
#include "kernels/terms/terms.h"

#include <string.h>

// Each scheme's stages make v' = v + reach a and u' = u + reach w from a base state, where w is the new
// velocity for symplectic Euler, and the evaluated state's otherwise. RK4's last stage is the exception.
typedef struct {
    State state;
    Vector base_u, base_v, next_u, next_v;
    double next_time;
    real reach;
    real weight; // the share of the step's time that the evaluated state stands for
    real speed_limit;
    bool first, last;
    bool opens_step; // it evaluates the state that the last whole step left
    int step;        // within the call
    int index;       // within the step
} Stage;

// Euler steps go back and forth between the state and two stage vectors.
SHARED void plan_euler(View view, bool odd, Stage *stage) {
    Vector u = VECTOR(view, state.u), v = VECTOR(view, state.v), u1 = scratch_vector(view, 0),
           v1 = scratch_vector(view, 2);

    stage->state.u = stage->base_u = odd ? u1 : u;
    stage->state.v = stage->base_v = odd ? v1 : v;
    stage->next_u = odd ? u : u1;
    stage->next_v = odd ? v : v1;
}

// Contact needs both ends of the step, and keeps its start.
SHARED void plan_touching_euler(View view, Stage *stage) {
    stage->state.u = stage->base_u = AT_START(view, state.u);
    stage->state.v = stage->base_v = AT_START(view, state.v);
    stage->next_u = VECTOR(view, state.u);
    stage->next_v = VECTOR(view, state.v);
}

// The three stage velocities are kept, since they hold all that the last stage needs of the first three.
SHARED void plan_rk4(View view, int index, Stage *stage) {
    stage->base_u = VECTOR(view, state.u);
    stage->base_v = VECTOR(view, state.v);
    stage->state.u = index == 0 ? stage->base_u : scratch_vector(view, (index - 1) & 1);
    stage->state.v = index == 0 ? stage->base_v : scratch_vector(view, 1 + index);
    stage->next_u = index == 3 ? stage->base_u : scratch_vector(view, index & 1);
    stage->next_v = index == 3 ? stage->base_v : scratch_vector(view, 2 + index);
    stage->last = index == 3;
}

// One of the equal parts of a step.
typedef struct {
    int step;     // within the call
    double count; // of such parts since time 0
    double dt;
    bool first; // of its step
    bool odd;   // whether an odd number of them has gone before it in the call
} Substep;

SHARED Stage plan_stage(View view, const Settings *settings, Substep substep, int index) {
    double dt = substep.dt, count = substep.count;
    bool rk4 = view.batch->integrator == INTEGRATOR_RK4;
    double from = index == 0 ? 0 : index == 3 ? 1 : 0.5, to = rk4 && index < 2 ? 0.5 : 1;
    Stage stage;
    stage.state.time = (count + from) * dt;
    stage.state.elapsed = (real)(from * dt);
    stage.state.lead = stage.state.rate = stage.state.shift = stage.state.spring_floor = 0;
    stage.state.iterated = stage.state.carries = stage.state.stands_in = stage.state.corrected = false;
    stage.state.gravity =
        view.bare ? vec3_from(settings->gravity) : gravity_at(view, settings, stage.state.time);

    stage.speed_limit = (real)settings->speed_limit;
    stage.first = index == 0;
    stage.index = index;
    stage.opens_step = stage.first && substep.first;
    stage.next_time = (count + to) * dt;
    stage.reach = (real)(to * dt);
    stage.weight = (real)(!rk4 ? dt : from == 0.5 ? dt * (1.0 / 3) : dt * (1.0 / 6));
    stage.last = true;
    stage.step = substep.step;
    if (rk4)
        plan_rk4(view, index, &stage);
    else if (has_contact(view))
        plan_touching_euler(view, &stage);
    else
        plan_euler(view, substep.odd, &stage);
    return stage;
}

SHARED void report_blowup(View view, int step, int row, Vec3 v) {
    float size = (float)(real_abs(v.x) + real_abs(v.y) + real_abs(v.z));
    uint32_t bits = 0;
    memcpy(&bits, &size, sizeof bits);
    unsigned long long speed = isfinite(size) ? bits >> 15 : 0xffff;
    unsigned long long when = (unsigned long long)(MAX_STEPS_PER_CALL - step);
    unsigned long long where = (unsigned long long)((1 << BLOWUP_ROW_BITS) - 1 - row);
    shared_raise(&view.batch->round.outcomes[view.variant].blowup,
                 when << BLOWUP_STEP_SHIFT | speed << BLOWUP_ROW_BITS | where);
}

// Ignores later steps, which faster workers may have reached, so that the whole team decides alike.
SHARED bool has_blown_up(View view, int step) {
    unsigned long long blowup = shared_read(&view.batch->round.outcomes[view.variant].blowup);
    return blowup >> BLOWUP_STEP_SHIFT >= (unsigned long long)(MAX_STEPS_PER_CALL - step);
}

// u and v come in as the base state, and `evaluated` is the velocity at which `a` was found.
SHARED void simple_update(View view, const Stage *stage, const LaneVec3 *evaluated, const LaneVec3 *a,
                          OwnState *state) {
    uint32_t symplectic = view.batch->integrator == INTEGRATOR_SYMPLECTIC_EULER ? TAG_AXES : 0;
    FOR_LANES (lane) {
        Vec3 next = add_scaled(lane_get(&state->v, lane), stage->reach, lane_get(a, lane));
        Vec3 drift = by_axis(symplectic, next, lane_get(evaluated, lane));
        lane_set(&state->v, lane, next);
        lane_set(&state->u, lane, add_scaled(lane_get(&state->u, lane), stage->reach, drift));
    }
}

// Forward Euler would let a contact's force act a step late, and the contact would ring. Its rows take the
// symplectic step instead.
SHARED void hasten_contacts(View view, const Stage *stage, int slice, const LaneVec3 *a, OwnState *state) {
    FOR_LANES (lane)
        if (!vec3_is_zero(load(VECTOR(view, contact.force), slice * LANES + lane)))
            lane_add(&state->u, lane, scale(stage->reach * stage->reach, lane_get(a, lane)));
}

SHARED void rk4_update(View view, const Stage *stage, int slice, const LaneVec3 *evaluated, const LaneVec3 *a,
                       OwnState *state) {
    Vector second = scratch_vector(view, 2), third = scratch_vector(view, 3);
    FOR_LANES (lane) {
        int row = slice * LANES + lane;
        Vec3 v1 = lane_get(&state->v, lane), v2 = load(second, row), v3 = load(third, row),
             v4 = lane_get(evaluated, lane);
        Vec3 gains = add_scaled(add(sub(v2, v1), sub(v4, v1)), 2, sub(v3, v1));
        lane_set(&state->v, lane,
                 add(v1, add_scaled(scale((real)(1.0 / 3), gains), stage->weight, lane_get(a, lane))));
        lane_set(
            &state->u, lane,
            add_scaled(lane_get(&state->u, lane), stage->weight, add_scaled(add(v1, v4), 2, add(v2, v3))));
    }
}

// Moves the rows that supports move, and adds the kinetic energy that they gain to the work.
SHARED void prescribe(View view, const Stage *stage, int slice, LaneVec3 *u, LaneVec3 *v, real *work) {
    FOR_LANES (lane) {
        int row = slice * LANES + lane;
        uint32_t tag = OWN(view, scene.tags)[row];
        if (!is_attached(tag) || !(tag & TAG_AXES))
            continue;
        Kinematics given = {lane_get(u, lane), lane_get(v, lane), vec3_zero()};
        given = with_prescribed(view, tag, stage->next_time, given);
        lane_set(u, lane, given.displacement);
        lane_set(v, lane, given.velocity);
        Vec3 before = held_part(tag, load(stage->base_v, row)), after = held_part(tag, given.velocity);
        if (stage->last)
            work[SLOT(lane)] += OWN(view, mass.sums)[row] / 2 * (dot(after, after) - dot(before, before));
    }
}

SHARED void check_health(View view, const Stage *stage, int slice, const LaneVec3 *v) {

    FOR_LANES (lane) {
        Vec3 speed = lane_get(v, lane);
        if (!(real_abs(speed.x) + real_abs(speed.y) + real_abs(speed.z) <= stage->speed_limit))
            report_blowup(view, stage->step, slice * LANES + lane, speed);
    }
}

// Also leaves the work that loads and supports do in the stage.
SHARED void accelerate(const Stage *stage, bool rk4, const RowForces *forces, LaneVec3 *a, real *work) {
    real lag = rk4 ? 0 : stage->reach / 2; // an Euler step's forces act at the mean of its two velocities
    FOR_LANES (lane) {
        uint32_t tag = forces->tags[SLOT(lane)];
        real mass = forces->mass[SLOT(lane)];
        Vec3 internal = lane_get(&forces->internal, lane), applied = lane_get(&forces->applied, lane);
        Vec3 gain = free_part(tag, scale(1 / (mass > 0 ? mass : 1), add(internal, applied)));
        lane_set(a, lane, gain);
        Vec3 external = by_axis(tag, scale(-1, internal), applied);
        work[SLOT(lane)] =
            stage->weight * dot(external, add_scaled(lane_get(&forces->own.v, lane), lag, gain));
    }
}

SHARED bool logs_forces(View view, const Stage *stage) {
    return view.batch->force_log.held && stage->opens_step;
}

// After load_rows: what is needed only once the forces are found. A GPU would else wait for it then.
SHARED void look_ahead(View view, const Stage *stage, int slice, RowForces *forces) {
    find_drag(view, forces);
    if (logs_forces(view, stage))
        find_log_places(view, slice, forces);
}

typedef struct {
    OwnState next;
    real work[LANE_SLOTS];
} RowStep;

SHARED RowStep step_rows(View view, const Stage *stage, int slice, const RowForces *forces) {
    bool rk4 = view.batch->integrator == INTEGRATOR_RK4;
    LaneVec3 a;
    RowStep step;
    accelerate(stage, rk4, forces, &a, step.work);
    step.next = forces->own;
    if (!stage->first)
        FOR_LANES (lane) {
            lane_set(&step.next.u, lane, load(stage->base_u, slice * LANES + lane));
            lane_set(&step.next.v, lane, load(stage->base_v, slice * LANES + lane));
        }
    if (rk4 && stage->last)
        rk4_update(view, stage, slice, &forces->own.v, &a, &step.next);
    else
        simple_update(view, stage, &forces->own.v, &a, &step.next);
    if (has_contact(view) && view.batch->integrator == INTEGRATOR_FORWARD_EULER)
        hasten_contacts(view, stage, slice, &a, &step.next);
    if (has_loads(view))
        prescribe(view, stage, slice, &step.next.u, &step.next.v, step.work);
    return step;
}

SHARED void keep_rows(View view, const Stage *stage, int slice, RowForces *forces, RowStep *step) {
    FOR_LANES (lane) {
        store(stage->next_u, slice * LANES + lane, lane_get(&step->next.u, lane));
        store(stage->next_v, slice * LANES + lane, lane_get(&step->next.v, lane));
    }
    if (logs_forces(view, stage))
        log_held_rows(view, stage->step, forces);
    accumulate_sums(partials_of(view, TOTAL_RUN_WORK) + slice, step->work,
                    partials_of(view, TOTAL_RUN_LOSS) + slice, forces->power, stage->weight);
    if (stage->last)
        check_health(view, stage, slice, &step->next.v);
}

SHARED void advance_rows(View view, const Stage *stage, int slice, RowForces *forces) {
    RowStep step = step_rows(view, stage, slice, forces);
    keep_rows(view, stage, slice, forces, &step);
}

SHARED void stage_rows(View view, const Stage *stage, int slice) {
    RowForces forces;
    load_rows(view, stage->state, slice, &forces);
    look_ahead(view, stage, slice, &forces);
    add_terms(view, stage->state, slice, &forces);
    advance_rows(view, stage, slice, &forces);
}

// The others follow Hooke's law, and have no damping in explicit steps.
SHARED bool has_general_cells(View view) {
    return view.solids >= SOLIDS_TET4;
}

SHARED void stage_cells(View view, const Stage *stage, int bundle) {
    real power[LANE_SLOTS];
    FOR_LANES (lane) {
        CellSums sums = evaluate_cell(view, stage->state, bundle, lane, false);
        power[SLOT(lane)] = sums.power;
        if (sums.smallest_j < (real)CRUSHED_J && stage->first)
            raise_flag(&view.batch->round.outcomes[view.variant].crushed,
                       (unsigned long long)(CRUSHED_CODE_TOP -
                                            crushed_cell_code(sums.smallest_j, bundle * LANES + lane)));
    }
    if (has_general_cells(view))
        accumulate(partials_of(view, TOTAL_CELL_LOSS) + bundle, (double)(stage->weight * lanes_sum(power)));
}

SHARED void return_from_stage(Team team, View view) {
    FOR_SHARE (team, slice, view.batch->slices)
        FOR_LANES (lane) {
            int row = slice * LANES + lane;
            store(VECTOR(view, state.u), row, load(scratch_vector(view, 0), row));
            store(VECTOR(view, state.v), row, load(scratch_vector(view, 2), row));
        }
}

enum { STEPS_BETWEEN_LOOKS = 64 };

// For a blow-up, once the step is done.
SHARED bool team_looks(int step) {
    return step % STEPS_BETWEEN_LOOKS == STEPS_BETWEEN_LOOKS - 1;
}

// From the backend: stage_rows on the worker's share of the slices, and the wait for the others.
SHARED void share_rows(Team team, View view, const Stage *stage);

SHARED void average_dilatations(Team team, View view, State state) {
    FOR_SHARE (team, bundle, view.batch->cells.bundles)
        dilate_bundle(view, state, bundle);
    team_sync(team);
    if (!view.batch->patches.count)
        return;
    FOR_SHARE (team, bundle, PIECES(view.batch->patches.count, LANES))
        average_patches(view, bundle, 0);
    team_sync(team);
}

// Two copies, as of bound_cell.
SHARED_COLD void share_pressures(Team team, View view, State state) {
    view.solids = view.solids == SOLIDS_TET4 ? SOLIDS_TET4 : SOLIDS_ANY;
    average_dilatations(team, view, state);
}

SHARED_COLD void share_tissue_pressures(Team team, View view, State state) {
    view.solids = SOLIDS_TISSUE;
    average_dilatations(team, view, state);
}

SHARED void run_stage(Team team, View view, const Stage *stage) {
    if (view.solids == SOLIDS_TISSUE && view.batch->cells.mixed)
        share_tissue_pressures(team, view, stage->state);
    else if (has_general_cells(view) && view.batch->cells.mixed)
        share_pressures(team, view, stage->state);
    if (has_shells(view))
        stage_shells(team, view, stage->state, stage->weight);
    if (view.solids != SOLIDS_NONE) {
        FOR_SHARE (team, bundle, view.batch->cells.bundles) {
            int next = next_in_share(team, bundle, view.batch->cells.bundles);
            if (next >= 0)
                expect_cells(view, next);
            stage_cells(view, stage, bundle);
        }
        team_sync(team);
    }
    share_rows(team, view, stage);
}

SHARED void bound_rows(View view, const Settings *settings, unsigned long long stamp, int slice) {
    LaneVec3 bounds;
    FOR_LANES (lane)
        lane_set(&bounds, lane, vec3_zero());
    gather_corners(view, slice, &bounds);
    FOR_LANES (lane) {
        int row = slice * LANES + lane;
        if ((OWN(view, scene.tags)[row] & TAG_AXES) == TAG_AXES)
            continue;
        real bound = lane_get(&bounds, lane).x + (has_shells(view) ? shell_bound(view, row) : 0);
        double excess = (double)(bound / OWN(view, mass.sums)[row]) / settings->stable_square;
        double parts = excess > 1 ? ceil(settings->damping_limits ? excess : sqrt(excess)) : 1;
        raise_flag(&view.batch->round.outcomes[view.variant].substeps,
                   stamp << 32 | (unsigned)wide_min(parts, MAX_SUBSTEPS));
    }
}

// Into how many parts a step must be split to be stable at the displacement u. `count` steps have gone
// before.
SHARED int count_substeps(Team team, View view, Vector u, int64_t count, bool tissue) {
    unsigned long long stamp = (unsigned long long)(count / STEPS_BETWEEN_BOUNDS) + 1;
    if (has_shells(view))
        bound_shells(team, view, u);
    FOR_SHARE (team, bundle, view.batch->cells.bundles)
        FOR_LANES (lane) {
            if (tissue)
                bound_tissue_cell(view, u, bundle, lane, (double)count * OWN(view, scene.settings)->dt);
            else
                bound_cell(view, u, bundle, lane);
        }
    team_sync(team);
    FOR_SHARE (team, slice, view.batch->slices)
        bound_rows(view, OWN(view, scene.settings), stamp, slice);
    team_sync(team);
    return (int)(shared_read(&view.batch->round.outcomes[view.variant].substeps) & 0xffffffff);
}

// The compiler must see that it has no shells.
SHARED_COLD int stable_substeps(Team team, View view, Vector u, int64_t count) {
    view.solids = view.solids == SOLIDS_TET4 ? SOLIDS_TET4 : SOLIDS_ANY;
    return count_substeps(team, view, u, count, false);
}

SHARED_COLD void age_explicitly(Team team, View view, Vector u, real dt) {
    FOR_SHARE (team, bundle, view.batch->cells.bundles) {
        real loss[LANE_SLOTS];
        FOR_LANES (lane)
            loss[SLOT(lane)] = age_cell(view, u, dt, bundle, lane);
        accumulate(partials_of(view, TOTAL_CELL_LOSS) + bundle, (double)lanes_sum(loss));
    }
    team_sync(team);
}

// False if the run cannot go on.
SHARED bool run_substep(Team team, View view, const Settings *settings, Substep substep, int part) {
    if (has_contact(view))
        prepare_contact(team, view, substep.count, substep.dt);
    for (int index = 0; index < (view.batch->integrator == INTEGRATOR_RK4 ? 4 : 1); index++) {
        Stage stage = plan_stage(view, settings, substep, index);
        run_stage(team, view, &stage);
        if (has_contact(view) && stage.last &&
            (has_blown_up(view, substep.step) ||
             !correct_contact(team, view, substep.step, part, substep.count, substep.dt)))
            return false;
        if (view.solids == SOLIDS_TISSUE && view.batch->tissue.history && stage.last)
            age_explicitly(team, view, stage.next_u, (real)substep.dt);
    }
    return true;
}

SHARED void explicit_steps(Team team, View view) {
    const Settings settings = *OWN(view, scene.settings);
    bool follows = has_general_cells(view) && settings.stable_square > 0,
         alternates = view.batch->integrator != INTEGRATOR_RK4 && !has_contact(view), odd = false;
    int steps = view.control->steps, parts = follows ? view.control->substeps : 1;
    int64_t first = view.control->first_step;
    if (has_contact(view))
        open_contact(team, view);
    for (int step = 0; step < steps; step++) {
        if (follows && (first + step) % STEPS_BETWEEN_BOUNDS == 0) {
            Vector u = odd ? scratch_vector(view, 0) : VECTOR(view, state.u);
            parts = view.solids == SOLIDS_TISSUE ? count_substeps(team, view, u, first + step, true)
                                                 : stable_substeps(team, view, u, first + step);
        }
        for (int part = 0; part < parts; part++, odd = alternates && !odd) {
            Substep substep = {step, ((double)first + step) * parts + part,
                               parts == 1 ? settings.dt : settings.dt / parts, part == 0, odd};
            if (!run_substep(team, view, &settings, substep, part))
                return;
        }
        if (team_looks(step) && has_blown_up(view, step))
            return;
    }
    if (odd)
        return_from_stage(team, view);
}

#endif
