// Cuts the cells of shells into facets.
#include "model/shells/builder.h"

#include <limits.h>
#include <string.h>

// A triangle whose height is less than this share of its length is as good as a line.
static const double FLAT_SHARE = 1e-6;

static Vec3 area_vector(const ShellBuilder *builder, const int *nodes) {
    const Vec3 *at = builder->places;
    return cross(sub(at[nodes[1]], at[nodes[0]]), sub(at[nodes[2]], at[nodes[0]]));
}

static bool is_flat(const ShellBuilder *builder, const int *nodes) {
    double longest = 0;
    for (int a = 0; a < 3; a++)
        longest =
            real_max(norm(sub(builder->places[nodes[a]], builder->places[nodes[(a + 1) % 3]])), longest);
    return !(norm(area_vector(builder, nodes)) > FLAT_SHARE * longest * longest);
}

// Along the diagonal from a corner. False if that does not lie within the quad.
static bool cut_quad(const ShellBuilder *builder, const int *nodes, int corner, int (*halves)[3]) {
    for (int k = 0; k < 6; k++)
        halves[k / 3][k % 3] = nodes[(corner + (k % 3 ? k / 3 + k % 3 : 0)) % 4];
    return !is_flat(builder, halves[0]) && !is_flat(builder, halves[1]) &&
           dot(area_vector(builder, halves[0]), area_vector(builder, halves[1])) > 0;
}

// Returns the count of its triangles, or 0 if it is flat or folded. A quad may be a triangle that has a node
// twice.
static int cut_cell(const ShellBuilder *builder, int first_node, const CellBlock *block, int cell,
                    int (*triangles)[3]) {
    const int *given = block_cell(block, cell);
    int nodes[4] = {0}, count = 0, corners = cell_node_count(block->type);
    for (int a = 0; a < corners; a++)
        if (given[a] != given[(a + 1) % corners])
            nodes[count++] = first_node + given[a];
    if (count == 4)
        return cut_quad(builder, nodes, 0, triangles) || cut_quad(builder, nodes, 1, triangles) ? 2 : 0;
    memcpy(triangles[0], nodes, sizeof triangles[0]);
    return count == 3 && !is_flat(builder, nodes);
}

static bool add_cell_facets(ShellBuilder *builder, int b, int cell) {
    const ModelBody *body = &builder->model->bodies[b];
    const SceneBody *scene = &builder->scene->bodies[b];
    const CellBlock *block = mesh_block_of(&body->mesh, cell);
    int region = cell_region(body, cell), triangles[2][3];
    if (!material_is_shell(body_material(scene, region)))
        return true;
    int count = cut_cell(builder, body->first_node, block, cell - block->first, triangles);
    Shells *shells = builder->shells;
    for (int k = 0; k < count; k++) {
        shells->cell_of_facet[shells->facet_count] = body->first_cell + cell;
        shells->facets[shells->facet_count++] = (Facet){{triangles[k][0], triangles[k][1], triangles[k][2]},
                                                        body->first_material + region,
                                                        .hinges = {NO_HINGE, NO_HINGE, NO_HINGE},
                                                        .clamps = {NO_HINGE, NO_HINGE, NO_HINGE}};
    }
    return count || FAIL(builder->error, STATUS_BAD_INPUT,
                         "%s: cell %d has no area, or is folded onto itself, and a shell cannot have such a "
                         "cell; mend the mesh there",
                         scene->mesh_where, block_label(block, cell - block->first));
}

static int64_t most_facets(const Model *model, const Scene *scene) {
    int64_t count = 0;
    for (int b = 0; b < model->body_count; b++)
        for (int k = 0; k < model->bodies[b].mesh.block_count && body_has_shell(&scene->bodies[b]); k++) {
            const CellBlock *block = &model->bodies[b].mesh.blocks[k];
            count += (int64_t)block->count * (block->type == CELL_QUAD4 ? 2 : 1);
        }
    return count;
}

static bool add_facets(ShellBuilder *builder, int64_t most) {
    Model *model = builder->model;
    if (most > UINT32_MAX / STENCIL_PAIRS)
        return FAIL(builder->error, STATUS_BAD_INPUT,
                    "the shells have %lld triangles, with two for a quad, and the limit is %u",
                    (long long)most, UINT32_MAX / STENCIL_PAIRS);
    builder->places = POOL_NEW(&builder->scratch, Vec3, model->node_count);
    builder->shells->facets = POOL_NEW(&model->pool, Facet, most);
    builder->shells->cell_of_facet = POOL_NEW(&model->pool, int, most);
    for (int b = 0; b < model->body_count; b++) {
        const Mesh *mesh = &model->bodies[b].mesh;
        for (int node = 0; node < mesh->node_count; node++)
            builder->places[model->bodies[b].first_node + node] = vec3_from(mesh->nodes + 3 * (size_t)node);
        for (int cell = 0; cell < mesh->cell_count; cell++)
            if (!add_cell_facets(builder, b, cell))
                return false;
    }
    return true;
}

bool shells_create(Shells *shells, Model *model, const Scene *scene, Error *error) {
    int64_t most = most_facets(model, scene);
    if (!most)
        return true;
    ShellBuilder builder = {model, scene, shells, .error = error};
    bool built = add_facets(&builder, most) && add_hinges(&builder);
    if (built)
        add_stencils(&builder);
    pool_free(&builder.scratch);
    return built;
}
