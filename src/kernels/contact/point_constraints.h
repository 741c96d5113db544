// Point constraints keep a vertex from a triangle, an edge from an edge, and a body or an obstacle from an
// obstacle.
//
// All of the search is inlined. As nested calls, nvcc 13.0's code for sm_90 gave a wrong clear share in step
// 14 of scenes/benchmarks/pile.yaml, so after a change compare that scene's digest between the devices.
#ifndef SINEW_KERNELS_CONTACT_POINT_CONSTRAINTS_H
#define SINEW_KERNELS_CONTACT_POINT_CONSTRAINTS_H

#include "kernels/contact/meet_bodies.h"
#include "kernels/contact/meet_obstacles.h"

// The estimate of the same pair, or else of one that has gone and pushed the same way: a vertex keeps its
// load as it slides from one triangle to the next.
SHARED Legacy inheritance(Finding *finding, const Candidate *candidate) {
    int heir = -1;
    double best = 0;
    for (int k = 0; k < POINT_SLOTS; k++) {
        if (finding->old[k].key == candidate->key)
            return finding->old[k];
        bool gone = finding->old[k].key != 0;
        for (int i = 0; i < finding->count; i++)
            gone &= finding->best[i].key != finding->old[k].key;
        double along = gone ? point_dot(unit_or_zero(finding->old[k].force), candidate->normal) : 0;
        heir = along > best ? k : heir;
        best = wide_max(along, best);
    }
    Legacy legacy = {0, {0, 0, 0}};
    if (heir >= 0) {
        legacy = finding->old[heir];
        finding->old[heir].key = 0;
    }
    legacy.key = candidate->key;
    return legacy;
}

SHARED int add_members(const Primitive *primitive, Weights at, double sign, ConstraintMember *members,
                       int count) {
    for (int k = 0; k < primitive->count; k++) {
        ConstraintMember member = {primitive->vertices[k], sign * weight_of(at, k)};
        members[count++] = member;
    }
    return count;
}

SHARED int add_piece_members(View view, int piece, Weights at, ConstraintMember *members) {
    int count = 0;
    for (int corner = 0; corner < view.batch->outline.pieces[piece].count; corner++) {
        const OutlinePoint *blend = corner_point(view, piece, corner);
        ROLLED
        for (int k = 0; k < blend->count; k++) {
            int i = 0;
            while (i < count && members[i].vertex != blend->vertices[k])
                i++;
            ConstraintMember member = {blend->vertices[k],
                                       (i < count ? members[i].weight : 0) +
                                           weight_of(at, corner) * share_in_point(blend, k)};
            members[i] = member;
            count += i == count;
        }
    }
    return count;
}

// A body, or -1 less an obstacle.
SHARED int owning_side(View view, const Finding *finding) {
    return finding->piece >= 0 ? vertex_of(view, corner_point(view, finding->piece, 0)->vertices[0])->body
           : finding->obstacle >= 0 ? -1 - finding->obstacle
                                    : body_of(view, finding->owner);
}

// The side is an obstacle, which touches at `place`. A free one's turn moves its skeleton along an arc, of
// which the arm shows only the tangent. Its surface beyond that rolls, and has no such lag.
SHARED void add_obstacle_side(View view, Constraint *c, int side, Point place) {
    int index = -1 - side_of(c, side);
    double sign = side ? -1 : 1;
    const Freedom *freedom = freedom_of(view, -1 - index);
    c->arms[side] = point_sub(place, centre_of(view, index));
    if (!freedom) {
        c->drive = point_along(c->drive, -sign, carried_to(view, index, place));
        return;
    }
    Point skeleton = point_along(place, sign * obstacle_at(view, index)->radius, c->law.normal);
    c->unseen =
        point_along(c->unseen, sign,
                    point_sub(carried_to(view, index, skeleton),
                              move_at_arm(view, freedom, point_sub(skeleton, centre_of(view, index)))));
}

SHARED void write_point_constraint(View view, Finding *finding, const Path *own, int k) {
    const Candidate *found = &finding->best[k];
    int slot = slot_of(view, finding->owner, k);
    Constraint *c = constraint_of(view, slot);
    ConstraintMember *members = members_of(view, slot);
    c->law.normal = found->normal;
    c->friction = found->friction;
    c->body = owning_side(view, finding);
    c->piece = finding->piece;
    c->band = finding->piece < 0 ? finding->near / 2
                                 : contact_band(obstacle_at(view, -1 - found->other),
                                                view.batch->outline.pieces[finding->piece].size);
    c->other = found->other;
    c->area = 0;
    c->rolling = found->rolling;
    c->drive = c->unseen = point(0, 0, 0);
    c->members = 0;
    double radius = own_radius(view, finding);
    if (c->piece >= 0)
        c->members = add_piece_members(view, c->piece, found->closest.first, members);
    else if (c->body >= 0)
        c->members = add_members(primitive_of(view, finding->owner), found->closest.first, 1, members, 0);
    else
        add_obstacle_side(view, c, 0,
                          point_along(place_on(own->to, found->closest.first), -radius, found->normal));
    if (c->other >= 0)
        c->members =
            add_members(primitive_of(view, found->primitive), found->closest.second, -1, members, c->members);
    else
        add_obstacle_side(view, c, 1, point_along(found->surface, -radius, found->normal));
    c->base = found->gap - point_dot(c->law.normal, move_of_free_sides(view, c));
    for (int i = 0; i < c->members; i++) { // cores are where the rows are now, not where they are predicted
        Point u = found->primitive < 0 ? trial_displacement(view, members[i].vertex)
                                       : displacement_of_row(view, vertex_of(view, members[i].vertex)->row);
        c->base -= members[i].weight * point_dot(c->law.normal, u);
    }
    open_constraint(view, slot, inheritance(finding, found), slack_of(view, finding, found));
}

SHARED void recall_constraints(View view, Finding *finding) {
    const Legacy none = {0, {0, 0, 0}};
    for (int k = 0; k < POINT_SLOTS; k++) {
        finding->old[k] = k < finding->slots ? legacy_of(view, slot_of(view, finding->owner, k)) : none;
        if (begins(view) && point_dot(finding->old[k].force, finding->old[k].force) == 0)
            finding->old[k].key = 0;
    }
}

// Returns the owner's way.
SHARED Path open_search(View view, Finding *finding) {
    finding->piece = piece_of_owner(view, finding->owner);
    finding->slots = point_slot_count(view, finding->owner);
    finding->obstacle = -1;
    recall_constraints(view, finding);
    if (finding->piece >= 0) {
        finding->near = 2 * BAND_SHARE * view.batch->outline.pieces[finding->piece].size;
        return path_of_piece(view, finding->piece);
    }
    if (finding->owner < view.batch->constraints.first_piece) {
        finding->near = inset_of(view, finding->owner) / 4;
        return path_of(view, finding->owner, false);
    }
    OwnedPart owned = OWN(view, rigid.owned_parts)[finding->owner - view.batch->constraints.first_part];
    finding->obstacle = owned.obstacle;
    finding->near = obstacle_at(view, owned.obstacle)->tolerance;
    return path_of_part(view, owned.obstacle, owned.part);
}

// A quarter of the distance that a core keeps, which for a shell goes by its thickness. Explicit steps only
// stop what has sunk in from sinking further, so there a shell would stay that deep.
SHARED double allowed_miss(View view, const Finding *finding) {
    if (!view.batch->implicit || finding->obstacle >= 0)
        return finding->near;
    double kept =
        finding->piece >= 0 ? skin_of_piece(view, finding->piece) : 2 * skin_of(view, finding->owner).own;
    return wide_max(kept / 4, finding->near);
}

SHARED void search_owner(View view, Finding *finding) {
    Path own = open_search(view, finding);
    finding->miss = allowed_miss(view, finding);
    if (finding->owner < view.batch->constraints.first_piece)
        meet_bodies(view, finding);
    else
        meet_obstacles(view, finding, &own);
    for (int k = 0; k < finding->slots && !view.control->contact.frozen; k++)
        if (k < finding->count)
            write_point_constraint(view, finding, &own, k);
        else
            multiplier_of(view, slot_of(view, finding->owner, k))->key = 0;
    if (finding->piece < 0)
        return;
    FOR_CONSTRAINTS (view, finding->owner, slot)
        finding->safe_distance = 0;
    OWN(view, outline.safe_distances)[finding->piece] = finding->safe_distance;
}

SHARED bool needs_search(View view, int owner) {
    if (piece_of_owner(view, owner) >= 0)
        use_up_safe_distance(view, piece_of_owner(view, owner));
    return owner < view.batch->constraints.first_part + OWN(view, scene.settings)->owned_part_count &&
           !is_idle(view, owner);
}

// Returns the first of its owners that is too deep in something, or infinity.
SHARED double search_bundle(View view, int bundle) {
    double shares[LANE_SLOTS], gaps[LANE_SLOTS], deep[LANE_SLOTS];
    FOR_LANES (lane) {
        Finding finding;
        finding.owner = bundle * LANES + lane;
        finding.count = 0;
        finding.clear_share = 1;
        finding.least_gap = 0;
        finding.safe_distance = (double)INFINITY;
        finding.deep = false;
        if (needs_search(view, finding.owner))
            search_owner(view, &finding);
        shares[SLOT(lane)] = finding.clear_share;
        gaps[SLOT(lane)] = finding.least_gap;
        deep[SLOT(lane)] = finding.deep ? (double)finding.owner : (double)INFINITY;
    }
    double deep_owner = lanes_least(deep);
    publish(partials_of(view, TOTAL_CLEAR_SHARE) + bundle, lanes_least(shares));
    publish(partials_of(view, TOTAL_LEAST_GAP) + bundle, lanes_least(gaps));
    publish(partials_of(view, TOTAL_DEEP_OWNER) + bundle, deep_owner);
    return deep_owner;
}

SHARED void find_point_constraints(View view, int bundle, int argument) {
    (void)argument;
    search_bundle(view, bundle);
}

#endif
