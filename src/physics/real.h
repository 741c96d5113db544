// The number type of the physics: float where SINEW_F32 is defined, else double.
#ifndef SINEW_PHYSICS_REAL_H
#define SINEW_PHYSICS_REAL_H

#include "base/shared.h"

#include <float.h>
#include <math.h>
#include <stdbool.h>

#ifdef SINEW_F32
typedef float real;
#define REAL_EPSILON FLT_EPSILON
#define real_fma fmaf
#define real_sqrt sqrtf
#define real_abs fabsf
#define WITH_PRECISION(name) name##_f32
#else
typedef double real;
#define REAL_EPSILON DBL_EPSILON
#define real_fma fma
#define real_sqrt sqrt
#define real_abs fabs
#define WITH_PRECISION(name) name##_f64
#endif

// Not fmax and fmin, whose treatment of NaN and of signed zeros differs between machines.
SHARED real real_max(real a, real b) {
    return a > b ? a : b;
}

SHARED real real_min(real a, real b) {
    return a < b ? a : b;
}

#endif
