// Assembly on the CPU, for cells of several points. It gives the bits of assemble_blocks, which works entry
// by entry and so finds a point's part anew for each pair of nodes. Here a slice takes its cells one by one,
// and a SIMD vector holds a cell's points.
#include "cpu/kernels.h"
#include "cpu/team.h"

#include "kernels/linear/matrix.h"

#include <limits.h>

enum { POINTS_AT_ONCE = 4, POINT_GROUPS = PIECES(MAX_CELL_POINTS, POINTS_AT_ONCE) };

// A slice with more is rare, and goes entry by entry.
enum { MOST_ENTRIES = 96 * LANES };

// A record has these after the gradients, and then two of the geometric stress.
enum { TANGENT_VECTORS = 6 };

typedef struct {
    real x[POINTS_AT_ONCE], y[POINTS_AT_ONCE], z[POINTS_AT_ONCE];
} PointsVec3;

// What some points add between two nodes.
typedef struct {
    real block[9 * POINTS_AT_ONCE], geometric[POINTS_AT_ONCE];
} PointsStiffness;

// The records of some points.
typedef struct {
    PointsVec3 gradients[MAX_CELL_NODES], data[TANGENT_VECTORS], stress[2];
} PointsRecord;

// One node of one cell.
typedef struct {
    const SolidBlock *block;
    const Law *law;
    int nodes, points, cell, node;
    bool exact;
    real weight;
} Corner;

// Row after row, without padding.
typedef struct {
    int start[LANES + 1], columns[MOST_ENTRIES];
    Mat3 sums[MOST_ENTRIES];
} SliceSums;

typedef struct {
    int length;
    const int *columns;
    Mat3 *sums;
} RowSums;

SHARED Vec3 at_point(const PointsVec3 *v, int k) {
    return vec3(v->x[k], v->y[k], v->z[k]);
}

// Of the points from `first` on. The last stands in for those that the cell lacks.
SHARED void load_vectors(View view, const Corner *corner, int first, int from, int count,
                         PointsVec3 *vectors) {
    const real *records[POINTS_AT_ONCE];
    for (int k = 0; k < POINTS_AT_ONCE; k++)
        records[k] = record_at(view, corner->block,
                               first + k < corner->points ? first + k : corner->points - 1, corner->cell);
    for (int i = 0; i < count; i++) {
        UNROLLED
        for (int k = 0; k < POINTS_AT_ONCE; k++) {
            Vec3 v = load_triple(records[k], (int64_t)(from + i) * corner->block->stride);
            vectors[i].x[k] = v.x, vectors[i].y[k] = v.y, vectors[i].z[k] = v.z;
        }
    }
}

SHARED void load_records(View view, const Corner *corner, PointsRecord *records) {
    for (int first = 0; first < corner->points; first += POINTS_AT_ONCE, records++) {
        load_vectors(view, corner, first, 0, corner->nodes, records->gradients);
        load_vectors(view, corner, first, corner->nodes, TANGENT_VECTORS, records->data);
        if (corner->exact)
            load_vectors(view, corner, first, corner->nodes + TANGENT_VECTORS, 2, records->stress);
        else
            memset(records->stress, 0, sizeof records->stress);
    }
}

// From the corner to each node. The compiler takes all that the nodes have in common out of their loop.
SHARED_COLD void find_stiffness(const Corner *corner, const PointsRecord *restrict record,
                                PointsStiffness *restrict to_nodes) {
    const PointsVec3 *gradients = record->gradients, own = gradients[corner->node];
    PointsVec3 data[TANGENT_VECTORS], stress[2]; // copies, which it knows that no store can change
    memcpy(data, record->data, sizeof data);
    memcpy(stress, record->stress, sizeof stress);
    int nodes = corner->nodes, node = corner->node;
    real weight = corner->weight;
    for (int b = 0; b < nodes; b++) {
        if (b == node)
            continue;
        INDEPENDENT_LANES
        for (int k = 0; k < POINTS_AT_ONCE; k++) {
            HyperTangent t = {mat3(at_point(data + 3, k), at_point(data + 4, k), at_point(data + 5, k)),
                              at_point(data, k), at_point(data + 1, k), at_point(data + 2, k)};
            Vec3 from = scale(weight, at_point(&own, k)), to = at_point(gradients + b, k);
            store_mat3(to_nodes[b].block + k, POINTS_AT_ONCE, hyper_block(t, from, to));
            to_nodes[b].geometric[k] =
                dot(from, apply(symmetric_of(at_point(stress, k), at_point(stress + 1, k)), to));
        }
    }
}

// The sum for the cell's node b, or NULL if that is the row itself. The columns ascend.
SHARED Mat3 *sum_for_node(View view, const Corner *corner, int b, RowSums *row) {
    const SolidBlock *block = corner->block;
    int other = view.batch->cells.rows[block->first_corner + b * block->stride + corner->cell], at = 0;
    for (int left = row->length; left > 1; left -= left / 2)
        at += row->columns[at + left / 2] <= other ? left / 2 : 0;
    return row->length && row->columns[at] == other ? row->sums + at : NULL;
}

SHARED Mat3 add_points(Mat3 sum, const PointsStiffness *stiffness, int count, bool exact) {
    UNROLLED
    for (int k = 0; k < POINTS_AT_ONCE; k++) {
        if (k == count)
            break;
        sum = mat3_add(sum, load_mat3(stiffness->block + k, POINTS_AT_ONCE));
        if (exact)
            sum = add_diagonal(sum, stiffness->geometric[k]);
    }
    return sum;
}

SHARED void add_hyper_corner(View view, const Corner *corner, const PointsRecord *records, RowSums *row) {
    PointsStiffness stiffness[POINT_GROUPS][MAX_CELL_NODES];
    int groups = PIECES(corner->points, POINTS_AT_ONCE);
    for (int group = 0; group < groups; group++)
        find_stiffness(corner, records + group, stiffness[group]);
    for (int b = 0; b < corner->nodes; b++) {
        Mat3 *place = sum_for_node(view, corner, b, row);
        if (!place)
            continue;
        Mat3 sum = *place;
        for (int group = 0; group < groups; group++)
            sum =
                add_points(sum, &stiffness[group][b], corner->points - group * POINTS_AT_ONCE, corner->exact);
        if (corner->law->mixed && !shares_pressures(corner->block->type))
            sum = add_pressure_block(sum, view, corner->block, corner->law, corner->cell, corner->node, b,
                                     corner->weight);
        *place = sum;
    }
}

SHARED void add_other_corner(View view, const Corner *corner, RowSums *row) {
    uint32_t first_pair =
        corner->block->first_pair + ((uint32_t)corner->cell * corner->nodes + corner->node) * corner->nodes;
    for (int b = 0; b < corner->nodes; b++) {
        Mat3 *sum = sum_for_node(view, corner, b, row);
        if (sum)
            *sum = add_recorded(*sum, view, corner->block, first_pair + b, corner->weight);
    }
}

// How far a row is through its corners. They are in the order of its entries' pairs.
typedef struct {
    int rank, block, node;
    int cell; // among all the bundles' lanes, or INT_MAX after the last
} Cursor;

SHARED void step_cursor(View view, int row, Cursor *at) {
    const Batch *batch = view.batch;
    const SolidBlock *blocks = batch->cells.blocks;
    int corner = ++at->rank < batch->cells.corner_start[row / LANES + 1]
                     ? batch->cells.corners[(size_t)at->rank * LANES + row % LANES]
                     : batch->cells.corner_count;
    at->cell = INT_MAX;
    if (corner == batch->cells.corner_count)
        return;
    while (at->block + 1 < batch->cells.block_count && corner >= blocks[at->block + 1].first_corner)
        at->block++;
    const SolidBlock *block = blocks + at->block;
    at->node = (corner - block->first_corner) / block->stride;
    at->cell = block->first_bundle * LANES + (corner - block->first_corner) % block->stride;
}

// To each row whose next corner is one of this cell's.
SHARED void add_cell(View view, int slice, int cell, Cursor *cursors, SliceSums *all) {
    const SolidBlock *block = view.batch->cells.blocks + view.batch->cells.bundle_block[cell / LANES];
    const Law *law = OWN(view, cells.laws) + block->material;
    Corner corner = {block,
                     law,
                     solid_node_count(block->type),
                     quadrature_count(block->type),
                     cell - block->first_bundle * LANES,
                     0,
                     has_exact_record(view, law),
                     stiffness_rate(view, damping_of_row(view, slice * LANES).stiffness)};
    bool in_vectors = corner.points > 1 && recorded_kind(view, law, corner.exact) == TANGENT_HYPER;
    PointsRecord records[POINT_GROUPS];
    if (in_vectors)
        load_records(view, &corner, records);
    for (int lane = 0; lane < LANES; lane++)
        for (; cursors[lane].cell == cell; step_cursor(view, slice * LANES + lane, cursors + lane)) {
            int start = all->start[lane];
            RowSums row = {all->start[lane + 1] - start, all->columns + start, all->sums + start};
            corner.node = cursors[lane].node;
            if (in_vectors)
                add_hyper_corner(view, &corner, records, &row);
            else
                add_other_corner(view, &corner, &row);
        }
}

SHARED void add_cells(View view, int slice, SliceSums *all) {
    Cursor cursors[LANES];
    for (int lane = 0; lane < LANES; lane++) {
        cursors[lane] =
            (Cursor){view.batch->cells.corner_start[slice] - 1, view.batch->cells.slice_block[slice], 0, 0};
        step_cursor(view, slice * LANES + lane, cursors + lane);
    }
    for (;;) {
        int cell = INT_MAX;
        for (int lane = 0; lane < LANES; lane++)
            cell = cursors[lane].cell < cell ? cursors[lane].cell : cell;
        if (cell == INT_MAX)
            return;
        add_cell(view, slice, cell, cursors, all);
    }
}

// False if the entries are too many.
SHARED bool clear_sums(View view, int slice, SliceSums *all) {
    const int *columns = view.batch->mesh.columns + (size_t)view.batch->mesh.rank_start[slice] * LANES;
    int count = all->start[0] = 0;
    for (int lane = 0; lane < LANES; lane++) {
        int length = view.batch->mesh.row_length[slice * LANES + lane];
        if (length > MOST_ENTRIES - count)
            return false;
        for (int k = 0; k < length; k++, count++) {
            all->columns[count] = columns[k * LANES + lane];
            all->sums[count] = mat3_zero();
        }
        all->start[lane + 1] = count;
    }
    return true;
}

// The cells are the first term.
#define ADD_LATER_BLOCK(present, forces, block, entries) \
    if ((block) != add_cell_block) { \
        ADD_TERM_BLOCK(present, forces, block, entries) \
    }

SHARED Mat3 add_later_terms(View view, size_t entry, int row, Mat3 sum) {
    TERMS(ADD_LATER_BLOCK)
    return sum;
}

void CPU_KERNEL(assemble_rows)(const Batch *batch, int variant, int slice) {
    View view = view_of(batch, variant, SOLIDS_ANY);
    SliceSums all;
    bool fits = clear_sums(view, slice, &all);
    if (fits)
        add_cells(view, slice, &all);
    for (int first = batch->mesh.rank_start[slice], rank = first; rank < batch->mesh.rank_start[slice + 1];
         rank++)
        // The rows get shorter from lane to lane, and their padding stays zero.
        for (int lane = 0; lane < LANES && rank - first < batch->mesh.row_length[slice * LANES + lane];
             lane++) {
            size_t entry = (size_t)rank * LANES + lane;
            int row = slice * LANES + lane;
            Mat3 sum = fits ? all.sums[all.start[lane] + rank - first]
                            : add_cell_block(view, entry, row, mat3_zero());
            store_block(view, rank, lane, add_later_terms(view, entry, row, sum));
        }
}
