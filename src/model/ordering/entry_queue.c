// The order in which the matrix's entries are assembled, where rank by rank would leave most lanes idle. With
// quadratic cells, most of a slice's entries are padding, and the others take from one to many cells.
#include "model/ordering/topology.h"

enum { MOST_COUNTED_PAIRS = 15 };

static int pairs_of(const Topology *t, size_t entry) {
    uint32_t count = t->pair_start[entry + 1] - t->pair_start[entry];
    return count < MOST_COUNTED_PAIRS ? (int)count : MOST_COUNTED_PAIRS;
}

// The queue scatters the lanes' stores, which pays once it halves their work.
static bool leaves_lanes_idle(const Topology *t) {
    int64_t turns = 0;
    for (size_t first = 0; first < (size_t)t->ranks * LANES; first += LANES) {
        int most = 0;
        for (size_t entry = first; entry < first + LANES; entry++)
            most = pairs_of(t, entry) > most ? pairs_of(t, entry) : most;
        turns += most;
    }
    return turns * LANES > 2 * (int64_t)t->pair_start[(size_t)t->ranks * LANES];
}

// Counts the slice's entries by their pairs, or with a queue lists them at those places.
static void visit_entries(const Topology *t, int slice, int *places, uint32_t *queue) {
    for (int lane = 0; lane < LANES; lane++)
        for (int k = 0; k < t->row_length[slice * LANES + lane]; k++) {
            uint32_t entry = (uint32_t)(t->rank_start[slice] + k) * LANES + (uint32_t)lane;
            int place = places[pairs_of(t, entry)]++;
            if (queue)
                queue[place] = entry;
        }
}

void topology_queue_entries(Model *model) {
    Topology *t = model->topology;
    if (!leaves_lanes_idle(t))
        return;
    for (int row = 0; row < t->rows; row++)
        t->queued += t->row_length[row];
    t->queue = POOL_NEW(&model->pool, uint32_t, t->queued);
    for (int slice = 0, end = 0; slice < t->slices; slice++) {
        int places[MOST_COUNTED_PAIRS + 1] = {0};
        visit_entries(t, slice, places, NULL);
        for (int pairs = 0; pairs <= MOST_COUNTED_PAIRS; pairs++) {
            end += places[pairs];
            places[pairs] = end - places[pairs];
        }
        visit_entries(t, slice, places, t->queue);
    }
}
