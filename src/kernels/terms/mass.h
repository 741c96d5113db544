// What mass brings: momentum and inertia, weight, and damping in proportion to it.
#ifndef SINEW_KERNELS_TERMS_MASS_H
#define SINEW_KERNELS_TERMS_MASS_H

#include "kernels/linear/entries.h"
#include "kernels/terms/attachments.h"

// Makes the rows' masses times w into M w, where the mass matrix is consistent.
SHARED void add_mass_entries(View view, Vector w, int slice, LaneVec3 *result) {
    const real *entries = OWN(view, mass.entries);
    for (int rank = view.batch->mesh.rank_start[slice]; rank < view.batch->mesh.rank_start[slice + 1]; rank++)
        FOR_LANES (lane) {
            size_t entry = (size_t)rank * LANES + lane;
            Vec3 difference = sub(load(w, view.batch->mesh.columns[entry]), load(w, slice * LANES + lane));
            lane_set(result, lane, add_scaled(lane_get(result, lane), entries[entry], difference));
        }
}

SHARED bool has_mass(View view) {
    (void)view;
    return true;
}

SHARED void find_drag(View view, RowForces *forces) {
    forces->drag = OWN(view, scene.damping)[forces->body].mass;
}

SHARED void add_mass_forces(View view, State state, int slice, RowForces *forces) {
    real drag = (real)forces->drag;
    FOR_LANES (lane) {
        lane_set(&forces->momentum, lane, scale(forces->mass[SLOT(lane)], lane_get(&forces->own.v, lane)));
        lane_set(&forces->applied, lane, scale(forces->mass[SLOT(lane)], state.gravity));
    }
    if (!view.bare && view.batch->mass.entries)
        add_mass_entries(view, state.v, slice, &forces->momentum);
    FOR_LANES (lane) {
        Vec3 momentum = lane_get(&forces->momentum, lane), v = lane_get(&forces->own.v, lane);
        lane_set(&forces->internal, lane, add_scaled(lane_get(&forces->internal, lane), -drag, momentum));
        forces->power[SLOT(lane)] = real_fma(drag, dot(momentum, v), forces->power[SLOT(lane)]);
    }
}

SHARED Vec3 prescribed_inertia(View view, int row, double time) {
    uint32_t tag = OWN(view, scene.tags)[row];
    Kinematics k = {vec3_zero(), vec3_zero(), vec3_zero()};
    if (is_attached(tag))
        k = with_prescribed(view, tag, time, k);
    return scale(OWN(view, mass.sums)[row], k.acceleration);
}

// M a. An explicit run keeps no acceleration, and needs only that of the rows that supports move.
SHARED void inertial_forces(View view, int slice, LaneVec3 *inertial) {
    if (view.batch->implicit) {
        FOR_LANES (lane)
            lane_set(inertial, lane,
                     scale(OWN(view, mass.sums)[slice * LANES + lane],
                           load(VECTOR(view, state.a), slice * LANES + lane)));
        if (view.batch->mass.entries)
            add_mass_entries(view, VECTOR(view, state.a), slice, inertial);
        return;
    }
    FOR_LANES (lane)
        lane_set(inertial, lane, prescribed_inertia(view, slice * LANES + lane, view.control->time));
}

// The factor of M in the matrix.
SHARED real mass_rate(View view, Rayleigh damping) {
    return (real)(view.control->rates.acceleration + view.control->rates.velocity * damping.mass);
}

SHARED Mat3 add_mass_block(View view, size_t entry, int row, Mat3 sum) {
    if (!view.batch->mass.entries)
        return sum;
    return add_diagonal(sum, mass_rate(view, damping_of_row(view, row)) * OWN(view, mass.entries)[entry]);
}

#endif
