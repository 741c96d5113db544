// One item of a pass on the CPU.
#include "cpu/kernels.h"
#include "cpu/team.h"

#include "kernels/core/passes.h"

SHARED bool done_in_vectors(const Batch *batch, Pass which, int variant, int item) {
    if (!is_assembly_by_rows(batch, which))
        return batch->solids == SOLIDS_ANY && CPU_KERNEL(bundle_pass)(batch, which, variant, item);
    CPU_KERNEL(assemble_rows)(batch, variant, item);
    return true;
}

// A function for each kind of solids, since a compiler's time grows faster than a function's size.
#define PASS_FOR(name, solids) \
    SHARED_COLD void name##_##solids(const Batch *batch, int variant, int item, int argument) { \
        name(view_of(batch, variant, solids), item, argument); \
    }

// `kinds` is constant, so the functions that a pass cannot reach are never compiled. A batch without
// solids has no bundle, and loses nothing by the code for the simplest.
#define CPU_PASS(name, mask, items, kinds) \
    PASS_FOR(name, SOLIDS_HOOKE_TET4) \
    PASS_FOR(name, SOLIDS_TET4) \
    PASS_FOR(name, SOLIDS_ANY) \
    PASS_FOR(name, SOLIDS_TISSUE) \
    SHARED void run_##name(const Batch *batch, int variant, int item, int argument) { \
        if ((kinds) != ONE_KIND && batch->solids == SOLIDS_TISSUE) \
            name##_SOLIDS_TISSUE(batch, variant, item, argument); \
        else if ((kinds) == EACH_KIND && batch->solids <= SOLIDS_HOOKE_TET4) \
            name##_SOLIDS_HOOKE_TET4(batch, variant, item, argument); \
        else if ((kinds) == EACH_KIND && batch->solids == SOLIDS_TET4) \
            name##_SOLIDS_TET4(batch, variant, item, argument); \
        else if (!done_in_vectors(batch, PASS_##name, variant, item)) \
            name##_SOLIDS_ANY(batch, variant, item, argument); \
    }
PASSES(CPU_PASS)

#define CPU_PASS_ENTRY(name, mask, items, kinds) run_##name,

void CPU_KERNEL(pass)(const Batch *batch, Pass which, int variant, int item, int argument) {
    static void (*const passes[])(const Batch *, int, int, int) = { PASSES(CPU_PASS_ENTRY) };
    passes[which](batch, variant, item, argument);
}
