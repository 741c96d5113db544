// A rank of a slice's tail uses a few bytes of each line that the memory delivers. So a solve first packs the
// tails, four ranks into one, with a row's entries side by side: just as its lanes then read them.
#ifndef SINEW_CUDA_TAILS_CUH
#define SINEW_CUDA_TAILS_CUH

#include "team.cuh"

#include "kernels/linear/entries.h"

namespace {

// A packed rank is laid out like one of the matrix, and the columns of all follow the entries of all.
struct Tail {
    real *blocks;
    int *columns;
};

SHARED Tail tail_of(View view, int slice) {
    real *blocks = OWN(view, matrix.tails);
    size_t first = view.batch->matrix.tail_start[slice], ranks = view.batch->matrix.tail_ranks;
    return {blocks + first * RANK_REALS,
            reinterpret_cast<int *>(blocks + ranks * RANK_REALS) + first * LANES};
}

// Given each lane's row's length.
SHARED int head_of(View view, int length) {
    return head_length(view.batch->matrix.is_large, __shfl_sync(ALL_LANES, length, 0),
                       __shfl_sync(ALL_LANES, length, TAIL_ROWS));
}

// Likewise: how many entries of the tail fall to this lane, or less than none.
SHARED int tail_share(int length, int head) {
    int lane = threadIdx.x % LANES;
    return PIECES(__shfl_sync(ALL_LANES, length, lane / TAIL_SUMS) - head - lane % TAIL_SUMS, TAIL_SUMS);
}

// With floats in an f64 matrix, both of its parts.
template <typename Entry> SHARED void pack_tail(View view, int slice) {
    constexpr int numbers = RANK_REALS * sizeof(real) / sizeof(Entry);
    int lane = threadIdx.x % LANES, length = view.batch->mesh.row_length[slice * LANES + lane],
        head = head_of(view, length), count = tail_share(length, head);
    int rank = view.batch->mesh.rank_start[slice] + head + lane % TAIL_SUMS, row = lane / TAIL_SUMS;
    Tail tail = tail_of(view, slice);
    for (int n = 0; n < count; n++, rank += TAIL_SUMS) {
        const Entry *from = reinterpret_cast<const Entry *>(block_at(view, rank, 0)) + row;
        UNROLLED
        for (int k = 0; k < numbers; k += LANES)
            reinterpret_cast<Entry *>(tail.blocks)[n * numbers + k + lane] = __ldg(from + k);
        tail.columns[n * LANES + lane] = view.batch->mesh.columns[static_cast<size_t>(rank) * LANES + row];
    }
}

} // namespace

#endif
