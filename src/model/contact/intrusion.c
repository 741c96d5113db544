// Whether a body starts inside an obstacle. Contact measures distances without a sign, so it could not tell
// the way out.
#include "model/contact/obstacles.h"

#include "mesh/search/box_tree.h"

#include <stdlib.h>

// A tree of the pieces takes about as long to build as checking them all against this many obstacles.
enum { OBSTACLES_WORTH_A_TREE = 8 };

typedef struct {
    const Model *model;
    const OutlinePiece *pieces, *pieces_end;
    const Obstacle *obstacle;
    const Part *parts;
    const Branch *branches;
    Point *places; // by point: where it starts, in the obstacle's frame
    int index;
} Check;

// Of a piece in the obstacle. Without a piece there is none.
typedef struct {
    const OutlinePiece *piece;
    double depth;
} Intrusion;

static Simplex piece_simplex(const Check *check, const OutlinePiece *piece) {
    const Point *at = check->places;
    return (Simplex){at[piece->points[0]], at[piece->points[1]], at[piece->points[2]], piece->count};
}

static int piece_body(const Check *check, const OutlinePiece *piece) {
    return piece_vertex(&check->model->topology->surface, piece)->body;
}

// Such a body may reach into the obstacle, so its pieces that are checked make no closed surface.
static bool is_tied(const Check *check, const OutlinePiece *piece) {
    return bodies_are_tied(check->model, piece_body(check, piece), -1 - check->index);
}

static PartSearch search_near(const Check *check, int tree, Simplex simplex, double reach) {
    return (PartSearch){check->branches, check->obstacle->trees[tree], simplex_bounds(simplex), reach};
}

// It is right for a piece that is outside the skeleton.
static double piece_depth(const Check *check, const OutlinePiece *piece) {
    const Obstacle *obstacle = check->obstacle;
    Simplex simplex = piece_simplex(check, piece);
    if (obstacle->is_plane)
        return obstacle->level - point_dot(obstacle->normal, simplex.a);
    PartSearch search = search_near(check, piece->count - 1, simplex, obstacle->radius);
    for (int part; (part = search_next(&search)) >= 0;)
        search.reach = wide_min(simplex_distance(simplex, check->parts[part].simplex), search.reach);
    return obstacle->radius - search.reach;
}

// Among the nodes, or among the edges and faces.
static Intrusion deepest_piece(const Check *check, bool of_nodes) {
    Intrusion worst = {0};
    for (const OutlinePiece *piece = check->pieces; piece < check->pieces_end; piece++) {
        double depth = (piece->count == 1) == of_nodes ? piece_depth(check, piece) : 0;
        if (depth > contact_band(check->obstacle, piece->size) && depth > worst.depth)
            worst = (Intrusion){piece, depth};
    }
    return worst;
}

// An edge may cross the skeleton's triangles, and a face its segments.
static const OutlinePiece *crossing_piece(const Check *check) {
    double slack = 1e-3 * check->obstacle->radius;
    for (const OutlinePiece *piece = check->pieces; piece < check->pieces_end; piece++) {
        bool is_edge = piece->count == 2;
        if (piece->count == 1)
            continue;
        Simplex own = piece_simplex(check, piece);
        PartSearch search = search_near(check, is_edge ? 0 : 1, own, slack);
        for (int part; (part = search_next(&search)) >= 0;) {
            Simplex other = check->parts[part].simplex;
            if (own.count + other.count == 5 && pierces(is_edge ? own : other, is_edge ? other : own, slack))
                return piece;
        }
    }
    return NULL;
}

static bool is_buried(const Check *check, const OutlinePiece *node) {
    return tree_winding(check->branches, check->obstacle->trees[0], check->parts,
                        check->places[node->points[0]]) > 0;
}

// Where nothing crosses the skeleton, one node speaks for all that hangs together with it.
static bool has_buried_node(const Check *check) {
    bool *asked = NEW(bool, check->model->node_count), buried = false;
    for (const OutlinePiece *piece = check->pieces; piece < check->pieces_end && piece->count == 1 && !buried;
         piece++) {
        const ModelBody *body = &check->model->bodies[piece_body(check, piece)];
        int node =
            check->model->topology->node_of_row[piece_vertex(&check->model->topology->surface, piece)->row] -
            body->first_node;
        bool *known = &asked[body->first_node + body->piece_of_node[node]];
        buried = !*known && is_buried(check, piece);
        *known = !is_tied(check, piece);
    }
    free(asked);
    return buried;
}

// A search ends once its node cannot be the deepest, which the last node's nearest part often shows at once.
static Intrusion deepest_buried_node(const Check *check) {
    Intrusion worst = {0};
    double radius = check->obstacle->radius;
    int nearest = -1;
    for (const OutlinePiece *piece = check->pieces; piece < check->pieces_end && piece->count == 1; piece++) {
        if (!is_buried(check, piece))
            continue;
        Simplex node = piece_simplex(check, piece);
        PartSearch search = search_near(
            check, 0, node, nearest < 0 ? HUGE_VAL : simplex_distance(node, check->parts[nearest].simplex));
        for (int part; radius + search.reach > worst.depth && (part = search_next(&search)) >= 0;) {
            double distance = simplex_distance(node, check->parts[part].simplex);
            nearest = distance < search.reach ? part : nearest;
            search.reach = wide_min(distance, search.reach);
        }
        if (radius + search.reach > worst.depth)
            worst = (Intrusion){piece, radius + search.reach};
    }
    return worst;
}

static bool bounds_solid(const Check *check, const OutlinePiece *piece) {
    return piece->count == 3 && check->model->bodies[piece_body(check, piece)].mesh.dimension == 3 &&
           !is_tied(check, piece);
}

// A part whose first corner is inside a solid body, or -1. Each face counts the parts' rays that cross it,
// so the bodies need no tree.
static int swallowed_part(const Check *check) {
    Tree tree = check->obstacle->trees[0];
    int *winding = NEW(int, tree.end - tree.first); // by branch
    for (const OutlinePiece *piece = check->pieces; piece < check->pieces_end; piece++) {
        if (!bounds_solid(check, piece))
            continue;
        Simplex face = piece_simplex(check, piece);
        PartSearch search = search_near(check, 0, face, 0);
        search.bounds.low.x = -HUGE_VAL;
        for (int part; (part = search_next(&search)) >= 0;)
            winding[search.left.first - 1 - tree.first] += ray_crossing(face, check->parts[part].simplex.a);
    }
    int leaf = tree.first;
    while (leaf < tree.end && winding[leaf - tree.first] <= 0)
        leaf++;
    free(winding);
    return leaf < tree.end ? check->branches[leaf].part : -1;
}

// The face nearest to a point, among those of the bodies that hold it.
static const OutlinePiece *face_around(const Check *check, Point inside) {
    int *winding = NEW(int, check->model->body_count);
    for (const OutlinePiece *piece = check->pieces; piece < check->pieces_end; piece++)
        if (bounds_solid(check, piece))
            winding[piece_body(check, piece)] += ray_crossing(piece_simplex(check, piece), inside);
    const OutlinePiece *nearest = NULL;
    double least = HUGE_VAL;
    for (const OutlinePiece *piece = check->pieces; piece < check->pieces_end; piece++) {
        if (piece->count < 3 || winding[piece_body(check, piece)] <= 0)
            continue;
        double distance = simplex_distance(lone_point(inside), piece_simplex(check, piece));
        nearest = distance < least ? piece : nearest;
        least = wide_min(distance, least);
    }
    free(winding);
    return nearest;
}

// Returns a piece to blame, or NULL. `fault` is what it does, and is followed by the obstacle's name.
static const OutlinePiece *find_fault(const Check *check, Pool *pool, const char **fault) {
    Intrusion worst = deepest_piece(check, true);
    const OutlinePiece *crossing = check->obstacle->is_plane ? NULL : crossing_piece(check);
    if (check->obstacle->has_inside && (crossing || has_buried_node(check)))
        worst = deepest_buried_node(check);
    if (!worst.piece && !check->obstacle->is_plane) {
        int swallowed = crossing ? -1 : swallowed_part(check);
        *fault = crossing ? "cuts through" : "is on a surface that encloses";
        if (crossing || swallowed >= 0)
            return crossing ? crossing : face_around(check, check->parts[swallowed].simplex.a);
        worst = deepest_piece(check, false);
    }
    *fault = pool_format(pool, "is %.3g deep in", worst.depth);
    return worst.piece;
}

// Why a body may be inside that seems not to be.
static const char *likely_cause(const Check *check, ObstacleKind kind, const OutlinePiece *piece,
                                Pool *pool) {
    if (kind == OBSTACLE_PLANE)
        return " (the normal must point to the body's side)";
    double radius = check->obstacle->radius, depth = piece_depth(check, piece);
    if (kind == OBSTACLE_MESH && !check->obstacle->has_inside)
        return pool_format(pool, " (as a wall, it reaches %.2g from its mesh on either side)", radius);
    if (kind == OBSTACLE_MESH && depth > 0 && depth < radius)
        return pool_format(pool, " (faces that end in a needle's tip need a gap of up to %.2g)", radius);
    return "";
}

// Those that contact would keep out of the obstacle. It lowers the count to theirs.
static const OutlinePiece *untied_pieces(VariantBuilder *builder, const Obstacle *obstacle,
                                         const OutlinePiece *pieces, int *count) {
    const Topology *t = builder->model->topology;
    uint64_t ties = obstacle_ties(obstacle, t->links.marks);
    if (!ties)
        return pieces;
    OutlinePiece *untied = POOL_NEW(&builder->scratch, OutlinePiece, *count);
    int kept = 0;
    for (int i = 0; i < *count; i++)
        if (!(ties & piece_ties(&pieces[i], t->surface.outline.points, t->surface.vertices, t->links.marks)))
            untied[kept++] = pieces[i];
    *count = kept;
    return untied;
}

// `places` is left for the caller to fill.
static Check begin_check(VariantBuilder *builder, int index, const OutlinePiece *pieces, int count,
                         Point *places) {
    const Parameters *p = builder->parameters;
    pieces = untied_pieces(builder, &p->obstacles.items[index], pieces, &count);
    return (Check){builder->model,    pieces, pieces + count, &p->obstacles.items[index], p->parts.items,
                   p->branches.items, places, index};
}

// Where the bodies' surfaces are at time 0, in the scene's frame.
typedef struct {
    const Point *places; // by point
    BoxTree pieces;      // only if there are many obstacles
} Start;

// A box in the scene's frame around the obstacle, and around the rays that swallowed_part casts from it.
static Bounds obstacle_reach(const Parameters *p, const Obstacle *obstacle, const Pose *pose,
                             const Branch *bodies) {
    Bounds own = no_bounds(), reach = no_bounds();
    for (const Tree *tree = obstacle->trees; tree < obstacle->trees + COUNT_OF(obstacle->trees); tree++)
        if (tree->first < tree->end)
            own = bounds_joined(
                own, (Bounds){p->branches.items[tree->first].low, p->branches.items[tree->first].high});
    for (int k = 0; k < 8; k++)
        own.high.x = wide_max(
            place_to_obstacle(pose, bounds_corner((Bounds){bodies->low, bodies->high}, k)).x, own.high.x);
    for (int k = 0; k < 8; k++) {
        Point corner = bounds_corner(own, k);
        reach = bounds_with(reach, point_add(corner, pose_displacement(pose, corner)));
    }
    return reach;
}

// The way to an equilibrium starts before the obstacles have moved.
static Pose starting_pose(const VariantBuilder *builder, Obstacle obstacle) {
    if (builder->scene->start == START_EQUILIBRIUM)
        obstacle.motion = (Motion){0};
    return pose_at(&obstacle, builder->parameters->curves.items, 0);
}

// Checks only the pieces near an obstacle that is not a plane. That finds any fault, but maybe not the piece
// that is most to blame.
static bool is_clear_nearby(VariantBuilder *builder, int index, const Start *start, Point *places) {
    const Parameters *p = builder->parameters;
    const Obstacle *obstacle = &p->obstacles.items[index];
    Pose pose = starting_pose(builder, *obstacle);
    IntList near = box_tree_near(&start->pieces, obstacle_reach(p, obstacle, &pose, start->pieces.branches),
                                 1.01 * obstacle->radius);
    Pool pool = {0};
    OutlinePiece *pieces = POOL_NEW(&pool, OutlinePiece, near.count);
    for (size_t i = 0; i < near.count; i++) {
        pieces[i] = builder->model->topology->surface.outline.pieces[near.items[i]];
        for (int k = 0; k < 3; k++)
            places[pieces[i].points[k]] = place_to_obstacle(&pose, start->places[pieces[i].points[k]]);
    }
    Check check = begin_check(builder, index, pieces, (int)near.count, places);
    const char *fault = NULL;
    bool is_clear = !near.count || !find_fault(&check, &pool, &fault);
    free(near.items);
    pool_free(&pool);
    return is_clear;
}

static bool check_obstacle(VariantBuilder *builder, int index, const Start *start, Point *places) {
    static const char *const kinds[3] = {"", "an edge at ", "a face at "};
    const Outline *outline = &builder->model->topology->surface.outline;
    const SceneObstacle *scene = &builder->scene->obstacles[index];
    if (start->pieces.branches && scene->kind != OBSTACLE_PLANE &&
        is_clear_nearby(builder, index, start, places))
        return true;
    const Check check = begin_check(builder, index, outline->pieces, outline->piece_count, places);
    Pose pose = starting_pose(builder, *check.obstacle);
    for (int i = 0; i < outline->point_count; i++)
        places[i] = place_to_obstacle(&pose, start->places[i]);
    const char *fault = NULL;
    const OutlinePiece *piece = find_fault(&check, &builder->scratch, &fault);
    if (!piece)
        return true;
    const SurfaceVertex *vertex = piece_vertex(&builder->model->topology->surface, piece);
    return FAIL(builder->error, STATUS_BAD_INPUT,
                "%s: a body starts inside an obstacle: %s%s, %s '%s'; move them apart%s, and bring them "
                "together during the run%s",
                scene->where, kinds[piece->count - 1],
                (char *)pool_adopt(&builder->scratch, describe_row(builder->model, vertex->row)), fault,
                scene->name, likely_cause(&check, scene->kind, piece, &builder->scratch),
                vertex->dimension == 3 ? ", or give 'contact.ease'" : "");
}

static Start find_start(VariantBuilder *builder) {
    const Outline *outline = &builder->model->topology->surface.outline;
    Point *places = POOL_NEW(&builder->scratch, Point, outline->point_count);
    for (int i = 0; i < outline->point_count; i++)
        for (int k = 0; k < outline->points[i].count; k++)
            places[i] = point_along(places[i], share_in_point(&outline->points[i], k),
                                    vertex_start(builder, outline->points[i].vertices[k]));
    if (builder->scene->obstacle_count < OBSTACLES_WORTH_A_TREE)
        return (Start){.places = places};
    Bounds *boxes = NEW(Bounds, outline->piece_count);
    for (int i = 0; i < outline->piece_count; i++)
        boxes[i] = simplex_bounds(piece_simplex(&(Check){.places = places}, &outline->pieces[i]));
    Start start = {places, box_tree_create(boxes, outline->piece_count, &builder->scratch)};
    free(boxes);
    return start;
}

bool check_starts_outside(VariantBuilder *builder) {
    Start start = find_start(builder);
    Point *places = POOL_NEW(&builder->scratch, Point, builder->model->topology->surface.outline.point_count);
    for (int i = 0; i < builder->scene->obstacle_count; i++)
        if (!check_obstacle(builder, i, &start, places))
            return false;
    return true;
}
