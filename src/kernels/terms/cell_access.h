// How kernels reach a solid cell: its nodes, its law, and the records of its tangent. A lane takes a cell.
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

// A hint that the bundle will be opened soon.
SHARED void expect_cells(View view, int bundle) {
    const SolidBlock *block = view.batch->cells.blocks + view.batch->cells.bundle_block[bundle];
    expect_slice(view.batch->cells.rows + block->first_corner, block->stride,
                 solid_node_count(block_type(view, block)), bundle - block->first_bundle);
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

// A record holds the nodes' gradients, weighted so that a product of two has the point's volume in it, and
// then as much of the tangent as they have not absorbed, and last an exact tangent's geometric stress. Its
// vectors lie a block's stride apart.
SHARED real *record_at(View view, const SolidBlock *block, int q, int cell) {
    return OWN(view, cells.records) +
           3 * (block->first_record + (int64_t)q * block->record_size * block->stride + cell);
}

SHARED void store_tangent(real *record, int nodes, int64_t stride, Tangent t) {
    const Vec3 data[6] = {t.data.first, t.data.second, t.data.mixed, t.data.f.x, t.data.f.y, t.data.f.z};
    UNROLLED
    for (int k = 0; k < 6; k++)
        if (k < tangent_vectors(t.kind))
            store_triple(record, (nodes + k) * stride, data[k]);
}

SHARED void record_tangent(View view, const Cell *cell, int q, const CellPoint *point, Tangent t) {
    real *record = record_at(view, cell->block, q, cell->index);
    int64_t stride = cell->block->stride;
    real weight = real_sqrt(point->volume);
    for (int a = 0; a < cell->nodes; a++)
        store_triple(record, a * stride, block_gradient(t, scale(weight, point->gradients[a])));
    store_tangent(record, cell->nodes, stride, t);
}

SHARED Tangent recorded_tangent(const real *after_gradients, int64_t stride, TangentKind kind, Lame lame) {
    Vec3 data[6];
    UNROLLED
    for (int k = 0; k < 6; k++)
        data[k] = k < tangent_vectors(kind) ? load_triple(after_gradients, k * stride) : vec3_zero();
    Tangent t = {kind, lame, {{data[3], data[4], data[5]}, data[0], data[1], data[2]}};
    return t;
}

// A symmetric matrix, as its diagonal and the entries off it.
SHARED void store_symmetric(real *at, int64_t stride, Mat3 m) {
    store_triple(at, 0, vec3(m.x.x, m.y.y, m.z.z));
    store_triple(at, stride, scale((real)0.5, vec3(m.x.y + m.y.x, m.y.z + m.z.y, m.x.z + m.z.x)));
}

SHARED Mat3 symmetric_of(Vec3 on, Vec3 off) {
    return mat3(vec3(on.x, off.x, off.z), vec3(off.x, on.y, off.y), vec3(off.z, off.y, on.z));
}

SHARED Mat3 load_symmetric(const real *at, int64_t stride) {
    Vec3 on = load_triple(at, 0), off = load_triple(at, stride);
    return symmetric_of(on, off);
}

// In the frame of the record's gradients.
SHARED void record_geometric(View view, const Cell *cell, int q, Tangent t, Mat3 stress) {
    int64_t stride = cell->block->stride;
    real *after =
        record_at(view, cell->block, q, cell->index) + 3 * stride * (cell->nodes + tangent_vectors(t.kind));
    store_symmetric(after, stride,
                    t.kind == TANGENT_HYPER ? stress
                                            : product(t.data.f, product(stress, transpose(t.data.f))));
}

#endif
