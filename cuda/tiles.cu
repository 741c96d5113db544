// Explicit steps of springs alone, a tile at a time. The warps of a block form crews, a warp for each slice
// of a tile. A crew puts its tile's rows and its rim in shared memory, where the springs find their ends.
#include "explicit.cuh"

#include <cuda/atomic>

namespace {

// As many as the registers allow. They are too few to hide the memory's latency by themselves.
constexpr int THREADS = sizeof(real) == 4 ? 768 : 512;

constexpr int SPRINGS_AT_ONCE = 4;

constexpr int PLACES = 1 << TILE_SHIFT, MAX_LAWS = (UINT16_MAX >> TILE_SHIFT) + 1;

// A spring's end in as few loads as can be. One real is left over.
constexpr int CHUNKS = sizeof(SpringEnd) / sizeof(uint4);

struct Tiles {
    uint4 chunks[CHUNKS][THREADS / TILE_ROWS * PLACES];
    real last[THREADS / TILE_ROWS * PLACES];
    SpringLaw laws[MAX_LAWS];
};

extern __shared__ Tiles tiles[];

SHARED int crew() {
    return threadIdx.x / TILE_ROWS;
}

SHARED void put_end(unsigned place, SpringEnd end) {
    place |= crew() * PLACES;
    uint4 chunks[CHUNKS];
    memcpy(chunks, &end, sizeof chunks);
    UNROLLED
    for (int k = 0; k < CHUNKS; k++)
        tiles->chunks[k][place] = chunks[k];
    tiles->last[place] = end.rest.z;
}

SHARED SpringEnd get_end(unsigned place) {
    place |= crew() * PLACES;
    uint4 chunks[CHUNKS];
    UNROLLED
    for (int k = 0; k < CHUNKS; k++)
        chunks[k] = tiles->chunks[k][place];
    SpringEnd end;
    memcpy(&end, chunks, sizeof chunks);
    end.rest.z = tiles->last[place];
    return end;
}

SHARED int member() {
    return threadIdx.x % TILE_ROWS;
}

SHARED void crew_sync() {
    asm volatile("bar.sync %0, %1;" ::"r"(crew() + 1), "n"(int{TILE_ROWS}) : "memory");
}

SHARED int rim_row(const Batch &batch, int tile) {
    bool has = static_cast<unsigned>(tile) < batch.springs.tiles && member() < batch.springs.rim_stride;
    return has ? __ldg(batch.springs.rims + tile * batch.springs.rim_stride + member()) : -1;
}

SHARED const uint4 *pack_at(const Batch &batch, int pack, int row) {
    return reinterpret_cast<const uint4 *>(batch.springs.tile_entries) + (pack * batch.rows + row);
}

// What a thread brings to its tile.
struct Fetched {
    RowForces forces;
    Vec3 rest;
    SpringEnd rim;
    bool has_rim;
    uint4 pack;
};

SHARED int slice_in(int tile) {
    return tile * TILE_SLICES + member() / LANES;
}

// The last tile's spare warps are needed for its rim, and repeat its last slice.
SHARED int fetched_slice(const Batch &batch, int tile) {
    return min(slice_in(tile), batch.slices - 1);
}

SHARED Fetched fetch(View view, const Stage &stage, int tile, int rim) {
    int slice = fetched_slice(*view.batch, tile), row = slice * LANES + threadIdx.x % LANES;
    Fetched to;
    to.has_rim = rim >= 0;
    to.rim = to.has_rim ? spring_end(view, stage.state, rim) : SpringEnd{};
    load_rows(view, stage.state, slice, &to.forces);
    to.rest = load(rest_positions(view), row);
    to.pack = __ldg(pack_at(*view.batch, 0, row));
    return to;
}

SHARED SpringEnd own_end(const Fetched &from) {
    return {lane_get(&from.forces.own.u, 0), lane_get(&from.forces.own.v, 0), from.rest};
}

// Once the crew is done with its last tile.
SHARED void share_ends(const Fetched &from) {
    crew_sync();
    put_end(member(), own_end(from));
    if (from.has_rim)
        put_end(TILE_ROWS + member(), from.rim);
    crew_sync();
}

// False if none of the slice's rows has more springs.
SHARED bool add_pack(uint4 pack, SpringEnd own, SpringSums *sums) {
    const uint32_t pairs[] = {pack.x, pack.y, pack.z, pack.w};
    UNROLLED
    for (int k = 0; k < PACK_SPRINGS; k++) {
        uint32_t entry = k % 2 ? pairs[k / 2] >> 16 : pairs[k / 2] & UINT16_MAX;
        if (k && k % SPRINGS_AT_ONCE == 0 && !lanes_any(entry >> TILE_SHIFT))
            return false;
        add_tension(tiles->laws[entry >> TILE_SHIFT], own, get_end(entry % PLACES), 0, sums);
    }
    return true;
}

SHARED void step_tile(View view, const Stage &stage, int tile, Fetched &from) {
    const Batch &batch = *view.batch;
    int slice = slice_in(tile);
    if (slice >= batch.slices)
        return;
    SpringSums sums;
    open_spring_sums(&from.forces, &sums);
    for (int pack = 1; add_pack(from.pack, own_end(from), &sums) && pack < batch.springs.packs; pack++)
        from.pack = __ldg(pack_at(batch, pack, tile * TILE_ROWS + member()));
    close_spring_sums(&sums, &from.forces);
    add_terms(view, stage.state, slice, &from.forces);
    advance_rows(view, &stage, slice, &from.forces);
}

// The crews take the tiles in turn, so that those in work lie together in memory.
SHARED int first_tile(Team team) {
    return crew() * team.blocks + team.block;
}

// Within the call.
SHARED int stages_before(View view, const Stage &stage) {
    return stage.step * (view.batch->integrator == INTEGRATOR_RK4 ? 4 : 1) + stage.index;
}

SHARED auto stages_done(View view, int slice) {
    return cuda::atomic_ref<int, cuda::thread_scope_device>(OWN(view, springs.stages_done)[slice]);
}

// A crew that has one tile waits only for the slices of its rim, so it can compute while another waits. Those
// slices have by then also read the rows that this stage overwrites.
SHARED void step_own_tile(Team team, View view, const Stage &stage) {
    int tile = first_tile(team), before = stages_before(view, stage), rim = team.first_rim_row;
    if (tile < view.batch->springs.tiles) {
        while (rim >= 0 && stages_done(view, rim / LANES).load(cuda::memory_order_acquire) < before)
            ;
        Fetched fetched = fetch(view, stage, tile, rim);
        share_ends(fetched);
        step_tile(view, stage, tile, fetched);
        __syncwarp();
        if (lanes_leader() && slice_in(tile) < view.batch->slices)
            stages_done(view, slice_in(tile)).store(before + 1, cuda::memory_order_release);
    }
    if (stage.last && (team_looks(stage.step) || stage.step == view.control->steps - 1))
        team_sync(team);
}

// In f32 every other stage goes backward, and so begins with what the cache still has. In f64 that is slower.
SHARED void stream_tiles(Team team, View view, const Stage &stage) {
    const Batch &batch = *view.batch;
    int end = batch.springs.tiles;
    int tile = first_tile(team), stride = team.blocks * (blockDim.x / TILE_ROWS);
    if (sizeof(real) == 4 && stages_before(view, stage) % 2) {
        tile = end - 1 - tile;
        stride = -stride;
    }
    auto is_tile = [&](int k) { return k >= 0 && k < end; };
    for (int rim = rim_row(batch, tile); is_tile(tile); tile += stride) {
        Fetched fetched = fetch(view, stage, tile, rim);
        rim = rim_row(batch, tile + stride);
        share_ends(fetched);
        if (is_tile(tile + stride)) {
            int slice = fetched_slice(batch, tile + stride);
            expect_rows(view, &stage, slice);
            expect_slice(pack_at(batch, 0, 0), 0, 1, slice);
        }
        step_tile(view, stage, tile, fetched);
    }
    team_sync(team);
}

} // namespace

SHARED void share_rows(Team team, View view, const Stage *stage) {
    if (team.on_chip)
        step_own_tile(team, view, *stage);
    else
        stream_tiles(team, view, *stage);
}

namespace {

template <bool on_chip>
__global__ void __launch_bounds__(THREADS, 1)
    tiles_kernel(const __grid_constant__ Batch batch, TeamShape shape) {
    Team team = team_of(shape);
    team.on_chip = on_chip;
    team.first_rim_row = rim_row(batch, first_tile(team));
    FOR_TEAM_VARIANTS (batch, shape, variant) {
        View view = view_of(&batch, variant, SOLIDS_NONE);
        view.bare = view.tiled = true;
        view.may_touch = view.may_couple = false;
        if (!(view.control->todo & DO_EXPLICIT))
            continue;
        if (threadIdx.x < batch.springs.law_count)
            tiles->laws[threadIdx.x] = spring_table(view).laws[threadIdx.x];
        FOR_SHARE (team, slice, on_chip ? batch.slices : 0)
            OWN(view, springs.stages_done)[slice] = 0;
        team_sync(team);
        explicit_steps(team, view);
    }
}

} // namespace

KernelEntry WITH_PRECISION(gpu_tiles)(bool on_chip) {
    return {reinterpret_cast<const void *>(on_chip ? tiles_kernel<true> : tiles_kernel<false>), THREADS,
            sizeof(Tiles)};
}
