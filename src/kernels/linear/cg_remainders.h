// With a split matrix, CG iterates on the rounded entries. Every few decades, and before it ends, it corrects
// its residual for the remainders, as in the reliable updates of Sleijpen and van der Vorst (1996).
#ifndef SINEW_KERNELS_LINEAR_CG_REMAINDERS_H
#define SINEW_KERNELS_LINEAR_CG_REMAINDERS_H

#include "kernels/linear/cg_team.h"

// The square of the factor by which the residual falls between two corrections. They then change it by a few
// per cent at most, which the recurrence bears.
#define FALL_BETWEEN_CORRECTIONS 1e-6

SHARED void subtract_remainders(const Cg *cg, int slice) {
    LaneVec3 own, product;
    begin_product(slice, cg->at.z, &own, &product);
    multiply_slice(cg->team, cg->view, PART_REMAINDER, slice, cg->at.z, &own, &product);
    double square[LANE_SLOTS];
    FOR_LANES (lane) {
        int row = slice * LANES + lane;
        Vec3 r = sub(load(cg->at.r, row), free_part(cg->at.tags[row], lane_get(&product, lane)));
        store(cg->at.r, row, r);
        square[SLOT(lane)] = wide_dot(r, r);
    }
    cg_publish(cg, SUM_CURVATURE, slice, square);
}

// First takes the step in x that was put off. Returns the residual's square.
SHARED double correct_residual(const Cg *cg, real alpha) {
    Vector corrected = VECTOR(cg->view, matrix.corrected_for);
    FOR_SHARE (cg->team, slice, cg->view.batch->slices)
        FOR_LANES (lane) {
            int row = slice * LANES + lane;
            Vec3 x = add_scaled(load(cg->at.x, row), alpha, load(cg->at.p, row));
            team_store(cg->team, cg->at.z, row, sub(x, load(corrected, row)));
            store(cg->at.x, row, x);
            store(corrected, row, x);
        }
    team_sync(cg->team);
    FOR_SHARE (cg->team, slice, cg->view.batch->slices)
        subtract_remainders(cg, slice);
    return cg_total(cg, SUM_CURVATURE);
}

#endif
