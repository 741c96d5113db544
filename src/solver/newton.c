// Newton's method for one variant, and the cutting of a step that fails.
//
// The first iteration is linearised about the step's start, so that a support's motion spreads through the
// body instead of crushing the cells next to it. The line search looks at the slope of the energy along the
// correction, residual . correction, which exists also where loads have no energy.
#include "solver/stepper.h"

#include <limits.h>

enum { MAX_SEARCHES = 16, LEAPS = 3 };

// A trial state is good while the slope there is between these shares of the one at the start.
static const double OVERSHOT = -0.5, SHORT = 0.7;

static const double CRUSHED_J = 0.2;

// A static support that turned further in one substep might take the body round the short way.
static const double MAX_DEGREES = 30;

static const SceneSolver *solver_of(const Stepper *stepper) {
    return &stepper->variant->scene->solver;
}

static bool is_static(const Stepper *stepper) {
    return solver_of(stepper)->integrator == INTEGRATOR_STATIC;
}

typedef struct {
    bool moves;
    double degrees; // the most that one turns
} Drive;

// What the supports do in the substep that the control describes.
static Drive support_drive(const Stepper *stepper) {
    const Parameters *p = stepper->variant->parameters;
    const Control *control = stepper->control;
    Drive drive = {false, 0};
    for (size_t i = 0; i < p->motions.count; i++) {
        const Motion *motion = &p->motions.items[i];
        double change = curve_at(motion->curve, p->curves.items, control->time).factor -
                        curve_at(motion->curve, p->curves.items, control->time - control->dt).factor;
        drive.moves |= change != 0;
        drive.degrees = real_max(fabs(change * motion->degrees), drive.degrees);
    }
    return drive;
}

// `origin` says which state it starts from: DO_BEGIN, that with DO_RETRY, or 0 for the trial state.
static void begin_substep(Stepper *stepper, unsigned origin, bool definite) {
    Newton *newton = &stepper->newton;
    Control *control = stepper->control;
    *newton = (Newton){newton->done, newton->size, .leaps = LEAPS, .least_slope = INFINITY};
    for (;; newton->size /= 2) {
        *control = stepper_step_control(stepper, (double)newton->done / STEP_PARTS,
                                        (double)(newton->done + newton->size) / STEP_PARTS);
        if (!is_static(stepper) || newton->size == 1 || support_drive(stepper).degrees <= MAX_DEGREES)
            break;
    }
    control->iterated = true;
    control->newton.definite = definite;
    control->newton.pressure_time = control->time - control->dt; // what the stress at the start balances
    control->todo = origin | DO_EVALUATE | stepper_solve_todo(stepper);
    stepper->awaiting = AWAIT_SOLVE;
}

void newton_start(Stepper *stepper, bool again) {
    stepper->newton = (Newton){.size = STEP_PARTS};
    begin_substep(stepper, again ? DO_BEGIN | DO_RETRY : DO_BEGIN, again);
}

static void give_up(Stepper *stepper, Fault fault) {
    stepper_keep_solves(stepper);
    stepper->fault = fault;
    stepper->awaiting = AWAIT_NOTHING;
}

static void cut_step(Stepper *stepper, Fault fault, unsigned origin) {
    if (stepper->newton.size == 1) {
        give_up(stepper, fault);
        return;
    }
    stepper->fault = FAULT_NONE;
    stepper->ledger.step_cuts++;
    stepper->ledger.wasted_iterations = INT32_MAX; // the preconditioner may stem from a wild trial state
    stepper->newton.size /= 2;
    begin_substep(stepper, origin, false);
}

static void try_share(Stepper *stepper, double share, unsigned predict) {
    Newton *newton = &stepper->newton;
    Control *control = stepper->control;
    control->todo = DO_MOVE | predict | DO_EVALUATE;
    control->advance = share - newton->share;
    control->lead = control->spring_floor = 0;
    control->newton = (NewtonControl){.backtracks = newton->share != 0,
                                      .intended = share <= 1 && newton->trusted,
                                      .definite = newton->definite};
    newton->share = share;
    stepper->awaiting = AWAIT_TRIAL;
}

// With a follower pressure the tangent is not quite exact, since CG needs it symmetric: it may have negative
// curvature, or the iterates may circle. The definite one does well there, as it leaves out two parts that
// nearly cancel: the stiffness of the pressure, and that of the stress. It gives way again when it is slow.
static void choose_tangent(Newton *newton, const CgResult *cg, bool has_follower) {
    bool gains = cg->verdict == CG_CONVERGED && cg->slope < newton->least_slope / 4;
    if (gains) {
        newton->least_slope = cg->slope;
        newton->leaps = LEAPS;
    }
    newton->stalls = gains ? 0 : newton->stalls + 1;
    int patience = !newton->definite ? (has_follower ? 2 : INT_MAX) : has_follower ? 8 : 2;
    // A thin body in tension is far stiffer than the definite tangent, which only a follower pressure calls
    // for.
    bool gives_way = cg->verdict == CG_NEGATIVE_CURVATURE && has_follower;
    bool definite = gives_way || newton->definite != (newton->stalls >= patience);
    newton->stalls = definite == newton->definite ? newton->stalls : 0;
    newton->definite = definite;
}

static void take_solve(Stepper *stepper) {
    Newton *newton = &stepper->newton;
    const CgResult *cg = &stepper->outcome->cg;
    bool first = newton->iteration == 0;
    if ((first && !stepper_check_state(stepper)) || !stepper_count_solve(stepper)) {
        bool at_outset =
            stepper->ledger.newton_iterations == 0; // then a cut would meet the same static matrix
        if (at_outset && is_static(stepper) && stepper->fault == FAULT_CG)
            give_up(stepper, FAULT_CG);
        else
            cut_step(stepper, stepper->fault, DO_BEGIN | DO_RETRY);
        return;
    }
    bool negative = cg->verdict == CG_NEGATIVE_CURVATURE;
    if (negative && first && !stepper->control->newton.definite) { // the prediction needs a whole solve
        stepper->control->newton.definite = true;
        stepper->control->todo = DO_EVALUATE | stepper_solve_todo(stepper);
        return;
    }
    stepper->ledger.newton_iterations++;
    newton->iteration++;
    if (first)
        newton->first_rhs = cg->rhs_square;
    else
        choose_tangent(newton, cg, stepper->variant->parameters->has_follower);
    newton->solve_was_whole = cg->verdict == CG_CONVERGED;
    newton->trusted = newton->solve_was_whole && stepper->outcome->totals[TOTAL_SMALLEST_J] > CRUSHED_J;
    newton->slope = cg->slope;
    newton->share = newton->searches = 0;
    newton->shortened = false;
    try_share(stepper, 1, first ? DO_PREDICT : 0);
}

static double force_scale(const Stepper *stepper) {
    const double *totals = stepper->outcome->totals;
    return real_max(real_max(totals[TOTAL_EXTERNAL], totals[TOTAL_REACTION]),
                    real_max(totals[TOTAL_INERTIAL], stepper->ledger.force_scale));
}

static bool has_converged(Stepper *stepper) {
    const double *totals = stepper->outcome->totals;
    const SceneSolver *solver = solver_of(stepper);
    Newton *newton = &stepper->newton;
    newton->residual = sqrt(totals[TOTAL_RESIDUAL]);
    newton->goal = solver->newton.tolerance * sqrt(force_scale(stepper));
    double rounding = 16 * (solver->precision == PRECISION_F32 ? (double)FLT_EPSILON : DBL_EPSILON);
    double size = real_max(totals[TOTAL_DISPLACEMENT], stepper->ledger.displacement_scale);
    bool settled = newton->solve_was_whole && newton->iteration > 1 &&
                   totals[TOTAL_CORRECTION] <= rounding * rounding * size;
    return newton->residual <= newton->goal || settled;
}

// The slope at the trial state over that at the start of the correction: positive while it falls short.
static double slope_left(const Stepper *stepper) {
    return stepper->newton.slope > 0 ? stepper->outcome->totals[TOTAL_SLOPE] / stepper->newton.slope : 0;
}

// A correction that turns a stiff body also stretches it, far uphill, and the next one mends that. So
// corrections may leap past the minimum along their line while they keep getting smaller, and crush no cell.
static bool may_leap(const Stepper *stepper) {
    const Newton *newton = &stepper->newton;
    return newton->trusted && newton->leaps > 0 && newton->share <= 1 &&
           stepper->outcome->totals[TOTAL_SMALLEST_J] > CRUSHED_J;
}

// The share of the correction to try next: the present one if that is good, or 0 to give up.
static double search_line(Stepper *stepper, bool sound) {
    Newton *newton = &stepper->newton;
    bool first = newton->iteration == 1, tired = newton->searches++ == MAX_SEARCHES;
    double share = newton->share, left = sound ? slope_left(stepper) : -1;
    // Less of a first correction is like less of the load, unless the supports drive the step.
    bool driven = first && newton->size > 1 && support_drive(stepper).moves;
    if (driven && newton->trusted && stepper->outcome->totals[TOTAL_SMALLEST_J] < CRUSHED_J / 2)
        return 0;
    if (left > SHORT && !first && !newton->shortened && !tired)
        return 2 * share;
    if (!(left < OVERSHOT))
        return share;
    double longest = driven ? 1 : sqrt(stepper->longest_leap / stepper->outcome->totals[TOTAL_CORRECTION]);
    bool leaps = sound && may_leap(stepper);
    if (leaps && share <= longest) {
        newton->leaps--;
        return share;
    }
    if (tired || driven)
        return 0;
    newton->shortened = true;
    double least = share > 1 ? 0.5 : left < -100 ? 0.1 : 0.25;
    return leaps ? longest : real_min(longest, share * real_max(1 / (1 - left), least));
}

static void ask_for_solve(Stepper *stepper) {
    Newton *newton = &stepper->newton;
    Control *control = stepper->control;
    // Compressed springs count as having no stiffness across them, until corrections fall short for it.
    newton->exact_springs |= newton->iteration > 1 && (newton->share > 1 || slope_left(stepper) > 0.3);
    control->spring_floor = newton->exact_springs && !newton->definite ? -1e6 : is_static(stepper) ? 1e-6 : 0;
    // Later solves only refine the substep's increment, whose right-hand side was the first one's. They still
    // go well below what Newton's method needs.
    double enough = newton->goal / 10 / solver_of(stepper)->cg.tolerance;
    control->newton.least_rhs = real_min(enough * enough, newton->first_rhs);
    control->newton.pressure_time = control->time;
    control->todo = stepper_solve_todo(stepper);
    stepper->awaiting = AWAIT_SOLVE;
}

// Hanging springs, and cells that start out crushed, are no easier under less load. There the state that has
// been reached is a better start for the shorter substep than the one that this substep had.
static unsigned origin_after_slow_progress(const Stepper *stepper) {
    double smallest_j = stepper->ledger.smallest_j;
    bool whatever_the_load = isinf(smallest_j) || smallest_j < CRUSHED_J;
    return is_static(stepper) && whatever_the_load && !support_drive(stepper).moves ? 0 : DO_BEGIN | DO_RETRY;
}

static void judge_trial(Stepper *stepper) {
    bool sound = stepper_check_state(stepper);
    if (sound && has_converged(stepper)) {
        bool true_forces = !stepper->control->newton.intended;
        stepper->control->newton.intended = false;
        stepper->control->todo = true_forces ? DO_FINISH : DO_EVALUATE;
        stepper->awaiting = true_forces ? AWAIT_FINISH : AWAIT_TRIAL;
        return;
    }
    double share = search_line(stepper, sound);
    if (share == 0) {
        cut_step(stepper, sound ? FAULT_NEWTON : stepper->fault, DO_BEGIN | DO_RETRY);
    } else if (share != stepper->newton.share) {
        stepper->fault = FAULT_NONE;
        try_share(stepper, share, 0);
    } else if (stepper->newton.iteration >= solver_of(stepper)->newton.max_iterations) {
        cut_step(stepper, FAULT_NEWTON, origin_after_slow_progress(stepper));
    } else {
        ask_for_solve(stepper);
    }
}

static void keep_substep(Stepper *stepper) {
    Newton *newton = &stepper->newton;
    Ledger *ledger = &stepper->ledger;
    stepper_keep_solves(stepper);
    stepper_account(stepper, stepper->control->dt);
    ledger->force_scale = force_scale(stepper);
    ledger->displacement_scale =
        real_max(stepper->outcome->totals[TOTAL_DISPLACEMENT], ledger->displacement_scale);
    newton->done += newton->size;
    if (newton->done == STEP_PARTS) {
        ledger->step++;
        stepper->awaiting = AWAIT_NOTHING;
        return;
    }
    if (newton->done % (2 * newton->size) == 0)
        newton->size *= 2;
    begin_substep(stepper, DO_BEGIN, false);
}

void newton_react(Stepper *stepper) {
    if (stepper->awaiting == AWAIT_SOLVE)
        take_solve(stepper);
    else if (stepper->awaiting == AWAIT_TRIAL)
        judge_trial(stepper);
    else
        keep_substep(stepper);
}
