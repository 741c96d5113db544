// Explicit steps on the CPU.
#include "cpu/kernels.h"
#include "cpu/team.h"

#include "kernels/integrate/explicit.h"

SHARED void share_rows(Team team, View view, const Stage *stage) {
    FOR_SHARE (team, slice, view.batch->slices)
        stage_rows(view, stage, slice);
    team_sync(team);
}

SHARED void steps_by_team(View view, Team team) {
    view.may_couple = false;
    explicit_steps(team, view);
}

SHARED_COLD void tissue_steps(const Batch *batch, int variant, Team team) {
    steps_by_team(view_of(batch, variant, SOLIDS_TISSUE), team);
}

void CPU_KERNEL(explicit_steps)(const Batch *batch, int variant, int worker, int workers) {
    if (batch->solids == SOLIDS_TISSUE)
        tissue_steps(batch, variant, (Team){worker, workers});
    else
        FOR_SOLIDS(batch, steps_by_team, (Team){worker, workers})
}
