// Explicit steps, the linearised implicit step, and the bookkeeping that iterated steps share with it.
#include "solver/stepper.h"

Control stepper_rest_control(const Stepper *stepper, unsigned todo) {
    double dt = stepper->variant->dt;
    return (Control){todo, .split = stepper->variant->parameters->splits_matrix,
                     .time = (double)stepper->ledger.step * dt, .dt = dt};
}

void stepper_choose_preconditioner(const Stepper *stepper, Control *control) {
    control->multilevel = stepper->variant->parameters->multilevel;
    control->block_jacobi = stepper->variant->parameters->block_jacobi;
}

// Where generalized-alpha relieves `newmark`, vibrations have grown already. At this spectral radius it is
// the most damping form of the method of Hilber, Hughes and Taylor (1977).
static const double RELIEF_RADIUS = 0.5;

// Chung and Hulbert (1993), in the form of Arnold and Bruls (2007), which balances the forces at the step's
// end.
static void set_generalized_alpha(Control *control, double radius) {
    double m = (2 * radius - 1) / (radius + 1), f = radius / (radius + 1);
    double gamma = 0.5 + f - m, beta = (gamma + 0.5) * (gamma + 0.5) / 4, dt = control->dt;
    double smoothed = (gamma - beta - 0.5) / (gamma - beta), per_square = 1 / (beta * dt * dt),
           share = (1 - m) / (1 - f);
    control->rates = (Rates){1, gamma / (beta * dt), share * per_square, (1 - share) * per_square};
    control->prediction = (Prediction){1 - gamma + gamma * smoothed, ((1 - m) * smoothed + m) / (1 - f),
                                       -f / (1 - f), smoothed, 0};
}

// A body that comes to rest without a load has ever smaller right-hand sides, until their products underflow.
// One that is lost in the rounding of earlier ones counts as no smaller than that.
static double least_rhs(const Stepper *stepper) {
    return epsilon_of(stepper) * epsilon_of(stepper) * stepper->ledger.largest_rhs;
}

Control stepper_step_control(const Stepper *stepper, Integrator rule, double from, double to) {
    const SceneSolver *solver = &stepper->variant->scene->solver;
    double dt = (to - from) * stepper->variant->dt, per_time = rule == INTEGRATOR_STATIC    ? 0
                                                               : rule == INTEGRATOR_NEWMARK ? 2 / dt
                                                                                            : 1 / dt;
    Control control = stepper_rest_control(stepper, 0);
    control.iterated = steps_are_iterated(stepper->variant);
    control.trapezoidal = rule == INTEGRATOR_NEWMARK;
    control.guesses = stepper->variant->parameters->guesses;
    control.first_step = stepper->ledger.step;
    control.time = ((double)stepper->ledger.step + to) * stepper->variant->dt;
    control.dt = control.elapsed = control.lead = dt;
    control.rates = (Rates){1, per_time, per_time * per_time, 0};
    control.spring_floor = rule == INTEGRATOR_STATIC ? 1e-6 : 0; // else a slack spring is singular
    control.newton.least_rhs = least_rhs(stepper);
    stepper_choose_preconditioner(stepper, &control);
    if (rule == INTEGRATOR_NEWMARK)
        control.prediction = (Prediction){.acceleration = -1, .smoothed = -1};
    if (rule == INTEGRATOR_GENERALIZED_ALPHA)
        set_generalized_alpha(&control, solver->integrator == rule ? solver->spectral_radius : RELIEF_RADIUS);
    return control;
}

static void note_cell(double code, int64_t step, double *worst, int64_t *worst_step) {
    if (code < *worst) {
        *worst = code;
        *worst_step = step;
    }
}

void stepper_note_cells(Stepper *stepper, const double *totals, int64_t step) {
    Ledger *ledger = &stepper->ledger;
    ledger->smallest_j = real_min(totals[TOTAL_SMALLEST_J], ledger->smallest_j);
    note_cell(totals[TOTAL_CRUSHED_CELL], step, &ledger->crushed_cell, &ledger->crushed_step);
    if (!(stepper->control->todo & DO_INSPECT))
        return;
    note_cell(totals[TOTAL_TURNED_CELL], step, &ledger->turned_cell, &ledger->turned_step);
    note_cell(totals[TOTAL_SPUN_CELL], step, &ledger->spun_cell, &ledger->spun_step);
}

bool stepper_check_state(Stepper *stepper) {
    const double *totals = stepper->outcome->totals;
    bool inverted = isfinite(totals[TOTAL_BAD_CELL]) && totals[TOTAL_SMALLEST_J] <= 0;
    if (inverted)
        stepper->culprit = (int)totals[TOTAL_BAD_CELL];
    bool finite = isfinite(totals[TOTAL_RESIDUAL] + totals[TOTAL_REACTION] + mechanical_energy(totals));
    stepper->fault = inverted ? FAULT_INVERTED : finite ? FAULT_NONE : FAULT_NOT_FINITE;
    return stepper->fault == FAULT_NONE;
}

// The preconditioner is rebuilt once the iterations that it has lost by ageing would have paid for that.
unsigned stepper_solve_todo(Stepper *stepper) {
    Ledger *ledger = &stepper->ledger;
    if (!stepper->variant->parameters->multilevel || ledger->wasted_iterations <= stepper->coarse_cost)
        return DO_ASSEMBLE | DO_SOLVE;
    ledger->fresh_iterations = ledger->fresh_halvings = ledger->wasted_iterations = 0;
    return DO_ASSEMBLE | DO_COARSEN | DO_SOLVE;
}

// Solves go to different tolerances, so what counts is the iterations for each halving of the residual's
// square. The first solves after a build set the pace. Later ones that beat it make up for those that do not.
static void age_preconditioner(Stepper *stepper, const CgResult *cg) {
    Ledger *ledger = &stepper->ledger;
    double fall = cg->first_square / cg->residual_square;
    if (cg->verdict == CG_NEGATIVE_CURVATURE || !isfinite(fall))
        return;
    int64_t halvings = fall > 1 ? ilogb(fall) : 0;
    if (ledger->fresh_iterations < stepper->coarse_cost / 2 || ledger->fresh_halvings == 0) {
        ledger->fresh_iterations += cg->iterations;
        ledger->fresh_halvings += halvings;
        return;
    }
    int64_t usual = halvings * ledger->fresh_iterations * 9 / (8 * ledger->fresh_halvings) + 1,
            wasted = ledger->wasted_iterations + cg->iterations - usual;
    ledger->wasted_iterations = wasted > 0 ? wasted : 0;
}

bool stepper_count_solve(Stepper *stepper) {
    const CgResult *cg = &stepper->outcome->cg;
    stepper->ledger.cg_iterations += cg->iterations;
    age_preconditioner(stepper, cg);
    if (cg->verdict == CG_NEGATIVE_CURVATURE) // Newton's business: the solve was not meant to go on
        return true;
    double residual = cg->rhs_square > 0 ? sqrt(cg->residual_square / cg->rhs_square) : 0;
    if (isfinite(residual))
        stepper->newton.worst_residual = real_max(residual, stepper->newton.worst_residual);
    stepper->newton.unconverged += cg->verdict != CG_CONVERGED;
    bool goes_on =
        stepper->variant->scene->solver.cg.unconverged == UNCONVERGED_CONTINUE && isfinite(residual);
    if (cg->verdict != CG_CONVERGED && !goes_on)
        stepper->fault = FAULT_CG;
    return stepper->fault == FAULT_NONE;
}

void stepper_keep_solves(Stepper *stepper) {
    stepper->ledger.cg_unconverged += stepper->newton.unconverged;
    stepper->ledger.cg_worst_residual =
        real_max(stepper->newton.worst_residual, stepper->ledger.cg_worst_residual);
    stepper->newton.unconverged = 0;
    stepper->newton.worst_residual = 0;
}

void stepper_account(Stepper *stepper, double dt) {
    const double *totals = stepper->outcome->totals;
    Ledger *ledger = &stepper->ledger;
    double power = add_booked(0, totals, BOOK_POWER);
    bool trapezoidal = stepper->control->trapezoidal;
    ledger->dissipated += dt * (is_second_order(stepper->newton.rule) ? (ledger->power + power) / 2 : power);
    ledger->power = power;
    ledger->largest_rhs = real_max(stepper->outcome->cg.first_square, ledger->largest_rhs);
    ledger->work += totals[TOTAL_STEP_WORK];
    ledger->work += trapezoidal ? totals[TOTAL_CLOSING_WORK] // see contact_surplus
                                : (totals[TOTAL_OPENING_WORK] + totals[TOTAL_CLOSING_WORK]) / 2;
    ledger->obstacle_work += totals[TOTAL_CLOSING_WORK];
    ledger->dissipated += totals[TOTAL_CONTACT_LOSS];
    ledger->worst_penetration = real_max(-totals[TOTAL_LEAST_GAP], ledger->worst_penetration);
}

// A linearised attempt adds a third to a step that has to be iterated. So the more have been in a row, the
// more seldom one is made.
static bool skips_attempt(const Stepper *stepper) {
    enum { MOST_APART = 8 };
    int64_t count = stepper->ledger.far_steps;
    return !stepper->variant->scene->solver.newton.linearized && (count & (count - 1)) && count % MOST_APART;
}

static void iterate_far_step(Stepper *stepper, bool attempted) {
    stepper->ledger.far_steps++;
    newton_start(stepper, attempted);
}

void stepper_start(Stepper *stepper, int64_t target) {
    const SceneSolver *solver = &stepper->variant->scene->solver;
    int64_t step = stepper->ledger.step;
    stepper->ledger_at_start = stepper->ledger;
    stepper->kept = false;
    if (stepper->variant->parameters->unheld) {
        stepper->fault = FAULT_UNHELD;
    } else if (integrator_is_explicit(solver->integrator)) {
        int steps = (int)(target - step < MAX_STEPS_PER_CALL ? target - step : MAX_STEPS_PER_CALL);
        *stepper->control = (Control){DO_EXPLICIT, .steps = steps, .substeps = (int)stepper->ledger.substeps,
                                      .first_step = step};
        stepper->awaiting = AWAIT_EXPLICIT;
    } else if (steps_are_iterated(stepper->variant)) {
        newton_start(stepper, false);
    } else if (skips_attempt(stepper)) {
        iterate_far_step(stepper, false);
    } else {
        *stepper->control = stepper_step_control(stepper, INTEGRATOR_IMPLICIT_EULER, 0, 1);
        stepper->control->todo = DO_BEGIN | (stepper->cells_ready ? DO_ROWS : DO_EVALUATE) |
                                 stepper_solve_todo(stepper) | DO_ADVANCE | DO_FINISH | DO_CHECK;
        stepper->cells_ready = false;
        stepper->awaiting = AWAIT_LINEARISED;
    }
}

// Explicit steps do not say in which of them a cell was crushed.
static void note_explicit_cells(Stepper *stepper) {
    Ledger *ledger = &stepper->ledger;
    const Outcome *outcome = stepper->outcome;
    if (outcome->crushed)
        note_cell(CRUSHED_CODE_TOP - (double)outcome->crushed, -1, &ledger->crushed_cell,
                  &ledger->crushed_step);
    if (outcome->substeps)
        ledger->substeps = (int64_t)(outcome->substeps & 0xffffffff);
}

static void end_explicit_steps(Stepper *stepper) {
    note_explicit_cells(stepper);
    const ContactFlags *contact = &stepper->outcome->contact;
    double depth = 0;
    memcpy(&depth, &contact->depth, sizeof depth);
    stepper->ledger.worst_penetration = real_max(depth, stepper->ledger.worst_penetration);
    if (contact->jammed_step) {
        stepper->ledger.step = (int64_t)contact->jammed_step - 1;
        stepper->fault = FAULT_CROSSING;
        stepper->culprit = (int)contact->deep_owner - 1;
        return;
    }
    unsigned long long blowup = stepper->outcome->blowup;
    const int last_row = (1 << BLOWUP_ROW_BITS) - 1;
    stepper->ledger.step +=
        blowup ? MAX_STEPS_PER_CALL - (int)(blowup >> BLOWUP_STEP_SHIFT) : stepper->control->steps;
    stepper->fault = blowup ? FAULT_BLOW_UP : FAULT_NONE;
    stepper->culprit = last_row - (int)(blowup & last_row);
}

// The work of the true residual along a linearised step, over the energy of the motion: the greatest kinetic
// energy so far, and what damping has taken from it.
static double step_defect(Stepper *stepper) {
    const double *checked = stepper->outcome->checked;
    Ledger *ledger = &stepper->ledger;
    double work = fabs(stepper->control->dt * (checked[TOTAL_DEFECT] + checked[TOTAL_LEAD_POWER]));
    double motion = real_max(checked[TOTAL_END_KINETIC], ledger->peak_kinetic) + ledger->dissipated;
    return work == 0 ? 0 : isfinite(work / motion) ? work / motion : (double)INFINITY;
}

// Small defects add up, so once the run has spent its allowance, only far smaller ones pass.
static bool is_far_off(const Stepper *stepper, double defect) {
    return defect >
           (stepper->ledger.defect_sum + defect > DEFECT_ALLOWANCE ? LARGEST_DEFECT / 100 : LARGEST_DEFECT);
}

static void keep_linearised_step(Stepper *stepper, double defect) {
    Ledger *ledger = &stepper->ledger;
    stepper->newton.rule = INTEGRATOR_IMPLICIT_EULER;
    stepper_account(stepper, stepper->control->dt);
    stepper_note_cells(stepper, stepper->outcome->checked, ++ledger->step);
    ledger->peak_kinetic = real_max(stepper->outcome->checked[TOTAL_END_KINETIC], ledger->peak_kinetic);
    ledger->defect_sum += defect;
    ledger->far_steps = ledger->halvings = 0; // the hard steps are over
    if (defect > ledger->worst_defect) {
        ledger->worst_defect = defect;
        ledger->worst_defect_step = ledger->step;
    }
    const Parameters *p = stepper->variant->parameters;
    stepper->cells_ready =
        !p->supports_move && !p->tissue.active && !p->tissue.history_reals && !p->shells.sections;
}

static void judge_linearised_step(Stepper *stepper) {
    bool solved = stepper_check_state(stepper) && stepper_count_solve(stepper);
    bool indefinite = solved && stepper->outcome->cg.verdict == CG_NEGATIVE_CURVATURE;
    double defect = step_defect(stepper);
    if (solved && stepper->may_iterate &&
        (indefinite || (!stepper->variant->scene->solver.newton.linearized && is_far_off(stepper, defect)))) {
        iterate_far_step(stepper, true);
        return;
    }
    stepper_keep_solves(stepper);
    if (solved && (indefinite || isfinite(stepper->outcome->totals[TOTAL_BAD_ROW])))
        stepper->fault = indefinite ? FAULT_CG : FAULT_NOT_FINITE;
    if (stepper->fault == FAULT_NONE)
        keep_linearised_step(stepper, defect);
    stepper->awaiting = AWAIT_NOTHING;
}

void stepper_react(Stepper *stepper) {
    if (stepper->awaiting == AWAIT_EXPLICIT) {
        end_explicit_steps(stepper);
        stepper->awaiting = AWAIT_NOTHING;
    } else if (stepper->awaiting == AWAIT_LINEARISED) {
        judge_linearised_step(stepper);
    } else {
        newton_react(stepper);
    }
}
