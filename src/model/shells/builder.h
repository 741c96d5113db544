// What the steps of shells_create share.
#ifndef SINEW_MODEL_SHELLS_BUILDER_H
#define SINEW_MODEL_SHELLS_BUILDER_H

#include "model/shells/shells.h"

typedef struct {
    Model *model;
    const Scene *scene;
    Shells *shells;
    Error *error;
    Pool scratch;
    Vec3 *places;   // by node of the model
    double *untils; // by support, of all bodies
} ShellBuilder;

// Its start for 1, its end for 2, and the corner opposite for 0.
static inline int side_node(const Shells *shells, int side, int which) {
    return shells->facets[side / 3].rows[(side + which) % 3];
}

bool add_hinges(ShellBuilder *builder); // after the facets
void add_stencils(ShellBuilder *builder);

#endif
