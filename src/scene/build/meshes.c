// The `mesh` of a body or an obstacle.
#include "scene/build/parts.h"

// As value_get, but the record's type need not have the key: an obstacle's mesh has fewer than a body's.
static const Value *get_if_taken(const Value *record, const char *name) {
    return name && type_key(record->type, name) ? value_get(record, name) : NULL;
}

static void build_inline_mesh(MeshSource *source, const Value *mesh, Pool *pool) {
    static const char *const names[CELL_TYPE_COUNT] = {
        [CELL_LINE2] = "lines", [CELL_TRI3] = "triangles", [CELL_QUAD4] = "quads",      [CELL_TET4] = "tets",
        [CELL_HEX8] = "hexes",  [CELL_WEDGE6] = "wedges",  [CELL_PYRAMID5] = "pyramids"};
    const Value *nodes = value_get(mesh, "nodes");
    double *coordinates = POOL_NEW(pool, double, 3 * nodes->count);
    flatten(nodes, coordinates);
    source->node_count = nodes->count;
    source->nodes = coordinates;
    for (CellType type = 0; type < CELL_TYPE_COUNT; type++) {
        const Value *cells = get_if_taken(mesh, names[type]);
        if (!cells)
            continue;
        int *numbers = POOL_NEW(pool, int, cell_node_count(type) * cells->count);
        for (int i = 0; i < cells->count; i++)
            copy_integers(&cells->items[i], numbers + i * cell_node_count(type));
        source->inline_cells[type].count = cells->count;
        source->inline_cells[type].nodes = numbers;
    }
}

MeshSource build_mesh(const Value *mesh, Pool *pool) {
    MeshSource source = {.path = value_text(mesh, "file"),
                         .merge = get_if_taken(mesh, "merge") ? value_number(mesh, "merge") : 0,
                         .refine = get_if_taken(mesh, "refine") ? (int)value_number(mesh, "refine") : 0,
                         .order = get_if_taken(mesh, "order") ? (int)value_number(mesh, "order") : 1,
                         .rotate_axis = {0, 0, 1}};
    const Value *box = get_if_taken(mesh, "box"), *grid = box ? box : get_if_taken(mesh, "sheet");
    source.kind = source.path ? MESH_FROM_FILE : box ? MESH_BOX : grid ? MESH_SHEET : MESH_INLINE;
    if (grid) {
        copy_numbers(grid, "size", source.size);
        copy_integers(value_get(grid, "cells"), source.cells);
        source.element = box ? (CellType)value_number(box, "element") : CELL_QUAD4;
        source.alternate = box && value_number(box, "alternate") != 0;
    }
    if (source.kind == MESH_INLINE)
        build_inline_mesh(&source, mesh, pool);
    const Value *scale = value_get(mesh, "scale"), *rotate = value_get(mesh, "rotate");
    for (int axis = 0; axis < 3; axis++)
        source.scale[axis] = scale->count ? scale->items[axis].number : scale->number;
    copy_numbers(rotate, "axis", source.rotate_axis);
    source.rotate_degrees = value_number(rotate, "degrees");
    copy_numbers(mesh, "translate", source.translate);
    return source;
}
