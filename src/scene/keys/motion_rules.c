// The checks of how supports and obstacles move.
#include "scene/checker.h"
#include "scene/keys/rules.h"

void rule_path(Checker *checker, Value *poses) {
    for (int i = 1; poses->valid && i < poses->count; i++) {
        Value *time = value_get(&poses->items[i], "time");
        double before = value_number(&poses->items[i - 1], "time");
        if (time->number <= before)
            COMPLAIN(checker, time, "times must rise, but %.15g follows %.15g", time->number, before);
    }
}

static const char *scaled_key(const Value *entry) {
    return value_get(entry, "move") ? "move" : value_get(entry, "rotate") ? "rotate" : NULL;
}

static void check_motion(Checker *checker, Value *entry) {
    Value *curve = value_get_valid(entry, "curve"), *path = value_get_valid(entry, "path");
    if (curve && !scaled_key(entry))
        COMPLAIN(checker, curve, "a curve needs a 'move' or a 'rotate' to scale");
    if (path && scaled_key(entry))
        COMPLAIN(checker, path, "cannot go with '%s'; make that a pose of the path", scaled_key(entry));
}

void rule_support(Checker *checker, Value *support) {
    rule_own_set(checker, support);
    check_motion(checker, support);
}

static void check_speed(Checker *checker, const Value *freedom, const char *speed_key, const char *axes_key) {
    Value *speed = value_get(freedom, speed_key);
    for (int k = 0; k < 3; k++)
        if (speed->items[k].number != 0 && !((unsigned)value_number(freedom, axes_key) >> k & 1))
            COMPLAIN(checker, speed, "has a part along %c, which '%s' leaves out", "xyz"[k], axes_key);
}

static void check_freedom(Checker *checker, const Value *obstacle, Value *freedom) {
    bool is_plane = value_get(obstacle, "plane");
    const char *motion = value_get(obstacle, "path") ? "path" : scaled_key(obstacle);
    if (!value_get(freedom, "turns")) {
        Value *turns = value_fill(freedom, "turns");
        turns->number = is_plane ? 0 : 7;
        turns->text = is_plane ? "none" : "xyz";
    }
    if (motion)
        COMPLAIN(checker, freedom, "cannot go with '%s', which prescribes the motion; drive it by 'force'",
                 motion);
    if (is_plane && (value_get(freedom, "density") || value_number(freedom, "turns") != 0))
        COMPLAIN(checker, freedom, "a plane has no end, so it needs a 'mass' and cannot turn; or use a box");
    if (value_get(freedom, "curve") && !value_get(freedom, "force"))
        COMPLAIN(checker, value_get(freedom, "curve"), "a curve needs a 'force' to scale");
    check_speed(checker, freedom, "velocity", "axes");
    check_speed(checker, freedom, "angular_velocity", "turns");
}

void rule_obstacle(Checker *checker, Value *obstacle) {
    Value *thickness = value_get_valid(obstacle, "thickness"), *freedom = value_get_valid(obstacle, "free");
    check_motion(checker, obstacle);
    if (thickness && !value_get(obstacle, "mesh"))
        COMPLAIN(checker, thickness, "only a 'mesh' can have a thickness");
    if (freedom)
        check_freedom(checker, obstacle, freedom);
}
