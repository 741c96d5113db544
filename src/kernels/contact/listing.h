// Lists the constraints as couplings, after the fixed ones and in the order of their owners.
#ifndef SINEW_KERNELS_CONTACT_LISTING_H
#define SINEW_KERNELS_CONTACT_LISTING_H

#include "kernels/contact/slots.h"
#include "kernels/linear/coupling_index.h"

SHARED int *bundle_starts(View view, bool of_members) {
    return OWN(view, constraints.starts) + of_members * view.batch->constraints.bundles;
}

// A free obstacle has two rows in it.
SHARED int row_count_of(View view, const Constraint *c) {
    return c->members + 2 * ((freedom_of(view, c->body) != NULL) + (freedom_of(view, c->other) != NULL));
}

// Leaves in each lane the counts of the lanes before it, and returns those of all.
SHARED CouplingCount scan_owners(View view, int bundle, int *couplings, int *members) {
    FOR_LANES (lane) {
        int owner = bundle * LANES + lane;
        couplings[SLOT(lane)] = members[SLOT(lane)] = 0;
        if (is_idle(view, owner))
            continue;
        FOR_CONSTRAINTS (view, owner, slot) {
            couplings[SLOT(lane)]++;
            members[SLOT(lane)] += row_count_of(view, constraint_of(view, slot));
        }
    }
    CouplingCount count = {lanes_scan(couplings), lanes_scan(members)};
    return count;
}

SHARED void count_constraints(View view, int bundle, int argument) {
    (void)argument;
    int couplings[LANE_SLOTS], members[LANE_SLOTS];
    CouplingCount count = scan_owners(view, bundle, couplings, members);
    if (!lanes_leader())
        return;
    bundle_starts(view, false)[bundle] = count.couplings;
    bundle_starts(view, true)[bundle] = count.members;
}

SHARED void place_constraints(View view, int item, int argument) {
    (void)item, (void)argument;
    int bundles = view.batch->constraints.bundles;
    CouplingCount count = {view.batch->couplings.fixed + scan_counts(bundle_starts(view, false), bundles),
                           view.batch->couplings.fixed_members +
                               scan_counts(bundle_starts(view, true), bundles)};
    if (lanes_leader())
        *OWN(view, couplings.count) = count;
}

SHARED void list_member(View view, int coupling, int member, int row, Point arm, double share) {
    CouplingMember ends = {row, coupling, 0};
    Pair weight = {narrowed(arm), (real)share};
    OWN(view, couplings.members)[member] = ends;
    store_pair(OWN(view, couplings.weights), member, weight);
}

// Returns where the next coupling's members start.
SHARED int list_constraint(View view, int slot, int coupling, int member) {
    const Constraint *c = constraint_of(view, slot);
    const ConstraintMember *members = members_of(view, slot);
    for (int i = 0; i < c->members; i++)
        list_member(view, coupling, member++, vertex_of(view, members[i].vertex)->row, point(0, 0, 0),
                    members[i].weight);
    for (int side = 0; side < 2; side++) {
        const Freedom *freedom = freedom_of(view, side_of(c, side));
        if (!freedom)
            continue;
        double sign = side ? -1 : 1;
        list_member(view, coupling, member++, freedom->row, point(0, 0, 0), sign);
        list_member(view, coupling, member++, freedom->row + LANES,
                    point_scale(-sign / freedom->gyration, c->arms[side]), 0);
    }
    OWN(view, couplings.member_start)[coupling + 1] = member;
    OWN(view, constraints.listed)[coupling] = slot;
    return member;
}

// Face constraints are the wide ones, and their owners come first. -1 if there are none.
SHARED int last_bundle_with_faces(View view) {
    return view.batch->surface.meeting_faces ? (view.batch->surface.meeting_vertices - 1) / LANES : -1;
}

SHARED void list_constraints(View view, int bundle, int argument) {
    (void)argument;
    if (couplings_overflow(view))
        return;
    int couplings[LANE_SLOTS], members[LANE_SLOTS];
    CouplingCount count = scan_owners(view, bundle, couplings, members);
    if (bundle == last_bundle_with_faces(view) && lanes_leader())
        *OWN(view, couplings.wide) =
            view.batch->couplings.fixed + bundle_starts(view, false)[bundle] + count.couplings;
    FOR_LANES (lane) {
        int owner = bundle * LANES + lane,
            coupling =
                view.batch->couplings.fixed + bundle_starts(view, false)[bundle] + couplings[SLOT(lane)],
            member =
                view.batch->couplings.fixed_members + bundle_starts(view, true)[bundle] + members[SLOT(lane)];
        if (!is_idle(view, owner))
            FOR_CONSTRAINTS (view, owner, slot)
                member = list_constraint(view, slot, coupling++, member);
    }
}

// The slot of a coupling, or -1 if it is no constraint.
SHARED int listed_slot(View view, int coupling) {
    bool listed = coupling >= view.batch->couplings.fixed && coupling < coupling_count(view).couplings;
    return listed ? OWN(view, constraints.listed)[coupling] : -1;
}

#endif
