// How far a facet leans at each of its sides, in terms of the hinges' angles.
#ifndef SINEW_MODEL_SHELLS_LEANS_H
#define SINEW_MODEL_SHELLS_LEANS_H

#include "model/shells/shells.h"

enum { WINGS = 4, NO_SEAM = -1 };

// The shells, with the clamps that hold at some time.
typedef struct {
    const Shells *shells;
    const bool *let_go; // by support; NULL if none has
} Bending;

// A sum of shares of angles. A side that is free to turn has none.
typedef struct {
    int count, hinges[WINGS + 1];
    double shares[WINGS + 1];
    int seam; // the material across the side, if that is another one; else NO_SEAM
} Lean;

// The side's clamp while that holds, and else its hinge with the facet across, or NO_HINGE.
int acting_hinge(const Bending *bending, int side);

Lean side_lean(const Bending *bending, int side);

#endif
