#include "solver/modes/modes.h"

#include "solver/modes/davidson.h"

#include <stdlib.h>

void modes_adapt_scene(Scene *scene) {
    SceneSolver *solver = &scene->solver;
    if (integrator_is_explicit(solver->integrator))
        solver->mass = MASS_LUMPED;
    solver->integrator = INTEGRATOR_IMPLICIT_EULER;
    solver->precision = PRECISION_F64;
    solver->newton.iterate = true;
    solver->newton.linearized = false;
    if (solver->cg.preconditioner == PRECONDITIONER_AUTO)
        solver->cg.preconditioner = PRECONDITIONER_MULTILEVEL;
    if (scene->time.dt == 0)
        scene->time = (SceneTime){scene->time.where, .dt = 1, .steps = 1};
    scene->obstacle_count = 0;
    scene->contact = (SceneContact){0};
    for (SceneBody *body = scene->bodies; body < scene->bodies + scene->body_count; body++)
        body->damping.mass = body->damping.stiffness = 0;
}

bool modes_adapt_variant(Variant *variant) {
    Parameters *p = variant->parameters;
    bool had_follower = p->has_follower;
    for (size_t i = 0; i < p->loads.count; i++)
        p->loads.items[i].follows = false;
    p->has_follower = p->splits_matrix = false;
    return had_follower;
}

int64_t modes_available(const Model *model, const Variant *variant) {
    int64_t count = 0;
    for (int row = 0; row < model->topology->rows; row++)
        count += 3 - __builtin_popcount(variant->parameters->tags[row] & TAG_AXES);
    return count;
}

size_t modes_device_bytes(const Model *model, int count) {
    return search_bytes(model, count);
}

typedef struct {
    int index;
    double square; // of the angular frequency
    double factor; // that gives the shape unit modal mass, and makes its largest component positive
} Found;

// Brings a mode's vector to the simulation's buffer.
static bool fetch_mode(const Search *s, int index, Error *error) {
    Simulation *simulation = s->pencil.simulation;
    return fetch_array(simulation, vectors_part(&s->store, s->basis, index, 1).at, vector_bytes(simulation),
                       0, 1, error);
}

// A square within the rounding of K's products is that of a rigid mode, or a mechanism.
static bool examine(const Search *s, int index, Found *found, Error *error) {
    const VectorStore *store = &s->store;
    Vectors mode = vectors_part(store, s->basis, index, 1), momentum = vectors_part(store, s->spare, 0, 1);
    double energy = 0, mass = 0, unsigned_energy = 0, largest = 0;
    vectors_weigh(store, momentum, mode);
    vectors_multiply(store, mode, momentum, &mass, 1);
    vectors_multiply(store, mode, vectors_part(store, s->images, index, 1), &energy, 1);
    if (!fetch_mode(s, index, error))
        return false;
    const double *x = (const double *)s->pencil.simulation->buffer;
    for (size_t i = 0; i < s->pencil.length; i++) {
        unsigned_energy += s->pencil.diagonal[i] * x[i] * x[i];
        largest = fabs(x[i]) > fabs(largest) ? x[i] : largest;
    }
    double square = energy / mass - s->pencil.shift;
    bool is_rigid = fabs(square) <= SQUARE_ROUNDING * unsigned_energy / mass + search_leftover(s);
    *found = (Found){index, is_rigid ? 0 : square, copysign(1 / sqrt(mass), largest)};
    return true;
}

static int by_square(const void *left, const void *right) {
    const Found *a = left, *b = right;
    return a->square != b->square ? (a->square > b->square) - (a->square < b->square) : a->index - b->index;
}

// In the user's order of nodes.
static bool read_shape(const Search *s, Found found, double *shape, Error *error) {
    if (!fetch_mode(s, found.index, error))
        return false;
    const Topology *t = s->pencil.simulation->model->topology;
    const double *x = (const double *)s->pencil.simulation->buffer;
    for (size_t row = 0; row < (size_t)t->rows; row++)
        for (size_t axis = 0; axis < 3 && t->node_of_row[row] >= 0; axis++) // adding 0 turns -0 into 0
            shape[3 * (size_t)t->node_of_row[row] + axis] = found.factor * x[axis * t->rows + row] + 0.0;
    return true;
}

static bool collect(Search *s, Modes *modes, Error *error) {
    Found *found = POOL_NEW(&s->pool, Found, s->count);
    for (int i = 0; i < s->count; i++)
        if (!examine(s, i, &found[i], error))
            return false;
    qsort(found, (size_t)s->count, sizeof *found, by_square);
    if (found->square < 0)
        return fail_unstable(error);
    size_t length = 3 * (size_t)s->pencil.simulation->model->node_count;
    modes->frequencies = POOL_NEW(&modes->pool, double, s->count);
    modes->residuals = POOL_NEW(&modes->pool, double, s->count);
    modes->shapes = POOL_NEW(&modes->pool, double, s->count *length);
    for (int i = 0; i < s->count; i++) {
        modes->frequencies[i] = sqrt(found[i].square) / (2 * M_PI);
        modes->residuals[i] = s->residuals[found[i].index];
        if (!read_shape(s, found[i], modes->shapes + i * length, error))
            return false;
    }
    modes->count = s->count;
    return true;
}

bool modes_find(Modes *modes, Simulation *simulation, ModesRequest request, Error *error) {
    const Member *member = simulation->members;
    if (member->reason)
        return FAIL(error, STATUS_SIMULATION_FAILED, "%s", member->reason);
    Search search;
    bool found = search_run(&search, simulation, request, error) && collect(&search, modes, error);
    modes->iterations = search.iterations;
    modes->solves = search.pencil.solves;
    modes->cg_iterations = search.pencil.cg_iterations;
    search_close(&search);
    return found;
}
