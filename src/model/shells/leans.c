// Which hinges a facet's curvature comes from.
//
// Morley's plate takes it from three *leans*: the angles between the facet and the true surface, across the
// middle of each side. The two leans at a hinge add up to its angle. Half each is right only where the two
// facets make a parallelogram, and on other meshes leaves an error that no refinement removes. So the split
// also draws on the four other hinges of the two facets, its *wings*, with the least weights that make it
// exact for every constant curvature. Both facets agree on the split, so the element is Morley's on a
// subspace that holds all quadratics, and converges as his does.
#include "model/shells/leans.h"

// Keeps the weights bounded where the wings say nothing of some curvature, as in a strip one cell wide. It is
// also about the share of the wings' part that is lost elsewhere.
static const double RIDGE = 1e-3;

// A wing with less weight is left out, so that a regular mesh keeps its narrow stencils.
static const double LEAST_WEIGHT = 1e-5;

// A side, in the plane that the facets around a hinge are unfolded into.
typedef struct {
    int side;
    Vec3 start, end;
} FlatSide;

static Vec3 far_corner(const Bending *bending, FlatSide flat) {
    const Side *side = &bending->shells->sides[flat.side];
    Vec3 along = sub(flat.end, flat.start);
    return add_scaled(add_scaled(flat.start, side->foot, along), side->height, vec3(-along.y, along.x, 0));
}

static bool is_clamped(const Bending *bending, int side) {
    int hinge = *side_clamp(bending->shells, side);
    return hinge != NO_HINGE && !(bending->let_go && bending->let_go[bending->shells->hinges[hinge].clamp]);
}

int acting_hinge(const Bending *bending, int side) {
    return *(is_clamped(bending, side) ? side_clamp : side_hinge)(bending->shells, side);
}

static int joined_side(const Bending *bending, int side) {
    return is_clamped(bending, side) ? NO_SIDE : bending->shells->sides[side].across;
}

static FlatSide side_across(const Bending *bending, FlatSide flat) {
    return (FlatSide){joined_side(bending, flat.side), flat.end, flat.start};
}

// The facet's next side for 1, and the one after that for 2.
static FlatSide later_side(const Bending *bending, FlatSide flat, int steps) {
    Vec3 corner = far_corner(bending, flat);
    return (FlatSide){flat.side - flat.side % 3 + (flat.side + steps) % 3, steps == 1 ? flat.end : corner,
                      steps == 1 ? corner : flat.start};
}

static double height_over(const Bending *bending, FlatSide flat) {
    return cross(normalized(sub(flat.end, flat.start)), sub(far_corner(bending, flat), flat.start)).z;
}

// The tensor v v', as a vector whose length no turn changes.
static Vec3 dyad(Vec3 v) {
    return vec3(v.x * v.x, v.y * v.y, M_SQRT2 * v.x * v.y);
}

// These two are the derivatives by a constant curvature.
static Vec3 lean_of(const Bending *bending, FlatSide flat) {
    Vec3 middle = scale(0.5, add(flat.start, flat.end));
    return scale(0.5 / height_over(bending, flat),
                 sub(dyad(sub(far_corner(bending, flat), middle)), dyad(sub(flat.end, middle))));
}

static Vec3 angle_of(const Bending *bending, FlatSide flat) {
    Vec3 lean = lean_of(bending, flat);
    return joined_side(bending, flat.side) == NO_SIDE
               ? lean
               : add(lean, lean_of(bending, side_across(bending, flat)));
}

// The curvature jumps where two materials meet.
static int seam_of(const Bending *bending, int side) {
    const Facet *facets = bending->shells->facets;
    int other = joined_side(bending, side);
    return other == NO_SIDE || facets[other / 3].material == facets[side / 3].material
               ? NO_SEAM
               : facets[other / 3].material;
}

typedef struct {
    int count, sides[WINGS];
    Vec3 angles[WINGS];
} Wings;

static Wings find_wings(const Bending *bending, FlatSide flat) {
    Wings wings = {0};
    for (int k = 0; k < WINGS; k++) {
        FlatSide wing = later_side(bending, k < 2 ? flat : side_across(bending, flat), 1 + k % 2);
        if (acting_hinge(bending, wing.side) == NO_HINGE || seam_of(bending, wing.side) != NO_SEAM)
            continue;
        wings.sides[wings.count] = wing.side;
        wings.angles[wings.count++] = angle_of(bending, wing);
    }
    return wings;
}

static void add_part(Lean *lean, int hinge, double share) {
    lean->hinges[lean->count] = hinge;
    lean->shares[lean->count++] = share;
}

// The hinge's own angle is free to take any weight, so the wings fit only what lies across it.
static void fit_lean(const Bending *bending, FlatSide flat, Lean *lean) {
    Wings wings = find_wings(bending, flat);
    Vec3 left = lean_of(bending, flat), angle = angle_of(bending, flat), own = normalized(angle);
    Mat3 across = add_outer(mat3_diagonal(1), scale(-1, own), own), normal = mat3_diagonal(RIDGE);
    for (int k = 0; k < wings.count; k++) {
        Vec3 row = apply(across, normalized(wings.angles[k]));
        normal = add_outer(normal, row, row);
    }
    Vec3 fit = apply(across, apply(inverse_transpose(normal), apply(across, left)));
    for (int k = 0; k < wings.count; k++) {
        double weight = dot(wings.angles[k], fit) / dot(wings.angles[k], wings.angles[k]);
        if (fabs(weight) < LEAST_WEIGHT)
            continue;
        add_part(lean, acting_hinge(bending, wings.sides[k]), weight);
        left = add_scaled(left, -weight, wings.angles[k]);
    }
    add_part(lean, acting_hinge(bending, flat.side), dot(left, angle) / dot(angle, angle));
}

// At a seam the facets share the angle by their heights, as in a beam. Their stiffnesses come in later.
Lean side_lean(const Bending *bending, int side) {
    FlatSide flat = {side, vec3_zero(), vec3(1, 0, 0)};
    Lean lean = {.seam = seam_of(bending, side)};
    int hinge = acting_hinge(bending, side);
    if (hinge == NO_HINGE)
        return lean;
    if (joined_side(bending, side) == NO_SIDE) {
        add_part(&lean, hinge, 1);
    } else if (lean.seam != NO_SEAM) {
        double height = height_over(bending, flat);
        add_part(&lean, hinge, height / (height + height_over(bending, side_across(bending, flat))));
    } else {
        fit_lean(bending, flat, &lean);
    }
    return lean;
}
