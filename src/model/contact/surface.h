// The bodies' surfaces, as contact sees them. It follows the meshes' order, not the rows'.
#ifndef SINEW_MODEL_CONTACT_SURFACE_H
#define SINEW_MODEL_CONTACT_SURFACE_H

#include "model/model.h"
#include "model/surface_tables.h"

// Against planes alone, it has only its points.
typedef struct {
    int point_count, piece_count;
    OutlinePoint *points;
    OutlinePiece *pieces;
    OutlineBend *bends;
    int bend_count;
    int slots;            // for the constraints of each piece
    double smallest_size; // among them
} Outline;

typedef struct {
    int vertex_count, edge_count, triangle_count, face_count;
    SurfaceVertex *vertices;
    Primitive *primitives;           // vertices, edges, and then triangles
    SurfaceFace *faces;              // of solids
    int *star_start, *stars;         // each vertex's triangles, if it is a solid's
    int *leaves, levels;             // the triangles and then the edges, in the order of the tree
    int *fineness;                   // by body: its rank by the size of its faces
    bool bodies_touch;               // else they meet only obstacles
    int owners;                      // the first primitives, which can have constraints between bodies
    int point_members, face_members; // the most that a constraint of either kind can have
    Outline outline;                 // only with obstacles
} ContactSurface;

void contact_surface_create(ContactSurface *surface, Model *model, const Scene *scene);

// One that stands for the primitive in a message.
static inline int surface_row(const ContactSurface *surface, int primitive) {
    return surface->vertices[surface->primitives[primitive].vertices[0]].row;
}

static inline const SurfaceVertex *piece_vertex(const ContactSurface *surface, const OutlinePiece *piece) {
    return surface->vertices + surface->outline.points[piece->points[0]].vertices[0];
}

void contact_surface_add_outline(ContactSurface *surface, Model *model, const Scene *scene);

// Fills in the leaves and the levels.
void contact_surface_add_tree(ContactSurface *surface, Model *model);

// By node: the side of the cube or square that such cells would fill. The caller frees them.
double *node_sizes(const ModelBody *body);

#endif
