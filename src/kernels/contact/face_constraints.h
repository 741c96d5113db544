// Face constraints carry the load between solids: the mortar method of Puso and Laursen (2004). Each corner
// node of the finer body has one for each body that it faces. Its gap is the mean over the faces around it,
// weighted by its linear shape function, and integrated exactly over their overlaps with the other's faces.
#ifndef SINEW_KERNELS_CONTACT_FACE_CONSTRAINTS_H
#define SINEW_KERNELS_CONTACT_FACE_CONSTRAINTS_H

#include "kernels/contact/overlaps.h"

// Of a node's share of the surface. A sliver at the far side of its faces only repeats its neighbours'
// constraints. One that bears a load may shrink to a quarter of this, so that it does not come and go.
#define LEAST_COVER 0.04

// One vertex's integrals, for each body that it faces.
typedef struct {
    int vertex;
    double whole; // of its shape function over all its faces
    Rolls rolls;
    struct {
        double area;
        Point normal;
    } sums[FACE_SLOTS];
} Mortar;

SHARED void merge_member(View view, ConstraintMember member, ConstraintMember *members, Roll *roll) {
    int before = roll->count, i = enrol(roll, member.vertex, view.batch->constraints.face_members);
    if (i >= 0 && i == before)
        members[i] = member;
    else if (i >= 0)
        add_unawaited(&members[i].weight, member.weight);
}

SHARED void add_overlap(View view, Mortar *mortar, int face, int nth, int corner) {
    const FaceOverlap *overlap = overlap_at(view, face, nth);
    int count = overlap->members,
        k = count && overlap->areas[corner] > 0 ? roll_for(&mortar->rolls, overlap->other) : -1;
    if (k < 0)
        return;
    mortar->sums[k].area += overlap->areas[corner];
    mortar->sums[k].normal = point_add(mortar->sums[k].normal, overlap->normals[corner]);
    if (count < 0)
        mortar->rolls.of[k].count = -1;
    const OverlapMember *from = overlap_members(view, face, nth);
    ConstraintMember *members = members_of(view, slot_of(view, mortar->vertex, POINT_SLOTS + k));
    for (int first = 0; first < count; first += MEMBERS_AT_ONCE) {
        ConstraintMember some[MEMBERS_AT_ONCE];
        UNROLLED
        for (int i = 0; i < MEMBERS_AT_ONCE; i++) {
            const OverlapMember *at = from + (first + i < count ? first + i : first);
            some[i].vertex = at->vertex, some[i].weight = at->weights[corner];
        }
        UNROLLED
        for (int i = 0; i < MEMBERS_AT_ONCE; i++)
            if (first + i < count)
                merge_member(view, some[i], members, mortar->rolls.of + k);
    }
}

SHARED void integrate_face(View view, Mortar *mortar, int index, int corner) {
    const SurfaceFace *face = view.batch->surface.faces + index;
    for (int triangle = face->first; triangle < face->end; triangle++) {
        Simplex own = simplex_in(OWN(view, surface.clear), primitive_of(view, triangle), false);
        mortar->whole += point_norm(triangle_normal(own)) / 2 / face_corner_count(face->type);
    }
    for (int nth = 0; nth < FACE_SLOTS; nth++)
        add_overlap(view, mortar, index, nth, corner);
}

SHARED void integrate_star(View view, Mortar *mortar) {
    const int *start = view.batch->surface.star_start + mortar->vertex;
    for (int i = start[0], last = -1; i < start[1]; i++) {
        int index = primitive_of(view, view.batch->surface.stars[i])->face;
        const SurfaceFace *face = view.batch->surface.faces + index;
        int corner = 0;
        while (corner < face_corner_count(face->type) && face->vertices[corner] != mortar->vertex)
            corner++;
        if (corner < face_corner_count(face->type) && index != last)
            integrate_face(view, mortar, index, corner);
        last = index;
    }
}

SHARED void write_face_constraint(View view, const Mortar *mortar, int k, Legacy legacy) {
    int slot = slot_of(view, mortar->vertex, POINT_SLOTS + k);
    const SurfaceVertex *vertex = vertex_of(view, mortar->vertex);
    Constraint *c = constraint_of(view, slot);
    ConstraintMember *members = members_of(view, slot);
    c->law.normal = unit_or_zero(mortar->sums[k].normal);
    c->body = vertex->body;
    c->other = mortar->rolls.others[k];
    c->friction = body_pair(view, c->body, c->other).friction;
    c->area = mortar->sums[k].area;
    c->members = mortar->rolls.of[k].count;
    c->drive = c->unseen = point(0, 0, 0);
    double sum = 0, base = 0;
    Point origin = vertex_of(view, members[0].vertex)->place, normal = c->law.normal;
    OVERLAPPED
    for (int i = 1; i < mortar->rolls.of[k].count; i++) {
        Point arm = point_sub(vertex_of(view, members[i].vertex)->place, origin);
        base += members[i].weight * point_dot(normal, arm);
    }
    OVERLAPPED
    for (int i = 1; i < mortar->rolls.of[k].count; i++)
        sum += members[i].weight /= mortar->sums[k].area;
    c->base = base / c->area;
    members[0].weight = -sum; // so that no rounding of the shapes lets a translation open the gap
    for (int i = 0; view.batch->surface.recesses && i < c->members; i++)
        c->base += members[i].weight * point_dot(c->law.normal, recess_of(view, members[i].vertex, 0));
    c->rolling = no_rolling();
    c->piece = -1;
    c->band = vertex->inset / 8;
    open_constraint(view, slot, legacy, 0);
}

SHARED void renew_vertex(View view, int vertex) {
    Legacy old[FACE_SLOTS];
    for (int k = 0; k < FACE_SLOTS; k++) {
        int slot = slot_of(view, vertex, POINT_SLOTS + k);
        old[k] = legacy_of(view, slot);
        multiplier_of(view, slot)->key = 0;
    }
    Mortar mortar;
    mortar.vertex = vertex;
    mortar.rolls.count = 0;
    mortar.whole = 0;
    memset(mortar.sums, 0, sizeof mortar.sums);
    integrate_star(view, &mortar);
    for (int k = 0; k < mortar.rolls.count; k++) {
        Legacy legacy = {1.0 + mortar.rolls.others[k], {0, 0, 0}};
        for (int i = 0; i < FACE_SLOTS; i++)
            legacy = old[i].key == legacy.key ? old[i] : legacy;
        bool loaded = point_dot(legacy.force, legacy.force) > 0;
        if (mortar.rolls.of[k].count > 0 &&
            mortar.sums[k].area > (loaded ? LEAST_COVER / 4 : LEAST_COVER) * mortar.whole)
            write_face_constraint(view, &mortar, k, legacy);
    }
}

SHARED void renew_estimates(View view, int vertex) {
    for (int k = 0; k < FACE_SLOTS; k++) {
        int slot = slot_of(view, vertex, POINT_SLOTS + k);
        if (multiplier_of(view, slot)->key != 0)
            take_estimate(view, slot, legacy_of(view, slot), false);
    }
}

// Of `count` vertices from the first, with a lane for each.
SHARED void renew_faces(View view, int first, int count) {
    FOR_LANES (lane) {
        int vertex = first + lane;
        if (lane >= count || vertex >= view.batch->surface.meeting_vertices)
            continue;
        if (keeps_overlaps(view))
            renew_estimates(view, vertex);
        else
            renew_vertex(view, vertex);
    }
}

SHARED void find_face_constraints(View view, int item, int argument) {
    (void)argument;
    renew_faces(view, item * view.batch->surface.vertices_an_item, view.batch->surface.vertices_an_item);
}

#endif
