// The lowest natural frequencies of a scene about its state at step 0, and their shapes.
#ifndef SINEW_SOLVER_MODES_MODES_H
#define SINEW_SOLVER_MODES_MODES_H

#include "solver/simulation.h"

enum { MOST_MODES = 200 };

// Of a residual, which bounds the relative error of omega² + shift. That error is usually nearer the
// residual's square.
#define MODES_TOLERANCE 1e-5

typedef struct {
    Pool pool;
    int count;
    double *frequencies; // ascending, in cycles per unit of time
    double *residuals;
    double *shapes; // [count][Model.node_count][3], each with x' M x = 1
    int iterations;
    int64_t solves, cg_iterations;
} Modes;

typedef struct {
    int count;         // at most modes_available
    size_t free_bytes; // of the device, beside the simulation
    void (*progress)(double done, double total, const char *unit);
} ModesRequest;

// Turns a scene into the one whose matrices the modes need: implicit, in f64, undamped, and without
// obstacles.
void modes_adapt_scene(Scene *scene);

// Takes the stiffness of follower pressures out, which is not symmetric, and neither would a split matrix be.
// Returns whether there were any such pressures.
bool modes_adapt_variant(Variant *variant);

// How many modes there are.
int64_t modes_available(const Model *model, const Variant *variant);

// The least that modes_find needs of the device's memory.
size_t modes_device_bytes(const Model *model, int count);

// For a simulation of one adapted variant. An unstable state, no convergence and the stop flag all end in
// STATUS_SIMULATION_FAILED. Free the pool also after a failure.
bool modes_find(Modes *modes, Simulation *simulation, ModesRequest request, Error *error);

#endif
