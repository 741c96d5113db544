// `contact.ease`. Surfaces that have crossed cannot be kept apart, so contact starts with surfaces that have
// receded into their solids until nothing crosses, and these grow back over the time of the ease.
#include "model/contact/obstacles.h"

#include <stdlib.h>

// Shares of a cell: how far a vertex recedes at a time, and an overlap so slight that it is only a touch.
static const double STRIDE = 0.1, TOUCH = 0.001;

enum { MOST_STRIDES = 100, SMOOTHINGS = 2 };

typedef struct {
    VariantBuilder *builder;
    const ContactSurface *surface;
    Point *starts, *normals, *places; // by vertex; the normal is 0 unless it is a solid's
    Point *recesses, *stride, *sums;
    int *degrees;
    bool *crossed, *has_crossed; // now, and at any stride
    PartList parts;              // the bodies' triangles and then the obstacles'
    int *sides;                  // by part: a body, or -1 less an obstacle
    BranchList branches;
    Tree tree;
} Receding;

static const Primitive *first_edge(const ContactSurface *surface) {
    return surface->primitives + surface->vertex_count;
}

static const Primitive *triangle_at(const ContactSurface *surface, int index) {
    return surface->primitives + surface->vertex_count + surface->edge_count + index;
}

static Simplex simplex_of(const Point *places, const Primitive *primitive) {
    const int *v = primitive->vertices;
    return (Simplex){places[v[0]], places[v[1]], places[v[2]], primitive->count};
}

static double cell_size(const SurfaceVertex *vertex) {
    return vertex->inset / INSET_SHARE;
}

static void find_starts(Receding *all) {
    for (int v = 0; v < all->surface->vertex_count; v++)
        all->starts[v] = vertex_start(all->builder, v);
    for (int i = 0; i < all->surface->triangle_count; i++) {
        const int *v = triangle_at(all->surface, i)->vertices;
        for (int k = 0; k < 3 && triangle_at(all->surface, i)->face >= 0; k++)
            all->normals[v[k]] = add_corner_normal(all->normals[v[k]], all->starts[v[k]],
                                                   all->starts[v[(k + 1) % 3]], all->starts[v[(k + 2) % 3]]);
    }
    for (int v = 0; v < all->surface->vertex_count; v++)
        all->normals[v] = unit_or_zero(all->normals[v]);
    for (const Primitive *edge = first_edge(all->surface); edge < triangle_at(all->surface, 0); edge++)
        for (int k = 0; k < 2; k++)
            all->degrees[edge->vertices[k]]++;
}

static void add_obstacle_triangles(Receding *all) {
    const Variant *variant = all->builder->variant;
    const ObstacleSurface *surface = &variant->obstacle_surface;
    for (int i = 0, obstacle = 0; i < surface->triangle_count; i++) {
        while (surface->triangles[i][0] >= surface->first_vertex[obstacle + 1])
            obstacle++;
        Pose pose = obstacle_pose(variant, obstacle, 0, variant->parameters->rigid_states);
        Point at[3];
        for (int k = 0; k < 3; k++) {
            Point own = surface->vertices[surface->triangles[i][k]];
            at[k] = point_add(own, pose_displacement(&pose, own));
        }
        all->sides[all->parts.count] = -1 - obstacle;
        LIST_PUSH(&all->parts, (Part){{at[0], at[1], at[2], 3}, 0});
    }
}

static void place_surfaces(Receding *all) {
    for (int v = 0; v < all->surface->vertex_count; v++)
        all->places[v] = point_along(point_add(all->starts[v], all->recesses[v]),
                                     -TOUCH * cell_size(all->surface->vertices + v), all->normals[v]);
    all->parts.count = all->branches.count = 0;
    for (int i = 0; i < all->surface->triangle_count; i++) {
        all->sides[i] = triangle_at(all->surface, i)->body;
        LIST_PUSH(&all->parts, (Part){simplex_of(all->places, triangle_at(all->surface, i)), 0});
    }
    add_obstacle_triangles(all);
    all->tree = tree_add(&all->branches, all->parts.items, 0, (int)all->parts.count);
}

static bool can_touch(const Receding *all, int body, int side) {
    return side < 0 || (side != body && !pair_is_ignored(&all->builder->scene->contact, (int[]){body, side}));
}

static void mark(Receding *all, const Primitive *primitive) {
    for (int k = 0; k < primitive->count; k++)
        all->crossed[primitive->vertices[k]] = true;
}

// Marks a body's triangles that the segment goes through. `side` is the segment's own.
static bool mark_pierced(Receding *all, Simplex segment, int side) {
    PartSearch search = {all->branches.items, all->tree, simplex_bounds(segment), 0};
    double slack = 1e-9 * point_norm(point_sub(segment.b, segment.a));
    bool any = false;
    for (int part; (part = search_next(&search)) >= 0;) {
        int other = all->sides[part];
        if ((side < 0 ? other < 0 : !can_touch(all, side, other)) ||
            !pierces(segment, all->parts.items[part].simplex, slack))
            continue;
        any = true;
        if (other >= 0)
            mark(all, triangle_at(all->surface, part));
    }
    return any;
}

static bool encloses(const Receding *all, int part) {
    int side = all->sides[part];
    if (side >= 0)
        return triangle_at(all->surface, part)->face >= 0;
    ObstacleKind kind = all->builder->scene->obstacles[-1 - side].kind;
    return kind == OBSTACLE_SPHERE || kind == OBSTACLE_CAPSULE ||
           all->builder->parameters->obstacles.items[-1 - side].has_inside;
}

static bool is_buried(const Receding *all, int vertex) {
    const Parameters *p = all->builder->parameters;
    Point at = all->places[vertex];
    for (const Obstacle *plane = p->obstacles.items; plane < p->obstacles.items + p->obstacles.count;
         plane++) {
        if (!plane->is_plane)
            continue;
        Pose pose = pose_at(plane, p->curves.items, 0);
        if (point_dot(plane->normal, place_to_obstacle(&pose, at)) < plane->level)
            return true;
    }
    PartSearch search = {all->branches.items, all->tree, {at, point(HUGE_VAL, at.y, at.z)}, 0};
    int winding = 0;
    for (int part; (part = search_next(&search)) >= 0;)
        if (encloses(all, part) && can_touch(all, all->surface->vertices[vertex].body, all->sides[part]))
            winding += ray_crossing(all->parts.items[part].simplex, at);
    return winding > 0;
}

// Returns one of the vertices that must recede, or -1.
static int find_crossings(Receding *all) {
    const ContactSurface *surface = all->surface;
    place_surfaces(all);
    for (const Primitive *edge = first_edge(surface); edge < triangle_at(surface, 0); edge++)
        if (mark_pierced(all, simplex_of(all->places, edge), edge->body))
            mark(all, edge);
    for (int part = surface->triangle_count; part < (int)all->parts.count; part++) {
        Simplex s = all->parts.items[part].simplex;
        const Point corners[4] = {s.a, s.b, s.c, s.a};
        for (int k = 0; k < 3; k++)
            mark_pierced(all, segment_between(corners[k], corners[k + 1]), all->sides[part]);
    }
    int any = -1;
    for (int v = 0; v < surface->vertex_count; v++) {
        all->crossed[v] = all->crossed[v] || is_buried(all, v);
        all->has_crossed[v] |= all->crossed[v];
        any = all->crossed[v] ? v : any;
    }
    return any;
}

// Each vertex goes half of the way to the mean of its neighbours.
static void smooth_stride(Receding *all) {
    for (const Primitive *edge = first_edge(all->surface); edge < triangle_at(all->surface, 0); edge++)
        for (int k = 0; k < 2; k++)
            all->sums[edge->vertices[k]] =
                point_add(all->sums[edge->vertices[k]], all->stride[edge->vertices[1 - k]]);
    for (int v = 0; v < all->surface->vertex_count; v++) {
        all->stride[v] =
            point_scale(0.5, point_along(all->stride[v], 1.0 / wide_max(all->degrees[v], 1), all->sums[v]));
        all->sums[v] = point(0, 0, 0);
    }
}

// The marked vertices take their neighbours along, so that the surface does not fold.
static void recede(Receding *all, bool *marked) {
    for (int v = 0; v < all->surface->vertex_count; v++) {
        all->stride[v] =
            point_scale(marked[v] ? -STRIDE * cell_size(all->surface->vertices + v) : 0, all->normals[v]);
        marked[v] = false;
    }
    for (int pass = 0; pass < SMOOTHINGS; pass++)
        smooth_stride(all);
    for (int v = 0; v < all->surface->vertex_count; v++)
        all->recesses[v] = point_add(all->recesses[v], all->stride[v]);
}

static Receding begin_receding(VariantBuilder *builder) {
    const ContactSurface *surface = &builder->model->topology->surface;
    Pool *pool = &builder->scratch;
    Receding all = {builder, surface,
                    .recesses = POOL_NEW(&builder->variant->pool, Point, surface->vertex_count)};
    Point **vectors[] = {&all.starts, &all.normals, &all.places, &all.stride, &all.sums};
    for (int i = 0; i < COUNT_OF(vectors); i++)
        *vectors[i] = POOL_NEW(pool, Point, surface->vertex_count);
    all.degrees = POOL_NEW(pool, int, surface->vertex_count);
    all.crossed = POOL_NEW(pool, bool, surface->vertex_count);
    all.has_crossed = POOL_NEW(pool, bool, surface->vertex_count);
    all.sides =
        POOL_NEW(pool, int, surface->triangle_count + builder->variant->obstacle_surface.triangle_count);
    find_starts(&all);
    return all;
}

bool add_recesses(VariantBuilder *builder) {
    const ContactSurface *surface = &builder->model->topology->surface;
    if (builder->scene->contact.ease == 0)
        return true;
    Pool *pool = &builder->scratch;
    Receding all = begin_receding(builder);
    int stuck = find_crossings(&all);
    for (int stride = 0; stuck >= 0 && stride < MOST_STRIDES; stride++) {
        recede(&all, all.crossed);
        stuck = find_crossings(&all);
    }
    recede(&all,
           all.has_crossed); // room for the overlaps that count as a touch, and for a round obstacle's facets
    free(all.parts.items);
    free(all.branches.items);
    if (builder->scene->start != START_EQUILIBRIUM) // the way there has closed them
        builder->parameters->recesses = all.recesses;
    builder->recessed = POOL_NEW(pool, Point, builder->model->topology->rows);
    for (int v = 0; v < surface->vertex_count; v++)
        builder->recessed[surface->vertices[v].row] = all.recesses[v];
    return stuck < 0 ||
           FAIL(builder->error, STATUS_BAD_INPUT,
                "%s: 'contact.ease' cannot remove the overlap at %s; it serves solids that reach into each "
                "other or into an obstacle by a cell or two, and not sheets that cross",
                builder->scene->bodies[surface->vertices[stuck].body].where,
                (char *)pool_adopt(pool, describe_row(builder->model, surface->vertices[stuck].row)));
}
