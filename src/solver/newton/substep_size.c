// How long the next substep is. One that fails is halved, and two that succeed make one twice as long again.
// But a substep that runs out of iterations has cost several times what its halves do. Where that recurs, as
// in a cloth that crumples, the longer one is tried ever more seldom.
#include "solver/newton/newton.h"

// In chances to lengthen the substep.
enum { LONGEST_PAUSE = 15 };

int first_substep_size(Stepper *stepper) {
    Ledger *ledger = &stepper->ledger;
    ledger->step_cuts += ledger->halvings;
    return STEP_PARTS >> ledger->halvings;
}

void pause_lengthening(Stepper *stepper) {
    Ledger *ledger = &stepper->ledger;
    ledger->pause = ledger->next_pause;
    ledger->next_pause = ledger->next_pause < LONGEST_PAUSE ? 2 * ledger->next_pause + 1 : ledger->next_pause;
}

void lengthen_substep(Stepper *stepper) {
    Newton *newton = &stepper->newton;
    Ledger *ledger = &stepper->ledger;
    if (newton->iteration <= DIRECT_ITERATIONS)
        ledger->pause = 0;
    bool paused = ledger->pause > 0;
    if (newton->size == STEP_PARTS) {
        ledger->next_pause /= 2;
    } else if (newton->done % (2 * newton->size) == 0) {
        newton->size *= paused ? 1 : 2;
        ledger->pause -= paused;
    }
    ledger->halvings = ledger->next_pause > 1 ? ilogb((double)STEP_PARTS / newton->size) : 0;
}
