// The outline: the points, edges and triangles at which the bodies can touch obstacles.
#include "mesh/boundary.h"
#include "mesh/topology.h"
#include "model/ordering/topology.h"
#include "physics/elements/shape.h"

#include <stdlib.h>

typedef struct {
    const Model *model;
    const ModelBody *body;
    double *sizes;  // by node of the body
    int *vertex_of; // by row
    int most_nodes; // of a face
    bool only_points;
    KeyMap point_of, edges; // by the two nodes that a point lies between; by an edge's points
    LIST(OutlinePoint) points;
    LIST(OutlinePiece) by_corners[3];
    LIST(OutlineBend) bends;
} Collector;

typedef struct {
    CellType type;
    const int *nodes;
} OwnFace;

// An outline point, and where it is in a face's reference shape.
typedef struct {
    int index;
    Vec3 at;
} FacePoint;

// The face of a collapsed hexahedron has a node several times.
static void add_share(OutlinePoint *blend, int vertex, double share) {
    int k = 0;
    while (k < blend->count && blend->vertices[k] != vertex)
        k++;
    blend->count += k == blend->count;
    blend->vertices[k] = vertex;
    blend->parts[k] += (int8_t)(share * POINT_PARTS);
}

static Vec3 halfway(CellType type, int a, int b) {
    return scale(0.5, add(reference_node(type, a), reference_node(type, b)));
}

static int vertex_in(const Collector *collector, OwnFace face, int node) {
    return collector->vertex_of[body_row(collector->model, collector->body, face.nodes[node])];
}

// Nodes a and b of a face, which may be the same.
static OutlinePoint point_between(const Collector *collector, OwnFace face, int a, int b) {
    OutlinePoint blend = {0};
    for (int k = 0; k < cell_node_count(face.type); k++) {
        int node = (a + k) % cell_node_count(face.type);
        double share = a == b ? node == a : shape_at(face.type, node, halfway(face.type, a, b)).value;
        if (share != 0)
            add_share(&blend, vertex_in(collector, face, node), share);
    }
    return blend;
}

static FacePoint add_new_point(Collector *collector, OwnFace face, int a, int b) {
    int index = (int)collector->points.count;
    double size = real_min(collector->sizes[face.nodes[a]], collector->sizes[face.nodes[b]]);
    LIST_PUSH(&collector->points, point_between(collector, face, a, b));
    LIST_PUSH(&collector->by_corners[0], (OutlinePiece){{index, index, index}, 1, size, {-1, -1, -1}});
    return (FacePoint){index, halfway(face.type, a, b)};
}

// One that neighbouring faces may have too.
static FacePoint add_point(Collector *collector, OwnFace face, int a, int b) {
    int first = collector->body->first_node, fresh = (int)collector->points.count;
    int index =
        keymap_intern(&collector->point_of, key_of_edge(first + face.nodes[a], first + face.nodes[b]), fresh);
    return index == fresh ? add_new_point(collector, face, a, b)
                          : (FacePoint){index, halfway(face.type, a, b)};
}

// Returns its number, or -1 on a flat face.
static int add_bend(Collector *collector, OwnFace face, Vec3 from, Vec3 to) {
    if (face.type != CELL_TRI6 && face.type != CELL_QUAD8)
        return -1;
    OutlineBend bend = {0};
    for (int node = 0; node < cell_node_count(face.type); node++) {
        double share = 8 * shape_at(face.type, node, scale(0.5, add(from, to))).value -
                       4 * (shape_at(face.type, node, from).value + shape_at(face.type, node, to).value);
        if (share != 0)
            add_share(&bend, vertex_in(collector, face, node), share);
    }
    LIST_PUSH(&collector->bends, bend);
    return (int)collector->bends.count - 1;
}

static void add_piece(Collector *collector, OutlinePiece piece) {
    const OutlinePiece *points = collector->by_corners[0].items;
    piece.size = real_min(points[piece.points[0]].size,
                          real_min(points[piece.points[1]].size, points[piece.points[2]].size));
    LIST_PUSH(&collector->by_corners[piece.count - 1], piece);
}

// Returns its bend.
static int add_edge(Collector *collector, OwnFace face, FacePoint a, FacePoint b) {
    int fresh = (int)collector->by_corners[1].count,
        edge = keymap_intern(&collector->edges, key_of_edge(a.index, b.index), fresh);
    if (edge == fresh)
        add_piece(collector, (OutlinePiece){{a.index, b.index, a.index},
                                            2,
                                            .bends = {add_bend(collector, face, a.at, b.at), -1, -1}});
    return collector->by_corners[1].items[edge].bends[0];
}

static void add_triangle(Collector *collector, OwnFace face, const FacePoint *points, const int *corners) {
    if (collector->only_points)
        return;
    OutlinePiece triangle = {.count = 3};
    for (int k = 0; k < 3; k++) {
        triangle.points[k] = points[corners[k]].index;
        triangle.bends[k] = add_edge(collector, face, points[corners[k]], points[corners[(k + 1) % 3]]);
    }
    add_piece(collector, triangle);
}

// Sixteen flat triangles follow a curved face to a sixteenth of its bulge.
static void add_curved_triangle(Collector *collector, OwnFace face) {
    static const int quarters[4][3] = {{0, 3, 5}, {3, 1, 4}, {5, 4, 2}, {3, 4, 5}};
    for (int i = 0; i < 4; i++) {
        FacePoint points[6];
        for (int k = 0; k < 6; k++)
            points[k] = add_point(collector, face, quarters[i][k % 3], quarters[i][(k + k / 3) % 3]);
        for (int j = 0; j < 4; j++)
            add_triangle(collector, face, points, quarters[j]);
    }
}

// Likewise a grid of sixteen squares, each in two halves. Each of its points lies halfway between two nodes.
static void add_curved_quad(Collector *collector, OwnFace face) {
    static const int between[25][2] = {{0, 0}, {0, 4}, {4, 4}, {4, 1}, {1, 1}, {0, 7}, {4, 7}, {0, 5}, {4, 5},
                                       {1, 5}, {7, 7}, {0, 6}, {4, 6}, {1, 6}, {5, 5}, {7, 3}, {7, 6}, {3, 5},
                                       {5, 6}, {5, 2}, {3, 3}, {3, 6}, {6, 6}, {6, 2}, {2, 2}};
    FacePoint points[25];
    for (int k = 0; k < 25; k++) {
        bool on_rim = k % 5 % 4 == 0 || k / 5 % 4 == 0;
        points[k] = (on_rim ? add_point : add_new_point)(collector, face, between[k][0], between[k][1]);
    }
    for (int square = 0; square < 16; square++) {
        int k = square + square / 4;
        const int halves[2][3] = {{k, k + 1, k + 6}, {k, k + 6, k + 5}};
        for (const int(*half)[3] = halves; half < halves + 2; half++) {
            int a = points[(*half)[0]].index, b = points[(*half)[1]].index, c = points[(*half)[2]].index;
            if (a != b && b != c && a != c) // else it lies on a collapsed edge
                add_triangle(collector, face, points, *half);
        }
    }
}

static bool is_shell(const Collector *collector, int node) {
    const int *start = collector->model->topology->shells.row_start;
    int row = body_row(collector->model, collector->body, node);
    return start && start[row + 1] > start[row];
}

// A quad is cut along both diagonals: however it is twisted, it then lies between its four triangles. A
// shell's is two flat facets.
static void add_face(Collector *collector, CellType type, const int *nodes) {
    static const int halves[4][3] = {{0, 1, 2}, {0, 2, 3}, {0, 1, 3}, {1, 2, 3}};
    const OwnFace face = {type, nodes};
    FacePoint points[MAX_FACE_NODES] = {0};
    if (cell_node_count(type) > collector->most_nodes)
        collector->most_nodes = cell_node_count(type);
    for (int k = 0; k < cell_node_count(type); k++)
        points[k] = add_point(collector, face, k, k);
    if (type == CELL_TRI6)
        add_curved_triangle(collector, face);
    else if (type == CELL_QUAD8)
        add_curved_quad(collector, face);
    else if (cell_dimension(type) == 2)
        for (int i = 0; i < (type != CELL_QUAD4 ? 1 : is_shell(collector, nodes[0]) ? 2 : 4); i++)
            add_triangle(collector, face, points, halves[i]);
    else if (!collector->only_points)
        add_edge(collector, face, points[0], points[1]);
}

static void add_body(Collector *collector, const ModelBody *body) {
    const Mesh *mesh = &body->mesh;
    collector->body = body;
    collector->sizes = node_sizes(body);

    Face *faces = NULL;
    for (int i = 0, count = mesh->dimension == 3 ? solid_boundary_faces(mesh, NULL, &faces) : 0; i < count;
         i++)
        add_face(collector, faces[i].type, faces[i].nodes);
    for (const CellBlock *block = mesh->blocks; block < mesh->blocks + mesh->block_count; block++)
        for (int i = 0; i < block->count && mesh->dimension < 3; i++)
            add_face(collector, block->type, block_cell(block, i));
    free(faces);
    free(collector->sizes);
}

// An edge can lie on both ends of a capsule, and a face on all of a box's corners.
static int count_slots(const Scene *scene) {
    int slots = 0;
    for (const SceneObstacle *at = scene->obstacles; at < scene->obstacles + scene->obstacle_count; at++)
        slots += at->kind <= OBSTACLE_SPHERE ? 1 : at->kind == OBSTACLE_CAPSULE ? 3 : POINT_SLOTS;
    return slots < POINT_SLOTS ? slots : POINT_SLOTS;
}

static void adopt(ContactSurface *surface, Collector *collector, Pool *pool) {
    Outline *outline = &surface->outline;
    outline->points = pool_adopt(pool, collector->points.items);
    outline->point_count = (int)collector->points.count;
    outline->bends = pool_adopt(pool, collector->bends.items);
    outline->bend_count = (int)collector->bends.count;
    outline->pieces = POOL_NEW(pool, OutlinePiece,
                               collector->by_corners[0].count + collector->by_corners[1].count +
                                   collector->by_corners[2].count);
    outline->smallest_size = INFINITY;
    for (int k = 0; k < 3; k++) {
        for (size_t i = 0; i < collector->by_corners[k].count; i++) {
            outline->pieces[outline->piece_count++] = collector->by_corners[k].items[i];
            outline->smallest_size = real_min(collector->by_corners[k].items[i].size, outline->smallest_size);
        }
        free(collector->by_corners[k].items);
    }
    if (collector->most_nodes > surface->point_members)
        surface->point_members = collector->most_nodes;
}

void contact_surface_add_outline(ContactSurface *surface, Model *model, const Scene *scene) {
    Collector collector = {model, .vertex_of = NEW(int, model->topology->rows), .only_points = true};
    for (int v = 0; v < surface->vertex_count; v++)
        collector.vertex_of[surface->vertices[v].row] = v;
    for (int i = 0; i < scene->obstacle_count; i++)
        collector.only_points &= scene->obstacles[i].kind == OBSTACLE_PLANE;
    for (int b = 0; b < model->body_count; b++)
        add_body(&collector, &model->bodies[b]);
    adopt(surface, &collector, &model->pool);
    surface->outline.slots = count_slots(scene);
    free(collector.vertex_of);
    keymap_free(&collector.point_of);
    keymap_free(&collector.edges);
}
