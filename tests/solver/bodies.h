// The kinds of body that properties are checked on, as changes to CUBE.
#ifndef SINEW_TESTS_BODIES_H
#define SINEW_TESTS_BODIES_H

#include "support/rig.h"

typedef struct {
    const char *changes;
    bool solid;
    bool has_energy;    // whose gradient the forces are
    bool exact_tangent; // in a linearised step
    bool objective;
} BodyKind;

// Each material on each element, with the inner nodes out of line.
int body_kinds(const BodyKind **kinds);

// All but `static`.
enum { DYNAMIC_INTEGRATORS = INTEGRATOR_NEWMARK + 1 };

#define TIGHT "solver.cg.tolerance=1e-13; solver.newton={tolerance: 1e-12}"

#endif
