// One owner's search for point constraints. Each pair is followed from the clear state towards the trial one,
// and is linearised where it is blocked, or else at the end of its way. The owner keeps the nearest few.
#ifndef SINEW_KERNELS_CONTACT_CANDIDATES_H
#define SINEW_KERNELS_CONTACT_CANDIDATES_H

#include "kernels/contact/broad_phase.h"
#include "kernels/contact/slots.h"

typedef struct {
    double key, gap;
    double rank; // the gap, but less for one that bears a load
    Closest closest;
    Point normal, surface; // the latter is where the owner's point would touch, at the step's end
    double friction;
    int other, primitive; // the latter is -1 for an obstacle
    Rolling rolling;
} Candidate;

// One owner's search.
typedef struct {
    int owner, slots, count;
    int piece;    // of the outline that the owner is, or -1
    int obstacle; // whose part the owner is, or -1
    double near;  // a gap below which a pair becomes a constraint
    double miss;  // how far below 0 a gap may be at a step's end
    Legacy old[POINT_SLOTS];
    Candidate best[POINT_SLOTS];
    double clear_share, least_gap;
    double safe_distance; // to every pair that was too far apart to count
    bool deep;
} Finding;

SHARED bool bore_load(const Finding *finding, double key) {
    bool bore = false;
    for (int k = 0; k < POINT_SLOTS; k++)
        bore |= finding->old[k].key == key && point_dot(finding->old[k].force, finding->old[k].force) > 0;
    return bore;
}

// A pair that has been a constraint stays one for the substep, so that a body which springs back meets it.
SHARED bool is_known(const Finding *finding, double key) {
    bool known = false;
    for (int k = 0; k < POINT_SLOTS; k++)
        known |= finding->old[k].key == key;
    return known;
}

// As when a vertex lies over the edge between two triangles.
SHARED bool is_same_constraint(const Candidate *a, const Candidate *b) {
    return a->other == b->other && point_dot(a->normal, b->normal) > 1 - 1e-12 &&
           fabs(a->closest.first.b - b->closest.first.b) + fabs(a->closest.first.c - b->closest.first.c) <
               1e-6;
}

// Whether the other side's closest point lies on this primitive too, as on an edge that the two share.
SHARED bool ends_on(View view, const Candidate *candidate, int primitive) {
    const Primitive *own = primitive_of(view, candidate->primitive);
    const int *theirs = primitive_of(view, primitive)->vertices;
    bool on = true;
    UNROLLED
    for (int k = 0; k < 3; k++)
        on &= weight_of(candidate->closest.second, k) < 1e-12 || own->vertices[k] == theirs[0] ||
              own->vertices[k] == theirs[1] || own->vertices[k] == theirs[2];
    return on;
}

// Where the distance is no local minimum, a constraint's plane cuts off places that are free. It would hook a
// point that slides over a ridge. One that bears a load has some grace, or a point on the ridge would rock.
SHARED bool makes_needless(View view, const Candidate *a, const Candidate *b) {
    if (is_same_constraint(a, b))
        return a->rank <= b->rank;
    return a->primitive >= 0 && a->gap <= b->rank && ends_on(view, b, a->primitive);
}

// The one pair's estimate goes to the other's.
SHARED void hand_over(Finding *finding, double from, double to) {
    int giver = -1, taker = -1;
    for (int k = 0; k < POINT_SLOTS; k++) {
        giver = finding->old[k].key == from ? k : giver;
        taker = finding->old[k].key == to ? k : taker;
    }
    if (giver < 0)
        return;
    finding->old[giver].key = taker < 0 ? to : 0;
    if (taker >= 0)
        finding->old[taker].force = point_add(finding->old[taker].force, finding->old[giver].force);
}

// Whether it adds anything to the best so far. Those that add nothing to it go.
SHARED bool weed(View view, Finding *finding, const Candidate *candidate) {
    for (int k = 0; k < finding->count; k++)
        if (makes_needless(view, &finding->best[k], candidate)) {
            if (finding->best[k].key != candidate->key)
                hand_over(finding, candidate->key, finding->best[k].key);
            return false;
        }
    for (int k = finding->count - 1; k >= 0; k--)
        if (makes_needless(view, candidate, &finding->best[k])) {
            hand_over(finding, finding->best[k].key, candidate->key);
            finding->best[k] = finding->best[--finding->count];
        }
    return true;
}

SHARED void offer(View view, Finding *finding, Candidate candidate) {
    if (!is_known(finding, candidate.key) && candidate.gap >= finding->near)
        return;
    candidate.rank = candidate.gap - (bore_load(finding, candidate.key) ? finding->near : 0);
    if (!weed(view, finding, &candidate))
        return;
    int worst = 0;
    for (int k = 1; k < finding->count; k++)
        worst = finding->best[k].rank > finding->best[worst].rank ? k : worst;
    if (finding->count < finding->slots)
        finding->best[finding->count++] = candidate;
    else if (candidate.rank < finding->best[worst].rank)
        finding->best[worst] = candidate;
}

// Follows a pair that must stay `kept` apart. False if it ends more than `margin` further apart than would
// make a constraint.
SHARED bool follow_pair(Finding *finding, const Path *own, const Path *other, double kept, double margin,
                        Candidate *candidate) {
    double reach = is_known(finding, candidate->key) ? (double)INFINITY : kept + finding->near + margin;
    Approach at = advance_pair(own, other, kept, reach);
    finding->clear_share = wide_min(at.share, finding->clear_share);
    finding->safe_distance = wide_min(at.distance - reach, finding->safe_distance);
    if (at.distance > reach)
        return false;
    Point end = place_on(other->to, at.closest.second);
    candidate->gap = point_dot(at.normal, point_sub(place_on(own->to, at.closest.first), end)) - kept;
    candidate->closest = at.closest;
    candidate->normal = at.normal;
    candidate->surface = point_along(end, kept, at.normal);
    finding->deep |= at.share < 1;
    return at.distance > 0;
}

SHARED void judge_depth(Finding *finding, const Candidate *candidate) {
    finding->deep |= candidate->gap < -finding->miss;
}

#endif
