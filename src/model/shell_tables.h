// The entries of the shells' tables. kernels/terms/shells.h says how they make up the element.
#ifndef SINEW_MODEL_SHELL_TABLES_H
#define SINEW_MODEL_SHELL_TABLES_H

#include "physics/materials/plane_stress.h"

// A facet's stencil is the rows that its energy depends on: its own three, and then those of the hinges that
// it uses.
enum { STENCIL_ROOM = 12, NO_HINGE = -1, NO_CLAMP = -1 };

typedef struct {
    int rows[3];
    int material;
    // At the side opposite each corner: its hinge with the facet across, and with a clamp; or NO_HINGE. It
    // has both if the clamp lets go, and the weights then say which one acts.
    int hinges[3], clamps[3];
    int first_use, use_count;
    int first_member, member_count; // of its stencil
} Facet;

typedef struct {
    int rows[4];              // the edge's start and end, and the far corners; a clamp repeats the start
    int clamp;                // its support among those of all bodies, or NO_CLAMP
    int first_use, use_count; // in the list of each hinge's uses
} Hinge;

// A hinge whose angle has a part in a facet's curvature.
typedef struct {
    int facet, hinge;
    uint8_t members[4]; // where the hinge's rows are in the stencil
} HingeUse;

// A facet leaves a triple at each corner, and then one with its energy and the power that it dissipates.
enum { FACET_SUMS = 3, FACET_TRIPLES = 4 };

// Members a and b of the stencil of facet f are the pair (f * STENCIL_ROOM + a) * STENCIL_ROOM + b.
enum { STENCIL_PAIRS = STENCIL_ROOM * STENCIL_ROOM };

#endif
