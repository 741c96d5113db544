// CG's product with the matrix, from shared memory and from the device's.
#ifndef SINEW_CUDA_PRODUCT_CUH
#define SINEW_CUDA_PRODUCT_CUH

#include "residence.cuh"
#include "tails.cuh"

namespace {

// How many blocks have their loads under way together, as far as the registers allow. Those in shared memory
// need no head start, so only their neighbours' values count.
template <bool roomy, typename Entry>
constexpr int STREAMED_DEPTH = sizeof(real) == 4    ? (roomy ? 7 : 5)
                               : sizeof(Entry) == 4 ? 3
                                                    : 2;
template <bool roomy> constexpr int RESIDENT_DEPTH = (roomy ? 64 : 32) / sizeof(real);

// The block must then wait for its warps.
template <typename Entry> SHARED void prepare_product(Team &team, View view, const TeamShape &shape) {
    load_resident<Entry>(team, view, shape);
    FOR_SHARE (team, slice, view.batch->matrix.tail_ranks ? view.batch->slices : 0)
        pack_tail<Entry>(view, slice);
}

// Of `length` blocks.
template <bool roomy, typename Entry>
SHARED Vec3 add_streamed(Vec3 y, const Entry *values, const int *columns, int length, Vector x, Vec3 own) {
    constexpr int depth = STREAMED_DEPTH<roomy, Entry>, step = RANK_REALS * sizeof(real) / sizeof(Entry);
    // These are zeroed, since a register that is only written under a condition stays occupied all the time.
    int column[depth] = {};
    UNROLLED
    for (int k = 0; k < depth; k++)
        if (k < length)
            column[k] = __ldcs(columns + k * LANES);
    for (int left = length; left > 0; left -= depth, values += depth * step, columns += depth * LANES) {
        Block<Entry> block[depth] = {};
        Vec3 other[depth] = {};
        UNROLLED
        for (int k = 0; k < depth; k++)
            if (k < left)
                block[k] = stream_block(values + k * step);
        UNROLLED
        for (int k = 0; k < depth; k++)
            if (k < left)
                other[k] = load(x, column[k]);
        UNROLLED
        for (int k = 0; k < depth; k++) // a turn ahead, so that the neighbours' values come with the blocks
            if (k + depth < left)
                column[k] = __ldcs(columns + (k + depth) * LANES);
        UNROLLED
        for (int k = 0; k < depth;
             k++) // with a branch, loads are put off until after it, but take fewer registers
            if (roomy || k < left)
                y = add_applied(y, block[k], sub(other[k], own));
    }
    return y;
}

// A branch for each block would make it wait for its loads alone. So a few go together, and past the row's
// end the last one is applied again, to no difference.
template <bool roomy, typename Entry>
SHARED Vec3 add_resident(Vec3 y, const Rank<Entry> *ranks, int length, Vector x, Vec3 own) {
    constexpr int depth = RESIDENT_DEPTH<roomy>, together = 4;
    int lane = threadIdx.x % LANES;
    for (int left = length; left > 0; left -= depth, ranks += depth) {
        Vec3 other[depth];
        UNROLLED
        for (int k = 0; k < depth; k++)
            other[k] = k < left ? load(x, ranks[k].columns[lane]) : own;
        UNROLLED
        for (int first = 0; first < depth; first += together)
            if (first < left) {
                UNROLLED
                for (int k = first; k < first + together; k++)
                    y = add_applied(y, ranks[min(k, left - 1)].get(lane), sub(other[k], own));
            }
    }
    return y;
}

SHARED Vec3 from_lane(Vec3 v, int lane) {
    return vec3(__shfl_sync(ALL_LANES, v.x, lane), __shfl_sync(ALL_LANES, v.y, lane),
                __shfl_sync(ALL_LANES, v.z, lane));
}

// Of the row's first `length` blocks, in a slice that has `ranks` from `rank` on.
template <typename Entry>
SHARED Vec3 add_head(Team team, View view, MatrixPart part, int rank, int ranks, int length, Vector x,
                     Vec3 own, Vec3 y) {
    int lane = threadIdx.x % LANES, place = resident_before(rank),
        resident = part == PART_REMAINDER ? 0 : resident_before(rank + ranks) - place;
    auto add_near = team.roomy ? add_resident<true, Entry> : add_resident<false, Entry>;
    auto add_far = team.roomy ? add_streamed<true, Entry> : add_streamed<false, Entry>;
    y = add_near(y, on_chip<Rank<Entry>>(team.resident_offset) + place, min(resident, length), x, own);
    if (length <= resident)
        return y;
    rank += resident;
    return add_far(y, reinterpret_cast<const Entry *>(part_at(view, part, rank, 0)) + lane,
                   view.batch->mesh.columns + static_cast<size_t>(rank) * LANES + lane, length - resident, x,
                   own);
}

// `count` is the lane's share.
template <typename Entry>
SHARED Vec3 add_tail(View view, MatrixPart part, int slice, int count, Vector x, Vec3 own, Vec3 y) {
    int lane = threadIdx.x % LANES;
    Tail tail = tail_of(view, slice);
    const Entry *values =
        reinterpret_cast<const Entry *>(tail.blocks) + (part == PART_REMAINDER ? RANK_REALS : 0);
    Vec3 sum = add_streamed<false>(vec3_zero(), values + lane, tail.columns + lane, count, x,
                                   from_lane(own, lane / TAIL_SUMS));
    for (int half = TAIL_SUMS / 2; half > 0; half /= 2)
        sum = add(sum, from_lane(sum, lane ^ half));
    sum = from_lane(sum, lane * TAIL_SUMS);
    return lane < TAIL_ROWS ? add(y, sum) : y;
}

// Entries past a row's length are zero, so skipping them changes nothing.
template <typename Entry>
SHARED Vec3 multiply_row(Team team, View view, MatrixPart part, int slice, Vector x, Vec3 own, Vec3 y) {
    // A warp's first slice is its only one on a small mesh, where waiting for these would show.
    bool first = slice == team.first_slice;
    int rank = first ? team.first_rank : __ldg(view.batch->mesh.rank_start + slice);
    int length =
        first ? team.first_length : __ldg(view.batch->mesh.row_length + slice * LANES + threadIdx.x % LANES);
    int head = head_of(view, length);
    y = add_head<Entry>(team, view, part, rank, __shfl_sync(ALL_LANES, length, 0), min(length, head), x, own,
                        y);
    return lanes_any(length > head) ? add_tail<Entry>(view, part, slice, tail_share(length, head), x, own, y)
                                    : y;
}

} // namespace

SHARED void multiply_slice(Team team, View view, MatrixPart part, int slice, Vector x, const LaneVec3 *own,
                           LaneVec3 *y) {
    auto multiply = part == PART_WHOLE ? multiply_row<real> : multiply_row<float>;
    lane_set(y, 0, multiply(team, view, part, slice, x, lane_get(own, 0), lane_get(y, 0)));
}

#endif
