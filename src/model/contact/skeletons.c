#include "model/contact/skeletons.h"

#include "mesh/closed/skeleton.h"
#include "model/contact/obstacles.h"

#include <stdlib.h>

// A sphere is one that goes nowhere.
static void shape_capsule(Obstacle *obstacle, PartList *parts, Point from, Point to, double radius) {
    obstacle->radius = radius;
    obstacle->middle = point_scale(0.5, point_add(from, to));
    obstacle->is_round = point_norm(point_sub(to, from)) == 0;
    if (!obstacle->is_round) {
        LIST_PUSH(parts, (Part){segment_between(from, to), 0});
        LIST_PUSH(parts, (Part){lone_point(from), 0});
    }
    LIST_PUSH(parts, (Part){lone_point(to), 0});
}

static double rounding_radius(const VariantBuilder *builder) {
    return ROUNDING_SHARE * builder->model->topology->surface.outline.smallest_size;
}

static void shape_solid(VariantBuilder *builder, Skeletons *all, Obstacle *obstacle,
                        const ClosedSurface *surface) {
    double radius = wide_min(rounding_radius(builder), surface->thickness / 4);
    obstacle->radius = add_skeleton(&all->parts, surface, radius);
    obstacle->has_inside = true;
}

// Without a thickness of its own, it stands out by no more than a solid is rounded.
static void shape_wall(VariantBuilder *builder, Skeletons *all, const SceneObstacle *scene,
                       Obstacle *obstacle, const ClosedSurface *surface, const Error *cause) {
    obstacle->radius = cause ? rounding_radius(builder) : scene->thickness / 2;
    add_wall_skeleton(&all->parts, surface);
    if (cause)
        text_list_add(&all->warnings,
                      "%s: %s; it acts as a wall %.2g thick, with nothing solid behind. Give the obstacle a "
                      "'thickness' to say so",
                      scene->mesh_where, cause->message, 2 * obstacle->radius);
}

static bool shape_mesh(VariantBuilder *builder, Skeletons *all, const SceneObstacle *scene,
                       Obstacle *obstacle, ClosedSurface *surface) {
    if (!surface_read(surface, &scene->mesh, builder->error)) {
        error_prefix(builder->error, "%s: ", scene->mesh_where);
        return false;
    }
    Bounds bounds = no_bounds();
    for (size_t i = 0; i < surface->vertices.count; i++)
        bounds = bounds_with(bounds, surface->vertices.items[i]);
    obstacle->middle = bounds_middle(bounds);
    Error cause;
    if (scene->thickness > 0)
        shape_wall(builder, all, scene, obstacle, surface, NULL);
    else if (surface_close(surface, &cause))
        shape_solid(builder, all, obstacle, surface);
    else if (scene->free.density == 0)
        shape_wall(builder, all, scene, obstacle, surface, &cause);
    else
        return FAIL(builder->error, STATUS_BAD_INPUT,
                    "%s: %s, and has no volume for a 'density'; give the obstacle a 'thickness', or a 'mass'",
                    scene->mesh_where, cause.message);
    return true;
}

static bool shape_obstacle(VariantBuilder *builder, Skeletons *all, const SceneObstacle *scene,
                           Obstacle *obstacle, ClosedSurface *surface) {
    Point at = obstacle->middle = point_from(scene->point), vector = point_from(scene->vector);
    switch (scene->kind) {
    case OBSTACLE_PLANE:
        obstacle->is_plane = true;
        obstacle->normal = unit_along(vector);
        obstacle->level = point_dot(obstacle->normal, at);
        break;
    case OBSTACLE_SPHERE:
    case OBSTACLE_CAPSULE:
        shape_capsule(obstacle, &all->parts, at, scene->kind == OBSTACLE_SPHERE ? at : vector, scene->radius);
        break;
    case OBSTACLE_BOX:
        closed_surface_of_box(surface, at, vector);
        shape_solid(builder, all, obstacle, surface);
        break;
    case OBSTACLE_MESH:
        return shape_mesh(builder, all, scene, obstacle, surface);
    }
    return true;
}

// Over its parts, which are triangles, then segments, then points. The trees share branches.
static void add_trees(Skeletons *all, Obstacle *obstacle) {
    int first = obstacle->first_part, segments = first, end = obstacle->end_part;
    while (segments < end && all->parts.items[segments].simplex.count == 3)
        segments++;
    int points = segments;
    while (points < end && all->parts.items[points].simplex.count == 2)
        points++;
    Tree triangles = tree_add(&all->branches, all->parts.items, first, segments), halves[2];
    obstacle->trees[1] = tree_add_pair(&all->branches, all->parts.items, segments, points, end, halves);
    obstacle->trees[2] = halves[1];
    obstacle->trees[0] = first < segments ? triangles : halves[segments == points];
}

static Skeletons *build(VariantBuilder *builder) {
    Skeletons *all = NEW(Skeletons, 1);
    all->count = builder->scene->obstacle_count;
    all->shapes = NEW(Obstacle, all->count);
    all->surfaces = NEW(ClosedSurface, all->count);
    for (int i = 0; i < all->count; i++) {
        Obstacle *shape = &all->shapes[i];
        shape->first_part = (int)all->parts.count;
        if (!shape_obstacle(builder, all, &builder->scene->obstacles[i], shape, &all->surfaces[i])) {
            skeletons_free(all);
            return NULL;
        }
        shape->end_part = (int)all->parts.count;
        add_trees(all, shape);
    }
    return all;
}

// Variants are built side by side.
const Skeletons *skeletons_for(VariantBuilder *builder) {
    if (skeletons_key(builder->scene) != builder->model->skeletons_key)
        return builder->parameters->own_skeletons = build(builder);
    Skeletons **place = builder->model->skeletons, *shared = NULL;
#pragma omp critical(skeletons)
    shared = *place = *place ? *place : build(builder);
    return shared;
}

void skeletons_free(Skeletons *all) {
    if (!all)
        return;
    for (int i = 0; i < all->count; i++)
        closed_surface_free(&all->surfaces[i]);
    free(all->shapes);
    free(all->surfaces);
    free(all->parts.items);
    free(all->branches.items);
    text_list_free(&all->warnings);
    free(all);
}
