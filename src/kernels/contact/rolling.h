// An edge or a triangle that tilts on a round obstacle touches it at another point, which resists the tilt
// with push x radius. On soft tissue that is more than the body's own stiffness, so the matrix needs it.
#ifndef SINEW_KERNELS_CONTACT_ROLLING_H
#define SINEW_KERNELS_CONTACT_ROLLING_H

#include "kernels/contact/listing.h"
#include "kernels/linear/entries.h"

SHARED double share_of_vertex(const OutlinePoint *blend, int vertex) {
    double share = 0;
    for (int k = 0; k < blend->count; k++)
        share += blend->vertices[k] == vertex ? share_in_point(blend, k) : 0;
    return share;
}

// Between two of the constraint's members.
SHARED double rolling_of_members(View view, const Constraint *c, int first, int second) {
    int corners = view.batch->outline.pieces[c->piece].count;
    double own[3], theirs[3], sum = 0;
    UNROLLED
    for (int k = 0; k < 3; k++) {
        own[k] = k < corners ? share_of_vertex(corner_point(view, c->piece, k), first) : 0;
        theirs[k] = k < corners ? share_of_vertex(corner_point(view, c->piece, k), second) : 0;
    }
    UNROLLED
    for (int k = 0; k < 9; k++)
        sum += own[k / 3] * rolling_between(c->rolling, k / 3, k % 3) * theirs[k % 3];
    return sum;
}

// Of one of the row's constraints, with another row.
SHARED Mat3 add_rolling(View view, int place, int other_row, Mat3 sum) {
    int coupling = row_member_at(view, place).coupling, slot = listed_slot(view, coupling), other = -1;
    if (slot < 0 || constraint_of(view, slot)->rolling.bb + constraint_of(view, slot)->rolling.cc == 0)
        return sum;
    const Constraint *c = constraint_of(view, slot);
    double push =
        (view.control->trapezoidal ? 2 : 1) * point_dot(multiplier_of(view, slot)->force, c->law.normal);
    if (c->piece < 0 || push <= 0)
        return sum;
    int first = OWN(view, couplings.member_start)[coupling],
        own = OWN(view, couplings.row_members)[place] - first;
    for (int k = 0; k < c->members; k++)
        other = OWN(view, couplings.members)[first + k].row == other_row ? k : other;
    if (own >= c->members || other < 0 || other == own)
        return sum;
    const ConstraintMember *members = members_of(view, slot);
    double stiffness = push * rolling_of_members(view, c, members[own].vertex, members[other].vertex);
    return add_outer(sum, scale((real)stiffness, narrowed(c->law.normal)), narrowed(c->law.normal));
}

// Not a part of assemble_blocks, so that other scenes do not pay for it. Frozen constraints keep their
// points.
SHARED void assemble_rolling(View view, int rank, int argument) {
    (void)argument;
    int slice = view.batch->mesh.rank_slice[rank];
    const int *start = OWN(view, couplings.row_start) + slice * LANES;
    if (view.control->contact.frozen || start[0] == start[LANES])
        return;
    FOR_LANES (lane) {
        if (start[lane] == start[lane + 1] ||
            rank - view.batch->mesh.rank_start[slice] >= view.batch->mesh.row_length[slice * LANES + lane])
            continue;
        Mat3 sum = mat3_zero();
        FOR_ROW_MEMBERS (view, slice * LANES + lane, place)
            sum = add_rolling(view, place, view.batch->mesh.columns[(size_t)rank * LANES + lane], sum);
        add_to_block(view, rank, lane, sum);
    }
}

#endif
