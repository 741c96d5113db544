// timing.json, of a run or of a sweep.
#ifndef SINEW_OUTPUT_TIMING_H
#define SINEW_OUTPUT_TIMING_H

#include "solver/simulation.h"

enum { MAX_PHASES = 16 };

typedef struct {
    double started; // by clock_seconds; whatever since then is neither stepping nor output is set-up
    double step_s, output_s;
    int64_t steps; // the most that any variant took
    int64_t variants;
    size_t peak_device_bytes;
    int phase_count;
    struct {
        char name[32];
        double seconds;
    } phases[MAX_PHASES];
} Timing;

void timing_add_phase(Timing *timing, const char *name, double seconds);
void timing_add(Timing *total, const Timing *part);
double timing_ms_per_step(const Timing *timing);
bool timing_write(const char *folder, const char *name, const Timing *timing, const Device *device,
                  Error *error);

#endif
