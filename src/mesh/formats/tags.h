// A column of numbers, one a node or a cell, that becomes a group for each value if it holds few whole ones.
#ifndef SINEW_MESH_FORMATS_TAGS_H
#define SINEW_MESH_FORMATS_TAGS_H

#include "mesh/builder.h"

// A zeroed column is empty.
typedef struct {
    IntList values;
    KeyMap distinct;
    bool is_data; // it has fractions, or too many values
} Tags;

void tags_add(Tags *tags, double value);
void tags_free(Tags *tags);

// The value N makes the group NAME_N. Nodes whose value is 0 have no tag.
void tags_group_nodes(const Tags *tags, Builder *builder, const char *name, int first_node);

// Likewise; where `name` is NULL, the groups are volume_N and its kin. There is a run for each value.
void tags_group_cells(const Tags *tags, Builder *builder, const char *name, const CellRun *runs);

#endif
