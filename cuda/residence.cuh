// The part of the matrix that a block keeps in its shared memory: as much as fits.
#ifndef SINEW_CUDA_RESIDENCE_CUH
#define SINEW_CUDA_RESIDENCE_CUH

#include "chip.cuh"

#include "kernels/linear/entries.h"

namespace {

template <typename Entry> struct Block {
    Entry at[9];

    __device__ operator Mat3() const {
        return mat3(vec3(at[0], at[1], at[2]), vec3(at[3], at[4], at[5]), vec3(at[6], at[7], at[8]));
    }
};

// A rank in shared memory, in as few loads as can be.
template <typename Entry> struct Rank {
    uint4 chunks[sizeof(Block<Entry>) / sizeof(uint4)][LANES];
    Entry last[LANES];
    int columns[LANES];

    __device__ void put(int lane, Block<Entry> block) {
        UNROLLED
        for (int k = 0; k < sizeof block / sizeof(uint4); k++) {
            uint4 chunk;
            memcpy(&chunk, block.at + k * sizeof chunk / sizeof(Entry), sizeof chunk);
            chunks[k][lane] = chunk;
        }
        last[lane] = block.at[8];
    }

    __device__ Block<Entry> get(int lane) const {
        Block<Entry> block;
        UNROLLED
        for (int k = 0; k < sizeof block / sizeof(uint4); k++) {
            uint4 chunk = chunks[k][lane];
            memcpy(block.at + k * sizeof chunk / sizeof(Entry), &chunk, sizeof chunk);
        }
        block.at[8] = last[lane];
        return block;
    }
};

// It is read once an iteration, so it should not displace the vectors.
template <typename Entry> SHARED Block<Entry> stream_block(const Entry *at) {
    Block<Entry> block;
    UNROLLED
    for (int k = 0; k < 9; k++)
        block.at[k] = __ldcs(at + k * LANES);
    return block;
}

// Which of the block's ranks are in shared memory: all but a share of those in a stretch.
static __shared__ struct {
    int first_rank, short_from, short_ranks;
    unsigned missing; // in 2^-31
} residence;

// Of those before a slice's first rank. The slice's own are its first ones.
SHARED int resident_before(int rank) {
    int passed = min(max(rank - residence.short_from, 0), residence.short_ranks);
    return rank - residence.first_rank - __umulhi(2 * passed, residence.missing);
}

// The team waits for its slowest warp. So what does not fit is shared among the warps that have a slice less
// than others, or among all if each has one. If that is not enough, the last slices go without.
SHARED void plan_residence(const int *rank_start, int slices, int room) {
    int warps = blockDim.x / LANES, lacking = max(rank_start[slices] - rank_start[0] - room, 0);
    int from = rank_start[slices > warps ? slices % warps : 0], ranks = rank_start[min(slices, warps)] - from;
    if (ranks < lacking)
        from = rank_start[0] + room, ranks = lacking;
    uint64_t missing = PIECES(static_cast<uint64_t>(lacking) << 31, max(ranks, 1));
    residence = {rank_start[0], from, ranks, static_cast<unsigned>(missing)};
}

template <typename Entry> SHARED void load_resident(Team &team, View view, const TeamShape &shape) {
    const int *rank_start = view.batch->mesh.rank_start;
    int lane = threadIdx.x % LANES, first = share_start(team, view.batch->slices, 0),
        end = share_start(team, view.batch->slices, 1);
    int room = (shape.shared_bytes - shape.chip.matrix) / sizeof(Rank<Entry>);
    if (threadIdx.x == 0)
        plan_residence(rank_start + first, end - first, room);
    team.resident_offset = shape.chip.matrix;
    team.first_slice = min(first + team.warp, view.batch->slices - 1);
    team.first_rank = rank_start[team.first_slice];
    team.first_length = view.batch->mesh.row_length[team.first_slice * LANES + lane];
    __syncthreads();
#pragma unroll 2
    for (int rank = residence.first_rank + team.warp; room && rank < rank_start[end];
         rank += blockDim.x / LANES) {
        Block<Entry> block = stream_block(reinterpret_cast<const Entry *>(block_at(view, rank, 0)) + lane);
        int column = view.batch->mesh.columns[static_cast<size_t>(rank) * LANES + lane],
            place = rank - residence.first_rank;
        if (residence.missing) {
            const int *start = rank_start + view.batch->mesh.rank_slice[rank];
            place = resident_before(start[0]) + rank - start[0];
            if (place >= resident_before(start[1]))
                continue;
        }
        Rank<Entry> *to = on_chip<Rank<Entry>>(team.resident_offset) + place;
        to->put(lane, block);
        to->columns[lane] = column;
    }
}

} // namespace

#endif
