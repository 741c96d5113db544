// Which axes of which rows are held, and how they move.
#include "model/parameters.h"

#include <stdlib.h>

static bool moves_along(const SceneMotion *motion, int axis) {
    bool moves = motion->move[axis] != 0;
    for (int i = 0; i < motion->pose_count; i++)
        moves |= moves_along(&motion->poses[i], axis);
    return moves;
}

static bool turns(const SceneMotion *motion) {
    bool any = motion->degrees != 0;
    for (int i = 0; i < motion->pose_count; i++)
        any |= turns(&motion->poses[i]);
    return any;
}

// A step that ends at `until`, but for rounding, is still held.
static int64_t last_held_step(const SceneSupport *support, double dt) {
    double steps = floor(support->until / dt * (1 + 1e-9));
    return steps < 1e18 ? (int64_t)steps : INT64_MAX;
}

// A dynamic run can be extended, which must not change its first steps.
static bool lasts(const Scene *scene, const SceneSupport *support) {
    return isinf(support->until) || (scene->solver.integrator == INTEGRATOR_STATIC &&
                                     last_held_step(support, scene->time.dt) >= scene->time.steps);
}

bool hold_axes(VariantBuilder *builder, int b) {
    const SceneBody *body = &builder->scene->bodies[b];
    for (const SceneSupport *support = body->supports; support < body->supports + body->support_count;
         support++) {
        MeshSet set;
        if (!builder_set(builder, b, support->where, support->set, &set))
            return false;
        for (int k = 0; k < 3; k++)
            if (moves_along(&support->motion, k) && !(support->axes >> k & 1))
                return FAIL(builder->error, STATUS_BAD_INPUT,
                            "%s: 'move' has a part along %c, which 'fix' leaves free", support->where,
                            "xyz"[k]);
        for (int i = 0; i < set.node_count; i++) {
            int row = body_row(builder->model, &builder->model->bodies[b], set.nodes[i]);
            builder->parameters->tags[row] |= support->axes;
            builder->parameters->lasting_axes[row] |= lasts(builder->scene, support) ? support->axes : 0;
        }
    }
    return true;
}

// First all the supports let go, and then those take hold again that are still due.
void hold_at_step(const Parameters *p, int64_t step, uint32_t *tags) {
    for (int holds = 0; holds < 2; holds++) {
        const int64_t *release = p->releases.items;
        for (const Gauge *gauge = p->gauges.items; gauge < p->gauges.items + p->gauges.count; gauge++) {
            if (gauge->kind != GAUGE_SUPPORT || (step > *release++ && holds))
                continue;
            for (const int *row = p->gauged_rows.items + gauge->first, *end = row + gauge->count; row < end;
                 row++)
                tags[*row] = holds ? tags[*row] | gauge->axes : tags[*row] & ~gauge->axes;
        }
    }
}

// One body's supports, while they are attached.
typedef struct {
    VariantBuilder *builder;
    const ModelBody *body;
    const SceneSupport *supports;
    int first_motion;
    int (*holders)[3]; // by node and axis: 1 + the support that holds it longest, or 0
    double slack;
} Holds;

static Attachment motion_attachment(const Holds *holds, int support, int node) {
    const VariantBuilder *builder = holds->builder;
    int row = body_row(builder->model, holds->body, node);
    Attachment attachment = {ATTACH_MOTION, .axes = holds->supports[support].axes,
                             .source = holds->first_motion + support};
    bool moved = builder->scene->start == START_LOADED; // the mesh has the motion of time 0 in it
    for (int k = 0; k < 3; k++) {
        attachment.start[k] =
            moved ? 0 : builder->parameters->u[(size_t)k * builder->model->topology->rows + row];
        attachment.arm[k] = holds->body->mesh.nodes[3 * (size_t)node + k] + attachment.start[k] -
                            holds->supports[support].motion.center[k];
    }
    return attachment;
}

static double moved_by(const Holds *holds, int support, int node, int axis, double time) {
    const Parameters *p = holds->builder->parameters;
    Vec3 arm = vec3_from(motion_attachment(holds, support, node).arm);
    return component(
        motion_at(&p->motions.items[holds->first_motion + support], p->curves.items, time, arm).displacement,
        axis);
}

// Compares at each point of both curves, and part of the way to it, where a whole turn shows too.
static bool move_alike(const Holds *holds, int first, int second, int node, int axis) {
    const Parameters *p = holds->builder->parameters;
    const int both[2] = {first, second};
    for (int k = 0; k < 2; k++) {
        Curve curve = p->motions.items[holds->first_motion + both[k]].curve;
        for (int i = 0; i < 2 * curve.count; i++) {
            const CurvePoint *point = p->curves.items + curve.first + i / 2;
            double time =
                i % 2 || i == 0 ? point->time : point->time - 0.382 * (point->time - point[-1].time);
            time = real_min(time, real_min(holds->supports[first].until, holds->supports[second].until));
            if (fabs(moved_by(holds, first, node, axis, time) - moved_by(holds, second, node, axis, time)) >
                holds->slack)
                return false;
        }
    }
    return true;
}

static bool claim_node(const Holds *holds, int support, int node) {
    for (int k = 0; k < 3; k++) {
        if (!(holds->supports[support].axes >> k & 1))
            continue;
        int *holder = &holds->holders[node][k];
        if (*holder && !move_alike(holds, *holder - 1, support, node, k))
            return FAIL(holds->builder->error, STATUS_BAD_INPUT,
                        "%s: this support and '%s' both hold node %d along %c, but move it differently",
                        holds->supports[support].where, holds->supports[*holder - 1].name, node, "xyz"[k]);
        if (!*holder || holds->supports[support].until > holds->supports[*holder - 1].until)
            *holder = support + 1;
    }
    if (holds->supports[support].motion.kind != MOTION_NONE)
        LIST_PUSH(&holds->builder->pending,
                  (PendingAttachment){body_row(holds->builder->model, holds->body, node),
                                      motion_attachment(holds, support, node)});
    return true;
}

bool add_motions(VariantBuilder *builder, int b) {
    const SceneBody *scene = &builder->scene->bodies[b];
    const ModelBody *body = &builder->model->bodies[b];
    Holds holds = {builder,
                   body,
                   scene->supports,
                   (int)builder->parameters->motions.count,
                   pool_allocate(&builder->scratch, (size_t)body->mesh.node_count, sizeof(int[3])),
                   1e-9 * body->diagonal};
    for (int support = 0; support < scene->support_count; support++) {
        Motion motion = builder_motion(builder, &scene->supports[support].motion);
        LIST_PUSH(&builder->parameters->motions, motion);
        LIST_PUSH(&builder->parameters->releases,
                  last_held_step(&scene->supports[support], builder->variant->dt));
        builder->parameters->supports_move |= scene->supports[support].motion.kind != MOTION_NONE;
        builder->parameters->supports_turn |= turns(&scene->supports[support].motion);
        builder->parameters->supports_let_go |= isfinite(scene->supports[support].until);
        MeshSet set;
        if (!builder_set(builder, b, scene->supports[support].where, scene->supports[support].set, &set))
            return false;
        for (int i = 0; i < set.node_count; i++)
            if (!claim_node(&holds, support, set.nodes[i]))
                return false;
    }
    return true;
}
