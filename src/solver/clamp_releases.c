// Clamps that let go. The slope of an edge has no mass, so the shell's energy and forces jump at once. The
// books take that as they take a support's force that ends: as work of the support.
//
// All that changes here is in the checkpoint. So a step that was interrupted can let go again, to no effect.
#include "solver/object.h"

// A variant's present state, as its present weights make it.
typedef struct {
    double energy;
    void *forces;
} Strained;

// The other variants may be within their steps, so they get their controls back.
static bool evaluate_alone(Simulation *simulation, int variant, Strained *state, Pool *pool, Error *error) {
    Control *controls = simulation->controls, *asked = POOL_NEW(pool, Control, simulation->count);
    for (int v = 0; v < simulation->count; v++) {
        asked[v] = controls[v];
        controls[v].todo = 0;
    }
    controls[variant] = stepper_rest_control(&simulation->members[variant].stepper, DO_EVALUATE);
    bool ran = run_round(simulation, false, error);
    for (int v = 0; v < simulation->count; v++)
        controls[v] = asked[v];
    *state = (Strained){add_booked(0, simulation->outcomes[variant].totals, BOOK_ELASTIC),
                        pool_allocate(pool, 1, vector_bytes(simulation))};
    return ran && download_array(simulation, variant, state->forces, simulation->batch.state.force,
                                 vector_bytes(simulation), error);
}

static bool upload_weights(Simulation *simulation, int variant, const bool *let_go, Pool *pool,
                           Error *error) {
    const Topology *t = simulation->model->topology;
    const Parameters *p = simulation->members[variant].stepper.variant->parameters;
    const double *weights = weigh_hinges(t, p->shells.sections, let_go, pool);
    size_t count = 3 * (size_t)t->shells.use_count, size = simulation->real_size;
    void *reals = pool_allocate(pool, count, size);
    for (size_t i = 0; i < count; i++)
        set_real(reals, i, size, weights[i]);
    return upload_array(simulation, variant, simulation->batch.shells.weights, reals, count * size, error);
}

// Else a clamp that goes on turning would do work in the next step.
static bool clear_couples(Simulation *simulation, int variant, const bool *let_go, Pool *pool, Error *error) {
    const Shells *shells = &simulation->model->topology->shells;
    size_t bytes = (size_t)shells->clamp_count * simulation->real_size;
    void *couples = pool_allocate(pool, 1, bytes);
    if (!download_array(simulation, variant, couples, simulation->batch.shells.couples, bytes, error))
        return false;
    for (int i = 0; i < shells->clamp_count; i++)
        if (let_go[shells->hinges[shells->clamps[i]].clamp])
            set_real(couples, (size_t)i, simulation->real_size, 0);
    return upload_array(simulation, variant, simulation->batch.shells.couples, couples, bytes, error);
}

// The forces that the shell has lost count as loads at an implicit step's start, which are gone at its end.
static bool add_lost_forces(Simulation *simulation, int variant, const Strained *before,
                            const Strained *after, Pool *pool, Error *error) {
    size_t size = simulation->real_size, bytes = vector_bytes(simulation);
    void *loads = pool_allocate(pool, 1, bytes);
    if (!download_array(simulation, variant, loads, simulation->batch.state.last_load, bytes, error))
        return false;
    for (size_t i = 0; i < bytes / size; i++)
        set_real(loads, i, size,
                 get_real(loads, i, size) +
                     (get_real(before->forces, i, size) - get_real(after->forces, i, size)));
    return upload_array(simulation, variant, simulation->batch.state.last_load, loads, bytes, error);
}

bool release_clamps(Simulation *simulation, int variant, Error *error) {
    Stepper *stepper = &simulation->members[variant].stepper;
    const Parameters *p = stepper->variant->parameters;
    Pool pool = {0};
    bool *let_go = POOL_NEW(&pool, bool, p->releases.count);
    for (size_t i = 0; i < p->releases.count; i++)
        let_go[i] = stepper->ledger.step >= p->releases.items[i];
    Strained before = {0}, after = {0};
    bool done =
        evaluate_alone(simulation, variant, &before, &pool, error) &&
        upload_weights(simulation, variant, let_go, &pool, error) &&
        clear_couples(simulation, variant, let_go, &pool, error) &&
        evaluate_alone(simulation, variant, &after, &pool, error) &&
        (!simulation->batch.implicit || add_lost_forces(simulation, variant, &before, &after, &pool, error));
    pool_free(&pool);
    if (!done)
        return false;
    stepper->ledger.work += after.energy - before.energy;
    stepper->ledger.energy += after.energy - before.energy;
    return true;
}
