// The order of the leaves in the tree of kernels/contact/broad_phase.h, by recursive bisection. Bodies
// move apart, so each stays in one piece.
#include "mesh/search/part_tree.h"
#include "model/contact/surface.h"

#include <stdlib.h>

typedef struct {
    Point centres[2]; // its body's, and its own
    double keys[2];   // those along the axis of the cut
    int body, primitive;
} Leaf;

static int compare(double a, double b) {
    return (a > b) - (a < b);
}

static int by_keys(const void *first, const void *second) {
    const Leaf *a = first, *b = second;
    int order = a->body == b->body ? compare(a->keys[1], b->keys[1]) : compare(a->keys[0], b->keys[0]);
    return order ? order : compare(a->primitive, b->primitive);
}

static Point longest_axis(const Leaf *leaves, int count, int which) {
    Bounds bounds = no_bounds();
    for (int i = 0; i < count; i++)
        bounds = bounds_with(bounds, leaves[i].centres[which]);
    Point size = point_sub(bounds.high, bounds.low);
    return size.x >= size.y && size.x >= size.z ? point(1, 0, 0)
                                                : point(0, size.y >= size.z, size.y < size.z);
}

// Cuts where the tree's boxes end: at the roundest number between `first` and `end`.
static void bisect(Leaf *leaves, int first, int end) {
    if (first >> TREE_BITS >= (end - 1) >> TREE_BITS)
        return;
    for (int which = 0; which < 2; which++) {
        Point axis = longest_axis(leaves + first, end - first, which);
        for (int i = first; i < end; i++)
            leaves[i].keys[which] = point_dot(axis, leaves[i].centres[which]);
    }
    qsort(leaves + first, (size_t)(end - first), sizeof *leaves, by_keys);
    int middle = end - 1;
    while ((middle & (middle - 1)) > first)
        middle &= middle - 1;
    bisect(leaves, first, middle);
    bisect(leaves, middle, end);
}

void contact_surface_add_tree(ContactSurface *surface, Model *model) {
    int count = surface->triangle_count + surface->edge_count;
    Bounds *bodies = NEW(Bounds, model->body_count);
    for (int b = 0; b < model->body_count; b++)
        bodies[b] = no_bounds();
    for (const SurfaceVertex *v = surface->vertices; v < surface->vertices + surface->vertex_count; v++)
        bodies[v->body] = bounds_with(bodies[v->body], v->place);
    Leaf *leaves = NEW(Leaf, count);
    for (int i = 0; i < count; i++) {
        int index = surface->vertex_count + (i + surface->edge_count) % count;
        const int *corners = surface->primitives[index].vertices;
        int body = surface->primitives[index].body;
        const SurfaceVertex *v = surface->vertices;
        Bounds own =
            simplex_bounds((Simplex){v[corners[0]].place, v[corners[1]].place, v[corners[2]].place, 3});
        leaves[i] = (Leaf){{bounds_middle(bodies[body]), bounds_middle(own)}, .body = body, index};
    }
    bisect(leaves, 0, surface->triangle_count);
    bisect(leaves, surface->triangle_count, count);
    surface->leaves = POOL_NEW(&model->pool, int, count);
    for (int i = 0; i < count; i++)
        surface->leaves[i] = leaves[i].primitive;
    for (surface->levels = 1; count && level_size(count, surface->levels - 1) > 1 << TREE_BITS;)
        surface->levels++;
    free(leaves);
    free(bodies);
}
