// Springs. Each is evaluated from both of its ends, so that a row needs nothing but its neighbours' state.
#ifndef SINEW_KERNELS_TERMS_SPRINGS_H
#define SINEW_KERNELS_TERMS_SPRINGS_H

#include "kernels/linear/entries.h"
#include "physics/materials/spring.h"

// Law 0 has no stiffness and no damping: it pads the table.
typedef struct {
    const uint32_t *entries;
    const SpringLaw *laws;
    int shift;
    Vector rest;
} SpringTable;

SHARED SpringTable spring_table(View view) {
    SpringTable table = {view.batch->springs.entries, (const SpringLaw *)OWN(view, springs.laws),
                         view.batch->springs.shift, rest_positions(view)};
    return table;
}

SHARED int spring_other(SpringTable table, uint32_t entry) {
    return (int)(entry & ((1U << table.shift) - 1));
}

SHARED SpringLaw spring_law_of(SpringTable table, uint32_t entry) {
    const SpringLaw *at = table.laws + (int)(entry >> table.shift);
    SpringLaw law = {at->stiffness, at->damping, at->rest_scale, at->prestretch};
    return law;
}

// From this end to the other.
SHARED Vec3 spring_change(SpringTable table, uint32_t entry, Vector vector, int row) {
    return sub(load(vector, spring_other(table, entry)), load(vector, row));
}

SHARED Spring spring_between(SpringTable table, uint32_t entry, Vector u, int row) {
    return spring_state(spring_law_of(table, entry), spring_change(table, entry, table.rest, row),
                        spring_change(table, entry, u, row));
}

typedef struct {
    LaneVec3 force;
    real energy[LANE_SLOTS], power[LANE_SLOTS]; // of whole springs, so twice the row's share
} SpringSums;

typedef struct {
    Vec3 u, v, rest;
} SpringEnd;

SHARED SpringEnd spring_end(View view, State state, int row) {
    SpringEnd end = {load(state.u, row), load(state.v, row), load(rest_positions(view), row)};
    return end;
}

SHARED SpringEnd seen_from(SpringEnd own, SpringEnd other) {
    SpringEnd seen = {sub(other.u, own.u), sub(other.v, own.v), sub(other.rest, own.rest)};
    return seen;
}

// Given its other end, as seen from the lane's.
SHARED void add_tension(SpringLaw law, SpringEnd other, int lane, SpringSums *sums) {
    Spring spring = spring_state(law, other.rest, other.u);
    real opening = dot(spring.span, other.v), drag = spring.drag * opening;
    lane_set(&sums->force, lane, add_scaled(lane_get(&sums->force, lane), spring.pull + drag, spring.span));
    sums->power[SLOT(lane)] = real_fma(drag, opening, sums->power[SLOT(lane)]);
    sums->energy[SLOT(lane)] += spring.energy;
}

// An iterated step has its dampers in exact_spring.
SHARED SpringLaw plain_law(SpringTable table, uint32_t entry, State state) {
    SpringLaw law = spring_law_of(table, entry);
    law.damping = state.iterated ? 0 : law.damping;
    return law;
}

SHARED void add_spring_tensions(View view, State state, int slice, const OwnState *own, SpringSums *sums) {
    SpringTable table = spring_table(view);
    int end = view.batch->mesh.rank_start[slice + 1];
    LaneVec3 rest;
    FOR_LANES (lane)
        lane_set(&rest, lane, load(table.rest, slice * LANES + lane));
    for (int rank = view.batch->mesh.rank_start[slice]; rank < end; rank += ENTRIES_AT_ONCE)
        FOR_LANES (lane) {
            SpringEnd near = {lane_get(&own->u, lane), lane_get(&own->v, lane), lane_get(&rest, lane)};
            uint32_t entries[ENTRIES_AT_ONCE];
            UNROLLED
            for (int k = 0; k < ENTRIES_AT_ONCE; k++)
                entries[k] = k > 0 && rank + k >= end
                                 ? (uint32_t)(slice * LANES + lane)
                                 : (table.entries + (size_t)rank * LANES + lane)[k * LANES];
            UNROLLED
            for (int k = 0; k < ENTRIES_AT_ONCE; k++)
                if (k < view.springs_at_once || rank + k - k % view.springs_at_once < end)
                    add_tension(plain_law(table, entries[k], state),
                                seen_from(near, spring_end(view, state, spring_other(table, entries[k]))),
                                lane, sums);
        }
}

// The forces -(lead + b) K v of a linearised step.
SHARED void add_linearised_rates(View view, State state, real damping, int slice, SpringSums *sums) {
    SpringTable table = spring_table(view);
    int end = view.batch->mesh.rank_start[slice + 1];
    for (int rank = view.batch->mesh.rank_start[slice]; rank < end; rank++) {
        const uint32_t *entries = table.entries + (size_t)rank * LANES;
        FOR_LANES (lane) {
            int row = slice * LANES + lane;
            Vec3 speed = spring_change(table, entries[lane], state.v, row);
            Spring spring = spring_between(table, entries[lane], state.u, row);
            Vec3 change = spring_differential(spring, taut_pull(spring), speed);
            lane_set(&sums->force, lane,
                     add_scaled(lane_get(&sums->force, lane), state.lead + damping, change));
            sums->power[SLOT(lane)] = real_fma(damping, dot(change, speed), sums->power[SLOT(lane)]);
        }
    }
}

// A spring outside a linearised step. Its stiffness damping and its carried tension follow the cells'; see
// physics/materials/damping.h and cell_points.h. In an iterated step its damper is of that kind too, since
// the plain one has no symmetric tangent once it turns.
typedef struct {
    Spring spring; // with the stiffness that damping adds to an implicit step
    real per_length;
    real opening, viscous; // the rate of its length, and the tension of damping from that
    real tension;          // that its stiffness goes by
    real side;             // the stiffness across it
} ExactSpring;

SHARED ExactSpring exact_spring(View view, State state, size_t entry, int row, real damping) {
    SpringTable table = spring_table(view);
    uint32_t own = table.entries[entry];
    Spring spring = spring_between(table, own, state.u, row);
    ExactSpring at = {spring, real_sqrt(spring.per_square), 0, 0, 0, 0};
    real length = at.per_length * dot(spring.span, spring.span);
    real viscosity = damping * spring.stiffness + (state.iterated ? spring_law_of(table, own).damping : 0);
    if (viscosity > 0) {
        Vec3 moved = state.rate != 0 && state.lead == 0
                         ? sub(spring_change(table, own, state.u, row),
                               spring_change(table, own, AT_START(view, state.u), row))
                         : vec3_zero();
        Vec3 speed = spring_change(table, own, state.v, row), start = sub(spring.span, moved);
        Vec3 w = add_scaled(speed, -state.rate, add_scaled(moved, state.lead, speed));
        real start_length = norm(start);
        if (start_length > 0)
            at.opening = state.rate * dot(add(start, spring.span), moved) / (start_length + length) +
                         dot(start, w) / start_length;
        at.viscous = viscosity * at.opening;
    }
    at.tension = state.carries ? OWN(view, springs.carried)[entry] : spring.pull * length + at.viscous;
    real pull = at.tension * at.per_length;
    at.side =
        pull + compression_left_out(view, state) * real_max(-pull, 0) + state.spring_floor * spring.stiffness;
    at.spring.stiffness += viscosity * state.rate;
    return at;
}

SHARED void add_exact_rates(View view, State state, real damping, int slice, SpringSums *sums) {
    SpringTable table = spring_table(view);
    for (int rank = view.batch->mesh.rank_start[slice]; rank < view.batch->mesh.rank_start[slice + 1]; rank++)
        FOR_LANES (lane) {
            size_t entry = (size_t)rank * LANES + lane;
            int row = slice * LANES + lane;
            ExactSpring at = exact_spring(view, state, entry, row, damping);
            Vec3 ahead = scale(state.lead, spring_change(table, table.entries[entry], state.v, row));
            lane_add(&sums->force, lane,
                     add_scaled(spring_differential(at.spring, at.side, ahead), at.viscous * at.per_length,
                                at.spring.span));
            sums->power[SLOT(lane)] = real_fma(at.viscous, at.opening, sums->power[SLOT(lane)]);
        }
}

// Before the trial state moves: takes the carried tensions the same share of the way.
SHARED void carry_springs(View view, int rank, int argument) {
    (void)argument;
    State state = corrected_state(view);
    SpringTable table = spring_table(view);
    FOR_LANES (lane) {
        size_t entry = (size_t)rank * LANES + lane;
        int row = view.batch->mesh.rank_slice[rank] * LANES + lane;
        ExactSpring at = exact_spring(view, state, entry, row, (real)damping_of_row(view, row).stiffness);
        Vec3 span = at.spring.span,
             ahead = add_scaled(spring_change(table, table.entries[entry], correction(view), row), state.lead,
                                spring_change(table, table.entries[entry], state.v, row));
        real next = at.viscous + at.per_length * (at.spring.pull * dot(span, span) +
                                                  at.spring.stiffness * dot(span, ahead));
        OWN(view, springs.carried)[entry] = at.tension + (real)view.control->advance * (next - at.tension);
    }
}

// A tile has added its springs before the other terms.
SHARED bool has_springs(View view) {
    return !view.tiled && (view.solids == SOLIDS_NONE || view.batch->springs.entries);
}

SHARED void open_spring_sums(const RowForces *forces, SpringSums *sums) {
    sums->force = forces->internal;
    FOR_LANES (lane)
        sums->energy[SLOT(lane)] = sums->power[SLOT(lane)] = 0;
}

SHARED void close_spring_sums(const SpringSums *sums, RowForces *forces) {
    forces->internal = sums->force;
    FOR_LANES (lane) {
        forces->energy[SLOT(lane)] += sums->energy[SLOT(lane)] / 2;
        forces->power[SLOT(lane)] += sums->power[SLOT(lane)] / 2;
    }
}

SHARED void add_spring_forces(View view, State state, int slice, RowForces *forces) {
    SpringSums sums;
    open_spring_sums(forces, &sums);
    add_spring_tensions(view, state, slice, &forces->own, &sums);
    real damping = view.bare ? 0 : (real)OWN(view, scene.damping)[forces->body].stiffness;
    if (state.lead != 0 && !state.iterated)
        add_linearised_rates(view, state, damping, slice, &sums);
    else if (state.iterated || damping > 0)
        add_exact_rates(view, state, damping, slice, &sums);
    close_spring_sums(&sums, forces);
}

SHARED Mat3 add_spring_block(View view, size_t entry, int row, Mat3 sum) {
    SpringTable table = spring_table(view);
    double damping = damping_of_row(view, row).stiffness;
    real k = (real)view.control->rates.displacement, c = (real)view.control->rates.velocity;
    if (view.control->iterated) {
        ExactSpring at = exact_spring(view, trial_state(view), entry, row, (real)damping);
        return mat3_add(sum, spring_matrix(at.spring, at.side, -k, 0));
    }
    Spring spring = spring_between(table, table.entries[entry], VECTOR(view, state.u), row);
    return mat3_add(sum, spring_matrix(spring, taut_pull(spring), -stiffness_rate(view, damping), -c));
}

#endif
