// What the kernels' workers are on the CPU: OpenMP threads, each of which loops over the lanes.
#ifndef SINEW_CPU_TEAM_H
#define SINEW_CPU_TEAM_H

#include "model/tables.h"

#ifdef __clang__
#define INDEPENDENT_LANES
#else
#define INDEPENDENT_LANES _Pragma("GCC ivdep")
#endif

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments name variables
#define FOR_LANES(lane) INDEPENDENT_LANES for (int lane = 0; lane < LANES; lane++)

// The items of `count` that fall to this worker.
#define FOR_SHARE(team, item, count) \
    for (int item = share_start(team, count, 0), share_end = share_start(team, count, 1); item < share_end; \
         item++)
// NOLINTEND(bugprone-macro-parentheses)

enum { LANE_SLOTS = LANES };
#define SLOT(lane) (lane)

// Loops that a GPU unrolls, to have several loads under way. A CPU does that by itself.
#define OVERLAPPED

// How many of a row's springs are looked up together, how many members of couplings, and terms of a sum.
enum { ENTRIES_AT_ONCE = 1, MEMBERS_AT_ONCE = 1, LOADS_AT_ONCE = 1 };

// How often a solve looks whether the run has been told to stop.
enum { ITERATIONS_BETWEEN_POLLS = 1 };

typedef struct {
    int worker, workers;
} Team;

SHARED int share_start(Team team, int count, int ahead) {
    return (int)((int64_t)count * (team.worker + ahead) / team.workers);
}

SHARED void team_sync(Team team) {
    if (team.workers > 1) {
#pragma omp barrier
    }
}

SHARED bool team_leader(Team team) {
    return team.worker == 0;
}

SHARED bool lanes_leader(void) {
    return true;
}

SHARED bool lanes_any(bool condition) {
    return condition;
}

// Its place; there must be one.
SHARED int lowest_bit(unsigned bits) {
    return __builtin_ctz(bits);
}

// The item that a worker takes after this one, where a hint about it would help. Else -1.
SHARED int next_in_share(Team team, int item, int count) {
    (void)team, (void)item, (void)count;
    return -1;
}

// A hint that a slice's part of `count` arrays, which lie `stride` apart, will be read soon.
SHARED void expect_slice(const void *array, int stride, int count, int slice) {
    (void)array, (void)stride, (void)count, (void)slice;
}

// The sums go by halves, as a warp's butterfly does, and use up their arrays.
#define FOLD_LANES(values) \
    UNROLLED \
    for (int half = LANES / 2; half > 0; half /= 2) \
        for (int lane = 0; lane < half; lane++) \
    (values)[lane] += (values)[lane + half]

SHARED real lanes_sum(real *values) {
    FOLD_LANES(values);
    return values[0];
}

SHARED double lanes_sum_wide(double *values) {
    FOLD_LANES(values);
    return values[0];
}

// Of numbers that are not NaN.
SHARED double lanes_least(const double *values) {
    double least = values[0];
    for (int lane = 1; lane < LANES; lane++)
        least = values[lane] < least ? values[lane] : least;
    return least;
}

// Turns each lane's count into the sum of those before it, and returns the sum of all.
SHARED int lanes_scan(int *counts) {
    int sum = 0;
    for (int lane = 0; lane < LANES; lane++) {
        sum += counts[lane];
        counts[lane] = sum - counts[lane];
    }
    return sum;
}

// Adds a value that all lanes hold to a place that no other worker touches.
SHARED void accumulate(double *place, double value) {
    *place += value;
}

// The lanes' sums of two sets of values, the second times a factor.
SHARED void accumulate_sums(double *first_place, real *first, double *second_place, real *second,
                            real factor) {
    accumulate(first_place, (double)lanes_sum(first));
    accumulate(second_place, (double)(factor * lanes_sum(second)));
}

// As `accumulate`, from one lane.
SHARED void add_unawaited(double *place, double value) {
    *place += value;
}

// These two return what the place held before.
SHARED int shared_add(int *place, int value) {
    return __atomic_fetch_add(place, value, __ATOMIC_RELAXED);
}

SHARED int shared_swap(int *place, int value) {
    return __atomic_exchange_n(place, value, __ATOMIC_RELAXED);
}

SHARED unsigned long long shared_read(const unsigned long long *place) {
    return __atomic_load_n(place, __ATOMIC_RELAXED);
}

SHARED void shared_raise(unsigned long long *place, unsigned long long value) {
    unsigned long long seen = shared_read(place);
    while (seen < value &&
           !__atomic_compare_exchange_n(place, &seen, value, true, __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {
    }
}

#endif
