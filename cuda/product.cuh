// CG's product with the matrix. Each block keeps as much of its part in shared memory as fits.
#ifndef SINEW_CUDA_PRODUCT_CUH
#define SINEW_CUDA_PRODUCT_CUH

#include "chip.cuh"
#include "tails.cuh"

namespace {

// A rank in shared memory: its entries, then its columns.
template <typename Entry>
constexpr int RANK_WORDS = (RANK_REALS * sizeof(Entry) + LANES * sizeof(int)) / sizeof(int);

// How many blocks have their loads under way together, as far as the registers allow. Those in shared memory
// need no head start, so only their neighbours' values count.
template <typename Entry> constexpr int STREAMED_DEPTH = sizeof(real) == 4 ? 5 : sizeof(Entry) == 4 ? 3 : 2;
template <bool roomy> constexpr int RESIDENT_DEPTH = sizeof(real) == 4 ? (roomy ? 14 : 7) : (roomy ? 7 : 5);

// Only whole slices, so that a warp reads from one place.
template <typename Entry> SHARED void load_resident(Team &team, View view, const TeamShape &shape) {
    const int *rank_start = view.batch->mesh.rank_start;
    int slice = share_start(team, view.batch->slices, 0), end = share_start(team, view.batch->slices, 1);
    int room = (shape.shared_bytes - shape.chip.matrix) / (RANK_WORDS<Entry> * sizeof(int));
    team.resident_offset = shape.chip.matrix / sizeof(int);
    team.first_slice = min(slice + static_cast<int>(threadIdx.x / LANES), view.batch->slices - 1);
    team.first_rank = rank_start[team.first_slice];
    team.first_length = view.batch->mesh.row_length[team.first_slice * LANES + threadIdx.x % LANES];
    team.resident_first = rank_start[slice];
    while (slice < end && rank_start[slice + 1] - team.resident_first <= room)
        slice++;
    team.resident_end = rank_start[slice];
    int lane = threadIdx.x % LANES;
#pragma unroll 2
    for (int rank = team.resident_first + threadIdx.x / LANES; rank < team.resident_end;
         rank += blockDim.x / LANES) {
        int *to = shared_memory + team.resident_offset + (rank - team.resident_first) * RANK_WORDS<Entry>;
        const Entry *from = reinterpret_cast<const Entry *>(block_at(view, rank, 0));
        UNROLLED
        for (int k = 0; k < RANK_REALS; k += LANES)
            reinterpret_cast<Entry *>(to)[k + lane] = __ldg(from + k + lane);
        to[RANK_WORDS<Entry> - LANES + lane] =
            view.batch->mesh.columns[static_cast<size_t>(rank) * LANES + lane];
    }
}

// The block must then wait for its warps.
template <typename Entry> SHARED void prepare_product(Team &team, View view, const TeamShape &shape) {
    load_resident<Entry>(team, view, shape);
    FOR_SHARE (team, slice, view.batch->matrix.tail_ranks ? view.batch->slices : 0)
        pack_tail<Entry>(view, slice);
}

template <bool resident, typename Number> SHARED Number read(const Number *place) {
    return resident ? *place : __ldcs(place); // read once an iteration, so it should not displace the vectors
}

template <typename Entry> struct Block {
    Entry at[9];

    __device__ operator Mat3() const {
        return mat3(vec3(at[0], at[1], at[2]), vec3(at[3], at[4], at[5]), vec3(at[6], at[7], at[8]));
    }
};

template <bool resident, typename Entry> SHARED Block<Entry> read_block(const Entry *at) {
    Block<Entry> block;
    UNROLLED
    for (int k = 0; k < 9; k++)
        block.at[k] = read<resident>(at + k * LANES);
    return block;
}

// From one rank to the next.
template <bool resident, typename Entry> constexpr int COLUMN_STEP = resident ? RANK_WORDS<Entry> : LANES;
template <bool resident, typename Entry>
constexpr int VALUE_STEP = (resident ? RANK_WORDS<Entry> * sizeof(int) : RANK_REALS * sizeof(real)) /
                           sizeof(Entry);

// Of `length` blocks.
template <bool resident, bool roomy, typename Entry>
SHARED Vec3 add_row(Vec3 y, const Entry *values, const int *columns, int length, Vector x, Vec3 own) {
    constexpr int depth = resident ? RESIDENT_DEPTH<roomy> : STREAMED_DEPTH<Entry>,
                  column_step = COLUMN_STEP<resident, Entry>, value_step = VALUE_STEP<resident, Entry>;
    // These are zeroed, since a register that is only written under a condition stays occupied all the time.
    int column[depth] = {};
    UNROLLED
    for (int k = 0; k < depth; k++)
        if (k < length)
            column[k] = read<resident>(columns + k * column_step);
    for (int left = length; left > 0;
         left -= depth, values += depth * value_step, columns += depth * column_step) {
        Block<Entry> block[depth] = {};
        Vec3 other[depth] = {};
        UNROLLED
        for (int k = 0; k < depth; k++)
            if (k < left && !resident)
                block[k] = read_block<false>(values + k * value_step);
        UNROLLED
        for (int k = 0; k < depth; k++)
            if (k < left)
                other[k] = load(x, column[k]);
        UNROLLED
        for (int k = 0; k < depth; k++) // a turn ahead, so that the neighbours' values come with the blocks
            if (k + depth < left)
                column[k] = read<resident>(columns + (k + depth) * column_step);
        UNROLLED
        for (int k = 0; k < depth; k++)
            if (k < left)
                y = add_applied(y, resident ? read_block<true>(values + k * value_step) : block[k],
                                sub(other[k], own));
    }
    return y;
}

SHARED Vec3 from_lane(Vec3 v, int lane) {
    return vec3(__shfl_sync(ALL_LANES, v.x, lane), __shfl_sync(ALL_LANES, v.y, lane),
                __shfl_sync(ALL_LANES, v.z, lane));
}

template <typename Entry>
SHARED Vec3 add_head(Team team, View view, MatrixPart part, int rank, int length, Vector x, Vec3 own,
                     Vec3 y) {
    int lane = threadIdx.x % LANES;
    if (part == PART_REMAINDER || rank >= team.resident_end)
        return add_row<false, false>(y, reinterpret_cast<const Entry *>(part_at(view, part, rank, 0)) + lane,
                                     view.batch->mesh.columns + static_cast<size_t>(rank) * LANES + lane,
                                     length, x, own);
    const int *at = shared_memory + team.resident_offset + (rank - team.resident_first) * RANK_WORDS<Entry>;
    auto add = team.roomy ? add_row<true, true, Entry> : add_row<true, false, Entry>;
    return add(y, reinterpret_cast<const Entry *>(at) + lane, at + RANK_WORDS<Entry> - LANES + lane, length,
               x, own);
}

// `count` is the lane's share.
template <typename Entry>
SHARED Vec3 add_tail(View view, MatrixPart part, int slice, int count, Vector x, Vec3 own, Vec3 y) {
    int lane = threadIdx.x % LANES;
    Tail tail = tail_of(view, slice);
    const Entry *values =
        reinterpret_cast<const Entry *>(tail.blocks) + (part == PART_REMAINDER ? RANK_REALS : 0);
    Vec3 sum = add_row<false, false>(vec3_zero(), values + lane, tail.columns + lane, count, x,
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
    y = add_head<Entry>(team, view, part, rank, min(length, head), x, own, y);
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
