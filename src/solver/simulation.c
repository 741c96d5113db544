// Setting a batch up, and advancing it.
#include "solver/object.h"

#include <stdlib.h>
#include <string.h>

enum { BUFFER_BYTES = 32 << 20 };

size_t simulation_bytes(const Model *model, const Variant *const *variants, int count, int size) {
    return layout_bytes(model, variants, count, size);
}

static void allocate_host_side(Simulation *simulation) {
    Backend *backend = simulation->backend;
    size_t count = (size_t)simulation->count, two_vectors = 2 * vector_bytes(simulation);
    size_t fit = BUFFER_BYTES / two_vectors + 1;
    simulation->buffered_variants = (int)(fit < count ? fit : count);
    simulation->buffer = backend->allocate(backend, simulation->buffered_variants * two_vectors, true);
    size_t readings =
        reading_index(&simulation->batch, simulation->batch.force_log.steps, 0) * sizeof(double);
    simulation->controls = backend->allocate(
        backend, count * (sizeof(Control) + sizeof(Outcome)) + readings + sizeof(int), true);
    if (!simulation->controls)
        return;
    simulation->outcomes = (Outcome *)(simulation->controls + count);
    simulation->readings = (double *)(simulation->outcomes + count);
    simulation->batch.stop = (int *)((char *)simulation->readings + readings);
}

// A quarter of its body's size at every node.
static double longest_leap(const Model *model) {
    double square = 0;
    for (const ModelBody *body = model->bodies; body < model->bodies + model->body_count; body++)
        square += body->mesh.used_node_count * body->diagonal * body->diagonal / 16;
    return square;
}

// In CG iterations, as measured on a GPU. The elimination goes by the groups, and an iteration by the matrix
// once that is large.
static int coarse_cost(const Batch *batch) {
    return 20 + (int)(2.0 * batch->coarse.groups / (1 + batch->mesh.ranks / 20000.0));
}

static void enrol(Simulation *simulation, const Variant *const *variants) {
    static const char *const names[PHASE_COUNT] = {"forces", "assembly", "preconditioner",
                                                   "cg",     "update",   "explicit_steps"};
    for (int phase = 0; phase < PHASE_COUNT; phase++)
        simulation->phases[phase].name = names[phase];
    for (int material = 0; material < simulation->model->material_count; material++)
        simulation->has_linear_law |= variants[0]->parameters->laws[material].model == MODEL_LINEAR;
    double leap = longest_leap(simulation->model);
    for (int v = 0; v < simulation->count; v++) {
        Member *member = &simulation->members[v];
        member->stepper = (Stepper){variants[v],
                                    &simulation->controls[v],
                                    &simulation->outcomes[v],
                                    .coarse_cost = coarse_cost(&simulation->batch),
                                    .longest_leap = leap,
                                    .may_iterate = simulation->model->may_iterate,
                                    .ledger = {.smallest_j = INFINITY,
                                               .substeps = 1,
                                               .crushed_cell = INFINITY,
                                               .turned_cell = INFINITY,
                                               .spun_cell = INFINITY}};
        member->history = POOL_NEW(&simulation->pool, double, variants[v]->columns.count);
        open_extremes(member, &simulation->pool);
    }
}

static bool mass_round(Simulation *simulation, unsigned todo, Error *error) {
    ask_at_rest(simulation, todo, NULL);
    for (int v = 0; v < simulation->count; v++) {
        simulation->controls[v].rates.acceleration = 1;
        simulation->controls[v].advance = 1;
    }
    return run_round(simulation, false, error);
}

// a = M^-1 f is a solve whose matrix has only the mass.
static bool start_acceleration(Simulation *simulation, Error *error) {
    if (!mass_round(simulation, DO_EVALUATE | DO_ASSEMBLE | DO_SOLVE, error))
        return false;
    for (int v = 0; v < simulation->count; v++) {
        Stepper *stepper = &simulation->members[v].stepper;
        bool solved = stepper_check_state(stepper) && stepper_count_solve(stepper);
        stepper_keep_solves(stepper);
        // They say nothing of the steps' preconditioner.
        stepper->ledger.fresh_iterations = stepper->ledger.fresh_halvings = 0;
        if (!solved && !explain_fault(simulation, v, 0, error))
            return false;
    }
    return mass_round(simulation, DO_MOVE, error);
}

// A body that starts in equilibrium has had its shape for ever, as after a step of endless length.
static bool forget_start(Simulation *simulation, Error *error) {
    ask_at_rest(simulation, DO_FINISH, NULL);
    for (int v = 0; v < simulation->count; v++)
        simulation->controls[v].elapsed = 1e30;
    return run_round(simulation, false, error);
}

// Step 0 needs the forces of the contacts that hold an equilibrium. Finishing it settles contacts as if a
// search had placed them, so they are taken over once more after that.
static bool take_settled_contacts(Simulation *simulation, Error *error) {
    for (int v = 0; v < simulation->count; v++) {
        const Records *settled = &simulation->members[v].stepper.variant->parameters->settled;
        if (settled->count && !adopt_contacts(simulation, v, settled, error))
            return false;
    }
    return true;
}

static bool open_ledgers(Simulation *simulation, Error *error) {
    ask_at_rest(simulation, DO_EVALUATE | DO_FINISH, NULL);
    if (!run_round(simulation, false, error))
        return false;
    for (int v = 0; v < simulation->count; v++) {
        Stepper *stepper = &simulation->members[v].stepper;
        if (simulation->members[v].reason)
            continue;
        const double *totals = stepper->outcome->totals;
        stepper_account(stepper, 0);
        stepper_note_cells(stepper, totals, 0);
        stepper->ledger.energy = stepper->ledger.start_energy = mechanical_energy(totals);
        stepper->ledger.displacement_scale = totals[TOTAL_DISPLACEMENT];
        if (!stepper_check_state(stepper) && !explain_fault(simulation, v, 0, error))
            return false;
    }
    return true;
}

static bool build_preconditioners(Simulation *simulation, Error *error) {
    for (int v = 0; v < simulation->count; v++) {
        Control *control = &simulation->controls[v];
        *control = stepper_step_control(&simulation->members[v].stepper, simulation->batch.integrator, -1, 0);
        control->todo = control->multilevel ? DO_EVALUATE | DO_ASSEMBLE | DO_COARSEN : 0;
    }
    return run_round(simulation, false, error);
}

static bool set_up(Simulation *simulation, const Variant *const *variants, const Device *device,
                   Error *error) {
    bool f32 = simulation->real_size == sizeof(float);
    simulation->backend =
        device->is_gpu ? gpu_backend_open(f32, device->index, error) : cpu_backend_open(f32, device->threads);
    if (!simulation->backend)
        return false;
    if (!layout_batch(&simulation->layout, &simulation->batch, simulation->count, simulation->backend, error))
        return false;
    allocate_host_side(simulation);
    // No variant asks for anything yet, but a GPU gets the kernel ready, which belongs to the set-up.
    Backend *backend = simulation->backend;
    (simulation->batch.implicit ? backend->solve : backend->explicit_steps)(backend, &simulation->batch);
    if (!simulation->backend->wait(simulation->backend, error))
        return false;
    enrol(simulation, variants);
    ask_at_rest(simulation, DO_INDEX, NULL);
    if (simulation->batch.couplings.room && !run_round(simulation, false, error))
        return false;
    if (variants[0]->scene->start != START_REST && simulation->batch.tissue.history &&
        !forget_start(simulation, error))
        return false;
    if (!take_settled_contacts(simulation, error))
        return false;
    if (is_second_order(simulation->batch.integrator) && !start_acceleration(simulation, error))
        return false;
    return open_ledgers(simulation, error) && build_preconditioners(simulation, error) &&
           take_settled_contacts(simulation, error);
}

Simulation *simulation_create(const Model *model, const Variant *const *variants, int count,
                              const Device *device, Error *error) {
    Simulation *simulation = NEW(Simulation, 1);
    simulation->model = model;
    simulation->count = count;
    simulation->real_size = real_size(variants[0]);
    simulation->layout = (Layout){model, .variants = POOL_NEW(&simulation->pool, const Variant *, count)};
    memcpy(simulation->layout.variants, variants, count * sizeof(const Variant *));
    simulation->members = POOL_NEW(&simulation->pool, Member, count);
    if (set_up(simulation, variants, device, error))
        return simulation;
    simulation_free(simulation);
    return NULL;
}

void simulation_free(Simulation *simulation) {
    if (!simulation)
        return;
    if (simulation->backend)
        simulation->backend->close(simulation->backend);
    for (int v = 0; v < simulation->count; v++)
        free(simulation->members[v].reason);
    pool_free(&simulation->pool);
    free(simulation);
}

// Takes the variant's last outcome, and sets its control for the next round.
static bool steer(Simulation *simulation, int v, int64_t target, Error *error) {
    Member *member = &simulation->members[v];
    Stepper *stepper = &member->stepper;
    if (stepper->awaiting != AWAIT_NOTHING) {
        stepper_react(stepper);
        note_step_extremes(simulation, v);
    }
    if (stepper->awaiting == AWAIT_NOTHING && stepper->fault == FAULT_NONE && stepper->ledger.step < target) {
        if (!prepare_releases(simulation, v, &target, error))
            return false;
        stepper_start(stepper, target);
    }
    if (stepper->awaiting == AWAIT_NOTHING)
        stepper->control->todo = 0;
    ask_for_watch(simulation, stepper);
    return stepper->fault == FAULT_NONE || member->reason ||
           explain_fault(simulation, v, stepper->ledger.step + 1, error);
}

// The last round may have been cut short, so every implicit step that is under way is given up.
static bool rewind_steps(Simulation *simulation, Error *error) {
    for (int v = 0; v < simulation->count; v++) {
        Stepper *stepper = &simulation->members[v].stepper;
        if (stepper->awaiting == AWAIT_NOTHING)
            continue;
        layout_rewind(&simulation->batch, v, stepper->kept, simulation->backend);
        stepper->ledger = stepper->ledger_at_start;
        stepper->awaiting = AWAIT_NOTHING;
    }
    return simulation->backend->wait(simulation->backend, error);
}

volatile int *simulation_stop_flag(Simulation *simulation) {
    return (volatile int *)simulation->batch.stop;
}

bool simulation_advance(Simulation *simulation, const int64_t *targets, Error *error) {
    for (;;) {
        if (*simulation->batch.stop && simulation->batch.implicit) {
            if (!rewind_steps(simulation, error))
                return false;
            break;
        }
        bool busy = false;
        for (int v = 0; v < simulation->count; v++) {
            if (!steer(simulation, v, targets[v], error))
                return false;
            busy |= simulation->controls[v].todo != 0;
        }
        if (!busy)
            break;
        if (!run_round(simulation, true, error))
            return false;
    }
    for (int phase = 0; phase < PHASE_COUNT; phase++)
        simulation->phases[phase].seconds = simulation->backend->seconds[phase];
    return true;
}

Progress simulation_progress(const Simulation *simulation, int variant) {
    const Member *member = &simulation->members[variant];
    const Ledger *ledger = &member->stepper.ledger;
    return (Progress){ledger->step,
                      member->reason,
                      ledger->cg_iterations,
                      ledger->cg_unconverged,
                      ledger->cg_worst_residual,
                      ledger->newton_iterations,
                      ledger->step_cuts,
                      ledger->worst_penetration,
                      ledger->smallest_j,
                      member->energy_balance,
                      ledger->iterated_steps,
                      ledger->worst_defect,
                      ledger->defect_sum,
                      member->extremes,
                      ledger->watched_from};
}

int simulation_phases(const Simulation *simulation, const Phase **phases) {
    *phases = simulation->phases + (simulation->batch.implicit ? 0 : PHASE_EXPLICIT);
    return simulation->batch.implicit ? PHASE_EXPLICIT : 1;
}

size_t simulation_device_bytes(const Simulation *simulation) {
    return simulation->layout.bytes;
}
