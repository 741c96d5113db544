// The stress in a facet's plane. Newton's method carries it, as kernels/terms/cell_points.h does a solid's.
#ifndef SINEW_KERNELS_SHELLS_STRETCHING_H
#define SINEW_KERNELS_SHELLS_STRETCHING_H

#include "kernels/shells/hinges.h"

typedef struct {
    int index;
    const Facet *facet;
    const Section *section;
    Vec3 edges[2]; // at rest, from corner 0
    FacetShape rest;
    real volume;
    bool turns;
} OpenFacet;

SHARED Vec3 facet_arm(const Facet *facet, Vector vector, int corner) {
    return sub(load(vector, facet->rows[corner]), load(vector, facet->rows[0]));
}

// False for a lane past the last facet.
SHARED bool facet_open(View view, int index, OpenFacet *at) {
    if (index >= view.batch->shells.facet_count)
        return false;
    at->index = index;
    at->facet = view.batch->shells.facets + index;
    at->section = OWN(view, shells.sections) + at->facet->material;
    at->edges[0] = facet_arm(at->facet, rest_positions(view), 1);
    at->edges[1] = facet_arm(at->facet, rest_positions(view), 2);
    at->rest = facet_shape(at->edges[0], at->edges[1]);
    at->volume = at->rest.area * (real)at->section->thickness;
    at->turns = at->section->law.model != MODEL_LINEAR;
    return true;
}

SHARED Tangents gradient_on(const OpenFacet *at, Vector vector) {
    return facet_gradient(&at->rest, facet_arm(at->facet, vector, 1), facet_arm(at->facet, vector, 2));
}

// Where a share of the displacement gradient h takes the axes.
SHARED Tangents deformed_axes(const OpenFacet *at, real share, Tangents h) {
    return tangents_along(at->rest.axes, at->turns ? share : 0, h);
}

SHARED Vec3 facet_strain(const OpenFacet *at, Tangents h) {
    return strain_change(deformed_axes(at, (real)0.5, h), h);
}

// As for a solid's, in physics/materials/damping.h. The strain is quadratic in h, so its change since the
// start exceeds that along the chord by just the chord's own square.
SHARED Vec3 facet_strain_rate(View view, State state, const OpenFacet *at, Tangents h) {
    Tangents flow = gradient_on(at, state.v);
    if (!has_left_start(state) || !at->turns)
        return scale(1 - state.rate * state.lead, strain_change(deformed_axes(at, 1, h), flow));
    Tangents h0 = gradient_on(at, AT_START(view, state.u)), chord = tangents_along(h, -1, h0);
    return add_scaled(strain_change(deformed_axes(at, 1, h0), flow), state.rate / 2,
                      strain_change(chord, chord));
}

typedef struct {
    Tangents axes;
    real energy, power;
    Vec3 stress; // elastic and viscous
    Mat3 moduli; // with what damping adds to an implicit step
    Vec3 ahead;  // the strain's change along the move that the forces are extrapolated by
} Stretch;

SHARED Stretch stretch_facet(View view, State state, const OpenFacet *at) {
    Tangents h = gradient_on(at, state.u);
    PlaneResponse response = plane_response(at->section, facet_strain(at, h), view.batch->implicit);
    Stretch stretch = {deformed_axes(at, 1, h), response.energy, 0,
                       response.stress,         response.moduli, vec3_zero()};
    if (state.lead != 0)
        stretch.ahead = scale(state.lead, strain_change(stretch.axes, gradient_on(at, state.v)));
    real damping = (real)at->section->law.stiffness_damping;
    if (damping == 0)
        return stretch;
    Mat3 viscosity = mat3_scale(damping, rest_moduli(at->section));
    Vec3 rate = facet_strain_rate(view, state, at, h), whole = add_scaled(rate, state.rate, stretch.ahead);
    stretch.stress = add_applied(stretch.stress, viscosity, rate);
    stretch.moduli = mat3_add_scaled(stretch.moduli, state.rate, viscosity);
    stretch.power = dot(whole, apply(viscosity, whole));
    return stretch;
}

SHARED Vec3 carried_stress(View view, State state, const OpenFacet *at, const Stretch *stretch) {
    return state.carries ? load_triple(OWN(view, shells.carried), at->index) : stretch->stress;
}

// The stress whose stiffness the tangent has. Compression makes that indefinite, so a linearised step and a
// stand-in leave it out, as for springs, and a shift takes that share of it away. A slack membrane has no
// stiffness across it but for the floor.
SHARED Vec3 felt_stress(View view, State state, const OpenFacet *at, const Stretch *stretch) {
    if (!at->turns)
        return vec3_zero();
    Vec3 stress = carried_stress(view, state, at, stretch);
    real shift = state.iterated && !state.stands_in ? compression_left_out(view, state) : 1,
         least = at->facet->use_count ? 0 : state.spring_floor * (real)at->section->law.constants.mu;
    return add(add_scaled(stress, shift, sub(tensile_part(stress), stress)), vec3(least, least, 0));
}

// Before the trial state moves: takes the carried stresses the same share of the way.
SHARED void carry_facets(View view, int bundle, int argument) {
    (void)argument;
    State state = corrected_state(view);
    FOR_LANES (lane) {
        OpenFacet at;
        if (!facet_open(view, bundle * LANES + lane, &at))
            continue;
        Stretch stretch = stretch_facet(view, state, &at);
        Vec3 ahead = add(stretch.ahead, strain_change(stretch.axes, gradient_on(&at, correction(view))));
        Vec3 now = carried_stress(view, state, &at, &stretch),
             next = add_applied(stretch.stress, stretch.moduli, ahead);
        store_triple(OWN(view, shells.carried), at.index,
                     add_scaled(now, (real)view.control->advance, sub(next, now)));
    }
}

SHARED real tangents_square(Tangents t) {
    return dot(t.first, t.first) + dot(t.second, t.second);
}

// As point_stride is for a solid: 1 for a tilt by 0.7 rad, or a strain of a half along both axes.
SHARED real facet_stride(View view, int index) {
    OpenFacet at;
    if (!facet_open(view, index, &at) || !at.turns)
        return 0;
    Tangents axes = deformed_axes(&at, 1, gradient_on(&at, VECTOR(view, state.u)));
    return 2 * tangents_square(gradient_on(&at, correction(view))) / real_max(tangents_square(axes) / 2, 1);
}

// A row looks at the facets whose first corner it is.
SHARED void measure_shell_strides(View view, int slice, int argument) {
    (void)argument;
    const int *start = view.batch->shells.row_start + slice * LANES, *corners = view.batch->shells.corners;
    double least[LANE_SLOTS];
    FOR_LANES (lane) {
        real most = 0;
        for (int i = start[lane]; i < start[lane + 1]; i++)
            if (corners[i] % FACET_TRIPLES == 0)
                most = real_max(facet_stride(view, corners[i] / FACET_TRIPLES), most);
        least[SLOT(lane)] = 1 / (double)most;
    }
    publish(partials_of(view, TOTAL_SHELL_SHARE) + slice, lanes_least(least));
}

#endif
