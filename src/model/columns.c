// The history's columns, and the gauges that fill them.
#include "model/parameters.h"

static const char *const displacement[] = {"ux", "uy", "uz"};
static const char *const wrench[WRENCH_READINGS] = {"fx", "fy", "fz", "mx", "my", "mz"};

// Between a gauge and its columns. Explicit steps do not log a clamp's couple, so they cannot watch its
// moment.
static void watch_wrench(VariantBuilder *builder, bool of_clamp) {
    Parameters *p = builder->parameters;
    bool only_force = of_clamp && integrator_is_explicit(builder->scene->solver.integrator);
    for (int k = 0; k < (only_force ? 3 : WRENCH_READINGS); k++)
        LIST_PUSH(&p->watched, (WatchedColumn){(int)builder->variant->columns.count + k,
                                               ((int)p->gauges.count - 1) * GAUGE_READINGS + k});
}

static void list_held_rows(VariantBuilder *builder) {
    Parameters *p = builder->parameters;
    for (size_t g = 0; g < p->gauges.count; g++) {
        const Gauge *gauge = &p->gauges.items[g];
        if (gauge->kind != GAUGE_SUPPORT)
            continue;
        if (!p->held.places)
            p->held.places = POOL_NEW(&builder->variant->pool, int, builder->model->topology->rows);
        for (int i = 0; i < gauge->count; i++) {
            int *place = &p->held.places[p->gauged_rows.items[gauge->first + i]];
            *place = *place ? *place : ++p->held.count;
        }
    }
}

static Vec3 mean_offset(const ModelBody *body, const MeshSet *set) {
    double sums[3] = {0};
    for (int i = 0; i < set->node_count; i++)
        for (int k = 0; k < 3; k++)
            sums[k] += meshed_offset(body, set->nodes[i], k);
    return scale(1.0 / set->node_count, vec3_from(sums));
}

// Without a support it is a probe.
static bool add_gauge(VariantBuilder *builder, int b, const char *where, const char *set_name,
                      const char *name, const SceneSupport *support) {
    unsigned axes = support ? support->axes : 0;
    bool is_tie = support && support->tied_to;
    Parameters *p = builder->parameters;
    const ModelBody *body = &builder->model->bodies[b];
    MeshSet set;
    if (!builder_set(builder, b, where, set_name, &set))
        return false;
    Vec3 origin = axes ? vec3_from(builder->model->topology->origins[b]) : mean_offset(body, &set);
    LIST_PUSH(&p->gauges, (Gauge){axes ? GAUGE_SUPPORT : GAUGE_PROBE,
                                  (int)p->gauged_rows.count,
                                  set.node_count,
                                  axes,
                                  !p->body_turns[b],
                                  {origin.x, origin.y, origin.z}});
    for (int i = 0; i < set.node_count; i++)
        LIST_PUSH(&p->gauged_rows, body_row(builder->model, body, set.nodes[i]));
    if (support)
        watch_wrench(builder, support->clamp);
    for (int k = 0; k < (axes ? COUNT_OF(wrench) : COUNT_OF(displacement)); k++)
        text_list_add(&builder->variant->columns, "%s%s%s.%s", is_tie ? "" : body->name, is_tie ? "" : ".",
                      name, axes ? wrench[k] : displacement[k]);
    return true;
}

static void add_obstacle_gauge(VariantBuilder *builder, int index) {
    const char *name = builder->scene->obstacles[index].name;
    LIST_PUSH(&builder->parameters->gauges, (Gauge){GAUGE_OBSTACLE, .first = index});
    watch_wrench(builder, false);
    for (int k = 0; k < COUNT_OF(wrench); k++)
        text_list_add(&builder->variant->columns, "%s.%s", name, wrench[k]);
    for (int k = 0; k < COUNT_OF(displacement); k++)
        text_list_add(&builder->variant->columns, "%s.%s", name, displacement[k]);
    for (int k = 0; k < 3 && builder->scene->obstacles[index].free.given; k++)
        text_list_add(&builder->variant->columns, "%s.r%c", name, "xyz"[k]);
}

static void add_pair_gauge(VariantBuilder *builder, const ScenePair *pair) {
    LIST_PUSH(&builder->parameters->gauges,
              (Gauge){GAUGE_PAIR, .first = pair->bodies[0], .count = pair->bodies[1]});
    watch_wrench(builder, false);
    for (int k = 0; k < GAUGE_READINGS; k++)
        text_list_add(&builder->variant->columns, "%s.%s", pair->name,
                      k < WRENCH_READINGS ? wrench[k] : "area");
}

static void add_contact_gauges(VariantBuilder *builder) {
    const Scene *scene = builder->scene;
    Parameters *p = builder->parameters;
    builder->first_contact_gauge = (int)p->gauges.count;
    for (int i = 0; i < scene->obstacle_count; i++)
        add_obstacle_gauge(builder, i);
    for (int i = 0; i < scene->contact.pair_count; i++)
        if (!scene->contact.pairs[i].ignored)
            add_pair_gauge(builder, &scene->contact.pairs[i]);
    builder->contact_gauges = (int)p->gauges.count - builder->first_contact_gauge;
}

static void add_actuator_gauges(VariantBuilder *builder, const SceneBody *body, int *link) {
    for (int i = 0; i < body->cable_count + body->load_count; i++) {
        bool is_cable = i < body->cable_count;
        if (!is_cable && body->loads[i - body->cable_count].kind != LOAD_VOLUME)
            continue;
        const char *name = is_cable ? body->cables[i].name : body->loads[i - body->cable_count].name;
        LIST_PUSH(&builder->parameters->gauges, (Gauge){GAUGE_ACTUATOR, .first = (*link)++});
        text_list_add(&builder->variant->columns, "%s.%s.%s", body->name, name,
                      is_cable ? "length" : "pressure");
        text_list_add(&builder->variant->columns, "%s.%s.%s", body->name, name,
                      is_cable ? "tension" : "volume");
    }
}

static int force_column(VariantBuilder *builder, const char *name) {
    return text_list_find(&builder->variant->columns,
                          pool_format(&builder->scratch, "%s.%s", name, wrench[0]));
}

static void count_in_obstacle(VariantBuilder *builder, const char *tie, const char *obstacle) {
    LIST_PUSH(&builder->parameters->tied_columns,
              (TiedColumns){force_column(builder, tie), force_column(builder, obstacle)});
}

// The scene has checked its own names, but not those that a mesh file gives.
static bool add_tie_gauge(VariantBuilder *builder, const PlacedTie *tie) {
    const double *origin = builder->model->topology->origins[tie->bodies[0]];
    if (force_column(builder, tie->name) >= 0)
        return FAIL(
            builder->error, STATUS_BAD_INPUT,
            "%s: the history has columns named like those of the tie '%s' already; rename one of them",
            builder->scene->bodies[tie->bodies[0]].mesh_where, tie->name);
    LIST_PUSH(&builder->parameters->gauges,
              (Gauge){GAUGE_TIE, tie->first, tie->end - tie->first,
                      .at_rest = !builder->parameters->body_turns[tie->bodies[0]],
                      .origin = {origin[0], origin[1], origin[2]}});
    watch_wrench(builder, false);
    for (int k = 0; k < COUNT_OF(wrench); k++)
        text_list_add(&builder->variant->columns, "%s.%s", tie->name, wrench[k]);
    if (tie->bodies[1] < 0)
        count_in_obstacle(builder, tie->name, builder->scene->obstacles[-1 - tie->bodies[1]].name);
    return true;
}

static bool add_link_columns(VariantBuilder *builder) {
    const Scene *scene = builder->scene;
    const Links *links = &builder->model->topology->links;
    for (int b = 0, link = 0; b < scene->body_count; b++) {
        add_actuator_gauges(builder, &scene->bodies[b], &link);
        for (int i = 0; i < scene->bodies[b].support_count && scene->obstacle_count; i++) {
            const SceneSupport *support = &scene->bodies[b].supports[i];
            if (support->tied_to)
                count_in_obstacle(builder, support->name, support->tied_to);
        }
    }
    for (int i = 0; i < links->tie_count; i++)
        if (!add_tie_gauge(builder, &links->ties[i]))
            return false;
    return true;
}

bool add_columns(VariantBuilder *builder) {
    static const char *const names[FIXED_COLUMNS] = {"step",          "time",       "kinetic",      "elastic",
                                                     "external_work", "dissipated", "cg_iterations"};
    const Scene *scene = builder->scene;
    for (int k = 0; k < FIXED_COLUMNS; k++)
        text_list_add(&builder->variant->columns, "%s", names[k]);
    for (int b = 0; b < scene->body_count; b++)
        for (int i = 0; i < scene->bodies[b].probe_count; i++) {
            const SceneProbe *probe = &scene->bodies[b].probes[i];
            if (!add_gauge(builder, b, probe->where, probe->set, probe->set, NULL))
                return false;
        }
    for (int b = 0; b < scene->body_count; b++)
        for (int i = 0; i < scene->bodies[b].support_count; i++) {
            const SceneSupport *support = &scene->bodies[b].supports[i];
            if (!add_gauge(builder, b, support->where, support->set, support->name, support))
                return false;
        }
    add_contact_gauges(builder);
    if (integrator_is_explicit(scene->solver.integrator))
        list_held_rows(builder);
    return add_link_columns(builder);
}
