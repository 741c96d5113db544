// The scene's obstacles as contact sees them.
#include "model/contact/obstacles.h"

#include "model/contact/skeletons.h"

#include <string.h>

static double reach_of(const Parameters *p, const Obstacle *obstacle) {
    double reach = obstacle->is_plane ? (double)INFINITY : 0;
    for (const Part *part = p->parts.items + obstacle->first_part; part < p->parts.items + obstacle->end_part;
         part++)
        for (int k = 0; k < 3; k++)
            reach = wide_max(
                point_norm(point_sub(place_on(part->simplex, weights(k == 1, k == 2)), obstacle->pivot)),
                reach);
    return reach;
}

static void add_obstacle(VariantBuilder *builder, const Skeletons *skeletons, int index) {
    const SceneObstacle *scene = &builder->scene->obstacles[index];
    Parameters *p = builder->parameters;
    Obstacle obstacle = skeletons->shapes[index];
    obstacle.friction = scene->friction;
    obstacle.motion = builder_motion(builder, &scene->motion);
    obstacle.pivot = point_from(scene->motion.center);
    LIST_PUSH(&p->obstacles, obstacle);
    if (scene->free.given)
        add_freedom(builder, index, &skeletons->surfaces[index]);
    p->obstacles.items[index].reach = reach_of(p, &p->obstacles.items[index]);
}

// The shapes that need no surface for contact get one here, for the frames.
static void draw_obstacles(VariantBuilder *builder, const Skeletons *skeletons) {
    ClosedSurface *surfaces = POOL_NEW(&builder->scratch, ClosedSurface, skeletons->count);
    memcpy(surfaces, skeletons->surfaces, (size_t)skeletons->count * sizeof *surfaces);
    add_obstacle_surface(builder, surfaces);
    for (int i = 0; i < skeletons->count; i++)
        if (surfaces[i].vertices.items != skeletons->surfaces[i].vertices.items)
            closed_surface_free(&surfaces[i]);
}

bool add_obstacles(VariantBuilder *builder) {
    if (!builder->scene->obstacle_count)
        return add_recesses(builder);
    const Skeletons *skeletons = skeletons_for(builder);
    if (!skeletons)
        return false;
    builder->parameters->parts = skeletons->parts;
    builder->parameters->branches = skeletons->branches;
    for (size_t i = 0; i < skeletons->warnings.count; i++)
        text_list_add(&builder->variant->warnings, "%s", skeletons->warnings.items[i]);
    for (int i = 0; i < skeletons->count; i++)
        add_obstacle(builder, skeletons, i);
    draw_obstacles(builder, skeletons);
    return add_owned_parts(builder) && add_recesses(builder) && check_starts_outside(builder);
}
