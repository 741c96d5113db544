// What Newton's method may spare itself: how close a solve has to be, and when the last matrix will do. The
// test for convergence knows nothing of either.
#include "solver/newton/newton.h"

// What a solve may leave of its right-hand side for the next one to mend, after a direct substep.
static const double LOOSEST_SOLVE = 1e-3;

// Their springs inflate the right-hand side, and change from one iteration to the next.
static bool has_estimates(const Stepper *stepper) {
    return has_contact(stepper) || stepper->variant->parameters->links;
}

// A solve need not be much closer than the next iteration has to mend anyway, which the last substep
// foretells (after Eisenstat and Walker 1996).
double inflation_for(const Stepper *stepper, int iteration) {
    const Ledger *ledger = &stepper->ledger;
    double next = iteration == 0   ? ledger->second_share
                  : iteration == 1 ? ledger->third_share
                                   : 0,
           factor = real_min(next / 10, LOOSEST_SOLVE) / solver_of(stepper)->cg.tolerance;
    return has_estimates(stepper) || !(factor > 1) ? 0 : factor * factor;
}

// A substep that had to find its way foretells nothing. The second right-hand side is mostly the false
// stretch of the first correction, so only the third counts beside the correction's length.
void note_shares(Stepper *stepper) {
    const Newton *newton = &stepper->newton;
    bool direct = newton->iteration <= DIRECT_ITERATIONS && newton->lengths[0] > 0;
    stepper->ledger.second_share = direct ? newton->lengths[1] / newton->lengths[0] : 0;
    stepper->ledger.third_share = direct ? real_max(newton->lengths[2] / newton->lengths[0],
                                                    sqrt(newton->third_rhs / newton->first_rhs))
                                         : 0;
}

// With the last matrix, the residual falls about half as fast as it has just done. Where that is ten times
// enough, the last iteration is one of the chord method. Statics spends its time in CG, and would only lose
// digits.
bool may_keep_matrix(const Stepper *stepper) {
    const Newton *newton = &stepper->newton;
    bool fresh = newton->assembled && newton->iteration > 1 && newton->share == 1;
    return fresh && !is_static(stepper) && !has_estimates(stepper) &&
           !(stepper->control->todo & DO_COARSEN) &&
           2 * newton->residual * newton->residual < newton->goal / 10 * newton->last_residual;
}
