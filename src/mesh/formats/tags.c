#include "mesh/formats/tags.h"

#include "base/text.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

void tags_add(Tags *tags, double value) {
    if (tags->is_data)
        return;
    if (fabs(value) < INT_MAX && value == floor(value) &&
        keymap_intern(&tags->distinct, key_of_ints((int)value, 0, 0), (int)tags->distinct.count) <
            MESH_MAX_TAG_VALUES) {
        LIST_PUSH(&tags->values, (int)value);
    } else {
        tags_free(tags);
        tags->is_data = true;
    }
}

void tags_free(Tags *tags) {
    free(tags->values.items);
    keymap_free(&tags->distinct);
    *tags = (Tags){0};
}

// `known` has each distinct value's group plus one, once it is made.
static int group_of_value(const Tags *tags, Builder *builder, const char *name, int value, int *known) {
    int *entry = &known[keymap_find(&tags->distinct, key_of_ints(value, 0, 0))];
    if (!*entry) {
        char *full = text_format("%s_%d", name, value);
        *entry = builder_named_group(builder, full, strlen(full)) + 1;
        free(full);
    }
    return *entry - 1;
}

void tags_group_nodes(const Tags *tags, Builder *builder, const char *name, int first_node) {
    int known[MESH_MAX_TAG_VALUES] = {0};
    for (size_t i = 0; i < tags->values.count && builder_ok(builder); i++)
        if (tags->values.items[i])
            builder_group_node(builder, group_of_value(tags, builder, name, tags->values.items[i], known),
                               first_node + (int)i);
}

void tags_group_cells(const Tags *tags, Builder *builder, const char *name, const CellRun *runs) {
    int known[MESH_MAX_TAG_VALUES] = {0};
    for (size_t i = 0; i < tags->values.count && builder_ok(builder); i++) {
        int value = tags->values.items[i];
        int group = name ? group_of_value(tags, builder, name, value, known)
                         : builder_tag_group(builder, cell_dimension(runs[i].type), value);
        builder_group_cells(builder, group, runs[i]);
    }
}
