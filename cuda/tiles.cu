// Explicit steps of springs alone, a tile at a time.
#include "mail.cuh"
#include "tile.cuh"

namespace {

// As many as the registers allow.
constexpr int THREADS = sizeof(real) == 4 ? 768 : 512;

// So few have room for the rest spans too, in f32. Shared memory then has less to give to each spring.
constexpr int FEW_THREADS = 512;

// The crews take the tiles in turn, so that those in work lie together in memory.
SHARED int first_tile(Team team) {
    return crew() * team.blocks + team.block;
}

// Within the call.
SHARED int stages_before(View view, const Stage &stage) {
    return stage.step * (view.batch->integrator == INTEGRATOR_RK4 ? 4 : 1) + stage.index;
}

// Whether the thread's row is in another tile's rim.
SHARED bool is_on_border(const Batch &batch, int tile) {
    constexpr uint32_t rim_bits = TILE_ROWS << 16 | TILE_ROWS;
    uint32_t places = 0;
    for (int k = 0; k < batch.springs.packs && slice_in(tile) < batch.slices; k++) {
        uint4 pack = pack_of(batch, k, tile * TILE_ROWS + member());
        places |= pack.x | pack.y | pack.z | pack.w;
    }
    return places & rim_bits;
}

SHARED void find_rest_spans(View view, int tile, Vec3 spans[PACK_SPRINGS]) {
    const Batch &batch = *view.batch;
    int row = tile * TILE_ROWS + member();
    uint4 pack = pack_of(batch, 0, row);
    UNROLLED
    for (int k = 0; k < PACK_SPRINGS; k++) {
        int place = entry_in(pack, k) % PLACES;
        int other = place < TILE_ROWS
                        ? tile * TILE_ROWS + place
                        : batch.springs.rims[tile * batch.springs.rim_stride + place - TILE_ROWS];
        spans[k] = sub(load(rest_positions(view), other), load(rest_positions(view), row));
    }
}

SHARED SpringEnd end_of(const OwnState &state, Vec3 rest) {
    return {lane_get(&state.u, 0), lane_get(&state.v, 0), rest};
}

SHARED SpringEnd await_rim(Team team, View view, const Stage &stage) {
    int stamp = stages_before(view, stage);
    if (stamp == 0)
        return spring_end(view, stage.state, team.rim_row);
    Vec3 rest = load(rest_positions(view), team.rim_row);
    return end_of(collect(view, team.mail, team.rim_row, stamp), rest);
}

// A crew that has one tile waits only for the rows of its rim, so it can compute while another waits.
SHARED void step_own_tile(Team team, View view, const Stage &stage, int tile) {
    int before = stages_before(view, stage), row = fetched_row(*view.batch, tile);
    Ends *ends = ends_of(before);
    Fetched from = fetch(view, stage, tile);
    if (before == 0)
        put_end(ends, member(), spring_end(view, stage.state, row));
    look_ahead(view, &stage, row / LANES, &from.forces);
    if (team.rim_row >= 0)
        put_end(ends, TILE_ROWS + member(), await_rim(team, view, stage));
    crew_sync();
    if (slice_in(tile) >= view.batch->slices)
        return;
    SpringEnd own = get_end(ends, member());
    find_forces(team, view, stage, tile, own, ends, from);
    RowStep step = step_rows(view, &stage, row / LANES, &from.forces);
    if (team.on_border)
        post(view, team.mail, row, before + 1, step.next);
    put_end(ends_of(before + 1), member(), end_of(step.next, own.rest));
    keep_rows(view, &stage, row / LANES, &from.forces, &step);
}

SHARED void expect_tile(View view, const Stage &stage, int tile) {
    int slice = fetched_row(*view.batch, tile) / LANES;
    expect_rows(view, &stage, slice);
    expect_slice(reinterpret_cast<const uint4 *>(view.batch->springs.tile_entries), 0, 1, slice);
}

// A crew's next tile comes into the cache while it works on one. Every other stage goes backward, and so
// begins with what the cache still has.
SHARED void stream_tiles(Team team, View view, const Stage &stage) {
    const Batch &batch = *view.batch;
    int tile = first_tile(team), stride = team.blocks * (blockDim.x / TILE_ROWS);
    if (stages_before(view, stage) % 2) {
        tile = batch.springs.tiles - 1 - tile;
        stride = -stride;
    }
    auto is_tile = [&](int k) { return k >= 0 && k < batch.springs.tiles; };
    for (int turn = 0, rim = rim_row(batch, tile); is_tile(tile); turn++, tile += stride) {
        int row = fetched_row(batch, tile);
        SpringEnd own = spring_end(view, stage.state, row), outer = {};
        if (rim >= 0)
            outer = spring_end(view, stage.state, rim);
        Fetched from = fetch(view, stage, tile);
        int next_rim = rim_row(batch, tile + stride);
        if (is_tile(tile + stride))
            expect_tile(view, stage, tile + stride);
        look_ahead(view, &stage, row / LANES, &from.forces);
        put_end(ends_of(turn), member(), own);
        if (rim >= 0)
            put_end(ends_of(turn), TILE_ROWS + member(), outer);
        rim = next_rim;
        crew_sync();
        if (slice_in(tile) >= batch.slices)
            continue;
        expect_base(view, &stage, row / LANES);
        find_forces(team, view, stage, tile, own, ends_of(turn), from);
        advance_rows(view, &stage, row / LANES, &from.forces);
    }
}

// In f32 the registers are too few for the stage. The team has waited since the last one was read.
SHARED const Stage &put_aside(const Stage &stage) {
    if (sizeof(real) > 4)
        return stage;
    __shared__ Stage aside;
    if (threadIdx.x == 0)
        aside = stage;
    __syncthreads();
    return aside;
}

} // namespace

SHARED void share_rows(Team team, View view, const Stage *stage) {
    if (!team.on_chip)
        stream_tiles(team, view, put_aside(*stage));
    else if (first_tile(team) < view.batch->springs.tiles)
        step_own_tile(team, view, *stage, first_tile(team));
    if (!team.on_chip || (stage->last && (team_looks(stage->step) || stage->step == view.control->steps - 1)))
        team_sync(team);
}

namespace {

template <bool on_chip, bool keeps_spans = false>
__global__ void __launch_bounds__(keeps_spans ? FEW_THREADS : THREADS, 1)
    tiles_kernel(const __grid_constant__ Batch batch, TeamShape shape) {
    Team team = team_of(shape);
    team.on_chip = on_chip;
    team.mail = shape.mail;
    team.rim_row = rim_row(batch, first_tile(team));
    team.on_border = on_chip && is_on_border(batch, first_tile(team));
    View view = view_of(&batch, team_variant(shape), SOLIDS_NONE);
    view.bare = view.tiled = true;
    view.may_touch = view.may_couple = false;
    if (!(view.control->todo & DO_EXPLICIT))
        return;
    if (threadIdx.x < batch.springs.law_count)
        tiles->laws[threadIdx.x] = spring_table(view).laws[threadIdx.x];
    if (team.on_border)
        clear_mail(view, team.mail, first_tile(team) * TILE_ROWS + member());
    Vec3 rest_spans[PACK_SPRINGS] = {};
    if (keeps_spans && slice_in(first_tile(team)) < batch.slices)
        find_rest_spans(view, first_tile(team), rest_spans);
    team.rest_spans = keeps_spans ? rest_spans : nullptr;
    team_sync(team);
    explicit_steps(team, view);
}

} // namespace

KernelEntry WITH_PRECISION(gpu_tiles)(int threads_on_chip) {
    auto kernel = !threads_on_chip                ? tiles_kernel<false>
                  : threads_on_chip > FEW_THREADS ? tiles_kernel<true>
                                                  : tiles_kernel<true, sizeof(real) == 4>;
    return {reinterpret_cast<const void *>(kernel), THREADS, sizeof(Tiles::laws), sizeof(Tiles::ends)};
}
