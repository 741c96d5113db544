// Orders of convergence, conserved quantities and the energy balance.
#include "model/parameters.h"
#include "solver/bodies.h"

RIG_SUITE(integrators);

static const struct {
    const char *changes;
    int order;
} SCHEMES[] = {
    {"solver.integrator=symplectic_euler", 1},
    {"solver.integrator=forward_euler", 1},
    {"solver.integrator=rk4", 4},
    {"solver.cg.tolerance=1e-13", 1},
    {TIGHT, 1},
    {"solver.integrator=newmark;" TIGHT, 2},
};

// x'' + 0.5 x' + 4 x = 3 t, where each of the three dampings gives a part of the 0.5.
static const char OSCILLATOR[] = "time: {duration: 1, steps: 1}\n"
                                 "curves: {rise: [[0, 0], [2, 2]]}\n"
                                 "bodies:\n"
                                 "  b:\n"
                                 "    mesh: {nodes: [[0, 0, 0], [5, 0, 0]], lines: [[0, 1]]}\n"
                                 "    material: {model: springs, stiffness: 8, damping: 0.2, mass: 4}\n"
                                 "    damping: {mass: 0.2, stiffness: 0.05}\n"
                                 "    initial: {velocity: [1, 0, 0]}\n"
                                 "    sets: {wall: {nodes: [0]}, end: {nodes: [1]}}\n"
                                 "    supports: {wall: {fix: xyz}}\n"
                                 "    loads: {end: {force: [6, 0, 0], curve: rise}}\n"
                                 "    probes: [end]\n";

static double oscillator_error(const char *scheme, int steps) {
    double w = sqrt(4 - 0.0625), a = 0.75 / 8, b = (0.25 + 0.25 * a) / w;
    double exact = 0.75 - a + exp(-0.25) * (a * cos(w) + b * sin(w));
    return rig_column(rig_run(OSCILLATOR, TEXT("%s; time.steps=%d", scheme, steps)), "b.end.ux") - exact;
}

DEVICE_TEST(integrators, converge_to_a_driven_oscillation_at_their_order) {
    for (int i = 0; i < COUNT_OF(SCHEMES); i++) {
        const char *scheme = SCHEMES[i].changes;
        EXPECT_NEAR(log2(oscillator_error(scheme, 100) / oscillator_error(scheme, 200)), SCHEMES[i].order,
                    0.1, scheme);
    }
}

#define TUMBLING ".material.model=neo_hookean; .initial={velocity: [1, 2, 3], angular_velocity: [3, -5, 2]}"

DEVICE_TEST(integrators, converge_on_a_tumbling_solid_at_their_order) {
    for (int i = 0; i < COUNT_OF(SCHEMES); i++) {
        const Vec3 *ends[3];
        for (int k = 0; k < 3; k++)
            ends[k] = rig_vectors(
                rig_run(CUBE, TEXT("%s;" TUMBLING "; gravity=[0, 9, 0]; time={duration: 0.02, steps: %d}",
                                   SCHEMES[i].changes, 50 << k)),
                FIELD_POSITIONS);
        EXPECT_NEAR(log2(largest_distance(ends[0], ends[1], 27) / largest_distance(ends[1], ends[2], 27)),
                    SCHEMES[i].order, 0.1, SCHEMES[i].changes);
    }
}

typedef struct {
    Vec3 linear, angular;
} Momentum;

static Momentum momentum(const Rig *rig) {
    const Vec3 *x = rig_vectors(rig, FIELD_POSITIONS), *v = rig_vectors(rig, FIELD_VELOCITY);
    Momentum sum = {0};
    for (int i = 0; i < rig->model->node_count; i++) {
        double mass = rig->variants[0]->parameters->mass[body_row(rig->model, rig->model->bodies, i)];
        sum.linear = add_scaled(sum.linear, mass, v[i]);
        sum.angular = add_scaled(sum.angular, mass, cross(x[i], v[i]));
    }
    return sum;
}

// Only symplectic Euler keeps angular momentum exactly, and only where the forces come from an energy.
DEVICE_TEST(integrators, conserve_momentum) {
    const BodyKind *kinds = NULL;
    for (int k = 0, count = body_kinds(&kinds); k < count; k++)
        for (int i = 0; i < COUNT_OF(SCHEMES); i++) {
            const char *changes =
                TEXT(TUMBLING "; %s; %s; time={dt: 0.0005, steps: 4}; .damping.stiffness=%g",
                     SCHEMES[i].changes, kinds[k].changes, i ? 1e-4 : 0);
            Rig *rig = rig_start(CUBE, changes);
            Momentum before = momentum(rig);
            rig_advance(rig, 4);
            Momentum after = momentum(rig);
            cr_expect_eq(rig_progress(rig).step, 4, "%s", changes);
            EXPECT_BELOW(distance(before.linear, vec3(1, 2, 3)) + distance(after.linear, before.linear),
                         1e-11, changes);
            if (i == 0 && kinds[k].objective && kinds[k].has_energy)
                EXPECT_BELOW(distance(after.angular, before.angular), 1e-12, changes);
        }
}

DEVICE_TEST(integrators, give_a_turned_and_moving_scene_the_same_motion) {
    const char *swinging = ".material.model=stvk; time={dt: 0.002, steps: 10}; .sets.corner={nodes: [26]}";
    for (int i = 0; i < COUNT_OF(SCHEMES); i++) {
        const char *common = TEXT("%s; %s", swinging, SCHEMES[i].changes);
        const Rig *plain = rig_run(CUBE, TEXT("%s; .loads.corner={force: [10, 20, 30]}", common));
        const Rig *turned = rig_run( // x becomes y, y becomes z, and z becomes x
            CUBE,
            TEXT("%s; .loads.corner={force: [30, 10, 20]}; .mesh.rotate={axis: [1, 1, 1], degrees: 120};"
                 ".mesh.translate=[7, 8, 9]; .initial.velocity=[50, 0, 0]",
                 common));
        const Vec3 *u = rig_vectors(plain, FIELD_DISPLACEMENT), *w = rig_vectors(turned, FIELD_DISPLACEMENT);
        for (int node = 0; node < 27; node++)
            EXPECT_BELOW(distance(w[node], vec3(u[node].z + 1, u[node].x, u[node].y)), 1e-11, common);
    }
}

DEVICE_TEST(integrators, newmark_conserves_a_linear_bodys_energy) {
    const char *masses[] = {"lumped", "consistent"};
    for (int i = 0; i < COUNT_OF(masses); i++) {
        Rig *rig = rig_start(CUBE, TEXT(".material.model=linear; .mesh.order=2; .supports.xmin={fix: xyz};"
                                        ".initial.velocity=[0, 1, 0]; time={dt: 0.02, steps: 50};"
                                        "solver={integrator: newmark, mass: %s, newton: {tolerance: 1e-10}}",
                                        masses[i]));
        double start = rig_column(rig, "kinetic");
        rig_advance(rig, 50);
        cr_expect_gt(rig_column(rig, "elastic"), 0.01 * start);
        EXPECT_NEAR(rig_column(rig, "kinetic") + rig_column(rig, "elastic"), start, 50 * 1e-10 * start,
                    masses[i]);
    }
}

// What is left is the scheme's own error. A support that starts with a jerk must not have its work count
// twice.
DEVICE_TEST(integrators, balance_energy_with_work_and_damping) {
    const char *drives[] = {
        "gravity=[0, -20, 0]; .supports.xmin={fix: xyz}; .loads.ymax={pressure: 20}",
        ".supports.xmin={fix: xy, move: [0.02, 0.03, 0]}",
        ".supports.xmin={rotate: {axis: [1, 0, 1], degrees: 5}}",
        (".supports.xmin={move: [0, 0.03, 0]}; "
         ".material={model: springs, stiffness: 300, damping: 1, mass: 1}"),
    };
    for (int i = 0; i < COUNT_OF(SCHEMES) * COUNT_OF(drives); i++) {
        const char *changes = TEXT(
            ".material.model=stvk; .mesh.box.cells=[2, 1, 1]; .damping={mass: 3, stiffness: 0.002}; %s; %s",
            SCHEMES[i / COUNT_OF(drives)].changes, drives[i % COUNT_OF(drives)]);
        const Rig *rig = rig_run(CUBE, TEXT("%s; time={duration: 0.1, steps: 400}", changes));
        double work = rig_column(rig, "external_work");
        cr_expect_gt(rig_column(rig, "dissipated"), 0.05 * work, "%s", changes);
        EXPECT_BELOW(fabs(rig_progress(rig).energy_balance), 0.02 * work, changes);
    }
}

Test(integrators, report_an_unconverged_start_of_newmark) {
    const char *reason = rig_failure(CUBE, ".loads.ymax={force: [0, 5, 0]}; solver={integrator: newmark, "
                                           "mass: consistent, cg: {max_iterations: 2}}");
    cr_expect(strstr(reason, "step 0: CG did not converge"), "%s", reason);
}

// Each step takes most of what is left of its motion, which would underflow long before the end.
DEVICE_TEST(integrators, a_body_without_a_load_comes_to_rest) {
    const char *scene = "time: {dt: 1, steps: 300}\n"
                        "bodies:\n"
                        "  b:\n"
                        "    mesh: {box: {size: [0.1, 0.1, 0.4], cells: [1, 1, 4]}}\n"
                        "    material: {model: corotational, young: 1.0e+6, poisson: 0.3, density: 1000}\n"
                        "    supports: {zmin: {fix: xyz}}\n"
                        "    initial: {velocity: [0, 0.01, 0]}\n"
                        "    probes: [zmax]\n";
    const char *ways[] = {"solver.precision=f32", "solver.precision=f64",
                          "solver.precision=f32; solver.newton={}", "solver.newton={}"};
    for (int i = 0; i < COUNT_OF(ways); i++) {
        Rig *rig = rig_run(scene, ways[i]);
        cr_expect_null(rig_progress(rig).reason, "%s", ways[i]);
        EXPECT_NEAR(rig_column(rig, "b.zmax.uy"), 0, 1e-12, ways[i]);
    }
}
