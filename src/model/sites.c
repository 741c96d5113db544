// Where the bodies can touch obstacles: the nodes, edges and triangles of their surfaces.
#include "mesh/boundary.h"
#include "mesh/integrate.h"
#include "model/topology.h"

#include <stdlib.h>

typedef struct {
    const Model *model;
    const ModelBody *body;
    double *sizes;       // by node of the body
    int most_corners;    // of the sites that are wanted
    KeyMap nodes, edges; // that have a site
    LIST(Site) by_corners[3];
} Collector;

// The side of the cube or square that a box or a sheet of such cells is made of.
static double cell_size(const Mesh *mesh, CellType type, const int *nodes) {
    int dimension = cell_dimension(type);
    int in_cube = type == CELL_HEX8 || type == CELL_QUAD4 ? 1 : dimension == 3 ? 6 : dimension;
    double measure = in_cube * cell_measure(mesh, type, nodes);
    return measure > 0 ? portable_exp(portable_log(measure) / dimension) : 0;
}

// The mean over each node's cells, so that one sliver does not count for much.
static double *node_sizes(const ModelBody *body) {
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

static void add_site(Collector *collector, int count, int a, int b, int c) {
    KeyMap *seen = count == 1 ? &collector->nodes : &collector->edges;
    int index = (int)collector->by_corners[count - 1].count;
    if (count > collector->most_corners ||
        (count < 3 && keymap_intern(seen, key_of_edge(a, b), index) != index))
        return;
    const int nodes[3] = {a, b, c};
    Site site = {.count = count,
                 .size = INFINITY,
                 .span = collector->body->mesh.dimension == 3 ? collector->body->diagonal : 0};
    for (int k = 0; k < 3; k++) {
        site.rows[k] = body_row(collector->model, collector->body, nodes[k]);
        site.size = real_min(collector->sizes[nodes[k]], site.size);
    }
    LIST_PUSH(&collector->by_corners[count - 1], site);
}

static void add_edge(Collector *collector, int a, int b) {
    add_site(collector, 1, a, a, a);
    add_site(collector, 1, b, b, b);
    add_site(collector, 2, a, b, a);
}

// A quad is cut along both diagonals: however it is twisted, it then lies between its four triangles.
static void add_face(Collector *collector, CellType type, const int *nodes) {
    static const int quad[4][3] = {{0, 1, 2}, {0, 2, 3}, {0, 1, 3}, {1, 2, 3}},
                     six_nodes[4][3] = {{0, 3, 5}, {3, 1, 4}, {5, 4, 2}, {3, 4, 5}};
    if (cell_dimension(type) == 1) {
        add_edge(collector, nodes[0], nodes[1]);
        return;
    }
    for (int i = 0; i < (type == CELL_TRI3 ? 1 : 4); i++) {
        const int *corners = type == CELL_TRI6 ? six_nodes[i] : quad[i];
        for (int k = 0; k < 3; k++)
            add_edge(collector, nodes[corners[k]], nodes[corners[(k + 1) % 3]]);
        add_site(collector, 3, nodes[corners[0]], nodes[corners[1]], nodes[corners[2]]);
    }
}

static void add_body(Collector *collector, const ModelBody *body) {
    const Mesh *mesh = &body->mesh;
    collector->body = body;
    collector->sizes = node_sizes(body);
    keymap_reset(&collector->nodes, 0);
    keymap_reset(&collector->edges, 0);
    Face *faces = NULL;
    for (int i = 0, count = mesh->dimension == 3 ? solid_boundary_faces(mesh, NULL, &faces) : 0; i < count;
         i++)
        add_face(collector, faces[i].type, faces[i].nodes);
    for (const CellBlock *block = mesh->blocks; block < mesh->blocks + mesh->block_count; block++)
        for (int i = 0; i < block->count && mesh->dimension < 3; i++)
            add_face(collector, block->type, block_cell(block, i));
    for (int node = 0; node < mesh->node_count; node++)
        if (mesh->used[node])
            collector->model->topology->places[body_row(collector->model, body, node)] =
                point_from(mesh->nodes + 3 * (size_t)node);
    free(faces);
    free(collector->sizes);
}

static void list_touches(Model *model) {
    Topology *t = model->topology;
    int *start = t->touch_start = POOL_NEW(&model->pool, int, t->rows + 2);
    for (const Site *site = t->sites; site < t->sites + t->site_count; site++)
        for (int k = 0; k < site->count; k++)
            start[site->rows[k] + 2]++;
    for (int row = 0; row < t->rows; row++)
        start[row + 2] += start[row + 1];
    t->touches = POOL_NEW(&model->pool, int, start[t->rows + 1]);
    for (int i = 0; i < t->site_count; i++)
        for (int k = 0; k < t->sites[i].count; k++)
            t->touches[start[t->sites[i].rows[k] + 1]++] = 4 * i + k;
}

// An edge can lie on both ends of a capsule, and a face on all of a box's corners.
static int count_slots(const Scene *scene) {
    int slots = 0;
    for (const SceneObstacle *at = scene->obstacles; at < scene->obstacles + scene->obstacle_count; at++)
        slots += at->kind <= OBSTACLE_SPHERE ? 1 : at->kind == OBSTACLE_CAPSULE ? 3 : MAX_SITE_SLOTS;
    return slots < MAX_SITE_SLOTS ? slots : MAX_SITE_SLOTS;
}

void topology_add_sites(Model *model, const Scene *scene) {
    Topology *t = model->topology;
    Collector collector = {model, .most_corners = 1};
    for (int i = 0; i < scene->obstacle_count; i++)
        collector.most_corners = scene->obstacles[i].kind == OBSTACLE_PLANE ? collector.most_corners : 3;
    t->places = POOL_NEW(&model->pool, Point, t->rows);
    for (int b = 0; b < model->body_count; b++)
        add_body(&collector, &model->bodies[b]);
    keymap_free(&collector.nodes);
    keymap_free(&collector.edges);
    t->sites = POOL_NEW(&model->pool, Site,
                        collector.by_corners[0].count + collector.by_corners[1].count +
                            collector.by_corners[2].count);
    t->smallest_size = INFINITY;
    for (int k = 0; k < 3; k++) {
        for (size_t i = 0; i < collector.by_corners[k].count; i++) {
            t->sites[t->site_count++] = collector.by_corners[k].items[i];
            t->smallest_size = real_min(collector.by_corners[k].items[i].size, t->smallest_size);
        }
        free(collector.by_corners[k].items);
    }
    t->site_slots = count_slots(scene);
    list_touches(model);
}
