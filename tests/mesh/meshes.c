#include "mesh/meshes.h"

#include "mesh/topology.h"

static Mesh current;
static Error error;

void meshes_leave(void) {
    mesh_free(&current);
    temp_folder_leave();
}

MeshSource file_source(const char *path) {
    return (MeshSource){.kind = MESH_FROM_FILE, .path = path, .order = 1, .scale = {1, 1, 1}};
}

MeshSource box_source(CellType element, int nx, int ny, int nz) {
    return (MeshSource){.kind = MESH_BOX,
                        .element = element,
                        .size = {nx, ny, nz},
                        .cells = {nx, ny, nz},
                        .order = 1,
                        .scale = {1, 1, 1}};
}

MeshSource inline_source(const double (*nodes)[3], int node_count, CellType type, const int *cells,
                         int count) {
    MeshSource source = {.kind = MESH_INLINE,
                         .node_count = node_count,
                         .nodes = (const double *)nodes,
                         .order = 1,
                         .scale = {1, 1, 1}};
    source.inline_cells[type].nodes = cells;
    source.inline_cells[type].count = count;
    return source;
}

const Mesh *must_build(MeshSource source) {
    mesh_free(&current);
    bool built = mesh_create(&current, &source, &error);
    cr_assert(built, "%s", error.message);
    return &current;
}

const Mesh *must_read(const char *name, const char *text) {
    return must_build(file_source(temp_write(name, text)));
}

MeshSet must_find(const Mesh *mesh, const char *name) {
    MeshSet set;
    bool found = set_from_name(&set, mesh, name, &test_pool, &error);
    cr_assert(found, "%s", error.message);
    return set;
}

const char *refusal(MeshSource source) {
    mesh_free(&current);
    cr_assert_not(mesh_create(&current, &source, &error), "%s was accepted",
                  source.path ? source.path : "the mesh");
    cr_expect_eq(error.status, STATUS_BAD_INPUT);
    return pool_format(&test_pool, "%s", error.message);
}

const char *refusal_of_text(const char *name, const char *text) {
    return refusal(file_source(temp_write(name, text)));
}

Vec3 set_area(const Mesh *mesh, MeshSet set) {
    const Face *faces;
    Vec3 sum = vec3_zero();
    for (int f = set_faces(&set, mesh, &test_pool, &faces) - 1; f >= 0; f--)
        for (int a = 0, n = cell_corner_count(faces[f].type); a < n; a++)
            sum = add_scaled(sum, 0.5,
                             cross(vec3_from(mesh->nodes + 3 * faces[f].nodes[a]),
                                   vec3_from(mesh->nodes + 3 * faces[f].nodes[(a + 1) % n])));
    return sum;
}

void expect_vector(Vec3 found, Vec3 expected) {
    cr_expect(norm(sub(found, expected)) <= 1e-12, "[%g, %g, %g] is not [%g, %g, %g]", found.x, found.y,
              found.z, expected.x, expected.y, expected.z);
}
