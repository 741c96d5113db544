// The kernel of many explicit steps.
#include "explicit.cuh"

namespace {

// On a large mesh a slice would else wait for the memory five times in a row.
SHARED void expect_next(View view, const Stage *stage, int slice) {
    const Batch *batch = view.batch;
    expect_rows(view, stage, slice);
    expect_base(view, stage, slice);
    int rank = batch->mesh.rank_start[slice];
    if (batch->springs.entries)
        expect_slice(batch->springs.entries, LANES, batch->mesh.rank_start[slice + 1] - rank, rank);
}

} // namespace

SHARED void share_rows(Team team, View view, const Stage *stage) {
    FOR_SHARE (team, slice, view.batch->slices) {
        int next = next_in_share(team, slice, view.batch->slices);
        if (next >= 0)
            expect_next(view, stage, next);
        stage_rows(view, stage, slice);
    }
    team_sync(team);
}

namespace {

enum Features { BARE, LOADED, TOUCHING };

template <Solids solids, Features features, int threads, int springs_at_once>
__global__ void __launch_bounds__(threads, 1)
    explicit_kernel(const __grid_constant__ Batch batch, TeamShape shape) {
    Team team = team_of(shape);
    View view = view_of(&batch, team_variant(shape), solids);
    view.bare = features == BARE;
    view.may_touch = features == TOUCHING;
    view.may_couple = false;
    view.springs_at_once = springs_at_once;
    if (view.control->todo & DO_EXPLICIT)
        explicit_steps(team, view);
}

// With as many threads as the registers allow in f32, and in f64. Further cells cost so much more than the
// rest of a step that a general kernel does for all their scenes.
template <Solids solids, Features features, int f32_threads, int f64_threads,
          int springs_at_once = 16 / sizeof(real)>
KernelEntry entry() {
    constexpr int threads = sizeof(real) == 4 ? f32_threads : f64_threads;
    if constexpr (HAS_FURTHER_CELLS && (solids < SOLIDS_ANY || features != TOUCHING))
        return entry<SOLIDS_ANY, TOUCHING, 256, 256>();
    else
        return {reinterpret_cast<const void *>(explicit_kernel<solids, features, threads, springs_at_once>),
                threads};
}

// Few slices leave registers to spare for a whole row at once. Many run faster in f64 on fewer warps.
KernelEntry bare_springs(const Card &card, const Batch &batch) {
    int64_t per_processor = static_cast<int64_t>(batch.slices) * batch.variants / card.processors;
    if (per_processor < 8)
        return entry<SOLIDS_NONE, BARE, 256, 256, 8>();
    return per_processor < 16 ? entry<SOLIDS_NONE, BARE, 512, 512, 4>()
                              : entry<SOLIDS_NONE, BARE, 512, 384, 4>();
}

// Contact's calls would cost the others registers.
KernelEntry touching(const Batch &batch) {
    return batch.solids == SOLIDS_NONE  ? entry<SOLIDS_NONE, TOUCHING, 384, 384>()
           : batch.solids == SOLIDS_ANY ? entry<SOLIDS_ANY, TOUCHING, 256, 256>()
                                        : entry<SOLIDS_TET4, TOUCHING, 256, 256>();
}

} // namespace

KernelEntry GPU_KERNELS(explicit)(const Card &card, const Batch &batch) {
    if (batch.solids == SOLIDS_TISSUE) // it has no registers to spare in any case
        return entry<SOLIDS_TISSUE, TOUCHING, 256, 256>();
    if (batch.constraints.owners)
        return touching(batch);
    switch (batch.solids) {
    case SOLIDS_NONE:
        return !batch.scene.has_extras ? bare_springs(card, batch) : entry<SOLIDS_NONE, LOADED, 512, 384>();
    case SOLIDS_HOOKE_TET4:
        return !batch.scene.has_extras ? entry<SOLIDS_HOOKE_TET4, BARE, 512, 384>()
                                       : entry<SOLIDS_HOOKE_TET4, LOADED, 512, 384>();
    case SOLIDS_TET4:
        return entry<SOLIDS_TET4, LOADED, 384, 256>();
    default:
        return entry<SOLIDS_ANY, LOADED, 256, 256>();
    }
}
