// The links' couplings: the spring on each one's measure, and the stiffness across each span of a taut cable.
// A cavity's pressure has its own in the matrix's entries, as any pressure does.
#ifndef SINEW_KERNELS_LINKS_LINK_STIFFNESS_H
#define SINEW_KERNELS_LINKS_LINK_STIFFNESS_H

#include "kernels/links/links.h"

SHARED void set_stiffness(View view, int coupling, Mat3 block, double number) {
    real *at = OWN(view, couplings.stiffness) + (size_t)coupling * COUPLING_STIFFNESS_REALS;
    store_mat3(at, 1, block);
    at[9] = (real)number;
}

// Gives the members from `member` on the point's shares of a weight, and returns the next.
SHARED int weigh_point(View view, int index, Point vector, double number, int member) {
    const LinkPoint *at = view.batch->links.points + index;
    for (int i = at->first; i < at->end; i++) {
        double share = view.batch->links.shares[i].share;
        Pair weight = {narrowed(point_scale(share, vector)), (real)(share * number)};
        store_pair(OWN(view, couplings.weights), member++, weight);
    }
    return member;
}

SHARED int first_member(View view, int coupling) {
    return OWN(view, couplings.member_start)[coupling];
}

// The spans' stiffness nearly cancels that of the stress which the cable causes, so it goes when that does.
SHARED double matrix_tension(View view, int index) {
    const Link *link = link_of(view, index);
    if (!link->follows || view.control->newton.tangent.stands_in)
        return 0;
    return view.control->rates.displacement *
           (link->by_force ? given_tension(view, link, view.control->newton.pressure_time)
                           : link_estimate(view, index)->x);
}

SHARED void assemble_cable(View view, int index) {
    const Link *link = link_of(view, index);
    const Point none = {0, 0, 0};
    Vector u = VECTOR(view, state.u);
    int member = first_member(view, link->coupling);
    for (int i = link->first; i < link->end; i++)
        member = weigh_point(view, i, cable_pull(view, link, i, u), 0, member);
    set_stiffness(view, link->coupling, mat3_zero(),
                  link->by_force || link_state(view, index)->slack ? 0 : link_penalty(view, index));
    for (int i = link->first; i + 1 < link->end; i++) {
        member = weigh_point(view, i + 1, none, 1, weigh_point(view, i, none, -1, member));
        set_stiffness(view, link->coupling + 1 + i - link->first,
                      span_stiffness(span_after(view, link, i, u), matrix_tension(view, index)), 0);
    }
}

SHARED void assemble_tie(View view, int index) {
    const Link *link = link_of(view, index);
    double k = link_penalty(view, index);
    Vec3 diagonal = narrowed(along_axes(link->axes, point(k, k, k)));
    int end = weigh_point(view, link->first, point(0, 0, 0), 1, first_member(view, link->coupling));
    if (link->obstacle) {
        Pair turn = {narrowed(lever_of(view, link).arm), 0};
        store_pair(OWN(view, couplings.weights), end - 1, turn);
    }
    set_stiffness(view, link->coupling,
                  mat3(vec3(diagonal.x, 0, 0), vec3(0, diagonal.y, 0), vec3(0, 0, diagonal.z)), 0);
}

SHARED void assemble_links(View view, int bundle, int argument) {
    (void)argument;
    FOR_LINKS (view, bundle, index) {
        const Link *link = link_of(view, index);
        if (link->kind == LINK_CABLE)
            assemble_cable(view, index);
        else if (link->kind == LINK_TIE)
            assemble_tie(view, index);
        else
            set_stiffness(view, link->coupling, mat3_zero(), link_penalty(view, index));
    }
}

// The force of the cavity's unit pressure on the row, which is the gradient of its volume.
SHARED Vec3 wall_gradient(View view, const Link *link, int row) {
    Vec3 sum = vec3_zero();
    for (const Attachment *at = first_attachment(view, OWN(view, scene.tags)[row]); at;
         at = next_attachment(at))
        if (at->kind == ATTACH_PRESSURE && at->source == link->load)
            sum = add(sum, face_push(view, at, VECTOR(view, state.u), link->follows));
    return scale((real)OWN(view, attached.loads)[link->load].pressure, sum);
}

SHARED void weigh_cavities(View view, int index, int argument) {
    (void)argument;
    const Link *link = link_of(view, index);
    if (link->kind != LINK_CAVITY)
        return;
    FOR_LANES (lane)
        for (int member = first_member(view, link->coupling) + lane;
             member < first_member(view, link->coupling + 1); member += LANES) {
            Pair weight = {wall_gradient(view, link, OWN(view, couplings.members)[member].row), 0};
            store_pair(OWN(view, couplings.weights), member, weight);
        }
}

#endif
