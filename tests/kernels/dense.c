#include "kernels/dense.h"

#include "support/seeded.h"

#include <stdlib.h>

// Long enough for the preconditioner to have a middle level.
const char BAR[] = "time: {dt: 0.1, steps: 1}\n"
                   "solver: {cg: {tolerance: 1e-11}}\n"
                   "bodies:\n"
                   "  b:\n"
                   "    mesh: {box: {size: [1, 1, 80], cells: [1, 1, 159]}}\n"
                   "    material: {model: corotational, young: 1000, poisson: 0.3, density: 1}\n"
                   "    sets: {corner: {nodes: [0]}}\n"
                   "    supports: {corner: {fix: xz}}\n";

static Error error;

#define MUST(call) cr_assert(call, "%s", error.message)
#define NUMBERS(count) POOL_NEW(&test_pool, double, count)

void run_todo(Simulation *simulation, unsigned todo) {
    for (int v = 0; v < simulation->count; v++) {
        simulation->controls[v] =
            stepper_step_control(&simulation->members[v].stepper, INTEGRATOR_IMPLICIT_EULER, 0, 1);
        simulation->controls[v].todo = todo;
    }
    MUST(run_round(simulation, false, &error));
}

static double *read_reals(const Dense *dense, const real *array, size_t count) {
    double *raw = NUMBERS(count), *values = NUMBERS(count);
    size_t size = dense->simulation->real_size;
    MUST(download_array(dense->simulation, dense->variant, raw, array, count * size, &error));
    for (size_t i = 0; i < count; i++)
        values[i] = get_real(raw, i, size);
    return values;
}

double *read_vector(const Dense *dense, const real *array) {
    double *by_axis = read_reals(dense, array, (size_t)dense->size), *vector = NUMBERS(dense->size);
    for (int i = 0; i < dense->size; i++)
        vector[i] = by_axis[i % 3 * (dense->size / 3) + i / 3];
    return vector;
}

void write_vector(const Dense *dense, real *array, const double *vector) {
    double *raw = NUMBERS(dense->size);
    for (int i = 0; i < dense->size; i++)
        set_real(raw, i % 3 * (dense->size / 3) + i / 3, dense->simulation->real_size, vector[i]);
    MUST(
        upload_array(dense->simulation, dense->variant, array, raw, vector_bytes(dense->simulation), &error));
}

static const Parameters *parameters_of(const Dense *dense) {
    return dense->simulation->members[dense->variant].stepper.variant->parameters;
}

Dense dense_matrix(Simulation *simulation, int variant) {
    const Topology *t = simulation->model->topology;
    size_t n = 3 * (size_t)t->rows;
    Dense dense = {simulation, variant, (int)n, NUMBERS(n * n), POOL_NEW(&test_pool, bool, n)};
    const double *own = read_reals(&dense, simulation->batch.matrix.own, (size_t)t->rows),
                 *blocks =
                     read_reals(&dense, simulation->batch.matrix.blocks, 9 * simulation->batch.mesh.entries);
    for (size_t i = 0; i < n; i++) {
        size_t row = i / 3, lane = row % LANES;
        dense.held[i] = parameters_of(&dense)->tags[row] >> i % 3 & 1;
        dense.matrix[i * n + i] = own[row];
        for (int rank = t->rank_start[row / LANES]; rank < t->rank_start[row / LANES + 1]; rank++)
            for (size_t k = 0; k < 3; k++) {
                double value = blocks[(9 * (size_t)rank + i % 3 * 3 + k) * LANES + lane];
                dense.matrix[i * n + 3 * (size_t)t->columns[rank * LANES + lane] + k] += value;
                dense.matrix[i * n + 3 * row + k] -= value;
            }
    }
    return dense;
}

double *random_load(const Dense *dense) {
    double *load = NUMBERS(dense->size);
    for (int i = 0; i < dense->size; i++)
        load[i] = dense->held[i] ? 0 : (double)(float)random_vector(1).x;
    return load;
}

static double inner(const double *a, const double *b, int size) {
    double sum = 0;
    for (int i = 0; i < size; i++)
        sum += a[i] * b[i];
    return sum;
}

// Of a vector that is zero outside a range.
static double *range_product(const Dense *dense, const double *x, int first, int end) {
    double *y = NUMBERS(dense->size);
    for (int i = 0; i < dense->size; i++)
        y[i] = dense->held[i]
                   ? 0
                   : inner(dense->matrix + (size_t)i * dense->size + first, x + first, end - first);
    return y;
}

double *dense_product(const Dense *dense, const double *x) {
    return range_product(dense, x, 0, dense->size);
}

// Gaussian elimination, which leaves the solution in b.
static void solve_in_place(double *a, double *b, int n) {
    for (int k = 0; k < n; k++)
        for (int i = 0; i < n; i++) {
            double factor = i == k ? 0 : a[i * n + k] / a[k * n + k];
            for (int j = k; j < n && factor != 0; j++)
                a[i * n + j] -= factor * a[k * n + j];
            b[i] -= factor * b[k];
        }
    for (int i = 0; i < n; i++)
        b[i] /= a[i * n + i];
}

static double *rigid_mode(const Dense *dense, int first, int end, int mode) {
    const Topology *t = dense->simulation->model->topology;
    double *x = NUMBERS(dense->size);
    Vec3 axis = vec3(mode % 3 == 0, mode % 3 == 1, mode % 3 == 2);
    for (int i = first; i < end; i++) {
        Vec3 place = vec3(t->rest[i / 3], t->rest[t->rows + i / 3], t->rest[2 * t->rows + i / 3]);
        x[i] = dense->held[i] ? 0 : component(mode < 3 ? axis : cross(axis, place), i % 3);
    }
    return x;
}

// The rigid modes P of some aggregates, and P' A P.
typedef struct {
    int count;
    double **modes, *matrix, weight;
} Level;

static Level level_of(const Dense *dense, const int *slice_start, int aggregates, double weight) {
    int n = RIGID_MODES * aggregates;
    Level level = {n, POOL_NEW(&test_pool, double *, n), NUMBERS(n * n), weight};
    for (int j = 0; j < n; j++) {
        int first = 3 * LANES * slice_start[j / RIGID_MODES],
            end = 3 * LANES * slice_start[j / RIGID_MODES + 1];
        level.modes[j] = rigid_mode(dense, first, end, j % RIGID_MODES);
        const double *load = range_product(dense, level.modes[j], first, end);
        for (int i = 0; i <= j; i++)
            level.matrix[i * n + j] = level.matrix[j * n + i] = inner(level.modes[i], load, dense->size);
    }
    return level;
}

// By the row's block or its diagonal, in place.
static void solve_row(const Dense *dense, int first, double *r) {
    double block[9];
    for (int k = 0; k < 9; k++) {
        int i = first + k / 3, j = first + k % 3;
        bool counts = !dense->held[i] && !dense->held[j] && (i == j || parameters_of(dense)->block_jacobi);
        block[k] = counts ? dense->matrix[(size_t)i * dense->size + j] : i == j;
    }
    solve_in_place(block, r, 3);
    for (int k = 0; k < 3; k++)
        r[k] = dense->held[first + k] ? 0 : r[k];
}

static double *precondition(const Dense *dense, const Level *levels, int level_count, const double *r) {
    double *z = NUMBERS(dense->size);
    for (int first = 0; first < dense->size; first += 3)
        solve_row(dense, first, memcpy(z + first, r + first, 3 * sizeof *r));
    for (const Level *level = levels; level < levels + level_count; level++) {
        int n = level->count;
        double *motion = NUMBERS(n);
        for (int j = 0; j < n; j++)
            motion[j] = inner(level->modes[j], r, dense->size);
        solve_in_place(memcpy(NUMBERS(n * n), level->matrix, sizeof(double) * n * n), motion, n);
        for (int j = 0; j < n; j++)
            for (int i = 0; i < dense->size; i++)
                z[i] += level->weight * motion[j] * level->modes[j][i];
    }
    return z;
}

double *dense_cg(const Dense *dense, const double *load, int iterations) {
    const Topology *t = dense->simulation->model->topology;
    Level *levels = POOL_NEW(&test_pool, Level, t->slices + 1);
    int n = dense->size, count = 0;
    if (parameters_of(dense)->multilevel)
        levels[count++] = level_of(dense, t->group_start, t->groups, 1);
    for (int slice = 0; count && t->groups < t->slices && slice < t->slices; slice++)
        levels[count++] = level_of(dense, (int[]){slice, slice + 1}, 1, 0.6);
    double *x = NUMBERS(n), *p = NUMBERS(n), *r = memcpy(NUMBERS(n), load, n * sizeof(double)), last_rz = 1;
    for (int iteration = 0; iteration < iterations; iteration++) {
        const double *z = precondition(dense, levels, count, r);
        double rz = inner(r, z, n);
        for (int i = 0; i < n; i++)
            p[i] = z[i] + rz / last_rz * p[i];
        const double *s = dense_product(dense, p);
        double alpha = rz / inner(p, s, n);
        for (int i = 0; i < n; i++) {
            x[i] += alpha * p[i];
            r[i] -= alpha * s[i];
        }
        last_rz = rz;
    }
    return x;
}

static double *read_scratch(const Dense *dense, int index) {
    const char *scratch = (const char *)dense->simulation->batch.state.scratch;
    return read_vector(dense, (const real *)(scratch + index * vector_bytes(dense->simulation)));
}

double *kernel_cg(const Dense *dense, const double *load, int iterations) {
    Simulation *simulation = dense->simulation;
    Settings settings = parameters_of(dense)->settings;
    settings.cg_max_iterations = iterations;
    MUST(upload_array(simulation, dense->variant, simulation->batch.scene.settings, &settings,
                      sizeof settings, &error));
    write_vector(dense, simulation->batch.state.residual, load);
    run_todo(simulation, DO_SOLVE);
    return read_scratch(dense, CG_X);
}

double *kernel_preconditioned(const Dense *dense) {
    return read_scratch(dense, CG_Z);
}

double *kernel_residual(const Dense *dense) {
    return read_scratch(dense, CG_R);
}

double relative_error(const Dense *dense, const double *a, const double *b) {
    double square = 0;
    for (int i = 0; i < dense->size; i++)
        square += (a[i] - b[i]) * (a[i] - b[i]);
    return sqrt(square / inner(b, b, dense->size));
}

void for_each_team(void (*check)(const char *changes), const char *changes) {
    static const char *const shapes[][3] = {{"block", "1", "200000"},
                                            {"block", "1", "0"},
                                            {"cluster", "3", "200000"},
                                            {"cluster", "2", "0"},
                                            {"grid", "7", "30000"}};
    check(changes);
    rig_use_threads(3);
    for (int i = 0; i < (rig_uses_gpu() ? COUNT_OF(shapes) : 1); i++) {
        setenv("SINEW_TEAM", shapes[i][0], 1);
        setenv("SINEW_TEAM_BLOCKS", shapes[i][1], 1);
        setenv("SINEW_SHARED_BYTES", shapes[i][2], 1);
        check(changes);
    }
}
