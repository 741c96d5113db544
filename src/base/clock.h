#ifndef SINEW_BASE_CLOCK_H
#define SINEW_BASE_CLOCK_H

#include <time.h>

// Seconds from an arbitrary start; never goes back.
static inline double clock_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

#endif
