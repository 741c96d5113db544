// Where the cables, cavities and ties lie in the meshes. The variants of a batch share that.
#ifndef SINEW_MODEL_LINKS_LINKS_H
#define SINEW_MODEL_LINKS_LINKS_H

#include "model/model.h"
#include "model/tables.h"

typedef struct {
    const char *name; // that its columns start with
    int bodies[2];    // as in the SceneTie
    int first, end;   // its links
} PlacedTie;

// Each body's cables and then its cavities come first, and the ties' nodes after them.
typedef struct {
    int count, actuator_count, point_count, share_count, tie_count;
    Link *list; // without what is a variant's own
    LinkPoint *points;
    RowShare *shares;
    PlacedTie *ties;
    TieMarks *marks;                     // only with ties whose sides could touch
    int cluster_count, *cluster_of_node; // only with ties: what cells and ties hold together
} Links;

// The couplings that head every variant's list and keep their rows: the patches', and then the links'.
typedef struct {
    CouplingCount count;
    int *member_start;
    CouplingMember *members;
} FixedCouplings;

// After the patches and the contact surface.
bool topology_add_links(Model *model, const Scene *scene, Error *error);

bool bodies_are_tied(const Model *model, int a, int b);

#endif
