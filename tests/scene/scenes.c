#include "scenes.h"

#include <stdlib.h>

const char SMALL_SCENE[] = "time: {dt: 0.01, steps: 20}\n"
                           "bodies:\n"
                           "  beam:\n"
                           "    mesh: {file: beam.msh}\n"
                           "    material: {model: linear, young: 1.0e+6, poisson: 0.45, density: 1000}\n";

const char FULL_SCENE[] =
    "sinew: 1\n"
    "title: 'Foie gras: \"poked\" à 5 %'\n"
    "gravity: [0, -9.81, 0.30000000000000004]\n"
    "gravity_curve: press\n"
    "time: {dt: 0.1, duration: 0.3}\n"
    "solver: {integrator: newmark, precision: f32, mass: consistent, newton: {max_iterations: 7},\n"
    "         cg: {tolerance: 0, max_iterations: 1e2, preconditioner: multilevel, unconverged: continue}}\n"
    "curves: {\"no\": [[0, 1]], press: [[0, 0], [1, 1], [2, -1e-7]]}\n"
    "bodies:\n"
    "  liver:\n"
    "    mesh: {file: my liver.msh, order: 2, scale: 0.001, rotate: {axis: [1, 0, 0], degrees: 90}}\n"
    "    material: {model: corotational, rotation: qr, young: 5e3, poisson: 0.45, density: 1060}\n"
    "    regions:\n"
    "      tumour: {material: {model: mooney_rivlin, c10: 1, c01: 2, bulk: 3, density: 1100}}\n"
    "    damping: {mass: 0.1, stiffness: 0.01}\n"
    "    initial: {velocity: [1, 2, 3], angular_velocity: [4, 5, 6], positions: start.npy}\n"
    "    sets:\n"
    "      '007': {box: [[0, 1, 2], [3, 4, 5]]}\n"
    "      ball: {sphere: {center: [1, 2, 3], radius: 4}}\n"
    "      tip: {nearest: [0.2, 0, 0]}\n"
    "      skin: {nearest_boundary: [0, 7, 0]}\n"
    "      'null': {nodes: [5, 3]}\n"
    "    supports:\n"
    "      base:\n"
    "      grip: {set: ball, fix: zx, move: [1, 0, 2], curve: press}\n"
    "      twist: {fix: y, rotate: {axis: [0, 0, 2], center: [1, 1, 1], degrees: 30}}\n"
    "    loads:\n"
    "      poke: {set: tip, force: [0, 0, -0.2], curve: \"no\"}\n"
    "      drag: {traction: [3, 0, 0]}\n"
    "      air: {pressure: -5}\n"
    "    probes: [tip, 'null']\n"
    "  left.rope:\n"
    "    mesh: {nodes: [[0, 0, 0], [1, 0, 0], [2, 0, 9]], lines: [[0, 1], [1, 2]], scale: [1, 2, 3]}\n"
    "    material: {model: springs, stiffness: 50, mass: 2}\n"
    "    masses: {all: 0.5}\n"
    "  cube:\n"
    "    mesh: {box: {size: [1, 2, 3], cells: [4, 5, 6], element: hex8}, translate: [7, 8, 9]}\n"
    "    material: {model: neo_hookean, c10: 4, bulk: 5}\n"
    "  cloth:\n"
    "    mesh: {sheet: {size: [1, 2], cells: [3, 4]}}\n"
    "    material: {model: springs, stiffness: 9, damping: 1, shear: 0, bend: 2, rest_scale: 0.5}\n"
    "output: {every: 10, fields: [velocity, von_mises]}\n";

static LIST(void *) loaded;

void scenes_end(void) {
    for (size_t i = 0; i < loaded.count; i++)
        scene_free(loaded.items[i]);
    free(loaded.items);
    temp_folder_leave();
}

static Scene *try_load(const char *path, const char *const *overrides, Error *error) {
    int count = 0;
    while (overrides && overrides[count])
        count++;
    Scene *scene = scene_load(path, overrides, count, error);
    LIST_PUSH(&loaded, scene);
    return scene;
}

Scene *load_file(const char *path, const char *const *overrides) {
    Error error;
    Scene *scene = try_load(path, overrides, &error);
    cr_assert(scene, "%s", error.message);
    return scene;
}

Scene *load(const char *text, const char *const *overrides) {
    return load_file(temp_write("a.yaml", text), overrides);
}

const char *refusal(const char *text, const char *const *overrides) {
    Error error;
    cr_assert_null(try_load(temp_write("a.yaml", text), overrides, &error), "accepted %s: %.500s",
                   overrides ? *overrides : "", text);
    cr_expect_eq(error.status, STATUS_BAD_INPUT);
    return pool_format(&test_pool, "%s", error.message);
}

const char *small_with(const char *old, const char *new) {
    const char *at = strstr(SMALL_SCENE, old);
    cr_assert(at);
    return pool_format(&test_pool, "%.*s%s%s", (int)(at - SMALL_SCENE), SMALL_SCENE, new, at + strlen(old));
}

const char *differences(const Scene *first, const Scene *second) {
    SceneChanges changes = scene_changes(first, second);
    const char *text = "";
    for (const SceneChange *change = changes.items; change && change < changes.items + changes.count;
         change++)
        text = pool_format(&test_pool, "%s%s: %s -> %s\n", text, change->key, change->first, change->second);
    pool_free(&changes.pool);
    return text;
}

void expect_only(const char *message, const char *part) {
    EXPECT_CONTAINS(message, part);
    cr_expect_null(strchr(message, '\n'), "more than one error: %s", message);
}
