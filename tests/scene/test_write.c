#include "scenes.h"

#include <sys/stat.h>
#include <unistd.h>

SCENE_SUITE(write);

static const char *yaml_of(const Scene *scene, const char *folder) {
    Error error;
    char *text = scene_to_yaml(scene, folder, &error);
    cr_assert(text, "%s", error.message);
    return pool_adopt(&test_pool, text);
}

Test(write, gives_the_same_scene_from_another_folder) {
    cr_assert_eq(mkdir("run", 0700), 0);
    const Scene *scenes[] = {
        load(FULL_SCENE, NULL), load(SMALL_SCENE, SETS("solver.integrator=static", "time={steps: 3}")),
        load(SMALL_SCENE, SETS("solver.integrator=rk4", "time.dt=auto", "curves={}", "title=\"a\\n\\tb\""))};
    for (int i = 0; i < COUNT_OF(scenes); i++) {
        const char *text = yaml_of(scenes[i], "run");
        const Scene *again = load_file(temp_write("run/scene.yaml", text), NULL);
        cr_expect_str_empty(differences(scenes[i], again));
        cr_expect_str_eq(yaml_of(again, "run/"), text);
        cr_expect(again->time.dt == scenes[i]->time.dt && again->gravity[2] == scenes[i]->gravity[2]);
    }
}

Test(write, keeps_text_as_text_and_numbers_as_numbers) {
    const char *text = yaml_of(load(FULL_SCENE, NULL), ".");
    for (const char *const *part = SETS("\"no\": [[0, 1]]", "\"007\":", "\"null\":", "fix: \"y\"", "-1.0e-07",
                                        "shear: 50", "newton: {tolerance: 0.001,", "à 5 %");
         *part; part++)
        EXPECT_CONTAINS(text, *part);
}

Test(write, makes_paths_that_hold_through_links_and_folders_yet_to_come) {
    cr_assert(mkdir("a", 0700) == 0 && mkdir("a/b", 0700) == 0 && symlink("a/b", "link") == 0);
    const Scene *scene = load(SMALL_SCENE, NULL);
    EXPECT_CONTAINS(yaml_of(scene, "."), "file: \"beam.msh\"");
    EXPECT_CONTAINS(yaml_of(scene, "link"), "file: \"../../beam.msh\"");
    EXPECT_CONTAINS(yaml_of(scene, "link/new/./gone/../00001"), "file: \"../../../../beam.msh\"");
    EXPECT_CONTAINS(yaml_of(load(SMALL_SCENE, SETS("bodies.beam.mesh.file=ab/c.msh")), "a"),
                    "\"../ab/c.msh\"");
}

Test(write, holds_the_settled_output) {
    Scene *scene = load(SMALL_SCENE, NULL);
    scene_settle_output(scene, 4, 2);
    EXPECT_CONTAINS(yaml_of(scene, "."), "every: 4, history_every: 2");
    cr_expect_str_empty(differences(scene, load(SMALL_SCENE, SETS("output={every: 4, history_every: 2}"))));
}

Test(write, counts_the_order_of_entries_as_a_change) {
    cr_expect_str_eq(differences(load(SMALL_SCENE, SETS("bodies.beam.supports={a: , b: }")),
                                 load(SMALL_SCENE, SETS("bodies.beam.supports={b: , a: }"))),
                     "bodies.beam.supports: in the order a, b -> in the order b, a\n");
}
