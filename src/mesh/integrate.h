// Integrals over cells and faces at rest, with rules higher than those that forces use.
#ifndef SINEW_MESH_INTEGRATE_H
#define SINEW_MESH_INTEGRATE_H

#include "mesh/mesh.h"

enum { MAX_RULE_POINTS = 125 };

typedef struct {
    double at[3], weight;
    double value[MAX_CELL_NODES], slope[MAX_CELL_NODES][3]; // of the shape functions
} RulePoint;

typedef struct {
    int count;
    const RulePoint *points;
} Rule;

// Exact for the product of two shape functions and a solid cell's Jacobian.
Rule mass_rule(CellType type);

// The points of physics/shape.h, where forces are taken.
Rule force_rule(CellType type);

// The derivatives of position by the three reference coordinates. `positions` is [nodes][3].
void cell_tangents(const double *positions, CellType type, const int *nodes, const RulePoint *point,
                   double tangents[3][3]);

// The volume, area or length. A quad counts as its two triangles on the diagonal 0-2.
double cell_measure(const Mesh *mesh, CellType type, const int *nodes);

// The n x n integral of N_a N_b over a cell or a face. For a cell of the body it sums to cell_measure.
void cell_mass_matrix(const Mesh *mesh, CellType type, const int *nodes, double *matrix);

#endif
