#include "scene/build/parts.h"
#include "scene/keys/links.h"
#include "scene/keys/rules.h"

static SceneCurve build_curve(const Value *curve, Pool *pool) {
    if (curve->type->kind != TYPE_LIST)
        return (SceneCurve){.name = curve->name};
    double *points = POOL_NEW(pool, double, 2 * curve->count);
    flatten(curve, points);
    return (SceneCurve){curve->name, curve->count, (const double(*)[2])points, false};
}

static SceneSolver build_solver(const Value *scene, bool has_contact) {
    const Value *settings = value_get(scene, "solver"), *cg = value_get(settings, "cg"),
                *newton = value_get(settings, "newton");
    SceneSolver solver = {
        .integrator = (Integrator)value_number(settings, "integrator"),
        .precision = (Precision)value_number(settings, "precision"),
        .mass = (MassMatrix)value_number(settings, "mass"),
        .spectral_radius = value_number(settings, "spectral_radius"),
        .cg = {value_number(cg, "tolerance"), (int)value_number(cg, "max_iterations"),
               (Preconditioner)value_number(cg, "preconditioner"),
               (Unconverged)value_number(cg, "unconverged")},
    };
    bool asked = newton->type->kind == TYPE_RECORD;
    solver.newton.iterate = !integrator_is_explicit(solver.integrator) &&
                            (asked || has_contact || solver.integrator != INTEGRATOR_IMPLICIT_EULER);
    solver.newton.linearized = !asked && newton->number == NEWTON_LINEARIZED;
    solver.newton.tolerance =
        asked ? value_number(newton, "tolerance") : default_newton_tolerance(solver.precision);
    solver.newton.max_iterations =
        asked ? (int)value_number(newton, "max_iterations") : default_newton_iterations(scene);
    return solver;
}

static SceneTime build_time(const Value *span, Pool *pool) {
    SceneTime time = {value_where(span, pool), value_number(span, "dt"), value_number(span, "duration"),
                      .steps = (int64_t)value_number(span, "steps")};
    time.divides_duration = time.dt == 0 && time.duration > 0;
    time.splits = value_get(span, "dt") && time.dt == 0;
    if (!value_get(span, "dt"))
        time.dt = time.duration / (double)time.steps;
    else if (time.dt > 0 && !time.steps)
        time.steps = (int64_t)steps_to_cover(time.duration, time.dt);
    return time;
}

static SceneOutput build_output(const Value *settings) {
    SceneOutput output = {(int64_t)value_number(settings, "every"),
                          (int64_t)value_number(settings, "history_every"),
                          {[FIELD_POSITIONS] = true}};
    const Value *fields = value_get(settings, "fields");
    for (int i = 0; i < fields->count; i++)
        output.fields[(int)fields->items[i].number] = true;
    return output;
}

void scene_build(Scene *scene) {
    const Value *root = scene->resolved;
    Pool *pool = &scene->pool;
    const char *title = value_text(root, "title");
    scene->title = title ? title : "";
    copy_numbers(root, "gravity", scene->gravity);
    scene->gravity_curve = curve_of(root, "gravity_curve");
    scene->start = (StartState)value_number(root, "start");
    scene->time = build_time(value_get(root, "time"), pool);
    BUILD_EACH(scene->obstacles, scene->obstacle_count, value_get(root, "obstacles"), build_obstacle, pool);
    scene->contact = build_contact(value_get(root, "contact"), pool);
    scene->solver = build_solver(root, scene_has_contact(scene));
    scene->output = build_output(value_get(root, "output"));
    BUILD_EACH(scene->curves, scene->curve_count, value_get(root, "curves"), build_curve, pool);
    BUILD_EACH(scene->bodies, scene->body_count, value_get(root, "bodies"), build_body, pool);
    build_ties(scene, value_get(root, "ties"));
}
