#include "support/rig.h"

RIG_SUITE(warnings);

#define STATIC "solver.integrator=static;"
#define LIVER \
    ".material={model: corotational, young: 5e3, poisson: 0.45, density: 1060}; gravity=[0, -9.81, 0];"
#define SHEET \
    ".mesh={sheet: {size: [1, 1], cells: [8, 8]}}; .material={model: springs, stiffness: 50, mass: 1};"
#define TWO_TETS \
    ".mesh={nodes: [[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1], [3, 0, 0], [4, 0, 0], [3, 1, 0], [3, 0, " \
    "1]]," \
    "tets: [[0, 1, 2, 3], [4, 5, 6, 7]]}; .sets={a: {nodes: [0, 1, 2]}, b: {nodes: [4, 5, 7]}};"
#define OTHER(shape) "bodies.c={mesh: {" shape "}, material: {model: springs, stiffness: 1, mass: 1}};"
#define BOX(kind) "box: {size: [1, 1, 1], cells: [2, 2, 2], element: " kind "}"

// Pairs of changes to CUBE and a part of the one warning, or NULL for none.
static void expect_warnings(const char *const (*cases)[2], int count) {
    for (int i = 0; i < count; i++) {
        const TextList *warnings = &rig_check(CUBE, cases[i][0])->variants[0]->warnings;
        cr_expect_eq(warnings->count, cases[i][1] != NULL, "%s: %s", cases[i][0],
                     warnings->count ? warnings->items[warnings->count - 1] : "no warning");
        if (cases[i][1] && warnings->count)
            EXPECT_CONTAINS(warnings->items[0], cases[i][1]);
    }
}

Test(warnings, of_the_step) {
    const char *const cases[][2] = {
        {"solver.integrator=symplectic_euler; time.dt=0.1", "above the stable dt"},
        {"solver.integrator=forward_euler", "gains energy"},
        {"solver.integrator=rk4; time.dt=auto", NULL},
    };
    expect_warnings(cases, COUNT_OF(cases));
}

Test(warnings, of_locking) {
    const char *const cases[][2] = {
        {".material.poisson=0.45", NULL},
        {".material.poisson=0.46", "give the mesh 'order: 2'"},
        {".material.poisson=0.49; .mesh.box.element=hex8", "hex8 cells suffer from locking"},
        {".material.poisson=0.49; .mesh.order=2", NULL},
        {".material={model: mooney_rivlin, c10: 1, c01: 1, bulk: 200, density: 1}", "ratio of 0.4901"},
        {".sets.half.box=[[0, 0, 0], [1, 1, 0.5]];"
         ".regions.half.material={model: stvk, young: 9, poisson: 0.499, density: 1}",
         "regions.half.material"},
    };
    expect_warnings(cases, COUNT_OF(cases));
}

Test(warnings, of_units) {
    const char *const cases[][2] = {
        {LIVER ".mesh.scale=0.2", NULL},
        {LIVER ".mesh.scale=200", "scale: 0.001"},
        {LIVER ".mesh.scale=200; gravity=null", "scale: 0.001"},
        {LIVER ".mesh.scale=0.2; .material.young=5", "would sag"},
        {LIVER ".mesh.scale=200; .material.young=5e-3; .material.density=1.06e-9; gravity.1=-9810", NULL},
        {LIVER ".mesh.scale=200; .material.young=5; .material.density=1.06e-6; gravity.1=-9810", NULL},
        {LIVER ".mesh.scale=200; .material.young=5e-3; .material.density=1.06e-9", "9810"},
        {LIVER ".mesh.scale=20; .material.young=5e4; .material.density=1.06; gravity.1=-981", NULL},
        {LIVER ".mesh.scale=100; .material.young=3e10; .material.density=2400", NULL},
        {SHEET "gravity=[0, -9.81, 0]", NULL},
        {SHEET "gravity=[0, -9.81, 0]; .material.mass=1000", "would sag"},
    };
    expect_warnings(cases, COUNT_OF(cases));
}

Test(warnings, of_free_motion) {
    const char *const cases[][2] = {
        {STATIC, "nothing holds body 'b'"},
        {STATIC ".supports.xmin.fix=xyz", NULL},
        {STATIC ".supports={xmin: {fix: x}, ymin: {fix: y}, zmax: {fix: z}}", NULL},
        {STATIC ".supports={xmin: {fix: x}, ymin: {fix: y}}", "free to slide along z;"},
        {STATIC ".supports.ymin.fix=y", "slide along x and z, and spin about an axis along y;"},
        {STATIC ".sets.p.nodes=[4]; .supports.p.fix=xyz", "free to spin about any axis;"},
        {STATIC ".sets.p.nodes=[0, 13, 26]; .supports.p.fix=xyz", "an axis along (0.577, 0.577, 0.577)"},
        {STATIC ".sets={p: {nodes: [0]}, q: {nodes: [2]}}; .supports={p: {fix: xyz}, q: {fix: y}}",
         "any axis across z"},
        {STATIC ".mesh.scale=[1e-3, 1e-7, 1e-7]; .supports.ymin.fix=xyz", NULL},
        {STATIC SHEET ".sets.p.nodes=[0, 8]; .supports.p.fix=xyz", NULL},
        {STATIC SHEET ".supports.boundary.fix=xz", "slide along y;"},
        {STATIC TWO_TETS ".supports.a.fix=xyz", "nothing holds the piece of body 'b' that has node 4"},
        {STATIC TWO_TETS ".supports={a: {fix: xyz}, b: {fix: xyz}}", NULL},
    };
    expect_warnings(cases, COUNT_OF(cases));
}

Test(warnings, of_overlap) {
    const char *const cases[][2] = {
        {OTHER(BOX("tet4")), "bodies 'b' and 'c' overlap"},
        {OTHER(BOX("hex8") ", translate: [0.5, 0.5, 0.5]") ".mesh.box.element=hex8", "overlap"},
        {OTHER(BOX("tet4") ", scale: 0.01, translate: [0.3, 0.1, 0.7]") ".mesh.order=2", "overlap"},
        {OTHER(BOX("hex8") ", scale: 100, translate: [-3, -7, -2]"), "overlap"},
        {OTHER(BOX("hex8") ", translate: [1, 0.3, 0]"), NULL},
        {OTHER(BOX("tet4") ", rotate: {axis: [0, 0, 1], degrees: 45}, translate: [1.5, 0.6, 0]"), NULL},
        {OTHER("sheet: {size: [1, 1], cells: [3, 3]}, translate: [0, 0.4, 0]"), "overlap"},
        {OTHER("sheet: {size: [1, 1], cells: [3, 3]}, translate: [0, 1, 0]"), NULL},
    };
    expect_warnings(cases, COUNT_OF(cases));
}
