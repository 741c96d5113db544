// Newton's method for one variant, and the cutting of a step that fails.
//
// The first iteration is linearised about the step's start, so that a support's motion spreads through the
// body instead of crushing the cells next to it.
#include "solver/newton/newton.h"

#include "scene/keys/rules.h"

// A support that turned further in one substep might take the body round the short way, and
// an obstacle's way would be far from the straight line that is searched for contacts.
static const double MAX_DEGREES = 30;

// The shift that makes the tangent definite grows and falls by this factor, between these bounds.
static const double SHIFT_FACTOR = 4, LEAST_SHIFT = 1.0 / 256, MOST_SHIFT = 1024;

// The volume ratio of a cell that has no volume left to speak of.
static const double COLLAPSED_J = 1e-3;

static unsigned solve_todo(Stepper *stepper) {
    return stepper_solve_todo(stepper) | DO_STRIDE;
}

static TangentControl tangent_of(const Stepper *stepper, bool carries) {
    return (TangentControl){carries, stepper->ledger.stands_in, stepper->ledger.shift,
                            stepper->newton.wrinkles && may_wrinkle(stepper)};
}

static Integrator usual_rule(const Stepper *stepper) {
    if (stepper->ledger.chatter < 0)
        return INTEGRATOR_IMPLICIT_EULER;
    return stepper->ledger.damped_from || links_need_damping(stepper->variant)
               ? INTEGRATOR_GENERALIZED_ALPHA
               : solver_of(stepper)->integrator;
}

// A tool that goes on pressing finds the surface giving way as it did, and so closes only the constraints
// that it needs. A fall is no trend, and no solve would take it back.
static double trend_share(const Stepper *stepper) {
    Drive drive = drive_of(stepper);
    return is_static(stepper) && drive.moves && !may_fall(stepper) ? drive.steadiness : 0;
}

// With `again`, from where the last one began.
static void begin_substep(Stepper *stepper, Integrator rule, bool again) {
    Newton *newton = &stepper->newton;
    Control *control = stepper->control;
    *newton = (Newton){newton->done, newton->size, rule, .leaps = LEAPS, .least_slope = INFINITY};
    for (;; newton->size /= 2) {
        *control = stepper_step_control(stepper, rule, (double)newton->done / STEP_PARTS,
                                        (double)(newton->done + newton->size) / STEP_PARTS);
        if (newton->size == 1 || drive_of(stepper).degrees <= MAX_DEGREES)
            break;
    }
    if (rule == INTEGRATOR_GENERALIZED_ALPHA && stepper->ledger.was_damped)
        control->prediction = (Prediction){0}; // the acceleration is the vibrations'
    control->prediction.trend = again ? 0 : trend_share(stepper);
    control->iterated = true;
    control->newton.tangent = tangent_of(stepper, false);
    control->newton.inflation = inflation_for(stepper, 0);
    control->newton.pressure_time = control->time - control->dt; // what the stress at the start balances
    control->todo = DO_BEGIN | (again ? DO_RETRY : 0) | (stepper->kept ? 0 : DO_KEEP) | DO_EVALUATE |
                    (has_contact(stepper) ? DO_RENEW : solve_todo(stepper));
    stepper->awaiting = has_contact(stepper) ? AWAIT_PREDICTION : AWAIT_SOLVE;
}

void newton_start(Stepper *stepper, bool again) {
    stepper->newton = (Newton){.size = first_substep_size(stepper)};
    begin_substep(stepper, usual_rule(stepper), again);
}

static void give_up(Stepper *stepper, Fault fault) {
    stepper_keep_solves(stepper);
    stepper->fault = fault;
    stepper->awaiting = AWAIT_NOTHING;
}

static void cut_step(Stepper *stepper, Fault fault) {
    if (stepper->newton.size == 1) {
        give_up(stepper, fault);
        return;
    }
    stepper->fault = FAULT_NONE;
    stepper->ledger.step_cuts++;
    stepper->ledger.wasted_iterations = INT32_MAX; // the preconditioner may stem from a wild trial state
    stepper->ledger.shift = 0;
    stepper->newton.size /= 2;
    begin_substep(stepper, stepper->newton.rule, true);
}

static bool turns_too_far(const Stepper *stepper) {
    return stepper->newton.size > 1 && -stepper->outcome->totals[TOTAL_FREE_TURN] * 180 / M_PI > MAX_DEGREES;
}

static void judge_prediction(Stepper *stepper) {
    if (turns_too_far(stepper)) {
        stepper->newton.size /= 2;
        begin_substep(stepper, stepper->newton.rule, true);
        return;
    }
    constraints_plan_solve(stepper);
    stepper->control->todo = solve_todo(stepper);
    stepper->awaiting = AWAIT_SOLVE;
}

// `todo` is what a correction's first trial does besides.
static void try_share(Stepper *stepper, double share, unsigned todo) {
    Newton *newton = &stepper->newton;
    Control *control = stepper->control;
    control->todo = DO_MOVE | todo | DO_CONSTRAIN | DO_EVALUATE;
    control->advance = share - newton->share;
    control->lead = 0;
    control->newton.solved = control->newton.tangent;
    control->newton.tangent = tangent_of(stepper, true);
    newton->share = share;
    stepper->awaiting = AWAIT_TRIAL;
}

// A pressure on a patch with a free rim has no energy, and CG can take only the symmetric part of its
// stiffness. Where that is indefinite, or the iterates circle, they do better without it and without the
// stiffness of the stress, since the two nearly cancel. An inflated membrane needs both. So under a pressure
// they are left out and put back in turn, whenever progress stalls.
static void swap_tangents(Stepper *stepper) {
    stepper->ledger.stands_in = !stepper->ledger.stands_in;
    stepper->newton.stalls = 0;
}

static void watch_progress(Stepper *stepper, double slope) {
    Newton *newton = &stepper->newton;
    if (slope < newton->least_slope / 4) {
        newton->least_slope = slope;
        newton->leaps = LEAPS;
        newton->stalls = 0;
    } else if (stepper->variant->parameters->has_follower &&
               ++newton->stalls == (stepper->ledger.stands_in ? 8 : 2)) {
        swap_tangents(stepper);
    }
}

// After negative curvature; false if nothing is left to try. A larger shift also shortens the correction, as
// in the method of Levenberg and Marquardt.
static bool solve_again(Stepper *stepper) {
    Ledger *ledger = &stepper->ledger;
    if (ledger->shift >= MOST_SHIFT)
        return false;
    if (!stepper->newton.wrinkles && may_wrinkle(stepper))
        stepper->newton.wrinkles = true;
    else if (stepper->variant->parameters->has_follower && !ledger->stands_in)
        swap_tangents(stepper);
    else
        ledger->shift = real_max(SHIFT_FACTOR * ledger->shift, LEAST_SHIFT);
    stepper->control->newton.tangent = tangent_of(stepper, stepper->control->newton.tangent.carries);
    // The estimates have been renewed for this solve.
    stepper->control->newton.link_share = stepper->control->newton.share = 0;
    stepper->control->todo = DO_EVALUATE | solve_todo(stepper);
    return true;
}

static double safe_share(const Stepper *stepper) {
    const double *totals = stepper->outcome->totals;
    double of_shells =
        stepper->variant->parameters->shells.sections ? totals[TOTAL_SHELL_SHARE] : (double)INFINITY;
    return sqrt(real_min(of_shells, totals[TOTAL_SAFE_SHARE]));
}

static void take_correction(Stepper *stepper) {
    Newton *newton = &stepper->newton;
    Ledger *ledger = &stepper->ledger;
    const CgResult *cg = &stepper->outcome->cg;
    bool first = newton->iteration++ == 0;
    ledger->newton_iterations++;
    ledger->shift = ledger->shift > LEAST_SHIFT ? ledger->shift / SHIFT_FACTOR : 0;
    if (first)
        newton->first_rhs = cg->rhs_square / real_max(stepper->control->newton.inflation, 1);
    else
        watch_progress(stepper, cg->slope);
    if (newton->iteration == 3)
        newton->third_rhs = cg->first_square;
    newton->assembled = stepper->control->todo & DO_ASSEMBLE;
    newton->last_residual = sqrt(cg->first_square);
    newton->solve_was_whole = cg->verdict == CG_CONVERGED;
    newton->smallest_j = stepper->outcome->totals[TOTAL_SMALLEST_J];
    newton->safe_share = safe_share(stepper);
    newton->last_length = first ? (double)INFINITY : sqrt(stepper->outcome->totals[TOTAL_CORRECTION]);
    newton->slope = cg->slope;
    newton->share = newton->searches = 0;
    newton->short_of = newton->over[0] = newton->over[1] = 0;
    newton->shortened = false;
    try_share(stepper, first_share(stepper), DO_CARRY | (first ? DO_PREDICT : 0));
}

static void take_solve(Stepper *stepper) {
    bool solved =
        (stepper->newton.iteration > 0 || stepper_check_state(stepper)) && stepper_count_solve(stepper);
    bool indefinite = solved && stepper->outcome->cg.verdict == CG_NEGATIVE_CURVATURE;
    if (indefinite && solve_again(stepper))
        return;
    // At the outset, a cut would meet the same static matrix.
    bool hopeless = stepper->ledger.newton_iterations == 0 && is_static(stepper) && !has_contact(stepper);
    if (solved && !indefinite)
        take_correction(stepper);
    else if (hopeless && (indefinite || stepper->fault == FAULT_CG))
        give_up(stepper, FAULT_CG);
    else
        cut_step(stepper, indefinite ? FAULT_CG : stepper->fault);
}

static double force_scale(const Stepper *stepper) {
    const double *totals = stepper->outcome->totals;
    return real_max(real_max(totals[TOTAL_EXTERNAL], totals[TOTAL_REACTION]),
                    real_max(totals[TOTAL_INERTIAL], stepper->ledger.force_scale));
}

static double rounding_of(const Stepper *stepper) {
    return 16 * epsilon_of(stepper);
}

bool rounding_hides(const Stepper *stepper, double residual) {
    return residual <= rounding_of(stepper) * sqrt(stepper->outcome->totals[TOTAL_ROUNDING]);
}

// Whether rounding leaves no better state to find. It hides the residual of a stiff body while a soft motion
// may still be far from its end, so the corrections must have become small too, and have stopped shrinking.
// Gaps to obstacles come from positions, whose rounding goes by the body's size.
static bool is_at_floor(const Stepper *stepper) {
    const double *totals = stepper->outcome->totals;
    const SceneSolver *solver = solver_of(stepper);
    double length = sqrt(totals[TOTAL_CORRECTION]),
           size = sqrt(real_max(totals[TOTAL_DISPLACEMENT], stepper->ledger.displacement_scale));
    bool hidden = rounding_hides(stepper, stepper->newton.residual);
    bool stalled = length <= default_newton_tolerance(solver->precision) * size &&
                   length > stepper->newton.last_length / 2;
    bool ran_off = stepper->variant->parameters->free_motion &&
                   size > 1e3 * sqrt(stepper->longest_leap); // along a motion that nothing resists
    return !ran_off &&
           ((hidden && stalled) ||
            length <= real_max(rounding_of(stepper) * size, 16 * DBL_EPSILON * sqrt(stepper->longest_leap)));
}

static bool has_converged(Stepper *stepper) {
    Newton *newton = &stepper->newton;
    newton->residual = sqrt(stepper->outcome->totals[TOTAL_RESIDUAL]);
    newton->goal = solver_of(stepper)->newton.tolerance * sqrt(force_scale(stepper));
    return newton->residual <= newton->goal ||
           (newton->solve_was_whole && newton->iteration > 1 && is_at_floor(stepper));
}

static void ask_for_solve(Stepper *stepper) {
    Newton *newton = &stepper->newton;
    Control *control = stepper->control;
    // Later solves only refine the substep's increment, whose right-hand side was the first one's. They still
    // go well below what Newton's method needs.
    double enough = newton->goal / 10 / solver_of(stepper)->cg.tolerance;
    control->newton.least_rhs = real_max(real_min(enough * enough, newton->first_rhs),
                                         inflation_for(stepper, newton->iteration) * newton->first_rhs);
    control->newton.inflation = 0;
    if (has_contact(stepper))
        constraints_plan_solve(stepper);
    control->newton.pressure_time = control->time;
    control->todo = solve_todo(stepper);
    if (may_keep_matrix(stepper))
        control->todo &= ~(unsigned)DO_ASSEMBLE;
    control->newton.link_share = newton->share;
    control->todo |= stepper->variant->parameters->links ? DO_ROWS : 0; // with their new estimates
    stepper->awaiting = AWAIT_SOLVE;
}

// A cell that statics has squeezed to nothing is no answer, and no smaller step gives one.
static void finish(Stepper *stepper) {
    const double *totals = stepper->outcome->totals;
    if (is_static(stepper) && fabs(totals[TOTAL_SMALLEST_J]) < COLLAPSED_J) {
        stepper->culprit = coded_lane(totals[TOTAL_CRUSHED_CELL]);
        give_up(stepper, FAULT_COLLAPSED);
        return;
    }
    stepper->control->todo = DO_FINISH | (stepper->variant->parameters->supports_turn ? DO_INSPECT : 0);
    stepper->awaiting = AWAIT_FINISH;
}

static void iterate_again(Stepper *stepper) {
    if (stepper->newton.iteration < solver_of(stepper)->newton.max_iterations) {
        ask_for_solve(stepper);
        return;
    }
    pause_lengthening(stepper);
    cut_step(stepper, has_contact(stepper) && !stepper->newton.contact.clear ? FAULT_CROSSING : FAULT_NEWTON);
}

static void judge_constraints(Stepper *stepper) {
    if (!stepper_check_state(stepper)) {
        cut_step(stepper, stepper->fault);
        return;
    }
    ContactState state = constraints_judge(stepper, has_converged(stepper));
    if (state == CONTACTS_SETTLED && turns_too_far(stepper))
        cut_step(stepper, FAULT_NEWTON);
    else if (state == CONTACTS_SETTLED)
        finish(stepper);
    else if (state == CONTACTS_STALE)
        constraints_ask_for_search(stepper, false);
    else if (state == CONTACTS_JAMMED)
        cut_step(stepper, FAULT_CROSSING);
    else
        iterate_again(stepper);
}

static void judge_trial(Stepper *stepper) {
    Newton *newton = &stepper->newton;
    bool sound = stepper_check_state(stepper), converged = sound && has_converged(stepper);
    if (newton->iteration <= (int)COUNT_OF(newton->lengths))
        newton->lengths[newton->iteration - 1] = sqrt(stepper->outcome->totals[TOTAL_CORRECTION]);
    double share = converged ? newton->share : search_line(stepper, sound);
    if (share == 0) {
        cut_step(stepper, sound ? FAULT_NEWTON : stepper->fault);
        return;
    }
    if (share != newton->share) {
        stepper->fault = FAULT_NONE;
        try_share(stepper, share, 0);
        return;
    }

    if (has_contact(stepper) && constraints_ask_for_search(stepper, converged)) {
        stepper->awaiting = AWAIT_CONTACTS;
    } else if (converged) {
        finish(stepper);
    } else {
        iterate_again(stepper);
    }
}

// Generalized-alpha keeps those vibrations down for the rest of the run. Where it gains too, and after a
// single impact on an obstacle, implicit Euler stops them at once.
static void damp_substep(Stepper *stepper) {
    Ledger *ledger = &stepper->ledger;
    bool for_good = usual_rule(stepper) == INTEGRATOR_NEWMARK && !has_contact(stepper);
    if (for_good) {
        ledger->damped_from = ledger->step + 1;
        ledger->was_damped = true;
    }
    begin_substep(stepper, for_good ? INTEGRATOR_GENERALIZED_ALPHA : INTEGRATOR_IMPLICIT_EULER, true);
}

// The substep has ended at the floor that rounding sets, and what is left is not small beside those forces.
static bool hides_contact_forces(const Stepper *stepper) {
    double forces = sqrt(stepper->outcome->totals[TOTAL_CONTACT_FORCE]);
    return solver_of(stepper)->precision == PRECISION_F32 && forces > 0 &&
           stepper->newton.residual > real_max(forces / 10, stepper->newton.goal);
}

static void account_substep(Stepper *stepper) {
    Ledger *ledger = &stepper->ledger;
    const double *totals = stepper->outcome->totals;
    bool stops_chatter = ledger->chatter < 0;
    double balance = ledger->energy - ledger->work + ledger->dissipated;
    ledger->energy_surplus = energy_surplus(stepper);
    ledger->energy = mechanical_energy(totals);
    ledger->peak_energy = real_max(ledger->energy, ledger->peak_energy);
    ledger->peak_kinetic = real_max(totals[TOTAL_KINETIC], ledger->peak_kinetic);
    ledger->was_damped = stepper->newton.rule != usual_rule(stepper);
    if (stepper->newton.contact.forced && !ledger->unsettled_step)
        ledger->unsettled_step = ledger->step + 1;
    if (!ledger->coarse_step && hides_contact_forces(stepper))
        ledger->coarse_step = ledger->step + 1;
    watch_chatter(stepper);
    note_shares(stepper);
    ledger->force_scale = force_scale(stepper);
    ledger->displacement_scale = real_max(totals[TOTAL_DISPLACEMENT], ledger->displacement_scale);
    stepper_keep_solves(stepper);
    stepper_account(stepper, stepper->control->dt);
    if (stops_chatter) // what that takes is the impact's loss, and no error of the scheme
        ledger->dissipated = real_max(balance - ledger->energy + ledger->work, ledger->dissipated);
    stepper_note_cells(stepper, totals, ledger->step + 1);
}

static void keep_substep(Stepper *stepper) {
    Newton *newton = &stepper->newton;
    if (gains_energy(stepper)) {
        damp_substep(stepper);
        return;
    }
    account_substep(stepper);
    newton->done += newton->size;
    lengthen_substep(stepper);
    if (newton->done == STEP_PARTS) {
        stepper->ledger.step++;
        stepper->ledger.iterated_steps++;
        stepper->awaiting = AWAIT_NOTHING;
        return;
    }
    begin_substep(stepper, usual_rule(stepper), false);
}

void newton_react(Stepper *stepper) {
    stepper->kept = true;
    if (stepper->awaiting == AWAIT_PREDICTION)
        judge_prediction(stepper);
    else if (stepper->awaiting == AWAIT_SOLVE)
        take_solve(stepper);
    else if (stepper->awaiting == AWAIT_TRIAL)
        judge_trial(stepper);
    else if (stepper->awaiting == AWAIT_CONTACTS)
        judge_constraints(stepper);
    else
        keep_substep(stepper);
}
