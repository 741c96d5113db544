// Tiles of springs: runs of slices that are small enough, with the other rows that they reach, for a GPU to
// hold their state on the chip.
#include "mesh/topology.h"
#include "model/ordering/topology.h"

#include <stdlib.h>
#include <string.h>

// Every row has room for as many springs as the longest. Its first pack is evaluated whole, so that must not
// be mostly padding.
enum { MAX_PACKS = 4 };

typedef struct {
    int first_row;
    size_t first, end; // its entries
} Tile;

static Tile tile_at(const Topology *t, int tile) {
    int first = tile * TILE_SLICES, end = first + TILE_SLICES < t->slices ? first + TILE_SLICES : t->slices;
    return (Tile){first * LANES, (size_t)t->rank_start[first] * LANES, (size_t)t->rank_start[end] * LANES};
}

static bool is_own(Tile tile, int row) {
    return row >= tile.first_row && row < tile.first_row + TILE_ROWS;
}

// Where the row is among the ascending ones, or would go.
static int place_among(const int *rows, int count, int row) {
    int low = 0;
    while (low < count) {
        int middle = (low + count) / 2;
        if (rows[middle] < row)
            low = middle + 1;
        else
            count = middle;
    }
    return low;
}

// Returns the count of its rows, or more than a rim may have.
static int find_rim(const Topology *t, Tile tile, int *rim) {
    int count = 0;
    for (size_t at = tile.first; at < tile.end; at++) {
        int row = t->columns[at];
        if (is_own(tile, row))
            continue;
        int place = place_among(rim, count, row);
        if (place < count && rim[place] == row)
            continue;
        if (count == TILE_ROWS)
            return count + 1;
        memmove(rim + place + 1, rim + place, (size_t)(count++ - place) * sizeof *rim);
        rim[place] = row;
    }
    return count;
}

static uint16_t tile_spring(const Topology *t, Tile tile, const int *rim, int count, int row, int rank) {
    if (rank >= t->row_length[row])
        return (uint16_t)(row - tile.first_row);
    size_t at = (size_t)(t->rank_start[row / LANES] + rank) * LANES + row % LANES;
    int other = t->columns[at];
    int place = is_own(tile, other) ? other - tile.first_row : TILE_ROWS + place_among(rim, count, other);
    return (uint16_t)((uint32_t)place | t->springs[at] >> t->spring_shift << TILE_SHIFT);
}

static void fill_tile(Topology *t, int index, const int *rim, int count) {
    Tile tile = tile_at(t, index);
    for (int k = 0; k < t->rim_stride; k++)
        t->rims[(size_t)index * t->rim_stride + k] = k < count ? rim[k] : -1;
    for (int row = tile.first_row; row < t->rows && is_own(tile, row); row++)
        for (int rank = 0; rank < t->packs * PACK_SPRINGS; rank++) {
            size_t pack = (size_t)(rank / PACK_SPRINGS) * t->rows + row;
            t->tile_springs[pack * PACK_SPRINGS + rank % PACK_SPRINGS] =
                tile_spring(t, tile, rim, count, row, rank);
        }
}

void topology_add_tiles(Model *model) {
    Topology *t = model->topology;
    if (spring_law(model->material_count, SPRING_EDGE) > UINT16_MAX >> TILE_SHIFT ||
        t->longest_row > MAX_PACKS * PACK_SPRINGS || t->longest_row <= PACK_SPRINGS / 2)
        return;
    int tiles = (t->slices + TILE_SLICES - 1) / TILE_SLICES, widest = 1;
    int *rims = NEW(int, (size_t)tiles *TILE_ROWS), *counts = NEW(int, tiles);
#pragma omp parallel for reduction(max : widest) if (t->rows > MESH_PARALLEL_MINIMUM)
    for (int tile = 0; tile < tiles; tile++) {
        counts[tile] = find_rim(t, tile_at(t, tile), rims + (size_t)tile * TILE_ROWS);
        widest = counts[tile] > widest ? counts[tile] : widest;
    }
    if (widest <= TILE_ROWS) {
        t->tiles = tiles;
        t->rim_stride = (widest + LANES - 1) / LANES * LANES;
        t->rims = POOL_NEW(&model->pool, int, (size_t)tiles * t->rim_stride);
        t->packs = (t->longest_row + PACK_SPRINGS - 1) / PACK_SPRINGS;
        t->tile_springs = POOL_NEW(&model->pool, uint16_t, (size_t)t->packs * t->rows * PACK_SPRINGS);
#pragma omp parallel for if (t->rows > MESH_PARALLEL_MINIMUM)
        for (int tile = 0; tile < tiles; tile++)
            fill_tile(t, tile, rims + (size_t)tile * TILE_ROWS, counts[tile]);
    }
    free(rims);
    free(counts);
}
