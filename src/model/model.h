// What the variants of a batch share: the meshes, and the order and pattern in which the solver sees them.
#ifndef SINEW_MODEL_MODEL_H
#define SINEW_MODEL_MODEL_H

#include "scene/scene.h"

typedef struct {
    const char *name;
    Mesh mesh;       // in its rest shape
    double *meshed;  // its nodes as the scene gives them; other than the mesh's only under `start: loaded`
    double diagonal; // of its bounding box
    int first_node, first_cell;         // in the output, where body follows body
    int first_material, material_count; // its own material, then one for each region
    int *cell_region;                   // [cells] 0 for the body's own material; NULL without regions
    int piece_count, *piece_of_node; // as mesh_pieces gives them; only for a static scene, or with obstacles
} ModelBody;

typedef struct {
    int bodies[2];
    double point[3]; // in both
} Overlap;

typedef struct Topology Topology;
typedef struct Skeletons Skeletons;

typedef struct {
    Pool pool;
    int body_count;
    ModelBody *bodies;
    int node_count; // of all bodies, unused nodes included
    int cell_count;
    int material_count;
    const double *unloaded; // [node_count][3] the rest shape, if that is not the one meshed
    bool may_iterate;       // whether Newton's method may be needed
    Topology *topology;
    uint64_t skeletons_key;
    Skeletons **skeletons; // a place for the first variant with that key to leave them
    int overlap_count;
    Overlap overlaps[8]; // the first few
} Model;

// The model keeps no pointer into the scene.
Model *model_create(const Scene *scene, Error *error);
// The same with another rest shape, of which it keeps a copy. Without one it is model_create.
Model *model_create_unloaded(const Scene *scene, const double *unloaded, Error *error);
void model_free(Model *model);

// Scenes with equal keys can share one model and advance in one batch.
uint64_t model_key(const Scene *scene);

// Scenes with equal keys have obstacles of the same shapes.
uint64_t skeletons_key(const Scene *scene);

// Region 0 is the body itself.
static inline const SceneMaterial *body_material(const SceneBody *body, int region) {
    return region ? &body->regions[region - 1].material : &body->material;
}

// What a scene's coordinates select from, and displacements count from.
static inline Mesh body_as_meshed(const ModelBody *body) {
    Mesh mesh = body->mesh;
    mesh.nodes = body->meshed;
    return mesh;
}

// The solver's displacement of a node that is where it was meshed.
static inline double meshed_offset(const ModelBody *body, int node, int axis) {
    return body->meshed[3 * (size_t)node + axis] - body->mesh.nodes[3 * (size_t)node + axis];
}

static inline bool body_lets_go(const SceneBody *body) {
    for (int i = 0; i < body->support_count; i++)
        if (isfinite(body->supports[i].until))
            return true;
    return false;
}

static inline bool body_has_shell(const SceneBody *body) {
    for (int region = 0; region <= body->region_count; region++)
        if (material_is_shell(body_material(body, region)))
            return true;
    return false;
}

static inline int cell_region(const ModelBody *body, int cell) {
    return body->cell_region ? body->cell_region[cell] : 0;
}

// How many nodes or cells a frame of the field has.
static inline int field_length(const Model *model, Field field) {
    return field_is_of_cells(field) ? model->cell_count : model->node_count;
}

static inline bool may_use_multilevel(const Scene *scene) {
    return !integrator_is_explicit(scene->solver.integrator) &&
           scene->solver.cg.preconditioner != PRECONDITIONER_JACOBI;
}

// A set that the scene's body defines, or one of its mesh's own.
bool body_find_set(MeshSet *set, const SceneBody *body, const Mesh *mesh, const char *name, Pool *pool,
                   Error *error);
// The same for an entry of the scene, whose place then starts the message.
bool body_need_set(const char *where, MeshSet *set, const SceneBody *body, const Mesh *mesh, const char *name,
                   Pool *pool, Error *error);

#endif
