// The kernel of a whole CG solve.
#include "product.cuh"

#include "kernels/linear/cg.h"

namespace {

template <ArrayHome home> constexpr int THREADS = LANES *solve_warps(home);

template <ArrayHome home, bool coupled>
__global__ void __launch_bounds__(THREADS<home>, 1)
    solve_kernel(const __grid_constant__ Batch batch, const __grid_constant__ TeamShape shape) {
    Team team = team_of(shape);
    team.on_chip = home == ALL_ON_CHIP;
    team.roomy = home != STREAMED;
    View view = view_of(&batch, team_variant(shape), SOLIDS_ANY);
    view.may_couple = coupled;
    if (!(view.control->todo & DO_SOLVE))
        return;
    CgArrays arrays = batch_cg_arrays(view);
    if (is_split(view))
        prepare_product<float>(team, view, shape);
    else
        prepare_product<real>(team, view, shape);
    if (home != STREAMED)
        move_motions(team, view, shape.chip, arrays.coarse);
    if (home == ALL_ON_CHIP)
        move_loads(view, shape.chip, arrays.coarse), move_vectors(team, view, shape.chip, arrays);
    view.control = keep_near(view.control); // these two cannot be read until the barrier
    arrays.settings = keep_near(arrays.settings);
    // On the chip, every block must have started before another writes to it.
    team_sync(team_or_block(team, home != ALL_ON_CHIP));
    cg_solve(team, view, arrays);
}

template <ArrayHome home> KernelEntry entry(bool coupled) {
    auto kernel = coupled ? solve_kernel<home, true> : solve_kernel<home, false>;
    return {reinterpret_cast<const void *>(kernel), THREADS<home>};
}

} // namespace

SHARED void crews_sum(real *values) {
    values[0] = butterfly_sum<CREW>(values[0]);
}

// Each exchange halves the values that a lane has, in the order of a butterfly. A crew ends with one sum, and
// has a lane for each block of a cluster.
SHARED void team_publish_turned(Team team, real *triples, Mat3 turn, LaneVec3 parts[CREWS]) {
    int lane = threadIdx.x % LANES;
    auto exchange = [lane](Vec3 low, Vec3 high, int half) {
        return add(lane & half ? high : low, from_lane(lane & half ? low : high, lane ^ half));
    };
    LaneVec3 sums;
    lane_set(&sums, 0,
             exchange(exchange(lane_get(parts, 0), lane_get(parts + 2, 0), 2 * CREW),
                      exchange(lane_get(parts + 1, 0), lane_get(parts + 3, 0), 2 * CREW), CREW));
    crews_sum_vec3(&sums);
    if (lane % CREW < (team.on_chip ? team.blocks : 1))
        store_triple(team.on_chip ? in_block(team, triples, lane % CREW) : triples, lane / CREW,
                     apply_transposed(turn, lane_get(&sums, 0)));
}

SHARED Team team_or_block(Team team, bool apart) {
    if (apart)
        team.kind = TEAM_BLOCK, team.apart = true;
    return team;
}

SHARED Team team_reversed(Team team) {
    team.warp = blockDim.x / LANES - 1 - team.warp;
    return team;
}

SHARED bool team_on_chip(Team team) {
    return team.on_chip;
}

static __shared__ Recurrence parked[PARKING_PLACES];

SHARED void team_park(Team, ParkingPlace place, const Recurrence *at) {
    if (threadIdx.x == 0)
        parked[place] = *at;
}

SHARED void team_fetch(Team, ParkingPlace place, Recurrence *at) {
    *at = parked[place];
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

// Of all the arrays together, so that their loads and their butterflies overlap.
SHARED void part_of_totals(const double *partials, int count, int arrays, int part, double *totals) {
    for (int array = 0; array < arrays; array++)
        totals[array] = 0;
    for (int first = part * LANES; first < count; first += LOADS_AT_ONCE * PART_STEP)
        for (int array = 0; array < arrays; array++)
            add_strided(partials + array * count, first, PART_STEP, count, totals + array);
    for (int array = 0; array < arrays; array++)
        totals[array] = butterfly_sum(totals[array]);
}

// A barrier always lies between two calls, so the parts are not overwritten while a warp still reads them.
SHARED void team_totals(Team, const double *partials, int count, int arrays, double *totals) {
    __shared__ double parts[2][TOTAL_PARTS];
    int used = min(PIECES(count, LANES), static_cast<int>(TOTAL_PARTS)), lane = threadIdx.x % LANES;
    if (used == 1) {
        for (int array = 0; array < arrays; array++)
            totals[array] = butterfly_sum(lane < count ? partials[array * count + lane] : 0.0);
        return;
    }
    for (int part = threadIdx.x / LANES; part < used; part += blockDim.x / LANES) {
        part_of_totals(partials, count, arrays, part, totals);
        for (int array = 0; array < arrays; array++)
            publish(&parts[array][part], totals[array]);
    }
    __syncthreads();
    for (int array = 0; array < arrays; array++)
        totals[array] =
            butterfly_sum<TOTAL_PARTS>(lane % TOTAL_PARTS < used ? parts[array][lane % TOTAL_PARTS] : 0.0);
}

KernelEntry WITH_PRECISION(gpu_solve)(ArrayHome home, bool coupled) {
    return home == ALL_ON_CHIP       ? entry<ALL_ON_CHIP>(coupled)
           : home == MOTIONS_ON_CHIP ? entry<MOTIONS_ON_CHIP>(coupled)
                                     : entry<STREAMED>(coupled);
}
