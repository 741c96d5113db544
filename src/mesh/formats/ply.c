// Stanford's PLY, as text or binary in either byte order: vertices, faces, triangle strips and edges.
#include "mesh/formats/formats.h"
#include "mesh/formats/polygon.h"
#include "mesh/formats/tags.h"

#include <limits.h>
#include <stdlib.h>

typedef enum { ROLE_X, ROLE_Y, ROLE_Z, ROLE_CORNERS, ROLE_TAG, ROLE_NONE } Role;
typedef enum { KIND_VERTEX, KIND_FACE, KIND_STRIPS, KIND_EDGE, KIND_OTHER } Kind;

typedef struct {
    NumberType type, count_type;
    bool is_list;
    Role role;
} Property;

typedef struct {
    Kind kind;
    int64_t count;
    size_t first, end; // of its properties
    unsigned roles;    // a bit for each that it has
} Element;

typedef struct {
    Scanner *in;
    LIST(Element) elements;
    LIST(Property) properties;
    IntList corners;
    Tags tags;
    LIST(CellRun) tagged;
} Ply;

static NumberType type_named(Scanner *line, Word name) {
    static const char *const names[][2] = {
        [NUMBER_I8] = {"char", "int8"},      [NUMBER_U8] = {"uchar", "uint8"},
        [NUMBER_I16] = {"short", "int16"},   [NUMBER_U16] = {"ushort", "uint16"},
        [NUMBER_I32] = {"int", "int32"},     [NUMBER_U32] = {"uint", "uint32"},
        [NUMBER_I64] = {"long", "int64"},    [NUMBER_U64] = {"ulong", "uint64"},
        [NUMBER_F32] = {"float", "float32"}, [NUMBER_F64] = {"double", "float64"}};
    for (int type = 0; type < COUNT_OF(names); type++)
        if (word_is(name, names[type][0]) || word_is(name, names[type][1]))
            return (NumberType)type;
    scan_unexpected(line, name, "a type such as float or int");
    return NUMBER_I32;
}

static Role role_of(Kind kind, Word name, bool is_list) {
    static const struct {
        Kind kind;
        Role role;
        bool is_list;
        const char *name;
    } roles[] = {{KIND_VERTEX, ROLE_X, false, "x"},
                 {KIND_VERTEX, ROLE_Y, false, "y"},
                 {KIND_VERTEX, ROLE_Z, false, "z"},
                 {KIND_FACE, ROLE_CORNERS, true, "vertex_indices"},
                 {KIND_FACE, ROLE_CORNERS, true, "vertex_index"},
                 {KIND_STRIPS, ROLE_CORNERS, true, "vertex_indices"},
                 {KIND_EDGE, ROLE_CORNERS, false, "vertex1"},
                 {KIND_EDGE, ROLE_CORNERS, false, "vertex2"},
                 {KIND_FACE, ROLE_TAG, false, "label"},
                 {KIND_FACE, ROLE_TAG, false, "material"},
                 {KIND_FACE, ROLE_TAG, false, "material_index"},
                 {KIND_FACE, ROLE_TAG, false, "region"}};
    for (int i = 0; i < COUNT_OF(roles); i++)
        if (roles[i].kind == kind && roles[i].is_list == is_list && word_is(name, roles[i].name))
            return roles[i].role;
    return ROLE_NONE;
}

static void declare_element(Ply *ply, Scanner *line) {
    static const char *const names[] = {"vertex", "face", "tristrips", "edge"};
    Word name = scan_word(line);
    Kind kind = KIND_VERTEX;
    while (kind < KIND_OTHER && !word_is(name, names[kind]))
        kind++;
    LIST_PUSH(&ply->elements,
              (Element){kind, scan_integer(line), ply->properties.count, ply->properties.count, 0});
}

static void declare_property(Ply *ply, Scanner *line) {
    if (!ply->elements.count) {
        scan_fail(line, "a property comes before any element");
        return;
    }
    Element *element = &ply->elements.items[ply->elements.count - 1];
    Property property = {.is_list = scan_accept(line, "list")};
    if (property.is_list)
        property.count_type = type_named(line, scan_word(line));
    property.type = type_named(line, scan_word(line));
    property.role = role_of(element->kind, scan_word(line), property.is_list);
    element->roles |= 1U << property.role;
    element->end++;
    LIST_PUSH(&ply->properties, property);
}

static void read_header(Ply *ply) {
    Word format = word_of("");
    scan_next_line(ply->in);
    while (scan_ok(ply->in)) {
        Scanner line = scan_next_line(ply->in);
        Word keyword = scan_word(&line);
        if (word_is(keyword, "end_header"))
            break;
        if (word_is(keyword, "format"))
            format = scan_word(&line);
        else if (word_is(keyword, "element"))
            declare_element(ply, &line);
        else if (word_is(keyword, "property"))
            declare_property(ply, &line);
        else if (!keyword.size)
            scan_unexpected(&line, keyword, "end_header");
    }
    ply->in->big_endian = word_is(format, "binary_big_endian");
    if (ply->in->big_endian || word_is(format, "binary_little_endian"))
        ply->in->binary = true;
    else if (!word_is(format, "ascii"))
        scan_fail(ply->in, "expected the format ascii, binary_little_endian or binary_big_endian, found '%s'",
                  word_shown(format).text);
}

// -1 starts a new strip.
static void add_strips(Builder *builder, const IntList *corners, int label) {
    for (size_t start = 0, k = 0; k <= corners->count && start < corners->count; k++)
        if (k == corners->count || corners->items[k] == -1) {
            add_chain(builder, CELL_TRI3, corners->items + start, k - start, label);
            start = k + 1;
        }
}

static void read_row(Ply *ply, const Element *element, int row) {
    Scanner *in = ply->in;
    double values[ROLE_NONE] = {0};
    ply->corners.count = 0;
    for (const Property *p = ply->properties.items + element->first; p < ply->properties.items + element->end;
         p++) {
        int count = p->is_list ? scan_check_count(in, scan_integer_as(in, p->count_type), INT_MAX, 1, 1,
                                                  "items of a list")
                               : 1;
        if (p->role == ROLE_CORNERS)
            scan_indices(in, p->type, count, &ply->corners);
        else if (p->role == ROLE_NONE)
            scan_skip_numbers(in, p->type, count);
        else
            values[p->role] = scan_real_as(in, p->type);
    }
    if (element->kind == KIND_VERTEX) {
        builder_add_node(in->builder, values);
    } else if (element->kind == KIND_STRIPS) {
        add_strips(in->builder, &ply->corners, row);
    } else if (element->kind != KIND_OTHER) {
        CellRun run = add_polygon(in->builder, ply->corners.items, ply->corners.count, row);
        if (element->roles & 1U << ROLE_TAG) {
            tags_add(&ply->tags, values[ROLE_TAG]);
            LIST_PUSH(&ply->tagged, run);
        }
    }
}

static void read_element(Ply *ply, const Element *element) {
    unsigned needed = element->kind == KIND_VERTEX ? 1U << ROLE_X | 1U << ROLE_Y
                      : element->kind == KIND_FACE ? 1U << ROLE_CORNERS
                                                   : 0;
    if (element->count && (element->roles & needed) != needed)
        scan_fail(ply->in, element->kind == KIND_VERTEX ? "the vertices have no properties x and y"
                                                        : "the faces have no list vertex_indices");
    size_t bytes = 0;
    for (size_t k = element->first; k < element->end; k++)
        bytes += number_size(ply->properties.items[k].is_list ? ply->properties.items[k].count_type
                                                              : ply->properties.items[k].type);
    int count =
        scan_check_count(ply->in, element->count, MESH_MAX_CELLS, (int)(element->end - element->first), bytes,
                         element->kind == KIND_VERTEX ? "vertices" : "elements");
    for (int row = 0; row < count && bytes && scan_ok(ply->in); row++)
        read_row(ply, element, row);
}

void read_ply(Scanner *scanner) {
    Ply ply = {.in = scanner};
    read_header(&ply);
    for (size_t e = 0; e < ply.elements.count; e++)
        read_element(&ply, &ply.elements.items[e]);
    tags_group_cells(&ply.tags, scanner->builder, NULL, ply.tagged.items);
    tags_free(&ply.tags);
    free(ply.elements.items);
    free(ply.properties.items);
    free(ply.corners.items);
    free(ply.tagged.items);
}
