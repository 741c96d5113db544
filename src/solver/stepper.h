// The control flow of one variant's steps. It runs on the host, between rounds of passes: it reads what the
// last round gave, and says in the variant's Control what the next shall do.
#ifndef SINEW_SOLVER_STEPPER_H
#define SINEW_SOLVER_STEPPER_H

#include "kernels/core/batch.h"
#include "model/parameters.h"

// What a variant remembers from step to step. X(type, name): a checkpoint has a record ledger.NAME for each.
#define LEDGER(X) \
    X(int64_t, step) \
    X(int64_t, cg_iterations) \
    X(int64_t, cg_unconverged) \
    X(double, cg_worst_residual) \
    X(int64_t, newton_iterations) \
    X(int64_t, step_cuts) \
    X(int64_t, halvings) /* that the next step starts with. These three: see newton/substep_size.c */ \
    X(int64_t, pause) \
    X(int64_t, next_pause) \
    X(double, smallest_j) \
    X(double, start_energy) \
    X(double, work) \
    X(double, obstacle_work) /* a part of that, by the forces at the steps' ends */ \
    X(double, dissipated) \
    X(double, power) \
    X(double, force_scale) /* this and the next are the largest squared norms so far */ \
    X(double, displacement_scale) \
    X(double, largest_rhs)        /* likewise, of the first residuals of the steps' last solves */ \
    X(double, second_share)       /* the last substep's second correction, over its first */ \
    X(double, third_share)        /* or its third right-hand side, if that is more */ \
    X(int64_t, fresh_iterations)  /* of the first solves since the preconditioner was built */ \
    X(int64_t, fresh_halvings)    /* of their residuals' squares */ \
    X(int64_t, wasted_iterations) /* of later ones, beyond that pace */ \
    X(double, worst_penetration) \
    X(double, peak_energy) /* kinetic and elastic, of an iterated step */ \
    X(double, shift)       /* this and the next are as in TangentControl */ \
    X(int64_t, stands_in) \
    X(double, energy)          /* kinetic and elastic, after the last iterated substep */ \
    X(double, energy_surplus)  /* the energy gained beyond the work, since that was least */ \
    X(int64_t, damped_from)    /* the step from which `newmark` has given way to generalized-alpha, or 0 */ \
    X(int64_t, was_damped)     /* whether the rule has just changed, to damp vibrations */ \
    X(int64_t, unsettled_step) /* the first with a substep whose constraints were frozen unsettled, or 0 */ \
    X(int64_t, passing_look)   /* the step of the last look at whether bodies pass through each other */ \
    X(int64_t, \
      passing_pair) /* 0 until they do, and then 1 + the first times the count of bodies + the second */ \
    X(int64_t, coarse_step) /* the first in which rounding hid the contact forces, or 0 */ \
    X(int64_t, \
      chatter) /* the substeps in a row whose velocity has only flipped, or minus those left to stop that */ \
    X(int64_t, iterated_steps) \
    X(int64_t, far_steps)    /* of those, the ones since the last linearised step that was kept */ \
    X(int64_t, watched_from) /* the step since which the forces' extremes are known */ \
    X(double, peak_kinetic)  /* of the linearised steps, whose defects are shares of this */ \
    X(double, defect_sum) \
    X(double, worst_defect) \
    X(int64_t, worst_defect_step) \
    X(int64_t, substeps)    /* into which explicit steps are split now */ \
    X(double, crushed_cell) /* the codes of the worst cells so far, and their steps */ \
    X(int64_t, crushed_step) \
    X(double, turned_cell) \
    X(int64_t, turned_step) \
    X(double, spun_cell) \
    X(int64_t, spun_step) \
    X(double, energy_scale) /* these three over the history's rows */ \
    X(double, most_gain) \
    X(double, most_loss)

#define LEDGER_MEMBER(type, name) type name;
typedef struct {
    LEDGER(LEDGER_MEMBER)
} Ledger;

// Of the linearised steps that `newton: auto` keeps: the largest defect of one, and of all together.
static const double LARGEST_DEFECT = 0.025, DEFECT_ALLOWANCE = 0.2;

typedef enum {
    FAULT_NONE,
    FAULT_BLOW_UP,
    FAULT_ENERGY,
    FAULT_NOT_FINITE,
    FAULT_INVERTED,
    FAULT_COLLAPSED,
    FAULT_CG,
    FAULT_NEWTON,
    FAULT_UNHELD,
    FAULT_CROSSING,
} Fault;

typedef enum {
    AWAIT_NOTHING,
    AWAIT_EXPLICIT,
    AWAIT_LINEARISED,
    AWAIT_PREDICTION,
    AWAIT_SOLVE,
    AWAIT_TRIAL,
    AWAIT_CONTACTS,
    AWAIT_FINISH
} Awaiting;

// An iterated step is done in substeps that are whole numbers of these parts.
enum { STEP_PARTS = 1024 };

typedef struct {
    bool clear;           // nothing has crossed in this iterate, or is too deep
    double solved_forces; // the norm of the constraints' forces before the last solve
    bool forced;          // they were frozen before they had settled
} NewtonContact;

// The state of Newton's method within a step.
typedef struct {
    int done, size;  // in parts of the step
    Integrator rule; // of this substep
    int iteration;
    int leaps;  // that are left
    int stalls; // iterations since the slope last fell well below its least

    double least_slope;          // of the corrections so far
    double smallest_j;           // of the last iterate
    double last_length;          // of the correction before the present one
    double lengths[3];           // of the first corrections
    double first_rhs, third_rhs; // squared
    double residual, goal;
    double last_residual; // that the present correction is for
    bool assembled;       // whether its matrix was new
    NewtonContact contact;
    // Of the present correction:
    double share, slope; // that the trial state has; of the energy along it, at its start
    int searches;
    double short_of, over[2],
        over_left[2]; // shares that fell short of the least energy, and that overshot it
    bool solve_was_whole, shortened;
    double safe_share;   // beyond which it deforms a cell too far
    int64_t unconverged; // these two count once the substep is kept
    double worst_residual;
    bool wrinkles; // this substep has met an indefinite tangent, where may_wrinkle holds
} Newton;

typedef struct {
    const Variant *variant;
    Control *control;
    const Outcome *outcome;
    int coarse_cost;     // of building the preconditioner, in CG iterations
    double longest_leap; // the squared norm of the longest move of a body that falls towards an obstacle
    Ledger ledger, ledger_at_start; // of the step under way
    bool may_iterate;
    bool kept;        // whether that step has had its DO_KEEP
    bool cells_ready; // they have been evaluated for the next linearised step
    Awaiting awaiting;
    Newton newton;
    Fault fault;
    int culprit; // the row, cell or owner of the fault, where the outcome names one
} Stepper;

#define ADD_IF_BOOKED(name, reduction, domain, books) \
    if ((books)&book) \
        sum += totals[TOTAL_##name];

// `sum` plus the totals that are entered in a book.
static inline double add_booked(double sum, const double *totals, unsigned book) {
    TOTALS(ADD_IF_BOOKED)
    return sum;
}

static inline double mechanical_energy(const double *totals) {
    return add_booked(totals[TOTAL_KINETIC], totals, BOOK_ELASTIC);
}

static inline double epsilon_of(const Stepper *stepper) {
    return stepper->variant->scene->solver.precision == PRECISION_F32 ? (double)FLT_EPSILON : DBL_EPSILON;
}

// The two parts of a cell's code; see CRUSHED_J.
static inline double coded_value(double code) {
    return floor(code / LANE_CODES) / 1024;
}

static inline int coded_lane(double code) {
    return (int)(code - floor(code / LANE_CODES) * LANE_CODES);
}

// Asks for the next step, or for an explicit integrator all steps up to `target`.
void stepper_start(Stepper *stepper, int64_t target);

// Takes a round's outcome. Afterwards the stepper awaits nothing if its steps are done, or it has a fault.
void stepper_react(Stepper *stepper);

// The Control that evaluates the present state, and nothing else.
Control stepper_rest_control(const Stepper *stepper, unsigned todo);

// Sets the Control's flags for the variant's preconditioner.
void stepper_choose_preconditioner(const Stepper *stepper, Control *control);

// The Control of a step's first round. `from` and `to` are shares of the next step.
Control stepper_step_control(const Stepper *stepper, Integrator rule, double from, double to);

// Sets the fault if the evaluated state has a cell with no energy, or forces that are not finite.
bool stepper_check_state(Stepper *stepper);

// Enters the worst cells of an evaluated state, which is that of `step`, in the ledger.
void stepper_note_cells(Stepper *stepper, const double *totals, int64_t step);

// Shared with newton.c.
unsigned stepper_solve_todo(Stepper *stepper);
bool stepper_count_solve(Stepper *stepper); // false if the solve ends the attempt
void stepper_keep_solves(Stepper *stepper);
void stepper_account(Stepper *stepper, double dt);
void newton_start(Stepper *stepper, bool again); // `again` after a linearised attempt
void newton_react(Stepper *stepper);

#endif
