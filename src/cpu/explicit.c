// Explicit steps on the CPU.
#include "cpu/kernels.h"
#include "cpu/team.h"

#include "kernels/integrate/explicit.h"

SHARED void share_rows(Team team, View view, const Stage *stage) {
    FOR_SHARE (team, slice, view.batch->slices)
        stage_rows(view, stage, slice);
    team_sync(team);
}

// A function for each kind of solids, as in passes.c.
#define STEPS_FOR(solids) \
    static void steps_##solids(const Batch *batch, int variant, Team team) { \
        View view = view_of(batch, variant, solids); \
        view.may_couple = false; \
        explicit_steps(team, view); \
    }
STEPS_FOR(SOLIDS_NONE)
STEPS_FOR(SOLIDS_HOOKE_TET4)
STEPS_FOR(SOLIDS_TET4)
STEPS_FOR(SOLIDS_ANY)
STEPS_FOR(SOLIDS_TISSUE)

void CPU_KERNEL(explicit_steps)(const Batch *batch, int variant, int worker, int workers) {
    static void (*const steps[])(const Batch *, int, Team) = {
        [SOLIDS_NONE] = steps_SOLIDS_NONE,     [SOLIDS_HOOKE_TET4] = steps_SOLIDS_HOOKE_TET4,
        [SOLIDS_TET4] = steps_SOLIDS_TET4,     [SOLIDS_ANY] = steps_SOLIDS_ANY,
        [SOLIDS_TISSUE] = steps_SOLIDS_TISSUE,
    };
    steps[batch->solids](batch, variant, (Team){worker, workers});
}
