// Chooses how many blocks work on a variant. The choice changes the speed, and never a bit of the result.
#include "gpu.cuh"

#include <algorithm>
#include <stdlib.h>

namespace {

constexpr int MAX_CLUSTER = 8, RESERVED_SHARED_BYTES = 1024;

int parts(size_t whole, size_t part) {
    return static_cast<int>((whole + part - 1) / part);
}

// A larger team has more processors, and a slower barrier: a block's takes 0.02 us, a cluster's 0.4, the
// grid's 1.1. The grid takes the variants one after another.
TeamKind best_kind(const Card &card, const Batch &batch, int items, int blocks_to_hold) {
    bool many = batch.variants * MAX_CLUSTER * 4 >= card.processors * 3;
    if (blocks_to_hold <= 1 && (items <= 4 || batch.variants * 2 > card.processors))
        return TEAM_BLOCK;
    if (card.has_clusters)
        return many || (blocks_to_hold <= MAX_CLUSTER && items <= MAX_CLUSTER * 12) ? TEAM_CLUSTER
                                                                                    : TEAM_GRID;
    return many || items <= 24 ? TEAM_BLOCK : TEAM_GRID;
}

// The digest check forces each path through these variables.
TeamKind forced_kind(const Card &card, TeamKind best) {
    const char *name = getenv("SINEW_TEAM");
    if (!name)
        return best;
    return strcmp(name, "grid") == 0                           ? TEAM_GRID
           : strcmp(name, "cluster") == 0 && card.has_clusters ? TEAM_CLUSTER
                                                               : TEAM_BLOCK;
}

int forced_number(const char *name, int best, int least, int most) {
    const char *text = getenv(name);
    return std::clamp(text ? atoi(text) : best, least, most);
}

ChipPlaces chip_places(const Batch &batch, ArrayHome home, int blocks, size_t real_size) {
    size_t end = 0, slices = batch.slices, rows = size_t{LANES} * block_slices(batch.slices, blocks);
    auto place = [&end](size_t bytes) { // a large mesh's are only found to be too far
        int start = static_cast<int>(std::min<size_t>(end, INT32_MAX));
        end += (bytes + 15) / 16 * 16;
        return start;
    };
    ChipPlaces at = {};
    if (home == ALL_ON_CHIP) {
        place(3 * real_size * batch.rows);
        at.vectors = place(16 * real_size * rows);
        at.multipliers = place(batch.matrix.multipliers ? 3 * real_size * rows : 0);
        at.tags = place(sizeof(uint32_t) * rows);
        at.partials = place(CG_SUMS * sizeof(double) * slices);
    }
    if (home == ALL_ON_CHIP && batch.coarse.groups) {
        at.arms = place(3 * real_size * rows);
        at.frames = place(9 * real_size * slices);
        at.levers = place(3 * real_size * slices);
        at.group_start = place(sizeof(int) * (batch.coarse.groups + 1));
        at.slice_loads = place(2 * RIGID_MODES * real_size * slices);
        at.loads = place(real_size * batch.coarse.stride);
    }
    if (home != STREAMED)
        at.motions = place(real_size * batch.coarse.stride);
    at.matrix = place(0);
    return at;
}

size_t array_bytes(const Batch &batch, int blocks, int real_size) {
    return chip_places(batch, ALL_ON_CHIP, blocks, real_size).matrix;
}

// A block's part of the matrix, if its slices are of the mean size.
size_t block_bytes(const Batch &batch, int blocks, int real_size) {
    size_t entry = batch.matrix.split ? sizeof(float) : real_size;
    return (9 * entry + sizeof(int)) * LANES * batch.mesh.ranks / batch.slices *
           block_slices(batch.slices, blocks);
}

// The smallest cluster that holds half of a solve, or one more than the largest. The rest then comes from L2,
// which costs a sweep less than running half as many variants at once would.
int blocks_to_hold(const Batch &batch, int real_size, size_t room) {
    int blocks = 1;
    while (blocks <= MAX_CLUSTER &&
           block_bytes(batch, blocks, real_size) + array_bytes(batch, blocks, real_size) > room)
        blocks++;
    return blocks > MAX_CLUSTER ? blocks : parts(blocks, 2);
}

// Shared memory comes out of the cache, so it pays only where it holds a good part of the matrix.
void share_memory(TeamShape &shape, const Batch &batch, int real_size, size_t room) {
    size_t matrix = block_bytes(batch, shape.blocks, real_size),
           arrays = array_bytes(batch, shape.blocks, real_size);
    room = forced_number("SINEW_SHARED_BYTES", static_cast<int>(room), 0, static_cast<int>(room));
    bool few = block_slices(batch.slices, shape.blocks) <= solve_warps(MOTIONS_ON_CHIP) &&
               static_cast<size_t>(batch.coarse.stride) * real_size <= room;
    shape.home = shape.kind != TEAM_GRID && arrays <= room / 2 && matrix <= 3 * room ? ALL_ON_CHIP
                 : few                                                               ? MOTIONS_ON_CHIP
                                                                                     : STREAMED;
    shape.chip = chip_places(batch, shape.home, shape.blocks, real_size);
    shape.shared_bytes =
        static_cast<int>(std::min(shape.chip.matrix + (matrix > 3 * room ? 0 : matrix * 3 / 2), room));
}

// Spare warps share the couplings, the dense rows of the preconditioner, and the parts of a total.
int warps_for(const Batch &batch, const TeamShape &shape, int items) {
    bool spare = batch.implicit && (batch.coarse.groups || batch.couplings.room);
    return spare ? solve_warps(shape.home)
                 : std::max(parts(items, shape.blocks), batch.implicit ? parts(items, LANES) : 1);
}

int most_crews(const Card &card, const KernelEntry &kernel) {
    return (card.shared_bytes - RESERVED_SHARED_BYTES - kernel.law_bytes) / kernel.crew_bytes;
}

} // namespace

// Once every processor has a tile. The digest check forces it through the variable.
bool pays_to_tile(const Card &card, const Batch &batch, const KernelEntry &kernel) {
    return batch.springs.tiles && most_crews(card, kernel) > 0 && !batch.scene.has_extras &&
           !batch.constraints.owners && (batch.springs.tiles >= card.processors || getenv("SINEW_TILES"));
}

TeamShape choose_team(const Card &card, const Batch &batch, const KernelEntry &kernel, int real_size) {
    size_t room = card.shared_bytes - RESERVED_SHARED_BYTES;
    int items = batch.implicit ? batch.slices
                               : std::max({batch.slices, batch.cells.bundles, batch.constraints.bundles / 2,
                                           batch.shells.facet_count / LANES});
    int needed = batch.implicit ? blocks_to_hold(batch, real_size, room) : 1;
    TeamShape shape = {forced_kind(card, best_kind(card, batch, items, needed)), 1};
    if (shape.kind == TEAM_CLUSTER) {
        int spread = std::min(card.processors / batch.variants,
                              parts(items, batch.implicit && !batch.coarse.groups ? 4 : 2));
        shape.blocks = forced_number("SINEW_TEAM_BLOCKS", std::max(needed, spread), 1,
                                     std::min(MAX_CLUSTER, card.cluster_limit));
    } else if (shape.kind == TEAM_GRID) {
        shape.blocks = forced_number("SINEW_TEAM_BLOCKS", batch.coarse.groups ? card.processors : items, 1,
                                     card.processors);
    }
    if (batch.implicit)
        share_memory(shape, batch, real_size, room);
    int most = batch.implicit ? solve_warps(shape.home) : kernel.max_threads / LANES;
    shape.threads = LANES * forced_number("SINEW_BLOCK_WARPS", warps_for(batch, shape, items), 1, most);
    if (kernel.crew_bytes) {
        int crews = std::min(parts(shape.threads, TILE_ROWS), most_crews(card, kernel));
        shape.threads = crews * TILE_ROWS;
        shape.shared_bytes = kernel.law_bytes + crews * kernel.crew_bytes;
    }
    return shape;
}
