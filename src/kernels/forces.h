// All the forces on a slice of rows, but inertia.
#ifndef SINEW_KERNELS_FORCES_H
#define SINEW_KERNELS_FORCES_H

#include "kernels/attachments.h"
#include "kernels/cells.h"
#include "kernels/springs.h"

typedef struct {
    LaneVec3 internal; // elastic and damping
    LaneVec3 applied;  // gravity and loads
    LaneVec3 momentum;
    real energy[LANE_SLOTS]; // of springs
    real power[LANE_SLOTS];  // lost in springs and to mass damping
} RowForces;

// M w
SHARED void mass_times(View view, Vector w, int slice, LaneVec3 *result) {
    const real *mass = OWN(view, mass);
    FOR_LANES (lane)
        lane_set(result, lane, scale(mass[slice * LANES + lane], load(w, slice * LANES + lane)));
    if (!view.batch->coupling)
        return;
    const real *coupling = OWN(view, coupling);
    for (int rank = view.batch->rank_start[slice]; rank < view.batch->rank_start[slice + 1]; rank++)
        FOR_LANES (lane) {
            size_t entry = (size_t)rank * LANES + lane;
            Vec3 difference = sub(load(w, view.batch->columns[entry]), load(w, slice * LANES + lane));
            lane_set(result, lane, add_scaled(lane_get(result, lane), coupling[entry], difference));
        }
}

SHARED void applied_forces(View view, State state, int slice, LaneVec3 *applied) {
    const Settings *settings = OWN(view, settings);
    real factor = (real)curve_at(settings->gravity_curve, OWN(view, curves), state.time).factor;
    Vec3 gravity = scale(factor, vec3_from(settings->gravity));
    const real *mass = OWN(view, mass);
    FOR_LANES (lane)
        lane_set(applied, lane, scale(mass[slice * LANES + lane], gravity));
    if (!settings->has_attachments)
        return;
    FOR_LANES (lane) {
        uint32_t tag = OWN(view, tags)[slice * LANES + lane];
        if (is_attached(tag))
            lane_add(applied, lane, attached_force(view, tag, state.u, state.time));
    }
}

// The cells must have been evaluated at the same state.
SHARED void row_forces(View view, State state, int slice, RowForces *forces) {
    Rayleigh damping = OWN(view, damping)[view.batch->slice_body[slice]];
    SpringSums sums;
    FOR_LANES (lane) {
        lane_set(&sums.force, lane, vec3_zero());
        sums.energy[SLOT(lane)] = sums.power[SLOT(lane)] = 0;
    }
    if (view.solids != SOLIDS_NONE && view.batch->bundles)
        gather_corners(view, slice, &sums.force);
    if (view.batch->springs)
        add_spring_forces(view, state, (real)damping.stiffness, slice, &sums);
    mass_times(view, state.v, slice, &forces->momentum);
    real drag = (real)damping.mass;
    FOR_LANES (lane) {
        Vec3 momentum = lane_get(&forces->momentum, lane), v = load(state.v, slice * LANES + lane);
        lane_set(&forces->internal, lane, add_scaled(lane_get(&sums.force, lane), -drag, momentum));
        forces->energy[SLOT(lane)] = sums.energy[SLOT(lane)] / 2;
        forces->power[SLOT(lane)] = real_fma(drag, dot(momentum, v), sums.power[SLOT(lane)] / 2);
    }
    applied_forces(view, state, slice, &forces->applied);
}

#endif
