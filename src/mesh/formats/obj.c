// Wavefront OBJ: vertices, faces, lines and points, with objects and groups.
#include "mesh/formats/formats.h"
#include "mesh/formats/polygon.h"

#include <stdlib.h>

typedef struct {
    Scanner *in;
    Scanner line;
    IntList nodes, groups;
    int object;
    int64_t elements; // read so far
} Obj;

// A backslash at the end of a line continues it.
static bool has_word(Obj *obj) {
    while (scan_more(&obj->line) && *obj->line.at == '\\' && scan_left(&obj->line) == 1)
        obj->line = scan_within(obj->in, scan_line(obj->in));
    return scan_more(&obj->line);
}

static void read_vertex(Obj *obj) {
    double x[3] = {0}, one[3];
    for (int axis = 0; axis < 3; axis++) {
        has_word(obj);
        scan_position(&obj->line, NUMBER_F64, 1, one);
        x[axis] = one[0];
    }
    builder_add_node(obj->in->builder, x);
}

// A corner is v, v/vt, v//vn or v/vt/vn. A negative v counts back from the last vertex.
static void read_corners(Obj *obj) {
    obj->nodes.count = 0;
    while (has_word(obj)) {
        Word word = scan_word(&obj->line);
        const char *slash = memchr(word.start, '/', word.size);
        Scanner number =
            scan_within(obj->in, (Word){word.start, slash ? (size_t)(slash - word.start) : word.size});
        int index = scan_index(&number, NUMBER_I32, 0), count = obj->in->builder->node_count;
        if (index == 0 || index < -count)
            scan_fail(&number, "there is no vertex %d; they count from 1, or back from -1", index);
        LIST_PUSH(&obj->nodes, index < 0 ? count + index : index - 1);
    }
}

static void read_element(Obj *obj, CellType type) {
    Builder *builder = obj->in->builder;
    read_corners(obj);
    obj->elements++;
    CellRun run = type == CELL_TRI3
                      ? add_polygon(builder, obj->nodes.items, obj->nodes.count, obj->elements)
                      : add_chain(builder, type, obj->nodes.items, obj->nodes.count, obj->elements);
    builder_group_cells(builder, obj->object, run);
    for (size_t g = 0; g < obj->groups.count && run.count && builder_ok(builder); g++)
        builder_group_cells(builder, obj->groups.items[g], run);
}

static void read_statement(Obj *obj, Word keyword) {
    Builder *builder = obj->in->builder;
    if (word_is(keyword, "v")) {
        read_vertex(obj);
    } else if (word_is(keyword, "f") || word_is(keyword, "fo")) {
        read_element(obj, CELL_TRI3);
    } else if (word_is(keyword, "l") || word_is(keyword, "p")) {
        read_element(obj, word_is(keyword, "l") ? CELL_LINE2 : CELL_POINT);
    } else if (word_is(keyword, "o")) {
        Word name = scan_line(&obj->line);
        obj->object = builder_named_group(builder, name.start, name.size);
        obj->groups.count = 0;
    } else if (word_is(keyword, "g")) {
        for (obj->groups.count = 0; has_word(obj);) {
            Word name = scan_word(&obj->line);
            LIST_PUSH(&obj->groups, builder_named_group(builder, name.start, name.size));
        }
    } else if (word_is(keyword, "surf")) {
        scan_fail(&obj->line, "free-form surfaces are not read; export the model as polygons");
    }
}

void read_obj(Scanner *scanner) {
    Obj obj = {.in = scanner, .object = -1};
    scanner->comment = '#';
    scanner->builder->first_node = 1;
    while (scan_more(scanner)) {
        obj.line = scan_next_line(scanner);
        read_statement(&obj, scan_word(&obj.line));
    }
    free(obj.nodes.items);
    free(obj.groups.items);
}
