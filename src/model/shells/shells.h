// The facets and hinges of all shells, and the lists by which rows and entries gather from them.
#ifndef SINEW_MODEL_SHELLS_SHELLS_H
#define SINEW_MODEL_SHELLS_SHELLS_H

#include "model/model.h"
#include "model/shell_tables.h"

enum { NO_SIDE = -1 };

// Side 3 f + k of facet f lies opposite its corner k, and has the facet on its left.
typedef struct {
    int across;          // the other side of its hinge, or NO_SIDE
    double foot, height; // where that corner lies along it and over it at rest, in its own lengths
} Side;

// Until shells_take_rows, every row in these tables is a node of the model.
typedef struct {
    int facet_count, hinge_count, clamp_count, use_count, member_count;
    bool lets_go; // whether a clamp does
    Facet *facets;
    int *cell_of_facet; // in the model
    Side *sides;
    Hinge *hinges;
    int *clamps; // their hinges
    HingeUse *uses;
    int *hinge_uses;
    int *members;
    int *row_start, *corners;     // each row's, as FACET_TRIPLES * facet + corner
    uint32_t *pair_start, *pairs; // for each entry of the columns; NULL for an explicit integrator
} Shells;

static inline int *side_hinge(const Shells *shells, int side) {
    return &shells->facets[side / 3].hinges[side % 3];
}

static inline int *side_clamp(const Shells *shells, int side) {
    return &shells->facets[side / 3].clamps[side % 3];
}

// Before the rows have an order, since the stencils widen the pattern.
bool shells_create(Shells *shells, Model *model, const Scene *scene, Error *error);

// Once they have their order and pattern.
void shells_take_rows(Shells *shells, Model *model, bool implicit);

#endif
