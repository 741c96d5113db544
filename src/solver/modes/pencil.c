#include "solver/modes/pencil.h"

#include <stdlib.h>
#include <xxhash.h>

static const double ROUGH_TOLERANCE = 1e-3, PROOF_TOLERANCE = 1e-7;

static const Parameters *parameters_of(const Pencil *pencil) {
    return pencil->simulation->members->stepper.variant->parameters;
}

static bool is_free(const Parameters *p, size_t row, size_t axis) {
    return !(p->tags[row] >> axis & 1);
}

bool fail_unstable(Error *error) {
    return FAIL(error, STATUS_SIMULATION_FAILED,
                "the state at step 0 is unstable: some motion has negative stiffness, and would grow instead "
                "of swinging. Compression does that, from 'initial.positions' or a spring's 'rest_scale'; a "
                "trace of it is enough to turn a body that has no support");
}

// With the exact tangent, which has the stiffness of the state's stress too.
static bool run_todo(Pencil *pencil, unsigned todo, Error *error) {
    Simulation *simulation = pencil->simulation;
    Control *control = simulation->controls;
    *control = stepper_rest_control(&simulation->members->stepper, todo);
    control->iterated = true;
    stepper_choose_preconditioner(&simulation->members->stepper, control);
    control->rates = (Rates){.displacement = 1, .acceleration = pencil->shift};
    return run_round(simulation, false, error);
}

bool pencil_open(Pencil *pencil, Simulation *simulation, Error *error) {
    size_t rows = (size_t)simulation->batch.rows;
    *pencil = (Pencil){simulation, 3 * rows, .diagonal = NEW(double, 3 * rows)};
    if (!run_todo(pencil, DO_EVALUATE | DO_ASSEMBLE, error) ||
        !fetch_array(simulation, simulation->batch.matrix.inverse_diagonal, vector_bytes(simulation), 0, 1,
                     error))
        return false;
    const Parameters *p = parameters_of(pencil);
    const double *inverse = (const double *)simulation->buffer;
    double stiffness = 0, mass = 0;
    for (size_t axis = 0, i = 0; axis < 3; axis++)
        for (size_t row = 0; row < rows; row++, i++) {
            stiffness += pencil->diagonal[i] = inverse[i] > 0 ? 1 / inverse[i] : 0;
            mass += is_free(p, row, axis) ? p->lumped_mass[row] : 0;
        }
    pencil->typical_square = stiffness > 0 ? stiffness / mass : 1;
    return true;
}

void pencil_close(Pencil *pencil) {
    free(pencil->diagonal);
}

bool pencil_random(Pencil *pencil, Vectors vector, Error *error) {
    Simulation *simulation = pencil->simulation;
    const Parameters *p = parameters_of(pencil);
    double *numbers = (double *)simulation->buffer;
    size_t rows = pencil->length / 3;
    for (size_t row = 0; row < rows; row++)
        for (size_t axis = 0; axis < 3; axis++) {
            uint64_t draw = pencil->draws++;
            numbers[axis * rows + row] =
                is_free(p, row, axis) ? (double)(XXH64(&draw, sizeof draw, 0) >> 11) * 0x1p-52 - 1 : 0;
        }
    return upload_array(simulation, 0, vector.at, numbers, vector_bytes(simulation), error);
}

static bool set_tolerance(Pencil *pencil, double tolerance, Error *error) {
    Settings settings = parameters_of(pencil)->settings;
    settings.cg_tolerance = tolerance;
    return upload_array(pencil->simulation, 0, pencil->simulation->batch.scene.settings, &settings,
                        sizeof settings, error);
}

static Vectors cg_load(const Pencil *pencil) {
    return (Vectors){pencil->simulation->batch.state.residual, 1};
}

static Vectors cg_vector(const Pencil *pencil, int index) {
    return (Vectors){pencil->simulation->batch.state.scratch + index * pencil->length, 1};
}

static bool run_cg(Pencil *pencil, Error *error) {
    Simulation *simulation = pencil->simulation;
    if (!run_todo(pencil, DO_SOLVE, error))
        return false;
    const CgResult *cg = &simulation->outcomes->cg;
    pencil->solves++;
    pencil->cg_iterations += cg->iterations;
    if (*simulation->batch.stop)
        return FAIL(error, STATUS_SIMULATION_FAILED, "stopped");
    if (cg->verdict == CG_NEGATIVE_CURVATURE)
        return fail_unstable(error);
    return cg->verdict == CG_CONVERGED ||
           FAIL(error, STATUS_SIMULATION_FAILED, "the modes did not converge: CG %s after %d iterations; %s",
                cg->verdict == CG_BROKE_DOWN ? "broke down" : "fell short", cg->iterations,
                cg->verdict == CG_BROKE_DOWN ? "try 'solver.cg.preconditioner: jacobi'"
                                             : "raise 'solver.cg.max_iterations'");
}

// CG cannot shrink a residual along a direction of negative stiffness without meeting negative curvature, and
// a random load has a part along every direction. So one close solve shows that there is none.
bool pencil_shift(Pencil *pencil, double shift, Error *error) {
    pencil->shift = shift;
    return run_todo(pencil, DO_ASSEMBLE | (parameters_of(pencil)->multilevel ? DO_COARSEN : 0), error) &&
           set_tolerance(pencil, PROOF_TOLERANCE, error) && pencil_random(pencil, cg_load(pencil), error) &&
           run_cg(pencil, error) && set_tolerance(pencil, ROUGH_TOLERANCE, error);
}

// A x is the load less CG's last residual, which saves a product.
bool pencil_solve(Pencil *pencil, const VectorStore *store, Vectors load, Vectors x, double *work,
                  Error *error) {
    vectors_copy(store, cg_load(pencil), load);
    if (!run_cg(pencil, error))
        return false;
    vectors_add(store, load, load, -1, cg_vector(pencil, CG_R));
    vectors_copy(store, x, cg_vector(pencil, CG_X));
    *work = pencil->simulation->outcomes->cg.slope;
    return true;
}
