// Gives each tied node a link: two weighted sums of nodes, one on each side, that stand for the same point of
// the rest shape. Equal sums are then a linear condition that any rigid motion and any uniform strain meet.
#include "base/sort.h"
#include "model/links/draft.h"
#include "model/links/mortar.h"
#include "model/links/tie_side.h"

#include <stdlib.h>

// Shares of a cell's size: an offset that is only rounding, one that sheets may ignore, and how far a deck's
// tie reaches unless it says.
static const double NO_OFFSET = 1e-12, SHEET_OFFSET = 1e-6, DECK_REACH = 0.1;

enum { FROM, TO };

typedef struct {
    LinkDraft *draft;
    const SceneTie *scene;
    bool of_deck;
    TieSide sides[2];
    int left_out, distant; // counts of nodes
    double farthest;
} Tying;

static ModelBody *body_on(const Tying *tying, int side) {
    return &tying->draft->model->bodies[tying->scene->bodies[side]];
}

static bool open_side(Tying *tying, int side) {
    LinkDraft *draft = tying->draft;
    const Mesh *mesh = &body_on(tying, side)->mesh;
    const char *name = tying->scene->sets[side]               ? tying->scene->sets[side]
                       : side == FROM && mesh->dimension == 3 ? "boundary"
                                                              : "all";
    MeshSet set;
    if (!body_need_set(tying->scene->where, &set, &draft->scene->bodies[tying->scene->bodies[side]], mesh,
                       name, &draft->scratch, draft->error))
        return false;
    tying->sides[side] = tie_side_create(mesh, set, &draft->scratch);
    return true;
}

static void take_weights(Tying *tying, int node, const MortarWeight *first, const MortarWeight *end) {
    tying->sides[FROM].sum.count = tying->sides[TO].sum.count = 0;
    if (first == end) {
        side_add(&tying->sides[FROM], node, 1);
        side_take_nearest(&tying->sides[TO], node_place(tying->sides[FROM].mesh, node));
    }
    double totals[2] = {0};
    for (const MortarWeight *at = first; at != end; at++)
        totals[at->side] += at->weight;
    for (const MortarWeight *at = first; at != end; at++)
        side_add(&tying->sides[at->side], at->member, at->weight / totals[at->side]);
}

// So that contact leaves the tied surfaces alone.
static void mark_sides(const Tying *tying) {
    const Model *model = tying->draft->model;
    TieMarks *marks = model->topology->links.marks;
    for (int side = FROM; side <= TO && marks; side++)
        for (size_t i = 0; i < tying->sides[side].sum.count; i++) {
            NodeShare at = tying->sides[side].sum.items[i];
            TieMarks *mark = &marks[body_row(model, body_on(tying, side), at.node)];
            if (fabs(at.share) > LEAST_SHARE)
                *(side == FROM ? &mark->from : &mark->to) |= (uint64_t)1 << tying->draft->ties.count;
        }
}

static bool close_offset(Tying *tying, int node, Point offset, double size) {
    if (point_norm(offset) <= NO_OFFSET * size)
        return true;
    if (tying->sides[TO].mesh->dimension == 3)
        side_extend(&tying->sides[TO], offset);
    else if (tying->sides[FROM].mesh->dimension == 3)
        side_extend(&tying->sides[FROM], point_scale(-1, offset));
    else if (point_norm(offset) > SHEET_OFFSET * size)
        return FAIL(
            tying->draft->error, STATUS_BAD_INPUT,
            "%s: node %d is %.3g from what it follows, and only a solid can carry such a gap round as it "
            "turns; move the sheets or lines onto each other, or give 'within'",
            tying->scene->where, node, point_norm(offset));
    return true;
}

static void draft_tied_node(const Tying *tying) {
    LinkDraft *draft = tying->draft;
    draft_link(draft, LINK_TIE);
    draft_point(draft, point(0, 0, 0));
    for (int side = FROM; side <= TO; side++) {
        draft->points.items[draft->points.count - 1].own_end = (int)draft->shares.count;
        for (size_t i = 0; i < tying->sides[side].sum.count; i++) {
            NodeShare at = tying->sides[side].sum.items[i];
            if (fabs(at.share) > LEAST_SHARE)
                draft_share(draft, body_on(tying, side), at.node, side == FROM ? at.share : -at.share);
        }
    }
}

static bool tie_node(Tying *tying, int node, const MortarWeight *first, const MortarWeight *end) {
    const MeshSet *followed = &tying->sides[TO].set;
    if (body_on(tying, FROM) == body_on(tying, TO) && sorted_has(followed->nodes, followed->node_count, node))
        return true;
    take_weights(tying, node, first, end);
    Point offset = point_sub(side_place(&tying->sides[FROM]), side_place(&tying->sides[TO]));
    double distance = point_norm(offset), size = side_cell_size(&tying->sides[TO]);
    double reach = tying->scene->within > 0 ? tying->scene->within
                   : tying->of_deck         ? DECK_REACH * size
                                            : (double)INFINITY;
    if (distance > reach) {
        tying->left_out++;
        return true;
    }
    tying->distant += distance > size;
    tying->farthest = wide_max(distance, tying->farthest);
    mark_sides(tying);
    if (!close_offset(tying, node, offset, size))
        return false;
    draft_tied_node(tying);
    return true;
}

// Faces of a solid follow by mortar weights, and any other node follows its nearest point.
static bool tie_nodes(Tying *tying) {
    const TieSide *from = &tying->sides[FROM], *to = &tying->sides[TO];
    bool has_faces = from->mesh->dimension == 3 && cell_dimension(from->surface.faces->type) == 2 &&
                     cell_dimension(to->surface.faces->type) == 2;
    MortarWeights weights =
        mortar_weights(from->mesh, from->surface.faces, has_faces ? from->surface.count : 0, &to->surface);
    bool tied = true;
    size_t end = 0;
    for (int i = 0; tied && i < from->set.node_count; i++) {
        int node = from->set.nodes[i];
        size_t first = end;
        for (; end < weights.count && weights.items[end].node <= node; end++)
            first += weights.items[end].node < node;
        tied = first < end ? tie_node(tying, node, weights.items + first, weights.items + end)
                           : tie_node(tying, node, NULL, NULL);
    }
    free(weights.items);
    return tied;
}

static void doubt_tie(const Tying *tying, bool is_empty) {
    TextList *doubts = &body_on(tying, FROM)->mesh.doubts;
    if (tying->distant)
        text_list_add(
            doubts,
            "tie '%s' has nodes that are more than a cell from what they follow, and hang on it as by "
            "levers (such nodes: %d, up to %.3g away); 'within' leaves them out",
            tying->scene->name, tying->distant, tying->farthest);
    if (tying->of_deck && tying->left_out && (is_empty || tying->scene->within == 0))
        text_list_add(
            doubts,
            "tie '%s' leaves out nodes that are too far from its second surface (such nodes: %d of %d); "
            "to tie them, give it a larger POSITION TOLERANCE",
            tying->scene->name, tying->left_out, tying->sides[FROM].set.node_count);
}

// Contact must leave the two sides of a tie alone, so it needs their marks.
static bool make_room_for_marks(LinkDraft *draft, const SceneTie *scene) {
    Topology *t = draft->model->topology;
    if (!draft->scene->contact.given && !tie_to_free_obstacle(draft->scene))
        return true;
    if (draft->ties.count == MOST_MARKED_TIES)
        return FAIL(
            draft->error, STATUS_BAD_INPUT, "%s: with %s, a scene can have at most %d ties", scene->where,
            draft->scene->contact.given ? "the key 'contact'" : "a tie to a free obstacle", MOST_MARKED_TIES);
    if (!t->links.marks)
        t->links.marks = POOL_NEW(&draft->model->pool, TieMarks, t->rows);
    return true;
}

// It has the links from `first` on.
static void list_tie(LinkDraft *draft, const SceneTie *scene, int first) {
    LIST_PUSH(&draft->ties, (PlacedTie){pool_format(&draft->model->pool, "%s", scene->name),
                                        {scene->bodies[FROM], scene->bodies[TO]},
                                        first,
                                        (int)draft->links.count});
}

static bool place_tie(LinkDraft *draft, const SceneTie *scene, bool of_deck) {
    if (!make_room_for_marks(draft, scene))
        return false;
    Tying tying = {.draft = draft, .scene = scene, .of_deck = of_deck};
    int first = (int)draft->links.count;
    bool tied = open_side(&tying, FROM) && open_side(&tying, TO) && tie_nodes(&tying),
         is_empty = (int)draft->links.count == first;
    doubt_tie(&tying, is_empty);
    free(tying.sides[FROM].sum.items);
    free(tying.sides[TO].sum.items);
    if (tied && is_empty && !of_deck)
        return FAIL(draft->error, STATUS_BAD_INPUT, "%s: it ties no node, since %s", scene->where,
                    tying.left_out ? "none is 'within' that distance" : "the two sets share all of them");
    if (!is_empty)
        list_tie(draft, scene, first);
    return tied;
}

static void draft_carried_node(LinkDraft *draft, const ModelBody *body, int node, int obstacle) {
    Topology *t = draft->model->topology;
    int centre = centre_row(t, obstacle);
    draft_link(draft, LINK_TIE);
    draft->links.items[draft->links.count - 1].obstacle = 1 + obstacle;
    draft_point(draft, node_place(&body->mesh, node));
    draft_share(draft, body, node, 1);
    draft->points.items[draft->points.count - 1].own_end = (int)draft->shares.count;
    draft_row(draft, centre, -1);
    draft_row(draft, centre + LANES, 0);
    t->links.marks[body_row(draft->model, body, node)].from |= (uint64_t)1 << draft->ties.count;
    t->links.marks[centre].to |= (uint64_t)1 << draft->ties.count;
}

// A rigid body has a point at every place, so each node follows the one at its own.
static bool place_obstacle_tie(LinkDraft *draft, const SceneTie *scene) {
    const ModelBody *body = &draft->model->bodies[scene->bodies[FROM]];
    MeshSet set;
    if (!make_room_for_marks(draft, scene) ||
        !body_need_set(scene->where, &set, &draft->scene->bodies[scene->bodies[FROM]], &body->mesh,
                       scene->sets[FROM] ? scene->sets[FROM] : "all", &draft->scratch, draft->error))
        return false;
    int first = (int)draft->links.count;
    for (int i = 0; i < set.node_count; i++)
        draft_carried_node(draft, body, set.nodes[i], -1 - scene->bodies[TO]);
    list_tie(draft, scene, first);
    return true;
}

// A scene that cannot have ties ran before they were read, so it still does.
static bool place_deck_tie(LinkDraft *draft, int b, const MeshTie *tie) {
    const SceneBody *body = &draft->scene->bodies[b];
    const SceneSolver *solver = &draft->scene->solver;
    Mesh *mesh = &draft->model->bodies[b].mesh;
    const char *obstacle = integrator_is_explicit(solver->integrator)
                               ? "it needs an implicit integrator or static"
                           : solver->newton.linearized ? "it needs Newton's method, and not 'linearized'"
                           : !mesh_has_set(mesh, tie->from) || !mesh_has_set(mesh, tie->to)
                               ? "one of its surfaces is no part of the body"
                               : NULL;
    if (obstacle) {
        text_list_add(&mesh->doubts, "*TIE '%s' is not applied, so its surfaces come apart: %s", tie->name,
                      obstacle);
        return true;
    }
    const double *scale = body->mesh.scale;
    SceneTie scene = {body->mesh_where,
                      pool_format(&draft->scratch, "%s.%s", body->name, tie->name),
                      {b, b},
                      {tie->from, tie->to},
                      tie->tolerance * wide_max(wide_max(fabs(scale[0]), fabs(scale[1])), fabs(scale[2]))};
    return place_tie(draft, &scene, true);
}

bool place_ties(LinkDraft *draft) {
    for (int b = 0; b < draft->model->body_count; b++)
        for (int i = 0; i < draft->model->bodies[b].mesh.tie_count; i++)
            if (!place_deck_tie(draft, b, &draft->model->bodies[b].mesh.ties[i]))
                return false;
    for (int i = 0; i < draft->scene->tie_count; i++) {
        const SceneTie *tie = &draft->scene->ties[i];
        if (!(tie->bodies[TO] < 0 ? place_obstacle_tie(draft, tie) : place_tie(draft, tie, false)))
            return false;
    }
    return true;
}
