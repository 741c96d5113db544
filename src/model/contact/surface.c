#include "model/contact/surface.h"

#include "mesh/boundary.h"
#include "mesh/integrate.h"
#include "mesh/search/part_tree.h"
#include "mesh/topology.h"
#include "model/ordering/topology.h"
#include "physics/elements/shape.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    const Model *model;
    bool bodies_touch;
    int body;
    double *sizes;   // by node of the body
    double *heights; // likewise; NULL unless its cores can sink
    int *vertex_of;  // likewise, plus 1
    KeyMap known_edges;
    LIST(SurfaceVertex) vertices;
    LIST(Primitive) edges, triangles;
    LIST(SurfaceFace) faces;
} Collector;

// The side of the cube or square that a box or a sheet of such cells is made of.
static double cell_size(const Mesh *mesh, CellType type, const int *nodes) {
    int dimension = cell_dimension(type);
    int in_cube = type == CELL_PYRAMID5 ? 3
                  : is_wedge(type)      ? 2
                  : !is_simplex(type)   ? 1
                  : dimension == 3      ? 6
                                        : dimension;
    double measure = in_cube * cell_measure(mesh, type, nodes);
    return measure > 0 ? portable_exp(portable_log(measure) / dimension) : 0;
}

// The mean over each node's cells, so that one sliver does not count for much.
double *node_sizes(const ModelBody *body) {
    const Mesh *mesh = &body->mesh;
    double *sizes = NEW(double, mesh->node_count);
    int *cells = NEW(int, mesh->node_count);
    for (const CellBlock *block = mesh->blocks; block < mesh->blocks + mesh->block_count; block++)
        for (int i = 0; i < block->count; i++) {
            const int *nodes = block_cell(block, i);
            double size = cell_size(mesh, block->type, nodes);
            for (int a = 0; a < cell_node_count(block->type); a++) {
                sizes[nodes[a]] += size;
                cells[nodes[a]]++;
            }
        }
    for (int node = 0; node < mesh->node_count; node++)
        sizes[node] = real_max(sizes[node] / real_max(cells[node], 1), 1e-5 * body->diagonal);
    free(cells);
    return sizes;
}

// Of a solid cell, over its largest face.
static double cell_height(const Mesh *mesh, CellType type, const int *nodes) {
    double largest = 0;
    for (int k = 0; k < cell_face_count(type); k++) {
        Face face = cell_face(type, nodes, k);
        largest = wide_max(cell_measure(mesh, face.type, face.nodes), largest);
    }
    return (is_simplex(type) ? 3 : 1) * cell_measure(mesh, type, nodes) / largest;
}

// The least over each node's cells: a solid is at least that thick there.
static double *node_heights(const Mesh *mesh) {
    double *heights = NEW(double, mesh->node_count);
    for (const CellBlock *block = mesh->blocks; block < mesh->blocks + mesh->block_count; block++)
        for (int i = 0; i < block->count; i++) {
            const int *nodes = block_cell(block, i);
            double height = cell_height(mesh, block->type, nodes);
            for (int a = 0; a < cell_node_count(block->type); a++)
                heights[nodes[a]] = heights[nodes[a]] > 0 ? wide_min(height, heights[nodes[a]]) : height;
        }
    return heights;
}

static int add_vertex(Collector *collector, int node) {
    const ModelBody *body = &collector->model->bodies[collector->body];
    if (!collector->vertex_of[node]) {
        double depth = collector->heights ? collector->heights[node] / 5 : 0;
        LIST_PUSH(&collector->vertices,
                  (SurfaceVertex){
                      point_from(body->mesh.nodes + 3 * (size_t)node), INSET_SHARE * collector->sizes[node],
                      depth, 0, body_row(collector->model, body, node), collector->body, body->mesh.dimension,
                      body->mesh.dimension == 3 ? body->diagonal / collector->sizes[node] : 0});
        collector->vertex_of[node] = (int)collector->vertices.count;
    }
    return collector->vertex_of[node] - 1;
}

// A sliver must not come within its own vertices' insets.
static void limit_inset(SurfaceVertex *vertex, double width) {
    vertex->inset = width > 0 ? wide_min(width / 10, vertex->inset) : vertex->inset;
    vertex->depth = wide_max(wide_min(width / 4, vertex->depth), vertex->inset);
}

static void add_edge(Collector *collector, int a, int b) {
    int fresh = (int)collector->edges.count;
    if (a == b || keymap_intern(&collector->known_edges, key_of_edge(a, b), fresh) != fresh)
        return;
    LIST_PUSH(&collector->edges, (Primitive){{a, b, a}, 2, .face = -1});
    SurfaceVertex *vertices = collector->vertices.items;
    for (int k = 0; k < 2; k++)
        limit_inset(&vertices[k ? a : b], point_norm(point_sub(vertices[a].place, vertices[b].place)));
}

static void add_triangle(Collector *collector, Primitive triangle) {
    SurfaceVertex *vertices = collector->vertices.items;
    const int *v = triangle.vertices;
    double twice_area = point_norm(
        area_normal((Simplex){vertices[v[0]].place, vertices[v[1]].place, vertices[v[2]].place, 3}));
    double longest = 0;
    for (int k = 0; k < 3; k++) {
        add_edge(collector, v[k], v[(k + 1) % 3]);
        longest =
            wide_max(point_norm(point_sub(vertices[v[k]].place, vertices[v[(k + 1) % 3]].place)), longest);
    }
    if (twice_area == 0)
        return;
    for (int k = 0; k < 3; k++) {
        vertices[v[k]].area += twice_area / 6;
        limit_inset(&vertices[v[k]], twice_area / longest);
    }
    LIST_PUSH(&collector->triangles, triangle);
}

// A node after the corners lies on the edge from the corner of its own number.
static Vec3 node_coordinates(int corners, int node) {
    Vec3 sum = vec3_zero();
    for (int end = 0; end < 2; end++) {
        int corner = (node + (node >= corners) * end) % corners;
        sum = add_scaled(sum, 0.5, corners == 4 ? cube_corner(corner, 2) : vec3(corner == 1, corner == 2, 0));
    }
    return sum;
}

static void add_face(Collector *collector, CellType type, const int *nodes, bool of_solid) {
    static const int cuts[MAX_FACE_NODES + 1][6][3] = {
        [3] = {{0, 1, 2}},
        [4] = {{0, 1, 2}, {0, 2, 3}},
        [6] = {{0, 3, 5}, {3, 1, 4}, {5, 4, 2}, {3, 4, 5}},
        [8] = {{0, 4, 7}, {4, 1, 5}, {5, 2, 6}, {6, 3, 7}, {4, 5, 6}, {4, 6, 7}}};
    int count = cell_node_count(type);
    SurfaceFace face = {type, .first = (int)collector->triangles.count};
    for (int a = 0; a < count; a++)
        face.vertices[a] = add_vertex(collector, nodes[a]);
    if (cell_dimension(type) == 1)
        add_edge(collector, face.vertices[0], face.vertices[1]);
    for (int i = 0; i < count - 2 && cell_dimension(type) == 2; i++) {
        Primitive triangle = {.count = 3, .face = of_solid ? (int)collector->faces.count : -1};
        for (int k = 0; k < 3; k++) {
            Vec3 at = node_coordinates(cell_corner_count(type), cuts[count][i][k]);
            triangle.vertices[k] = face.vertices[cuts[count][i][k]];
            triangle.at[k][0] = (float)at.x;
            triangle.at[k][1] = (float)at.y;
        }
        add_triangle(collector, triangle);
    }
    face.end = (int)collector->triangles.count;
    if (of_solid)
        LIST_PUSH(&collector->faces, face);
}

// Returns the mean area of its faces.
static double add_body(Collector *collector) {
    const ModelBody *body = &collector->model->bodies[collector->body];
    const Mesh *mesh = &body->mesh;
    size_t first = collector->vertices.count;
    collector->sizes = node_sizes(body);
    collector->heights = collector->bodies_touch && mesh->dimension == 3 ? node_heights(mesh) : NULL;
    collector->vertex_of = NEW(int, mesh->node_count);
    Face *faces = NULL;
    int count = mesh->dimension == 3 ? solid_boundary_faces(mesh, NULL, &faces) : 0;
    double corners = 0, area = 0;
    for (int i = 0; i < count; i++) {
        add_face(collector, faces[i].type, faces[i].nodes, true);
        corners += cell_corner_count(faces[i].type) / 2.0 - 1;
    }
    for (const CellBlock *block = mesh->blocks; block < mesh->blocks + mesh->block_count; block++)
        for (int i = 0; i < block->count && mesh->dimension < 3; i++)
            add_face(collector, block->type, block_cell(block, i), false);
    for (size_t v = first; v < collector->vertices.count; v++)
        area += collector->vertices.items[v].area;
    free(faces);
    free(collector->sizes);
    free(collector->heights);
    free(collector->vertex_of);
    return count ? area / corners : 0;
}

typedef struct {
    double area; // for each corner node
    const char *name;
    int body;
} Grain;

// Names settle a tie, so that the order in which a scene lists its bodies does not matter.
static int by_grain(const void *first, const void *second) {
    const Grain *a = first, *b = second;
    return a->area != b->area ? (a->area > b->area) - (a->area < b->area) : strcmp(a->name, b->name);
}

static void list_stars(ContactSurface *surface, Pool *pool) {
    int *start = surface->star_start = POOL_NEW(pool, int, surface->vertex_count + 2);
    for (int pass = 0; pass < 2; pass++) {
        for (const SurfaceFace *face = surface->faces; face < surface->faces + surface->face_count; face++)
            for (int i = 3 * face->first; i < 3 * face->end; i++) {
                int vertex = surface->primitives[i / 3].vertices[i % 3];
                if (pass)
                    surface->stars[start[vertex + 1]++] = i / 3;
                else
                    start[vertex + 2]++;
            }
        for (int v = 0; v < surface->vertex_count && !pass; v++)
            start[v + 2] += start[v + 1];
        surface->stars = pass ? surface->stars : POOL_NEW(pool, int, start[surface->vertex_count + 1]);
    }
}

static void adopt(ContactSurface *surface, Collector *collector, Pool *pool) {
    int vertices = surface->vertex_count = (int)collector->vertices.count;
    int edges = surface->edge_count = (int)collector->edges.count;
    surface->triangle_count = (int)collector->triangles.count;
    surface->face_count = (int)collector->faces.count;
    surface->vertices = pool_adopt(pool, collector->vertices.items);
    surface->faces = pool_adopt(pool, collector->faces.items);
    Primitive *next = surface->primitives =
        POOL_NEW(pool, Primitive, vertices + edges + surface->triangle_count);
    for (int v = 0; v < vertices; v++)
        *next++ = (Primitive){{v, v, v}, 1, .face = -1};
    for (int i = 0; i < edges + surface->triangle_count; i++)
        *next++ = i < edges ? collector->edges.items[i] : collector->triangles.items[i - edges];
    for (Primitive *primitive = surface->primitives; primitive < next; primitive++) {
        const SurfaceVertex *all = surface->vertices;
        const int *v = primitive->vertices;
        primitive->body = all[v[0]].body;
        primitive->inset = wide_min(wide_min(all[v[0]].inset, all[v[1]].inset), all[v[2]].inset);
        primitive->depth = wide_max(wide_max(all[v[0]].depth, all[v[1]].depth), all[v[2]].depth);
    }
    surface->point_members = 4; // of a vertex and a triangle, or of two edges
    // Enough for a node's own faces, and for those of a mesh that is about as fine.
    for (SurfaceFace *face = surface->faces; face < surface->faces + surface->face_count; face++) {
        face->first += vertices + edges;
        face->end += vertices + edges;
        int members = cell_node_count(face->type) > 4 ? MOST_FACE_MEMBERS : 48;
        surface->face_members = members > surface->face_members ? members : surface->face_members;
    }
    free(collector->edges.items);
    free(collector->triangles.items);
    keymap_free(&collector->known_edges);
}

void contact_surface_create(ContactSurface *surface, Model *model, const Scene *scene) {
    surface->bodies_touch =
        scene->contact.given && (model->body_count > 1 || scene->contact.self || scene->contact.pair_count);
    Collector collector = {.model = model, .bodies_touch = surface->bodies_touch};
    Grain *grains = NEW(Grain, model->body_count);
    for (int b = 0; b < model->body_count; b++) {
        collector.body = b;
        grains[b] = (Grain){(double)(float)add_body(&collector), model->bodies[b].name, b};
    }
    qsort(grains, (size_t)model->body_count, sizeof *grains, by_grain);
    surface->fineness = POOL_NEW(&model->pool, int, model->body_count);
    for (int rank = 0; rank < model->body_count; rank++)
        surface->fineness[grains[rank].body] = rank;
    free(grains);
    adopt(surface, &collector, &model->pool);
    if (scene->obstacle_count)
        contact_surface_add_outline(surface, model, scene);
    if (!surface->bodies_touch)
        return;
    surface->owners = surface->vertex_count + surface->edge_count;
    list_stars(surface, &model->pool);
    contact_surface_add_tree(surface, model);
}
