// The line search of Newton's method. It looks at the slope of the energy along the correction,
// residual . correction, which exists also where loads have no energy.
#include "solver/newton/newton.h"

// A trial state is good while the slope there is between these shares of the one at the start.
static const double OVERSHOT = -0.5, SHORT = 0.7;

double slope_left(const Stepper *stepper) {
    return stepper->newton.slope > 0 ? stepper->outcome->totals[TOTAL_SLOPE] / stepper->newton.slope : 0;
}

// Less of a first correction is like less of the load, unless the supports drive the step, or the correction
// has to undo a flight into something.
static bool is_driven(const Stepper *stepper) {
    return stepper->newton.iteration == 1 && stepper->newton.size > 1 &&
           (drive_of(stepper).moves || (has_contact(stepper) && !is_static(stepper)));
}

double first_share(const Stepper *stepper) {
    return is_driven(stepper) ? 1 : real_min(stepper->newton.safe_share, 1);
}

static bool crushes_a_cell(const Stepper *stepper) {
    double before = stepper->newton.smallest_j;
    return before > CRUSHED_J && stepper->outcome->totals[TOTAL_SMALLEST_J] < before / 5;
}

// Where a constraint closes, the slope has a kink, and falls steeply and straight behind it. A share short of
// the kink would only lead to the same correction again. So this follows the secant of the last two that
// overshot, and halves the bracket where that fails.
static double bracket_kink(Newton *newton, double left) {
    double *over = newton->over, *lefts = newton->over_left;
    if (left > 0) {
        newton->short_of = newton->share;
    } else {
        over[1] = over[0], lefts[1] = lefts[0];
        over[0] = newton->share, lefts[0] = left;
    }
    double secant = over[1] > 0 ? over[0] - lefts[0] * (over[1] - over[0]) / (lefts[1] - lefts[0]) : 0;
    return secant > newton->short_of && secant < over[0] ? secant : (newton->short_of + over[0]) / 2;
}

// Up to the kink the slope falls as the solve has foreseen.
static bool is_short_of_kink(const Newton *newton, double left) {
    return newton->over[0] > 0 && (left > SHORT || (newton->share < 1 && left > 0.9 * (1 - newton->share)));
}

// Then the contact forces have grown by a good part of the residual. No later correction mends such an
// overshoot: it only finds ever more pairs in its way.
static bool has_run_into_constraints(const Stepper *stepper) {
    const double *totals = stepper->outcome->totals;
    double before = stepper->newton.contact.solved_forces;
    return before > 0 && totals[TOTAL_CONTACT_FORCE] - before * before > totals[TOTAL_RESIDUAL] / 4;
}

// Where a wrinkle is about to buckle, the tangent is nearly singular, and its correction may be any length.
// Such a leap undoes all that the iterates have found.
static bool has_buckled(const Stepper *stepper, double left) {
    return stepper->newton.wrinkles && left < -1000;
}

// A correction that turns a stiff body also stretches it, far uphill, and the next one mends that: the
// Maratos effect. So corrections may leap past the minimum along their line, as long as they keep getting
// smaller.
double search_line(Stepper *stepper, bool sound) {
    Newton *newton = &stepper->newton;
    bool tired = newton->searches++ == MAX_SEARCHES;
    double share = newton->share, left = sound ? slope_left(stepper) : -1;
    if (is_driven(stepper) && (!sound || crushes_a_cell(stepper)))
        return 0;
    // The tether sets the length of a fall. More of the correction would overshoot in whatever lies still,
    // and nothing would end the fall, since only the next search finds what is in its way.
    if (left > SHORT && newton->iteration > 1 && !newton->shortened && !tired && !may_fall(stepper))
        return 2 * share;
    if (is_short_of_kink(newton, left) && !tired)
        return bracket_kink(newton, left);
    if (!(left < OVERSHOT))
        return share;
    if (sound && share <= 1 && newton->leaps > 0 && !has_run_into_constraints(stepper) &&
        !has_buckled(stepper, left)) {
        newton->leaps--;
        return share;
    }
    newton->shortened = true;
    if (has_contact(stepper) && sound && !tired)
        return bracket_kink(newton, left);
    return tired ? 0 : share * real_max(1 / (1 - left), share > 1 ? 0.5 : 0.25);
}
