// A scene, then overrides, each after a zero byte. A scene that is accepted must survive being written.
#include "input_file.h"

#include "base/text.h"
#include "scene/write.h"

#include <string.h>

static void check_round_trip(const Scene *scene) {
    Error error;
    char *text = scene_to_yaml(scene, ".", &error);
    if (!text || strstr(text, "file:") || strstr(text, "positions:")) { // those lie elsewhere for the copy
        free(text);
        return;
    }
    Scene *again = scene_load(input_file((const uint8_t *)text, strlen(text)), NULL, 0, &error);
    if (!again)
        abort();
    SceneChanges changes = scene_changes(scene, again);
    if (changes.count)
        abort();
    pool_free(&changes.pool);
    scene_free(again);
    free(text);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (memchr(data, '/', size)) // keeps a curve's file from being any of the machine's
        return 0;
    size_t length = strnlen((const char *)data, size);
    TextList overrides = {0};
    for (size_t at = length + 1; at < size; at += strlen(overrides.items[overrides.count - 1]) + 1)
        text_list_add(&overrides, "%.*s", (int)strnlen((const char *)data + at, size - at), data + at);
    Error error;
    Scene *scene = scene_load(input_file(data, length), (const char *const *)overrides.items,
                              (int)overrides.count, &error);
    if (scene)
        check_round_trip(scene);
    scene_free(scene);
    text_list_free(&overrides);
    return 0;
}
