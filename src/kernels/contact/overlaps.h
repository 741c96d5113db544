// Where the solids' faces lie on each other, in the clear state. A lane takes a face, and integrates exactly
// over its overlaps with those of each body that it faces. The face constraints are sums of these integrals.
#ifndef SINEW_KERNELS_CONTACT_OVERLAPS_H
#define SINEW_KERNELS_CONTACT_OVERLAPS_H

#include "kernels/contact/broad_phase.h"
#include "kernels/contact/slots.h"
#include "physics/elements/shape.h"

// Faces at a wider angle than this cosine's cannot lie on each other before their cores' points touch.
#define FACING_COSINE 0.9

// Of the cells' size: how far ahead a face looks.
#define REACH_SHARE 0.5

// One pair of triangles' integrals of each corner's shape function, alone and times each node's.
typedef struct {
    double areas[4], own[FACE_ROOM][4], theirs[FACE_ROOM][4];
} Segment;

// The vertices of a list of members that is being merged. A GPU would wait for each look at the list itself.
typedef struct {
    int count; // -1 once they have outgrown their room
    int vertices[MOST_FACE_MEMBERS];
} Roll;

// The vertex's place, which may be a new one; or -1.
SHARED int enrol(Roll *roll, int vertex, int room) {
    int place = roll->count;
    OVERLAPPED
    for (int i = 0; i < roll->count; i++)
        place = roll->vertices[i] == vertex ? i : place;
    if (place < 0 || place == room)
        return roll->count = -1;
    roll->vertices[place] = vertex;
    roll->count += place == roll->count;
    return place;
}

// A list for each body that a face or a vertex lies on.
typedef struct {
    int count, others[FACE_SLOTS];
    Roll of[FACE_SLOTS];
} Rolls;

// Which one is that body's, or -1 if there are too many bodies.
SHARED int roll_for(Rolls *rolls, int other) {
    int k = 0;
    while (k < rolls->count && rolls->others[k] != other)
        k++;
    if (k == FACE_SLOTS)
        return -1;
    if (k == rolls->count) {
        rolls->others[rolls->count++] = other;
        rolls->of[k].count = 0;
    }
    return k;
}

SHARED FaceOverlap *overlap_at(View view, int face, int k) {
    return OWN(view, constraints.overlaps) + (size_t)face * FACE_SLOTS + k;
}

// A node's constraint joins the members of several faces.
SHARED int overlap_room(View view) {
    return view.batch->constraints.face_members / 2;
}

SHARED OverlapMember *overlap_members(View view, int face, int k) {
    return OWN(view, constraints.overlap_members) + ((size_t)face * FACE_SLOTS + k) * overlap_room(view);
}

SHARED int face_corner_count(CellType type) {
    return cell_node_count(type) % 3 ? 4 : 3;
}

SHARED Vec3 face_coordinates(const Primitive *triangle, Weights w) {
    double x = 0, y = 0;
    for (int k = 0; k < 3; k++) {
        x += weight_of(w, k) * (double)triangle->at[k][0];
        y += weight_of(w, k) * (double)triangle->at[k][1];
    }
    return vec3((real)x, (real)y, 0);
}

SHARED void add_shapes(CellType type, Vec3 at, const double weights[4], double (*sums)[4]) {
    for (int a = 0; a < cell_node_count(type); a++) {
        double value = (double)shape_at(type, a, at).value;
        UNROLLED
        for (int corner = 0; corner < 4; corner++)
            sums[a][corner] += weights[corner] * value;
    }
}

SHARED void add_point(CellType type, CellType other, Vec3 at, Vec3 opposite, double weight,
                      Segment *segment) {
    int corners = face_corner_count(type);
    double weights[4];
    UNROLLED
    for (int k = 0; k < 4; k++) {
        weights[k] =
            k < corners ? weight * (double)shape_at(corners == 3 ? CELL_TRI3 : CELL_QUAD4, k, at).value : 0;
        segment->areas[k] += weights[k];
    }
    add_shapes(type, at, weights, segment->own);
    add_shapes(other, opposite, weights, segment->theirs);
}

// Two triangles that lie on each other.
typedef struct {
    const Primitive *own, *theirs;
    Point normals; // the other's, less its own
    double area;   // of its own
    Polygon common;
} Facing;

// With three points where the shapes are linear, and else with the six of Dunavant's rule of degree 4.
SHARED void integrate_segment(const Facing *facing, CellType type, CellType other, Segment *segment) {
    bool linear = type == CELL_TRI3 && other == CELL_TRI3;
    for (int i = 1; i + 1 < facing->common.count; i++)
        for (int q = 0; q < (linear ? 3 : 6); q++) {
            double far = linear  ? 1.0 / 6
                         : q < 3 ? 0.44594849091596489
                                 : 0.09157621350977074,
                   weight = linear  ? 1.0 / 3
                            : q < 3 ? 0.22338158967801147
                                    : 0.10995174365532187;
            Closest place = fan_point(&facing->common, i, q % 3, far);
            add_point(type, other, face_coordinates(facing->own, place.first),
                      face_coordinates(facing->theirs, place.second), weight * fan_share(&facing->common, i),
                      segment);
        }
}

SHARED void merge_node(View view, int vertex, const double weights[4], double factor, OverlapMember *members,
                       Roll *roll) {
    int before = roll->count, i = enrol(roll, vertex, overlap_room(view));
    if (i < 0)
        return;
    if (i == before) {
        const OverlapMember fresh = {vertex, {0, 0, 0, 0}};
        members[i] = fresh;
    }
    UNROLLED
    for (int k = 0; k < 4; k++)
        add_unawaited(&members[i].weights[k], factor * weights[k]);
}

// One face's, so far.
typedef struct {
    Rolls rolls;
    FaceOverlap overlaps[FACE_SLOTS];
} FaceSums;

SHARED void add_segment(View view, const Facing *facing, CellType type, CellType other, FaceSums *sums) {
    Segment segment = {{0}, {{0}}, {{0}}};
    integrate_segment(facing, type, other, &segment);
    int face = facing->own->face;
    bool counts = segment.areas[0] + segment.areas[1] + segment.areas[2] + segment.areas[3] > 1e-9;
    int k = counts ? roll_for(&sums->rolls, facing->theirs->body) : -1;
    if (k < 0)
        return;
    FaceOverlap *overlap = sums->overlaps + k;
    OverlapMember *members = overlap_members(view, face, k);
    const SurfaceFace *faces = view.batch->surface.faces;
    for (int a = 0; a < cell_node_count(type); a++)
        merge_node(view, faces[face].vertices[a], segment.own[a], facing->area, members, sums->rolls.of + k);
    for (int a = 0; a < cell_node_count(other); a++)
        merge_node(view, faces[facing->theirs->face].vertices[a], segment.theirs[a], -facing->area, members,
                   sums->rolls.of + k);
    UNROLLED
    for (int corner = 0; corner < 4; corner++) {
        double area = facing->area * segment.areas[corner];
        overlap->areas[corner] += area;
        overlap->normals[corner] = point_along(overlap->normals[corner], area, facing->normals);
    }
}

SHARED_COLD void add_any_segment(View view, const Facing *facing, CellType type, CellType other,
                                 FaceSums *sums) {
    add_segment(view, facing, type, other, sums);
}

// Only one side of a pair has constraints, since both together would lock it.
SHARED bool owns_faces(View view, int triangle, int other) {
    int body = body_of(view, triangle), theirs = body_of(view, other);
    int face = primitive_of(view, triangle)->face, their_face = primitive_of(view, other)->face;
    return their_face >= 0 &&
           (body == theirs ? face < their_face
                           : view.batch->surface.fineness[body] < view.batch->surface.fineness[theirs]) &&
           !body_pair(view, body, theirs).ignored && !are_tied(view, triangle, other);
}

// A triangle in the clear state.
typedef struct {
    int primitive;
    Simplex corners;
    Point normal;
} Plate;

SHARED Plate plate_of(View view, int primitive) {
    Simplex corners = simplex_in(OWN(view, surface.clear), primitive_of(view, primitive), false);
    Plate plate = {primitive, corners, unit_or_zero(triangle_normal(corners))};
    return plate;
}

// Whether they are opposite, and none of the first one's edges has all of the other beyond it.
SHARED bool may_lie_on(const Plate *own, Plate theirs) {
    if (point_dot(own->normal, theirs.normal) > -FACING_COSINE)
        return false;
    Weights a = foot_on(own->corners, theirs.corners.a), b = foot_on(own->corners, theirs.corners.b),
            c = foot_on(own->corners, theirs.corners.c);
    bool beyond = false;
    UNROLLED
    for (int k = 0; k < 3; k++)
        beyond |= weight_of(a, k) < 0 && weight_of(b, k) < 0 && weight_of(c, k) < 0;
    return !beyond;
}

// A face that is behind by more than the cores allow is the far side of something.
SHARED bool is_in_reach(View view, const Plate *own, const Plate *theirs, const Polygon *common) {
    double least = (double)INFINITY,
           insets = inset_of(view, own->primitive) + inset_of(view, theirs->primitive),
           depths = depths_of(view, own->primitive, theirs->primitive);
    for (int i = 0; i < common->count; i++)
        least =
            wide_min(point_dot(own->normal, point_sub(place_on(theirs->corners, common->corners[i].second),
                                                      own->corners.a)),
                     least);
    return common->count > 2 && least > -insets - depths && least < REACH_SHARE / INSET_SHARE * insets / 2;
}

SHARED void integrate_pair(View view, const Plate *own, Plate theirs, FaceSums *sums) {
    Facing facing;
    overlap_of(own->corners, theirs.corners, &facing.common);
    if (!is_in_reach(view, own, &theirs, &facing.common))
        return;
    facing.own = primitive_of(view, own->primitive);
    facing.theirs = primitive_of(view, theirs.primitive);
    facing.normals = point_sub(theirs.normal, own->normal);
    facing.area = point_norm(triangle_normal(own->corners)) / 2;
    CellType type = view.batch->surface.faces[facing.own->face].type,
             other = view.batch->surface.faces[facing.theirs->face].type;
    if (type == CELL_TRI3 && other == CELL_TRI3) // as constants, these keep the sums in a GPU's registers
        add_segment(view, &facing, CELL_TRI3, CELL_TRI3, sums);
    else
        add_any_segment(view, &facing, type, other, sums);
}

SHARED void integrate_triangle(View view, int triangle, FaceSums *sums) {
    Plate own = plate_of(view, triangle);
    Simplex at = own.corners;
    Point ahead = point_scale(REACH_SHARE / INSET_SHARE * inset_of(view, triangle), own.normal);
    Simplex far = {point_add(at.a, ahead), point_add(at.b, ahead), point_add(at.c, ahead), 3};
    Extent extent = grown(extent_with_simplex(extent_of(at), far), primitive_of(view, triangle)->depth);
    for (TreeSearch search = search_leaves(view, box_between(extent, extent), true); search.goes_on;) {
        NearList near;
        collect_near(view, &search, &near);
        SIFT(&near, other, owns_faces(view, triangle, other));
        SIFT(&near, other, may_lie_on(&own, plate_of(view, other)));
        for (int i = 0; i < near.count; i++)
            integrate_pair(view, &own, plate_of(view, near.primitives[i]), sums);
    }
}

SHARED void find_face_overlaps(View view, int index) {
    FaceSums sums;
    sums.rolls.count = 0;
    memset(sums.overlaps, 0, sizeof sums.overlaps);
    const SurfaceFace *face = view.batch->surface.faces + index;
    for (int triangle = face->first; triangle < face->end; triangle++)
        integrate_triangle(view, triangle, &sums);
    for (int k = 0; k < FACE_SLOTS; k++) {
        FaceOverlap *overlap = overlap_at(view, index, k);
        if (k < sums.rolls.count) {
            *overlap = sums.overlaps[k];
            overlap->other = sums.rolls.others[k];
        }
        overlap->members = k < sums.rolls.count ? sums.rolls.of[k].count : 0;
    }
}

// While something blocks the clear state's way, the step is far from its end, and the last ones will do.
SHARED bool keeps_overlaps(View view) {
    return view.control->contact.may_keep_overlaps && OWN(view, surface.shares)[SHARE_OF_WAY] < 1;
}

SHARED void find_overlaps(View view, int bundle, int argument) {
    (void)argument;
    FOR_LANES (lane)
        if (bundle * LANES + lane < view.batch->surface.meeting_faces && !keeps_overlaps(view))
            find_face_overlaps(view, bundle * LANES + lane);
}

#endif
