#include "scene/keys/rules.h"

#include "scene/checker.h"
#include "scene/keys/links.h"
#include "scene/names.h"

#include <math.h>
#include <string.h>

double default_newton_tolerance(Precision precision) {
    return precision == PRECISION_F32 ? 1e-3 : 1e-6;
}

// Where bodies slide over each other's rims, or a cloth folds, half a step takes nearly as many as a whole.
int default_newton_iterations(const Value *scene) {
    return value_get(scene, "contact") ? 200 : 50;
}

void rule_solver(Checker *checker, Value *solver) {
    const Value *integrator = value_get_valid(solver, "integrator");
    Value *mass = value_get_valid(solver, "mass"), *newton = value_get_valid(solver, "newton");
    if (integrator && integrator_is_explicit((Integrator)integrator->number) && mass &&
        mass->number == MASS_CONSISTENT)
        COMPLAIN(checker, mass, "consistent mass needs an implicit integrator, and %s is explicit",
                 integrator->text);
    if (newton && newton->items && !value_get(newton, "tolerance"))
        value_fill(newton, "tolerance")->number =
            default_newton_tolerance((Precision)value_number(solver, "precision"));
}

void rule_curve(Checker *checker, Value *points) {
    for (int i = 1; points->valid && i < points->count; i++) {
        double before = points->items[i - 1].items[0].number, time = points->items[i].items[0].number;
        if (time <= before)
            COMPLAIN(checker, &points->items[i], "times must rise, but %.15g follows %.15g", time, before);
    }
}

void rule_cells(Checker *checker, Value *cells) {
    const Value *nodes = value_get(cells->parent, "nodes");
    if (!nodes)
        COMPLAIN(checker, cells, "cells need the mesh's 'nodes' beside them");
    for (int i = 0; nodes && nodes->count && i < cells->count; i++)
        for (int k = 0; k < cells->items[i].count; k++) {
            Value *node = &cells->items[i].items[k];
            if (node->valid && node->number >= nodes->count)
                COMPLAIN(checker, node, "expected a node from 0 to %d, found %.0f", nodes->count - 1,
                         node->number);
        }
}

void rule_mesh(Checker *checker, Value *mesh) {
    int cells = 0;
    for (int i = 0; i < mesh->count; i++)
        if (mesh->items[i].type && mesh->items[i].type->rule == rule_cells)
            cells += mesh->items[i].count;
    if (mesh->valid && value_get(mesh, "nodes") && !cells)
        COMPLAIN(checker, mesh, "'nodes' need cells: %s",
                 type_key(mesh->type, "tets") ? "lines, triangles, quads, tets, hexes, wedges or pyramids"
                                              : "triangles or quads");
}

void rule_corners(Checker *checker, Value *corners) {
    for (int axis = 0; corners->valid && axis < 3; axis++) {
        double low = corners->items[0].items[axis].number, high = corners->items[1].items[axis].number;
        if (low > high)
            COMPLAIN(checker, corners, "expected the least corner first, but %c goes from %g to %g",
                     "xyz"[axis], low, high);
    }
}

void rule_set(Checker *checker, Value *set) {
    Value *by = value_get_valid(set, "by");
    if (by && !value_get(set, "box") && !value_get(set, "sphere"))
        COMPLAIN(checker, by, "'by' is for a box or a sphere");
}

void rule_own_set(Checker *checker, Value *entry) {
    (void)checker;
    if (!value_get(entry, "set"))
        value_fill(entry, "set")->text = entry->name;
}

void rule_probes(Checker *checker, Value *probes) {
    Names seen = {0};
    for (int i = 0; i < probes->count; i++) {
        Value *probe = &probes->items[i];
        if (probe->valid && names_put(&seen, probe->text, probe))
            COMPLAIN(checker, probe, "'%.80s' is listed twice", probe->text);
    }
    names_free(&seen);
}

static void refuse_total_mass(Checker *checker, const Value *owner) {
    Value *mass = value_get_valid(value_get(owner, "material"), "mass");
    if (mass)
        COMPLAIN(checker, mass, "a total mass cannot go with regions; give each material a 'density'");
}

void rule_body(Checker *checker, Value *body) {
    const Value *regions = value_get(body, "regions");
    if (!regions || !regions->count)
        return;
    refuse_total_mass(checker, body);
    for (int i = 0; i < regions->count; i++)
        refuse_total_mass(checker, &regions->items[i]);
}

static const double STEP_SLACK = 1e-9;

double steps_to_cover(double duration, double dt) {
    double steps = duration / dt, nearest = rint(steps);
    return fmax(1, fabs(steps - nearest) <= STEP_SLACK * steps ? nearest : ceil(steps));
}

static void check_duration(Checker *checker, Value *duration, double dt) {
    double steps = steps_to_cover(duration->number, dt);
    if (steps > SCENE_MAX_STEPS)
        COMPLAIN(checker, duration, "this takes %.3g steps, and the limit is %g", steps, SCENE_MAX_STEPS);
    else if (steps * dt > duration->number * (1 + 2 * STEP_SLACK))
        checker_warn(checker, duration,
                     pool_format(checker->scratch.pool,
                                 "not a whole number of steps; the run takes %.0f, and ends at %.9g", steps,
                                 steps * dt));
}

static void check_time(Checker *checker, Value *time, const Value *integrator) {
    Value *dt = value_get(time, "dt"), *steps = value_get(time, "steps"),
          *duration = value_get(time, "duration");
    bool is_static = integrator && integrator->number == INTEGRATOR_STATIC;
    bool is_auto = dt && dt->valid && dt->text;
    int given = !!dt + !!steps + !!duration;
    if (is_auto && integrator && !integrator_is_explicit((Integrator)integrator->number))
        COMPLAIN(checker, dt, "auto is for explicit integrators; %s needs a number", integrator->text);
    if (given == 3)
        COMPLAIN(checker, time, "give only two of dt, steps and duration; --set time.KEY=null removes one");
    else if (is_static && steps && given == 1)
        value_fill(time, "duration")->number = 1;
    else if (is_static && given < 2)
        COMPLAIN(checker, time, "expected steps, the number of load increments");
    else if (given < 2 && (integrator || !steps))
        COMPLAIN(checker, time, "expected dt, with either steps or duration");
    else if (time->valid && dt && duration && !is_auto)
        check_duration(checker, duration, dt->number);
}

static void report_unknown_curve(Checker *checker, Value *name, const Value *curves) {
    Suggestion suggestion = {.word = name->text};
    for (int i = 0; curves && !checker_is_full(checker) && i < curves->count; i++)
        suggestion_offer(&suggestion, curves->items[i].name);
    if (suggestion.best)
        COMPLAIN(checker, name, "no curve '%.80s'; did you mean '%s'?", name->text, suggestion.best);
    else
        COMPLAIN(checker, name, "no curve '%.80s'; define it under 'curves'", name->text);
}

static void link_curves(Checker *checker, Value *value, const Value *curves, const Names *names) {
    for (int i = 0; i < value->count; i++)
        link_curves(checker, &value->items[i], curves, names);
    if (!value->valid || value->type->kind != TYPE_CURVE)
        return;
    const Value *curve = names_get(names, value->text);
    if (curve)
        value->number = (double)(curve - curve->parent->items);
    else
        report_unknown_curve(checker, value, curves);
}

// Enters BODY.NAME, which begins the history's columns, for each of a body's probes or supports.
static void name_columns(Names *owners, const Value *body, const char *key, Pool *pool) {
    const Value *entries = value_get_valid(body, key);
    for (int i = 0; entries && i < entries->count; i++) {
        const Value *entry = &entries->items[i];
        names_put(owners, pool_format(pool, "%s.%s", body->name, entry->name ? entry->name : entry->text),
                  entry);
    }
}

static void name_gauges(Checker *checker, Names *owners, const Value *entries) {
    for (int i = 0; entries && i < entries->count; i++) {
        const Value *owner = names_put(owners, entries->items[i].name, &entries->items[i]);
        if (owner)
            COMPLAIN(checker, &entries->items[i],
                     "its columns in history.csv would be named like those of %s; rename one of them",
                     value_key(owner, checker->scratch.pool));
    }
}

static void check_column_names(Checker *checker, const Value *bodies, const Value *obstacles,
                               const Value *pairs, const Value *ties) {
    Pool *pool = checker->scratch.pool;
    Names owners = {0};
    for (int i = 0; i < bodies->count; i++) {
        name_columns(&owners, &bodies->items[i], "probes", pool);
        name_columns(&owners, &bodies->items[i], "supports", pool);
    }
    name_gauges(checker, &owners, obstacles);
    name_gauges(checker, &owners, pairs);
    name_gauges(checker, &owners, ties);
    names_free(&owners);
}

static void check_linearized(Checker *checker, const Value *solver, const Value *obstacles,
                             const Value *contact) {
    Value *newton = value_get_valid(solver, "newton");
    const Value *integrator = value_get_valid(solver, "integrator");
    if (!newton || newton->items || newton->number != NEWTON_LINEARIZED || !integrator ||
        integrator_is_explicit((Integrator)integrator->number))
        return;
    if (integrator->number != INTEGRATOR_IMPLICIT_EULER)
        COMPLAIN(checker, newton, "linearized is for implicit_euler; %s needs Newton's method",
                 integrator->text);
    else if (obstacles && obstacles->count)
        COMPLAIN(checker, newton, "linearized cannot go with obstacles, since contact needs Newton's method");
    else if (contact)
        COMPLAIN(checker, newton, "linearized cannot go with contact, which needs Newton's method");
}

static void check_start(Checker *checker, const Value *start, const Value *bodies) {
    if (!start || start->number != START_LOADED || !bodies || !bodies->items)
        return;
    for (const Value *body = bodies->items; body < bodies->items + bodies->count; body++) {
        Value *positions = value_get(value_get(body, "initial"), "positions");
        if (positions)
            COMPLAIN(checker, positions,
                     "under 'start: loaded' a body starts as it is meshed; remove one of the two");
    }
}

void rule_scene(Checker *checker, Value *scene) {
    const Value *bodies = value_get(scene, "bodies"), *obstacles = value_get(scene, "obstacles");
    const Value *pairs = value_get(value_get(scene, "contact"), "pairs");
    if (bodies && (obstacles || pairs || value_get(scene, "ties")))
        check_column_names(checker, bodies, obstacles, pairs, value_get(scene, "ties"));
    check_linearized(checker, value_get(scene, "solver"), obstacles, value_get(scene, "contact"));
    Value *newton = value_get_valid(value_get(scene, "solver"), "newton");
    if (newton && newton->items && !value_get(newton, "max_iterations"))
        value_fill(newton, "max_iterations")->number = default_newton_iterations(scene);
    check_contact(checker, scene);
    check_links(checker, scene);
    check_start(checker, value_get_valid(scene, "start"), bodies);
    Value *time = value_get(scene, "time");
    if (time && time->items)
        check_time(checker, time, value_get_valid(value_get(scene, "solver"), "integrator"));
    const Value *curves = value_get(scene, "curves");
    if (curves && !curves->items)
        return;
    Names names = {0};
    for (int i = 0; curves && i < curves->count; i++)
        names_put(&names, curves->items[i].name, &curves->items[i]);
    link_curves(checker, scene, curves, &names);
    names_free(&names);
}
