// A round: every pass that some variant asks for, in one order, with no waiting until its end.
#include "solver/object.h"

#include <limits.h>

enum { DONE_ONCE = DO_BEGIN | DO_RETRY | DO_KEEP | DO_CARRY | DO_MOVE | DO_PREDICT | DO_SEARCH | DO_FACES };

typedef struct {
    Backend *backend;
    const Batch *batch;
    unsigned todo; // of all variants
    bool timed;
} Round;

#define QUEUE_PASS(name, mask, items, kinds) \
    if ((round->todo & (mask)) && (items) > 0) \
        round->backend->pass(round->backend, batch, PASS_##name, mask, items, argument);

#define DEFINE_QUEUE(name, SEQUENCE) \
    static void name(const Round *round, int argument) { \
        const Batch *batch = round->batch; \
        SEQUENCE(QUEUE_PASS) \
    }

#define WHOLE_CHECK(X) CHECK_PASSES(X, X)

DEFINE_QUEUE(queue_motion, MOTION_PASSES)
DEFINE_QUEUE(queue_tree, TREE_PASSES)
DEFINE_QUEUE(queue_constraints, CONSTRAINT_PASSES)
DEFINE_QUEUE(queue_forces, FORCE_PASSES)
DEFINE_QUEUE(queue_assembly, ASSEMBLY_PASSES)
DEFINE_QUEUE(queue_projection, PROJECTION_PASSES)
DEFINE_QUEUE(queue_elimination, ELIMINATION_PASSES)
DEFINE_QUEUE(queue_inverse, INVERSE_PASSES)
DEFINE_QUEUE(queue_update, UPDATE_PASSES)
DEFINE_QUEUE(queue_check, WHOLE_CHECK)
DEFINE_QUEUE(queue_watch, WATCH_PASSES)
DEFINE_QUEUE(queue_stress, STRESS_PASSES)

static void mark(const Round *round, unsigned mask, PhaseId phase) {
    if (round->timed && (round->todo & mask))
        round->backend->mark(round->backend, phase);
}

static void queue_step(const Round *round) {
    queue_motion(round, 0);
    for (int level = 0; level < round->batch->surface.levels; level++)
        queue_tree(round, level);
    queue_constraints(round, 0);
    queue_forces(round, 0);
    mark(round, DO_EVALUATE | DO_SEARCH, PHASE_FORCES);
    queue_assembly(round, 0);
    mark(round, DO_ASSEMBLE, PHASE_ASSEMBLY);
    queue_projection(round, 0);
    for (int group = 0; (round->todo & DO_COARSEN) && group < round->batch->coarse.groups; group++)
        queue_elimination(round, group);
    queue_inverse(round, 0);
    mark(round, DO_COARSEN, PHASE_PRECONDITIONER);
    if (round->todo & DO_SOLVE)
        round->backend->solve(round->backend, round->batch);
    mark(round, DO_SOLVE, PHASE_CG);
    queue_update(round, 0);
    queue_check(round, 0);
    mark(round, DO_EVALUATE | DO_FINISH, PHASE_UPDATE);
}

// The kernels for Hooke's law have no exact tangent.
static Solids solids_for_round(const Simulation *simulation) {
    Solids solids = simulation->batch.solids;
    for (int v = 0; v < simulation->count && solids == SOLIDS_HOOKE_TET4; v++) {
        const Control *control = &simulation->controls[v];
        bool damps = simulation->members[v].stepper.variant->parameters->damps_by_stiffness;
        if (control->todo && (control->iterated || (damps && control->lead == 0)))
            solids = SOLIDS_TET4;
    }
    return solids;
}

// The most steps that any variant wants readings of.
static int steps_to_read(const Simulation *simulation) {
    int most = 0;
    for (int v = 0; v < simulation->count; v++) {
        const Control *control = &simulation->controls[v];
        int steps = !(control->todo & (DO_GAUGE | DO_WATCH)) ? 0 : control->steps ? control->steps : 1;
        most = steps > most ? steps : most;
    }
    return most;
}

static bool run_once(Simulation *simulation, bool timed, Error *error) {
    Backend *backend = simulation->backend;
    Batch own = simulation->batch, *batch = &own;
    own.solids = solids_for_round(simulation);
    size_t count = (size_t)simulation->count;
    Round round = {backend, batch, 0, timed};
    for (size_t v = 0; v < count; v++)
        round.todo |= simulation->controls[v].todo;
    backend->exchange(backend, batch->round.controls, simulation->controls, count * sizeof(Control));
    mark(&round, ~0U, PHASE_COUNT);
    queue_step(&round);
    if (round.todo & DO_EXPLICIT)
        backend->explicit_steps(backend, batch);
    int read_steps = steps_to_read(simulation);
    queue_watch(&round, read_steps);
    mark(&round, DO_EXPLICIT, PHASE_EXPLICIT);
    for (int half = 0; half < 2; half++)
        queue_stress(&round, half);
    backend->exchange(backend, simulation->outcomes, batch->round.outcomes, count * sizeof(Outcome));
    if (read_steps && batch->gauges.most)
        backend->exchange(backend, simulation->readings, batch->round.readings,
                          reading_index(batch, read_steps, 0) * sizeof(double));
    return backend->wait(backend, error);
}

static bool overflows(const Simulation *simulation, int variant) {
    CouplingCount wanted = simulation->outcomes[variant].wanted;
    return (simulation->controls[variant].todo & DO_INDEX) &&
           (wanted.couplings > simulation->batch.couplings.room ||
            wanted.members > simulation->batch.couplings.member_room);
}

// With half as much again, so that a list that keeps growing is seldom moved.
static void raise_room(int *room, int wanted) {
    if (wanted > *room)
        *room = wanted < INT_MAX / 2 ? wanted + wanted / 2 : wanted;
}

// Returns whether any variant's couplings need more room.
static bool raise_rooms(Simulation *simulation) {
    CouplingCount rooms = {simulation->batch.couplings.room, simulation->batch.couplings.member_room};
    bool raised = false;
    for (int v = 0; v < simulation->count; v++)
        if (overflows(simulation, v)) {
            raise_room(&rooms.couplings, simulation->outcomes[v].wanted.couplings);
            raise_room(&rooms.members, simulation->outcomes[v].wanted.members);
            raised = true;
        }
    for (int v = 0; raised && v < simulation->count; v++) {
        Control *control = &simulation->controls[v];
        simulation->members[v].asked |= control->todo;
        control->todo = overflows(simulation, v) ? control->todo & ~DONE_ONCE : 0;
    }
    simulation->batch.couplings.room = rooms.couplings;
    simulation->batch.couplings.member_room = rooms.members;
    return raised;
}

// A variant whose couplings did not fit has its round again, but for what has moved its state already.
bool run_round(Simulation *simulation, bool timed, Error *error) {
    bool ran = run_once(simulation, timed, error), repeated = false;
    for (; ran && simulation->batch.couplings.room && raise_rooms(simulation); repeated = true)
        ran = layout_enlarge(&simulation->layout, &simulation->batch, simulation->backend, error) &&
              run_once(simulation, timed, error);
    for (int v = 0; repeated && v < simulation->count; v++) {
        simulation->controls[v].todo = simulation->members[v].asked;
        simulation->members[v].asked = 0;
    }
    return ran;
}

void ask_at_rest(Simulation *simulation, unsigned todo, const bool *wanted) {
    for (int v = 0; v < simulation->count; v++) {
        Member *member = &simulation->members[v];
        member->stepper.cells_ready = false;
        bool asks = !member->reason && (!wanted || wanted[v]);
        simulation->controls[v] = stepper_rest_control(&member->stepper, asks ? todo : 0);
    }
}

bool fetch_array(Simulation *simulation, const void *array, size_t bytes, int first, int count,
                 Error *error) {
    Backend *backend = simulation->backend;
    backend->download(backend, simulation->buffer, own_array(simulation, array, first),
                      (Pieces){bytes, simulation->batch.variant_bytes, count});
    return backend->wait(backend, error);
}

bool download_array(Simulation *simulation, int variant, void *to, const void *array, size_t bytes,
                    Error *error) {
    Backend *backend = simulation->backend;
    backend->download(backend, to, own_array(simulation, array, variant), (Pieces){bytes, 0, 1});
    return backend->wait(backend, error);
}

bool upload_array(Simulation *simulation, int variant, void *array, const void *from, size_t bytes,
                  Error *error) {
    Backend *backend = simulation->backend;
    backend->upload(backend, own_array(simulation, array, variant), from, bytes);
    return backend->wait(backend, error);
}
