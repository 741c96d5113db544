// The kernel of a whole CG solve. Each block keeps as much of its part of the matrix in shared memory as
// fits.
#include "team.cuh"

#include "kernels/linear/cg.h"

namespace {

constexpr int THREADS = 512;

// A rank in shared memory: its entries, then its columns.
template <typename Entry>
constexpr int RANK_WORDS = (RANK_REALS * sizeof(Entry) + LANES * sizeof(int)) / sizeof(int);

// How many blocks have their loads under way together, as far as the registers allow. Those in shared memory
// need no head start, so only their neighbours' values count.
template <typename Entry> constexpr int STREAMED_DEPTH = sizeof(real) == 4 ? 5 : sizeof(Entry) == 4 ? 3 : 2;
constexpr int RESIDENT_DEPTH = sizeof(real) == 4 ? 7 : 5;

extern __shared__ __align__(16) int shared_memory[];

// Only whole slices, so that a warp reads from one place.
template <typename Entry> SHARED void load_resident(Team &team, View view, int shared_bytes) {
    const int *rank_start = view.batch->mesh.rank_start;
    int slice = share_start(team, view.batch->slices, 0), end = share_start(team, view.batch->slices, 1);
    int room = shared_bytes / (RANK_WORDS<Entry> * sizeof(int));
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

// Of `length` blocks that lie `ranks` apart.
template <bool resident, int ranks, typename Entry>
SHARED Vec3 add_row(Vec3 y, const Entry *values, const int *columns, int length, Vector x, Vec3 own) {
    constexpr int depth = resident ? RESIDENT_DEPTH : STREAMED_DEPTH<Entry>,
                  column_step = ranks * COLUMN_STEP<resident, Entry>,
                  value_step = ranks * VALUE_STEP<resident, Entry>;
    for (int left = length; left > 0;
         left -= depth, values += depth * value_step, columns += depth * column_step) {
        // Zeroed, since a register that is only written under a condition stays occupied all the time.
        int column[depth] = {};
        Block<Entry> block[depth] = {};
        Vec3 other[depth] = {};
        UNROLLED
        for (int k = 0; k < depth; k++)
            if (k < left)
                column[k] = read<resident>(columns + k * column_step);
        UNROLLED
        for (int k = 0; k < depth; k++)
            if (k < left && !resident)
                block[k] = read_block<false>(values + k * value_step);
        UNROLLED
        for (int k = 0; k < depth; k++)
            if (k < left)
                other[k] = load(x, column[k]);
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

// `values` and `columns` are the slice's. Entries past a row's length are zero, so skipping them changes
// nothing.
template <bool resident, typename Entry>
SHARED Vec3 add_slice(View view, Vec3 y, const Entry *values, const int *columns, int length, Vector x,
                      Vec3 own) {
    int lane = threadIdx.x % LANES, longest = __shfl_sync(ALL_LANES, length, 0),
        head = head_length(view, longest, __shfl_sync(ALL_LANES, length, TAIL_ROWS));
    y = add_row<resident, 1>(y, values + lane, columns + lane, min(length, head), x, own);
    if (head == longest)
        return y;
    int row = lane % TAIL_ROWS, first = head + lane / TAIL_ROWS;
    Vec3 sum = add_row<resident, TAIL_SUMS>(vec3_zero(), values + first * VALUE_STEP<resident, Entry> + row,
                                            columns + first * COLUMN_STEP<resident, Entry> + row,
                                            PIECES(__shfl_sync(ALL_LANES, length, row) - first, TAIL_SUMS), x,
                                            from_lane(own, row));
    for (int half = LANES / 2; half >= TAIL_ROWS; half /= 2)
        sum = add(sum, from_lane(sum, lane ^ half));
    return lane < TAIL_ROWS ? add(y, sum) : y;
}

template <typename Entry>
SHARED Vec3 multiply_row(Team team, View view, MatrixPart part, int slice, Vector x, Vec3 own, Vec3 y) {
    int lane = threadIdx.x % LANES;
    // A warp's first slice is its only one on a small mesh, where waiting for these would show.
    bool first = slice == team.first_slice;
    int rank = first ? team.first_rank : __ldg(view.batch->mesh.rank_start + slice);
    int length = first ? team.first_length : __ldg(view.batch->mesh.row_length + slice * LANES + lane);
    if (part == PART_REMAINDER || rank >= team.resident_end)
        return add_slice<false>(view, y, reinterpret_cast<const Entry *>(part_at(view, part, rank, 0)),
                                view.batch->mesh.columns + static_cast<size_t>(rank) * LANES, length, x, own);
    const int *at = shared_memory + team.resident_offset + (rank - team.resident_first) * RANK_WORDS<Entry>;
    return add_slice<true>(view, y, reinterpret_cast<const Entry *>(at), at + RANK_WORDS<Entry> - LANES,
                           length, x, own);
}

// Each block gets a copy of z and of the partial sums, which the others write into, and its own slices of the
// rest. choose_team counts the same bytes.
SHARED CgArrays move_on_chip(Team team, View view) {
    int slices = view.batch->slices, first = share_start(team, slices, 0) * LANES,
        rows = block_slices(slices, team.blocks) * LANES;
    CgArrays from = batch_cg_arrays(view), to;
    to.z = {reinterpret_cast<real *>(shared_memory), view.batch->rows};
    real *own = to.z.at + 3 * view.batch->rows - first;
    to.x = vector_at(own, rows, 0), to.r = vector_at(own, rows, 1), to.p = vector_at(own, rows, 2);
    to.s = vector_at(own, rows, 3), to.inverse_diagonal = vector_at(own, rows, 4);
    to.own = own + 15 * rows;
    to.tags = reinterpret_cast<uint32_t *>(own + first + 16 * rows) - first;
    to.partials = reinterpret_cast<double *>(to.tags + first + rows);
    FOR_SHARE (team, slice, slices) {
        int row = slice * LANES + threadIdx.x % LANES;
        store(to.inverse_diagonal, row, load(from.inverse_diagonal, row));
        to.own[row] = from.own[row];
        to.tags[row] = from.tags[row];
    }
    team_sync(team); // every block must have started before another writes to it
    return to;
}

template <bool on_chip, bool coupled>
__global__ void __launch_bounds__(THREADS, 1)
    solve_kernel(const __grid_constant__ Batch batch, TeamShape shape) {
    await_last_kernel();
    Team team = team_of(shape);
    team.on_chip = on_chip;
    FOR_TEAM_VARIANTS (batch, shape, variant) {
        if (!(batch.round.controls[variant].todo & DO_SOLVE))
            continue;
        View view = view_of(&batch, variant, SOLIDS_ANY);
        view.may_couple = coupled;
        int room = shape.shared_bytes - shape.array_bytes; // a barrier follows before the first product
        if (is_split(view))
            load_resident<float>(team, view, room);
        else
            load_resident<real>(team, view, room);
        cg_solve(team, view, on_chip ? move_on_chip(team, view) : batch_cg_arrays(view));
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

SHARED void crews_sum(real *values) {
    UNROLLED
    for (int half = CREW / 2; half > 0; half /= 2)
        values[0] += __shfl_xor_sync(ALL_LANES, values[0], half);
}

SHARED bool team_on_chip(Team team) {
    return team.on_chip;
}

SHARED void team_store(Team team, Vector vector, int row, Vec3 value) {
    for (int block = 0; block < (team.on_chip ? team.blocks : 1); block++)
        store({team.on_chip ? in_block(team, vector.at, block) : vector.at, vector.rows}, row, value);
}

SHARED void team_publish(Team team, double *place, double value) {
    int lane = threadIdx.x % LANES;
    if (lane < (team.on_chip ? team.blocks : 1))
        *(team.on_chip ? in_block(team, place, lane) : place) = value;
}

SHARED void multiply_slice(Team team, View view, MatrixPart part, int slice, Vector x, const LaneVec3 *own,
                           LaneVec3 *y) {
    auto multiply = part == PART_WHOLE ? multiply_row<real> : multiply_row<float>;
    lane_set(y, 0, multiply(team, view, part, slice, x, lane_get(own, 0), lane_get(y, 0)));
}

// A barrier always lies between two calls, so the parts are not overwritten while a warp still reads them.
SHARED void team_totals(Team, const double *partials, int count, int arrays, double *totals) {
    __shared__ double parts[2][TOTAL_PARTS];
    int used = min((count + LANES - 1) / LANES, static_cast<int>(TOTAL_PARTS)), lane = threadIdx.x % LANES;
    if (used == 1) {
        for (int array = 0; array < arrays; array++)
            totals[array] = part_of_total(partials + array * count, count, 0);
        return;
    }
    for (int part = threadIdx.x / LANES; part < used; part += blockDim.x / LANES) {
        for (int array = 0; array < arrays; array++)
            totals[array] = part_of_total(partials + array * count, count, part);
        for (int array = 0; array < arrays; array++)
            publish(&parts[array][part], totals[array]);
    }
    __syncthreads();
    for (int array = 0; array < arrays; array++)
        totals[array] = butterfly_sum(lane < used ? parts[array][lane] : 0.0);
}

KernelEntry WITH_PRECISION(gpu_solve)(bool on_chip, bool coupled) {
    auto kernel = coupled ? (on_chip ? solve_kernel<true, true> : solve_kernel<false, true>)
                          : (on_chip ? solve_kernel<true, false> : solve_kernel<false, false>);
    return {reinterpret_cast<const void *>(kernel), THREADS};
}
