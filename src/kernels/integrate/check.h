// How far a linearised step is from the true one: the power of the true residual at its end, along the step.
// The cells are evaluated as the next step needs them, which can then start from there.
#ifndef SINEW_KERNELS_INTEGRATE_CHECK_H
#define SINEW_KERNELS_INTEGRATE_CHECK_H

#include "kernels/integrate/measure.h"
#include "kernels/terms/cell_pressures.h"
#include "kernels/terms/terms.h"

// The cells' forces still have their lead, which TOTAL_LEAD_POWER takes out again. What CG has left, and what
// the supports balance, is no fault of the linearisation.
SHARED void check_rows(View view, int slice, int argument) {
    (void)argument;
    State state = trial_state(view);
    state.lead = 0;
    RowForces forces;
    LaneVec3 inertial;
    terms_forces(view, state, slice, &forces);
    inertial_forces(view, slice, &inertial);
    double defect[LANE_SLOTS], kinetic[LANE_SLOTS];
    FOR_LANES (lane) {
        int row = slice * LANES + lane;
        Vec3 residual = sub(add(lane_get(&forces.internal, lane), lane_get(&forces.applied, lane)),
                            lane_get(&inertial, lane));
        residual = sub(add(residual, load(VECTOR(view, state.reaction), row)),
                       load(scratch_vector(view, CG_R), row));
        defect[SLOT(lane)] = wide_dot(residual, lane_get(&forces.own.v, lane));
        kinetic[SLOT(lane)] = wide_dot(lane_get(&forces.momentum, lane), lane_get(&forces.own.v, lane)) / 2;
    }
    publish_sum(view, TOTAL_DEFECT, slice, defect);
    publish_sum(view, TOTAL_END_KINETIC, slice, kinetic);
}

SHARED void add_checked_totals(View view, int total, int argument) {
    (void)argument;
    publish(view.batch->round.outcomes[view.variant].checked + total, whole_total(view, total));
}

#endif
