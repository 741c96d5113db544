// From the hinges' angles to the facets' curvatures, and back to the hinges' moments. A facet's *bend* is its
// curvature, scaled so that its energy is half the square: a weighted sum of the angles that it uses.
#ifndef SINEW_KERNELS_SHELLS_BENDING_H
#define SINEW_KERNELS_SHELLS_BENDING_H

#include "kernels/shells/hinges.h"

typedef struct {
    Vec3 now;   // elastic and viscous
    Vec3 ahead; // its change along the move that the forces are extrapolated by
    Vec3 sums;  // the energy, and the power that damping dissipates
} Bend;

SHARED Bend load_bend(View view, int facet) {
    Mat3 m = load_mat3(OWN(view, shells.bends) + 9 * (size_t)facet, 1);
    Bend bend = {m.x, m.y, m.z};
    return bend;
}

// Its rows are the bend, its rate, and its change ahead.
SHARED Mat3 weigh_angles(View view, const Facet *facet) {
    Mat3 sum = mat3_zero();
    for (int use = facet->first_use; use < facet->first_use + facet->use_count; use++)
        sum = add_outer(sum, load_triple(OWN(view, shells.angles), view.batch->shells.uses[use].hinge),
                        load_triple(OWN(view, shells.weights), use));
    return sum;
}

SHARED void bend_bundle(View view, State state, int bundle) {
    FOR_LANES (lane) {
        int index = bundle * LANES + lane;
        if (index >= view.batch->shells.facet_count)
            continue;
        const Facet *facet = view.batch->shells.facets + index;
        real damping = (real)damping_of_row(view, facet->rows[0]).stiffness;
        Mat3 bend = weigh_angles(view, facet);
        Vec3 rate = add_scaled(bend.y, state.rate, bend.z);
        store_mat3(OWN(view, shells.bends) + 9 * (size_t)index, 1,
                   mat3(add_scaled(bend.x, damping, bend.y), scale(1 + damping * state.rate, bend.z),
                        vec3(dot(bend.x, bend.x) / 2, damping * dot(rate, rate), 0)));
    }
}

SHARED void bend_facets(View view, int bundle, int argument) {
    (void)argument;
    bend_bundle(view, trial_state(view), bundle);
}

typedef struct {
    real now, ahead;
} Moment;

SHARED Moment hinge_moment(View view, int index) {
    Moment moment = {0, 0};
    if (index == NO_HINGE)
        return moment;
    const Hinge *hinge = view.batch->shells.hinges + index;
    for (int i = hinge->first_use; i < hinge->first_use + hinge->use_count; i++) {
        int use = view.batch->shells.hinge_uses[i];
        Vec3 weight = load_triple(OWN(view, shells.weights), use);
        Bend bend = load_bend(view, view.batch->shells.uses[use].facet);
        moment.now += dot(weight, bend.now);
        moment.ahead += dot(weight, bend.ahead);
    }
    return moment;
}

SHARED Moment side_moment(View view, const Facet *facet, int side) {
    Moment joined = hinge_moment(view, facet->hinges[side]),
           clamped = hinge_moment(view, facet->clamps[side]);
    Moment sum = {joined.now + clamped.now, joined.ahead + clamped.ahead};
    return sum;
}

// The bend's derivative by the place of a stencil's member.
SHARED real *bend_slopes_at(View view, int member) {
    return OWN(view, shells.bend_slopes) + 9 * (size_t)member;
}

SHARED void add_bend_slopes(View view, const Facet *facet, int index) {
    const HingeUse *use = view.batch->shells.uses + index;
    const Hinge *hinge = view.batch->shells.hinges + use->hinge;
    HingeSlopes slopes = hinge_slopes(hinge_shape(view, hinge, VECTOR(view, state.u), view.control->time),
                                      hinge->clamp != NO_CLAMP);
    Vec3 weight = load_triple(OWN(view, shells.weights), index);
    UNROLLED
    for (int corner = 0; corner < 4; corner++) {
        real *at = bend_slopes_at(view, facet->first_member + use->members[corner]);
        store_mat3(at, 1, add_outer(load_mat3(at, 1), weight, hinge_slope(&slopes, corner)));
    }
}

SHARED void find_bend_slopes(View view, int bundle, int argument) {
    (void)argument;
    FOR_LANES (lane) {
        if (bundle * LANES + lane >= view.batch->shells.facet_count)
            continue;
        const Facet *facet = view.batch->shells.facets + (bundle * LANES + lane);
        for (int k = 0; k < facet->member_count; k++)
            store_mat3(bend_slopes_at(view, facet->first_member + k), 1, mat3_zero());
        for (int k = 0; k < facet->use_count; k++)
            add_bend_slopes(view, facet, facet->first_use + k);
    }
}

#endif
