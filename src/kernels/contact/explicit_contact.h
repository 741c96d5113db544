// Contact in an explicit step. The step is taken with the last step's contact forces. Then the constraints
// are searched for as in an implicit one, and their forces are corrected, and the state with them, until
// nothing is too deep.
#ifndef SINEW_KERNELS_CONTACT_EXPLICIT_CONTACT_H
#define SINEW_KERNELS_CONTACT_EXPLICIT_CONTACT_H

#include "kernels/contact/face_constraints.h"
#include "kernels/contact/impulses.h"
#include "kernels/contact/point_constraints.h"
#include "kernels/contact/tallies.h"

// A step renews its constraints at most so often, and corrects their forces so often after each time.
enum { MAX_RENEWALS = 100, MAX_CORRECTIONS = 128, STAMPS_A_SUBSTEP = MAX_RENEWALS * (MAX_CORRECTIONS + 2) };

typedef struct {
    Team team;
    View view;
    Control *control;         // the view's, which each worker has a copy of
    unsigned long long stamp; // grows with every search and correction of a call, so no flag needs clearing
    ContactFlags *flags;
} Corrector;

#define SHARE_PASS(k, pass, count, argument) \
    FOR_SHARE ((k)->team, item, PIECES(count, LANES)) \
    pass((k)->view, item, argument)

SHARED Control substep_control(double count, double dt) {
    Control control;
    memset(&control, 0, sizeof control);
    control.todo = DO_BEGIN;
    control.time = (count + 1) * dt;
    control.dt = dt;
    control.rates.acceleration = 1 / (dt * dt);
    return control;
}

SHARED void advance_surfaces(const Corrector *k) {
    const Batch *batch = k->view.batch;
    SHARE_PASS(k, find_clear_share, 1, 0);
    team_sync(k->team);
    SHARE_PASS(k, advance_clear, batch->surface.meeting_vertices, 0);
    SHARE_PASS(k, advance_outline, batch->outline.point_count, 0);
    FOR_SHARE (k->team, obstacle, batch->contact.obstacle_count)
        advance_obstacles(k->view, obstacle, 0);
    team_sync(k->team);
}

// NOLINTBEGIN(bugprone-macro-parentheses): the argument names a variable
#define FOR_FREE_OBSTACLES(k, index) \
    FOR_SHARE ((k)->team, nth_free, (k)->view.batch->rigid.free_count) \
        for (int index = (k)->view.batch->rigid.free_obstacles[nth_free]; index >= 0; index = -1)
// NOLINTEND(bugprone-macro-parentheses)

SHARED_COLD void place_free_obstacles(const Corrector *k) {
    FOR_FREE_OBSTACLES (k, index) {
        if (begins(k->view))
            turn_freely(k->view, index);
        place_obstacles(k->view, index, 0);
    }
    team_sync(k->team);
}

// Before the first correction, they get the moments that the constraints carry, which counts as part of it.
SHARED_COLD void correct_obstacles(const Corrector *k, bool corrected) {
    FOR_FREE_OBSTACLES (k, index)
        if (correct_obstacle(k->view, index, corrected))
            raise_flag(&k->flags->unsettled, k->stamp + !corrected);
}

SHARED void place_surfaces(const Corrector *k) {
    const Batch *batch = k->view.batch;
    if (batch->rigid.free_count)
        place_free_obstacles(k);
    SHARE_PASS(k, measure_obstacle_travel, 1, 0);
    SHARE_PASS(k, place_outline, batch->outline.point_count, 0);
    SHARE_PASS(k, place_vertices, batch->surface.meeting_vertices, 0);
    team_sync(k->team);
    for (int level = 0; level < batch->surface.levels; level++) {
        SHARE_PASS(k, refit_boxes, level_size(batch->surface.leaf_count, level), level);
        team_sync(k->team);
    }
}

// With `renews` it makes the constraints anew, and else it only looks. Returns whether anything is too deep.
SHARED_COLD bool search_explicitly(Corrector *k, bool renews) {
    k->stamp++;
    if (!begins(k->view))
        advance_surfaces(k);
    place_surfaces(k);
    k->control->todo = 0;
    k->control->contact.frozen = !renews;
    if (renews && k->view.batch->surface.meeting_faces) {
        SHARE_PASS(k, find_overlaps, k->view.batch->surface.meeting_faces, 0);
        team_sync(k->team);
    }
    FOR_SHARE (k->team, bundle, k->view.batch->constraints.bundles) {
        if (isfinite(search_bundle(k->view, bundle)))
            raise_flag(&k->flags->deep, k->stamp);
        if (!renews)
            continue;
        renew_faces(k->view, bundle * LANES, LANES);
        if (enlist_constraints(k->view, bundle))
            raise_flag(&k->flags->acting, k->stamp);
    }
    k->control->contact.afresh = false;
    team_sync(k->team);
    return shared_read(&k->flags->deep) == k->stamp;
}

// NOLINTBEGIN(bugprone-macro-parentheses): the argument names a variable
#define FOR_VERTICES(k, vertex) \
    FOR_SHARE ((k)->team, bundle, PIECES((k)->view.batch->surface.vertex_count, LANES)) \
        FOR_LANES (lane) \
            for (int vertex = bundle * LANES + lane, left = vertex < (k)->view.batch->surface.vertex_count; \
                 left; left = 0)
// NOLINTEND(bugprone-macro-parentheses)

// Returns whether nothing was too deep, and the correction too small to have changed that.
SHARED bool correct_once(Corrector *k) {
    k->stamp++;
    FOR_SHARE (k->team, bundle, k->view.batch->constraints.bundles)
        if (OWN(k->view, impulses.acting)[bundle])
            FOR_LANES (lane)
                FOR_CONSTRAINTS (k->view, bundle * LANES + lane, slot)
                    if (correct_constraint(k->view, slot))
                        raise_flag(&k->flags->unsettled, k->stamp);
    team_sync(k->team);
    FOR_VERTICES (k, vertex)
        if (correct_vertex(k->view, vertex))
            raise_flag(&k->flags->unsettled, k->stamp);
    if (k->view.batch->rigid.free_count)
        correct_obstacles(k, true);
    team_sync(k->team);
    return shared_read(&k->flags->unsettled) < k->stamp; // a faster worker may be in the next correction
}

// Returns how many it took.
SHARED int correct_forces(Corrector *k) {
    FOR_VERTICES (k, vertex)
        split_mass(k->view, vertex);
    if (k->view.batch->rigid.free_count)
        correct_obstacles(k, false);
    team_sync(k->team);
    int corrections = 1;
    while (!correct_once(k) && corrections < MAX_CORRECTIONS)
        corrections++;
    return corrections;
}

// False if something stays too deep. The rows may still have forces from the stamp `recent` on.
SHARED bool clear_surfaces(Corrector *k, unsigned long long recent) {
    for (int renewal = 0; renewal < MAX_RENEWALS; renewal++) {
        bool deep = search_explicitly(k, true);
        int corrections = shared_read(&k->flags->acting) >= recent ? correct_forces(k) : 0;
        if ((corrections <= 1 && !deep) || !search_explicitly(k, false))
            return true;
    }
    return false;
}

SHARED void settle_bundle(const Corrector *k, int step, int bundle) {
    View view = k->view;
    double depth = -partials_of(view, TOTAL_LEAST_GAP)[bundle], work[LANE_SLOTS];
    unsigned long long bits = 0;
    memcpy(&bits, &depth, sizeof bits);
    if (depth > 0)
        raise_flag(&k->flags->depth, bits);
    log_constraints(view, step, bundle);
    if (!OWN(view, impulses.acting)[bundle])
        return;
    FOR_LANES (lane) {
        work[SLOT(lane)] = 0;
        FOR_CONSTRAINTS (view, bundle * LANES + lane, slot) {
            const Constraint *c = constraint_of(view, slot);
            work[SLOT(lane)] += point_dot(c->force, point_sub(c->drive, move_by_ease(view, slot)));
        }
    }
    accumulate(partials_of(view, TOTAL_RUN_DRIVE) + bundle, lanes_sum_wide(work));
}

SHARED void remember_rows(View view, int slice) {
    FOR_LANES (lane) {
        int row = slice * LANES + lane;
        store(AT_START(view, state.u), row, load(VECTOR(view, state.u), row));
        store(AT_START(view, state.v), row, load(VECTOR(view, state.v), row));
    }
}

// What contact has dissipated is the obstacles' work, less this: the work that reached the rows.
SHARED void settle_rows(View view, int slice) {
    double work[LANE_SLOTS];
    FOR_LANES (lane) {
        int row = slice * LANES + lane;
        work[SLOT(lane)] =
            wide_dot(load(VECTOR(view, contact.force), row),
                     add(load(AT_START(view, state.v), row), load(VECTOR(view, state.v), row)));
    }
    accumulate(partials_of(view, TOTAL_RUN_LOSS) + slice, -view.control->dt / 2 * lanes_sum_wide(work));
    int past = slice - view.batch->rigid.first_slice;
    FOR_LANES (lane)
        if (past >= 0 && past % 2)
            clear_turn(view, slice * LANES + lane);
    remember_rows(view, slice);
}

SHARED_COLD void open_contact(Team team, View view) {
    if (team_leader(team))
        memset(&view.batch->round.outcomes[view.variant].contact, 0, sizeof(ContactFlags));
    FOR_SHARE (team, slice, view.batch->slices)
        remember_rows(view, slice);
    team_sync(team);
}

// Before the stages of a substep, whose barriers the poses rely on. `count` have gone before it.
SHARED_COLD void prepare_contact(Team team, View view, double count, double dt) {
    Control control = substep_control(count, dt);
    view.control = &control;
    FOR_SHARE (team, obstacle, view.batch->contact.obstacle_count) {
        remember_pose(view, obstacle);
        place_obstacles(view, obstacle, 0);
    }
}

SHARED void report_jam(const Corrector *k, int64_t step) {
    raise_flag(&k->flags->jammed_step, (unsigned long long)step + 1);
    FOR_SHARE (k->team, bundle, k->view.batch->constraints.bundles) {
        double owner = partials_of(k->view, TOTAL_DEEP_OWNER)[bundle];
        if (isfinite(owner))
            raise_flag(&k->flags->deep_owner, (unsigned long long)owner + 1);
    }
}

// After the stages of one `part` of a step of the call. False if something is jammed.
SHARED_COLD bool correct_contact(Team team, View view, int step, int part, double count, double dt) {
    const unsigned long long a_step = (unsigned long long)MAX_SUBSTEPS * STAMPS_A_SUBSTEP;
    int64_t first_step = view.control->first_step;
    Control control = substep_control(count, dt);
    control.iterated = true; // free obstacles follow their rows
    control.contact.afresh = step == 0 && part == 0;
    view.control = &control;
    Corrector k = {team, view, &control, (step + 1) * a_step + (unsigned long long)part * STAMPS_A_SUBSTEP,
                   &view.batch->round.outcomes[view.variant].contact};
    if (!clear_surfaces(&k, step * a_step)) {
        report_jam(&k, first_step + step);
        return false;
    }
    if (view.batch->rigid.free_count)
        place_free_obstacles(&k);
    FOR_SHARE (team, bundle, view.batch->constraints.bundles)
        settle_bundle(&k, step, bundle);
    FOR_SHARE (team, slice, view.batch->slices)
        settle_rows(view, slice);
    team_sync(team);
    return true;
}

#endif
