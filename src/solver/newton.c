// Newton's method for one variant, and the cutting of a step that fails.
//
// The first iteration is linearised about the step's start, so that a support's motion spreads through the
// body instead of crushing the cells next to it. The line search looks at the slope of the energy along the
// correction, residual . correction, which exists also where loads have no energy.
#include "solver/stepper.h"

#include <limits.h>
#include <stdio.h>  //TRACE
#include <stdlib.h> //TRACE
#define TRACE(...) (getenv("TRACE") ? fprintf(stderr, __VA_ARGS__) : 0)

enum { MAX_SEARCHES = 16, LEAPS = 3 };

// A trial state is good while the slope there is between these shares of the one at the start.
static const double OVERSHOT = -0.5, SHORT = 0.7;

static const double CRUSHED_J = 0.2;

// A static support that turned further in one substep might take the body round the short way, and
// an obstacle's way would be far from the straight line that is searched for contacts.
static const double MAX_DEGREES = 30;

static const SceneSolver *solver_of(const Stepper *stepper) {
    return &stepper->variant->scene->solver;
}

static bool is_static(const Stepper *stepper) {
    return solver_of(stepper)->integrator == INTEGRATOR_STATIC;
}

static bool has_obstacles(const Stepper *stepper) {
    return stepper->variant->scene->obstacle_count > 0;
}

typedef struct {
    bool moves;
    double degrees; // the most that an obstacle or a static support turns
} Drive;

static void add_drive(Drive *drive, const Stepper *stepper, const Motion *motion, bool is_support) {
    const CurvePoint *table = stepper->variant->parameters->curves.items;
    const Control *control = stepper->control;
    double change = curve_at(motion->curve, table, control->time).factor -
                    curve_at(motion->curve, table, control->time - control->dt).factor;
    drive->moves |= change != 0;
    if (!is_support || is_static(stepper))
        drive->degrees = real_max(fabs(change * motion->degrees), drive->degrees);
}

// What the supports and the obstacles do in the substep that the control describes.
static Drive drive_of(const Stepper *stepper) {
    const Parameters *p = stepper->variant->parameters;
    Drive drive = {false, 0};
    for (size_t i = 0; i < p->motions.count; i++)
        add_drive(&drive, stepper, &p->motions.items[i], true);
    for (size_t i = 0; i < p->obstacles.count; i++)
        add_drive(&drive, stepper, &p->obstacles.items[i].motion, false);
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
        if (newton->size == 1 || drive_of(stepper).degrees <= MAX_DEGREES)
            break;
    }
    control->iterated = true;
    control->newton.definite = definite;
    control->newton.pressure_time = control->time - control->dt; // what the stress at the start balances
    control->todo =
        origin | (has_obstacles(stepper) ? DO_DETECT : 0) | DO_EVALUATE | stepper_solve_todo(stepper);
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
    TRACE("CUT %d step %ld\n", fault, (long)stepper->ledger.step);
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
    bool driven = first && newton->size > 1 && drive_of(stepper).moves;
    if (driven && newton->trusted && stepper->outcome->totals[TOTAL_SMALLEST_J] < CRUSHED_J / 2)
        return 0;
    double longest = sqrt(stepper->longest_leap / stepper->outcome->totals[TOTAL_CORRECTION]);
    bool may_fall = stepper->variant->parameters->settings.tether > 0;
    if (may_fall && share > longest) {
        newton->shortened = true;
        return longest;
    }
    if (left > SHORT && !first && !newton->shortened && !tired)
        return 2 * share;
    if (!(left < OVERSHOT))
        return share;
    longest = driven               ? 1
              : stepper->has_cells ? longest
                                   : (double)INFINITY; // springs come back from any distance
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
    return is_static(stepper) && whatever_the_load && !drive_of(stepper).moves ? 0 : DO_BEGIN | DO_RETRY;
}

// A converged state is finished only with the cells' true forces. `again` is what judges those.
static void finish(Stepper *stepper, Awaiting again) {
    bool true_forces = !stepper->control->newton.intended;
    stepper->control->newton.intended = false;
    stepper->control->todo = true_forces ? DO_FINISH : DO_EVALUATE;
    stepper->awaiting = true_forces ? AWAIT_FINISH : again;
}

static void iterate_again(Stepper *stepper, unsigned also) {
    if (stepper->newton.iteration >= solver_of(stepper)->newton.max_iterations) {
        cut_step(stepper, FAULT_NEWTON, origin_after_slow_progress(stepper));
        return;
    }
    ask_for_solve(stepper);
    stepper->control->todo |= also;
}

// The first iterates renew all contacts. Later the slack grows, which ends any circling between two planes.
static void ask_for_contacts(Stepper *stepper) {
    enum { EXACT_ITERATIONS = 2, STRICT_ITERATIONS = 8 };
    int iteration = stepper->newton.iteration, late = iteration - STRICT_ITERATIONS;
    double slack = iteration <= EXACT_ITERATIONS ? 0 : late < 0 ? 1 : real_min(1 + late * late / 4.0, 64);
    stepper->control->contact = (ContactControl){slack, stepper->newton.cleared};
    stepper->control->todo = DO_DETECT;
    stepper->awaiting = AWAIT_CONTACTS;
}

static void judge_contacts(Stepper *stepper) {
    enum { MAX_JAMS = 12 };
    Newton *newton = &stepper->newton;
    double deep_site = stepper->outcome->totals[TOTAL_DEEP_SITE];
    bool clear = isinf(deep_site), balanced = stepper_check_state(stepper) && has_converged(stepper);
    TRACE("  it %d cg %d v%d share %g res %.3g goal %.3g gap %.3g deep %g\n", newton->iteration,
          stepper->outcome->cg.iterations, stepper->outcome->cg.verdict, newton->share, newton->residual,
          newton->goal, stepper->outcome->totals[TOTAL_LEAST_GAP], deep_site);
    newton->jams = clear ? 0 : newton->jams + balanced;
    newton->cleared |= clear;
    stepper->culprit = clear || stepper->fault != FAULT_NONE ? stepper->culprit : (int)deep_site;
    if (stepper->fault != FAULT_NONE || newton->jams == MAX_JAMS)
        cut_step(stepper, stepper->fault != FAULT_NONE ? stepper->fault : FAULT_JAMMED, DO_BEGIN | DO_RETRY);
    else if (balanced && clear)
        finish(stepper, AWAIT_CONTACTS);
    else
        iterate_again(stepper, clear ? DO_MARK : 0);
}

static void judge_trial(Stepper *stepper) {
    Newton *newton = &stepper->newton;
    bool sound = stepper_check_state(stepper), converged = sound && has_converged(stepper);
    double share = converged ? newton->share : search_line(stepper, sound);
    TRACE("    trial share %g res %.3g left %.3g J %.3g\n", newton->share, newton->residual,
          slope_left(stepper), stepper->outcome->totals[TOTAL_SMALLEST_J]);
    if (share == 0) {
        cut_step(stepper, sound ? FAULT_NEWTON : stepper->fault, DO_BEGIN | DO_RETRY);
        return;
    }
    if (share != newton->share) {
        stepper->fault = FAULT_NONE;
        try_share(stepper, share, 0);
        return;
    }
    // Compressed springs count as having no stiffness across them, until corrections fall short for it.
    newton->exact_springs |= !converged && newton->iteration > 1 && (share > 1 || slope_left(stepper) > 0.3);
    if (has_obstacles(stepper))
        ask_for_contacts(stepper);
    else if (converged)
        finish(stepper, AWAIT_TRIAL);
    else
        iterate_again(stepper, 0);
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
    else if (stepper->awaiting == AWAIT_CONTACTS)
        judge_contacts(stepper);
    else
        keep_substep(stepper);
}
