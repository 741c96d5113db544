// Moves CG's arrays into a block's shared memory, to the places that shape.cu has chosen. A barrier empties
// the cache, so each iteration would else wait for all of them again.
#ifndef SINEW_CUDA_CHIP_CUH
#define SINEW_CUDA_CHIP_CUH

#include "team.cuh"

#include "kernels/linear/cg_team.h"

namespace {

extern __shared__ __align__(16) int shared_memory[];

template <typename Number> SHARED Number *on_chip(int bytes) {
    return reinterpret_cast<Number *>(reinterpret_cast<char *>(shared_memory) + bytes);
}

// Of zeros, if there is nothing to copy.
template <typename Number> SHARED Number *copy_to(Number *to, const Number *from, int count) {
    for (int i = threadIdx.x; i < count; i += blockDim.x)
        to[i] = from ? from[i] : 0;
    return to;
}

template <typename Record> SHARED const Record *keep_near(const Record *from) {
    __shared__ Record near;
    copy_to(reinterpret_cast<int *>(&near), reinterpret_cast<const int *>(from), sizeof near / sizeof(int));
    return &near;
}

SHARED void move_motions(Team team, View view, const ChipPlaces &chip, CoarseArrays &at) {
    const int *group_of = view.batch->coarse.slice_group;
    int first = share_start(team, view.batch->slices, 0), end = share_start(team, view.batch->slices, 1);
    bool any = first < end && view.batch->coarse.groups;
    at.motions = on_chip<real>(chip.motions);
    at.first_row = any ? RIGID_MODES * group_of[first] : 0;
    at.end_row = any ? RIGID_MODES * (group_of[end - 1] + 1) : 0;
    at.motions_apart = true;
}

SHARED void move_loads(View view, const ChipPlaces &chip, CoarseArrays &at) {
    int groups = view.batch->coarse.groups, slices = groups ? view.batch->slices : 0;
    at.frames = copy_to(on_chip<real>(chip.frames), at.frames, 9 * slices);
    at.levers = copy_to(on_chip<real>(chip.levers), at.levers, 3 * slices);
    at.group_start = copy_to(on_chip<int>(chip.group_start), at.group_start, groups ? groups + 1 : 0);
    at.slice_loads = on_chip<real>(chip.slice_loads);
    at.loads = copy_to<real>(on_chip<real>(chip.loads), nullptr, view.batch->coarse.stride);
    at.loads_apart = true;
}

// Each block gets its own slices of the vectors. Of z, the partial sums and the slices' loads it gets whole
// copies, which the others write into.
SHARED void move_vectors(Team team, View view, const ChipPlaces &chip, CgArrays &at) {
    int slices = view.batch->slices, first = share_start(team, slices, 0) * LANES,
        rows = block_slices(slices, team.blocks) * LANES;
    const CgArrays from = at;
    real *own = on_chip<real>(chip.vectors) - first;
    at.z = {on_chip<real>(0), view.batch->rows};
    at.x = vector_at(own, rows, 0), at.r = vector_at(own, rows, 1), at.p = vector_at(own, rows, 2);
    at.s = vector_at(own, rows, 3), at.pivots = vector_at(own, rows, 4);
    at.own = own + 15 * rows;
    at.multipliers = {on_chip<real>(chip.multipliers) - first, rows};
    at.coarse.arms = {on_chip<real>(chip.arms) - first, rows};
    at.tags = on_chip<uint32_t>(chip.tags) - first;
    at.partials = on_chip<double>(chip.partials);
    FOR_SHARE (team, slice, slices) {
        int row = slice * LANES + threadIdx.x % LANES;
        store(at.pivots, row, load(from.pivots, row));
        if (view.batch->matrix.multipliers)
            store(at.multipliers, row, load(from.multipliers, row));
        at.own[row] = from.own[row];
        at.tags[row] = from.tags[row];
        if (view.batch->coarse.groups)
            store(at.coarse.arms, row, load(from.coarse.arms, row));
    }
}

// The same place in another block's shared memory.
template <typename Number>
SHARED Number *in_block([[maybe_unused]] Team team, Number *place, [[maybe_unused]] int block) {
#if __CUDA_ARCH__ >= 900
    if (team.kind == TEAM_CLUSTER)
        return cooperative_groups::this_cluster().map_shared_rank(place, block);
#endif
    return place;
}

} // namespace

#endif
