#include "model/contact/skeletons.h"
#include "model/parameters.h"
#include "physics/materials/spring.h"

#include <stdlib.h>
#include <string.h>

static const double STABLE_SHARE = 0.9; // of the stable step, that `dt: auto` takes

bool builder_set(VariantBuilder *builder, int b, const char *where, const char *name, MeshSet *set) {
    Mesh meshed = body_as_meshed(&builder->model->bodies[b]);
    return body_need_set(where, set, &builder->scene->bodies[b], &meshed, name, &builder->scratch,
                         builder->error);
}

Curve builder_curve(VariantBuilder *builder, int curve, bool ramps) {
    if (curve != NO_CURVE) {
        builder->used_curves[curve] = true;
        return builder->parameters->scene_curves[curve];
    }
    builder->variant->depends_on_span |= ramps;
    return ramps ? builder->ramp : (Curve){0, 0};
}

// Also those that nothing uses, since a set that selects nothing is a mistake either way.
static bool check_sets(VariantBuilder *builder, int b) {
    const SceneBody *body = &builder->scene->bodies[b];
    for (const SceneSet *entry = body->sets; entry < body->sets + body->set_count; entry++) {
        MeshSet set;
        if (mesh_has_set(&builder->model->bodies[b].mesh, entry->name))
            return FAIL(builder->error, STATUS_BAD_INPUT,
                        "%s: the mesh has a set named '%s' already; choose another name", entry->where,
                        entry->name);
        if (!builder_set(builder, b, entry->where, entry->name, &set))
            return false;
    }
    return true;
}

static void allocate_links(Parameters *p, const Topology *t, Pool *pool) {
    p->links = memcpy(POOL_NEW(pool, Link, t->links.count), t->links.list, t->links.count * sizeof(Link));
    p->link_estimates = POOL_NEW(pool, double, 3 * (size_t)t->links.count);
    p->row_bounds = POOL_NEW(pool, double, t->rows);
}

static void allocate_tables(VariantBuilder *builder) {
    const Model *model = builder->model;
    const Topology *t = model->topology;
    Pool *pool = &builder->variant->pool;
    Parameters *p = builder->parameters = builder->variant->parameters = POOL_NEW(pool, Parameters, 1);
    builder->variant->body_mass = POOL_NEW(pool, double, model->body_count);
    p->laws = POOL_NEW(pool, Law, model->material_count);
    p->spring_laws = POOL_NEW(pool, double, SPRING_LAW_SIZE *spring_law(model->material_count, SPRING_EDGE));
    p->damping = POOL_NEW(pool, Rayleigh, model->body_count + 1); // the last is for free obstacles
    p->body_turns = POOL_NEW(pool, bool, model->body_count + 1);
    p->mass = POOL_NEW(pool, double, t->rows);
    p->lumped_mass = POOL_NEW(pool, double, t->rows);
    bool consistent = is_consistent(builder->scene, CELL_TET4);
    for (const SolidBlock *block = t->blocks; block < t->blocks + t->block_count; block++)
        consistent |= is_consistent(builder->scene, block->type);
    if (consistent)
        p->mass_entries = POOL_NEW(pool, double, (size_t)t->ranks *LANES);
    p->tags = POOL_NEW(pool, uint32_t, t->rows);
    p->lasting_axes = POOL_NEW(pool, uint8_t, t->rows);
    if (scene_has_contact(builder->scene)) {
        p->row_stiffness = POOL_NEW(pool, double, t->rows);
        p->row_shear = POOL_NEW(pool, double, t->rows);
    }
    if (t->links.count)
        allocate_links(p, t, pool);
    p->u = POOL_NEW(pool, double, 3 * (size_t)t->rows);
    p->v = POOL_NEW(pool, double, 3 * (size_t)t->rows);
    for (int row = 0; row < t->rows; row++)
        p->tags[row] = p->lasting_axes[row] = t->node_of_row[row] < 0 ? TAG_AXES : 0;
}

static bool settle_time(VariantBuilder *builder) {
    const double most_steps = 1e12;
    Variant *variant = builder->variant;
    const SceneTime *time = &builder->scene->time;
    builder->parameters->spectrum = bound_spectrum(builder->model, builder->parameters);
    if (integrator_is_explicit(builder->scene->solver.integrator))
        variant->stable_dt = variant_stable_dt(variant);
    variant->dt = time->dt;
    variant->steps = time->steps;
    if (time->dt > 0)
        return true;
    if (variant->stable_dt == 0)
        return FAIL(builder->error, STATUS_BAD_INPUT, "%s: 'dt: auto' finds no stable step, since %s",
                    time->where,
                    builder->parameters->spectrum.frequency_square > 0
                        ? "forward_euler gains energy at any step without damping; add 'damping', or use "
                          "symplectic_euler"
                        : "nothing that is free to move has any stiffness; give dt");
    variant->dt = STABLE_SHARE * variant->stable_dt;
    if (time->duration == 0)
        return true;
    double steps = ceil(time->duration / variant->dt);
    if (steps > most_steps)
        return FAIL(builder->error, STATUS_BAD_INPUT,
                    "%s: the stable step is %g, so the run would take %g steps, and the limit is %g",
                    time->where, variant->dt, steps, most_steps);
    variant->steps = (int64_t)steps;
    variant->dt = time->duration / steps;
    return true;
}

static void add_curves(VariantBuilder *builder) {
    const Scene *scene = builder->scene;
    Parameters *p = builder->parameters;
    builder->ramp = (Curve){0, 2};
    LIST_PUSH(&p->curves, (CurvePoint){0, 0});
    LIST_PUSH(&p->curves, (CurvePoint){(double)builder->variant->steps * builder->variant->dt, 1});
    builder->used_curves = POOL_NEW(&builder->scratch, bool, scene->curve_count);
    p->scene_curves = POOL_NEW(&builder->variant->pool, Curve, scene->curve_count);
    for (int c = 0; c < scene->curve_count; c++) {
        const SceneCurve *curve = &scene->curves[c];
        p->scene_curves[c] = (Curve){(int)p->curves.count, curve->count + scene->spare_curve_points};
        for (int i = 0; i < p->scene_curves[c].count; i++) { // spare points repeat the last
            const double *point = curve->points[i < curve->count ? i : curve->count - 1];
            LIST_PUSH(&p->curves, (CurvePoint){point[0], point[1]});
        }
    }
}

// Sorts them by row, keeping their order within one.
static bool place_attachments(VariantBuilder *builder) {
    Parameters *p = builder->parameters;
    size_t count = builder->pending.count;
    if (count >= UINT32_MAX >> TAG_ATTACHMENT_SHIFT)
        return FAIL(builder->error, STATUS_BAD_INPUT,
                    "the scene has %zu loads and motions at nodes, which is too many", count);
    int rows = count ? builder->model->topology->rows : 0;
    uint32_t *next = POOL_NEW(&builder->scratch, uint32_t, rows + 1);
    p->attachments.items = NEW(Attachment, count);
    p->attachments.count = count;
    for (size_t i = 0; i < count; i++)
        next[builder->pending.items[i].row + 1]++;
    for (int row = 0; row < rows; row++) {
        p->tags[row] |= next[row + 1] ? (next[row] + 1) << TAG_ATTACHMENT_SHIFT : 0;
        next[row + 1] += next[row];
    }
    for (size_t i = 0; i < count; i++)
        p->attachments.items[next[builder->pending.items[i].row]++] = builder->pending.items[i].attachment;
    for (int row = 0; row < rows; row++)
        if (next[row])
            p->attachments.items[next[row] - 1].last = true;
    return true;
}

// A thousand times anything that a sound run could reach: crossing the scene in one step, or falling all run.
static double speed_limit(const VariantBuilder *builder) {
    const Variant *variant = builder->variant;
    double speed = norm(vec3_from(builder->scene->gravity)) * (double)variant->steps * variant->dt;
    for (int b = 0; b < builder->model->body_count; b++)
        speed += builder->model->bodies[b].diagonal / variant->dt +
                 norm(vec3_from(builder->scene->bodies[b].initial.velocity));
    for (size_t i = 0; i < 3 * (size_t)builder->model->topology->rows; i++)
        speed = real_max(fabs(builder->parameters->v[i]), speed);
    return real_min(1e3 * speed, 1e30);
}

// Times a squared frequency, it is the ratio of stiffness to mass in the matrix of a dynamic step.
static double stiffness_weight(const VariantBuilder *builder) {
    const Scene *scene = builder->scene;
    double h = builder->variant->dt / (is_second_order(scene->solver.integrator) ? 2 : 1), damping = 0;
    for (int b = 0; b < scene->body_count; b++)
        damping = real_max(builder->parameters->damping[b].stiffness, damping);
    return h * (h + damping);
}

static bool stiffness_outweighs_mass(const VariantBuilder *builder) {
    return builder->scene->solver.integrator == INTEGRATOR_STATIC ||
           stiffness_weight(builder) * builder->parameters->spectrum.typical_square > 400;
}

static bool only_drapes(const VariantBuilder *builder) {
    const Scene *scene = builder->scene;
    bool drapes = scene->obstacle_count && scene->solver.integrator != INTEGRATOR_STATIC;
    for (int b = 0; b < scene->body_count; b++)
        drapes &= builder->model->bodies[b].mesh.dimension < 3;
    return drapes;
}

// A multilevel iteration costs about two of Jacobi's. A sheet that drapes is in wrinkles and contacts, which
// the coarse levels know nothing of. They halve its iterations only from about 100 x 100 nodes on.
static bool wants_multilevel(const VariantBuilder *builder) {
    const Scene *scene = builder->scene;
    const Topology *t = builder->model->topology;
    if (!may_use_multilevel(scene) || scene->solver.cg.preconditioner == PRECONDITIONER_MULTILEVEL)
        return may_use_multilevel(scene);
    return stiffness_outweighs_mass(builder) &&
           (only_drapes(builder) ? t->rows >= 100 * 100 : t->slices >= 4);
}

// `preconditioner: jacobi` means the diagonal, but shells cannot do with that.
static bool wants_block_jacobi(const VariantBuilder *builder) {
    const Scene *scene = builder->scene;
    return !integrator_is_explicit(scene->solver.integrator) &&
           (builder->model->topology->shells.facet_count || builder->parameters->multilevel ||
            (may_use_multilevel(scene) && stiffness_outweighs_mass(builder) && only_drapes(builder)));
}

// Rounded entries make the matrix a little unsymmetric, which stalls CG on a slender body unless mass bounds
// the condition number. A matrix that fits in a cache has nothing to gain.
static bool wants_split_matrix(const VariantBuilder *builder) {
    const SceneSolver *solver = &builder->scene->solver;
    return solver->precision == PRECISION_F64 && !integrator_is_explicit(solver->integrator) &&
           solver->integrator != INTEGRATOR_STATIC && has_large_matrix(builder->model->topology) &&
           stiffness_weight(builder) * builder->parameters->spectrum.frequency_square < 4e6;
}

// The result of a solve that is cut short depends on its start, which has always been 0. The guess's products
// leave the couplings out, and cost more than a few slices get back.
static bool wants_guesses(const VariantBuilder *builder) {
    const SceneSolver *solver = &builder->scene->solver;
    const Topology *t = builder->model->topology;
    return !integrator_is_explicit(solver->integrator) && solver->cg.unconverged != UNCONVERGED_CONTINUE &&
           t->slices >= 8 && !t->fixed.count.couplings && !t->surface.vertex_count && !t->free_count;
}

// Damping by stiffness grows with it. Forward Euler's step is set by damping in any case.
static bool damping_limits(const VariantBuilder *builder) {
    return builder->parameters->damps_by_stiffness ||
           builder->scene->solver.integrator == INTEGRATOR_FORWARD_EULER;
}

// Only hyperelastic cells and shells can get much stiffer than they are at rest.
static double stable_square(const VariantBuilder *builder) {
    bool stiffens = builder->parameters->shells.sections != NULL;
    for (int material = 0; material < builder->model->material_count; material++)
        stiffens |= is_hyperelastic(builder->parameters->laws[material].model);
    double margin = real_max(builder->variant->stable_dt / builder->variant->dt, 1 / STABLE_SHARE);
    return builder->scene->time.splits && stiffens ? builder->parameters->spectrum.frequency_square * margin *
                                                         (damping_limits(builder) ? 1 : margin)
                                                   : 0;
}

static void add_settings(VariantBuilder *builder) {
    const Scene *scene = builder->scene;
    Parameters *p = builder->parameters;
    bool ramps = scene->solver.integrator == INTEGRATOR_STATIC && norm(vec3_from(scene->gravity)) > 0;
    p->settings = (Settings){{scene->gravity[0], scene->gravity[1], scene->gravity[2]},
                             builder_curve(builder, scene->gravity_curve, ramps),
                             builder->variant->dt,
                             speed_limit(builder),
                             stable_square(builder),
                             damping_limits(builder),
                             scene->solver.cg.tolerance,
                             scene->solver.cg.max_iterations,
                             (int)p->gauges.count,
                             scene->contact.pair_count,
                             (int)p->owned_parts.count,
                             scene->contact.ease,
                             builder->first_contact_gauge,
                             builder->contact_gauges};
    p->multilevel = wants_multilevel(builder);
    p->block_jacobi = wants_block_jacobi(builder);
    p->guesses = wants_guesses(builder);
    p->splits_matrix = wants_split_matrix(builder);
}

static bool build(VariantBuilder *builder) {
    int bodies = builder->model->body_count;
    allocate_tables(builder);
    for (int b = 0; b < bodies; b++) {
        add_laws(builder, b);
        if (!check_sets(builder, b) || !add_masses(builder, b) || !hold_axes(builder, b) ||
            !add_initial_state(builder, b))
            return false;
    }
    add_shells(builder);
    if (!add_tissue(builder) || !settle_time(builder))
        return false;
    add_curves(builder);
    add_active_curves(builder);
    for (int b = 0; b < bodies; b++) {
        add_cables(builder, b);
        if (!add_motions(builder, b) || !add_loads(builder, b))
            return false;
    }
    if (!add_obstacles(builder))
        return false;
    add_ties(builder);
    if (!add_body_pairs(builder) || !place_attachments(builder) || !add_columns(builder) ||
        !add_measures(builder))
        return false;
    ease_rigid_solids(builder);
    add_settings(builder);
    add_warnings(builder);
    return true;
}

Variant *variant_create(const Model *model, const Scene *scene, Error *error) {
    Variant *variant = NEW(Variant, 1);
    variant->scene = scene;
    VariantBuilder builder = {model, scene, variant, .error = error};
    bool built = build(&builder);
    pool_free(&builder.scratch);
    free(builder.pending.items);
    if (built)
        return variant;
    variant_free(variant);
    return NULL;
}

void variant_drop_extremes(Variant *variant) {
    variant->parameters->watched.count = 0;
}

void variant_free(Variant *variant) {
    if (!variant)
        return;
    Parameters *p = variant->parameters;
    void *lists[] = {p->attachments.items, p->loads.items,    p->faces.items,       p->motions.items,
                     p->curves.items,      p->gauges.items,   p->gauged_rows.items, p->obstacles.items,
                     p->measures.items,    p->releases.items, p->owned_parts.items, p->watched.items,
                     p->tied_columns.items};
    for (int i = 0; i < COUNT_OF(lists); i++)
        free(lists[i]);
    skeletons_free(p->own_skeletons);
    records_free(&p->settled);
    text_list_free(&variant->columns);
    text_list_free(&variant->warnings);
    pool_free(&variant->pool);
    free(variant);
}
