// A factor that changes with time: linear between its points and constant beyond them.
#ifndef SINEW_PHYSICS_CURVE_H
#define SINEW_PHYSICS_CURVE_H

#include "base/shared.h"

typedef struct {
    double time, factor;
} CurvePoint;

// A run of points in a variant's table. With none, the factor is 1.
typedef struct {
    int first, count;
} Curve;

typedef struct {
    double factor;
    double rate; // just before the time
} CurveValue;

SHARED CurveValue curve_at(Curve curve, const CurvePoint *table, double time) {
    CurveValue value = {1, 0};
    if (curve.count == 0)
        return value;
    const CurvePoint *points = table + curve.first;
    int low = 0, high = curve.count - 1;
    // A time that rounding has put just past a point, as at the end of a run, still counts as on it.
    double before = time - 1e-14 * (time < 0 ? -time : time);
    if (before <= points[low].time || before > points[high].time) {
        value.factor = points[before <= points[low].time ? low : high].factor;
        return value;
    }
    while (high - low > 1) {
        int middle = (low + high) / 2;
        if (points[middle].time < before)
            low = middle;
        else
            high = middle;
    }
    value.rate = (points[high].factor - points[low].factor) / (points[high].time - points[low].time);
    value.factor =
        points[high].factor - value.rate * (time < points[high].time ? points[high].time - time : 0);
    return value;
}

#endif
