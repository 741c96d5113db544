// A variant's own part of the links: their drives, the axes that supports leave to them, and their springs.
#include "mesh/repair/winding.h"
#include "mesh/topology.h"
#include "model/parameters.h"

#include <string.h>

static const Links *links_of(const VariantBuilder *builder) {
    return &builder->model->topology->links;
}

static void attach_points(VariantBuilder *builder, int index) {
    const Links *links = links_of(builder);
    for (int at = links->list[index].first; at < links->list[index].end; at++)
        for (int i = links->points[at].first; i < links->points[at].end; i++) {
            bool is_turn = links->list[index].obstacle && i + 1 == links->points[at].end;
            LIST_PUSH(&builder->pending,
                      (PendingAttachment){links->shares[i].row,
                                          {is_turn ? ATTACH_LEVER : ATTACH_LINK, .source = index, .face = at,
                                           .share = links->shares[i].share}});
        }
}

typedef struct {
    double stiffness, step_stiffness, mass;
} Compliance;

static double yield_of(double square, double resistance) {
    return resistance > 0 ? square / resistance : 0;
}

// Rows that supports hold along all of the link's axes do not yield, unless `held_too`.
static void add_compliance(const VariantBuilder *builder, const Link *link, RowShare at, double gradient,
                           bool held_too, Compliance *sum) {
    const Parameters *p = builder->parameters;
    unsigned axes = link->kind == LINK_TIE ? link->axes : TAG_AXES;
    if (!held_too && (p->lasting_axes[at.row] & axes) == axes)
        return;
    double per_time = builder->scene->solver.integrator == INTEGRATOR_STATIC ? 0 : 1 / builder->variant->dt;
    Rayleigh damping = p->damping[builder->model->topology->slice_body[at.row / LANES]];
    double square = at.share * at.share * gradient * gradient, stiffness = p->row_bounds[at.row],
           mass = p->lumped_mass[at.row];
    sum->stiffness += yield_of(square, stiffness);
    sum->step_stiffness += yield_of(square, stiffness * (1 + per_time * damping.stiffness) +
                                                mass * per_time * (per_time + damping.mass));
    sum->mass += yield_of(square, mass);
}

// The size of the measure's gradient by one of the link's points, at rest.
static double point_gradient(const Links *links, const Link *link, int at) {
    if (link->kind != LINK_CABLE)
        return 1;
    Point pull = point(0, 0, 0);
    for (int other = at - 1; other <= at + 1; other += 2)
        if (other >= link->first && other < link->end) {
            Point span = point_sub(links->points[other].place, links->points[at].place);
            pull = point_along(pull, 1 / point_norm(span), span);
        }
    return point_norm(pull);
}

// A straight cable between two held ends has no gradient on free rows, so the held ones stand in. A free
// obstacle does not count: it gives no way to nodes that pull against each other.
static void size_spring(const VariantBuilder *builder, Link *link) {
    const Links *links = links_of(builder);
    Compliance of_free = {0}, of_all = {0};
    for (int at = link->first; at < link->end; at++) {
        double gradient = point_gradient(links, link, at);
        int end = link->obstacle ? links->points[at].own_end : links->points[at].end;
        for (int i = links->points[at].first; i < end; i++) {
            add_compliance(builder, link, links->shares[i], gradient, false, &of_free);
            add_compliance(builder, link, links->shares[i], gradient, true, &of_all);
            link->leverage += links->shares[i].share * links->shares[i].share * gradient * gradient;
        }
    }
    Compliance sum = of_free.step_stiffness > 1e-12 * of_all.step_stiffness ? of_free : of_all;
    link->stiffness = yield_of(1, sum.stiffness);
    link->step_stiffness = yield_of(1, sum.step_stiffness);
    link->mass = yield_of(1, sum.mass);
}

static void drive_link(VariantBuilder *builder, int b, Link *link, double amount, int curve) {
    link->follows = builder->parameters->body_turns[b];
    link->amount = amount;
    link->curve = builder_curve(builder, curve, builder->scene->solver.integrator == INTEGRATOR_STATIC);
    builder->parameters->links_jerk |= !link->by_force;
    size_spring(builder, link);
}

// The nodes along a side of a face, from its start. Returns their count.
static int side_rows(const LoadFace *face, int side, int *rows) {
    int corners = cell_corner_count(face->type), count = 0;
    rows[count++] = face->rows[side];
    if (is_quadratic(face->type))
        rows[count++] = face->rows[corners + side];
    rows[count++] = face->rows[(side + 1) % corners];
    return count;
}

// Where supports hold all of a cavity's rim, they may move it, and the opening with it. So the cavity gets a
// lid, a fan of triangles that count in its volume.
static void close_held_rim(VariantBuilder *builder, Link *link) {
    Parameters *p = builder->parameters;
    int count = link->end_face - link->first_face, apex = -1;
    Face *faces = POOL_NEW(&builder->scratch, Face, count);
    for (int f = 0; f < count; f++) {
        faces[f].type = p->faces.items[link->first_face + f].type;
        memcpy(faces[f].nodes, p->faces.items[link->first_face + f].rows, sizeof faces[f].nodes);
    }
    const int *across = pool_adopt(&builder->scratch, faces_across_edges(faces, count));
    bool held = true;
    for (int side = 0; side < MAX_FACE_SIDES * count; side++) {
        LoadFace face = p->faces.items[link->first_face + side / MAX_FACE_SIDES];
        if (across[side] >= 0 || side % MAX_FACE_SIDES >= cell_corner_count(face.type))
            continue;
        int rows[3], length = side_rows(&face, side % MAX_FACE_SIDES, rows);
        apex = apex < 0 ? rows[0] : apex;
        for (int i = 0; i + 1 < length && rows[i] != rows[i + 1]; i++) {
            held &= p->lasting_axes[rows[i]] == TAG_AXES;
            LIST_PUSH(&p->faces, (LoadFace){CELL_TRI3, {rows[i + 1], rows[i], apex}});
        }
    }
    link->end_face = held ? (int)p->faces.count : link->end_face;
    p->faces.count = (size_t)link->end_face;
}

void add_cables(VariantBuilder *builder, int b) {
    const SceneBody *body = &builder->scene->bodies[b];
    for (const SceneCable *cable = body->cables; cable < body->cables + body->cable_count; cable++) {
        int index = builder->next_link++;
        Link *link = &builder->parameters->links[index];
        link->by_force = cable->by_force;
        drive_link(builder, b, link, cable->amount, cable->curve);
        attach_points(builder, index);
    }
}

int add_cavity(VariantBuilder *builder, int b, const SceneLoad *scene, int face_count) {
    Parameters *p = builder->parameters;
    Link *link = &p->links[builder->next_link];
    link->load = (int)p->loads.count;
    link->end_face = (int)p->faces.count;
    link->first_face = link->end_face - face_count;
    close_held_rim(builder, link);
    drive_link(builder, b, link, scene->volume, scene->curve);
    return builder->next_link++;
}

// Where supports hold both sides along an axis, as on a plane of symmetry, a tie has nothing to add. Its
// condition would only fall on the few free nodes among those followed, and lock them.
static unsigned free_axes(const VariantBuilder *builder, const LinkPoint *at) {
    const RowShare *shares = links_of(builder)->shares;
    unsigned axes = 0;
    for (int k = 0; k < 3; k++) {
        double held[2] = {0};
        for (int i = at->first; i < at->end; i++)
            held[i >= at->own_end] +=
                builder->parameters->lasting_axes[shares[i].row] >> k & 1 ? shares[i].share : 0;
        axes |= (unsigned)(held[0] < 0.5 || -held[1] < 0.5) << k;
    }
    return axes;
}

// Whether the sides start apart, or at different speeds, or a support moves one of them.
static bool is_jerked(const VariantBuilder *builder, const LinkPoint *at) {
    const Parameters *p = builder->parameters;
    const RowShare *shares = links_of(builder)->shares;
    size_t rows = (size_t)builder->model->topology->rows;
    bool jerked = false;
    for (size_t k = 0; k < 6; k++) {
        const double *start = (k < 3 ? p->u : p->v) + k % 3 * rows;
        double sum = 0, size = 0;
        for (int i = at->first; i < at->end; i++) {
            sum += shares[i].share * start[shares[i].row];
            size += fabs(shares[i].share * start[shares[i].row]);
            jerked |= p->supports_move && (p->tags[shares[i].row] & TAG_AXES) &&
                      builder->model->topology->node_of_row[shares[i].row] >= 0;
        }
        jerked |= fabs(sum) > 1e-6 * size;
    }
    return jerked;
}

// The axes along which the turns of its obstacle can move a tied node.
static unsigned swung_axes(const VariantBuilder *builder, const Link *link) {
    unsigned turns = link->obstacle ? builder->scene->obstacles[link->obstacle - 1].free.turns : 0, axes = 0;
    for (int k = 0; k < 3; k++)
        axes |= turns >> k & 1 ? TAG_AXES & ~(1U << k) : 0;
    return axes;
}

// A node that swings leaves each step's straight way, and the tie's answer to that is a jerk too.
void add_ties(VariantBuilder *builder) {
    const Links *links = links_of(builder);
    Parameters *p = builder->parameters;
    for (int index = links->actuator_count; index < links->count; index++) {
        const LinkPoint *at = &links->points[links->list[index].first];
        unsigned swung = swung_axes(builder, &links->list[index]);
        p->links[index].axes = free_axes(builder, at) | swung;
        p->links_jerk |= swung || is_jerked(builder, at);
        size_spring(builder, &p->links[index]);
        attach_points(builder, index);
    }
}
