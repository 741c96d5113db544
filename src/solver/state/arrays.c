#include "solver/state/arrays.h"

#include "physics/materials/spring.h"

static bool has_extras(const Parameters *p) {
    return p->attachments.count || p->pairs || p->settings.gravity_curve.count || p->damps_by_stiffness;
}

static int most_items(const Batch *b) {
    int most = b->slices > b->cells.bundles ? b->slices : b->cells.bundles;
    return most > b->constraints.bundles ? most : b->constraints.bundles;
}

// So many that the host's wait after them hardly counts, in a log that stays small beside any device.
static int logged_steps(const Batch *b) {
    enum { LOG_BYTES = 32 << 20, FEWEST = 8, MOST = 2048 };
    size_t numbers =
        WRENCH_READINGS * (size_t)b->force_log.held + GAUGE_READINGS * (size_t)b->force_log.bundles;
    if (b->implicit || !numbers)
        return 1;
    size_t steps = LOG_BYTES / sizeof(double) / (numbers * b->variants + reading_index(b, 1, 0));
    return steps < FEWEST ? FEWEST : steps > MOST ? MOST : (int)steps;
}

// The simplest kernels that serve some round. Those for Hooke's law know only the damping of a linearised
// step.
static Solids kind_of_solids(const Topology *t, const Variant *const *variants, int count) {
    const SceneSolver *solver = &variants[0]->scene->solver;
    if (variants[0]->parameters->tissue.materials || t->shells.facet_count)
        return SOLIDS_TISSUE;
    bool tets = true, hooke = !steps_are_iterated(variants[0]) && !t->mixed;
    for (const SolidBlock *block = t->blocks; block < t->blocks + t->block_count; block++) {
        tets &= block->type == CELL_TET4;
        hooke &= !is_hyperelastic(variants[0]->parameters->laws[block->material].model);
    }
    for (int v = 0; v < count && integrator_is_explicit(solver->integrator); v++)
        hooke &= !variants[v]->parameters->damps_by_stiffness;
    return !t->block_count ? SOLIDS_NONE : !tets ? SOLIDS_ANY : hooke ? SOLIDS_HOOKE_TET4 : SOLIDS_TET4;
}

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and names
#define SKIP_ROW(...)
#define RAISE_NUMBER(type, name, value) part->name = (type)(value) > part->name ? (type)(value) : part->name;
#define IN_PART(name, rows) \
    { \
        __typeof__(b->name) *part = &b->name; \
        (void)part; \
        rows \
    }
#define RAISE_PART(name, TABLE) IN_PART(name, TABLE(RAISE_NUMBER, SKIP_ROW, SKIP_ROW, SKIP_ROW))

#define LIST_NODAL(name, life, present, content) \
    *arrays++ = \
        (Array){(void **)&part->name, life, true, true, (present) ? 3 * (size_t)t->rows : 0, size, content};
#define LIST_REALS(name, life, count, content) \
    *arrays++ = (Array){(void **)&part->name, life, true, false, (size_t)(count), size, content};
#define LIST_ITEMS(type, name, life, count, content) \
    *arrays++ = (Array){(void **)&part->name, life, false, false, (size_t)(count), sizeof(type), content};
#define LIST_PART(name, TABLE) IN_PART(name, TABLE(SKIP_ROW, LIST_NODAL, LIST_REALS, LIST_ITEMS))
// NOLINTEND(bugprone-macro-parentheses)

static void raise_numbers(Batch *b, const Model *m, const Scene *s, const Parameters *p) {
    const Topology *t = m->topology;
    BATCH_PARTS(RAISE_PART)
}

Batch batch_for(const Model *model, const Variant *const *variants, int count, int size) {
    const Topology *t = model->topology;
    Integrator integrator = variants[0]->scene->solver.integrator;
    Batch batch = {size,       t->rows,
                   t->slices,  kind_of_solids(t, variants, count),
                   integrator, .implicit = !integrator_is_explicit(integrator)};
    for (const SolidBlock *block = t->blocks; block < t->blocks + t->block_count; block++)
        batch.further_cells |= is_further_cell(block->type);
    for (int v = 0; v < count; v++)
        raise_numbers(&batch, model, variants[v]->scene, variants[v]->parameters);
    batch.force_log.steps = logged_steps(&batch);
    return batch;
}

void list_arrays(Batch *batch, const Model *model, const Variant *variant, Array arrays[ARRAY_COUNT]) {
    Batch *b = batch;
    const Model *m = model;
    const Topology *t = model->topology;
    const Scene *s = variant->scene;
    const Parameters *p = variant->parameters;
    size_t size = real_size(variant);
    BATCH_PARTS(LIST_PART)
}
