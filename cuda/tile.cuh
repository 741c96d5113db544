// One tile of springs. The warps of a block form crews, a warp for each slice of a tile. A crew has its
// tile's rows and its rim in shared memory, where the springs find their ends.
#ifndef SINEW_CUDA_TILE_CUH
#define SINEW_CUDA_TILE_CUH

#include "explicit.cuh"

namespace {

constexpr int PLACES = 1 << TILE_SHIFT, MAX_LAWS = (UINT16_MAX >> TILE_SHIFT) + 1;

// A spring's end in as few loads as can be. One real is left over.
constexpr int CHUNKS = sizeof(SpringEnd) / sizeof(uint4);

struct Ends {
    uint4 chunks[CHUNKS][PLACES];
    real last[PLACES];
};

// A crew fills one of its two sets of ends while it reads the other.
struct Tiles {
    SpringLaw laws[MAX_LAWS];
    Ends ends[1][2]; // for each crew
};

extern __shared__ Tiles tiles[];

SHARED int crew() {
    return threadIdx.x / TILE_ROWS;
}

SHARED int member() {
    return threadIdx.x % TILE_ROWS;
}

SHARED void crew_sync() {
    asm volatile("bar.sync %0, %1;" ::"r"(crew() + 1), "n"(int{TILE_ROWS}) : "memory");
}

SHARED Ends *ends_of(int turn) {
    return tiles->ends[0] + 2 * crew() + turn % 2;
}

SHARED void put_end(Ends *ends, unsigned place, SpringEnd end) {
    uint4 chunks[CHUNKS];
    memcpy(chunks, &end, sizeof chunks);
    UNROLLED
    for (int k = 0; k < CHUNKS; k++)
        ends->chunks[k][place] = chunks[k];
    ends->last[place] = end.rest.z;
}

SHARED SpringEnd get_end(const Ends *ends, unsigned place) {
    uint4 chunks[CHUNKS];
    UNROLLED
    for (int k = 0; k < CHUNKS; k++)
        chunks[k] = ends->chunks[k][place];
    SpringEnd end;
    memcpy(&end, chunks, sizeof chunks);
    end.rest.z = ends->last[place];
    return end;
}

// -1 if the thread has none.
SHARED int rim_row(const Batch &batch, int tile) {
    bool has = static_cast<unsigned>(tile) < batch.springs.tiles && member() < batch.springs.rim_stride;
    return has ? __ldg(batch.springs.rims + tile * batch.springs.rim_stride + member()) : -1;
}

SHARED uint4 pack_of(const Batch &batch, int pack, int row) {
    return __ldg(reinterpret_cast<const uint4 *>(batch.springs.tile_entries) + (pack * batch.rows + row));
}

SHARED int slice_in(int tile) {
    return tile * TILE_SLICES + member() / LANES;
}

// The last tile's spare warps are needed for its rim, and repeat its last slice.
SHARED int fetched_row(const Batch &batch, int tile) {
    return min(slice_in(tile), batch.slices - 1) * LANES + threadIdx.x % LANES;
}

// What a thread brings to its tile.
struct Fetched {
    RowForces forces;
    uint4 pack;
};

SHARED Fetched fetch(View view, const Stage &stage, int tile) {
    int row = fetched_row(*view.batch, tile);
    Fetched to;
    load_rows(view, stage.state, row / LANES, &to.forces);
    to.pack = pack_of(*view.batch, 0, row);
    return to;
}

// Entries come in pairs.
template <typename Pairs> SHARED uint32_t entry_in(Pairs pairs, int k) {
    uint32_t words[sizeof pairs / sizeof(uint32_t)];
    memcpy(words, &pairs, sizeof pairs);
    return k % 2 ? words[k / 2] >> 16 : words[k / 2] & UINT16_MAX;
}

// A branch among them would keep their loads from overlapping.
template <typename Pairs>
SHARED void add_springs(const Ends *ends, Pairs pairs, const Vec3 *rest_spans, SpringEnd own,
                        SpringSums *sums) {
    UNROLLED
    for (int k = 0; k < sizeof pairs / sizeof(uint16_t); k++) {
        uint32_t entry = entry_in(pairs, k);
        SpringEnd other = seen_from(own, get_end(ends, entry % PLACES));
        other.rest = rest_spans ? rest_spans[k] : other.rest;
        add_tension(tiles->laws[entry >> TILE_SHIFT], other, 0, sums);
    }
}

// Half a pack at a time, while any of the slice's rows has more.
SHARED void add_later_springs(const Batch &batch, int row, const Ends *ends, SpringEnd own,
                              SpringSums *sums) {
    const uint2 *halves = reinterpret_cast<const uint2 *>(batch.springs.tile_entries);
    ROLLED
    for (int half = 2; half < 2 * batch.springs.packs; half++) {
        uint2 pairs = __ldg(halves + 2 * (half / 2 * batch.rows + row) + half % 2);
        if (!lanes_any(entry_in(pairs, 0) >> TILE_SHIFT))
            return;
        add_springs(ends, pairs, nullptr, own, sums);
    }
}

// The row's state is taken from `own`, so its load in `fetch` is never made.
SHARED void find_forces(Team team, View view, const Stage &stage, int tile, SpringEnd own, const Ends *ends,
                        Fetched &from) {
    lane_set(&from.forces.own.u, 0, own.u), lane_set(&from.forces.own.v, 0, own.v);
    SpringSums sums;
    open_spring_sums(&from.forces, &sums);
    add_springs(ends, from.pack, team.rest_spans, own, &sums);
    add_later_springs(*view.batch, tile * TILE_ROWS + member(), ends, own, &sums);
    close_spring_sums(&sums, &from.forces);
    add_terms(view, stage.state, slice_in(tile), &from.forces);
}

} // namespace

#endif
