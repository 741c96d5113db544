// The candidates of a body's vertex or edge among the other primitives.
#ifndef SINEW_KERNELS_CONTACT_MEET_BODIES_H
#define SINEW_KERNELS_CONTACT_MEET_BODIES_H

#include "kernels/contact/candidates.h"

SHARED bool share_a_vertex(const Primitive *a, const Primitive *b) {
    bool shared = false;
    UNROLLED
    for (int k = 0; k < 9; k++)
        shared |= a->vertices[k / 3] == b->vertices[k % 3];
    return shared;
}

// Of two edges the finer owns their constraint, since the coarser may cross many.
SHARED bool owns_pair(View view, int edge, int other) {
    double own = inset_of(view, edge), theirs = inset_of(view, other);
    return own < theirs || (own == theirs && edge < other);
}

// Of a solid's surface at a place on the primitive, in the clear state; or 0 for a sheet or a line.
SHARED Point outward_at(View view, int primitive, Weights at) {
    const VertexPlace *clear = OWN(view, surface.clear);
    return unit_or_zero(point_sub(place_on(simplex_in(clear, primitive_of(view, primitive), false), at),
                                  place_on(simplex_in(clear, primitive_of(view, primitive), true), at)));
}

// A trial state that is deep in another body has passed its near side with many primitives, of its own flanks
// and back too. Closing all those would crush it, so a pair waits until the clear state has brought it near.
SHARED bool must_wait(View view, const Finding *finding, const Path *own, const Path *theirs,
                      const Candidate *candidate) {
    Point first = outward_at(view, finding->owner, candidate->closest.first),
          second = outward_at(view, candidate->primitive, candidate->closest.second);
    bool faces = (point_dot(first, first) == 0 || point_dot(first, candidate->normal) < -0.5) &&
                 (point_dot(second, second) == 0 || point_dot(second, candidate->normal) > 0.5);
    return !faces && approach_at(own, theirs, 0).distance >
                         depths_of(view, finding->owner, candidate->primitive) +
                             skin_of(view, finding->owner).outer + skin_of(view, candidate->primitive).outer;
}

SHARED void meet_primitive(View view, Finding *finding, int other) {
    int owner = finding->owner;
    BodyPair pair = body_pair(view, body_of(view, owner), body_of(view, other));
    bool sunk = start_sunk(view, owner, other);
    Path own = path_of(view, owner, sunk), theirs = path_of(view, other, sunk);
    Candidate candidate = {
        1.0 + other,          0,     0,           {{0, 0}, {0, 0}}, {0, 0, 0}, {0, 0, 0}, pair.friction,
        body_of(view, other), other, no_rolling()};
    if (pair.ignored || are_tied(view, owner, other) ||
        !follow_pair(finding, &own, &theirs, kept_between(view, owner, other), 0, &candidate))
        return;
    judge_depth(finding, &candidate);
    bool has_line = vertex_of(view, primitive_of(view, owner)->vertices[0])->dimension == 1 ||
                    vertex_of(view, primitive_of(view, other)->vertices[0])->dimension == 1;
    // An edge's end belongs to its vertex, if that has triangles to meet.
    bool is_own =
        own.to.count == 1 || has_line ||
        (is_within(own.to, candidate.closest.first) && is_within(theirs.to, candidate.closest.second));
    if (is_known(finding, candidate.key) || (is_own && !must_wait(view, finding, &own, &theirs, &candidate)))
        offer(view, finding, candidate);
}

// Whether the owner may have a new constraint with it.
SHARED bool is_stranger(View view, const Finding *finding, int other) {
    const Primitive *primitive = primitive_of(view, finding->owner);
    return (primitive->count == 1 || owns_pair(view, finding->owner, other)) &&
           !share_a_vertex(primitive, primitive_of(view, other)) && !is_known(finding, 1.0 + other);
}

// Those that it knows come first.
SHARED void meet_bodies(View view, Finding *finding) {
    NearList near;
    near.count = 0;
    for (int k = 0; k < POINT_SLOTS; k++)
        if (finding->old[k].key > 0)
            near.primitives[near.count++] = (int)finding->old[k].key - 1;
    TreeSearch search =
        search_leaves(view, moving_box(view, finding->owner), primitive_of(view, finding->owner)->count == 1);
    for (;;) {
        for (int i = 0; i < near.count; i++)
            meet_primitive(view, finding, near.primitives[i]);
        if (!search.goes_on)
            return;
        collect_near(view, &search, &near);
        SIFT(&near, other, is_stranger(view, finding, other));
    }
}

#endif
