// When a run writes: at step 0, at each multiple of an interval, and at the last step.
#ifndef SINEW_OUTPUT_SCHEDULE_H
#define SINEW_OUTPUT_SCHEDULE_H

#include <stdint.h>

#define NEVER INT64_MAX

typedef struct {
    double dt;
    int64_t steps, every, history_every;
} Schedule;

static inline int64_t step_min(int64_t a, int64_t b) {
    return a < b ? a : b;
}

// The first step after `step` at which something that comes every `interval` steps is due.
static inline int64_t schedule_next(const Schedule *schedule, int64_t step, int64_t interval) {
    if (step >= schedule->steps)
        return NEVER;
    return step + step_min(interval - step % interval, schedule->steps - step);
}

static inline double schedule_frame_time(const Schedule *schedule, int64_t frame) {
    return (double)step_min(frame * schedule->every, schedule->steps) * schedule->dt;
}

#endif
