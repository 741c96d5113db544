// What the parts of a CG solve share: the team, its arrays, and what they need of a backend.
#ifndef SINEW_KERNELS_LINEAR_CG_TEAM_H
#define SINEW_KERNELS_LINEAR_CG_TEAM_H

#include "kernels/linear/matrix.h"

// From the backend: adds to y the slice's sums of A[i][j] (x[j] - own[i]). The head goes in the order of the
// ranks, and then come the tail's sums, folded by halves.
SHARED void multiply_slice(Team team, View view, MatrixPart part, int slice, Vector x, const LaneVec3 *own,
                           LaneVec3 *y);

// From the backend: `arrays` totals, each the lanes' sum of all TOTAL_PARTS parts of `count` partial sums.
SHARED void team_totals(Team team, const double *partials, int count, int arrays, double *totals);

// From the backend: whether it has moved the arrays.
SHARED bool team_on_chip(Team team);

// From the backend: stores that the whole team must see after the next barrier.
SHARED void team_store(Team team, Vector vector, int row, Vec3 value);
SHARED void team_publish(Team team, double *place, double value);

// From the backend: the team, or with `apart` only the worker's *block*, whose barrier costs next to nothing.
SHARED Team team_or_block(Team team, bool apart);

// From the backend: the same, but for the order in which a block's workers take items.
SHARED Team team_reversed(Team team);

// Where the recurrence stands.
typedef struct {
    double alpha; // of the step that x has yet to take
    double last_rz;
    double corrected; // the residual's square at the start, or at its last correction
    CgResult result;
} Recurrence;

// From the backend: may put the recurrence aside during a phase that has a barrier, and bring it back. A GPU
// would else spill it, and wait for the memory after each barrier. The two places are used in turn.
typedef enum { FOR_UPDATE, FOR_DIRECTION, PARKING_PLACES } ParkingPlace;
SHARED void team_park(Team team, ParkingPlace place, const Recurrence *at);
SHARED void team_fetch(Team team, ParkingPlace place, Recurrence *at);

// Some lanes that share a short sum.
enum { CREW = 8, CREWS = LANES / CREW };

// From the backend: gives each lane the sum of its crew's values, by halves.
SHARED void crews_sum(real *values);

SHARED void crews_sum_vec3(LaneVec3 *values) {
    crews_sum(values->x), crews_sum(values->y), crews_sum(values->z);
}

// From the backend: stores the lanes' sum of each part, times a matrix's transpose, for the whole team to see
// after the next barrier. It uses up the parts.
SHARED void team_publish_turned(Team team, real *triples, Mat3 turn, LaneVec3 parts[CREWS]);

enum { TOTAL_PARTS = 16 };

// Adds to each lane's sum its next few of `count` numbers, which lie `step` apart. A GPU has their loads
// under way together, and adding a zero for one past the end changes nothing.
SHARED void add_strided(const double *numbers, int first, int step, int count, double *sum) {
    FOR_LANES (lane) {
        double batch[LOADS_AT_ONCE];
        UNROLLED
        for (int k = 0; k < LOADS_AT_ONCE; k++)
            batch[k] = first + lane + k * step < count ? numbers[first + lane + k * step] : 0;
        UNROLLED
        for (int k = 0; k < LOADS_AT_ONCE; k++)
            sum[SLOT(lane)] += batch[k];
    }
}

SHARED double strided_sum(const double *numbers, int first, int step, int count) {
    double sum[LANE_SLOTS] = {0};
    for (; first < count; first += LOADS_AT_ONCE * step)
        add_strided(numbers, first, step, count, sum);
    return lanes_sum_wide(sum);
}

// The tree of a total depends only on its count, not on who adds which part.
enum { PART_STEP = TOTAL_PARTS * LANES };

enum { SUM_CURVATURE, SUM_RESIDUAL, SUM_PRECONDITIONED };

// What the coarse levels read and write. On a small mesh a barrier costs more than finding the groups' loads
// or motions, so each block of a team may find all the loads, or the motions that it needs, apart.
typedef struct {
    Vector arms;
    const real *frames, *levers;
    const float *inverse;
    const int *group_start;
    real *slice_loads, *loads, *motions;
    int first_row, end_row; // of the motions
    bool loads_apart, motions_apart;
} CoarseArrays;

// A backend may move these closer to its workers. A worker reads only its own slices of all but z and the
// partial sums.
typedef struct {
    Vector x, r, z, p, s;
    Vector pivots, multipliers; // without block Jacobi, the first is the inverse diagonal
    real *own;
    uint32_t *tags;
    double *partials;
    const Settings *settings;
    CoarseArrays coarse;
} CgArrays;

typedef struct {
    Team team;
    View view;
    CgArrays at;
    int couplings, wide_couplings;
} Cg;

SHARED CgArrays batch_cg_arrays(View view) {
    CoarseArrays coarse = {VECTOR(view, coarse.arms),
                           OWN(view, coarse.frames),
                           OWN(view, coarse.levers),
                           OWN(view, coarse.inverse),
                           view.batch->coarse.group_start,
                           OWN(view, coarse.slice_loads),
                           OWN(view, coarse.load),
                           OWN(view, coarse.motion),
                           0,
                           view.batch->coarse.groups * RIGID_MODES,
                           false,
                           false};
    CgArrays arrays = {correction(view),
                       scratch_vector(view, CG_R),
                       scratch_vector(view, CG_Z),
                       scratch_vector(view, CG_P),
                       scratch_vector(view, CG_S),
                       view.control->block_jacobi ? VECTOR(view, matrix.pivots)
                                                  : VECTOR(view, matrix.inverse_diagonal),
                       VECTOR(view, matrix.multipliers),
                       OWN(view, matrix.own),
                       OWN(view, scene.tags),
                       OWN(view, matrix.cg_partials),
                       OWN(view, scene.settings),
                       coarse};
    return arrays;
}

SHARED double *cg_partials(const Cg *cg, int sum) {
    return cg->at.partials + sum * cg->view.batch->slices;
}

// It uses up the values.
SHARED void cg_publish(const Cg *cg, int sum, int slice, double *values) {
    team_publish(cg->team, cg_partials(cg, sum) + slice, lanes_sum_wide(values));
}

// Waits until all have published their parts.
SHARED double cg_total(const Cg *cg, int sum) {
    double total = 0;
    team_sync(cg->team);
    team_totals(cg->team, cg_partials(cg, sum), cg->view.batch->slices, 1, &total);
    return total;
}

SHARED void begin_product(int slice, Vector x, LaneVec3 *own, LaneVec3 *product) {
    FOR_LANES (lane) {
        lane_set(own, lane, load(x, slice * LANES + lane));
        lane_set(product, lane, vec3_zero());
    }
}

// Gives the slice's part of x, and that of A x but for the couplings, own[i] x[i] and the remainders.
SHARED void multiply_entries(const Cg *cg, int slice, Vector x, LaneVec3 *own, LaneVec3 *product) {
    begin_product(slice, x, own, product);
    if (is_split(cg->view))
        multiply_slice(cg->team, cg->view, PART_ROUNDED, slice, x, own, product);
    else
        multiply_slice(cg->team, cg->view, PART_WHOLE, slice, x, own, product);
    if (cg->view.batch->matrix.extra)
        FOR_LANES (lane)
            lane_add(product, lane, extra_product(cg->view, slice * LANES + lane, lane_get(own, lane)));
}

#endif
