#include "model/model.h"

#include "base/text.h"
#include "mesh/sets/index.h"
#include "mesh/topology.h"
#include "model/contact/overlap.h"
#include "model/contact/skeletons.h"
#include "model/filling.h"
#include "model/ordering/topology.h"
#include "model/warnings/mesh_warnings.h"

#include <limits.h>
#include <stdlib.h>

// Even under `linearized`, a step is redone by Newton's method if its matrix is indefinite, as an exact
// tangent can make it, since the solution would then lead uphill.
static bool may_iterate(const Scene *scene) {
    bool exact = false;
    for (const SceneBody *body = scene->bodies; body < scene->bodies + scene->body_count; body++)
        for (int region = 0; region <= body->region_count; region++)
            exact |=
                is_hyperelastic(body_material(body, region)->model) || body->formulation == FORMULATION_MIXED;
    return !integrator_is_explicit(scene->solver.integrator) && (!scene->solver.newton.linearized || exact);
}

static bool mark_region(ModelBody *body, const SceneBody *scene, int region, Error *error) {
    const SceneRegion *entry = &scene->regions[region - 1];
    Pool pool = {0};
    MeshSet set;
    bool found = body_find_set(&set, scene, &body->mesh, entry->set, &pool, error);
    const int *cells = NULL;
    int count = found ? set_cells(&set, &body->mesh, &pool, &cells) : 0;
    for (int i = 0; i < count; i++)
        body->cell_region[cells[i]] = region;
    pool_free(&pool);
    if (found && count == 0)
        error_set(error, STATUS_BAD_INPUT, "set '%s' holds no whole cell, so no material can fill it",
                  entry->set);
    if (count == 0)
        error_prefix(error, "%s: ", entry->where);
    return count > 0;
}

static bool check_material(const SceneMaterial *material, CellType type, Error *error) {
    const char *model = material_model_name(material->model), *cells = cell_type_name(type);
    if (material->model == MODEL_SPRINGS)
        return !is_quadratic(type) ||
               FAIL(error, STATUS_BAD_INPUT,
                    "%s: springs join corners, and %s cells have nodes on their edges too; use a first-order "
                    "mesh",
                    material->where, cells);
    if (material_is_shell(material) && type != CELL_TRI3 && type != CELL_QUAD4)
        return FAIL(error, STATUS_BAD_INPUT,
                    "%s: 'thickness' makes a shell of tri3 and quad4 cells, and these are %s",
                    material->where, cells);
    if (cell_dimension(type) < 3 && !material_is_shell(material))
        return FAIL(error, STATUS_BAD_INPUT,
                    "%s: '%s' is a solid material, and the mesh has only %s cells; fill it with tets, for "
                    "instance with Gmsh or TetGen, %sor use 'model: springs'",
                    material->where, model, cells,
                    cell_dimension(type) == 2 ? "make a shell of it with 'thickness', " : "");
    if (material->model == MODEL_COROTATIONAL && material->rotation == ROTATION_QR && type != CELL_TET4)
        return FAIL(error, STATUS_BAD_INPUT,
                    "%s: 'rotation: qr' is for tet4 cells, and these are %s; use 'rotation: polar'",
                    material->where, cells);
    return true;
}

static bool check_materials(const ModelBody *body, const SceneBody *scene, Error *error) {
    for (const CellBlock *block = body->mesh.blocks; block < body->mesh.blocks + body->mesh.block_count;
         block++)
        for (int cell = block->first, checked = -1; cell < block->first + block->count; cell++) {
            int region = cell_region(body, cell);
            const SceneMaterial *material = body_material(scene, region);
            if (region != checked && !check_material(material, block->type, error)) {
                if (material_is_solid(material))
                    add_filling_commands(&body->mesh, scene->mesh.path, error);
                return false;
            }
            checked = region;
        }
    return true;
}

// A hinge cannot have a small angle on one side and a large one on the other.
static bool check_shell(const SceneBody *body, Error *error) {
    bool shell = body_has_shell(body);
    for (int region = 1; shell && region <= body->region_count; region++)
        if ((body_material(body, region)->model == MODEL_LINEAR) != (body->material.model == MODEL_LINEAR))
            return FAIL(error, STATUS_BAD_INPUT,
                        "%s: a shell is 'linear' in all its regions or in none; use corotational",
                        body_material(body, region)->where);
    for (int i = 0; !shell && i < body->support_count; i++)
        if (body->supports[i].clamp)
            return FAIL(error, STATUS_BAD_INPUT,
                        "%s: 'clamp' holds the slope of a shell, and the body's material has no 'thickness'; "
                        "leave it out",
                        body->supports[i].where);
    return true;
}

static bool add_body(Model *model, const SceneBody *scene, Error *error) {
    ModelBody *body = &model->bodies[model->body_count];
    if (!mesh_create(&body->mesh, &scene->mesh, error)) {
        error_prefix(error, "%s: ", scene->mesh_where);
        return false;
    }
    model->body_count++;
    body->meshed = body->mesh.nodes;
    if (body->mesh.node_count > INT_MAX - model->node_count ||
        body->mesh.cell_count > INT_MAX - model->cell_count)
        return FAIL(error, STATUS_BAD_INPUT, "%s: the bodies have more than %d nodes or cells in all",
                    scene->where, INT_MAX);
    if (scene->mesh.kind == MESH_FROM_FILE || scene->mesh.kind == MESH_INLINE)
        doubt_joints(&body->mesh);
    body->name = pool_format(&model->pool, "%s", scene->name);
    double low[3], high[3];
    mesh_bounds(&body->mesh, low, high);
    body->diagonal = norm(sub(vec3_from(high), vec3_from(low)));
    body->first_node = model->node_count;
    body->first_cell = model->cell_count;
    body->first_material = model->material_count;
    body->material_count = 1 + scene->region_count;
    model->node_count += body->mesh.node_count;
    model->cell_count += body->mesh.cell_count;
    model->material_count += body->material_count;
    if (scene->set_count + scene->region_count + scene->load_count >= SETS_WORTH_AN_INDEX)
        mesh_add_index(&body->mesh);
    if (scene->region_count)
        body->cell_region = POOL_NEW(&model->pool, int, body->mesh.cell_count);
    for (int region = 1; region <= scene->region_count; region++)
        if (!mark_region(body, scene, region, error))
            return false;
    return check_materials(body, scene, error) && check_shell(scene, error);
}

static void find_pieces(Model *model) {
    for (ModelBody *body = model->bodies; body < model->bodies + model->body_count; body++) {
        body->piece_of_node = POOL_NEW(&model->pool, int, body->mesh.node_count);
        body->piece_count = mesh_pieces(&body->mesh, body->piece_of_node);
    }
}

static void unload(Model *model, const double *unloaded) {
    size_t count = 3 * (size_t)model->node_count;
    double *nodes = memcpy(POOL_NEW(&model->pool, double, count), unloaded, count * sizeof(double));
    model->unloaded = nodes;
    for (ModelBody *body = model->bodies; body < model->bodies + model->body_count; body++)
        body->mesh.nodes = nodes + 3 * (size_t)body->first_node;
}

// Links are placed by the rest shape, which is then not known yet. A mesh file may have ties of its own.
static bool check_links_can_start(const Model *model, const Scene *scene, Error *error) {
    return scene->start != START_LOADED || !model->topology->links.count ||
           FAIL(error, STATUS_BAD_INPUT,
                "'start: loaded' cannot go with cables, volume loads or ties between bodies or to free "
                "obstacles; use a "
                "'pressure' and one mesh, or 'start: equilibrium'");
}

Model *model_create_unloaded(const Scene *scene, const double *unloaded, Error *error) {
    Model *model = NEW(Model, 1);
    model->skeletons = POOL_NEW(&model->pool, Skeletons *, 1);
    model->skeletons_key = skeletons_key(scene);
    model->bodies = POOL_NEW(&model->pool, ModelBody, scene->body_count);
    model->may_iterate = may_iterate(scene);
    bool built = true;
    for (int b = 0; built && b < scene->body_count; b++)
        built = add_body(model, &scene->bodies[b], error);
    if (built && unloaded)
        unload(model, unloaded);
    if (!built || !topology_build(model, scene, error) || !check_links_can_start(model, scene, error)) {
        model_free(model);
        return NULL;
    }
    if (scene->solver.integrator == INTEGRATOR_STATIC || scene->obstacle_count)
        find_pieces(model);
    find_overlaps(model);
    return model;
}

Model *model_create(const Scene *scene, Error *error) {
    return model_create_unloaded(scene, NULL, error);
}

void model_free(Model *model) {
    if (!model)
        return;
    for (int b = 0; b < model->body_count; b++)
        mesh_free(&model->bodies[b].mesh);
    skeletons_free(*model->skeletons);
    pool_free(&model->pool);
    free(model);
}
