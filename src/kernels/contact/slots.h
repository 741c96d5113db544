// Where constraints are kept. A primitive owns a few slots, so each is written by one lane, and their order
// is the same on every device.
#ifndef SINEW_KERNELS_CONTACT_SLOTS_H
#define SINEW_KERNELS_CONTACT_SLOTS_H

#include "kernels/contact/outline.h"
#include "kernels/terms/mass.h"

SHARED int point_slot_count(View view, int owner) {
    return piece_of_owner(view, owner) >= 0 ? view.batch->outline.slots : POINT_SLOTS;
}

// 0 for a lane past the last owner. The slots of points come first.
SHARED int slot_count(View view, int owner) {
    return owner >= view.batch->constraints.owners        ? 0
           : owner < view.batch->surface.meeting_vertices ? POINT_SLOTS + FACE_SLOTS
                                                          : point_slot_count(view, owner);
}

SHARED int slot_of(View view, int owner, int k) {
    if (k >= POINT_SLOTS)
        return view.batch->constraints.point_slots + owner * FACE_SLOTS + k - POINT_SLOTS;
    int past = owner - view.batch->constraints.first_piece, pieces = view.batch->outline.piece_count;
    return owner * POINT_SLOTS + k -
           (POINT_SLOTS - view.batch->outline.slots) * (past < 0        ? 0
                                                        : past < pieces ? past
                                                                        : pieces);
}

SHARED Multiplier *multiplier_of(View view, int slot) {
    return (Multiplier *)OWN(view, constraints.multipliers) + slot;
}

// The slots of an owner that are in use.
// NOLINTBEGIN(bugprone-macro-parentheses): the argument names a variable
#define FOR_CONSTRAINTS(view, owner, slot) \
    for (int nth = 0, slot = 0; nth < slot_count(view, owner); nth++) \
        if (slot = slot_of(view, owner, nth), multiplier_of(view, slot)->key != 0)
// NOLINTEND(bugprone-macro-parentheses)

SHARED Constraint *constraint_of(View view, int slot) {
    return OWN(view, constraints.slots) + slot;
}

SHARED ConstraintMember *members_of(View view, int slot) {
    int points = view.batch->constraints.point_slots;
    size_t each = (size_t)view.batch->constraints.point_members;
    return OWN(view, constraints.members) +
           (slot < points ? (size_t)slot * each
                          : (size_t)points * each +
                                (size_t)(slot - points) * (size_t)view.batch->constraints.face_members);
}

SHARED BodyPair body_pair(View view, int a, int b) {
    const BodyPair *pairs = OWN(view, constraints.pairs);
    int low = a < b ? a : b, high = a < b ? b : a, listed = OWN(view, scene.settings)->pair_count;
    for (int first = 0, end = listed; first < end;) {
        int middle = (first + end) / 2;
        const int *bodies = pairs[middle].bodies;
        if (bodies[0] == low && bodies[1] == high)
            return pairs[middle];
        if (bodies[0] < low || (bodies[0] == low && bodies[1] < high))
            first = middle + 1;
        else
            end = middle;
    }
    return pairs[listed + (a == b)];
}

// Side 0 owns the constraint, and its force acts on that one.
SHARED int side_of(const Constraint *c, int side) {
    return side ? c->other : c->body;
}

SHARED Point move_of_free_sides(View view, const Constraint *c) {
    Point move = point(0, 0, 0);
    for (int side = 0; side < 2; side++) {
        const Freedom *freedom = freedom_of(view, side_of(c, side));
        if (freedom)
            move = point_along(move, side ? -1 : 1, move_at_arm(view, freedom, c->arms[side]));
    }
    return move;
}

// What the closing of their recesses adds to the members' move in this step.
SHARED Point move_by_ease(View view, int slot) {
    const ConstraintMember *members = members_of(view, slot);
    Point move = point(0, 0, 0);
    for (int i = 0; view.batch->surface.recesses && i < constraint_of(view, slot)->members; i++)
        move = point_along(move, members[i].weight,
                           point_sub(recess_of(view, members[i].vertex, 0),
                                     recess_of(view, members[i].vertex, view.control->dt)));
    Point normal = constraint_of(view, slot)->law.normal;
    return point_scale(point_dot(move, normal), normal);
}

SHARED Measure measure_of(View view, int slot) {
    const Constraint *c = constraint_of(view, slot);
    const ConstraintMember *members = members_of(view, slot);
    Point whole = move_of_free_sides(view, c), move = point_sub(point_add(whole, c->unseen), c->drive);
    OVERLAPPED
    for (int i = 0; i < c->members; i++) {
        Point u = trial_displacement(view, members[i].vertex);
        whole = point_along(whole, members[i].weight, u);
        move = point_along(move, members[i].weight,
                           point_sub(u, start_of_row(view, vertex_of(view, members[i].vertex)->row)));
    }
    Measure measure = {c->base + point_dot(c->law.normal, whole), move};
    return measure;
}

// What a constraint hands on to the one that replaces it.
typedef struct {
    double key;
    Point force;
} Legacy;

// The force that the last solve expects of the constraint. The trial state's own may be far larger, if the
// constraint has only just closed. After a part of the correction, it has gone that part of the way.
SHARED Point expected_force(View view, int slot) {
    const Constraint *c = constraint_of(view, slot);
    Point carried = multiplier_of(view, slot)->force;
    double share = view.control->newton.share;
    Point move = point_scale(1 / share, point_sub(c->now.move, c->solved.move));
    Point whole = point_sub(constraint_force(&c->law, carried, c->solved),
                            constraint_resistance(&c->law, carried, c->solved, move));
    return point_towards(c->law.expected, whole, wide_min(share, 1));
}

SHARED Legacy legacy_of(View view, int slot) {
    Multiplier multiplier = *multiplier_of(view, slot);
    Legacy legacy = {multiplier.key, multiplier.force};
    if (multiplier.key == 0 || begins(view) || !view.batch->implicit)
        return legacy;
    const Constraint *c = constraint_of(view, slot);
    Point force = point_towards(legacy.force, expected_force(view, slot), view.control->newton.renewal);
    double trust = trust_in_push(point_dot(legacy.force, c->law.normal), point_dot(force, c->law.normal));
    legacy.force = within_cone(force, c->law.normal, trust * c->friction);
    return legacy;
}

// Some times what a row has on the matrix's diagonal. More would slow CG, and less the estimates. A dent
// takes only shear, and a thin layer's squeeze the bulk modulus too, so at an obstacle it goes by the mean.
// Between the nodes there are more constraints than a face has ways to move, and stiff ones would only fight.
SHARED double row_penalty(View view, int row, bool at_obstacle, bool between_nodes) {
    Rayleigh damping = OWN(view, scene.damping)[view.batch->mesh.slice_body[row / LANES]];
    double whole = (double)OWN(view, contact.row_stiffness)[row],
           shear = (double)OWN(view, contact.row_shear)[row];
    double elastic = between_nodes ? shear / 2 : at_obstacle ? 2 * sqrt(whole * shear) : 2 * whole;
    return elastic * (1 + view.control->rates.velocity * damping.stiffness) +
           20 * (double)(mass_rate(view, damping) * OWN(view, contact.lumped_mass)[row]);
}

// Of the members as springs in series; 0 if supports hold them all.
SHARED double penalty_of(View view, int slot) {
    const ConstraintMember *members = members_of(view, slot);
    bool at_obstacle = constraint_of(view, slot)->piece >= 0,
         between_nodes = at_obstacle && constraint_of(view, slot)->members > 1;
    double compliance = 0, squares = 0, free_squares = 0;
    OVERLAPPED
    for (int i = 0; i < constraint_of(view, slot)->members; i++) {
        int row = vertex_of(view, members[i].vertex)->row;
        double square = members[i].weight * members[i].weight,
               penalty = row_penalty(view, row, at_obstacle, between_nodes);
        bool held = (OWN(view, scene.tags)[row] & TAG_AXES) == TAG_AXES;
        squares += square;
        free_squares += held ? 0 : square;
        compliance += held ? 0 : square / penalty;
    }
    for (int side = 0; side < 2; side++) {
        const Freedom *freedom = freedom_of(view, side_of(constraint_of(view, slot), side));
        const uint32_t *tags = OWN(view, scene.tags);
        if (!freedom || (tags[freedom->row] & tags[freedom->row + LANES] & TAG_AXES) == TAG_AXES)
            continue;
        squares += 1;
        free_squares += 1;
        compliance += 1 / row_penalty(view, freedom->row, false, false);
    }
    return compliance > 0 ? free_squares / squares / compliance : 0;
}

SHARED Cushion cushion_at(View view, int slot) {
    const Constraint *c = constraint_of(view, slot);
    bool undamped = !view.batch->implicit || view.batch->integrator == INTEGRATOR_NEWMARK;
    if (!undamped || c->members == 0)
        return cushion_of(0, 0, 0, 0, 0);
    const SurfaceVertex *vertex = vertex_of(view, members_of(view, slot)->vertex);
    return cushion_of((double)OWN(view, contact.row_stiffness)[vertex->row],
                      (double)OWN(view, contact.lumped_mass)[vertex->row], vertex->cells_across,
                      point_norm(point_from(OWN(view, scene.settings)->gravity)), c->band);
}

// A scene that starts in touch has rounded its gaps. Later ones are true, however small: a stiff body's node
// may hover by less than that.
SHARED double touching_gap(View view, int slot) {
    int body = constraint_of(view, slot)->body;
    if (view.control->time > view.control->dt)
        return 0;
    return 1e-6 * (body < 0 ? obstacle_at(view, -1 - body)->tolerance
                            : vertex_of(view, members_of(view, slot)->vertex)->inset);
}

SHARED bool follows_trend(View view) {
    return view.control->prediction.trend > 0 && view.control->time > view.control->dt;
}

// One that closes as the step begins is taken to stick, until there is an estimate of its force. But around a
// tool that goes on pressing, that would stop the slip of those that bear the load.
SHARED void take_estimate(View view, int slot, Legacy legacy, bool closes) {
    Constraint *c = constraint_of(view, slot);
    Multiplier multiplier = {c->law.penalty > 0 ? legacy.key : 0,
                             within_cone(legacy.force, c->law.normal, c->friction)};
    *multiplier_of(view, slot) = multiplier;
    if (!view.batch->implicit)
        return;
    double push = point_dot(multiplier.force, c->law.normal);
    bool is_new = push == 0 && closes;
    c->law.held = push > 0 || is_new;
    c->law.radius = is_new && c->friction > 0 && !follows_trend(view) ? (double)INFINITY : c->friction * push;
    c->law.expected = within_disc(point_across(legacy.force, c->law.normal), c->law.radius);
    c->law.expected = point_along(c->law.expected, push, c->law.normal);
}

// Between bodies a point constraint has only the depth of a core to give, and an estimate that is off by a
// node's usual force must not use that up.
enum { FIRMER_POINTS = 3 };

// Without mass, what presses on a surface also sinks the surface around it. So of the gaps that a prediction
// closes, only about those close that it does by the step's middle; under a ball, Hertz's area is half of
// that of the overlap. The others would pull, and each solve would release only the outermost of them.
SHARED bool closes_too_late(View view, int slot, Legacy legacy, Measure measure) {
    double middle = measure.gap - point_dot(constraint_of(view, slot)->law.normal, measure.move) / 2;
    return view.batch->integrator == INTEGRATOR_STATIC && point_dot(legacy.force, legacy.force) == 0 &&
           middle > touching_gap(view, slot);
}

// Completes a constraint that has its geometry and its members, or drops it if nothing could yield to it.
// Without a cushion, it gives way like a spring over the last `slack` of its gap.
SHARED void open_constraint(View view, int slot, Legacy legacy, double slack) {
    Constraint *c = constraint_of(view, slot);
    c->unseen = point_add(c->unseen, move_by_ease(view, slot));
    c->law.penalty = penalty_of(view, slot) * (c->other >= 0 && c->area == 0 ? FIRMER_POINTS : 1);
    bool closes = false;
    if (view.batch->implicit) {
        Cushion cushion = cushion_at(view, slot);
        Measure measure = {0, {0, 0, 0}};
        if (begins(view) || cushion.depth > 0)
            measure = measure_of(view, slot);
        double sunk = wide_min(wide_max(depth_at_start(c->law.normal, measure), 0), cushion.depth);
        c->law.give = slack > 0 && cushion.depth == 0
                          ? give_over(slack)
                          : give_of(cushion, c->law.penalty, sunk, view.control->dt);
        closes = begins(view) && measure.gap <= touching_gap(view, slot);
        if (closes && closes_too_late(view, slot, legacy, measure))
            c->law.penalty = 0;
    }
    take_estimate(view, slot, legacy, closes);
}

SHARED void roll_doubles(View view, double *now, int count) {
    bool retry = view.control->todo & DO_RETRY;
    FOR_LANES (lane)
        for (int i = lane; i < count; i += LANES) {
            double *start = (double *)((char *)now + view.batch->start_offset);
            (retry ? now : start)[i] = (retry ? start : now)[i];
        }
}

// With begin_step, which does this for the rows.
SHARED void roll_constraints(View view, int bundle, int argument) {
    (void)argument;
    bool retry = view.control->todo & DO_RETRY;
    FOR_LANES (lane) {
        int owner = bundle * LANES + lane;
        for (int k = 0; k < slot_count(view, owner); k++) {
            int slot = slot_of(view, owner, k);
            Multiplier *now = multiplier_of(view, slot),
                       *start = (Multiplier *)OWN_AT_START(view, constraints.multipliers) + slot;
            *(retry ? now : start) = *(retry ? start : now);
        }
    }
    if (bundle > 0)
        return;
    roll_doubles(view, OWN(view, constraints.tallies), GAUGE_READINGS * view.batch->gauges.most);
    if (view.batch->rigid.states)
        roll_doubles(view, OWN(view, rigid.states), RIGID_STATE_DOUBLES * view.batch->contact.obstacle_count);
}

#endif
