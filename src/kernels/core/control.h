// How the host steers a variant: the Control that it sends in each round, and the Outcome that comes back.
#ifndef SINEW_KERNELS_CORE_CONTROL_H
#define SINEW_KERNELS_CORE_CONTROL_H

#include "kernels/core/totals.h"
#include "model/tables.h"

#include <stdbool.h>
#include <stdint.h>

// What a variant wants done in a round. schedule.h has the passes that each of these runs.
enum {
    DO_BEGIN = 1 << 0,   // remember the state, and predict the step
    DO_RETRY = 1 << 1,   // with DO_BEGIN: go back to the remembered state instead
    DO_MOVE = 1 << 2,    // move the trial state along the correction
    DO_PREDICT = 1 << 3, // with DO_MOVE: first move it as predicted
    DO_ROWS = 1 << 4,    // the residual, from what the cells have left
    DO_ASSEMBLE = 1 << 5,
    DO_COARSEN = 1 << 6, // rebuild the multilevel preconditioner
    DO_SOLVE = 1 << 7,
    DO_ADVANCE = 1 << 8, // with DO_FINISH: take the correction as a whole linearised step
    DO_FINISH = 1 << 9,  // reactions and work
    DO_GAUGE = 1 << 10,
    DO_STRESS = 1 << 11,
    DO_EXPLICIT = 1 << 12,
    DO_INDEX = 1 << 13,       // the list of couplings has changed its rows
    DO_CARRY = 1 << 14,       // with DO_MOVE: the carried stresses follow the correction too
    DO_STRIDE = 1 << 15,      // with DO_SOLVE: measure how far the correction would deform the cells
    DO_CHECK = 1 << 16,       // with DO_ADVANCE: find how far the step is from the true one
    DO_CELLS = 1 << 17,       // their forces, energies and tangents
    DO_INSPECT = 1 << 18,     // look at how far the cells have turned
    DO_KEEP = 1 << 19,        // with DO_BEGIN: copy the step's start, for a run that is interrupted
    DO_STRAIN = 1 << 20,      // at the rows, as DO_STRESS
    DO_MEAN_STRESS = 1 << 21, // these two of each cell, with its J
    DO_MEAN_STRAIN = 1 << 22,
    DO_WATCH = 1 << 23,     // with DO_FINISH or DO_EXPLICIT: read the gauges of forces at each step
    DO_SEARCH = 1 << 24,    // look for collisions, and unless they are frozen renew the point constraints
    DO_CONSTRAIN = 1 << 25, // the constraints' forces
    DO_FACES = 1 << 26,     // with DO_SEARCH: renew the face constraints
    DO_EVALUATE = DO_CELLS | DO_ROWS,
};

// How a correction changes the state. The matrix is displacement K + velocity C + acceleration M.
typedef struct {
    double displacement, velocity, acceleration;
    double lag; // see state.lag in arrays.h
} Rates;

// Where a step starts from, before any correction. With s = a + lag, the velocity gains dt `velocity` s, the
// acceleration becomes `acceleration` s + `kept` a, and s becomes `smoothed` s.
typedef struct {
    double velocity, acceleration, kept, smoothed;
    double trend; // under `static`, the velocity is this share of state.trend
} Prediction;

// Which stiffness of the stress an exact tangent has.
typedef struct {
    bool carries;   // that of the carried stresses, and not of the true ones
    bool stands_in; // none: cells give their deformed_hooke, and pressures nothing
    double shift;   // also that of a tension of this share of each point's stress, which makes it definite
    bool wrinkles;  // springs and shells leave out their compression, whatever the shift
} TangentControl;

// What only Newton's method asks for.
typedef struct {
    double pressure_time; // at which the pressures in the matrix are taken
    double least_rhs;     // CG's tolerance is relative to at least this squared norm
    double inflation;     // and to at least this multiple of the right-hand side's
    double share;         // of the last correction, that the trial state has taken
    double
        renewal; // how far DO_SEARCH takes the estimates of the constraints' forces towards what that expects
    TangentControl tangent, solved; // now, and as it was for the last solve
    double
        link_share; // how far DO_SOLVE first takes the links' estimates towards what the last solve expected
} NewtonControl;

typedef struct {
    bool frozen;            // the constraints stay as they are
    bool may_keep_overlaps; // of the faces; see contact/overlaps.h
    bool afresh;            // a search trusts no safe distance
    double tether;          // a stiffness that ties each row to its place, in the matrix alone
} ContactControl;

typedef struct {
    unsigned todo;
    bool iterated;     // Newton's method: exact tangents, and damping by the rate of strain
    bool multilevel;   // else Jacobi
    bool block_jacobi; // else by the diagonal
    bool split;        // the matrix; see linear/entries.h
    bool guesses;      // a step's first solve starts from the last steps' solutions
    bool trapezoidal;  // the step follows Newmark's rule
    int steps;         // of DO_EXPLICIT, from first_step
    int substeps;      // into which those are split, until the next look at the stiffness
    int64_t first_step;
    double time, dt;
    double elapsed; // since the cells' history: dt within a step, and else 0
    double lead;    // forces are extrapolated by the tangent to u + lead v
    Rates rates;
    Prediction prediction;

    double advance;      // the share of the correction that DO_MOVE takes
    double spring_floor; // a share of a spring's stiffness that the matrix has across it too
    NewtonControl newton;
    ContactControl contact;
} Control;

typedef enum { CG_CONVERGED, CG_OUT_OF_ITERATIONS, CG_NEGATIVE_CURVATURE, CG_BROKE_DOWN } CgVerdict;

typedef struct {
    CgVerdict verdict;
    int iterations;
    double residual_square, rhs_square, first_square; // the last is that of the residual at the start
    double slope;                                     // right-hand side . solution
} CgResult;

// Explicit steps report a blow-up as one integer, whose maximum over all rows is the same in any order: the
// earliest step of the call, then the greatest speed, then the least row.
enum { BLOWUP_ROW_BITS = 28, BLOWUP_STEP_SHIFT = 44, MAX_STEPS_PER_CALL = 1 << 19 };

// A cell below this volume ratio is reported. Its code is its lane, plus its ratio in 1024ths times
// LANE_CODES.
#define CRUSHED_J 0.05
#define LANE_CODES 4294967296.0
#define CRUSHED_CODE_TOP (1024 * LANE_CODES)

// Under `dt: auto`, explicit steps look at the cells' stiffness so often, and are split into at most so many.
enum { STEPS_BETWEEN_BOUNDS = 8, MAX_SUBSTEPS = 1024 };

// How the workers of explicit steps agree on contact. Within a call, each only ever grows.
typedef struct {
    unsigned long long acting, deep, unsettled; // the last stamp at which some constraint or vertex was so
    unsigned long long depth;                   // the bits of the worst penetration
    unsigned long long jammed_step, deep_owner; // 0 for none; their numbers are one less
} ContactFlags;

typedef struct {
    CgResult cg;
    CouplingCount wanted; // by the last list that was indexed; beyond the batch's room, the round is void
    bool snapped;         // after DO_FINISH: see settle_links
    ContactFlags contact;
    unsigned long long blowup; // 0 for none
    unsigned long long
        crushed; // the most crushed cell in an explicit step, as CRUSHED_CODE_TOP less its code
    unsigned long long
        substeps; // the count of looks at the stiffness, and in the low 32 bits what the last one asked for
    double totals[TOTAL_COUNT];
    double checked[TOTAL_COUNT]; // after DO_CHECK: the cells' at the step's end, and TOTAL_DEFECT
} Outcome;

#endif
