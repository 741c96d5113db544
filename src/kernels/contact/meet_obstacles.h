// The candidates among the obstacles, of a piece of the outline or of a part of another obstacle.
#ifndef SINEW_KERNELS_CONTACT_MEET_OBSTACLES_H
#define SINEW_KERNELS_CONTACT_MEET_OBSTACLES_H

#include "kernels/contact/candidates.h"

// How far the owner's surface stands out from it.
SHARED double own_radius(View view, const Finding *finding) {
    return finding->piece >= 0      ? skin_of_piece(view, finding->piece)
           : finding->obstacle >= 0 ? obstacle_at(view, finding->obstacle)->radius
                                    : 0;
}

SHARED bool is_between_nodes(View view, int piece) {
    return piece >= 0 &&
           (view.batch->outline.pieces[piece].count > 1 || corner_point(view, piece, 0)->count > 1);
}

// Of one that is between nodes.
SHARED bool is_on_curved_face(const OutlinePiece *piece) {
    return piece->count == 1 || piece->bends[0] >= 0;
}

// Whether the obstacle is so round that the nodes alone nearly keep this piece out of it.
SHARED bool nodes_suffice(View view, int index, const Obstacle *obstacle) {
    if (!is_between_nodes(view, index))
        return false;
    const OutlinePiece *piece = view.batch->outline.pieces + index;
    return obstacle->is_plane || obstacle->radius > (is_on_curved_face(piece) ? 1 : 8) * piece->size;
}

// Such pieces may sink in a little, which leaves most of them idle. So may the points between nodes on any
// obstacle.
SHARED double allowance(View view, const Finding *finding, const Obstacle *obstacle) {
    if (!is_between_nodes(view, finding->piece))
        return 0;
    const OutlinePiece *piece = view.batch->outline.pieces + finding->piece;
    return nodes_suffice(view, finding->piece, obstacle) ? 0.004 * piece->size
           : piece->count == 1                           ? contact_band(obstacle, piece->size)
                                                         : 0;
}

// On a curved face, those that are not idle far outnumber its ways to move. Were they hard, nothing would
// settle their shares of the load, and the estimates would drift.
SHARED double slack_of(View view, const Finding *finding, const Candidate *candidate) {
    bool sinks =
        finding->piece >= 0 && nodes_suffice(view, finding->piece, obstacle_at(view, -1 - candidate->other));
    return sinks && is_on_curved_face(view.batch->outline.pieces + finding->piece) ? finding->near : 0;
}

// Of a box's or a mesh's true surface beyond the rounded one, along a normal that is not a triangle's own.
SHARED double proud_along(const Part *part, Simplex placed, Point normal) {
    Point own = triangle_normal(placed);
    return fabs(point_dot(own, normal)) > 0.9999 * point_norm(own) ? 0 : part->proud;
}

// The owner's way, as the obstacle sees it from either end of its own.
SHARED Extent extent_in_obstacle(View view, int index, const Path *own) {
    const Pose *end = pose_of(view, index, POSE_END);
    const Placement *clear = OWN(view, rigid.clear) + index;
    Simplex from = own->from, to = own->to;
    Simplex now = {place_to_obstacle(end, to.a), place_to_obstacle(end, to.b), place_to_obstacle(end, to.c),
                   3},
            lagging = {place_to_obstacle(end, from.a), place_to_obstacle(end, from.b),
                       place_to_obstacle(end, from.c), 3};
    Extent extent = extent_with_simplex(extent_of(now), lagging);
    if (!can_move(obstacle_at(view, index)))
        return extent;
    const Point corners[6] = {from.a, from.b, from.c, to.a, to.b, to.c};
    for (int k = 0; k < 6; k++)
        extent = extent_with(extent, place_before(clear, end->pivot, corners[k]));
    return extent;
}

SHARED double distance_to_branch(Extent extent, const Branch *branch) {
    Point apart = point_most(point_sub(extent.low, branch->high), point_sub(branch->low, extent.high));
    return apart.x <= 0 && apart.y <= 0 && apart.z <= 0 ? 0 : point_norm(point_most(apart, point(0, 0, 0)));
}

// In a round obstacle's dent, flat pieces stand out from the face that they stand for. They would bear the
// load in the nodes' place, and there are far more of them than the face has ways to move. The way to a sharp
// obstacle must go by the pieces.
SHARED double hollow_behind(View view, const Finding *finding, const Obstacle *obstacle,
                            const Candidate *candidate) {
    if (finding->piece < 0)
        return 0;
    double hollow = face_beyond_piece(view, finding->piece, candidate->closest.first, candidate->normal);
    return wide_min(wide_max(hollow, 0), obstacle->radius / 8);
}

SHARED void meet_part(View view, Finding *finding, int index, int part, const Path *own,
                      Candidate candidate) {
    const Part *shape = SKELETONS(view, parts) + part;
    double sunk = allowance(view, finding, obstacle_at(view, index)),
           kept = obstacle_at(view, index)->radius + own_radius(view, finding) - sunk;
    Path theirs = path_of_part(view, index, part);
    candidate.key = obstacle_key(index, part);
    if (!follow_pair(finding, own, &theirs, kept, sunk + shape->proud, &candidate))
        return;
    candidate.gap += hollow_behind(view, finding, obstacle_at(view, index), &candidate);
    judge_depth(finding, &candidate);
    finding->least_gap =
        wide_min(candidate.gap - sunk - proud_along(shape, theirs.to, candidate.normal), finding->least_gap);
    candidate.rolling = rolling_at(own->to, theirs.to, candidate.closest, kept);
    // At its rim, an edge or a vertex of it has this constraint.
    if (is_within(own->to, candidate.closest.first) || bore_load(finding, candidate.key))
        offer(view, finding, candidate);
}

SHARED void meet_skeleton(View view, Finding *finding, int index, const Path *own, Candidate candidate) {
    const Obstacle *obstacle = obstacle_at(view, index);
    double reach = obstacle->radius + own_radius(view, finding) + 2 * finding->near;
    Extent extent = extent_in_obstacle(view, index, own);
    Tree tree = obstacle->trees[own->to.count - 1];
    for (int at = tree.first; at < tree.end;) {
        const Branch *branch = SKELETONS(view, branches) + at;
        double beyond = distance_to_branch(extent, branch) - reach;
        at = beyond > 0 ? branch->next : at + 1;
        if (beyond > 0)
            finding->safe_distance = wide_min(beyond, finding->safe_distance);
        else if (branch->part >= 0)
            meet_part(view, finding, index, branch->part, own, candidate);
    }
}

// A half-space has no far side, so nothing need be followed.
SHARED void meet_plane(View view, Finding *finding, int index, Point place, Candidate candidate) {
    const Obstacle *obstacle = obstacle_at(view, index);
    const Pose *pose = pose_of(view, index, POSE_END);
    double gap = point_dot(obstacle->normal, place_to_obstacle(pose, place)) - obstacle->level -
                 own_radius(view, finding);
    candidate.key = obstacle_key(index, -1);
    candidate.gap = gap + allowance(view, finding, obstacle);
    candidate.closest.first = candidate.closest.second = weights(0, 0);
    candidate.normal = vector_to_scene(pose, obstacle->normal);
    candidate.surface = point_along(place, -candidate.gap, candidate.normal);
    finding->least_gap = wide_min(gap, finding->least_gap);
    finding->safe_distance = wide_min(gap - finding->near, finding->safe_distance);
    finding->deep |= candidate.gap < -finding->near;
    offer(view, finding, candidate);
}

SHARED bool is_tied_to(View view, int piece, const Obstacle *obstacle) {
    uint64_t ties = piece < 0 ? 0 : obstacle_ties(obstacle, view.batch->links.marks);
    return ties && (ties & piece_ties(view.batch->outline.pieces + piece, view.batch->outline.points,
                                      view.batch->surface.vertices, view.batch->links.marks));
}

SHARED void meet_obstacles(View view, Finding *finding, const Path *own) {
    for (int index = 0; index < view.batch->contact.obstacle_count; index++) {
        const Obstacle *obstacle = obstacle_at(view, index);
        if (is_tied_to(view, finding->piece, obstacle))
            continue;
        Candidate candidate = {
            0,          0,  0,           {{0, 0}, {0, 0}}, {0, 0, 0}, {0, 0, 0}, obstacle->friction,
            -1 - index, -1, no_rolling()};
        if (finding->obstacle >= 0) {
            if (!owns_meeting(obstacle_at(view, finding->obstacle), obstacle))
                continue;
            candidate.friction = wide_max(obstacle_at(view, finding->obstacle)->friction, candidate.friction);
        }
        if (!obstacle->is_plane)
            meet_skeleton(view, finding, index, own, candidate);
        else if (own->to.count == 1)
            meet_plane(view, finding, index, own->to.a, candidate);
    }
}

#endif
