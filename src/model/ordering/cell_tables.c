// The topology's tables of solid cells: their blocks, and the lists by which rows and entries gather from
// them.
#include "mesh/topology.h"
#include "model/ordering/topology.h"
#include "physics/elements/quadrature.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

// The cells of one mesh block and region, in the order of their first rows.
typedef struct {
    const ModelBody *body;
    const CellBlock *block;
    int *cells;
} BlockSource;

typedef struct {
    LIST(SolidBlock) blocks;
    LIST(BlockSource) sources;
    int64_t corners, pairs;
} BlockPlan;

static int least_row(const Model *model, const ModelBody *body, const CellBlock *block, int cell) {
    int nodes = cell_node_count(block->type), least = INT_MAX;
    for (int a = 0; a < nodes; a++) {
        int row = body_row(model, body, block_cell(block, cell)[a]);
        least = row < least ? row : least;
    }
    return least;
}

// A stable counting sort of `cells` by key.
static int *sort_cells(const int *cells, int count, const int *keys, int key_count) {
    int *start = NEW(int, key_count + 1), *sorted = NEW(int, count);
    for (int i = 0; i < count; i++)
        start[keys[cells ? cells[i] : i] + 1]++;
    for (int key = 0; key < key_count; key++)
        start[key + 1] += start[key];
    for (int i = 0; i < count; i++)
        sorted[start[keys[cells ? cells[i] : i]]++] = cells ? cells[i] : i;
    free(start);
    return sorted;
}

// By region, then by least row.
static int *order_cells(const Model *model, const ModelBody *body, const CellBlock *block) {
    int *keys = NEW(int, block->count), low = INT_MAX, high = 0;
#pragma omp parallel for reduction(min : low) reduction(max : high) if (block->count > MESH_PARALLEL_MINIMUM)
    for (int cell = 0; cell < block->count; cell++) {
        keys[cell] = least_row(model, body, block, cell);
        low = keys[cell] < low ? keys[cell] : low;
        high = keys[cell] > high ? keys[cell] : high;
    }
    for (int cell = 0; cell < block->count; cell++)
        keys[cell] -= low;
    int *by_row = sort_cells(NULL, block->count, keys, high - low + 1);
    free(keys);
    if (!body->cell_region)
        return by_row;
    int *by_region = sort_cells(by_row, block->count, body->cell_region + block->first, body->material_count);
    free(by_row);
    return by_region;
}

static void plan_block(Topology *t, BlockPlan *plan, BlockSource source, SolidBlock block) {
    int nodes = cell_node_count(block.type);
    block.stride = (block.count + LANES - 1) / LANES * LANES;
    block.first_bundle = t->bundles;
    block.first_corner = (int)plan->corners;
    block.first_pair = (uint32_t)plan->pairs;
    block.first_record = t->record_count;
    block.first_point = t->point_count;
    t->point_count += (int64_t)quadrature_count(block.type) * block.stride;
    t->mixed |= block.mixed;
    t->bundles += block.stride / LANES;
    t->record_count += (int64_t)quadrature_count(block.type) * block.record_size * block.stride;
    plan->corners += (int64_t)nodes * block.stride;
    plan->pairs += (int64_t)nodes * nodes * block.count;
    LIST_PUSH(&plan->blocks, block);
    LIST_PUSH(&plan->sources, source);
}

static void plan_mesh_block(Model *model, const Scene *scene, int b, const CellBlock *block, BlockPlan *plan,
                            Pool *pool) {
    const ModelBody *body = &model->bodies[b];
    int *cells = pool_adopt(pool, order_cells(model, body, block));
    for (int first = 0, count = 0; first < block->count; first += count) {
        int region = cell_region(body, block->first + cells[first]);
        for (count = 1; first + count < block->count &&
                        cell_region(body, block->first + cells[first + count]) == region;)
            count++;
        const SceneMaterial *material = body_material(&scene->bodies[b], region);
        if (!material_is_solid(material))
            continue;
        int exact_vectors =
            2 + // of the geometric stress
            (material_is_spatial(material) ? MODULI_COUNT / 3
                                           : tangent_vectors(tangent_kind(material->model, true)));
        SolidBlock solid = {
            block->type, body->first_material + region, scene->bodies[b].formulation == FORMULATION_MIXED,
            count, .record_size = cell_node_count(block->type) + (model->may_iterate ? exact_vectors : 0)};
        plan_block(model->topology, plan, (BlockSource){body, block, cells + first}, solid);
    }
}

static void fill_cells(const Model *model, const SolidBlock *solid, BlockSource source) {
    const Topology *t = model->topology;
    int nodes = cell_node_count(solid->type);
    for (int bundle = 0; bundle < solid->stride / LANES; bundle++)
        t->bundle_block[solid->first_bundle + bundle] = (int)(solid - t->blocks);
#pragma omp parallel for if (solid->count > MESH_PARALLEL_MINIMUM)
    for (int c = 0; c < solid->count; c++) {
        t->cell_of_lane[solid->first_bundle * LANES + c] = source.block->first + source.cells[c];
        for (int a = 0; a < nodes; a++)
            t->cell_rows[solid->first_corner + a * solid->stride + c] =
                body_row(model, source.body, block_cell(source.block, source.cells[c])[a]);
    }
}

// Counts each row's corners, and lists them too once the table exists.
static void visit_corners(const Topology *t, int *counts) {
    for (const SolidBlock *solid = t->blocks; solid < t->blocks + t->block_count; solid++)
        for (int c = 0, nodes = cell_node_count(solid->type); c < solid->count; c++)
            for (int a = 0; a < nodes; a++) {
                int corner = solid->first_corner + a * solid->stride + c, row = t->cell_rows[corner];
                int k = counts[row]++, block = (int)(solid - t->blocks),
                    *first = &t->slice_block[row / LANES];
                *first = block < *first ? block : *first;
                if (t->corners)
                    t->corners[(size_t)(t->corner_start[row / LANES] + k) * LANES + row % LANES] = corner;
            }
}

static void list_corners(Model *model) {
    Topology *t = model->topology;
    int *counts = NEW(int, t->rows);
    t->slice_block = POOL_NEW(&model->pool, int, t->slices);
    for (int slice = 0; slice < t->slices; slice++)
        t->slice_block[slice] = t->block_count;
    visit_corners(t, counts);
    t->corner_start = POOL_NEW(&model->pool, int, t->slices + 1);
    for (int slice = 0; slice < t->slices; slice++) {
        int most = 0;
        for (int row = slice * LANES; row < (slice + 1) * LANES; row++) {
            most = counts[row] > most ? counts[row] : most;
            counts[row] = 0;
        }
        t->corner_start[slice + 1] = t->corner_start[slice] + most;
    }
    size_t size = (size_t)t->corner_start[t->slices] * LANES;
    t->corners = POOL_NEW(&model->pool, int, size);
#pragma omp parallel for if (t->rows > MESH_PARALLEL_MINIMUM)
    for (size_t i = 0; i < size; i++)
        t->corners[i] = t->corner_count;
    visit_corners(t, counts);
    free(counts);
}

static bool has_solids(const SceneBody *body) {
    for (int region = 0; region <= body->region_count; region++)
        if (material_is_solid(body_material(body, region)))
            return true;
    return false;
}

bool topology_add_cells(Model *model, const Scene *scene, Error *error) {
    Topology *t = model->topology;
    Pool pool = {0};
    BlockPlan plan = {0};
    for (int b = 0; b < model->body_count; b++)
        for (int k = 0; k < model->bodies[b].mesh.block_count && has_solids(&scene->bodies[b]); k++)
            plan_mesh_block(model, scene, b, &model->bodies[b].mesh.blocks[k], &plan, &pool);
    t->blocks = pool_adopt(&model->pool, plan.blocks.items);
    pool_adopt(&pool, plan.sources.items);
    bool fits = plan.pairs < UINT32_MAX && plan.corners < INT_MAX;
    if (fits) {
        t->block_count = (int)plan.blocks.count;
        t->corner_count = (int)plan.corners;
        t->cell_rows = POOL_NEW(&model->pool, int, t->corner_count);
        t->bundle_block = POOL_NEW(&model->pool, int, t->bundles);
        t->cell_of_lane = POOL_NEW(&model->pool, int, (size_t)t->bundles *LANES);
        for (size_t k = 0; k < plan.sources.count; k++)
            fill_cells(model, &t->blocks[k], plan.sources.items[k]);
        list_corners(model);
    }
    pool_free(&pool);
    return fits || FAIL(error, STATUS_BAD_INPUT,
                        "the scene has too many cells: the limit is 268 million tet4, 67 million hex8, 42 "
                        "million tet10 or 10 million hex20");
}

typedef struct {
    uint32_t entry, pair; // the entry counts from the slice's first
} PairUse;

typedef LIST(PairUse) PairUses;

// The block that has a corner, from one that is not after it.
static const SolidBlock *block_of_corner(const SolidBlock *block, int corner) {
    while (corner >= block->first_corner + cell_node_count(block->type) * block->stride)
        block++;
    return block;
}

// Lists the pairs of corners that join the row to another. A collapsed cell may repeat a node.
static void add_row_pairs(const Topology *t, int row, PairUses *uses) {
    int slice = row / LANES;
    size_t first_entry = (size_t)t->rank_start[slice] * LANES;
    const SolidBlock *solid = t->blocks + t->slice_block[slice];
    for (int rank = t->corner_start[slice]; rank < t->corner_start[slice + 1]; rank++) {
        int corner = t->corners[(size_t)rank * LANES + row % LANES];
        if (corner == t->corner_count)
            break;
        solid = block_of_corner(solid, corner);
        int nodes = cell_node_count(solid->type), place = corner - solid->first_corner;
        int a = place / solid->stride, c = place % solid->stride;
        for (int b = 0; b < nodes; b++) {
            int other = t->cell_rows[solid->first_corner + b * solid->stride + c];
            if (other != row)
                LIST_PUSH(uses, (PairUse){(uint32_t)(topology_entry(t, row, other) - first_entry),
                                          solid->first_pair + ((uint32_t)c * nodes + a) * nodes + b});
        }
    }
}

// Returns the slice's pairs by entry, and leaves in pair_start where each entry's end among them.
static uint32_t *slice_pairs(const Topology *t, int slice, PairUses *uses) {
    uses->count = 0;
    for (int lane = 0; lane < LANES; lane++)
        add_row_pairs(t, slice * LANES + lane, uses);
    uint32_t *ends = t->pair_start + (size_t)t->rank_start[slice] * LANES + 1, total = 0;
    for (size_t i = 0; i < uses->count; i++)
        ends[uses->items[i].entry]++;
    for (int entry = 0; entry < (t->rank_start[slice + 1] - t->rank_start[slice]) * LANES; entry++) {
        uint32_t count = ends[entry];
        ends[entry] = total;
        total += count;
    }
    uint32_t *pairs = NEW(uint32_t, total);
    for (size_t i = 0; i < uses->count; i++)
        pairs[ends[uses->items[i].entry]++] = uses->items[i].pair;
    return pairs;
}

void topology_add_pairs(Model *model) {
    Topology *t = model->topology;
    t->pair_start = POOL_NEW(&model->pool, uint32_t, (size_t)t->ranks * LANES + 1);
    uint32_t **lists = NEW(uint32_t *, t->slices), *before = NEW(uint32_t, t->slices + 1);
#pragma omp parallel if (t->rows > MESH_PARALLEL_MINIMUM)
    {
        PairUses uses = {0};
#pragma omp for schedule(dynamic, 64)
        for (int slice = 0; slice < t->slices; slice++) {
            lists[slice] = slice_pairs(t, slice, &uses);
            before[slice + 1] = (uint32_t)uses.count;
        }
        free(uses.items);
    }
    for (int slice = 0; slice < t->slices; slice++)
        before[slice + 1] += before[slice];
    t->pairs = POOL_NEW(&model->pool, uint32_t, before[t->slices]);
#pragma omp parallel for if (t->rows > MESH_PARALLEL_MINIMUM)
    for (int slice = 0; slice < t->slices; slice++) {
        memcpy(t->pairs + before[slice], lists[slice],
               (before[slice + 1] - before[slice]) * sizeof(uint32_t));
        for (int entry = t->rank_start[slice] * LANES; entry < t->rank_start[slice + 1] * LANES; entry++)
            t->pair_start[entry + 1] += before[slice];
        free(lists[slice]);
    }
    free(lists);
    free(before);
    topology_queue_entries(model);
}
