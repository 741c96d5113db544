// The order and the pattern in which the solver sees the meshes. It depends on the meshes and their regions,
// never on a number that a sweep might vary. kernels/core/arrays.h describes the layout of a sliced table.
#ifndef SINEW_MODEL_ORDERING_TOPOLOGY_H
#define SINEW_MODEL_ORDERING_TOPOLOGY_H

#include "model/contact/surface.h"
#include "model/links/links.h"
#include "model/model.h"
#include "model/shells/shells.h"
#include "model/tables.h"

// Each material has a law for each kind of spring. Law 0 is no spring.
typedef enum { SPRING_EDGE, SPRING_SHEAR, SPRING_BEND, SPRING_KINDS } SpringKind;

static inline int spring_law(int material, SpringKind kind) {
    return 1 + SPRING_KINDS * material + (int)kind;
}

// Groups of nodes within a block of mixed cells, which share a pressure.
typedef struct {
    int count;
    int *start, *cells; // the lane of the cell of each corner that is in the patch
    int *of_corner;
    CouplingCount coupled; // for an implicit integrator, each is a coupling of all its cells' rows
    int *member_start;
    CouplingMember *members;
} Patches;

struct Topology {
    int rows, slices;
    int *node_of_row; // -1 for a row that only fills a slice, or is a free obstacle's
    int *row_of_node; // -1 for an unused node
    int *slice_body;  // the count of bodies for a free obstacle's
    // Each free obstacle has two slices after the bodies', with one row each; see Freedom.
    int body_slices, free_count;
    int *free_obstacles;
    const char **free_names;
    double (*origins)[3]; // by body: its centre, so that f32 spends its digits on the body itself
    double *rest;         // [3][rows], from the body's origin

    int ranks, longest_row;
    int *rank_start, *rank_slice, *row_length, *columns;
    int tail_ranks, *tail_start; // that the slices' tails take once they are packed
    uint32_t *springs;           // NULL without springs
    int spring_shift;

    int tiles, rim_stride, packs; // 0 unless explicit steps of springs alone fit into tiles
    int *rims;                    // [tiles][rim_stride] the other rows that a tile reaches, padded with -1
    uint16_t *tile_springs;       // [packs][rows][PACK_SPRINGS], padded with springs of law 0

    int block_count, bundles, corner_count;
    SolidBlock *blocks;
    int *bundle_block, *slice_block; // the latter is the first block that the slice has a cell of
    int *cell_rows;
    int *cell_of_lane; // [bundles * LANES] the cell's number in its body
    int64_t record_count, point_count;
    bool mixed; // whether any block is
    Patches patches;
    Links links;
    FixedCouplings fixed;
    int *corner_start, *corners;
    uint32_t *pair_start, *pairs; // NULL for an explicit integrator
    int queued;                   // 0, or all entries but the padding
    uint32_t *queue;

    Shells shells;

    int groups; // 0 unless the multilevel preconditioner may be used
    int *group_start, *slice_group;
    int clusters; // parts of groups; 0 unless those are large
    int *cluster_start, *slice_cluster;

    ContactSurface surface; // only with obstacles or the key `contact`
};

bool topology_build(Model *model, const Scene *scene, Error *error);

// The parts of topology_build after the rows have their order and pattern.
bool topology_add_cells(Model *model, const Scene *scene, Error *error);
void topology_add_patches(Model *model, bool implicit);
void topology_add_pairs(Model *model);
void topology_queue_entries(Model *model);
void topology_add_tiles(Model *model);

// Too large for a cache.
bool has_large_matrix(const Topology *t);

// Where a row's entry for another row is in the sliced tables. The entry must exist.
size_t topology_entry(const Topology *topology, int row, int other);

static inline int block_body(const Topology *topology, const SolidBlock *block) {
    return topology->slice_body[topology->cell_rows[block->first_corner] / LANES];
}

static inline int body_row(const Model *model, const ModelBody *body, int node) {
    return model->topology->row_of_node[body->first_node + node];
}

// "node 7 of body 'liver', at (x, y, z)" and "cell 12 of body 'liver'", in the user's numbering. The caller
// frees them.
char *describe_row(const Model *model, int row);
char *describe_cell(const Model *model, int lane_of_bundles);

// Of a free obstacle. That of its turn is a slice further.
static inline int centre_row(const Topology *t, int obstacle) {
    int nth = 0;
    while (t->free_obstacles[nth] != obstacle)
        nth++;
    return (t->body_slices + 2 * nth) * LANES;
}

#endif
