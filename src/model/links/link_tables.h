// The entries of the tables of links: cables, cavities and ties. A link measures the rows' displacements, and
// its force acts on them along the gradient of that measure. kernels/links/links.h finds the force.
#ifndef SINEW_MODEL_LINKS_LINK_TABLES_H
#define SINEW_MODEL_LINKS_LINK_TABLES_H

#include "physics/curve.h"
#include "physics/math/point.h"

#include <stdbool.h>
#include <stdint.h>

typedef enum {
    LINK_CABLE,  // measures how much shorter it has become; its force is the tension
    LINK_CAVITY, // measures its gain in volume; its force is the pressure
    LINK_TIE,    // measures, as a vector, how far one node has left what it follows
} LinkKind;

typedef struct {
    int row;
    double share;
} RowShare;

// A weighted sum of rows. A cable has one at each bend, and an anchor has no rows. A tie has one, whose
// shares sum to 0; on a free obstacle, they are the node, the centre and, with no share, the turn. A cavity
// has one that lists its wall, with the rows' areas as shares.
typedef struct {
    int first, end;
    int own_end; // of a tie: where the shares of the side that follows end
    Point place; // at rest: of a cable, or of a node that is tied to an obstacle
} LinkPoint;

typedef struct {
    LinkKind kind;
    int first, end; // its points
    int coupling;   // of its measure. A cable's spans have those after it
    int obstacle;   // 1 + the free one that a tie follows, or 0
    // The rest is a variant's own.
    bool follows;  // the deformed shape, as all but a `linear` body does
    bool by_force; // the amount is the force, and not the measure
    unsigned axes; // along which a tie acts; a number counts as x
    double amount;
    Curve curve;
    int load, first_face, end_face; // of a cavity
    // What its rows, in series, set against a change of the measure: alone, in a step, and by their mass.
    double stiffness, step_stiffness, mass;
    double leverage; // the squared norm of the rows' forces, for a unit force
} Link;

// Numbers are in x.
typedef struct {
    Point miss; // what the measure falls short of its target
    Point force;
    Point expected; // the force after the whole of the last correction
    bool slack;
} LinkState;

// By row, a bit for each tie that has it on the side that follows, and on the side that is followed. The row
// of its centre stands for a free obstacle.
typedef struct {
    uint64_t from, to;
} TieMarks;

enum { MOST_MARKED_TIES = 64 };

#endif
