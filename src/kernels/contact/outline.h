// Where the outline is, in the trial state and in the clear one. Most of its pieces are far from every
// obstacle. Each has a safe distance, which the travels use up, and is not searched until that is gone.
#ifndef SINEW_KERNELS_CONTACT_OUTLINE_H
#define SINEW_KERNELS_CONTACT_OUTLINE_H

#include "kernels/contact/obstacles.h"

// The piece that an owner of slots is, or -1.
SHARED int piece_of_owner(View view, int owner) {
    return owner >= view.batch->constraints.first_piece && owner < view.batch->constraints.first_part
               ? owner - view.batch->constraints.first_piece
               : -1;
}

SHARED const OutlinePoint *corner_point(View view, int piece, int corner) {
    return view.batch->outline.points + view.batch->outline.pieces[piece].points[corner];
}

SHARED Point vertex_on_way(View view, int vertex, bool at_start) {
    return at_start ? surface_place(view, vertex, view.control->dt) : trial_place(view, vertex);
}

// `whole` is the sum of the shares.
SHARED Point blended(View view, const OutlinePoint *blend, double whole, bool at_start) {
    Point first = vertex_on_way(view, blend->vertices[0], at_start), sum = point_scale(whole, first);
    ROLLED
    for (int k = 1; k < blend->count; k++)
        sum = point_along(sum, share_in_point(blend, k),
                          point_sub(vertex_on_way(view, blend->vertices[k], at_start), first));
    return sum;
}

SHARED Point outline_place(View view, int index, bool at_start) {
    return blended(view, view.batch->outline.points + index, 1, at_start);
}

// How far a curved face lies beyond a place on its flat piece, along a direction, in the trial state.
SHARED double face_beyond_piece(View view, int piece, Weights at, Point direction) {
    const int *bends = view.batch->outline.pieces[piece].bends;
    double sum = 0;
    ROLLED
    for (int k = 0; k < 3 && bends[k] >= 0; k++)
        sum += weight_of(at, k) * weight_of(at, (k + 1) % 3) *
               point_dot(direction, blended(view, view.batch->outline.bends + bends[k], 0, false));
    return sum / 2;
}

// No place on the new way is further from the last search's end than one of its ends is.
SHARED void place_outline(View view, int bundle, int argument) {
    (void)argument;
    FOR_LANES (lane) {
        int index = bundle * LANES + lane;
        if (index >= view.batch->outline.point_count)
            continue;
        Point *clear = OWN(view, outline.clear) + index, *trial = OWN(view, outline.trial) + index;
        Point searched = *trial;
        if (begins(view))
            *clear = outline_place(view, index, true);
        *trial = outline_place(view, index, false);
        Point to_clear = point_sub(*clear, searched), to_trial = point_sub(*trial, searched);
        double *travel = OWN(view, outline.travels) + index;
        *travel = sqrt(wide_max(point_dot(to_clear, to_clear), point_dot(to_trial, to_trial)));
    }
}

SHARED void advance_outline(View view, int bundle, int argument) {
    (void)argument;
    double share = OWN(view, surface.shares)[SHARE_OF_WAY];
    Point *clear = OWN(view, outline.clear);
    FOR_LANES (lane) {
        int index = bundle * LANES + lane;
        if (index < view.batch->outline.point_count)
            clear[index] = point_towards(clear[index], OWN(view, outline.trial)[index], share);
    }
}

SHARED Path path_of_piece(View view, int index) {
    const OutlinePiece *piece = view.batch->outline.pieces + index;
    const Point *clear = OWN(view, outline.clear), *trial = OWN(view, outline.trial);
    const int *at = piece->points;
    Path path = {{clear[at[0]], clear[at[1]], clear[at[2]], piece->count},
                 {trial[at[0]], trial[at[1]], trial[at[2]], piece->count}};
    return path;
}

// Half of a shell's thickness.
SHARED double skin_of_piece(View view, int piece) {
    double least = view.batch->surface.skins ? (double)INFINITY : 0;
    for (int k = 0; k < 3 && view.batch->surface.skins; k++)
        least = wide_min(OWN(view, surface.skins)[corner_point(view, piece, k)->vertices[0]].outer, least);
    return least;
}

// Then it has no constraint.
SHARED bool is_idle(View view, int owner) {
    int piece = piece_of_owner(view, owner);
    return piece >= 0 && OWN(view, outline.safe_distances)[piece] > 0;
}

// Leaving out a search changes no result, so a checkpoint needs none of this.
SHARED void use_up_safe_distance(View view, int piece) {
    const int *at = view.batch->outline.pieces[piece].points;
    const double *travels = OWN(view, outline.travels);
    double travel = wide_max(travels[at[0]], wide_max(travels[at[1]], travels[at[2]])) +
                    OWN(view, surface.shares)[OBSTACLE_TRAVEL];
    double *safe = OWN(view, outline.safe_distances) + piece;
    *safe = begins(view) || view.control->contact.afresh ? 0 : *safe - 1.001 * travel; // for rounding
}

#endif
