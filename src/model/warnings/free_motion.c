// The rigid motions that a static scene's supports leave free. Without inertia nothing resists them.
#include "model/parameters.h"

#include <stdlib.h>

typedef struct {
    int first_node;  // plus 1
    unsigned axes;   // that some node holds
    Vec3 anchors[3]; // the first node that holds each
    Mat3 resistance; // w' resistance w is 0 for a spin w that a slide can keep off all held axes
} Piece;

static void add_node(Piece *piece, int node, Vec3 position, uint32_t tag) {
    piece->first_node = piece->first_node ? piece->first_node : node + 1;
    for (int k = 0; k < 3; k++) {
        if (!(tag >> k & 1))
            continue;
        if (!(piece->axes >> k & 1))
            piece->anchors[k] = position;
        piece->axes |= 1U << k;
        Vec3 lever = cross(sub(position, piece->anchors[k]), vec3(k == 0, k == 1, k == 2));
        piece->resistance = add_outer(piece->resistance, lever, lever);
    }
}

// A clamp resists a spin about its edge, unless it lets go within the run.
static void add_clamps(const VariantBuilder *builder, int b, Piece *pieces) {
    const Model *model = builder->model;
    const Topology *t = model->topology;
    const ModelBody *body = &model->bodies[b];
    for (int i = 0; i < t->shells.clamp_count; i++) {
        const Hinge *hinge = &t->shells.hinges[t->shells.clamps[i]];
        const int *rows = hinge->rows;
        if (t->slice_body[rows[0] / LANES] != b ||
            builder->parameters->releases.items[hinge->clamp] < builder->variant->steps)
            continue;
        size_t start = t->node_of_row[rows[0]] - body->first_node,
               end = t->node_of_row[rows[1]] - body->first_node;
        Vec3 edge = sub(vec3_from(body->mesh.nodes + 3 * end), vec3_from(body->mesh.nodes + 3 * start));
        Piece *piece = &pieces[body->piece_of_node[start]];
        piece->resistance = add_outer(piece->resistance, edge, edge);
    }
}

// Of a symmetric matrix of rank 1.
static const char *name_direction(Pool *pool, Mat3 m) {
    int k = m.x.x >= m.y.y && m.x.x >= m.z.z ? 0 : m.y.y >= m.z.z ? 1 : 2;
    Vec3 d = normalized(k == 0 ? m.x : k == 1 ? m.y : m.z);
    if (component(d, k) > 1 - 1e-9)
        return pool_format(pool, "%c", "xyz"[k]);
    return pool_format(pool, "(%.3g, %.3g, %.3g)", d.x + 0.0, d.y + 0.0, d.z + 0.0);
}

// The axes that the piece can spin about, or NULL.
static const char *name_spin(Pool *pool, Mat3 resistance) {
    const double none = 1e-11;
    if (trace(resistance) == 0)
        return "any axis";
    Mat3 m = mat3_scale(1 / trace(resistance), resistance), minors = cofactor(m);
    if (trace(minors) < none)
        return pool_format(pool, "any axis across %s", name_direction(pool, m));
    if (determinant(m) < none * trace(minors))
        return pool_format(pool, "an axis along %s", name_direction(pool, minors));
    return NULL;
}

// Springs and membranes swing into place, as a pendulum or a hanging cloth does, so their spin does not
// count.
static const char *name_motions(Pool *pool, const Piece *piece, bool solid) {
    static const char *const loose[TAG_AXES] = {"x, y and z", "y and z", "x and z", "z", "x and y", "y", "x"};
    const char *spin = solid ? name_spin(pool, piece->resistance) : NULL;
    spin = spin ? pool_format(pool, "spin about %s", spin) : NULL;
    if (piece->axes == TAG_AXES)
        return spin;
    return pool_format(pool, "slide along %s%s%s", loose[piece->axes], spin ? ", and " : "",
                       spin ? spin : "");
}

static const char *name_piece(Pool *pool, const ModelBody *body, const Piece *piece) {
    if (body->piece_count == 1)
        return pool_format(pool, "body '%s'", body->name);
    return pool_format(pool, "the piece of body '%s' that has node %d (one of %d pieces)", body->name,
                       piece->first_node - 1, body->piece_count);
}

// Names one piece of each kind, since a mesh may have thousands.
static void report_pieces(VariantBuilder *builder, int b, const Piece *pieces) {
    const ModelBody *body = &builder->model->bodies[b];
    const SceneBody *scene = &builder->scene->bodies[b];
    Parameters *p = builder->parameters;
    Pool *pool = &builder->variant->pool;
    const char *unheld = NULL, *loose = NULL;
    for (const Piece *piece = pieces; piece < pieces + body->piece_count; piece++) {
        if (!piece->axes && !unheld)
            unheld = pool_format(pool,
                                 "nothing holds %s%s, so it has no static equilibrium; add a support, or use "
                                 "a dynamic integrator",
                                 name_piece(pool, body, piece),
                                 body_lets_go(scene) ? " after its supports' 'until'" : "");
        const char *motions = piece->axes && !loose ? name_motions(pool, piece,
                                                                   material_is_solid(&scene->material) ||
                                                                       scene->material.bending > 0)
                                                    : NULL;
        if (motions)
            loose =
                pool_format(pool, "the supports leave %s free to %s", name_piece(pool, body, piece), motions);
    }
    if (unheld)
        text_list_add(&builder->variant->warnings, "%s: %s", scene->where, unheld);
    if (loose)
        text_list_add(
            &builder->variant->warnings,
            "%s: %s; a static solve fails if the loads drive that motion, and else leaves it to chance",
            scene->where, loose);
    p->unheld = p->unheld ? p->unheld : unheld;
    p->free_motion = p->free_motion ? p->free_motion : loose;
}

// Obstacles may hold what the supports do not, so that is no cause for a warning.
static void note_pieces(VariantBuilder *builder, int b, const Piece *pieces) {
    const ModelBody *body = &builder->model->bodies[b];
    Parameters *p = builder->parameters;
    Pool *pool = &builder->variant->pool;
    for (const Piece *piece = pieces; piece < pieces + body->piece_count && !p->free_motion; piece++) {
        const char *motions = name_motions(pool, piece, true);
        if (motions)
            p->free_motion = pool_format(pool, "but for %s, %s is free to %s",
                                         builder->scene->contact.given ? "contact" : "the obstacles",
                                         name_piece(pool, body, piece), motions);
    }
}

// A piece is held by the supports of all that it is tied to.
static void join_tied_pieces(const VariantBuilder *builder, const ModelBody *own, Piece *pieces) {
    const Model *model = builder->model;
    const Links *links = &model->topology->links;
    Piece *clusters = NEW(Piece, links->cluster_count);
    for (const ModelBody *body = model->bodies; body < model->bodies + model->body_count; body++)
        for (int node = 0; node < body->mesh.node_count; node++)
            if (body->mesh.used[node])
                add_node(&clusters[links->cluster_of_node[body->first_node + node]], node,
                         vec3_from(body->mesh.nodes + 3 * (size_t)node),
                         builder->parameters->lasting_axes[body_row(model, body, node)]);
    for (Piece *piece = pieces; piece < pieces + own->piece_count; piece++) {
        int first_node = piece->first_node;
        *piece = clusters[links->cluster_of_node[own->first_node + first_node - 1]];
        piece->first_node = first_node;
    }
    free(clusters);
}

bool ties_hold_obstacle(VariantBuilder *builder, int index) {
    const Links *links = &builder->model->topology->links;
    Piece piece = {0};
    for (int i = 0; i < links->count; i++)
        if (links->list[i].obstacle == 1 + index)
            add_node(&piece, 0, narrowed(links->points[links->list[i].first].place), TAG_AXES);
    bool turns = builder->scene->obstacles[index].free.turns;
    return !name_motions(&builder->scratch, &piece, turns);
}

void find_free_motions(VariantBuilder *builder, int b) {
    const ModelBody *body = &builder->model->bodies[b];
    Piece *pieces = NEW(Piece, body->piece_count);
    for (int node = 0; node < body->mesh.node_count; node++)
        if (body->mesh.used[node])
            add_node(&pieces[body->piece_of_node[node]], node, vec3_from(body->mesh.nodes + 3 * (size_t)node),
                     builder->parameters->lasting_axes[body_row(builder->model, body, node)]);
    if (builder->model->topology->links.tie_count)
        join_tied_pieces(builder, body, pieces);
    add_clamps(builder, b, pieces);
    (scene_has_contact(builder->scene) ? note_pieces : report_pieces)(builder, b, pieces);
    free(pieces);
}
