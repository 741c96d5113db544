// The shapes of a scene's obstacles, with their trees. The variants whose obstacles have the shapes of the
// scene that their model was made from share them, on the host and on the device.
#ifndef SINEW_MODEL_CONTACT_SKELETONS_H
#define SINEW_MODEL_CONTACT_SKELETONS_H

#include "mesh/closed/closed_surface.h"
#include "model/parameters.h"

struct Skeletons {
    int count;
    Obstacle *shapes;        // without their friction, motion and freedom
    ClosedSurface *surfaces; // empty but for a box or a mesh
    PartList parts;
    BranchList branches;
    TextList warnings;
};

// NULL after a fault. The model or the variant's parameters own them.
const Skeletons *skeletons_for(VariantBuilder *builder);

void skeletons_free(Skeletons *all);

#endif
