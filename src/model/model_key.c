// A hash of everything in a scene that the model, or the shape of a batch, depends on.
#include "model/model.h"

#include <string.h>
#include <xxhash.h>

static void mix(uint64_t *key, const void *bytes, size_t size) {
    *key = XXH3_64bits_withSeed(bytes, size, *key);
}

static void mix_number(uint64_t *key, double number) {
    mix(key, &number, sizeof number);
}

static void mix_text(uint64_t *key, const char *text) {
    mix(key, text, text ? strlen(text) : 0);
}

static void mix_mesh(uint64_t *key, const MeshSource *mesh) {
    mix_number(key, mesh->kind);
    mix_text(key, mesh->path);
    mix(key, mesh->size, sizeof mesh->size);
    mix(key, mesh->cells, sizeof mesh->cells);
    mix_number(key, mesh->element);
    if (mesh->alternate)
        mix_text(key, "alternate");
    mix(key, mesh->nodes, (size_t)mesh->node_count * sizeof(double[3]));
    for (int type = 0; type < CELL_TYPE_COUNT; type++)
        mix(key, mesh->inline_cells[type].nodes,
            (size_t)mesh->inline_cells[type].count * cell_node_count((CellType)type) * sizeof(int));
    for (int i = 0; i < mesh->array_count; i++)
        mix_text(key, mesh->array_names[i]);
    if (mesh->merge > 0)
        mix_number(key, mesh->merge);
    mix_number(key, mesh->refine);
    mix_number(key, mesh->order);
    mix(key, mesh->scale, sizeof mesh->scale);
    mix(key, mesh->rotate_axis, sizeof mesh->rotate_axis);
    mix_number(key, mesh->rotate_degrees);
    mix(key, mesh->translate, sizeof mesh->translate);
}

static void mix_selector(uint64_t *key, const Selector *selector) {
    mix_number(key, selector->kind);
    mix(key, selector->box, sizeof selector->box);
    mix(key, selector->point, sizeof selector->point);
    mix_number(key, selector->radius);
    mix(key, selector->nodes, (size_t)selector->node_count * sizeof(int));
    if (selector->by_center || selector->kind == SELECT_SURFACE)
        mix_number(key, selector->degrees);
}

static void mix_names(uint64_t *key, SetNames sets) {
    mix_number(key, sets.count);
    for (int i = 0; i < sets.count; i++)
        mix_text(key, sets.names[i]);
}

// One that is made of others may depend on any.
static void mix_set(uint64_t *key, const SceneBody *body, const char *name) {
    mix_text(key, name);
    const SceneSet *own = scene_body_set(body, name);
    if (own)
        mix_selector(key, &own->selector);
    for (int i = 0; own && set_is_combined(own) && i < body->set_count; i++) {
        mix_text(key, body->sets[i].name);
        mix_selector(key, &body->sets[i].selector);
        mix_names(key, body->sets[i].of);
        mix_names(key, body->sets[i].without);
    }
}

static void mix_tissue(uint64_t *key, const SceneTissue *tissue) {
    mix_number(key, tissue->fiber_count);
    mix_number(key, tissue->prony.count);
    mix_number(key, tissue->active);
    mix_text(key, tissue->scale_field);
}

// An edge belongs to the clamp that holds it longest, so the order in which they let go counts.
static void mix_release(uint64_t *key, const SceneBody *body, const SceneSupport *clamp) {
    int later = 0;
    for (int i = 0; i < body->support_count; i++)
        later += body->supports[i].clamp && body->supports[i].until > clamp->until;
    mix_number(key, isinf(clamp->until) ? -1 : later);
}

// A clamp changes the hinges, which know their support by its number.
static void mix_clamps(uint64_t *key, const Scene *scene) {
    int number = 0;
    for (const SceneBody *body = scene->bodies; body < scene->bodies + scene->body_count; body++)
        for (int i = 0; i < body->support_count; i++, number++)
            if (body->supports[i].clamp) {
                mix_number(key, number);
                mix_text(key, body->name);
                mix_set(key, body, body->supports[i].set);
                mix_release(key, body, &body->supports[i]);
            }
}

// Where they lie, and not what drives them.
static void mix_actuators(uint64_t *key, const SceneBody *body) {
    for (const SceneCable *cable = body->cables; cable < body->cables + body->cable_count; cable++) {
        mix(key, cable->anchor, cable->anchored ? sizeof cable->anchor : 0);
        mix(key, cable->points, (size_t)cable->point_count * sizeof *cable->points);
    }
    for (int i = 0; i < body->load_count; i++)
        if (body->loads[i].kind == LOAD_VOLUME)
            mix_set(key, body, body->loads[i].set);
}

static void mix_tie(uint64_t *key, const Scene *scene, const SceneTie *tie) {
    mix_text(key, tie->name);
    mix_number(key, tie->within);
    for (int side = 0; side < 2; side++) {
        mix_number(key, tie->bodies[side]);
        if (tie->bodies[side] >= 0)
            mix_set(key, &scene->bodies[tie->bodies[side]], tie->sets[side] ? tie->sets[side] : "");
    }
}

static void mix_body(uint64_t *key, const SceneBody *body) {
    mix_text(key, body->name);
    mix_mesh(key, &body->mesh);
    mix_number(key, body->formulation);
    mix_actuators(key, body);
    for (int region = 0; region <= body->region_count; region++) {
        const SceneMaterial *material = body_material(body, region);
        mix_number(key, material->model);
        mix_number(key, material->rotation);
        mix_number(key, material->bend > 0);
        if (material_is_shell(material))
            mix_number(key, material->bending > 0);
        if (material_is_tissue(material))
            mix_tissue(key, &material->tissue);
        if (region)
            mix_set(key, body, body->regions[region - 1].set);
    }
}

// Beside a free obstacle, the parts of their skeletons own constraints, so their counts must agree.
static void mix_skeleton(uint64_t *key, const SceneObstacle *obstacle) {
    MeshSource mesh = obstacle->mesh;
    memset(mesh.translate, 0, sizeof mesh.translate);
    mix_mesh(key, &mesh);
    mix_text(key, obstacle->name);
    mix_number(key, obstacle->free.given + 2 * (obstacle->thickness > 0));
    bool has_length = false;
    for (int k = 0; k < 3; k++)
        has_length |= obstacle->kind == OBSTACLE_CAPSULE && obstacle->point[k] != obstacle->vector[k];
    mix_number(key, has_length);
}

uint64_t skeletons_key(const Scene *scene) {
    uint64_t key = 0;
    for (const SceneObstacle *at = scene->obstacles; at < scene->obstacles + scene->obstacle_count; at++) {
        mix_number(&key, at->kind);
        mix(&key, at->point, sizeof at->point);
        mix(&key, at->vector, sizeof at->vector);
        mix_number(&key, at->radius);
        mix_number(&key, at->thickness);
        mix_number(&key, at->free.density > 0);
        mix_mesh(&key, &at->mesh);
        mix_text(&key, at->mesh_where);
    }
    return key;
}

uint64_t model_key(const Scene *scene) {
    uint64_t key = 0;
    mix_number(&key, scene->solver.integrator);
    mix_number(&key, scene->start);
    mix_number(&key, scene->solver.precision);
    mix_number(&key, scene->solver.mass);
    mix_number(&key, scene->solver.newton.iterate);
    mix_number(&key, scene->solver.newton.linearized);
    mix_number(&key, may_use_multilevel(scene));
    if (scene->contact.given)
        mix_number(&key, scene->contact.self + 2.0 * scene->contact.pair_count);
    bool any_free = false;
    for (int i = 0; i < scene->obstacle_count; i++) {
        mix_number(&key, scene->obstacles[i].kind);
        any_free |= scene->obstacles[i].free.given;
    }
    for (int i = 0; i < scene->obstacle_count && any_free; i++)
        mix_skeleton(&key, &scene->obstacles[i]);
    for (int b = 0; b < scene->body_count; b++)
        mix_body(&key, &scene->bodies[b]);
    mix_clamps(&key, scene);
    for (int i = 0; i < scene->tie_count; i++)
        mix_tie(&key, scene, &scene->ties[i]);
    return key;
}
