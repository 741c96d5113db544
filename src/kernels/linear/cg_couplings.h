// The couplings' part of CG's product. Each coupling leaves a force for each of its members, in the order of
// the rows, which then only have to add up their stretch.
#ifndef SINEW_KERNELS_LINEAR_CG_COUPLINGS_H
#define SINEW_KERNELS_LINEAR_CG_COUPLINGS_H

#include "kernels/linear/cg_team.h"

// To every `step`th member from the `nth`.
SHARED void spread_response(View view, int coupling, int nth, int step, Pair response) {
    const int *start = OWN(view, couplings.member_start) + coupling;
    for (int first = start[0] + nth, end = start[1]; first < end; first += step * MEMBERS_AT_ONCE) {
        Pair weights[MEMBERS_AT_ONCE];
        int places[MEMBERS_AT_ONCE];
        UNROLLED
        for (int k = 0; k < MEMBERS_AT_ONCE; k++) {
            int index = first + step * k < end ? first + step * k : first;
            weights[k] = load_pair(OWN(view, couplings.weights), index);
            places[k] = OWN(view, couplings.members)[index].place;
        }
        UNROLLED
        for (int k = 0; k < MEMBERS_AT_ONCE; k++) {
            Pair force = {add_spread(vec3_zero(), weights[k], response), 0};
            if (first + step * k < end)
                store_pair(OWN(view, couplings.responses), places[k], force);
        }
    }
}

// The couplings from `first` on and before `end`, with a lane for each. A wide one has a whole crew, since a
// lane alone would keep the team waiting.
SHARED void respond(View view, int first, int end, int lanes_each, Vector x) {
    LaneVec3 vectors;
    real numbers[LANE_SLOTS];
    FOR_LANES (lane) {
        Pair measure = {vec3_zero(), 0};
        int coupling = first + lane / lanes_each;
        if (coupling < end)
            measure = measure_members(view, coupling, lane % lanes_each, lanes_each, x);
        lane_set(&vectors, lane, measure.vector);
        numbers[SLOT(lane)] = measure.number;
    }
    if (lanes_each == CREW)
        crews_sum_vec3(&vectors), crews_sum(numbers);
    FOR_LANES (lane) {
        Pair measure = {lane_get(&vectors, lane), numbers[SLOT(lane)]};
        int coupling = first + lane / lanes_each;
        if (coupling < end)
            spread_response(view, coupling, lane % lanes_each, lanes_each,
                            coupling_response(view, coupling, measure));
    }
}

// On a small mesh, these are other workers than those that have slices.
SHARED void cg_couple(const Cg *cg) {
    int count = cg->couplings, wide = cg->wide_couplings, wide_items = PIECES(wide, CREWS);
    FOR_SHARE (team_reversed(cg->team), item, wide_items + PIECES(count - wide, LANES))
        if (item < wide_items)
            respond(cg->view, item * CREWS, wide, CREW, cg->at.z);
        else
            respond(cg->view, wide + (item - wide_items) * LANES, count, 1, cg->at.z);
}

SHARED bool is_coupled(const Cg *cg, int slice) {
    const int *start = OWN(cg->view, couplings.row_start);
    return cg->couplings && start[slice * LANES] < start[(slice + 1) * LANES];
}

SHARED Vec3 gather_responses(View view, int row) {
    enum { AT_ONCE = 2 * MEMBERS_AT_ONCE };
    Vec3 sum = vec3_zero();
    const int *start = OWN(view, couplings.row_start) + row;
    for (int first = start[0], end = start[1]; first < end; first += AT_ONCE) {
        Vec3 forces[AT_ONCE];
        UNROLLED
        for (int k = 0; k < AT_ONCE; k++)
            forces[k] =
                first + k < end ? load_pair(OWN(view, couplings.responses), first + k).vector : vec3_zero();
        UNROLLED
        for (int k = 0; k < AT_ONCE; k++)
            sum = add(sum, forces[k]);
    }
    return sum;
}

#endif
