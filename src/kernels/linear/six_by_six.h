// Small symmetric matrices, such as that of an aggregate's rigid modes.
#ifndef SINEW_KERNELS_LINEAR_SIX_BY_SIX_H
#define SINEW_KERNELS_LINEAR_SIX_BY_SIX_H

#include "kernels/core/view.h"

typedef struct {
    double at[6][6];
} Mat6;

// The inverse of a symmetric matrix, by Gauss-Jordan elimination. An unknown whose pivot is not above its
// floor is left out, with a zero row and column, so that the result is positive semi-definite whatever the
// matrix.
SHARED Mat6 invert_above_floors(Mat6 m, const double *floors) {
    UNROLLED
    for (int k = 0; k < 6; k++) {
        double inverse = m.at[k][k] > floors[k] ? 1 / m.at[k][k] : 0, column[6];
        UNROLLED
        for (int i = 0; i < 6; i++)
            column[i] = m.at[i][k];
        UNROLLED
        for (int i = 0; i < 6 * 6; i += 6) {
            UNROLLED
            for (int j = 0; j < 6; j++)
                m.at[i / 6][j] -= column[i / 6] * column[j] * inverse;
        }
        UNROLLED
        for (int i = 0; i < 6; i++)
            m.at[i][k] = m.at[k][i] = i == k ? -inverse : column[i] * inverse;
    }
    for (int i = 0; i < 6; i++)
        for (int j = 0; j < 6; j++)
            m.at[i][j] = -m.at[i][j];
    return m;
}

#endif
