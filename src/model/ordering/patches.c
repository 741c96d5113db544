// The patches of nodes over which mixed tet4, wedge6 and pyramid5 cells share their pressures.
//
// A pressure at every node would alternate wildly from one to the next, since linear displacements cannot
// tell such a pattern from none. Patches of four or more nodes leave no room for it. They follow the mesh's
// own order of cells, so that the result does not depend on how the solver orders its rows.
#include "model/ordering/topology.h"

#include <stdlib.h>

enum { NO_PATCH = -1 };

typedef struct {
    int number, index; // in the body, and in the block
} NumberedCell;

typedef struct {
    Topology *t;
    const SolidBlock *block;
    NumberedCell *cells;
    int *patch_of_row;
    LIST(int) sizes; // in nodes
} Grouping;

static int corner_at(const SolidBlock *block, int cell, int a) {
    return block->first_corner + a * block->stride + cell;
}

static int *patch_at(const Grouping *g, int cell, int a) {
    return &g->patch_of_row[g->t->cell_rows[corner_at(g->block, cell, a)]];
}

static int by_number(const void *a, const void *b) {
    return ((const NumberedCell *)a)->number - ((const NumberedCell *)b)->number;
}

// The smallest of the patches that have a corner of the cell, or NO_PATCH.
static int smallest_patch(const Grouping *g, int cell) {
    int best = NO_PATCH;
    for (int a = 0; a < sharing_corners(g->block->type); a++) {
        int patch = *patch_at(g, cell, a);
        if (patch != NO_PATCH && (best == NO_PATCH || g->sizes.items[patch] < g->sizes.items[best]))
            best = patch;
    }
    return best;
}

static void join_patch(Grouping *g, int cell, int patch) {
    for (int a = 0; a < sharing_corners(g->block->type); a++)
        if (*patch_at(g, cell, a) == NO_PATCH) {
            *patch_at(g, cell, a) = patch;
            g->sizes.items[patch]++;
        }
}

// Each cell that has no node of an earlier patch starts one. The nodes left over join a neighbour's.
static void group_block(Grouping *g) {
    const SolidBlock *block = g->block;
    for (int c = 0; c < block->count; c++) {
        g->cells[c] = (NumberedCell){g->t->cell_of_lane[block->first_bundle * LANES + c], c};
        for (int a = 0; a < sharing_corners(block->type); a++)
            *patch_at(g, c, a) = NO_PATCH;
    }
    qsort(g->cells, (size_t)block->count, sizeof *g->cells, by_number);
    for (const NumberedCell *cell = g->cells; cell < g->cells + block->count; cell++)
        if (smallest_patch(g, cell->index) == NO_PATCH) {
            LIST_PUSH(&g->sizes, 0);
            join_patch(g, cell->index, (int)g->sizes.count - 1);
        }
    for (const NumberedCell *cell = g->cells; cell < g->cells + block->count; cell++)
        join_patch(g, cell->index, smallest_patch(g, cell->index));
    for (int c = 0; c < block->count; c++)
        for (int a = 0; a < sharing_corners(block->type); a++)
            g->t->patches.of_corner[corner_at(block, c, a)] = *patch_at(g, c, a);
}

static bool has_patches(const SolidBlock *block) {
    return block->mixed && shares_pressures(block->type);
}

// Counts each patch's corners into the next one's start, or with `ends` lists their cells.
static void visit_corners(Topology *t, int *ends) {
    for (const SolidBlock *block = t->blocks; block < t->blocks + t->block_count; block++)
        for (int i = 0, n = sharing_corners(block->type); i < n * block->count && has_patches(block); i++) {
            int patch = t->patches.of_corner[corner_at(block, i / n, i % n)];
            if (ends)
                t->patches.cells[t->patches.start[patch] + ends[patch]++] =
                    block->first_bundle * LANES + i / n;
            else
                t->patches.start[patch + 1]++;
        }
}

static void list_cells(Model *model) {
    Patches *patches = &model->topology->patches;
    patches->start = POOL_NEW(&model->pool, int, patches->count + 1);
    visit_corners(model->topology, NULL);
    for (int patch = 0; patch < patches->count; patch++)
        patches->start[patch + 1] += patches->start[patch];
    patches->cells = POOL_NEW(&model->pool, int, patches->start[patches->count]);
    int *ends = NEW(int, patches->count);
    visit_corners(model->topology, ends);
    free(ends);
}

static const SolidBlock *block_of_lane(const Topology *t, int lane) {
    return t->blocks + t->bundle_block[lane / LANES];
}

static void couple_patches(Model *model) {
    Topology *t = model->topology;
    Patches *patches = &t->patches;
    LIST(CouplingMember) members = {0};
    int *listed_by = NEW(int, t->rows);  // 1 + the last patch that has the row
    int spare = t->surface.vertex_count; // the room that contact's constraints start with
    patches->member_start = POOL_NEW(&model->pool, int, patches->count + 1 + spare);
    for (int patch = 0; patch < patches->count; patch++) {
        for (int i = patches->start[patch]; i < patches->start[patch + 1]; i++)
            for (int a = 0, lane = patches->cells[i]; a < sharing_corners(block_of_lane(t, lane)->type);
                 a++) {
                const SolidBlock *block = block_of_lane(t, lane);
                int row = t->cell_rows[corner_at(block, lane - block->first_bundle * LANES, a)];
                if (listed_by[row] != patch + 1)
                    LIST_PUSH(&members, (CouplingMember){row, patch, 0});
                listed_by[row] = patch + 1;
            }
        patches->member_start[patch + 1] = (int)members.count;
    }
    free(listed_by);
    patches->coupled = (CouplingCount){patches->count, (int)members.count};
    for (int i = 0; i < spare; i++)
        LIST_PUSH(&members, (CouplingMember){0});
    patches->members = pool_adopt(&model->pool, members.items);
}

void topology_add_patches(Model *model, bool implicit) {
    Topology *t = model->topology;
    int most_cells = 0;
    for (const SolidBlock *block = t->blocks; block < t->blocks + t->block_count; block++)
        most_cells = has_patches(block) && block->count > most_cells ? block->count : most_cells;
    if (!most_cells)
        return;
    t->patches.of_corner = POOL_NEW(&model->pool, int, t->corner_count);
    Grouping grouping = {t, .cells = NEW(NumberedCell, most_cells), .patch_of_row = NEW(int, t->rows)};
    for (grouping.block = t->blocks; grouping.block < t->blocks + t->block_count; grouping.block++)
        if (has_patches(grouping.block))
            group_block(&grouping);
    t->patches.count = (int)grouping.sizes.count;
    free(grouping.cells);
    free(grouping.patch_of_row);
    free(grouping.sizes.items);
    list_cells(model);
    if (implicit)
        couple_patches(model);
}
