// Couplings: the part of the matrix that lies outside the meshes' pattern.
//
// A coupling joins a few rows, its members. It measures their motion x as g = sum of W x, and adds W' K W to
// the matrix. A member's weight is a number s and a vector b, and W x is the pair (s x + b cross x, b . x). K
// is a 3 x 3 block for the first of the pair and a number for the second. So the first serves points that
// touch or are tied, with b as the arm of a row that is a rigid body's turn; the second serves a length or a
// volume, with b as its gradient.
//
// Each variant has its own list. Whoever writes it puts the couplings in the order of an integer key, never
// in the order in which workers finish, and asks for DO_INDEX. Every sum then has one order on every device.
#ifndef SINEW_KERNELS_LINEAR_COUPLINGS_H
#define SINEW_KERNELS_LINEAR_COUPLINGS_H

#include "kernels/core/view.h"

// A weight, a measure, or the force that goes with a measure.
typedef struct {
    Vec3 vector;
    real number;
} Pair;

typedef struct __attribute__((aligned(16))) {
    real at[4];
} FourReals;

SHARED Pair load_pair(const real *array, int index) {
    FourReals four = ((const FourReals *)array)[index];
    Pair pair = {vec3(four.at[0], four.at[1], four.at[2]), four.at[3]};
    return pair;
}

SHARED void store_pair(real *array, int index, Pair pair) {
    FourReals four = {{pair.vector.x, pair.vector.y, pair.vector.z, pair.number}};
    ((FourReals *)array)[index] = four;
}

// sum + W x
SHARED Pair add_weighted(Pair sum, Pair weight, Vec3 x) {
    Pair result = {add_scaled(add(sum.vector, cross(weight.vector, x)), weight.number, x),
                   sum.number + dot(weight.vector, x)};
    return result;
}

// sum + W' force
SHARED Vec3 add_spread(Vec3 sum, Pair weight, Pair force) {
    sum = add_scaled(add(sum, cross(force.vector, weight.vector)), weight.number, force.vector);
    return add_scaled(sum, force.number, weight.vector);
}

SHARED bool has_couplings(View view) {
    return view.may_couple && view.batch->couplings.room;
}

// A list that has outgrown its room counts as empty. The host makes room, and repeats the round.
SHARED bool couplings_overflow(View view) {
    CouplingCount count = *OWN(view, couplings.count);
    return count.couplings > view.batch->couplings.room || count.members > view.batch->couplings.member_room;
}

SHARED CouplingCount coupling_count(View view) {
    const CouplingCount none = {0, 0};
    return couplings_overflow(view) ? none : *OWN(view, couplings.count);
}

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments name variables
#define FOR_MEMBERS(view, coupling, member) \
    for (int member = OWN(view, couplings.member_start)[coupling], \
             member##_end = OWN(view, couplings.member_start)[(coupling) + 1]; \
         member < member##_end; member++)

// `place` goes through the row's stretch of couplings.row_members.
#define FOR_ROW_MEMBERS(view, row, place) \
    for (int place = OWN(view, couplings.row_start)[row], \
             place##_end = OWN(view, couplings.row_start)[(row) + 1]; \
         place < place##_end; place++)
// NOLINTEND(bugprone-macro-parentheses)

typedef struct {
    int row, coupling;
    Pair weight;
} Member;

SHARED Member member_at(View view, int index) {
    CouplingMember ends = OWN(view, couplings.members)[index];
    Member member = {ends.row, ends.coupling, load_pair(OWN(view, couplings.weights), index)};
    return member;
}

SHARED Member row_member_at(View view, int place) {
    Member member = member_at(view, OWN(view, couplings.row_members)[place]);
    member.coupling = OWN(view, couplings.row_couplings)[place];
    return member;
}

typedef struct {
    Mat3 block;
    real number;
} CouplingStiffness;

SHARED CouplingStiffness coupling_stiffness(View view, int coupling) {
    const real *k = OWN(view, couplings.stiffness) + (size_t)coupling * COUPLING_STIFFNESS_REALS;
    CouplingStiffness stiffness = {load_mat3(k, 1), k[9]};
    return stiffness;
}

// K g
SHARED Pair apply_stiffness(CouplingStiffness k, Pair measure) {
    Pair response = {apply(k.block, measure.vector), k.number * measure.number};
    return response;
}

SHARED Pair coupling_response(View view, int coupling, Pair measure) {
    return apply_stiffness(coupling_stiffness(view, coupling), measure);
}

// Of every `step`th member from the `nth`. This and the next look up several members before they use any,
// since a GPU would wait for each in turn.
SHARED Pair measure_members(View view, int coupling, int nth, int step, Vector x) {
    Pair measure = {vec3_zero(), 0};
    const int *start = OWN(view, couplings.member_start) + coupling;
    for (int first = start[0] + nth, end = start[1]; first < end; first += step * MEMBERS_AT_ONCE) {
        Member members[MEMBERS_AT_ONCE];
        Vec3 moves[MEMBERS_AT_ONCE];
        UNROLLED
        for (int k = 0; k < MEMBERS_AT_ONCE; k++) {
            members[k] = member_at(view, first + step * k < end ? first + step * k : first);
            moves[k] = load(x, members[k].row);
        }
        UNROLLED
        for (int k = 0; k < MEMBERS_AT_ONCE; k++) {
            Pair more = add_weighted(measure, members[k].weight, moves[k]);
            measure = first + step * k < end ? more : measure;
        }
    }
    return measure;
}

SHARED Pair response_to(View view, int coupling, Vector x) {
    return coupling_response(view, coupling, measure_members(view, coupling, 0, 1, x));
}

// The row's sum of W' f, from an array of each coupling's f.
SHARED Vec3 gather_couplings(View view, int row, const real *forces) {
    Vec3 sum = vec3_zero();
    const int *start = OWN(view, couplings.row_start) + row;
    for (int first = start[0], last = start[1] - 1; first <= last; first += MEMBERS_AT_ONCE) {
        Pair weights[MEMBERS_AT_ONCE], pulls[MEMBERS_AT_ONCE];
        UNROLLED
        for (int k = 0; k < MEMBERS_AT_ONCE; k++) {
            Member member = row_member_at(view, first + k < last ? first + k : last);
            weights[k] = member.weight;
            pulls[k] = load_pair(forces, member.coupling);
        }
        UNROLLED
        for (int k = 0; k < MEMBERS_AT_ONCE; k++) {
            Vec3 more = add_spread(sum, weights[k], pulls[k]);
            sum = first + k <= last ? more : sum;
        }
    }
    return sum;
}

SHARED void add_coupled_forces(View view, State state, int slice, RowForces *forces) {
    (void)state;
    FOR_LANES (lane)
        lane_add(&forces->internal, lane,
                 gather_couplings(view, slice * LANES + lane, OWN(view, couplings.forces)));
}

// One row of the couplings' product with x. CG, which needs all rows, finds each response only once.
SHARED_COLD Vec3 coupled_product(View view, int row, Vector x) {
    Vec3 sum = vec3_zero();
    FOR_ROW_MEMBERS (view, row, place) {
        Member member = row_member_at(view, place);
        sum = add_spread(sum, member.weight, response_to(view, member.coupling, x));
    }
    return sum;
}

#endif
