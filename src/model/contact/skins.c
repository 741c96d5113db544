// How far each vertex of a shell reaches beyond its middle surface, in contact.
#include "model/contact/obstacles.h"

#include <stdlib.h>

// Of the facet's three.
static double least_height(const Topology *t, const Facet *facet) {
    FacetShape shape = facet_at_rest(t, facet);
    double steepest = 0;
    for (int a = 0; a < 3; a++)
        steepest = real_max(norm(corner_slope(&shape, a)), steepest);
    return 1 / steepest;
}

// A vertex has the skin of its thickest facet. Two of its own leave half of the narrowest one free.
static Skin whole_skin(const VariantBuilder *builder, int vertex) {
    const Topology *t = builder->model->topology;
    const int *start = t->shells.row_start + t->surface.vertices[vertex].row;
    double thickness = 0, width = INFINITY;
    for (int i = start[0]; i < start[1]; i++) {
        const Facet *facet = &t->shells.facets[t->shells.corners[i] / FACET_TRIPLES];
        thickness = real_max(builder->parameters->shells.sections[facet->material].thickness, thickness);
        width = real_min(least_height(t, facet), width);
    }
    return (Skin){thickness / 2, real_min(width / 4, thickness / 2)};
}

typedef struct {
    const VariantBuilder *builder;
    const ContactSurface *surface;
    Part *parts; // by primitive, where it starts
    BranchList branches;
    Tree trees[3]; // of what a vertex, an edge and a triangle can meet
} Start;

static int body_of(const Start *start, int primitive) {
    return start->surface->primitives[primitive].body;
}

static double outer_skin(const Start *start, int primitive) {
    const int *v = start->surface->primitives[primitive].vertices;
    const Skin *skins = start->builder->parameters->skins;
    return wide_min(skins[v[0]].outer, wide_min(skins[v[1]].outer, skins[v[2]].outer));
}

static Start find_start(VariantBuilder *builder) {
    const ContactSurface *surface = &builder->model->topology->surface;
    int edges = surface->vertex_count, triangles = edges + surface->edge_count,
        end = triangles + surface->triangle_count;
    Start start = {builder, surface, .parts = POOL_NEW(&builder->scratch, Part, end)};
    for (int i = 0; i < end; i++) {
        const int *v = surface->primitives[i].vertices;
        start.parts[i].simplex = (Simplex){vertex_start(builder, v[0]), vertex_start(builder, v[1]),
                                           vertex_start(builder, v[2]), surface->primitives[i].count};
    }
    start.trees[0] = tree_add(&start.branches, start.parts, triangles, end);
    start.trees[1] = tree_add(&start.branches, start.parts, edges, triangles);
    start.trees[2] = tree_add(&start.branches, start.parts, 0, edges);
    return start;
}

// No more than `room`.
static double room_at_obstacle(const Parameters *p, const Obstacle *obstacle, Simplex s, double room) {
    Pose pose = pose_at(obstacle, p->curves.items, 0);
    s = (Simplex){place_to_obstacle(&pose, s.a), place_to_obstacle(&pose, s.b), place_to_obstacle(&pose, s.c),
                  s.count};
    if (obstacle->is_plane)
        return wide_min(point_dot(obstacle->normal, s.a) - obstacle->level, room);
    PartSearch search = {p->branches.items, obstacle->trees[s.count - 1], simplex_bounds(s),
                         obstacle->radius + room};
    for (int part; (part = search_next(&search)) >= 0;)
        room = wide_min(simplex_distance(s, p->parts.items[part].simplex) - obstacle->radius, room);
    return room;
}

static bool is_tied_to(const Start *start, int primitive, const Obstacle *obstacle) {
    const TieMarks *marks = start->builder->model->topology->links.marks;
    uint64_t ties = obstacle_ties(obstacle, marks), own = 0;
    for (int k = 0; k < 3 && ties; k++)
        own |= marks[start->surface->vertices[start->surface->primitives[primitive].vertices[k]].row].from;
    return (ties & own) != 0;
}

// Two shells share the gap between them by their thicknesses.
static double room_of(const Start *start, int primitive, double thickest) {
    const Parameters *p = start->builder->parameters;
    Simplex s = start->parts[primitive].simplex;
    double skin = outer_skin(start, primitive), room = skin;
    for (size_t i = 0; i < p->obstacles.count; i++)
        if (!is_tied_to(start, primitive, &p->obstacles.items[i]))
            room = room_at_obstacle(p, &p->obstacles.items[i], s, room);
    PartSearch search = {start->branches.items, start->trees[s.count - 1], simplex_bounds(s),
                         skin + thickest};
    for (int other; start->builder->scene->contact.given && (other = search_next(&search)) >= 0;) {
        int bodies[2] = {body_of(start, primitive), body_of(start, other)};
        if (bodies[0] != bodies[1] && !pair_is_ignored(&start->builder->scene->contact, bodies) &&
            !bodies_are_tied(start->builder->model, bodies[0], bodies[1]))
            room = wide_min(simplex_distance(s, start->parts[other].simplex) * skin /
                                (skin + outer_skin(start, other)),
                            room);
    }
    return wide_max(room, 0);
}

// A shell that is meshed where it lies would else be thrown clear in one step. So its skin is as thin as the
// room that it starts with. Only a node that is free to move is cause for a warning.
static void thin_skins(VariantBuilder *builder, const double *rooms) {
    const ContactSurface *surface = &builder->model->topology->surface;
    Parameters *p = builder->parameters;
    for (int v = 0, warned = -1; v < surface->vertex_count; v++) {
        const SurfaceVertex *vertex = &surface->vertices[v];
        if (rooms[v] >= 0.99 * p->skins[v].outer)
            continue;
        if (warned != vertex->body && p->lasting_axes[vertex->row] != TAG_AXES) {
            warned = vertex->body;
            text_list_add(
                &builder->variant->warnings,
                "%s: the shell starts within half its thickness of something, as at %s, and there it touches "
                "all things as if it were thinner; its mesh is its middle, so move it away by up to %.3g",
                builder->scene->bodies[vertex->body].where,
                (char *)pool_adopt(&builder->scratch, describe_row(builder->model, vertex->row)),
                p->skins[v].outer);
        }
        p->skins[v].outer = rooms[v];
    }
}

// A primitive has the thinnest skin of its vertices, so an edge or a triangle thins one only if none is thin
// yet.
static void claim_room(const Primitive *primitive, double room, double *rooms) {
    const int *v = primitive->vertices;
    if (room < 0.99 * wide_min(rooms[v[0]], wide_min(rooms[v[1]], rooms[v[2]])))
        rooms[v[0]] = room;
}

void add_skins(VariantBuilder *builder) {
    const ContactSurface *surface = &builder->model->topology->surface;
    Skin *skins = builder->parameters->skins = POOL_NEW(&builder->variant->pool, Skin, surface->vertex_count);
    double *rooms = POOL_NEW(&builder->scratch, double, surface->vertex_count), thickest = 0;
    for (int v = 0; v < surface->vertex_count; v++) {
        skins[v] = whole_skin(builder, v);
        rooms[v] = skins[v].outer;
        thickest = real_max(rooms[v], thickest);
    }
    Start start = find_start(builder);
    for (int i = 0; i < surface->vertex_count + surface->edge_count + surface->triangle_count; i++)
        if (outer_skin(&start, i) > 0)
            claim_room(&surface->primitives[i], room_of(&start, i, thickest), rooms);
    free(start.branches.items);
    thin_skins(builder, rooms);
}
