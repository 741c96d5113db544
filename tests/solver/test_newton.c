// Problems that are hard for Newton's method, and those that it must give up on.
#include "solver/bodies.h"
#include "support/seeded.h"

RIG_SUITE(newton);

// EI is 0.52.
static const char ROD[] = "time: {steps: 1}\n"
                          "solver: {integrator: static}\n"
                          "bodies:\n"
                          "  b:\n"
                          "    mesh: {box: {size: [1, 0.05, 0.05], cells: [10, 1, 1]}, order: 2}\n"
                          "    material: {model: neo_hookean, young: 1e6, poisson: 0.3, density: 1000}\n"
                          "    supports: {xmin: {fix: xyz}}\n"
                          "    probes: [xmax]\n";
static const double BENDING_STIFFNESS = 1e6 * 0.05 * 0.05 * 0.05 * 0.05 / 12;

#define BLOCK ".mesh={box: {size: [1, 1, 1], cells: [3, 3, 3], element: hex8}};"
#define CLOTH \
    ".mesh={sheet: {size: [1, 1], cells: [8, 8]}}; .material={model: springs, stiffness: 100, mass: 1};" \
    "gravity=[0, -9.81, 0];"

// The elastica has its tip at (-0.3876, -0.7138) L for F L^2 / EI = 5.
DEVICE_TEST(newton, bends_a_rod_far_in_one_step) {
    const char *changes[] = {".material.model=corotational", ".material.model=stvk",
                             ".material.model=neo_hookean",  ".material.model=stable_neo_hookean",
                             "solver.precision=f32",         "curves.c=[[0, 1]]; .loads.xmax.curve=c"};
    for (int i = 0; i < COUNT_OF(changes); i++) {
        const Rig *rig =
            rig_run(ROD, TEXT(".loads.xmax.force=[0, %g, 0]; %s", -5 * BENDING_STIFFNESS, changes[i]));
        EXPECT_BELOW(distance(rig_vector(rig, "b.xmax.u"), vec3(-0.3876, -0.7138, 0)), 0.03, changes[i]);
        EXPECT_BELOW((double)rig_progress(rig).newton_iterations, 20, changes[i]);
    }
}

Test(newton, twists_a_bar_by_a_whole_turn_in_one_step) {
    const char *twist = ".mesh={box: {size: [1, 0.1, 0.1], cells: [12, 1, 1], element: hex8}};"
                        ".supports.xmax.rotate={axis: [1, 0, 0], center: [0, 0.05, 0.05], degrees: 360}";
    const double chord_share = sin(M_PI / 10) / (M_PI / 10); // work is summed along each step's chord
    const Rig *rig = rig_run(ROD, twist), *slow = rig_run(ROD, TEXT("%s; time.steps=20", twist));
    EXPECT_NEAR(rig_column(rig, "elastic") / rig_column(slow, "elastic"), 1, 1e-6, "energy");
    EXPECT_NEAR(rig_column(slow, "external_work") / rig_column(slow, "elastic"), chord_share, 0.01, "work");
    cr_expect_gt(rig_column(rig, "b.xmax.mx"), 0);
}

DEVICE_TEST(newton, converges_under_pressure_with_a_free_rim) {
    const char *cases[] = {
        ".loads.ymax.pressure=200; time.steps=4", // curls the rod past a right angle
        BLOCK ".loads.xmax.pressure=3e5; time.steps=2",
        BLOCK ".loads.xmax.pressure=-5e5; time.steps=2",
        BLOCK ".sets.patch.box=[[1, 0, 0], [1, 0.7, 0.7]]; .loads.patch.pressure=3e5; solver.precision=f32",
    };
    for (int i = 0; i < COUNT_OF(cases); i++) {
        const Rig *rig = rig_run(ROD, cases[i]);
        cr_expect_gt(norm(rig_vector(rig, "b.xmax.u")), i ? 0.1 : 1, "%s", cases[i]);
        cr_expect_eq(rig_progress(rig).step_cuts, 0, "%s", cases[i]);
    }
}

// At 1.152 of Euler's load the elastica's tip has moved 0.593 L sideways. This mesh is a little stiffer.
DEVICE_TEST(newton, follows_a_column_past_buckling) {
    double load = 1.152 * M_PI * M_PI / 4 * BENDING_STIFFNESS * 2;
    const Rig *rig = rig_run(ROD, TEXT(".mesh.scale=[1, 1, 2]; .material.poisson=0; time.steps=3;"
                                       ".loads.xmax.force=[%g, %g, 0]",
                                       -load, 1e-3 * load));
    EXPECT_NEAR(fabs(rig_column(rig, "b.xmax.uy")), 0.593, 0.05, "sway");
}

Test(newton, snaps_an_arch_through) {
    const Rig *rig = rig_run(
        ROD, ".mesh={nodes: [[0, 0, 0], [1, 0.3, 0], [2, 0, 0]], lines: [[0, 1], [1, 2]]};"
             ".material={model: springs, stiffness: 100}; .sets={xmin: {nodes: [0, 2]}, xmax: {nodes: [1]}};"
             ".loads.xmax.force=[0, -3, 0]; time.steps=10");
    double y = 0.3 + rig_column(rig, "b.xmax.uy");
    EXPECT_NEAR(200 * (1 - sqrt(1.09 / (1 + y * y))) * y, -3, 1e-5, "balance");
}

DEVICE_TEST(newton, hangs_flat_cloth) {
    const char *cases[] = {"", ".sets.p.nodes=[0, 72]", ".sets.p.nodes=[0, 8, 72, 80]"};
    for (int i = 0; i < COUNT_OF(cases); i++) {
        const Rig *rig = rig_run(ROD, TEXT(CLOTH "%s; %s", cases[i], i ? ".supports.xmin.set=p" : ""));
        EXPECT_BELOW(distance(rig_vector(rig, "b.xmin.f"), vec3(0, 9.81, 0)), 1e-4, cases[i]);
        cr_expect(i == 2 || rig_column(rig, "b.xmax.uy") < -1, "%s", cases[i]);
    }
}

// Flattened, turned inside out, or scrambled, but for the side that is held.
static const char *crushed(int way) {
    Vec3 *positions = rig_vectors(rig_start(ROD, BLOCK), FIELD_POSITIONS);
    for (Vec3 *at = positions; at < positions + 64; at++)
        if (at->x > 0)
            *at = way == 2 ? random_vector(1) : vec3(-0.5 * way * at->x, at->y, at->z);
    return starting_at(positions, 64);
}

DEVICE_TEST(newton, lets_a_crushed_cube_recover) {
    const char *models[] = {"corotational", "stable_neo_hookean"}, *elements[] = {"tet4", "hex8"};
    const char *solvers[] = {"", "solver={newton: {}}; time={dt: 0.1, steps: 15}",
                             "solver={}; time={dt: 0.1, steps: 25}"};
    for (int i = 0; i < 36; i++) {
        const char *changes = TEXT(BLOCK ".material.model=%s; .mesh.box.element=%s; %s; %s", models[i % 2],
                                   elements[i / 2 % 2], solvers[i / 4 % 3], crushed(i / 12));
        EXPECT_BELOW(largest_distance(rig_vectors(rig_run(ROD, changes), FIELD_DISPLACEMENT), NULL, 64), 1e-3,
                     changes);
    }
}

Test(newton, converges_where_no_force_sets_a_scale) {
    const char *cases[] = {".supports.xmin.move=[0, 1, 0]",
                           ".supports.xmin.rotate={axis: [0, 0, 1], degrees: 90}",
                           ".supports.xmin.move=[0, 1, 0]; solver.precision=f32"};
    for (int i = 0; i < COUNT_OF(cases); i++) {
        const Rig *rig = rig_run(ROD, cases[i]);
        EXPECT_NEAR(rig_column(rig, "b.xmax.uy"), i == 1 ? 0.975 : 1, 1e-5, cases[i]);
        cr_expect_eq(rig_progress(rig).step_cuts, 0, "%s", cases[i]);
    }
}

// With next to no stiffness, the damper alone holds the weight on its circle, half a radian a step.
DEVICE_TEST(newton, finds_that_a_turning_damper_keeps_its_length) {
    const Rig *rig = rig_run(ROD, ".mesh={nodes: [[0, 0, 0], [1, 0, 0]], lines: [[0, 1]]};"
                                  ".sets={xmin: {nodes: [0]}, xmax: {nodes: [1]}};"
                                  ".material={model: springs, stiffness: 1e-3, damping: 1e7, mass: 1};"
                                  ".initial.velocity=[0, 5, 0]; time={dt: 0.1, steps: 4};"
                                  "solver={newton: {tolerance: 1e-8}}");
    Vec3 end = add(rig_vector(rig, "b.xmax.u"), vec3(1, 0, 0));
    EXPECT_NEAR(norm(end), 1, 1e-6, "length");
    cr_expect_gt(end.y, 0.9);
    cr_expect_eq(rig_progress(rig).step_cuts, 0);
}

Test(newton, cuts_a_step_that_would_invert_a_cell) {
    const char *common =
        BLOCK ".initial.velocity=[-60, 0, 0]; solver={newton: {}}; time={dt: 0.02, steps: 2}";
    Progress progress = rig_progress(rig_run(ROD, common));
    cr_expect_gt(progress.step_cuts, 0);
    cr_expect_gt(progress.smallest_j, 0);
    cr_expect_eq(progress.step, 2);
}

DEVICE_TEST(newton, says_why_it_gives_up) {
    const char *cases[][2] = {
        {".supports=null", "step 1: nothing holds body 'b'"},
        {BLOCK ".supports.xmin.fix=xz; .loads.xmax.force=[0, 1, 0]; solver.cg.max_iterations=300",
         "free to slide along y"},
        {BLOCK ".supports.xmax.move=[-1.2, 0, 0]; time.steps=2", "step 2: cell"},
        {BLOCK "solver.cg.max_iterations=2; gravity=[0, 1, 0]", "solver.cg.max_iterations"},
        {BLOCK ".supports.xmax.move=[0.2, 0, 0]; solver.newton={tolerance: 1e-14, max_iterations: 1}",
         "Newton's method did not converge"},
    };
    for (int i = 0; i < COUNT_OF(cases); i++) {
        const char *reason = rig_failure(ROD, cases[i][0]);
        EXPECT_CONTAINS(reason, cases[i][1]);
    }
}
