// A whole preconditioned conjugate gradient solve by one team, from x = 0.
//
// s = A p follows the same recurrence as p, so the product is taken of z, and an iteration needs two barriers
// beside the preconditioner's. Every worker adds up the same partial sums, and so takes the same decisions.
#ifndef SINEW_KERNELS_CG_H
#define SINEW_KERNELS_CG_H

#include "kernels/matrix.h"
#include "kernels/multilevel.h"

// From the backend: adds to y the slice's sums of A[i][j] (x[j] - own[i]), in the order of the ranks.
SHARED void multiply_slice(Team team, View view, int slice, Vector x, const LaneVec3 *own, LaneVec3 *y);

// From the backend: `arrays` totals, each the lanes' sum of all TOTAL_PARTS parts of `count` partial sums.
SHARED void team_totals(Team team, const double *partials, int count, int arrays, double *totals);

enum { TOTAL_PARTS = LANES };

// The tree of a total depends only on its count, not on who adds which part.
SHARED double part_of_total(const double *partials, int count, int part) {
    double sum[LANE_SLOTS];
    FOR_LANES (lane) {
        sum[SLOT(lane)] = 0;
        for (int i = part * LANES + lane; i < count; i += TOTAL_PARTS * LANES)
            sum[SLOT(lane)] += partials[i];
    }
    return lanes_sum_wide(sum);
}

enum { SUM_CURVATURE, SUM_RESIDUAL, SUM_PRECONDITIONED };

SHARED double *cg_partials(View view, int sum) {
    return OWN(view, cg_partials) + (size_t)sum * view.batch->slices;
}

SHARED void cg_clear(View view, int slice) {
    Vector x = VECTOR(view, x), r = VECTOR(view, r), p = VECTOR(view, p), s = VECTOR(view, s);
    Vector residual = VECTOR(view, residual);
    const uint32_t *tags = OWN(view, tags);
    FOR_LANES (lane) {
        int row = slice * LANES + lane;
        store(r, row, free_part(tags[row], load(residual, row)));
        store(x, row, vec3_zero());
        store(p, row, vec3_zero());
        store(s, row, vec3_zero());
    }
}

// Takes the last step in x, which was put off until p is loaded anyway, and makes the next direction.
SHARED void cg_direct(Team team, View view, int slice, real last_alpha, real beta) {
    Vector x = VECTOR(view, x), z = VECTOR(view, z), p = VECTOR(view, p), s = VECTOR(view, s);
    const uint32_t *tags = OWN(view, tags);
    const real *mass = OWN(view, own);
    LaneVec3 own, product, direction, last_s;
    uint32_t tag[LANE_SLOTS];
    FOR_LANES (lane) {
        int row = slice * LANES + lane;
        Vec3 z_row = load(z, row), p_row = load(p, row), x_row = load(x, row);
        tag[SLOT(lane)] = tags[row];
        lane_set(&own, lane, z_row);
        lane_set(&product, lane, scale(mass[row], z_row));
        lane_set(&last_s, lane, load(s, row));
        lane_set(&direction, lane, add_scaled(z_row, beta, p_row));
        store(x, row, add_scaled(x_row, last_alpha, p_row));
    }
    if (view.batch->extra)
        FOR_LANES (lane)
            lane_set(&product, lane, own_product(view, slice * LANES + lane, lane_get(&own, lane)));
    multiply_slice(team, view, slice, z, &own, &product);
    double curvature[LANE_SLOTS];
    FOR_LANES (lane) {
        Vec3 s_row =
            free_part(tag[SLOT(lane)], add_scaled(lane_get(&product, lane), beta, lane_get(&last_s, lane)));
        store(p, slice * LANES + lane, lane_get(&direction, lane));
        store(s, slice * LANES + lane, s_row);
        curvature[SLOT(lane)] = wide_dot(lane_get(&direction, lane), s_row);
    }
    publish(cg_partials(view, SUM_CURVATURE) + slice, lanes_sum_wide(curvature));
}

// Stores z, and the slice's shares of r . r and r . z.
SHARED void cg_precondition(View view, int slice, const LaneVec3 *r, const LaneVec3 *coarse) {
    Vector z = VECTOR(view, z), inverse_diagonal = VECTOR(view, inverse_diagonal);
    double square[LANE_SLOTS], preconditioned[LANE_SLOTS];
    FOR_LANES (lane) {
        Vec3 r_row = lane_get(r, lane),
             z_row = multiply_each(load(inverse_diagonal, slice * LANES + lane), r_row);
        if (coarse)
            z_row = add(z_row, lane_get(coarse, lane));
        store(z, slice * LANES + lane, z_row);
        square[SLOT(lane)] = wide_dot(r_row, r_row);
        preconditioned[SLOT(lane)] = wide_dot(r_row, z_row);
    }
    double first = lanes_sum_wide(square), second = lanes_sum_wide(preconditioned);
    publish(cg_partials(view, SUM_RESIDUAL) + slice, first);
    publish(cg_partials(view, SUM_PRECONDITIONED) + slice, second);
}

SHARED void cg_descend(View view, int slice, real alpha, bool multilevel) {
    Vector r = VECTOR(view, r), s = VECTOR(view, s);
    LaneVec3 residual;
    FOR_LANES (lane)
        lane_set(&residual, lane,
                 add_scaled(load(r, slice * LANES + lane), -alpha, load(s, slice * LANES + lane)));
    if (multilevel)
        restrict_slice(view, slice, &residual);
    else
        cg_precondition(view, slice, &residual, NULL);
    FOR_LANES (lane)
        store(r, slice * LANES + lane, lane_get(&residual, lane));
}

SHARED void cg_prolong(View view, int slice) {
    Vector r = VECTOR(view, r), arms = VECTOR(view, arms);
    const uint32_t *tags = OWN(view, tags);
    Rigid motion = slice_motion(view, slice);
    LaneVec3 residual, coarse;
    FOR_LANES (lane) {
        int row = slice * LANES + lane;
        lane_set(&residual, lane, load(r, row));
        lane_set(&coarse, lane, free_part(tags[row], motion_at_arm(motion, load(arms, row))));
    }
    cg_precondition(view, slice, &residual, &coarse);
}

// r -= alpha s, then z from r. Leaves r . r and r . z in sums.
SHARED void cg_update(Team team, View view, real alpha, bool multilevel, double sums[2]) {
    FOR_SHARE (team, slice, view.batch->slices)
        cg_descend(view, slice, alpha, multilevel);
    team_sync(team);
    if (multilevel) {
        solve_coarse(team, view);
        FOR_SHARE (team, slice, view.batch->slices)
            cg_prolong(view, slice);
        team_sync(team);
    }
    team_totals(team, cg_partials(view, SUM_RESIDUAL), view.batch->slices, 2, sums);
}

SHARED void cg_last_step(Team team, View view, real alpha) {
    Vector x = VECTOR(view, x), p = VECTOR(view, p);
    FOR_SHARE (team, slice, view.batch->slices)
        FOR_LANES (lane)
            store(x, slice * LANES + lane,
                  add_scaled(load(x, slice * LANES + lane), alpha, load(p, slice * LANES + lane)));
}

// Newton's method stops at negative curvature, and gets the direction of descent that was found so far. A
// linearised step wants the solution whatever the curvature, and goes on.
SHARED void cg_solve(Team team, View view) {
    double tolerance = OWN(view, settings)->cg_tolerance, alpha = 0, last_rz = 0;
    int limit = OWN(view, settings)->cg_max_iterations;
    bool multilevel = view.control->multilevel, definite_only = view.control->iterated;
    CgResult result = {CG_BROKE_DOWN, 0, 0, 0, 0};
    FOR_SHARE (team, slice, view.batch->slices)
        cg_clear(view, slice);
    for (;; result.iterations++) {
        double sums[2], curvature = 0;
        cg_update(team, view, (real)alpha, multilevel, sums);
        double rz = sums[1];
        result.residual_square = sums[0];
        result.rhs_square = result.iterations ? result.rhs_square : sums[0];
        bool converged = isfinite(sums[0]) && sums[0] <= tolerance * tolerance * result.rhs_square;
        if (converged || result.iterations == limit || !(rz > 0)) {
            result.verdict = converged ? CG_CONVERGED : rz > 0 ? CG_OUT_OF_ITERATIONS : CG_BROKE_DOWN;
            break;
        }
        FOR_SHARE (team, slice, view.batch->slices)
            cg_direct(team, view, slice, (real)alpha, result.iterations ? (real)(rz / last_rz) : 0);
        team_sync(team);
        team_totals(team, cg_partials(view, SUM_CURVATURE), view.batch->slices, 1, &curvature);
        bool negative = definite_only && curvature <= 0;
        alpha = negative ? (double)(result.iterations == 0) : rz / curvature;
        bool broken = !isfinite((real)alpha);
        alpha = broken ? 0 : alpha;
        result.slope += alpha * rz;
        if (negative || broken) {
            result.verdict = negative ? CG_NEGATIVE_CURVATURE : CG_BROKE_DOWN;
            break;
        }
        last_rz = rz;
    }
    cg_last_step(team, view, (real)alpha);
    if (team_leader(team))
        view.batch->outcomes[view.variant].cg = result;
}

#endif
