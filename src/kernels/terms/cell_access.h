// How kernels reach a solid cell: its nodes and its law. A lane takes a cell.
#ifndef SINEW_KERNELS_TERMS_CELL_ACCESS_H
#define SINEW_KERNELS_TERMS_CELL_ACCESS_H

#include "kernels/core/view.h"
#include "physics/elements/element.h"
#include "physics/materials/solid.h"

SHARED CellType block_type(View view, const SolidBlock *block) {
    return view.solids >= SOLIDS_ANY ? block->type : CELL_TET4;
}

SHARED TangentKind law_tangent(View view, const Law *law, bool exact) {
    TangentKind kind = tangent_kind(law->model, exact);
    return view.solids == SOLIDS_HOOKE_TET4 ? TANGENT_HOOKE : kind;
}

typedef struct {
    const SolidBlock *block;
    const Law *law;
    CellType type;
    int nodes, index;
    int *rows;
    Vec3 *rest;
} Cell;

// Apart from the Cell, so that a compiler sees a constant count of nodes, and keeps these in registers.
typedef struct {
    int rows[CELL_ROOM];
    Vec3 rest[CELL_ROOM];
} CellRoom;

SHARED int corner_of(const Cell *cell, int a) {
    return cell->block->first_corner + a * cell->block->stride + cell->index;
}

SHARED void gather_nodes(const Cell *cell, Vector vector, Vec3 *values) {
    for (int a = 0; a < cell->nodes; a++)
        values[a] = load(vector, cell->rows[a]);
}

// False for a lane past the block's last cell.
SHARED bool cell_open(View view, int bundle, int lane, CellRoom *room, Cell *cell) {
    cell->rows = room->rows;
    cell->rest = room->rest;
    cell->block = view.batch->cells.blocks + view.batch->cells.bundle_block[bundle];
    cell->index = (bundle - cell->block->first_bundle) * LANES + lane;
    if (cell->index >= cell->block->count)
        return false;
    cell->law = OWN(view, cells.laws) + cell->block->material;
    cell->type = block_type(view, cell->block);
    cell->nodes = solid_node_count(cell->type);
    for (int a = 0; a < cell->nodes; a++)
        cell->rows[a] = view.batch->cells.rows[corner_of(cell, a)];
    gather_nodes(cell, rest_positions(view), cell->rest);
    return true;
}

SHARED CellEdges cell_edges(const Cell *cell) {
    CellEdges edges = {sub(cell->rest[1], cell->rest[0]), sub(cell->rest[2], cell->rest[0])};
    return edges;
}

SHARED Mat3 gradient_of(const Cell *cell, const CellPoint *point, Vector vector) {
    Vec3 values[CELL_ROOM];
    gather_nodes(cell, vector, values);
    return field_gradient(cell->nodes, values, point->gradients);
}

// Its place among all the bundles' lanes.
SHARED int cell_lane(const Cell *cell) {
    return cell->block->first_bundle * LANES + cell->index;
}

#endif
