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

} // namespace

TeamShape choose_team(const Card &card, const Batch &batch, int max_threads, size_t matrix_bytes) {
    int room = card.shared_bytes - RESERVED_SHARED_BYTES;
    int items = matrix_bytes ? batch.slices : std::max(batch.slices, batch.bundles);
    int blocks_to_hold = parts(matrix_bytes + matrix_bytes / 16, room);
    TeamShape shape = {forced_kind(card, best_kind(card, batch, items, blocks_to_hold)), 1, 0, 0};
    if (shape.kind == TEAM_CLUSTER) {
        int spread = std::min(card.processors / batch.variants, parts(items, 2));
        shape.blocks = forced_number("SINEW_TEAM_BLOCKS", std::max(blocks_to_hold, spread), 1, MAX_CLUSTER);
    } else if (shape.kind == TEAM_GRID) {
        shape.blocks =
            forced_number("SINEW_TEAM_BLOCKS", batch.groups ? card.processors : items, 1, card.processors);
    }
    // Spare warps share the dense rows of the preconditioner, and the parts of a total.
    int warps = std::max({parts(items, shape.blocks), parts(batch.groups * RIGID_MODES, shape.blocks),
                          matrix_bytes ? parts(items, LANES) : 1});
    shape.threads = LANES * forced_number("SINEW_BLOCK_WARPS", warps, 1, max_threads / LANES);
    // Shared memory comes out of the cache, so it pays only where it holds a good part of the matrix.
    size_t wanted = matrix_bytes / batch.slices * parts(batch.slices, shape.blocks) * 3 / 2;
    int resident = blocks_to_hold > 3 * shape.blocks ? 0 : static_cast<int>(std::min<size_t>(wanted, room));
    shape.shared_bytes = matrix_bytes ? forced_number("SINEW_SHARED_BYTES", resident, 0, room) : 0;
    return shape;
}
