// What a step's first solve starts from: the combination of the last steps' solutions that is nearest to its
// own, in the matrix's norm (Fischer 1998). Those solutions are much alike, so their backward differences are
// kept instead, which span the same.
#ifndef SINEW_KERNELS_LINEAR_CG_GUESS_H
#define SINEW_KERNELS_LINEAR_CG_GUESS_H

#include "kernels/linear/cg_team.h"
#include "kernels/linear/six_by_six.h"

SHARED Vector difference_at(View view, int order) {
    return vector_at(OWN(view, guess.differences), view.batch->rows, order);
}

// The differences take in the latest solution only once a later step asks. So a step that is done again, or
// was interrupted, starts from the same guess.
SHARED void learn_latest(const Cg *cg) {
    View view = cg->view;
    bool is_new = *OWN(view, guess.latest_step) != view.control->first_step;
    FOR_SHARE (cg->team, slice, is_new ? view.batch->slices : 0)
        FOR_LANES (lane) {
            int row = slice * LANES + lane;
            Vec3 next = load(VECTOR(view, guess.latest), row), before[GUESS_VECTORS];
            UNROLLED
            for (int order = 0; order < GUESS_VECTORS; order++)
                before[order] = load(difference_at(view, order), row);
            UNROLLED
            for (int order = 0; order < GUESS_VECTORS; order++) {
                store(difference_at(view, order), row, next);
                next = sub(next, before[order]);
            }
        }
    team_sync(cg->team);
    if (team_leader(cg->team))
        *OWN(view, guess.latest_step) = view.control->first_step;
}

// The sums are the lower triangle of the Gram matrix of the differences, in the matrix's product, and of the
// right-hand side after them, in the plain one.
SHARED int gram_index(int i, int j) {
    return i * (i + 1) / 2 + j;
}

// Row i of that, given the slice's part of its vector's product.
SHARED void weigh_against(const Cg *cg, int slice, int i, const LaneVec3 *product) {
    View view = cg->view;
    double dots[GUESS_VECTORS + 1][LANE_SLOTS];
    UNROLLED
    for (int j = 0; j <= GUESS_VECTORS; j++)
        FOR_LANES (lane)
            dots[j][SLOT(lane)] =
                j > i ? 0
                      : wide_dot(j < GUESS_VECTORS ? load(difference_at(view, j), slice * LANES + lane)
                                                   : lane_get(product, lane),
                                 lane_get(product, lane));
    UNROLLED
    for (int j = 0; j <= GUESS_VECTORS; j++)
        if (j <= i)
            publish(OWN(view, guess.partials) + (size_t)gram_index(i, j) * view.batch->slices + slice,
                    lanes_sum_wide(dots[j]));
}

SHARED void weigh_slice(const Cg *cg, int slice, int i) {
    LaneVec3 own, product;
    if (i < GUESS_VECTORS) {
        multiply_entries(cg, slice, difference_at(cg->view, i), &own, &product);
        FOR_LANES (lane)
            lane_add(&product, lane, scale(cg->at.own[slice * LANES + lane], lane_get(&own, lane)));
    } else {
        FOR_LANES (lane)
            lane_set(&product, lane, load(cg->at.r, slice * LANES + lane));
    }
    weigh_against(cg, slice, i, &product);
}

// A block's workers take one slice's products together, and so read its entries once.
SHARED void weigh_differences(const Cg *cg) {
    enum { ROWS = GUESS_VECTORS + 1 };
    int first = share_start(cg->team, cg->view.batch->slices, 0),
        end = share_start(cg->team, cg->view.batch->slices, 1);
    FOR_SHARE (team_or_block(cg->team, true), item, ROWS * (end - first))
        weigh_slice(cg, first + item / ROWS, item % ROWS);
}

SHARED void add_guess_sum(View view, int index) {
    const double *partials = OWN(view, guess.partials) + (size_t)index * view.batch->slices;
    publish(OWN(view, guess.sums) + index, strided_sum(partials, 0, LANES, view.batch->slices));
}

// A difference is left out if the others explain all of it but the rounding of the entries.
SHARED void find_shares(View view, real *shares) {
    const double *sums = OWN(view, guess.sums);
    double floors[GUESS_VECTORS];
    Mat6 gram;
    UNROLLED
    for (int k = 0; k < GUESS_VECTORS * GUESS_VECTORS; k++) {
        int i = k / GUESS_VECTORS, j = k % GUESS_VECTORS;
        gram.at[i][j] = sums[i > j ? gram_index(i, j) : gram_index(j, i)];
        floors[i] = 16 * (double)FLT_EPSILON * fabs(sums[gram_index(i, i)]);
    }
    Mat6 inverse = invert_above_floors(gram, floors);
    UNROLLED
    for (int i = 0; i < GUESS_VECTORS; i++) {
        double share = 0;
        UNROLLED
        for (int j = 0; j < GUESS_VECTORS; j++)
            share = fma(inverse.at[i][j], sums[gram_index(GUESS_VECTORS, j)], share);
        shares[i] = isfinite((real)share) ? (real)share : 0;
    }
}

// Into x, and into z for the others to see.
SHARED void form_guess(const Cg *cg) {
    real shares[GUESS_VECTORS];
    find_shares(cg->view, shares);
    FOR_SHARE (cg->team, slice, cg->view.batch->slices)
        FOR_LANES (lane) {
            int row = slice * LANES + lane;
            Vec3 x = vec3_zero();
            UNROLLED
            for (int order = 0; order < GUESS_VECTORS; order++)
                x = add_scaled(x, shares[order], load(difference_at(cg->view, order), row));
            x = free_part(cg->at.tags[row], x);
            store(cg->at.x, row, x);
            team_store(cg->team, cg->at.z, row, x);
            if (is_split(cg->view))
                store(VECTOR(cg->view, matrix.corrected_for), row, x);
        }
}

SHARED void subtract_guess(const Cg *cg, int slice) {
    LaneVec3 own, product;
    multiply_entries(cg, slice, cg->at.z, &own, &product);
    if (is_split(cg->view))
        multiply_slice(cg->team, cg->view, PART_REMAINDER, slice, cg->at.z, &own, &product);
    FOR_LANES (lane) {
        int row = slice * LANES + lane;
        Vec3 whole = add_scaled(lane_get(&product, lane), cg->at.own[row], lane_get(&own, lane));
        store(cg->at.r, row, sub(load(cg->at.r, row), free_part(cg->at.tags[row], whole)));
    }
}

// With the right-hand side in r, sets x to the guess and r to its residual. Returns the right-hand side's
// square.
SHARED double cg_guess(const Cg *cg) {
    learn_latest(cg);
    weigh_differences(cg);
    team_sync(cg->team);
    FOR_SHARE (cg->team, index, GUESS_SUMS)
        add_guess_sum(cg->view, index);
    team_sync(cg->team);
    form_guess(cg);
    team_sync(cg->team);
    FOR_SHARE (cg->team, slice, cg->view.batch->slices)
        subtract_guess(cg, slice);
    team_sync(cg->team);
    return OWN(cg->view, guess.sums)[gram_index(GUESS_VECTORS, GUESS_VECTORS)];
}

#endif
