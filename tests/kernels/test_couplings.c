// Random couplings, against the dense matrix that they stand for.
#include "kernels/dense.h"
#include "support/seeded.h"

#include <stdlib.h>

RIG_SUITE(couplings);

enum { MOST_MEMBERS = 9 };

static Error error;

typedef struct {
    CouplingCount count;
    int *member_start;
    CouplingMember *members;
    double *weights, *stiffness, *forces;
} List;

static void put_mat3(double *to, Mat3 m) {
    memcpy(to, &m, sizeof m);
}

// Rows are distinct within a coupling, and row 1 is in every other one.
static List random_list(const Simulation *simulation, int count) {
    const Topology *t = simulation->model->topology;
    List list = {{count, 0},
                 POOL_NEW(&test_pool, int, count + 1),
                 POOL_NEW(&test_pool, CouplingMember, MOST_MEMBERS * count),
                 POOL_NEW(&test_pool, double, 4 * MOST_MEMBERS * count),
                 POOL_NEW(&test_pool, double, COUPLING_STIFFNESS_REALS *count),
                 POOL_NEW(&test_pool, double, 4 * count)};
    for (int c = 0; c < count; c++) {
        int nodes = simulation->model->node_count, node = c % 2 ? 1 : c * 7 % nodes;
        for (int k = 0; k <= c % MOST_MEMBERS; k++, node = (node + nodes / MOST_MEMBERS - c % 3) % nodes) {
            list.members[list.count.members] = (CouplingMember){t->row_of_node[node], c, 0};
            for (int j = 0; j < 4; j++)
                list.weights[4 * list.count.members + j] = random_vector(1).x;
            list.count.members++;
        }
        list.member_start[c + 1] = list.count.members;
        Mat3 root = random_matrix(10);
        put_mat3(list.stiffness + COUPLING_STIFFNESS_REALS * c, product(root, transpose(root)));
        list.stiffness[COUPLING_STIFFNESS_REALS * c + 9] = 50 * (c % 4);
        for (int j = 0; j < 4; j++)
            list.forces[4 * c + j] = random_vector(1).x;
    }
    return list;
}

static void put(Simulation *simulation, int variant, void *array, const void *from, size_t bytes) {
    cr_assert(upload_array(simulation, variant, array, from, bytes, &error), "%s", error.message);
}

static void put_list(Simulation *simulation, int v, const List *list) {
    const Batch *batch = &simulation->batch;
    size_t count = (size_t)list->count.couplings, members = (size_t)list->count.members;
    put(simulation, v, batch->couplings.count, &list->count, sizeof list->count);
    put(simulation, v, batch->couplings.member_start, list->member_start, (count + 1) * sizeof(int));
    put(simulation, v, batch->couplings.members, list->members, members * sizeof(CouplingMember));
    put(simulation, v, batch->couplings.weights, list->weights, 4 * members * sizeof(double));
    put(simulation, v, batch->couplings.stiffness, list->stiffness,
        COUPLING_STIFFNESS_REALS * count * sizeof(double));
    put(simulation, v, batch->couplings.forces, list->forces, 4 * count * sizeof(double));
}

static void make_room(Simulation *simulation, int couplings, int members) {
    simulation->batch.couplings.room = couplings;
    simulation->batch.couplings.member_room = members;
    cr_assert(layout_enlarge(&simulation->layout, &simulation->batch, simulation->backend, &error), "%s",
              error.message);
}

// Entry (i, axis) of a member's W, which has four rows.
static double weight_entry(const List *list, int member, int i, int axis) {
    const double *w = list->weights + 4 * member;
    Vec3 unit = vec3(axis == 0, axis == 1, axis == 2);
    return i == 3 ? w[axis] : w[3] * (i == axis) + component(cross(vec3_from(w), unit), i);
}

static double coupled_entry(const List *list, int first, int first_axis, int second, int second_axis) {
    const double *k = list->stiffness + COUPLING_STIFFNESS_REALS * list->members[first].coupling;
    double sum = weight_entry(list, first, 3, first_axis) * k[9] * weight_entry(list, second, 3, second_axis);
    for (int i = 0; i < 9; i++)
        sum += weight_entry(list, first, i / 3, first_axis) * k[i] *
               weight_entry(list, second, i % 3, second_axis);
    return sum;
}

// Returns the couplings' forces on the rows.
static double *add_to_dense(Dense *dense, const List *list) {
    double *forces = POOL_NEW(&test_pool, double, dense->size);
    for (int a = 0; a < 3 * list->count.members; a++) {
        int c = list->members[a / 3].coupling, i = 3 * list->members[a / 3].row + a % 3;
        for (int b = 3 * list->member_start[c]; b < 3 * list->member_start[c + 1]; b++)
            dense->matrix[(size_t)i * dense->size + 3 * list->members[b / 3].row + b % 3] +=
                coupled_entry(list, a / 3, a % 3, b / 3, b % 3);
        for (int k = 0; k < 4; k++)
            forces[i] += weight_entry(list, a / 3, k, a % 3) * list->forces[4 * c + k];
    }
    return forces;
}

// The first list is the longest, and the last is empty.
static void check_lists(const char *changes) {
    enum { VARIANTS = 3 };
    const int counts[VARIANTS] = {70, 5, 0};
    Simulation *simulation =
        rig_start_batch(BAR, (const char *[]){changes, changes, changes}, VARIANTS)->simulation;
    make_room(simulation, counts[0], MOST_MEMBERS * counts[0]);
    List lists[VARIANTS];
    for (int v = 0; v < VARIANTS; v++) {
        lists[v] = random_list(simulation, counts[v]);
        put_list(simulation, v, &lists[v]);
    }
    bool multilevel = simulation->batch.coarse.groups;
    run_todo(simulation, DO_INDEX | DO_EVALUATE | DO_ASSEMBLE | (multilevel ? DO_COARSEN : 0));
    for (int v = 0; v < VARIANTS; v++) {
        Dense dense = dense_matrix(simulation, v);
        const double *forces = add_to_dense(&dense, &lists[v]),
                     *residual = read_vector(&dense, simulation->batch.state.residual);
        for (int i = 0; i < dense.size; i++)
            cr_assert_leq(fabs(residual[i] - forces[i]), 1e-12, "variant %d, unknown %d", v, i);
        const double *load = random_load(&dense);
        EXPECT_BELOW(relative_error(&dense, kernel_cg(&dense, load, 3), dense_cg(&dense, load, 3)),
                     multilevel ? 1e-4 : 1e-12, changes);
        EXPECT_BELOW(relative_error(&dense, dense_product(&dense, kernel_cg(&dense, load, 9000)), load),
                     1e-10, changes);
    }
}

DEVICE_TEST(couplings, enter_the_residual_the_product_and_jacobi) {
    for_each_team(check_lists,
                  "solver.cg.preconditioner=jacobi; .mesh.box.cells=[3, 2, 9]; .mesh.box.size.2=4");
}

DEVICE_TEST(couplings, enter_the_coarse_level) {
    for_each_team(check_lists,
                  "solver.cg.preconditioner=multilevel; .mesh.box.cells=[2, 2, 17]; .mesh.box.size.2=9");
}

DEVICE_TEST(couplings, enter_the_middle_level) {
    check_lists("solver.cg.preconditioner=multilevel");
}

static const char SAGGING[] = ".mesh.box.cells=[2, 2, 17]; .mesh.box.size.2=9; gravity=[0, -1, 0]; "
                              "time.steps=4; .supports.zmin.fix=xyz; solver.cg.preconditioner=multilevel";

// The rows are sorted into lists by whichever worker comes first, and that must not show.
DEVICE_TEST(couplings, give_the_same_bits_on_every_team) {
    Rig *alone = rig_start(BAR, SAGGING);
    rig_use_threads(3);
    setenv("SINEW_TEAM", "cluster", 1);
    Rig *shared = rig_start(BAR, SAGGING);
    Simulation *all[] = {alone->simulation, shared->simulation, alone->twin, shared->twin};
    List list = random_list(all[0], 300);
    for (int i = 0; i < COUNT_OF(all) && all[i]; i++) {
        make_room(all[i], list.count.couplings, list.count.members);
        put_list(all[i], 0, &list);
        run_todo(all[i], DO_INDEX);
    }
    rig_advance(alone, INT64_MAX);
    rig_advance(shared, INT64_MAX);
    cr_expect_null(rig_progress(alone).reason);
    cr_expect_eq(rig_digest(alone, 0), rig_digest(shared, 0));
    cr_expect_neq(rig_digest(alone, 0), rig_digest(rig_run(BAR, SAGGING), 0));
}

// The longer list has only its count, so its couplings have no members and change nothing.
DEVICE_TEST(couplings, a_list_that_outgrows_its_room_gets_more_and_nothing_is_lost) {
    const char *changes[] = {SAGGING, TEXT("%s; .material.young=2000", SAGGING)};
    Rig *grown = rig_start_batch(BAR, changes, 2), *plain = rig_start_batch(BAR, changes, 2);
    rig_advance(grown, 2);
    Simulation *simulation = grown->simulation;
    make_room(simulation, 4, 10);
    put(simulation, 1, simulation->batch.couplings.count, &(CouplingCount){1000, 3}, sizeof(CouplingCount));
    run_todo(simulation, DO_INDEX | DO_EVALUATE);
    cr_expect_geq(simulation->batch.couplings.room, 1000);
    cr_expect_eq(simulation->batch.couplings.member_room, 10);
    cr_expect_eq(simulation->controls[0].todo, DO_INDEX | DO_EVALUATE);
    int indexed = 0;
    cr_assert(download_array(simulation, 1, &indexed,
                             simulation->batch.couplings.row_start + simulation->batch.rows, sizeof indexed,
                             &error));
    cr_expect_eq(indexed, 3);
    rig_advance(grown, INT64_MAX);
    rig_advance(plain, INT64_MAX);
    for (int v = 0; v < 2; v++)
        cr_expect_eq(rig_digest(grown, v), rig_digest(plain, v));
}
