// The sliced product, the preconditioners and CG, against plain references on a dense matrix.
#include "kernels/dense.h"

RIG_SUITE(linear);

static Dense assembled(const char *changes) {
    Simulation *simulation = rig_start(BAR, changes)->simulation;
    bool multilevel = simulation->batch.coarse.groups;
    run_todo(simulation, DO_EVALUATE | DO_ASSEMBLE | (multilevel ? DO_COARSEN : 0));
    return dense_matrix(simulation, 0);
}

static bool is_f32(const Dense *dense) {
    return dense->simulation->real_size == sizeof(float);
}

// CG's residual comes from the product, by a recurrence.
static void check_product(const char *changes) {
    Dense dense = assembled(changes);
    double *load = random_load(&dense), *product = dense_product(&dense, kernel_cg(&dense, load, 2));
    const double *residual = kernel_residual(&dense);
    for (int i = 0; i < dense.size; i++)
        load[i] -= residual[i];
    EXPECT_BELOW(relative_error(&dense, load, product), is_f32(&dense) ? 1e-5 : 1e-13, changes);
}

DEVICE_TEST(linear, the_sliced_product_is_the_dense_one) {
    check_product("solver.precision=f32; .mesh.box.cells=[1, 2, 9]; .mesh.order=2; solver.mass=consistent");
    check_product(
        ".mesh={sheet: {size: [1, 1], cells: [9, 7]}}; .material={model: springs, stiffness: 9, mass: 1}");
    for_each_team(check_product, "solver.cg.preconditioner=jacobi; .mesh.box.cells=[3, 2, 9]");
}

// One iteration gives a multiple of the preconditioned load. The coarse inverse is stored in f32.
static void check_iterations(const char *changes) {
    Dense dense = assembled(changes);
    const double *load = random_load(&dense);
    double tolerance = dense.simulation->batch.coarse.groups || is_f32(&dense) ? 1e-4 : 1e-12;
    for (int iterations = 1; iterations <= 5; iterations += 4)
        EXPECT_BELOW(
            relative_error(&dense, kernel_cg(&dense, load, iterations), dense_cg(&dense, load, iterations)),
            tolerance, changes);
}

DEVICE_TEST(linear, jacobi_iterations_are_the_textbooks) {
    for_each_team(check_iterations, "solver.cg.preconditioner=jacobi; .mesh.box.cells=[3, 2, 9]");
}

DEVICE_TEST(linear, two_levels_add_the_solve_of_the_rigid_modes) {
    const char *changes =
        "solver.cg.preconditioner=multilevel; .mesh.box.cells=[2, 2, 17]; .mesh.box.size.2=9";
    cr_assert_eq(assembled(changes).simulation->batch.coarse.middle, 0);
    check_iterations(TEXT("%s; solver.precision=f32", changes));
    for_each_team(check_iterations, changes);
}

DEVICE_TEST(linear, three_levels_add_each_slices_solve_too) {
    cr_assert_gt(assembled("solver.cg.preconditioner=multilevel").simulation->batch.coarse.middle, 0);
    check_iterations("solver.cg.preconditioner=multilevel");
}

// A draping sheet of this size has no coarse levels, and a turned one has blocks that are far from diagonal.
DEVICE_TEST(linear, a_sheet_has_block_jacobi) {
    const char *changes =
        ".mesh={sheet: {size: [1, 1], cells: [11, 9]}, rotate: {axis: [1, 2, 3], degrees: 50}}; "
        ".material={model: springs, stiffness: 900, mass: 1}; "
        "obstacles.floor.plane={point: [0, -9, 0], normal: [0, 1, 0]}";
    const Batch *batch = &assembled(changes).simulation->batch;
    cr_assert(batch->matrix.pivots && !batch->coarse.groups);
    for_each_team(check_iterations, changes);
}

// Too large for a dense matrix. With mass alone, each level finds a rigid motion exactly from its load, so
// the preconditioner gives that motion times the sum of their weights.
DEVICE_TEST(linear, four_levels_add_each_clusters_solve_too) {
    Simulation *simulation = rig_start(BAR, "solver.cg.preconditioner=multilevel; .supports=null; "
                                            ".mesh={sheet: {size: [1, 1], cells: [500, 500]}}; "
                                            ".material={model: springs, stiffness: 1e-20, mass: 1}")
                                 ->simulation;
    cr_assert_gt(simulation->batch.coarse.clusters, simulation->batch.coarse.groups);
    run_todo(simulation, DO_EVALUATE | DO_ASSEMBLE | DO_COARSEN);
    const Topology *t = simulation->model->topology;
    const double *mass = simulation->members->stepper.variant->parameters->mass, dt = 0.1;
    Dense sparse = {simulation, .size = 3 * t->rows};
    double *load = POOL_NEW(&test_pool, double, sparse.size),
           *motion = POOL_NEW(&test_pool, double, sparse.size);
    for (int i = 0; i < sparse.size; i++) {
        Vec3 place = vec3(t->rest[i / 3], t->rest[t->rows + i / 3], t->rest[2 * t->rows + i / 3]);
        double part = t->row_length[i / 3]
                          ? component(add(vec3(0.1, -0.2, 0.3), cross(vec3(3, 1, -2), place)), i % 3)
                          : 0;
        load[i] = mass[i / 3] / (dt * dt) * part;
        motion[i] = (1 + 0.6 + 0.6 + 1) * part;
    }
    kernel_cg(&sparse, load, 0);
    double *z = kernel_preconditioned(&sparse);
    for (int i = 0; i < sparse.size; i++)
        z[i] = t->row_length[i / 3] ? z[i] : 0;
    EXPECT_BELOW(relative_error(&sparse, z, motion), 1e-4, "the preconditioned load");
}

DEVICE_TEST(linear, a_converged_solve_has_a_true_residual_within_the_tolerance) {
    Dense dense = assembled("solver.cg.preconditioner=multilevel; solver.cg.tolerance=1e-9");
    const double *load = random_load(&dense), *x = kernel_cg(&dense, load, 1000);
    cr_expect_eq(dense.simulation->outcomes[0].cg.verdict, CG_CONVERGED);
    EXPECT_BELOW(relative_error(&dense, dense_product(&dense, x), load), 1e-9, "the residual");
}
