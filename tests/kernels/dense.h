// A batch's linear systems as dense matrices, and plain references for what the kernels do with them.
#ifndef SINEW_TESTS_KERNELS_DENSE_H
#define SINEW_TESTS_KERNELS_DENSE_H

#include "solver/object.h"
#include "support/rig.h"

// Unknown 3 * row + axis. Vectors are in that order too.
typedef struct {
    Simulation *simulation;
    int variant, size;
    double *matrix; // with the held unknowns' rows and columns
    bool *held;
} Dense;

// Runs a round in which every variant does this, in its first step.
void run_todo(Simulation *simulation, unsigned todo);

// From the blocks that the last round has assembled.
Dense dense_matrix(Simulation *simulation, int variant);

// Of a nodal array on the device.
double *read_vector(const Dense *dense, const real *array);
void write_vector(const Dense *dense, real *array, const double *vector);

// These are zero at the held unknowns.
double *random_load(const Dense *dense);
double *dense_product(const Dense *dense, const double *x);

// So many iterations of the textbook's preconditioned CG, from zero.
double *dense_cg(const Dense *dense, const double *load, int iterations);

// The kernels' solution for the load, after at most so many iterations. Every variant solves.
double *kernel_cg(const Dense *dense, const double *load, int iterations);
double *kernel_residual(const Dense *dense);
double *kernel_preconditioned(const Dense *dense); // of that residual, unless a GPU has kept it on the chip

// |a - b| / |b|
double relative_error(const Dense *dense, const double *a, const double *b);

// Calls the check once for each way of sharing out the work on the rig's device.
void for_each_team(void (*check)(const char *changes), const char *changes);

extern const char BAR[];

#endif
