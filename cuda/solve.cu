// The kernel of a whole CG solve. Each block keeps as much of its part of the matrix in shared memory as
// fits.
#include "team.cuh"

#include "kernels/cg.h"

namespace {

constexpr int THREADS = 512;

// A rank in shared memory: its values, then its columns.
constexpr int RANK_WORDS = (RANK_REALS * sizeof(real) + LANES * sizeof(int)) / sizeof(int);

// Entries whose loads are under way together. More would not fit the registers.
constexpr int DEPTH = sizeof(real) == 4 ? 7 : 3;

extern __shared__ __align__(16) int resident[];

// Only whole slices, so that a warp reads from one place.
__device__ void load_resident(Team &team, View view, int shared_bytes) {
    const int *rank_start = view.batch->rank_start;
    int slice = share_start(team, view.batch->slices, 0), end = share_start(team, view.batch->slices, 1);
    int room = shared_bytes / (RANK_WORDS * sizeof(int));
    team.resident_first = rank_start[slice];
    while (slice < end && rank_start[slice + 1] - team.resident_first <= room)
        slice++;
    team.resident_end = rank_start[slice];
    int lane = threadIdx.x % LANES;
#pragma unroll 2
    for (int rank = team.resident_first + threadIdx.x / LANES; rank < team.resident_end;
         rank += blockDim.x / LANES) {
        int *to = resident + (rank - team.resident_first) * RANK_WORDS;
        store_mat3(reinterpret_cast<real *>(to) + lane, LANES,
                   load_mat3(OWN(view, matrix) + static_cast<size_t>(rank) * RANK_REALS + lane, LANES));
        to[RANK_WORDS - LANES + lane] = view.batch->columns[static_cast<size_t>(rank) * LANES + lane];
    }
}

// Entries past a row's length are zero, so skipping them changes nothing.
template <int value_step, int column_step, typename Read>
SHARED Vec3 add_row(Vec3 y, const real *values, const int *columns, int length, Vector x, Vec3 own,
                    Read read) {
    for (int first = 0; first < length;
         first += DEPTH, values += DEPTH * value_step, columns += DEPTH * column_step) {
        int column[DEPTH];
        Mat3 block[DEPTH];
        Vec3 other[DEPTH];
        UNROLLED
        for (int k = 0; k < DEPTH; k++)
            if (first + k < length)
                column[k] = read(columns + k * column_step);
        UNROLLED
        for (int k = 0; k < DEPTH; k++) {
            const real *at = values + k * value_step;
            auto row = [&](int i) {
                return vec3(read(at + 3 * i * LANES), read(at + (3 * i + 1) * LANES),
                            read(at + (3 * i + 2) * LANES));
            };
            if (first + k < length)
                block[k] = mat3(row(0), row(1), row(2));
        }
        UNROLLED
        for (int k = 0; k < DEPTH; k++)
            if (first + k < length)
                other[k] = load(x, column[k]);
        UNROLLED
        for (int k = 0; k < DEPTH; k++)
            if (first + k < length)
                y = add_applied(y, block[k], sub(other[k], own));
    }
    return y;
}

__global__ void __launch_bounds__(THREADS, 1)
    solve_kernel(const __grid_constant__ Batch batch, TeamShape shape) {
    Team team = team_of(shape);
    FOR_TEAM_VARIANTS (batch, shape, variant) {
        if (!(batch.controls[variant].todo & DO_SOLVE))
            continue;
        View view = view_of(&batch, variant, SOLIDS_ANY);
        load_resident(team, view, shape.shared_bytes); // the solve has a barrier before its first product
        cg_solve(team, view);
    }
}

} // namespace

SHARED void multiply_slice(Team team, View view, int slice, Vector x, const LaneVec3 *own, LaneVec3 *y) {
    int lane = threadIdx.x % LANES, rank = __ldg(view.batch->rank_start + slice);
    int length = __ldg(view.batch->row_length + slice * LANES + lane);
    Vec3 sum = lane_get(y, lane);
    if (rank < team.resident_end) {
        const int *at = resident + (rank - team.resident_first) * RANK_WORDS;
        sum = add_row<RANK_WORDS * sizeof(int) / sizeof(real), RANK_WORDS>(
            sum, reinterpret_cast<const real *>(at) + lane, at + RANK_WORDS - LANES + lane, length, x,
            lane_get(own, lane), [](const auto *place) { return *place; });
    } else { // read once an iteration, so it should not push the vectors out of the caches
        sum = add_row<RANK_REALS, LANES>(
            sum, OWN(view, matrix) + static_cast<size_t>(rank) * RANK_REALS + lane,
            view.batch->columns + static_cast<size_t>(rank) * LANES + lane, length, x, lane_get(own, lane),
            [](const auto *place) { return __ldcs(place); });
    }
    lane_set(y, lane, sum);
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

KernelEntry WITH_PRECISION(gpu_solve)(void) {
    return {reinterpret_cast<const void *>(solve_kernel), THREADS};
}
