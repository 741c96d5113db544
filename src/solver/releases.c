// Supports that let go. Kernels take the held axes for constants, so the host changes them between steps.
#include "solver/object.h"

#include <string.h>

static bool upload_tags(Simulation *simulation, int variant, const Parameters *p, int64_t step, Pool *pool,
                        Error *error) {
    size_t bytes = (size_t)simulation->batch.rows * sizeof *p->tags;
    uint32_t *tags = memcpy(pool_allocate(pool, 1, bytes), p->tags, bytes);
    hold_at_step(p, step, tags);
    return upload_array(simulation, variant, simulation->batch.scene.tags, tags, bytes, error);
}

// One that has let go reads no force, also at a node that another still holds.
static bool upload_gauges(Simulation *simulation, int variant, const Parameters *p, int64_t step, Pool *pool,
                          Error *error) {
    Gauge *gauges = POOL_NEW(pool, Gauge, p->gauges.count);
    for (size_t i = 0, support = 0; i < p->gauges.count; i++) {
        gauges[i] = p->gauges.items[i];
        if (gauges[i].kind == GAUGE_SUPPORT && step > p->releases.items[support++])
            gauges[i].axes = 0;
    }
    return upload_array(simulation, variant, simulation->batch.gauges.list, gauges,
                        p->gauges.count * sizeof *gauges, error);
}

static bool upload_motions(Simulation *simulation, int variant, const Parameters *p, int64_t step, Pool *pool,
                           Error *error) {
    Attachment *all = POOL_NEW(pool, Attachment, p->attachments.count);
    for (size_t i = 0; i < p->attachments.count; i++) {
        all[i] = p->attachments.items[i];
        if (all[i].kind == ATTACH_MOTION && step > p->releases.items[all[i].source])
            all[i].axes = 0;
    }
    return !p->attachments.count || upload_array(simulation, variant, simulation->batch.attached.attachments,
                                                 all, p->attachments.count * sizeof *all, error);
}

bool follow_releases(Simulation *simulation, int variant, int64_t step, Error *error) {
    Member *member = &simulation->members[variant];
    const Parameters *p = member->stepper.variant->parameters;
    int released = 0;
    for (size_t i = 0; i < p->releases.count; i++)
        released += step > p->releases.items[i];
    if (released == member->released)
        return true;
    member->released = released;
    Pool pool = {0};
    bool uploaded = upload_tags(simulation, variant, p, step, &pool, error) &&
                    upload_gauges(simulation, variant, p, step, &pool, error) &&
                    upload_motions(simulation, variant, p, step, &pool, error);
    pool_free(&pool);
    return uploaded;
}

bool prepare_releases(Simulation *simulation, int variant, int64_t *target, Error *error) {
    Stepper *stepper = &simulation->members[variant].stepper;
    const Parameters *p = stepper->variant->parameters;
    if (!p->supports_let_go)
        return true;
    int64_t done = stepper->ledger.step;
    bool is_due = false;
    for (size_t i = 0; i < p->releases.count; i++) {
        int64_t last = p->releases.items[i];
        is_due |= last == done;
        *target = last > done && last < *target ? last : *target;
    }
    if (is_due) // the preconditioner knows nothing of the freed rows
        stepper->ledger.wasted_iterations = INT32_MAX;
    if (is_due && simulation->model->topology->shells.lets_go && !release_clamps(simulation, variant, error))
        return false;
    return follow_releases(simulation, variant, done + 1, error);
}
