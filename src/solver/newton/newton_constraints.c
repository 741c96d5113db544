// What Newton's method decides about contact constraints. After each accepted iterate they are renewed, with
// better estimates of their forces, until that hardly changes the residual. Then they are frozen, the
// iterates converge, and a last search makes sure that nothing has crossed.
#include "solver/newton/newton.h"

// The constraints are frozen once renewing them unbalances less than this share of the contact forces.
static const double SETTLED = 1e-3, LEAST_SETTLED = 0.05;

// Iterations that a step may take before it counts as a hard one.
enum { USUAL_ITERATIONS = 10 };

static double contact_forces(const Stepper *stepper) {
    return sqrt(stepper->outcome->totals[TOTAL_CONTACT_FORCE]);
}

// The matrix lacks the turn of the normals and the change of friction's limit, so the last of the
// constraints' change dies away slowly. From the third iteration the limit grows with the square of their
// number, up to LEAST_SETTLED, and the next step goes on from there.
static double settled_share(const Stepper *stepper) {
    double late = real_max(stepper->newton.iteration / 3.0, 1);
    return real_min(SETTLED * late * late, LEAST_SETTLED);
}

// Under a tool, the residual ends as noise from node to node, which hardly moves anything. So the same share
// also counts in the energy's norm: the last correction's, beside what the tools have stored in the bodies.
static bool has_settled(const Stepper *stepper) {
    double share = settled_share(stepper), forces = contact_forces(stepper);
    double stored =
        real_min(add_booked(0, stepper->outcome->totals, BOOK_ELASTIC), stepper->ledger.obstacle_work);
    return stepper->newton.residual <= share * forces ||
           (stepper->newton.residual <= LEAST_SETTLED * forces &&
            stepper->newton.slope < share * share * 2 * stored);
}

static bool has_sheets(const Scene *scene) {
    for (const SceneBody *body = scene->bodies; body < scene->bodies + scene->body_count; body++)
        if (body_has_shell(body) || body->material.model == MODEL_SPRINGS)
            return true;
    return false;
}

// A cloth that lands on something is full of wrinkles that could snap either way, and the exact tangent sends
// them through each other. It gains nothing until the constraints have nearly settled, since those converge
// only linearly.
bool may_wrinkle(const Stepper *stepper) {
    double forces = contact_forces(stepper);
    return has_sheets(stepper->variant->scene) && has_contact(stepper) && !is_static(stepper) && forces > 0 &&
           !stepper->control->contact.frozen &&
           sqrt(stepper->outcome->totals[TOTAL_RESIDUAL]) > 10 * SETTLED * forces;
}

// A body that may fall has a singular matrix until it touches something. The tether lets its loads move it by
// the longest leap, and fades as the iterates converge.
static double tether_for(const Stepper *stepper, double residual) {
    double loads = real_max(sqrt(stepper->outcome->totals[TOTAL_APPLIED]), 1e-3 * residual);
    return may_fall(stepper) ? real_min(residual, loads) / sqrt(stepper->longest_leap) : 0;
}

// Of its residual, that a solve may leave while the constraints or the wrinkles still change. Without mass,
// or across a sheet, a small residual can stand for a long way.
static double rough_share(const Stepper *stepper) {
    return is_static(stepper) || has_sheets(stepper->variant->scene) ? 0.01 : 0.03;
}

// Constraints that have just closed inflate the residual, so what a solve leaves must also be small beside
// the true forces. Where rounding hides the residual, any solve may be the last, and must leave less than
// Newton's method would.
void constraints_plan_solve(Stepper *stepper) {
    const double *totals = stepper->outcome->totals;
    Control *control = stepper->control;
    double residual = sqrt(totals[TOTAL_RESIDUAL]);
    double forces = sqrt(real_max(stepper->ledger.force_scale, totals[TOTAL_INERTIAL]));
    double left = rough_share(stepper) * real_min(residual, forces);
    if (rounding_hides(stepper, residual))
        left = real_min(left, solver_of(stepper)->newton.tolerance * forces / 10);
    double rhs = left / solver_of(stepper)->cg.tolerance;
    stepper->newton.contact.solved_forces = contact_forces(stepper);
    control->contact.tether = tether_for(stepper, residual);
    bool changing = !control->contact.frozen || stepper->newton.wrinkles;
    if (changing && contact_forces(stepper) > 0)
        control->newton.least_rhs = real_max(rhs * rhs, control->newton.least_rhs);
}

// In a hard step, constraints may open and close in turn, each for the other's sake. Going half of the way to
// the new estimates ends that.
static double renewal_of(const Stepper *stepper) {
    return stepper->newton.iteration > USUAL_ITERATIONS ? 0.5 : 1;
}

// The first corrections move the faces most. Later ones add up, and point constraints may keep a step from
// its end for long.
static bool may_keep_overlaps(const Stepper *stepper) {
    return stepper->newton.iteration > 2 && stepper->newton.iteration % 4 != 0;
}

bool constraints_ask_for_search(Stepper *stepper, bool balanced) {
    Control *control = stepper->control;
    control->newton.share = stepper->newton.share;
    if (control->contact.frozen && !balanced)
        return false;
    control->newton.renewal = renewal_of(stepper);
    control->contact.may_keep_overlaps = may_keep_overlaps(stepper);
    control->todo = control->contact.frozen ? DO_SEARCH : DO_RENEW | DO_ROWS;
    return true;
}

// Where a corner slips over another there may be no state that its own constraints agree with, however short
// the substep. One in balance with the last iterate's, and with nothing crossed, lets the next substep go on.
static bool is_past_cutting(const Stepper *stepper) {
    return stepper->newton.size <= STEP_PARTS / 8 && stepper->newton.iteration > 2 * USUAL_ITERATIONS;
}

ContactState constraints_judge(Stepper *stepper, bool balanced) {
    const double *totals = stepper->outcome->totals;
    ContactControl *contact = &stepper->control->contact;
    bool clear = stepper->newton.contact.clear = isinf(totals[TOTAL_DEEP_OWNER]),
         was_frozen = contact->frozen;
    stepper->control->newton.share = 0; // the search has taken it into account
    if (!clear)
        stepper->culprit = (int)totals[TOTAL_DEEP_OWNER];
    // The clear state is wedged against a corner, where normals swing. A shorter step starts free of it.
    if (stepper->newton.iteration > USUAL_ITERATIONS && totals[TOTAL_CLEAR_SHARE] < 1e-3)
        return CONTACTS_JAMMED;
    bool settled = has_settled(stepper);
    // A last correction too small to matter was one for the old constraints, and says nothing of the new.
    if (balanced && !was_frozen && stepper->newton.residual > stepper->newton.goal &&
        contact_forces(stepper) > 0) {
        settled = true;
        balanced = false;
    }
    if (!was_frozen)
        stepper->newton.contact.forced = !settled && !balanced && is_past_cutting(stepper);
    contact->frozen = clear && (settled || stepper->newton.contact.forced);
    return clear && balanced ? CONTACTS_SETTLED : was_frozen ? CONTACTS_STALE : CONTACTS_UNSETTLED;
}
