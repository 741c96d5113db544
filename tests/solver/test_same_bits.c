// A variant's result does not depend on its batch, the threads, the device, or where the run is stopped.
#include "solver/bodies.h"
#include "solver/object.h"

RIG_SUITE(same_bits);

static const char BEAM[] = "gravity: [0, -9.81, 0]\n"
                           "time: {dt: 0.01, steps: 7}\n"
                           "bodies:\n"
                           "  b:\n"
                           "    mesh: {box: {size: [1, 0.2, 0.2], cells: [14, 2, 2]}}\n"
                           "    material: {model: neo_hookean, young: 1e5, poisson: 0.3, density: 100}\n"
                           "    damping: {mass: 0.1, stiffness: 1e-4}\n"
                           "    supports: {xmin: {rotate: {axis: [1, 0, 0], degrees: 2}}}\n"
                           "    loads: {ymax: {pressure: 20}}\n"
                           "    probes: [xmax]\n";

#define CLOTH \
    ".mesh={sheet: {size: [1, 1], cells: [9, 8]}}; .loads={all: {pressure: 2}};" \
    ".material={model: springs, stiffness: 100, damping: 0.01, mass: 1}"
#define MULTILEVEL "solver.cg.preconditioner=multilevel"

static const char *const SETUPS[] = {
    "solver.integrator=symplectic_euler; time={dt: 1e-4, steps: 71}",
    "solver.integrator=forward_euler; time.dt=1e-4; .mesh.box.element=hex8",
    "solver.integrator=rk4; time.dt=1e-3;" CLOTH,
    ".material.model=corotational;" MULTILEVEL,
    "solver.newton={};" CLOTH,
    "solver={integrator: newmark, mass: consistent}; .mesh.box.cells=[4, 1, 1]; .mesh.order=2",
    "solver.integrator=static; .mesh.box.element=hex8;" MULTILEVEL,
    "time.steps=4; .mesh.box.cells=[5, 1, 1]; curves.k=[[0, 0], [0.04, 1]]; .loads={boundary: {volume: 1e-4, "
    "curve: k}};"
    ".cables.c={points: [[0, 0.15, 0.1], [0.5, 0.17, 0.1], [1, 0.15, 0.1]], shorten: 0.005, curve: k};"
    "ties.t={from: c.xmin, to: b}; bodies.c={mesh: {box: {size: [0.2, 0.2, 0.2], cells: [1, 2, 2]}, "
    "translate: [1, 0, 0]},"
    "material: {model: stvk, young: 1e5, poisson: 0.3, density: 100}}",
};

static void for_setups(void (*check)(const char *changes)) {
    for (int i = 0; i < 2 * COUNT_OF(SETUPS); i++)
        check(TEXT("%s; solver.precision=%s", SETUPS[i / 2], i % 2 ? "f32" : "f64"));
}

static void expect_same(const Rig *rig, int variant, const Rig *single, const char *what) {
    cr_expect_eq(rig_digest(rig, variant), rig_digest(single, 0), "%s", what);
    const TextList *columns = &single->variants[0]->columns;
    for (size_t k = 0; k < columns->count; k++)
        EXPECT_NEAR(simulation_history(rig->simulation, variant)[k], rig_column(single, columns->items[k]), 0,
                    TEXT("%s: %s", what, columns->items[k]));
}

static void check_split(const char *changes) {
    Rig *rig = rig_start(BEAM, changes);
    for (int64_t step = 1; step <= rig->variants[0]->steps; step++) {
        rig_advance(rig, step);
        for (Field field = 0; field < FIELD_COUNT && step % 3 == 0; field++)
            rig_field(rig, field);
    }
    rig_advance(rig, INT64_MAX);
    expect_same(rig, 0, rig_run(BEAM, changes), changes);
}

DEVICE_TEST(same_bits, when_a_run_is_split_and_read) {
    for_setups(check_split);
}

static void check_restored(const char *changes) {
    Rig *first = rig_start(BEAM, changes), *second = rig_start(BEAM, changes);
    rig_advance(first, 3);
    rig_take_state(second, first);
    rig_advance(second, 3);
    expect_same(second, 0, first, changes);
    rig_advance(first, INT64_MAX);
    rig_advance(second, INT64_MAX);
    cr_expect_null(rig_progress(second).reason);
    expect_same(second, 0, first, changes);
}

DEVICE_TEST(same_bits, after_save_and_restore) {
    for_setups(check_restored);
}

static struct {
    bool (*wait)(Backend *backend, Error *error);
    volatile int *stop;
    int rounds_left;
} interruption;

static bool wait_and_interrupt(Backend *backend, Error *error) {
    bool waited = interruption.wait(backend, error);
    *interruption.stop |= --interruption.rounds_left == 0;
    return waited;
}

// The mesh is large enough for its solves to start from a guess, and `newton: auto` iterates these steps.
DEVICE_TEST(same_bits, after_an_interruption_in_any_round) {
    const char *changes = "time={dt: 0.05, steps: 6}; .mesh.box.cells=[30, 2, 2]; .loads=null";
    const Rig *whole = rig_run(BEAM, changes);
    cr_assert(whole->variants[0]->parameters->guesses && rig_progress(whole).iterated_steps > 4);
    for (int rounds = 1; rounds < 20; rounds += 2) {
        Rig *rig = rig_start(BEAM, changes);
        rig_advance(rig, 2);
        Backend *backend = rig->simulation->backend;
        interruption.wait = backend->wait;
        interruption.stop = simulation_stop_flag(rig->simulation);
        interruption.rounds_left = rounds;
        backend->wait = wait_and_interrupt;
        Error error;
        cr_assert(
            simulation_advance(rig->simulation, &(int64_t){6}, &error)); // a GPU's twin is not interrupted
        cr_assert_lt(rig_progress(rig).step, 6);
        *interruption.stop = 0;
        rig_advance(rig, 6);
        expect_same(rig, 0, whole, TEXT("after %d rounds", rounds));
    }
}

static void check_threads(const char *changes) {
    changes = TEXT("%s; time.steps=2", changes);
    rig_use_threads(1);
    const Rig *single = rig_run(BEAM, changes);
    rig_use_threads(3);
    expect_same(rig_run(BEAM, changes), 0, single, changes);
}

Test(same_bits, on_any_count_of_threads) {
    for_setups(check_threads);
}

typedef struct {
    const char *common, *variants[3]; // the middle one fails
    const char *reason;
} Trio;

static const Trio TRIOS[] = {
    {"solver.integrator=symplectic_euler; time.steps=200;" CLOTH,
     {"time.dt=1e-3", "time.dt=0.02; .material.stiffness=1e4", "time.dt=4e-4; .material.stiffness=700"},
     "stable dt"},
    {"solver.integrator=rk4; .material.model=linear; time.steps=30",
     {"time.dt=1e-4", "time.dt=0.01; .material.young=1e7", "time={dt: 3e-4, steps: 21}; .material.young=2e4"},
     "stable dt"},
    {".material.model=corotational",
     {"time.dt=0.002", "solver.cg.max_iterations=3; .material.young=1e6", "time.dt=0.1; .material.young=3e6"},
     "CG did not converge"},
    {"solver.integrator=newmark",
     {"time.dt=0.002", ".loads.ymax.pressure=1e300", "time={dt: 0.05, steps: 4}; .material.young=3e5"},
     "not finite"},
    {"solver.integrator=static; .mesh.box.cells=[4, 1, 1]",
     {"time.steps=2", "solver.newton={tolerance: 1e-15, max_iterations: 1}",
      "time.dt=0.3; .material.young=2e4"},
     "Newton"},
};

DEVICE_TEST(same_bits, in_a_batch_where_another_variant_fails) {
    for (const Trio *trio = TRIOS; trio < TRIOS + COUNT_OF(TRIOS); trio++) {
        const char *changes[3];
        for (int v = 0; v < 3; v++)
            changes[v] = TEXT("%s; %s", trio->common, trio->variants[v]);
        Rig *batch = rig_start_batch(BEAM, changes, 3);
        rig_advance(batch, INT64_MAX);
        const char *reason = simulation_progress(batch->simulation, 1).reason;
        cr_assert_not_null(reason, "%s", changes[1]);
        EXPECT_CONTAINS(reason, trio->reason);
        cr_expect_str_eq(reason, rig_failure(BEAM, changes[1]));
        for (int v = 0; v < 3; v += 2)
            expect_same(batch, v, rig_run(BEAM, changes[v]), changes[v]);
    }
}
