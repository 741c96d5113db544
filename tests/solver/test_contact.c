// Contact against what statics and rigid-body mechanics say, under every integrator.
#include "solver/bodies.h"

RIG_SUITE(contact);

static const double G = 9.81, WEIGHT = 0.5 * 9.81, CELL = 0.05;

static const char BLOCK[] = "gravity: [0, -9.81, 0]\n"
                            "time: {dt: 0.01, duration: 0.3}\n"
                            "bodies:\n"
                            "  b:\n"
                            "    mesh: {box: {size: [0.1, 0.05, 0.1], cells: [2, 1, 2]}}\n"
                            "    material: {model: corotational, young: 1e7, poisson: 0.3, density: 1000}\n"
                            "    probes: [all]\n"
                            "obstacles:\n"
                            "  o: {plane: {point: [0, 0, 0], normal: [0, 1, 0]}}\n";

static const char *const DYNAMIC[] = {
    "solver.integrator=implicit_euler",
    "solver.integrator=implicit_euler; time.dt=0.001",
    "solver.integrator=newmark; time.dt=0.001",
    "solver.integrator=symplectic_euler; time.dt=auto",
    "solver.integrator=symplectic_euler; time.dt=1e-5",
    "solver.integrator=rk4; time.dt=auto",
    "solver.integrator=forward_euler; time.dt=auto; .damping.stiffness=5e-5",
};
static const char STATIC[] = "solver.integrator=static; time={steps: 2}";

static const char *const FLOORS[] = {
    "{plane: {point: [0, 0, 0], normal: [0, 2, 0]}}",
    "{box: {center: [0, -1, 0], size: [4, 2, 4]}}",
    "{box: {center: [0.05, -0.01, 0.05], size: [0.07, 0.02, 0.06]}}", // under one node
    ("{mesh: {nodes: [[-1,0,-1], [5,0,-1], [-1,0,5], [-1,-1,-1]], triangles: "
     "[[0,1,2],[0,1,3],[0,2,3],[1,2,3]]}}"),
};

static const char *on_slope(double degrees, double friction) {
    double angle = degrees * M_PI / 180;
    return TEXT("gravity=[%.17g, %.17g, 0]; obstacles.o.friction=%.17g", G * sin(angle), -G * cos(angle),
                friction);
}

static double energy_gain(const Rig *rig) {
    return rig_column(rig, "kinetic") + rig_column(rig, "elastic") - rig_column(rig, "external_work");
}

static void expect_weight(const char *changes) {
    Rig *rig = rig_run(BLOCK, changes);
    EXPECT_NEAR(rig_column(rig, "o.fy"), WEIGHT, 1e-3 * WEIGHT, changes);
    EXPECT_NEAR(rig_column(rig, "o.mz"), 0.05 * WEIGHT, 1e-4 * WEIGHT, changes);
    cr_expect_lt(rig_progress(rig).worst_penetration, 0.01 * CELL, "%s", changes);
}

DEVICE_TEST(contact, a_resting_block_presses_with_its_weight) {
    for (int f = 0; f < COUNT_OF(FLOORS); f++) {
        const char *floor = TEXT("obstacles.o=%s; obstacles.o.friction=0.3; .damping={mass: 100}", FLOORS[f]);
        expect_weight(TEXT("%s; %s", floor, STATIC));
        for (int i = 0; i < COUNT_OF(DYNAMIC); i++)
            if (f == 0 || i == 0 || i == 3)
                expect_weight(TEXT("%s; %s", floor, DYNAMIC[i]));
    }
}

// At rest the residual is all rounding, of which no solve need remove five digits.
DEVICE_TEST(contact, rest_takes_few_iterations_in_either_precision) {
    for (int f32 = 0; f32 < 2; f32++) {
        const char *changes =
            TEXT("%s; solver.precision=%s; time.duration=0.6; obstacles.o.friction=0.5; .material.young=1e6; "
                 ".mesh.box.cells=[4, 2, 4]; .mesh.translate=[0, 0.05, 0]",
                 DYNAMIC[0], f32 ? "f32" : "f64");
        Rig *rig = rig_start(BLOCK, changes);
        rig_advance(rig, 40);
        int64_t before = rig_progress(rig).cg_iterations;
        rig_advance(rig, 60);
        EXPECT_BELOW(rig_progress(rig).cg_iterations - before, 20 * 10, changes);
        EXPECT_NEAR(rig_column(rig, "o.fy"), WEIGHT, 1e-3 * WEIGHT, changes);
    }
}

DEVICE_TEST(contact, a_static_block_falls_onto_the_floor) {
    expect_weight(TEXT("%s; .mesh.translate=[0, 0.2, 0]; obstacles.o.friction=0.3", STATIC));
    expect_weight(TEXT("%s; solver.precision=f32", STATIC));
}

DEVICE_TEST(contact, a_static_block_that_lands_on_a_corner_comes_to_lie_flat) {
    Rig *rig = rig_run(BLOCK, TEXT("%s; .mesh.rotate={axis: [1, 0, 2], degrees: 10}; .mesh.translate=[0, "
                                   "0.2, 0]; obstacles.o=%s; obstacles.o.friction=0.5",
                                   STATIC, FLOORS[1]));
    EXPECT_NEAR(rig_column(rig, "o.fy"), WEIGHT, 1e-3 * WEIGHT, "weight");
    const int corners[] = {0, 2, 12, 14};
    for (int k = 0; k < COUNT_OF(corners); k++)
        EXPECT_NEAR(rig_vectors(rig, FIELD_POSITIONS)[corners[k]].y, 0, 0.01 * CELL, "corner");
}

DEVICE_TEST(contact, an_undamped_block_sticks_on_a_slope) {
    const char *slope = on_slope(20, 1.1 * tan(20 * M_PI / 180));
    for (int i = 0; i < COUNT_OF(DYNAMIC); i++) {
        Rig *rig = rig_start(BLOCK, TEXT("%s; %s", slope, DYNAMIC[i]));
        rig_advance(rig, rig->variants[0]->steps / 2);
        double early = rig_column(rig, "b.all.ux");
        rig_advance(rig, INT64_MAX);
        cr_expect_lt(fabs(early), 2e-5, "%s", DYNAMIC[i]);
        EXPECT_NEAR(rig_column(rig, "b.all.ux"), early, 1e-7, DYNAMIC[i]);
    }
}

DEVICE_TEST(contact, a_block_slides_down_a_slope_as_coulomb_says) {
    double rate = G * (sin(M_PI / 6) - 0.3 * cos(M_PI / 6));
    for (int i = 0; i < COUNT_OF(DYNAMIC); i++) {
        Rig *rig = rig_run(BLOCK, TEXT("%s; %s", on_slope(30, 0.3), DYNAMIC[i]));
        double speed = sqrt(2 * rig_column(rig, "kinetic") / 0.5), way = rig_column(rig, "b.all.ux");
        EXPECT_NEAR(speed, 0.3 * rate, 0.003 * rate, DYNAMIC[i]);
        double heat = 0.3 * WEIGHT * cos(M_PI / 6) * way;
        EXPECT_NEAR(rig_column(rig, "dissipated"), heat, 0.01 * heat, DYNAMIC[i]);
    }
}

// Friction feeds the vibrations of an undamped body on a hard floor.
DEVICE_TEST(contact, an_undamped_block_slides_without_flutter) {
    const char *slope = on_slope(20, 0.9 * tan(20 * M_PI / 180));
    Rig *rig = rig_start(BLOCK, TEXT("%s; %s; .mesh.box.cells=[3, 2, 3]", slope, DYNAMIC[2]));
    for (int step = 200; step < 210; step++) {
        rig_advance(rig, step);
        double push = WEIGHT * cos(20 * M_PI / 180);
        EXPECT_NEAR(rig_column(rig, "o.fy"), push, 0.02 * push, TEXT("step %d", step));
    }
}

Test(contact, a_static_block_that_friction_cannot_hold_fails) {
    const char *reason = rig_failure(BLOCK, TEXT("%s; %s", on_slope(30, 0.3), STATIC));
    cr_expect(strstr(reason, "but for the obstacles, body 'b' is free to slide"), "%s", reason);
}

DEVICE_TEST(contact, a_turning_floor_carries_a_block_round) {
    const char *turn = "obstacles.o.friction=1; time.duration=2; .material.young=1e5; "
                       "curves={c: [[0, 0], [0.2, 0], [2, 1]]}; obstacles.o.curve=c; "
                       "obstacles.o.rotate={axis: [0, 1, 0], center: [0, 0, 0], degrees: 90}";
    for (int i = 0; i < 4; i += 3) {
        Rig *rig = rig_run(BLOCK, TEXT("%s; %s", turn, DYNAMIC[i]));
        EXPECT_NEAR(rig_column(rig, "b.all.ux"), 0, 1e-3, DYNAMIC[i]);
        EXPECT_NEAR(rig_column(rig, "b.all.uz"), -0.1, 1e-3, DYNAMIC[i]);
    }
}

DEVICE_TEST(contact, frictionless_plates_press_as_supports_do) {
    const char *press = "gravity=null; .material.model=linear; obstacles.top={move: [0, -1e-5, 0], "
                        "plane: {point: [0, 0.05, 0], normal: [0, -1, 0]}}";
    Rig *rig = rig_run(BLOCK, TEXT("%s; %s", press, STATIC));
    double force = 1e7 * 0.01 * 1e-5 / 0.05;
    EXPECT_NEAR(rig_column(rig, "top.fy"), -force, 1e-3 * force, "force");
    EXPECT_NEAR(rig_column(rig, "top.uy"), -1e-5, 1e-18, "displacement");
    EXPECT_NEAR(rig_column(rig, "external_work"), force * 1e-5 / 2, 1e-8 * force, "work");
    cr_expect_eq(rig_column(rig, "dissipated"), 0);
    Vec3 sum = vec3_zero(), *forces = rig_vectors(rig, FIELD_CONTACT_FORCE);
    for (int node = 0; node < rig->model->node_count; node++)
        sum = add_scaled(sum, forces[node].y > 0, forces[node]);
    EXPECT_NEAR(sum.y, rig_column(rig, "o.fy"), 1e-9 * force, "field");
}

DEVICE_TEST(contact, a_dropped_block_gains_no_energy) {
    const char *drop = ".mesh.rotate={axis: [1, 0, 2], degrees: 25}; .mesh.translate=[0, 0.1, 0]; "
                       "obstacles.o.friction=0.3; .material.young=1e6; time.duration=0.4";
    for (int i = 0; i < COUNT_OF(DYNAMIC); i++) {
        bool last = i == COUNT_OF(DYNAMIC) - 1; // forward Euler's place goes to steps that resolve nothing
        const char *how = last ? "solver.integrator=newmark; .material.young=1e8" : DYNAMIC[i];
        Rig *rig = rig_start(BLOCK, TEXT("%s; %s", drop, how));
        for (int part = 1; part <= 40; part++) {
            rig_advance(rig, rig->variants[0]->steps * part / 40);
            cr_assert_null(rig_progress(rig).reason, "%s", rig_progress(rig).reason);
            cr_assert_lt(energy_gain(rig), 0.01 * WEIGHT * 0.1, "%s", how);
        }
        cr_expect_gt(rig_column(rig, "dissipated"), 0, "%s", how);
        if (i == 2 || i == 4 || i == 5) // the others have errors of the first order in a long step
            EXPECT_NEAR(rig_progress(rig).energy_balance, 0, 0.02 * WEIGHT * 0.1, how);
    }
}

DEVICE_TEST(contact, a_fast_block_does_not_pass_through_a_foil) {
    const char *shot =
        "gravity=null; .initial.velocity=[0, -20, 0]; .material.young=1e8; time.duration=0.05; "
        "obstacles.o={box: {center: [0, -0.3, 0], size: [3, 1e-4, 3]}}";
    const char *const ways[] = {"time.dt=0.05", "solver.integrator=newmark; time.dt=0.025", DYNAMIC[3]};
    for (int i = 0; i < COUNT_OF(ways); i++)
        cr_expect_gt(rig_column(rig_run(BLOCK, TEXT("%s; %s", shot, ways[i])), "b.all.uy"), -0.301, "%s",
                     ways[i]);
}

// The height of the block's top over (x, z), from the triangles that its tets have there.
static double top_height(const Rig *rig, double x, double z) {
    const Vec3 *p = rig_vectors(rig, FIELD_POSITIONS);
    for (int triangle = 0; triangle < 8; triangle++) {
        int first = 3 + triangle / 2 % 2 + triangle / 4 * 6;
        Vec3 a = p[first], b = sub(p[first + 7], a), c = sub(p[first + (triangle % 2 ? 1 : 6)], a);
        double area = b.x * c.z - b.z * c.x, s = ((x - a.x) * c.z - (z - a.z) * c.x) / area,
               t = (b.x * (z - a.z) - b.z * (x - a.x)) / area;
        if (s >= 0 && t >= 0 && s + t <= 1)
            return a.y + s * b.y + t * c.y;
    }
    return NAN;
}

DEVICE_TEST(contact, what_is_thinner_than_a_cell_does_not_slip_between_nodes) {
    const char *const tools[] = {
        "capsule: {from: [0.03, 0.0505, -1], to: [0.03, 0.0505, 1], radius: 0.0005}",
        "capsule: {from: [0.03, 0.0505, 0.015], to: [0.03, 0.2, 0.015], radius: 0.0005}",
        "box: {center: [0.0305, 0.06, 0.015], size: [0.002, 0.02, 0.002]}",
    };
    const char *const ways[] = {STATIC, DYNAMIC[0], DYNAMIC[3]};
    for (int i = 0; i < COUNT_OF(tools); i++) {
        double forces[COUNT_OF(ways)];
        for (int k = 0; k < COUNT_OF(ways); k++) {
            Rig *rig = rig_run(
                BLOCK, TEXT("gravity=null; .supports={ymin: {}}; .material.young=1e6; .damping={mass: 50}; "
                            "obstacles.o={%s, friction: 0.5, move: [0, -0.005, 0]}; %s",
                            tools[i], ways[k]));
            forces[k] = rig_column(rig, "o.fy");
            cr_expect_lt(top_height(rig, 0.03, 0.015), 0.045 + 0.01 * CELL, "%s; %s", tools[i], ways[k]);
            EXPECT_NEAR(forces[k], -rig_column(rig, "b.ymin.fy"), -0.01 * forces[0], ways[k]);
            EXPECT_NEAR(forces[k], forces[0], -0.03 * forces[0], tools[i]);
        }
    }
}

DEVICE_TEST(contact, a_block_settles_in_a_frictionless_groove) {
    const char *groove =
        ".mesh.rotate={axis: [0, 0, 1], degrees: 40}; .mesh.translate=[0.01, 0.03, 0]; "
        ".material.young=1e6; .damping={mass: 20}; time.duration=1.5; obstacles.o={mesh: {nodes: ["
        "[0,0,-1], [1,1,-1], [0,-1,-1], [-1,1,-1], [0,0,1], [1,1,1], [0,-1,1], [-1,1,1]], triangles: ["
        "[0,1,2], [0,2,3], [4,5,6], [4,6,7], [0,1,5], [0,5,4], [1,2,6], [1,6,5], [2,3,7], [2,7,6], "
        "[3,0,4], [3,4,7]]}}";
    for (int i = 0; i < 4; i += 3) {
        Rig *rig = rig_run(BLOCK, TEXT("%s; %s", groove, DYNAMIC[i]));
        EXPECT_NEAR(rig_column(rig, "o.fy"), WEIGHT, 1e-3 * WEIGHT, DYNAMIC[i]);
        cr_expect_lt(norm(rig_vectors(rig, FIELD_POSITIONS)[0]), 0.01 * CELL, "%s", DYNAMIC[i]);
    }
}

DEVICE_TEST(contact, a_rope_hangs_over_a_thin_rod) {
    const char *rope =
        ".mesh={nodes: [[-0.3,0,0], [-0.1,0,0], [0.1,0,0], [0.3,0,0]], lines: [[0,1], [1,2], [2,3]]}; "
        ".material={model: springs, stiffness: 1e4, mass: 0.5}; .damping={mass: 10}; time.duration=3; "
        "obstacles.o={capsule: {from: [0, -0.1, -1], to: [0, -0.1, 1], radius: 1e-3}, friction: 0.5}";
    for (int i = 0; i < 4; i += 3)
        EXPECT_NEAR(rig_column(rig_run(BLOCK, TEXT("%s; %s", rope, DYNAMIC[i])), "o.fy"), WEIGHT,
                    1e-3 * WEIGHT, DYNAMIC[i]);
}

DEVICE_TEST(contact, an_obstacle_that_runs_into_held_nodes_fails_the_run) {
    const char *lift = ".supports={ymin: {}}; obstacles.o.move=[0, 0.01, 0]";
    const char *const ways[] = {STATIC, DYNAMIC[0], DYNAMIC[3]};
    for (int i = 0; i < COUNT_OF(ways); i++) {
        const char *reason = rig_failure(BLOCK, TEXT("%s; %s", lift, ways[i]));
        cr_expect(strstr(reason, "an obstacle cannot be kept out of the body at node"), "%s", reason);
    }
}

DEVICE_TEST(contact, supports_bear_the_nodes_that_they_hold_on_the_floor) {
    Rig *rig = rig_run(BLOCK, TEXT(".supports={ymin: {}}; %s", STATIC));
    cr_expect_eq(rig_column(rig, "o.fy"), 0);
    EXPECT_NEAR(rig_column(rig, "b.ymin.fy"), WEIGHT, 1e-5, "reaction");
}

static const char RUB[] =
    ".material.young=1e6; .initial.velocity=[0.3, 0, 0]; obstacles.o.friction=0.2; "
    "obstacles.ball={sphere: {center: [0.04, 0.08, 0.03], radius: 0.03}, friction: 0.4, "
    "move: [0.02, -0.004, 0]}; time.duration=0.1";

DEVICE_TEST(contact, a_restored_state_goes_on_with_the_same_bits) {
    for (int i = 0; i < COUNT_OF(DYNAMIC); i++) {
        const char *changes = TEXT("%s; %s", RUB, DYNAMIC[i]);
        Rig *first = rig_start(BLOCK, changes), *second = rig_start(BLOCK, changes);
        rig_advance(first, first->variants[0]->steps / 2);
        rig_take_state(second, first);
        rig_advance(first, INT64_MAX);
        rig_advance(second, INT64_MAX);
        cr_expect_eq(rig_digest(second, 0), rig_digest(rig_run(BLOCK, changes), 0), "%s", DYNAMIC[i]);
        cr_expect_eq(rig_column(second, "dissipated"), rig_column(first, "dissipated"), "%s", DYNAMIC[i]);
        cr_expect_eq(rig_progress(second).worst_penetration, rig_progress(first).worst_penetration);
    }
}

DEVICE_TEST(contact, variants_in_a_batch_have_the_bits_of_single_runs) {
    for (int i = 0; i < 4; i += 3) {
        const char *const changes[] = {TEXT("%s; %s", RUB, DYNAMIC[i]),
                                       TEXT("%s; %s; obstacles.ball.friction=0", RUB, DYNAMIC[i]),
                                       TEXT("%s; %s; obstacles.ball.sphere.center.1=1", RUB, DYNAMIC[i])};
        Rig *batch = rig_start_batch(BLOCK, changes, COUNT_OF(changes));
        rig_advance(batch, INT64_MAX);
        for (int v = 0; v < COUNT_OF(changes); v++)
            cr_expect_eq(rig_digest(batch, v), rig_digest(rig_run(BLOCK, changes[v]), 0), "%s", changes[v]);
    }
}
