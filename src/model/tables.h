// The entries of the tables that the model builds and the kernels read.
#ifndef SINEW_MODEL_TABLES_H
#define SINEW_MODEL_TABLES_H

#include "model/links/link_tables.h"
#include "model/shell_tables.h"
#include "model/surface_tables.h"
#include "physics/contact/obstacle.h"
#include "physics/elements/cell_type.h"
#include "physics/materials/tissue.h"

#include <stdint.h>

// The solver calls a used node a row, and works on slices of LANES rows: a warp on the GPU, a few SIMD
// vectors on the CPU. Cells are taken LANES at a time too, in bundles.
enum { LANES = 32 };

// A slice's *tail* is the ranks that only its first few rows have, such as those of quadratic cells' corners.
// In a large matrix each rank is a wait for the memory, so the lanes share a long one: each of those rows
// gets a sum for every fourth rank.
enum { TAIL_ROWS = 8, TAIL_SUMS = LANES / TAIL_ROWS };

// The ranks before the tail, from the lengths of the first row and of the first that has no tail.
SHARED int head_length(bool is_large, int longest, int shorter) {
    return is_large && longest - shorter > 2 * TAIL_SUMS ? shorter : longest;
}

// A tile's springs name their other end by its place in the tile: its own rows, and then those of its rim.
// A row's springs lie in packs, which a GPU loads at once.
enum { TILE_SLICES = 8, TILE_ROWS = TILE_SLICES * LANES, TILE_SHIFT = 9, PACK_SPRINGS = 8 };

// Cells of one element and material. Tables with an entry for each corner hold corner a of cell c at
// first_corner + a * stride + c.
typedef struct {
    CellType type;
    int material;
    bool mixed;
    int count, stride;
    int first_bundle, first_corner;
    uint32_t first_pair; // corners a and b of cell c are the pair first_pair + (c * nodes + a) * nodes + b
    int record_size;     // how many vectors hold the tangent at a quadrature point
    int64_t first_record, first_point;
} SolidBlock;

// A row's part in a coupling.
typedef struct {
    int row, coupling;
    int place; // among all members in the order of their rows, once they are indexed
} CouplingMember;

typedef struct {
    int couplings, members;
} CouplingCount;

// These two have a bit for each tie. A piece does not touch an obstacle with which it shares one.
SHARED uint64_t obstacle_ties(const Obstacle *obstacle, const TieMarks *marks) {
    return marks && moves_freely(obstacle) ? marks[obstacle->freedom.row].to : 0;
}

SHARED_COLD uint64_t piece_ties(const OutlinePiece *piece, const OutlinePoint *points,
                                const SurfaceVertex *vertices, const TieMarks *marks) {
    uint64_t ties = 0;
    for (int corner = 0; corner < piece->count; corner++) {
        const OutlinePoint *at = points + piece->points[corner];
        for (int k = 0; k < at->count; k++)
            ties |= marks[vertices[at->vertices[k]].row].from;
    }
    return ties;
}

// A row's tag has a bit for each held axis, and above them 1 + the index of its first attachment, or 0.
enum { TAG_AXES = 7, TAG_ATTACHMENT_SHIFT = 3 };

// A lever is a tied node, as the turn of its free obstacle feels it.
typedef enum { ATTACH_FORCE, ATTACH_PRESSURE, ATTACH_MOTION, ATTACH_LINK, ATTACH_LEVER } AttachmentKind;

// A load, a motion, a cable or a tie at one row. Those of a row follow each other.
typedef struct {
    AttachmentKind kind;
    bool last;
    unsigned axes;           // that the motion moves
    int source;              // the load, motion or link
    int face, corner;        // for a link, the first is its point
    double share;            // of a force's vector
    double start[3], arm[3]; // the row's initial displacement, and its place from the centre of the turn
} Attachment;

typedef struct {
    double vector[3];
    double pressure; // along the faces' normals
    bool follows;
    int link; // 1 + the cavity whose pressure scales it in the curve's place, or 0
    Curve curve;
} Load;

typedef struct {
    CellType type;
    int rows[MAX_FACE_NODES];
} LoadFace;

typedef struct {
    double mass, stiffness;
} Rayleigh;

// A force and a moment, and then an area.
enum { WRENCH_READINGS = 6, GAUGE_READINGS = 7 };

SHARED void add_force_at(Point force, Point at, double *sums) {
    Point moment = point_cross(at, force);
    const double parts[WRENCH_READINGS] = {force.x, force.y, force.z, moment.x, moment.y, moment.z};
    UNROLLED
    for (int k = 0; k < WRENCH_READINGS; k++)
        sums[k] += parts[k];
}

typedef enum { GAUGE_PROBE, GAUGE_SUPPORT, GAUGE_OBSTACLE, GAUGE_PAIR, GAUGE_ACTUATOR, GAUGE_TIE } GaugeKind;

// Sums for the history: a probe's displacement, or the force and moment of a support, an obstacle or a pair
// of bodies. Those of actuators and ties count links.
typedef struct {
    GaugeKind kind;
    int first, count; // in the table of gauged rows; or the obstacle; or the two bodies
    unsigned axes;    // that a support holds
    bool at_rest;     // whether moments are taken at the rest positions
    double origin[3]; // what the body's rest positions are measured from, or a probe's displacement
} Gauge;

typedef struct {
    double gravity[3];
    Curve gravity_curve;
    double dt;
    double speed_limit; // above this an explicit run has blown up
    // Under `dt: auto`, for cells that can stiffen: the highest squared frequency at which dt is stable, or
    // else 0.
    double stable_square;
    bool damping_limits; // the stable step falls with that square, and not only with its root
    double cg_tolerance;
    int cg_max_iterations;
    int gauge_count, pair_count;
    int owned_part_count;
    double ease;                             // the time over which the surfaces' recesses close
    int first_contact_gauge, contact_gauges; // those of the obstacles, and then of the pairs
} Settings;

#endif
