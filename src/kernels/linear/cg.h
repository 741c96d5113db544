// A whole preconditioned conjugate gradient solve by one team.
//
// s = A p follows the same recurrence as p, so the product is taken of z, and an iteration needs two barriers
// beside the preconditioner's and the couplings'. Every worker adds up the same partial sums, and so takes
// the same decisions.
#ifndef SINEW_KERNELS_LINEAR_CG_H
#define SINEW_KERNELS_LINEAR_CG_H

#include "kernels/linear/cg_couplings.h"
#include "kernels/linear/cg_guess.h"
#include "kernels/linear/cg_remainders.h"
#include "kernels/linear/jacobi.h"
#include "kernels/linear/multilevel.h"

SHARED void cg_clear(const Cg *cg, int slice) {
    CgArrays at = cg->at;
    Vector residual = VECTOR(cg->view, state.residual);
    FOR_LANES (lane) {
        int row = slice * LANES + lane;
        store(at.r, row, free_part(at.tags[row], load(residual, row)));
        store(at.x, row, vec3_zero());
        store(at.p, row, vec3_zero());
        store(at.s, row, vec3_zero());
        if (is_split(cg->view))
            store(VECTOR(cg->view, matrix.corrected_for), row, vec3_zero());
    }
}

// Stores the whole of s. Leaves the slice's share of p . s, and its loads.
SHARED void cg_weigh_direction(const Cg *cg, int slice, const LaneVec3 *p, const LaneVec3 *s) {
    double curvature[LANE_SLOTS];
    if (cg->view.control->multilevel)
        restrict_slice(cg, slice, s);
    FOR_LANES (lane) {
        store(cg->at.s, slice * LANES + lane, lane_get(s, lane));
        curvature[SLOT(lane)] = wide_dot(lane_get(p, lane), lane_get(s, lane));
    }
    cg_publish(cg, SUM_CURVATURE, slice, curvature);
}

// Takes the last step in x, which was put off until p is loaded anyway, and makes the next direction. A slice
// that has couplings is left without their part of s.
SHARED void cg_direct(const Cg *cg, int slice, real last_alpha, real beta) {
    CgArrays at = cg->at;
    LaneVec3 own, product, x;
    expect_slice(scratch_vector(cg->view, CG_P).at, cg->view.batch->rows, team_on_chip(cg->team) ? 0 : 9,
                 slice); // and s and x
    if (cg->view.control->multilevel && !team_on_chip(cg->team))
        expect_vector(at.r, slice), expect_vector(at.coarse.arms, slice);
    bool coupled = is_coupled(cg, slice);
    multiply_entries(cg, slice, at.z, &own, &product);
    FOR_LANES (lane) {
        int row = slice * LANES + lane;
        Vec3 z = lane_get(&own, lane), last_p = load(at.p, row);
        Vec3 s = add_scaled(add_scaled(lane_get(&product, lane), at.own[row], z), beta, load(at.s, row));
        lane_set(&x, lane, add_scaled(load(at.x, row), last_alpha, last_p));
        lane_set(&own, lane, add_scaled(z, beta, last_p));
        lane_set(&product, lane, free_part(at.tags[row], s));
    }
    if (coupled)
        FOR_LANES (lane)
            store(at.s, slice * LANES + lane, lane_get(&product, lane));
    else
        cg_weigh_direction(cg, slice, &own, &product);
    FOR_LANES (lane) { // last, since no load may pass a store
        store(at.x, slice * LANES + lane, lane_get(&x, lane));
        store(at.p, slice * LANES + lane, lane_get(&own, lane));
    }
}

SHARED void cg_add_couplings(const Cg *cg, int slice) {
    LaneVec3 p, s;
    FOR_LANES (lane) {
        int row = slice * LANES + lane;
        lane_set(&p, lane, load(cg->at.p, row));
        lane_set(&s, lane, load(cg->at.s, row));
        lane_add(&s, lane, free_part(cg->at.tags[row], gather_responses(cg->view, row)));
    }
    cg_weigh_direction(cg, slice, &p, &s);
}

// Leaves each slice's share of the curvature.
SHARED void cg_find_direction(const Cg *cg, real last_alpha, real beta) {
    int slices = cg->view.batch->slices;
    if (cg->couplings)
        cg_couple(cg);
    FOR_SHARE (cg->team, slice, slices)
        cg_direct(cg, slice, last_alpha, beta);
    if (!cg->couplings)
        return;
    team_sync(cg->team);
    FOR_SHARE (cg->team, slice, slices)
        if (is_coupled(cg, slice))
            cg_add_couplings(cg, slice);
}

// Stores z, and the slice's shares of r . r and r . z.
SHARED void cg_precondition(const Cg *cg, int slice, const LaneVec3 *r, const LaneVec3 *coarse, bool blocks) {
    CgArrays at = cg->at;
    double square[LANE_SLOTS], preconditioned[LANE_SLOTS];
    FOR_LANES (lane) {
        Vec3 r_row = lane_get(r, lane), pivots = load(at.pivots, slice * LANES + lane);
        Vec3 z = blocks ? solve_block(pivots, load(at.multipliers, slice * LANES + lane), r_row)
                        : multiply_each(pivots, r_row);
        if (coarse)
            z = add(lane_get(coarse, lane), z);
        team_store(cg->team, at.z, slice * LANES + lane, z);
        square[SLOT(lane)] = wide_dot(r_row, r_row);
        preconditioned[SLOT(lane)] = wide_dot(r_row, z);
    }
    double first = lanes_sum_wide(square), second = lanes_sum_wide(preconditioned);
    team_publish(cg->team, cg_partials(cg, SUM_RESIDUAL) + slice, first);
    team_publish(cg->team, cg_partials(cg, SUM_PRECONDITIONED) + slice, second);
}

SHARED void cg_descend(const Cg *cg, int slice, real alpha, bool multilevel) {
    CgArrays at = cg->at;
    Vector arms = at.coarse.arms;
    int next = team_on_chip(cg->team) ? -1 : next_in_share(cg->team, slice, cg->view.batch->slices);
    if (next >= 0) {
        expect_vector(at.r, next), expect_vector(at.s, next), expect_vector(at.pivots, next);
        if (multilevel)
            expect_vector(arms, next), expect_vector(at.multipliers, next);
    }
    LaneVec3 residual, coarse;
    FOR_LANES (lane)
        lane_set(&residual, lane,
                 add_scaled(load(at.r, slice * LANES + lane), -alpha, load(at.s, slice * LANES + lane)));
    if (multilevel) {
        RigidModes motion = slice_motion(cg, slice);
        FOR_LANES (lane) {
            int row = slice * LANES + lane;
            lane_set(&coarse, lane, free_part(at.tags[row], motion_at_arm(motion, load(arms, row))));
        }
        cg_precondition(cg, slice, &residual, &coarse, true);
    } else if (cg->view.control->block_jacobi) {
        cg_precondition(cg, slice, &residual, NULL, true);
    } else {
        cg_precondition(cg, slice, &residual, NULL, false);
    }
    FOR_LANES (lane)
        store(at.r, slice * LANES + lane, lane_get(&residual, lane));
}

// At the start, and after a correction, cg_direct has not seen this residual.
SHARED void cg_restrict_anew(const Cg *cg) {
    FOR_SHARE (cg->team, slice, cg->view.batch->slices) {
        LaneVec3 none;
        FOR_LANES (lane)
            lane_set(&none, lane, vec3_zero());
        restrict_slice(cg, slice, &none);
    }
    team_sync(cg->team);
}

// r -= alpha s, then z from r. Leaves r . r and r . z in sums.
SHARED void cg_update(const Cg *cg, real alpha, double sums[2]) {
    bool multilevel = cg->view.control->multilevel;
    if (multilevel && alpha == 0)
        cg_restrict_anew(cg);
    if (multilevel)
        solve_coarse(cg, alpha);
    FOR_SHARE (cg->team, slice, cg->view.batch->slices)
        cg_descend(cg, slice, alpha, multilevel);
    team_sync(cg->team);
    team_totals(cg->team, cg_partials(cg, SUM_RESIDUAL), cg->view.batch->slices, 2, sums);
}

// Leaves the solution and its residual in the batch, and returns the former's product with the right-hand
// side.
SHARED double cg_last_step(const Cg *cg, real alpha, bool remembered) {
    CgArrays at = cg->at, batch = batch_cg_arrays(cg->view);
    team_sync(cg->team); // others may still read the partial sums
    FOR_SHARE (cg->team, slice, cg->view.batch->slices) {
        double slope[LANE_SLOTS];
        FOR_LANES (lane) {
            int row = slice * LANES + lane;
            Vec3 x = add_scaled(load(at.x, row), alpha, load(at.p, row));
            store(batch.x, row, x);
            store(batch.r, row, load(at.r, row));
            if (remembered)
                store(VECTOR(cg->view, guess.latest), row, x);
            slope[SLOT(lane)] =
                wide_dot(free_part(at.tags[row], load(VECTOR(cg->view, state.residual), row)), x);
        }
        cg_publish(cg, SUM_CURVATURE, slice, slope);
    }
    return cg_total(cg, SUM_CURVATURE);
}

// The worker that has the first slice spoils its part of the curvature, so that the whole team stops alike.
SHARED void cg_heed_stop(const Cg *cg, int iteration) {
    if (iteration % ITERATIONS_BETWEEN_POLLS != ITERATIONS_BETWEEN_POLLS - 1)
        return;
    FOR_SHARE (cg->team, slice, cg->view.batch->slices)
        if (slice == 0 && lanes_any(*cg->view.batch->stop))
            team_publish(cg->team, cg_partials(cg, SUM_CURVATURE), (double)NAN);
}

SHARED bool has_converged(const Cg *cg, const CgResult *result) {
    double tolerance = cg->at.settings->cg_tolerance;
    return isfinite(result->residual_square) &&
           result->residual_square <= tolerance * tolerance * result->rhs_square;
}

SHARED bool is_over(const Cg *cg, const CgResult *result) {
    return has_converged(cg, result) || result->iterations == cg->at.settings->cg_max_iterations;
}

SHARED bool correction_is_due(const Cg *cg, const Recurrence *at) {
    return is_split(cg->view) && at->alpha != 0 &&
           (is_over(cg, &at->result) ||
            at->result.residual_square < FALL_BETWEEN_CORRECTIONS * at->corrected);
}

// Finds the next direction, and the step along it. False if there is none: at negative curvature the
// quadratic has no minimum.
SHARED bool cg_iterate(const Cg *cg, double rz, Recurrence *at) {
    real beta = at->result.iterations ? (real)(rz / at->last_rz) : 0;
    at->last_rz = rz;
    team_park(cg->team, FOR_DIRECTION, at);
    cg_find_direction(cg, (real)at->alpha, beta);
    cg_heed_stop(cg, at->result.iterations);
    double curvature = cg_total(cg, SUM_CURVATURE);
    team_fetch(cg->team, FOR_DIRECTION, at);
    double alpha = at->last_rz / curvature;
    bool found = curvature > 0 && isfinite((real)alpha);
    at->alpha = found ? alpha : 0;
    at->result.iterations += found;
    at->result.verdict = curvature <= 0 ? CG_NEGATIVE_CURVATURE : CG_BROKE_DOWN;
    return found;
}

// Given r . r and r . z. False at the solve's end. After a correction, z has to be found anew.
SHARED bool cg_go_on(const Cg *cg, const double sums[2], Recurrence *at) {
    at->result.residual_square = sums[0];
    bool corrects = correction_is_due(cg, at);
    if (corrects) {
        team_park(cg->team, FOR_DIRECTION, at);
        double square = correct_residual(cg, (real)at->alpha);
        team_fetch(cg->team, FOR_DIRECTION, at);
        at->corrected = at->result.residual_square = square;
        at->alpha = 0;
    }
    if (!is_over(cg, &at->result) && sums[1] > 0)
        return corrects || cg_iterate(cg, sums[1], at);
    at->result.verdict = has_converged(cg, &at->result) ? CG_CONVERGED
                         : sums[1] > 0                  ? CG_OUT_OF_ITERATIONS
                                                        : CG_BROKE_DOWN;
    return false;
}

SHARED bool starts_from_guess(View view) {
    return view.control->guesses && (view.control->todo & DO_BEGIN);
}

// Of the first residual. After a guess, the result has the right-hand side's square already.
SHARED void note_start(View view, double square, Recurrence *at) {
    double rhs_square = starts_from_guess(view) ? at->result.rhs_square : square;
    at->result.rhs_square =
        wide_max(view.control->newton.least_rhs, rhs_square * wide_max(view.control->newton.inflation, 1));
    at->corrected = at->result.first_square = square;
}

SHARED void cg_solve(Team team, View view, CgArrays arrays) {
    int couplings = has_couplings(view) ? coupling_count(view).couplings : 0;
    const Cg cg = {team, view, arrays, couplings, couplings ? *OWN(view, couplings.wide) : 0};
    FOR_SHARE (team, slice, view.batch->slices)
        cg_clear(&cg, slice);
    Recurrence at = {0, 0, 0, {CG_BROKE_DOWN, 0, 0, starts_from_guess(view) ? cg_guess(&cg) : 0, 0, 0}};
    double sums[2];
    do {
        team_park(team, FOR_UPDATE, &at);
        cg_update(&cg, (real)at.alpha, sums);
        team_fetch(team, FOR_UPDATE, &at);
        if (at.result.iterations == 0)
            note_start(view, sums[0], &at);
    } while (cg_go_on(&cg, sums, &at));
    at.result.slope =
        cg_last_step(&cg, (real)at.alpha, starts_from_guess(view) && at.result.verdict == CG_CONVERGED);
    if (team_leader(team))
        view.batch->round.outcomes[view.variant].cg = at.result;
}

#endif
