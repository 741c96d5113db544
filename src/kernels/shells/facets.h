// The facets of shells: each leaves a force at its corners and a block for each side, for the rows to gather.
// A lane takes a facet.
#ifndef SINEW_KERNELS_SHELLS_FACETS_H
#define SINEW_KERNELS_SHELLS_FACETS_H

#include "kernels/shells/bending.h"
#include "kernels/shells/stretching.h"

SHARED void leave_triple(View view, int facet, int place, Vec3 value) {
    store_triple(OWN(view, shells.values), (int64_t)facet * FACET_TRIPLES + place, value);
}

// The stiffness between the side's start and its end, but for that of the bend.
SHARED real *side_block_at(View view, int facet, int side) {
    return OWN(view, shells.side_blocks) + 9 * (3 * (size_t)facet + side);
}

typedef struct {
    Vec3 forces[3];
    Mat3 blocks[3]; // only for an implicit step
} FacetForces;

SHARED void set_stretching(View view, State state, const OpenFacet *at, const Stretch *stretch,
                           FacetForces *sum) {
    UNROLLED
    for (int a = 0; a < 3; a++)
        sum->forces[a] = apply_transposed(strain_slopes(stretch->axes, corner_slope(&at->rest, a)),
                                          scale(-at->volume, stretch->stress));
    Vec3 felt = view.batch->implicit ? felt_stress(view, state, at, stretch) : vec3_zero();
    UNROLLED
    for (int side = 0; side < 3; side++)
        sum->blocks[side] = view.batch->implicit
                                ? stretching_block(stretch->axes, stretch->moduli, felt,
                                                   scale(at->volume, corner_slope(&at->rest, (side + 1) % 3)),
                                                   corner_slope(&at->rest, (side + 2) % 3))
                                : mat3_zero();
}

// The stiffness of the moments is indefinite, so only an exact tangent has it.
SHARED void add_bending(View view, State state, const OpenFacet *at, FacetForces *sum) {
    const Facet *facet = at->facet;
    FacetShape now = at->turns ? facet_shape(add(at->edges[0], facet_arm(facet, state.u, 1)),
                                             add(at->edges[1], facet_arm(facet, state.u, 2)))
                               : at->rest;
    Moment a = side_moment(view, facet, 0), b = side_moment(view, facet, 1), c = side_moment(view, facet, 2);
    Vec3 moments = vec3(a.now, b.now, c.now),
         tilting = tilting_moment(&now, add(moments, vec3(a.ahead, b.ahead, c.ahead)));
    UNROLLED
    for (int corner = 0; corner < 3; corner++)
        sum->forces[corner] = add(sum->forces[corner], tilting_force(&now, tilting, corner));
    if (!at->turns || !state.iterated || state.stands_in || compression_left_out(view, state) != 0)
        return;
    tilting = tilting_moment(&now, moments);
    UNROLLED
    for (int side = 0; side < 3; side++)
        sum->blocks[side] = mat3_add(sum->blocks[side], tilting_block(&now, moments, tilting, side));
}

// The forces -lead K v, of the sides' blocks.
SHARED void add_facet_lead(State state, const Facet *facet, FacetForces *sum) {
    UNROLLED
    for (int side = 0; side < 3; side++) {
        int from = (side + 1) % 3, to = (side + 2) % 3;
        Vec3 ahead = scale(state.lead, sub(load(state.v, facet->rows[to]), load(state.v, facet->rows[from])));
        sum->forces[from] = sub(sum->forces[from], apply(sum->blocks[side], ahead));
        sum->forces[to] = add(sum->forces[to], apply_transposed(sum->blocks[side], ahead));
    }
}

SHARED void evaluate_facet(View view, State state, const OpenFacet *at) {
    Stretch stretch = stretch_facet(view, state, at);
    Vec3 sums = scale(at->volume, vec3(stretch.energy, stretch.power, 0));
    FacetForces sum;
    set_stretching(view, state, at, &stretch, &sum);
    if (at->facet->use_count) {
        add_bending(view, state, at, &sum);
        sums = add(sums, load_bend(view, at->index).sums);
    }
    if (state.lead != 0)
        add_facet_lead(state, at->facet, &sum);
    leave_triple(view, at->index, FACET_SUMS, sums);
    UNROLLED
    for (int k = 0; k < 3; k++) {
        leave_triple(view, at->index, k, sum.forces[k]);
        if (view.batch->implicit)
            store_mat3(side_block_at(view, at->index, k), 1, sum.blocks[k]);
    }
}

SHARED void evaluate_facet_bundle(View view, State state, int bundle) {
    FOR_LANES (lane) {
        OpenFacet at;
        if (facet_open(view, bundle * LANES + lane, &at))
            evaluate_facet(view, state, &at);
    }
}

SHARED void evaluate_facets(View view, int bundle, int argument) {
    (void)argument;
    evaluate_facet_bundle(view, trial_state(view), bundle);
}

// These three find the true forces at the end of a linearised step.
SHARED State checked_state(View view) {
    State state = trial_state(view);
    state.lead = 0;
    return state;
}

SHARED void check_hinges(View view, int bundle, int argument) {
    (void)argument;
    fold_bundle(view, checked_state(view), bundle);
}

SHARED void check_bends(View view, int bundle, int argument) {
    (void)argument;
    bend_bundle(view, checked_state(view), bundle);
}

SHARED void check_facets(View view, int bundle, int argument) {
    (void)argument;
    evaluate_facet_bundle(view, checked_state(view), bundle);
}

// Leaves at each corner a stiffness that bounds the facet's in its plane. Damping goes by the moduli at rest.
SHARED void bound_facet(View view, Vector u, int index) {
    OpenFacet at;
    if (!facet_open(view, index, &at))
        return;
    Tangents h = gradient_on(&at, u), axes = deformed_axes(&at, 1, h);
    PlaneResponse response = plane_response(at.section, facet_strain(&at, h), true);
    Vec3 elastic =
             stretching_bounds(&at.rest, axes, response.moduli, at.turns ? response.stress : vec3_zero()),
         viscous = at.section->law.stiffness_damping > 0
                       ? stretching_bounds(&at.rest, axes, rest_moduli(at.section), vec3_zero())
                       : elastic;
    UNROLLED
    for (int a = 0; a < 3; a++)
        leave_triple(view, index, a,
                     vec3(at.volume * real_max(component(elastic, a), component(viscous, a)), 0, 0));
}

#endif
