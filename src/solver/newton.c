// Newton's method for one variant, with its line search, and the cutting of a step that fails.
//
// The first iteration is linearised about the step's start, so that a support's motion spreads through the
// body instead of crushing the cells next to it. The line search looks at the slope of the energy along the
// correction, residual . correction, which exists also where loads have no energy.
#include "solver/stepper.h"
#include <stdio.h>
#include <stdlib.h>

enum { MAX_BACKTRACKS = 12, LEAPS = 4 };

// A trial state is good while the slope there is no further uphill than this share of the first one down.
static const double OVERSHOOT = 0.5;

static void begin_substep(Stepper *stepper, unsigned retry) {
    Newton *newton = &stepper->newton;
    *newton = (Newton){newton->done, newton->size, .leaps = LEAPS};
    *stepper->control = stepper_step_control(stepper, (double)newton->done / STEP_PARTS,
                                             (double)(newton->done + newton->size) / STEP_PARTS);
    stepper->control->todo = DO_BEGIN | retry | DO_EVALUATE | stepper_solve_todo(stepper);
    stepper->awaiting = AWAIT_SOLVE;
}

void newton_start(Stepper *stepper) {
    stepper->newton = (Newton){.size = STEP_PARTS};
    begin_substep(stepper, 0);
}

static void cut_step(Stepper *stepper, Fault fault) {
    if (stepper->newton.size == 1) {
        stepper_keep_solves(stepper);
        stepper->fault = fault;
        stepper->awaiting = AWAIT_NOTHING;
        return;
    }
    stepper->fault = FAULT_NONE;
    stepper->ledger.step_cuts++;
    stepper->newton.size /= 2;
    begin_substep(stepper, DO_RETRY);
}

static void try_share(Stepper *stepper, double share, unsigned predict) {
    Control *control = stepper->control;
    control->todo = DO_MOVE | predict | DO_EVALUATE;
    control->advance = share - stepper->newton.share;
    control->lead = 0;
    control->spring_floor = real_min(control->spring_floor, 1e-6);
    stepper->newton.share = share;
    stepper->awaiting = AWAIT_TRIAL;
}

static void take_solve(Stepper *stepper) {
    Newton *newton = &stepper->newton;
    if ((newton->iteration == 0 && !stepper_check_state(stepper)) || !stepper_count_solve(stepper)) {
        cut_step(stepper, stepper->fault);
        return;
    }
    stepper->ledger.newton_iterations++;
    newton->solve_was_whole = stepper->outcome->cg.verdict == CG_CONVERGED;
    newton->slope = stepper->outcome->cg.slope;
    newton->share = newton->backtracks = 0;
    try_share(stepper, 1, newton->iteration++ == 0 ? DO_PREDICT : 0);
}

static double force_scale(const Stepper *stepper) {
    const double *totals = stepper->outcome->totals;
    return real_max(real_max(totals[TOTAL_EXTERNAL], totals[TOTAL_REACTION]),
                    real_max(totals[TOTAL_INERTIAL], stepper->ledger.force_scale));
}

static bool has_converged(Stepper *stepper) {
    const double *totals = stepper->outcome->totals;
    const SceneSolver *solver = &stepper->variant->scene->solver;
    Newton *newton = &stepper->newton;
    newton->residual = sqrt(totals[TOTAL_RESIDUAL]);
    newton->goal = solver->newton.tolerance * sqrt(force_scale(stepper));
    double rounding = 16 * (solver->precision == PRECISION_F32 ? (double)FLT_EPSILON : DBL_EPSILON);
    double size = real_max(totals[TOTAL_DISPLACEMENT], stepper->ledger.displacement_scale);
    bool settled = newton->solve_was_whole && newton->iteration > 1 &&
                   totals[TOTAL_CORRECTION] <= rounding * rounding * size;
    return newton->residual <= newton->goal || settled;
}

// A whole correction that turns a stiff body also stretches it, far uphill, and the next one mends that. So a
// few may leap past the minimum along their line; after those, the energy has to fall.
static bool accepts_trial(Stepper *stepper) {
    Newton *newton = &stepper->newton;
    if (newton->iteration == 1 || stepper->outcome->totals[TOTAL_SLOPE] >= -OVERSHOOT * newton->slope)
        return true;
    return newton->share == 1 && newton->solve_was_whole && newton->leaps-- > 0;
}

static void backtrack(Stepper *stepper, bool sound) {
    Newton *newton = &stepper->newton;
    if (newton->iteration == 1 || newton->backtracks++ == MAX_BACKTRACKS) {
        cut_step(stepper, sound ? FAULT_NEWTON : stepper->fault);
        return;
    }
    double to_root = sound ? newton->slope / (newton->slope - stepper->outcome->totals[TOTAL_SLOPE]) : 0.5;
    stepper->fault = FAULT_NONE;
    try_share(stepper, newton->share * real_max(to_root, 0.25), 0);
}

static void judge_trial(Stepper *stepper) {
    bool sound = stepper_check_state(stepper);
    if (sound && has_converged(stepper)) {
        stepper->control->todo = DO_FINISH;
        stepper->awaiting = AWAIT_FINISH;
    } else if (!sound || !accepts_trial(stepper)) {
        backtrack(stepper, sound);
    } else if (stepper->newton.iteration >= stepper->variant->scene->solver.newton.max_iterations) {
        cut_step(stepper, FAULT_NEWTON);
    } else {
        stepper->control->todo = stepper_solve_todo(stepper);
        stepper->awaiting = AWAIT_SOLVE;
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
    begin_substep(stepper, 0);
}

void newton_react(Stepper *stepper) {
    if (getenv("NEWTON_TRACE"))
        dprintf(2,
                "step %ld part %d/%d await %d it %d share %g cg %d v%d res %g slope %g -> %g J %g todo %x\n",
                stepper->ledger.step, stepper->newton.done, stepper->newton.size, stepper->awaiting,
                stepper->newton.iteration, stepper->newton.share, stepper->outcome->cg.iterations,
                stepper->outcome->cg.verdict, sqrt(stepper->outcome->totals[TOTAL_RESIDUAL]),
                stepper->outcome->cg.slope, stepper->outcome->totals[TOTAL_SLOPE],
                stepper->outcome->totals[TOTAL_SMALLEST_J], stepper->control->todo);
    if (stepper->awaiting == AWAIT_SOLVE)
        take_solve(stepper);
    else if (stepper->awaiting == AWAIT_TRIAL)
        judge_trial(stepper);
    else
        keep_substep(stepper);
}
