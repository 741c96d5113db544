// Where the bodies' surfaces are: in the trial state, and in the clear state, the last one in which no two
// cores cross. Collisions are looked for on the straight way from the one to the other.
#ifndef SINEW_KERNELS_CONTACT_SURFACE_H
#define SINEW_KERNELS_CONTACT_SURFACE_H

#include "kernels/core/view.h"
#include "physics/contact/advancement.h"
#include "physics/geometry/clip.h"

SHARED const SurfaceVertex *vertex_of(View view, int vertex) {
    return view.batch->surface.vertices + vertex;
}

SHARED const Primitive *primitive_of(View view, int primitive) {
    return view.batch->surface.primitives + primitive;
}

SHARED int body_of(View view, int primitive) {
    return primitive_of(view, primitive)->body;
}

SHARED TieMarks tie_marks(View view, int primitive) {
    TieMarks all = {0, 0};
    for (int k = 0; k < 3; k++) {
        TieMarks own =
            view.batch->links.marks[vertex_of(view, primitive_of(view, primitive)->vertices[k])->row];
        all.from |= own.from;
        all.to |= own.to;
    }
    return all;
}

// Primitives that have nodes on the two sides of a tie do not touch.
SHARED bool are_tied(View view, int first, int second) {
    if (!view.batch->links.marks)
        return false;
    TieMarks a = tie_marks(view, first), b = tie_marks(view, second);
    return ((a.from & b.to) | (a.to & b.from)) != 0;
}

SHARED bool begins(View view) {
    return view.control->todo & DO_BEGIN;
}

SHARED Point displacement_of_row(View view, int row) {
    Point u = widened(load(VECTOR(view, state.u), row));
    return view.batch->state.u_low ? point_add(u, widened(load(VECTOR(view, state.u_low), row))) : u;
}

SHARED Point start_of_row(View view, int row) {
    Point u = widened(load(AT_START(view, state.u), row));
    return view.batch->state.u_low ? point_add(u, widened(load(AT_START(view, state.u_low), row))) : u;
}

// The displacement that a step's first solve starts from, or that of a later trial state.
SHARED Point trial_of_row(View view, int row) {
    Point u = displacement_of_row(view, row);
    return view.control->lead == 0
               ? u
               : point_along(u, view.control->lead, widened(load(VECTOR(view, state.v), row)));
}

SHARED Point trial_displacement(View view, int vertex) {
    return trial_of_row(view, vertex_of(view, vertex)->row);
}

SHARED Point step_of_row(View view, int row) {
    return point_sub(trial_of_row(view, row), start_of_row(view, row));
}

SHARED Point present_place(View view, int vertex) {
    const SurfaceVertex *v = vertex_of(view, vertex);
    return point_add(v->place, displacement_of_row(view, v->row));
}

// How far `contact.ease` keeps a vertex from its node, a time `ago` before the step's end.
SHARED Point recess_of(View view, int vertex, double ago) {
    double ease = OWN(view, scene.settings)->ease, time = view.control->time - ago;
    return point_scale(time < ease ? 1 - time / ease : 0, OWN(view, surface.recesses)[vertex]);
}

SHARED Point recessed(View view, int vertex, double ago, Point place) {
    return view.batch->surface.recesses ? point_add(place, recess_of(view, vertex, ago)) : place;
}

// Now, or with the step's length for `ago` at its start.
SHARED Point surface_place(View view, int vertex, double ago) {
    const SurfaceVertex *v = vertex_of(view, vertex);
    return recessed(view, vertex, ago,
                    ago > 0 ? point_add(v->place, start_of_row(view, v->row)) : present_place(view, vertex));
}

SHARED Point trial_place(View view, int vertex) {
    return recessed(view, vertex, 0,
                    point_add(vertex_of(view, vertex)->place, trial_displacement(view, vertex)));
}

SHARED Point vertex_normal(View view, int vertex, double ago) {
    Point sum = point(0, 0, 0), own = surface_place(view, vertex, ago);
    for (int i = view.batch->surface.star_start[vertex]; i < view.batch->surface.star_start[vertex + 1];
         i++) {
        const int *corners = primitive_of(view, view.batch->surface.stars[i])->vertices;
        int k = corners[0] == vertex ? 0 : corners[1] == vertex ? 1 : 2;
        sum = add_corner_normal(sum, own, surface_place(view, corners[(k + 1) % 3], ago),
                                surface_place(view, corners[(k + 2) % 3], ago));
    }
    return unit_or_zero(sum);
}

SHARED VertexPlace place_with_core(View view, int vertex, double ago) {
    Point at = surface_place(view, vertex, ago);
    VertexPlace place = {at,
                         point_along(at, -vertex_of(view, vertex)->inset, vertex_normal(view, vertex, ago))};
    return place;
}

// At an implicit step's beginning only obstacles are met along the predicted way. Under `static` that moves
// the supports alone, maybe through their own body.
SHARED void place_vertices(View view, int bundle, int argument) {
    (void)argument;
    FOR_LANES (lane) {
        int vertex = bundle * LANES + lane;
        if (vertex >= view.batch->surface.meeting_vertices)
            continue;
        if (begins(view))
            OWN(view, surface.clear)[vertex] = place_with_core(view, vertex, view.control->dt);
        VertexPlace place = place_with_core(view, vertex, 0);
        place.at = trial_place(view, vertex);
        OWN(view, surface.trial)[vertex] = place;
    }
}

SHARED Simplex simplex_in(const VertexPlace *places, const Primitive *primitive, bool core) {
    const VertexPlace *a = places + primitive->vertices[0], *b = places + primitive->vertices[1],
                      *c = places + primitive->vertices[2];
    Simplex s = {core ? a->core : a->at, core ? b->core : b->at, core ? c->core : c->at, primitive->count};
    return s;
}

SHARED Point sunken_core(View view, int vertex) {
    const SurfaceVertex *v = vertex_of(view, vertex);
    VertexPlace place = OWN(view, surface.clear)[vertex];
    return point_along(place.at, v->depth / v->inset, point_sub(place.core, place.at));
}

// Cores lie so near the surface that the straight way to a good trial state often crosses, as where a rim
// slides into its own dent. So between two bodies they start the way sunk deeper, which crosses nothing, and
// rise along it. A crushed body's own might cross, and an explicit step's way is too short to need this.
SHARED bool start_sunk(View view, int first, int second) {
    return view.batch->implicit && body_of(view, first) != body_of(view, second);
}

// Of its core.
SHARED Path path_of(View view, int index, bool sunk) {
    const Primitive *primitive = primitive_of(view, index);
    Path path = {simplex_in(OWN(view, surface.clear), primitive, true),
                 simplex_in(OWN(view, surface.trial), primitive, true)};
    if (sunk) {
        path.from.a = sunken_core(view, primitive->vertices[0]);
        path.from.b = sunken_core(view, primitive->vertices[1]);
        path.from.c = sunken_core(view, primitive->vertices[2]);
    }
    return path;
}

// Of two primitives' cores below their surfaces, as their way starts.
SHARED double depths_of(View view, int first, int second) {
    const Primitive *a = primitive_of(view, first), *b = primitive_of(view, second);
    return start_sunk(view, first, second) ? a->depth + b->depth : a->inset + b->inset;
}

SHARED double inset_of(View view, int primitive) {
    return primitive_of(view, primitive)->inset;
}

SHARED Skin skin_of(View view, int primitive) {
    Skin least = {0, 0};
    if (!view.batch->surface.skins)
        return least;
    const int *vertices = primitive_of(view, primitive)->vertices;
    const Skin *skins = OWN(view, surface.skins), a = skins[vertices[0]], b = skins[vertices[1]],
               c = skins[vertices[2]];
    least.outer = wide_min(wide_min(a.outer, b.outer), c.outer);
    least.own = wide_min(wide_min(a.own, b.own), c.own);
    return least;
}

SHARED double solid_inset(View view, int primitive) {
    return vertex_of(view, primitive_of(view, primitive)->vertices[0])->dimension == 3
               ? inset_of(view, primitive)
               : 0;
}

// How far apart two cores stay.
SHARED double kept_between(View view, int a, int b) {
    Skin first = skin_of(view, a), second = skin_of(view, b);
    double least = (inset_of(view, a) + inset_of(view, b)) / 2,
           skins = body_of(view, a) == body_of(view, b) ? first.own + second.own : first.outer + second.outer;
    return skins > 0 ? wide_max(skins + solid_inset(view, a) + solid_inset(view, b), least) : least;
}

// The least share of the way at which any pair is blocked.
SHARED void find_clear_share(View view, int item, int argument) {
    (void)item, (void)argument;
    double least[LANE_SLOTS];
    FOR_LANES (lane) {
        least[SLOT(lane)] = begins(view) ? 0 : 1;
        for (int i = lane; i < view.batch->constraints.bundles; i += LANES)
            least[SLOT(lane)] = wide_min(partials_of(view, TOTAL_CLEAR_SHARE)[i], least[SLOT(lane)]);
    }
    publish(OWN(view, surface.shares) + SHARE_OF_WAY, lanes_least(least));
}

SHARED void advance_clear(View view, int bundle, int argument) {
    (void)argument;
    double share = OWN(view, surface.shares)[SHARE_OF_WAY];
    FOR_LANES (lane) {
        int vertex = bundle * LANES + lane;
        if (vertex >= view.batch->surface.meeting_vertices)
            continue;
        VertexPlace *clear = OWN(view, surface.clear) + vertex, trial = OWN(view, surface.trial)[vertex];
        clear->at = point_towards(clear->at, trial.at, share);
        clear->core = point_towards(clear->core, trial.core, share);
    }
}

#endif
