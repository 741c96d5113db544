// What the parts of Newton's method share. Its flow is in newton.c.
#ifndef SINEW_SOLVER_NEWTON_NEWTON_H
#define SINEW_SOLVER_NEWTON_NEWTON_H

#include "solver/stepper.h"

enum { MAX_SEARCHES = 16, LEAPS = 3 };

// A substep that takes no more has gone straight to its end.
enum { DIRECT_ITERATIONS = 5 };

static inline const SceneSolver *solver_of(const Stepper *stepper) {
    return &stepper->variant->scene->solver;
}

static inline bool is_static(const Stepper *stepper) {
    return solver_of(stepper)->integrator == INTEGRATOR_STATIC;
}

static inline bool has_contact(const Stepper *stepper) {
    return scene_has_contact(stepper->variant->scene);
}

// Whether a static body has motions that only contact can stop.
static inline bool may_fall(const Stepper *stepper) {
    return has_contact(stepper) && stepper->variant->parameters->free_motion;
}

typedef struct {
    bool moves;
    double degrees;    // the most that an obstacle or a static support turns
    double steadiness; // the least share of its last travel that any of them repeats, up to 1
} Drive;

// What the supports and the obstacles do in the substep that the control describes.
Drive drive_of(const Stepper *stepper);

// In parts of the step. It counts the cuts.
int first_substep_size(Stepper *stepper);

// After a substep has run out of iterations; and after one is done.
void pause_lengthening(Stepper *stepper);
void lengthen_substep(Stepper *stepper);

// The factor by which the square of the first right-hand side may count as larger in that iteration's solve.
double inflation_for(const Stepper *stepper, int iteration);
void note_shares(Stepper *stepper);

// For the solve that the control asks for.
bool may_keep_matrix(const Stepper *stepper);

// Of a finished substep: the energy gained beyond the work since that was least, and whether it is too much.
double energy_surplus(const Stepper *stepper);
bool gains_energy(const Stepper *stepper);
void watch_chatter(Stepper *stepper);

// Whether a residual is within the rounding of the forces that cancel in it.
bool rounding_hides(const Stepper *stepper, double residual);

// The slope at the trial state over that at the start of the correction: positive while it falls short.
double slope_left(const Stepper *stepper);

// The share of a new correction to try first.
double first_share(const Stepper *stepper);

// The share of the correction to try next: the present one if that is good, or 0 to give up.
double search_line(Stepper *stepper, bool sound);

typedef enum {
    CONTACTS_SETTLED,
    CONTACTS_UNSETTLED,
    CONTACTS_STALE, // frozen constraints must be renewed after all
    CONTACTS_JAMMED,
} ContactState;

// What a substep's first round does for its constraints.
enum { DO_RENEW = DO_SEARCH | DO_FACES | DO_INDEX | DO_CONSTRAIN };

// Whether an indefinite tangent is best cured by leaving out all compression of springs and shells.
bool may_wrinkle(const Stepper *stepper);

void constraints_plan_solve(Stepper *stepper);

// After an accepted iterate. False if it needs no search.
bool constraints_ask_for_search(Stepper *stepper, bool balanced);

ContactState constraints_judge(Stepper *stepper, bool balanced);

#endif
