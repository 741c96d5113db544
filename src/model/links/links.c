#include "mesh/topology.h"
#include "model/links/draft.h"

#include <stdlib.h>

typedef struct {
    IntList starts;
    LIST(CouplingMember) members;
} CouplingList;

// One coupling of the rows of these points.
static void couple_points(CouplingList *list, const Links *links, int first, int end) {
    for (int i = links->points[first].first; i < links->points[end - 1].end; i++)
        LIST_PUSH(&list->members, (CouplingMember){links->shares[i].row, (int)list->starts.count - 1, 0});
    LIST_PUSH(&list->starts, (int)list->members.count);
}

// In the order in which kernels/links/link_stiffness.h gives them their weights.
static void couple_links(Model *model) {
    Topology *t = model->topology;
    CouplingList list = {0};
    LIST_PUSH(&list.starts, 0);
    for (int patch = 0; patch < t->patches.coupled.couplings; patch++)
        LIST_PUSH(&list.starts, t->patches.member_start[patch + 1]);
    for (int i = 0; i < t->patches.coupled.members; i++)
        LIST_PUSH(&list.members, t->patches.members[i]);
    for (Link *link = t->links.list; link < t->links.list + t->links.count; link++) {
        link->coupling = (int)list.starts.count - 1;
        couple_points(&list, &t->links, link->first, link->end);
        for (int i = link->first; i + 1 < link->end; i++)
            couple_points(&list, &t->links, i, i + 2);
    }
    t->fixed.count = (CouplingCount){(int)list.starts.count - 1, (int)list.members.count};
    for (int i = 0; i < t->surface.vertex_count; i++) { // the room that contact's constraints start with
        LIST_PUSH(&list.starts, 0);
        LIST_PUSH(&list.members, (CouplingMember){0});
    }
    t->fixed.member_start = pool_adopt(&model->pool, list.starts.items);
    t->fixed.members = pool_adopt(&model->pool, list.members.items);
}

static void find_clusters(Model *model) {
    const Topology *t = model->topology;
    Links *links = &model->topology->links;
    int *parent = NEW(int, model->node_count);
    for (int node = 0; node < model->node_count; node++)
        parent[node] = node;
    for (const ModelBody *body = model->bodies; body < model->bodies + model->body_count; body++)
        for (const CellBlock *block = body->mesh.blocks; block < body->mesh.blocks + body->mesh.block_count;
             block++)
            for (int i = 0; i < block->count; i++)
                for (int a = 1; a < cell_node_count(block->type); a++)
                    union_join(parent,
                               (int[]){body->first_node + block_cell(block, i)[0],
                                       body->first_node + block_cell(block, i)[a]},
                               2);
    for (const Link *link = links->list + links->actuator_count; link < links->list + links->count; link++) {
        const LinkPoint *at = &links->points[link->first];
        if (!link->obstacle)
            union_join(parent,
                       (int[]){t->node_of_row[links->shares[at->first].row],
                               t->node_of_row[links->shares[at->own_end].row]},
                       2);
    }
    links->cluster_of_node = POOL_NEW(&model->pool, int, model->node_count);
    for (int node = 0; node < model->node_count; node++) {
        int root = union_root(parent, node);
        links->cluster_of_node[node] = root == node ? links->cluster_count++ : links->cluster_of_node[root];
    }
    free(parent);
}

static void adopt_draft(LinkDraft *draft) {
    Links *links = &draft->model->topology->links;
    Pool *pool = &draft->model->pool;
    links->count = (int)draft->links.count;
    links->point_count = (int)draft->points.count;
    links->share_count = (int)draft->shares.count;
    links->tie_count = (int)draft->ties.count;
    links->list = pool_adopt(pool, draft->links.items);
    links->points = pool_adopt(pool, draft->points.items);
    links->shares = pool_adopt(pool, draft->shares.items);
    links->ties = pool_adopt(pool, draft->ties.items);
    pool_free(&draft->scratch);
}

bool topology_add_links(Model *model, const Scene *scene, Error *error) {
    Topology *t = model->topology;
    LinkDraft draft = {.model = model, .scene = scene, .error = error};
    bool placed = true;
    for (int b = 0; placed && b < model->body_count; b++)
        placed = place_cables(&draft, b) && place_cavities(&draft, b);
    t->links.actuator_count = (int)draft.links.count;
    placed = placed && place_ties(&draft);
    adopt_draft(&draft);
    t->fixed = (FixedCouplings){t->patches.coupled, t->patches.member_start, t->patches.members};
    if (placed && t->links.count && !integrator_is_explicit(scene->solver.integrator))
        couple_links(model);
    if (placed && t->links.tie_count)
        find_clusters(model);
    return placed;
}

bool bodies_are_tied(const Model *model, int a, int b) {
    const Links *links = &model->topology->links;
    for (int i = 0; i < links->tie_count; i++) {
        const int *bodies = links->ties[i].bodies;
        if ((bodies[0] == a && bodies[1] == b) || (bodies[0] == b && bodies[1] == a))
            return true;
    }
    return false;
}
