#include "mesh/generate.h"

#include "mesh/topology.h"

#include <string.h>

// A sheet is a grid with no cells along y.
typedef struct {
    int cells[3], stride[3];
    bool alternates; // each cube is the mirror image of its neighbours
} Grid;

// A cube's corners, with a bit for each axis. Each tet walks from corner 0 to corner 7 along the axes in one
// order; where that gives a negative tet, its first two nodes are swapped.
static const int CUBE_TETS[] = {0, 1, 3, 7, 1, 0, 5, 7, 2, 0, 3, 7, 0, 2, 6, 7, 0, 4, 5, 7, 4, 0, 6, 7};
static const int CUBE_HEX[] = {0, 1, 3, 2, 4, 5, 7, 6};
static const int SHEET_QUAD[] = {0, 4, 5, 1};

static bool add_grid_nodes(Builder *builder, Grid *grid, const double size[3], int cells_each) {
    const int *n = grid->cells;
    double nodes = 1, cells = cells_each;
    for (int axis = 0; axis < 3; axis++) {
        nodes *= n[axis] + 1.0;
        cells *= n[axis] ? n[axis] : 1;
    }
    if (nodes > MESH_MAX_NODES || cells > MESH_MAX_CELLS) {
        builder_fail(
            builder,
            "the mesh would have %.0f nodes and %.0f cells, and the limits are %d and %d; use fewer cells",
            nodes, cells, MESH_MAX_NODES, MESH_MAX_CELLS);
        return false;
    }
    grid->stride[0] = 1;
    grid->stride[1] = n[0] + 1;
    grid->stride[2] = (n[0] + 1) * (n[1] + 1);
    for (int k = 0; k <= n[2]; k++)
        for (int j = 0; j <= n[1]; j++)
            for (int i = 0; i <= n[0]; i++) {
                double x[3] = {i, j, k};
                for (int axis = 0; axis < 3; axis++)
                    x[axis] = x[axis] == n[axis] ? size[axis] : x[axis] * (size[axis] / n[axis]);
                builder_add_node(builder, x);
            }
    builder->generated = true;
    return true;
}

// The nodes of a cube's cells, from its first. `mirrors` has a bit for each axis that the pattern is mirrored
// along. An odd number of them would turn the tets inside out.
static void find_offsets(const Grid *grid, const int *pattern, int length, int mirrors, int *offsets) {
    const int *stride = grid->stride;
    for (int a = 0; a < length; a++) {
        int corner = pattern[__builtin_parity(mirrors) && a % 4 < 2 ? a ^ 1 : a] ^ mirrors;
        offsets[a] = (corner & 1) * stride[0] + (corner >> 1 & 1) * stride[1] + (corner >> 2) * stride[2];
    }
}

// Repeats a pattern of corners in every cube.
static void add_grid_cells(Builder *builder, const Grid *grid, CellType type, const int *pattern,
                           int length) {
    int nx = grid->cells[0], ny = grid->cells[1] ? grid->cells[1] : 1, nz = grid->cells[2];
    int offsets[8][COUNT_OF(CUBE_TETS)], count = nx * ny * nz * (length / cell_node_count(type));
    for (int parities = 0; parities < 8; parities++)
        find_offsets(grid, pattern, length, grid->alternates ? parities : 0, offsets[parities]);
    int *nodes = builder_add_block(builder, type, count);
    if (!nodes)
        return;
#pragma omp parallel for if (count > MESH_PARALLEL_MINIMUM)
    for (int row = 0; row < ny * nz; row++) {
        int j = row % ny, k = row / ny, start = j * grid->stride[1] + k * grid->stride[2];
        int *out = nodes + (size_t)row * (size_t)(nx * length);
        for (int i = 0; i < nx; i++)
            for (int a = 0; a < length; a++)
                *out++ = start + i + offsets[i % 2 + j % 2 * 2 + k % 2 * 4][a];
    }
}

// A side of a box has quads, or triangles cut along the tets' diagonal. A side of a sheet has lines.
static void add_side(Builder *builder, const Grid *grid, CellType type, int axis, bool far) {
    char name[] = "xmin";
    name[0] = "xyz"[axis];
    memcpy(name + 1, far ? "max" : "min", sizeof "min");
    int group = builder_named_group(builder, name, strlen(name));
    int u = axis == 0 ? 2 : 0, v = axis == 1 ? 2 : 1, du = grid->stride[u], dv = grid->stride[v];
    for (int j = 0; j < (type == CELL_LINE2 ? 1 : grid->cells[v]); j++)
        for (int i = 0; i < grid->cells[u]; i++) {
            int a = far * grid->cells[axis] * grid->stride[axis] + i * du + j * dv;
            const int ring[] = {a, a + du, a + du + dv, a + dv, a},
                      *square = ring + (grid->alternates && (i + j) % 2),
                      other_half[] = {square[0], square[2], square[3]};
            builder_group_cells(builder, group, builder_add_cell(builder, type, square, 0));
            if (type == CELL_TRI3)
                builder_group_cells(builder, group, builder_add_cell(builder, type, other_half, 0));
        }
}

static bool check_extent(Builder *builder, const MeshSource *source, int dimension) {
    for (int axis = 0; axis < dimension; axis++)
        if (source->cells[axis] < 1 || !(source->size[axis] > 0))
            builder_fail(builder, "size and cells must be positive along each axis");
    return builder_ok(builder);
}

void generate_box(Builder *builder, const MeshSource *source) {
    bool hexes = linear_type(source->element) == CELL_HEX8;
    Grid grid = {.cells = {source->cells[0], source->cells[1], source->cells[2]},
                 .alternates = source->alternate && !hexes};
    if (!check_extent(builder, source, 3) || !add_grid_nodes(builder, &grid, source->size, hexes ? 1 : 6))
        return;
    if (hexes)
        add_grid_cells(builder, &grid, CELL_HEX8, CUBE_HEX, COUNT_OF(CUBE_HEX));
    else
        add_grid_cells(builder, &grid, CELL_TET4, CUBE_TETS, COUNT_OF(CUBE_TETS));
    for (int side = 0; side < 6; side++)
        add_side(builder, &grid, hexes ? CELL_QUAD4 : CELL_TRI3, side / 2, side % 2);
}

void generate_sheet(Builder *builder, const MeshSource *source) {
    Grid grid = {.cells = {source->cells[0], 0, source->cells[1]}};
    if (!check_extent(builder, source, 2) ||
        !add_grid_nodes(builder, &grid, (double[]){source->size[0], 0, source->size[1]}, 1))
        return;
    add_grid_cells(builder, &grid, CELL_QUAD4, SHEET_QUAD, COUNT_OF(SHEET_QUAD));
    for (int side = 0; side < 4; side++)
        add_side(builder, &grid, CELL_LINE2, side / 2 * 2, side % 2);
}

void generate_inline(Builder *builder, const MeshSource *source) {
    builder->typed = true;
    for (int node = 0; node < source->node_count; node++)
        builder_add_node(builder, source->nodes + 3 * (size_t)node);
    for (CellType type = CELL_POINT; type < CELL_TYPE_COUNT; type++) {
        int count = source->inline_cells[type].count;
        int *nodes = count ? builder_add_block(builder, type, count) : NULL;
        if (nodes)
            memcpy(nodes, source->inline_cells[type].nodes,
                   (size_t)count * (size_t)cell_node_count(type) * sizeof(int));
    }
}
