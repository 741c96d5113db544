// Scenes for the tests of this folder, and short ways to load them.
#ifndef SINEW_TESTS_SCENES_H
#define SINEW_TESTS_SCENES_H

#include "base/text.h"
#include "scene/write.h"
#include "support/temp_folder.h"

#define SCENE_SUITE(name) TestSuite(name, .init = temp_folder_enter, .fini = scenes_end)
#define SETS(...) ((const char *const[]){__VA_ARGS__, NULL})
#define EXPECT_NUMBERS(array, ...) \
    cr_expect_arr_eq(array, ((double[]){__VA_ARGS__}), sizeof((double[]){__VA_ARGS__}))

extern const char SMALL_SCENE[], FULL_SCENE[];

void scenes_end(void);

// Overrides end with NULL, or are NULL. Scenes are freed when the test ends.
Scene *load_file(const char *path, const char *const *overrides);
Scene *load(const char *text, const char *const *overrides);

// The error, which there must be.
const char *refusal(const char *text, const char *const *overrides);

// One fault gets one line.
void expect_only(const char *message, const char *part);

// The small scene with a part of its text replaced.
const char *small_with(const char *old, const char *new);

// "key: first -> second\n" for each difference.
const char *differences(const Scene *first, const Scene *second);

#endif
