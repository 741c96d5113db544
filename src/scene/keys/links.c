#include "scene/keys/links.h"

#include "scene/build/parts.h"
#include "scene/checker.h"
#include "scene/keys/notation.h"
#include "scene/names.h"

#include <float.h>
#include <string.h>

static void rule_cable(Checker *checker, Value *cable) {
    Value *points = value_get_valid(cable, "points");
    if (points && points->count == 1 && !value_get(cable, "anchor"))
        COMPLAIN(checker, points, "a cable needs two points, or one and an 'anchor'");
}

// clang-format off
static const Type number = {NUMBER("a number", -DBL_MAX, DBL_MAX)};
static const Type positive = {NUMBER("a number above 0", 0, DBL_MAX), .open = true};
static const Type tension = {NUMBER("a number from 0 up, since a cable cannot push", 0, DBL_MAX)};
static const Type vector = {ITEMS("3 numbers [x, y, z]", number, 3, 3)};
static const Type points = {ITEMS("a list of [x, y, z]", vector, 1, SCENE_MAX_ENTRIES)};
static const Type curve_name = {.kind = TYPE_CURVE, .expected = "a curve's name"};
static const Key cable_keys[] = {
    {"anchor", &vector, OPTIONAL, ALWAYS, "A fixed place that the cable is pulled from. Without it, the first point is."},
    {"points", &points, REQUIRED, ALWAYS, "Places in the body that it slides through. It ends at the last."},
    {"force", &tension, ONE_OF, ALWAYS, "Its tension."},
    {"shorten", &number, ONE_OF, ALWAYS, "How much of it is drawn in. Less than 0 leaves slack."},
    {"curve", &curve_name, OPTIONAL, ALWAYS, "Scales that. Without it the drive is constant, or under `static` grows linearly."},
};
static const Type cable = {RECORD(cable_keys), .section = "cables", .rule = rule_cable};
const Type cables_type = {NAMED(cable)};

static const Type follower = {.kind = TYPE_TEXT, .expected = "BODY.SET or BODY"};
static const Type followed = {.kind = TYPE_TEXT, .expected = "BODY, BODY.SET or an obstacle's name"};
static const Key tie_keys[] = {
    {"from", &follower, REQUIRED, ALWAYS, "The nodes that follow. The tie's columns are the force on them."},
    {"to", &followed, REQUIRED, ALWAYS, "What they follow the nearest points of."},
    {"within", &positive, OPTIONAL, ALWAYS, "Leaves out the nodes that are further than this from a body."},
};
static const Type tie = {RECORD(tie_keys), .section = "ties"};
const Type ties_type = {NAMED(tie)};
// clang-format on

static Names names_of(const Value *entries) {
    Names names = {0};
    for (int i = 0; entries && i < entries->count; i++)
        names_put(&names, entries->items[i].name, &entries->items[i]);
    return names;
}

// A name may have dots of its own, so the longest one that fits is the body's.
static const Value *find_body(const Names *bodies, const char *text, Pool *pool) {
    char *name = pool_format(pool, "%s", text), *dot = NULL;
    while (!names_get(bodies, name) && (dot = strrchr(name, '.')))
        *dot = '\0';
    return names_get(bodies, name);
}

// Gives the end its body's number, or -1 less its obstacle's.
static bool link_end(Checker *checker, Value *end, const Names *bodies, const Names *obstacles) {
    const Value *body = find_body(bodies, end->text, checker->scratch.pool),
                *obstacle = obstacles ? names_get(obstacles, end->text) : NULL;
    if (body && obstacle)
        COMPLAIN(checker, end, "'%.80s' could mean a body or an obstacle; rename one of them", end->text);
    else if (body)
        end->number = (double)(body - body->parent->items);
    else if (obstacle)
        end->number = (double)(-1 - (obstacle - obstacle->parent->items));
    else
        COMPLAIN(checker, end, "'%.80s' names no body%s; expected %s", end->text,
                 obstacles ? " and no obstacle" : "", end->type->expected);
    return end->valid;
}

// NULL if the solver iterates its steps, or may.
static const char *solver_lack(const Value *solver, bool needs_implicit) {
    const Value *integrator = value_get_valid(solver, "integrator"),
                *newton = value_get_valid(solver, "newton");
    if (integrator && integrator_is_explicit((Integrator)integrator->number))
        return needs_implicit ? "an implicit integrator or static" : NULL;
    return newton && !newton->items && newton->number == NEWTON_LINEARIZED
               ? "Newton's method, and not 'linearized'"
               : NULL;
}

static void check_tie(Checker *checker, Value *entry, const Value *solver, const Names *bodies,
                      const Names *obstacles) {
    Value *from = value_get_valid(entry, "from"), *to = value_get_valid(entry, "to"),
          *within = value_get(entry, "within");
    if (!from || !to || !link_end(checker, from, bodies, NULL) || !link_end(checker, to, bodies, obstacles))
        return;
    bool to_free = to->number < 0 && value_get(names_get(obstacles, to->text), "free");
    if (to->number < 0 && within)
        COMPLAIN(checker, within,
                 "a tie to an obstacle takes the whole set, however far; select fewer nodes");
    else if (to->number == from->number && names_get(bodies, to->text))
        COMPLAIN(checker, to, "a tie within one body needs the set to follow, as in %.80s.SET", to->text);
    else if ((to->number >= 0 || to_free) && solver_lack(solver, true))
        COMPLAIN(checker, entry, "a tie %s needs %s", to_free ? "to a free obstacle" : "between bodies",
                 solver_lack(solver, true));
}

static void check_actuators(Checker *checker, const Value *body, const Value *solver) {
    const Value *cables = value_get_valid(body, "cables"), *loads = value_get_valid(body, "loads");
    for (int i = 0; cables && i < cables->count; i++) {
        bool by_length = value_get(&cables->items[i], "shorten");
        if (solver_lack(solver, by_length))
            COMPLAIN(checker, &cables->items[i], "a cable%s needs %s",
                     by_length ? " that is driven by 'shorten'" : "", solver_lack(solver, by_length));
    }
    for (int i = 0; loads && i < loads->count; i++)
        if (value_get(&loads->items[i], "volume") && solver_lack(solver, true))
            COMPLAIN(checker, &loads->items[i], "a volume load needs %s", solver_lack(solver, true));
}

void check_links(Checker *checker, Value *scene) {
    const Value *solver = value_get(scene, "solver"), *bodies = value_get(scene, "bodies"),
                *ties = value_get(scene, "ties");
    for (int i = 0; bodies && i < bodies->count; i++)
        check_actuators(checker, &bodies->items[i], solver);
    if (!ties || !bodies)
        return;
    Names body_names = names_of(bodies), obstacle_names = names_of(value_get(scene, "obstacles"));
    for (int i = 0; i < ties->count; i++)
        check_tie(checker, &ties->items[i], solver, &body_names, &obstacle_names);
    names_free(&body_names);
    names_free(&obstacle_names);
}

SceneCable build_cable(const Value *entry, Pool *pool) {
    const Value *list = value_get(entry, "points");
    double *places = POOL_NEW(pool, double, 3 * (size_t)list->count);
    flatten(list, places);
    bool by_force = value_get(entry, "force");
    SceneCable built = {.where = value_where(entry, pool),
                        .name = entry->name,
                        .point_count = list->count,
                        .points = (const double(*)[3])places,
                        .by_force = by_force,
                        .amount = value_number(entry, by_force ? "force" : "shorten"),
                        .curve = curve_of(entry, "curve")};
    built.anchored = copy_numbers(entry, "anchor", built.anchor);
    return built;
}

static const char *set_of_end(const Scene *scene, const Value *end) {
    if (end->number < 0)
        return NULL;
    const char *rest = end->text + strlen(scene->bodies[(int)end->number].name);
    return *rest ? rest + 1 : NULL;
}

static void support_on_obstacle(Scene *scene, const Value *entry, int obstacle) {
    const Value *from = value_get(entry, "from");
    SceneBody *body = &scene->bodies[(int)from->number];
    SceneSupport *supports = POOL_NEW(&scene->pool, SceneSupport, body->support_count + 1);
    memcpy(supports, body->supports, (size_t)body->support_count * sizeof *supports);
    supports[body->support_count++] =
        (SceneSupport){.where = value_where(entry, &scene->pool),
                       .name = entry->name,
                       .set = set_of_end(scene, from) ? set_of_end(scene, from) : "all",
                       .axes = 1 | 2 | 4,
                       .motion = scene->obstacles[obstacle].motion,
                       .until = HUGE_VAL,
                       .tied_to = scene->obstacles[obstacle].name};
    body->supports = supports;
}

void build_ties(Scene *scene, const Value *ties) {
    scene->ties = POOL_NEW(&scene->pool, SceneTie, ties ? ties->count : 0);
    for (int i = 0; ties && i < ties->count; i++) {
        const Value *entry = &ties->items[i], *from = value_get(entry, "from"), *to = value_get(entry, "to");
        if (to->number < 0 && !scene->obstacles[-1 - (int)to->number].free.given)
            support_on_obstacle(scene, entry, -1 - (int)to->number);
        else
            scene->ties[scene->tie_count++] = (SceneTie){value_where(entry, &scene->pool),
                                                         entry->name,
                                                         {(int)from->number, (int)to->number},
                                                         {set_of_end(scene, from), set_of_end(scene, to)},
                                                         value_number(entry, "within")};
    }
}
