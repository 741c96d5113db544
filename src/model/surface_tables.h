// The entries of the tables of contact: the bodies' surfaces, and the constraints on those.
#ifndef SINEW_MODEL_SURFACE_TABLES_H
#define SINEW_MODEL_SURFACE_TABLES_H

#include "physics/contact/coulomb.h"
#include "physics/contact/rigid.h"
#include "physics/contact/rolling.h"
#include "physics/contact/turning.h"
#include "physics/elements/cell_type.h"

// Of the cells' size: how far a solid's core lies below its surface. Cores keep half as far apart as they are
// when flat surfaces touch, so this is also about the deepest that two bodies can be in each other.
#define INSET_SHARE 0.01

typedef struct {
    Point place;
    double inset; // a sheet or a line is its own core, and has this as its thickness
    double depth; // to which the core can sink for a while; at least the inset
    double area;  // its share of the surface at rest
    int row, body;
    int dimension;       // of its body
    double cells_across; // that body, at the size of those here; 0 unless it is a solid
} SurfaceVertex;

// A vertex's normal is the mean of its triangles', each weighted by the chord of its angle there. Weights by
// area would lean towards the larger cells at an edge, and leave the core too near the other face.
SHARED Point add_corner_normal(Point sum, Point own, Point next, Point last) {
    Point to_next = unit_or_zero(point_sub(next, own)), to_last = unit_or_zero(point_sub(last, own));
    return point_along(sum, point_norm(point_sub(to_next, to_last)),
                       unit_or_zero(point_cross(to_next, to_last)));
}

// How far a shell reaches beyond its core, which is its middle surface; 0 for anything else. Towards itself
// that is less where its cells are narrow, or it would push on its own neighbourhood.
typedef struct {
    double outer, own;
} Skin;

// A surface vertex, an edge or a triangle. The vertices come first, under their own numbers.
typedef struct {
    int vertices[3], count; // those beyond the count repeat the first
    int face;               // that a solid's triangle is a part of, or else -1
    float at[3][2];         // its corners in that face's coordinates
    int body;
    double inset, depth; // the least inset of its vertices, and the greatest depth
} Primitive;

typedef struct {
    CellType type;
    int vertices[MAX_FACE_NODES];
    int first, end; // its triangles, among the primitives
} SurfaceFace;

// The outline is the surface as obstacles meet it, which follows a curved or twisted face more closely than
// the primitives do. Its points are the vertices, and on a curved face the middles between them.
typedef struct {
    int count, vertices[MAX_FACE_NODES];
    int8_t parts[MAX_FACE_NODES]; // the vertices' shares, which are whole numbers of 1 / POINT_PARTS
} OutlinePoint;

enum { POINT_PARTS = 32 };

SHARED double share_in_point(const OutlinePoint *point, int k) {
    return point->parts[k] * (1.0 / POINT_PARTS);
}

// A point of the outline, or an edge or a triangle between some. The points come first, under their own
// numbers. Stored runs refer to these numbers.
typedef struct {
    int points[3], count; // those beyond the count repeat the first
    double size;          // of the cells there
    int bends[3];         // of the sides from each point to the next, or -1 where the face is flat
} OutlinePiece;

// How a curved face bends along a side of a piece: eight times the way from the side's middle to the face.
// Its shares sum to 0.
typedef OutlinePoint OutlineBend;

// Each box of the tree holds a group of the level below, so that a level has 3 bits of a leaf's number.
enum { TREE_BITS = 3, GROUP_BOXES = 1 << TREE_BITS };

// A box is known at both ends of the way. Its bounds are the least x, y and z at the start, and then at the
// end. Those of a group lie side by side, to be tested together.
enum { BOX_BOUNDS = 6 };

typedef struct __attribute__((aligned(16))) {
    float low[BOX_BOUNDS][GROUP_BOXES], high[BOX_BOUNDS][GROUP_BOXES];
} BoxGroup;

// Where a level's groups start. It has room for half as many as the one below, and one more.
SHARED int level_start(int leaves, int level) {
    int room = leaves / (GROUP_BOXES / 2);
    return room - (room >> level) + 2 * level;
}

// In boxes.
SHARED int level_size(int leaves, int level) {
    return ((leaves - 1) >> (TREE_BITS * level)) + 1;
}

typedef struct {
    Point at, core;
} VertexPlace;

// How far the last search took the clear state towards the trial one, and the furthest
// that any obstacle's point has gone between the two.
enum { SHARE_OF_WAY, OBSTACLE_TRAVEL, CLEAR_SHARES };

// A part of an obstacle's skeleton that can have constraints against other obstacles. As an owner of slots,
// it follows the bodies' primitives and the outline's pieces.
typedef struct {
    int obstacle, part;
} OwnedPart;

// Of two obstacles that can meet, one has the constraints: the first free one, but never a plane.
SHARED bool owns_meeting(const Obstacle *own, const Obstacle *other) {
    if (own == other || own->is_plane || !(moves_freely(own) || moves_freely(other)))
        return false;
    return other->is_plane || !moves_freely(other) || (moves_freely(own) && own < other);
}

// What the scene says of two bodies, the lesser first. They are sorted. After them come the rules for any
// other two, and for any other body with itself.
typedef struct {
    int bodies[2];
    double friction;
    bool ignored;
} BodyPair;

// An owner has at most so many slots for its point constraints, and a vertex also for its face constraints.
enum { POINT_SLOTS = 4, FACE_SLOTS = 2 };

// Of a face constraint, on quadratic faces.
enum { MOST_FACE_MEMBERS = 128 };

// The key of a constraint against an obstacle's part, or against a plane, which has none.
SHARED double obstacle_key(int obstacle, int part) {
    return part < 0 ? -1.0 - obstacle : 1.0 + part;
}

// What a slot keeps from step to step. It is stored as doubles.
typedef struct {
    double key;  // what the other side is, or 0 for an empty slot
    Point force; // the estimate
} Multiplier;

enum { MULTIPLIER_DOUBLES = 4 };

typedef struct {
    int vertex;
    double weight; // positive on the side that owns the constraint, which its force acts on
} ConstraintMember;

// What a face and another body's faces have in common: integrals over that, of each corner's linear shape
// function.
typedef struct {
    int other, members; // the latter is 0 if there is nothing, and -1 once they have outgrown their room
    double areas[4];
    Point normals[4];
} FaceOverlap;

// Those integrals, times the shape function of a node of either side.
typedef struct {
    int vertex;
    double weights[4];
} OverlapMember;

// In explicit steps, a member is also a link in its vertex's list. Members count from 1 there.
typedef struct {
    int next, slot;
} MemberLink;

// Of a free obstacle, in an explicit step.
typedef struct {
    Mobility mobility;
    double crowd; // its constraints
} RigidImpulse;

typedef struct {
    ContactLaw law;
    double friction;
    double base;         // the gap, if no member had any displacement
    Point drive;         // an obstacle's displacement there, over the step
    double area;         // of a face constraint
    Rolling rolling;     // of its owner on a round obstacle
    int body, other;     // each is a body, or -1 less an obstacle
    int members;         // of the bodies
    int piece;           // of the outline that owns it, or -1
    double band;         // how deep it may rest
    Point arms[2];       // where it is from the centre of either side that is a free obstacle
    Point unseen;        // the part of the step's move that the members and the arms do not show
    Measure now, solved; // the latter when the matrix was assembled
    Point force;
} Constraint;

#endif
