// From the shells' materials to the tables of kernels/shells, and to the bounds on their stiffness.
#include "model/parameters.h"
#include "model/shells/leans.h"
#include "physics/elements/hinge.h"

#include <stdlib.h>

static Vec3 rest_arm(const Topology *t, int from, int to) {
    const double *a = t->rest + from, *b = t->rest + to;
    size_t rows = (size_t)t->rows;
    return vec3(b[0] - a[0], b[rows] - a[rows], b[2 * rows] - a[2 * rows]);
}

FacetShape facet_at_rest(const Topology *t, const Facet *facet) {
    return facet_shape(rest_arm(t, facet->rows[0], facet->rows[1]),
                       rest_arm(t, facet->rows[0], facet->rows[2]));
}

// Of the section's area, for each length of its width.
static double second_moment(const Section *section) {
    return section->bending * section->thickness * section->thickness * section->thickness / 12;
}

static double plate_stiffness(const Section *section) {
    return second_moment(section) * rest_moduli(section).x.x;
}

// Row k is the bend for a unit lean at side k, which is a curvature of 2 / height across that side. A side
// without a hinge leans as it likes, and so takes from the others all that it can.
static Mat3 bends_by_lean(const Bending *bending, int facet, const FacetShape *shape,
                          const Section *section) {
    Vec3 rows[3];
    for (int k = 0; k < 3; k++) {
        Vec3 g = corner_slope(shape, k);
        rows[k] = scale(2 * sqrt(shape->area * second_moment(section)) / norm(g),
                        apply(moduli_root(section), vec3(g.x * g.x, g.y * g.y, 2 * g.x * g.y)));
    }
    for (int k = 0; k < 3; k++) {
        if (acting_hinge(bending, 3 * facet + k) != NO_HINGE)
            continue;
        Vec3 loose = normalized(rows[k]);
        for (int other = 0; other < 3; other++)
            rows[other] = add_scaled(rows[other], -dot(rows[other], loose), loose);
    }
    return mat3(rows[0], rows[1], rows[2]);
}

// At a seam both facets bear the same moment, so the softer one takes more of the angle.
static double share_in_lean(const Lean *lean, int hinge, const Section *sections, int material) {
    double share = 0;
    for (int k = 0; k < lean->count; k++)
        share += lean->hinges[k] == hinge ? lean->shares[k] : 0;
    if (lean->seam == NO_SEAM || share == 0)
        return share;
    double ratio = plate_stiffness(&sections[material]) / plate_stiffness(&sections[lean->seam]);
    return 1 / (share + (1 - share) * ratio) * share;
}

static void weigh_uses(const Topology *t, const Section *sections, const Bending *bending, int index,
                       double *weights) {
    const Facet *facet = &t->shells.facets[index];
    FacetShape shape = facet_at_rest(t, facet);
    Mat3 by_lean = bends_by_lean(bending, index, &shape, &sections[facet->material]);
    Lean leans[3];
    for (int k = 0; k < 3; k++)
        leans[k] = side_lean(bending, 3 * index + k);
    for (int use = facet->first_use; use < facet->first_use + facet->use_count; use++) {
        double shares[3];
        for (int k = 0; k < 3; k++)
            shares[k] = share_in_lean(&leans[k], t->shells.uses[use].hinge, sections, facet->material);
        Vec3 weight = apply_transposed(by_lean, vec3_from(shares));
        for (int k = 0; k < 3; k++)
            weights[3 * (size_t)use + k] = component(weight, k);
    }
}

double *weigh_hinges(const Topology *t, const Section *sections, const bool *let_go, Pool *pool) {
    double *weights = POOL_NEW(pool, double, 3 * (size_t)t->shells.use_count);
    for (int index = 0; index < t->shells.facet_count; index++)
        if (t->shells.facets[index].use_count)
            weigh_uses(t, sections, &(Bending){&t->shells, let_go}, index, weights);
    return weights;
}

// By Cauchy-Schwarz, as model/stability.c does for a solid cell.
static void bound_bending(const Topology *t, const double *weights, const Facet *facet, double *bounds) {
    Mat3 by_member[STENCIL_ROOM] = {0};
    for (int index = facet->first_use; index < facet->first_use + facet->use_count; index++) {
        const HingeUse *use = &t->shells.uses[index];
        const Hinge *hinge = &t->shells.hinges[use->hinge];
        const int *rows = hinge->rows;
        HingeShape shape = {widened(rest_arm(t, rows[0], rows[1])), widened(rest_arm(t, rows[0], rows[2])),
                            widened(rest_arm(t, rows[0], rows[3]))};
        HingeSlopes slopes = hinge_slopes(shape, hinge->clamp != NO_CLAMP);
        for (int corner = 0; corner < 4; corner++)
            by_member[use->members[corner]] =
                add_outer(by_member[use->members[corner]], vec3_from(weights + 3 * (size_t)index),
                          hinge_slope(&slopes, corner));
    }
    double sum = 0;
    for (int k = 0; k < facet->member_count; k++)
        sum += sqrt(contract(by_member[k], by_member[k]));
    for (int k = 0; k < facet->member_count; k++)
        bounds[t->shells.members[facet->first_member + k]] +=
            sum * sqrt(contract(by_member[k], by_member[k]));
}

static void raise_bending_bounds(const Topology *t, ShellTables *tables, const double *weights) {
    double *bounds = NEW(double, t->rows);
    for (const Facet *facet = t->shells.facets; facet < t->shells.facets + t->shells.facet_count; facet++)
        if (facet->use_count)
            bound_bending(t, weights, facet, bounds);
    for (int row = 0; row < t->rows; row++)
        tables->bending_bounds[row] = real_max(bounds[row], tables->bending_bounds[row]);
    free(bounds);
}

// By support.
static const bool *let_go_by(const Scene *scene, double time, Pool *pool) {
    LIST(bool) let_go = {0};
    for (const SceneBody *body = scene->bodies; body < scene->bodies + scene->body_count; body++)
        for (int k = 0; k < body->support_count; k++)
            LIST_PUSH(&let_go, body->supports[k].until <= time);
    return pool_adopt(pool, let_go.items);
}

// A run has one stable step, which must hold after each clamp has let go too.
static void bound_releases(const Topology *t, ShellTables *tables, const Scene *scene) {
    for (const SceneBody *body = scene->bodies; body < scene->bodies + scene->body_count; body++)
        for (const SceneSupport *at = body->supports; at < body->supports + body->support_count; at++) {
            if (!at->clamp || isinf(at->until))
                continue;
            Pool pool = {0};
            raise_bending_bounds(
                t, tables, weigh_hinges(t, tables->sections, let_go_by(scene, at->until, &pool), &pool));
            pool_free(&pool);
        }
}

static void bound_stretching(const Topology *t, ShellTables *tables, const Facet *facet) {
    FacetShape shape = facet_at_rest(t, facet);
    const Section *section = &tables->sections[facet->material];
    Vec3 bounds = stretching_bounds(&shape, shape.axes, rest_moduli(section), vec3_zero());
    for (int a = 0; a < 3; a++)
        tables->stretching_bounds[facet->rows[a]] += shape.area * section->thickness * component(bounds, a);
}

static void add_sections(VariantBuilder *builder) {
    Parameters *p = builder->parameters;
    for (int b = 0; b < builder->model->body_count; b++)
        for (int region = 0; region < builder->model->bodies[b].material_count; region++) {
            const SceneMaterial *material = body_material(&builder->scene->bodies[b], region);
            int index = builder->model->bodies[b].first_material + region;
            if (material_is_shell(material))
                p->shells.sections[index] =
                    section_of(&p->laws[index], material->thickness, material->bending);
        }
}

void add_shells(VariantBuilder *builder) {
    const Topology *t = builder->model->topology;
    ShellTables *tables = &builder->parameters->shells;
    Pool *pool = &builder->variant->pool;
    if (!t->shells.facet_count)
        return;
    tables->sections = POOL_NEW(pool, Section, builder->model->material_count);
    tables->bending_bounds = POOL_NEW(pool, double, t->rows);
    tables->stretching_bounds = POOL_NEW(pool, double, t->rows);
    add_sections(builder);
    tables->weights = weigh_hinges(t, tables->sections, NULL, pool);
    raise_bending_bounds(t, tables, tables->weights);
    bound_releases(t, tables, builder->scene);
    for (const Facet *facet = t->shells.facets; facet < t->shells.facets + t->shells.facet_count; facet++)
        bound_stretching(t, tables, facet);
}
