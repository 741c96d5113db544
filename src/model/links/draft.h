// What the steps share that place the links.
#ifndef SINEW_MODEL_LINKS_DRAFT_H
#define SINEW_MODEL_LINKS_DRAFT_H

#include "model/ordering/topology.h"

// Below this, the share of a node is the rounding of 0.
static const double LEAST_SHARE = 1e-12;

typedef struct {
    Model *model;
    const Scene *scene;
    Error *error;
    Pool scratch;
    LIST(Link) links;
    LIST(LinkPoint) points;
    LIST(RowShare) shares;
    LIST(PlacedTie) ties;
} LinkDraft;

// A link gets the points that follow, and a point the shares.
static inline void draft_link(LinkDraft *draft, LinkKind kind) {
    LIST_PUSH(&draft->links,
              (Link){.kind = kind, .first = (int)draft->points.count, .end = (int)draft->points.count});
}

static inline void draft_point(LinkDraft *draft, Point place) {
    int next = (int)draft->shares.count;
    LIST_PUSH(&draft->points, (LinkPoint){next, next, next, place});
    draft->links.items[draft->links.count - 1].end++;
}

static inline void draft_row(LinkDraft *draft, int row, double share) {
    LIST_PUSH(&draft->shares, (RowShare){row, share});
    draft->points.items[draft->points.count - 1].end++;
}

static inline void draft_share(LinkDraft *draft, const ModelBody *body, int node, double share) {
    draft_row(draft, body_row(draft->model, body, node), share);
}

bool place_cables(LinkDraft *draft, int b);
bool place_cavities(LinkDraft *draft, int b);
bool place_ties(LinkDraft *draft);

#endif
