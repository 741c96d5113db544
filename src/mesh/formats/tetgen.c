// TetGen's .node and .ele files, with the .face file if there is one. Any of their names opens all three.
#include "mesh/formats/formats.h"
#include "mesh/formats/tags.h"
#include "mesh/topology.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <unistd.h>

typedef struct {
    Builder *builder;
    TagMap nodes;
} Tetgen;

static int64_t optional_integer(Scanner *line, int64_t otherwise) {
    return scan_more(line) ? scan_integer(line) : otherwise;
}

static void read_nodes(Tetgen *tetgen, Scanner *in) {
    Scanner header = scan_next_line(in);
    int count = scan_check_count(in, scan_integer(&header), MESH_MAX_NODES, 3, 0, "nodes");
    int64_t dimension = optional_integer(&header, 3), attributes = optional_integer(&header, 0);
    bool marked = optional_integer(&header, 0) != 0;
    if (dimension != 2 && dimension != 3)
        scan_fail(&header, "expected the dimension 2 or 3, found %" PRId64, dimension);
    Tags markers = {0};
    for (int i = 0; i < count && scan_ok(in); i++) {
        Scanner line = scan_next_line(in);
        int64_t tag = scan_integer(&line);
        double x[3];
        scan_position(&line, NUMBER_F64, (int)dimension, x);
        if (!tagmap_add(&tetgen->nodes, tag, builder_add_node(in->builder, x)))
            scan_fail(&line, "node %" PRId64 " is defined twice", tag);
        for (int64_t k = 0; k < attributes && scan_more(&line); k++)
            scan_word(&line);
        if (marked)
            tags_add(&markers, scan_more(&line) ? scan_real(&line) : 0);
    }
    tags_group_nodes(&markers, in->builder, "point", 0);
    tags_free(&markers);
}

static double distance_from_middles(const Builder *builder, const int *nodes) {
    const int(*edges)[2];
    double sum = 0;
    for (int e = 0; e < cell_edges(CELL_TET10, &edges); e++)
        for (int axis = 0; axis < 3; axis++) {
            const double *x = builder->nodes + axis;
            sum += fabs(x[3 * (size_t)nodes[edges[e][0]]] + x[3 * (size_t)nodes[edges[e][1]]] -
                        2 * x[3 * (size_t)nodes[4 + e]]);
        }
    return sum;
}

// TetGen 1.5 puts the mid-nodes on the edges 23, 03, 01, 12, 13, 02, where other writers of its files keep
// VTK's order. Nothing in the file says which, so the positions decide.
static void order_mid_nodes(const Builder *builder, int *nodes) {
    const int *n = nodes;
    int reordered[] = {n[0], n[1], n[2], n[3], n[6], n[7], n[9], n[5], n[8], n[4]};
    if (distance_from_middles(builder, reordered) <= distance_from_middles(builder, nodes))
        memcpy(nodes, reordered, sizeof reordered);
}

static CellRun read_cell(Tetgen *tetgen, Scanner *line, CellType type) {
    int64_t label = scan_integer(line);
    int nodes[MAX_CELL_NODES] = {0};
    for (int a = 0; a < cell_node_count(type); a++)
        nodes[a] = scan_node(line, &tetgen->nodes, scan_integer(line), label);
    if (type == CELL_TET10 && scan_ok(line))
        order_mid_nodes(tetgen->builder, nodes);
    return builder_add_cell(tetgen->builder, type, nodes, label);
}

static void expect_no_more_rows(Scanner *in) {
    int64_t number;
    if (word_to_integer(scan_peek(in), &number) && scan_more(in))
        scan_fail(in, "the file has more rows than its first line announces");
}

static void read_elements(Tetgen *tetgen, Scanner *in) {
    Scanner header = scan_next_line(in);
    int count = scan_check_count(in, scan_integer(&header), MESH_MAX_CELLS, 4, 0, "cells");
    int64_t n = optional_integer(&header, 4), attributes = optional_integer(&header, 0);
    if (n != 3 && n != 4 && n != 10)
        scan_fail(&header, "expected cells of 3, 4 or 10 nodes, found %" PRId64, n);
    Tags regions = {0};
    LIST(CellRun) cells = {0};
    for (int i = 0; i < count && scan_ok(in); i++) {
        Scanner line = scan_next_line(in);
        CellRun cell = read_cell(tetgen, &line, n == 3 ? CELL_TRI3 : n == 4 ? CELL_TET4 : CELL_TET10);
        double last = 0; // the region comes after any other attribute
        for (int64_t k = 0; k < attributes && scan_more(&line); k++)
            last = scan_real(&line);
        if (attributes > 0) {
            tags_add(&regions, last);
            LIST_PUSH(&cells, cell);
        }
    }
    expect_no_more_rows(in);
    tags_group_cells(&regions, in->builder, NULL, cells.items);
    tags_free(&regions);
    free(cells.items);
}

// A row has three corners, perhaps three mid-nodes, a marker, and perhaps the two cells beside the face.
static void read_faces(Tetgen *tetgen, Scanner *in) {
    Scanner header = scan_next_line(in);
    int count = scan_check_count(in, scan_integer(&header), MESH_MAX_CELLS, 4, 0, "faces");
    if (!optional_integer(&header, 0))
        return;
    for (int i = 0; i < count && scan_ok(in); i++) {
        Scanner line = scan_next_line(in);
        CellRun face = read_cell(tetgen, &line, CELL_TRI3);
        scan_skip_numbers(&line, NUMBER_I32, scan_count_words(line) > 3 ? 3 : 0);
        int64_t marker = scan_integer(&line);
        if (marker)
            builder_group_cells(in->builder, builder_tag_group(in->builder, 2, marker), face);
    }
}

static void read_sibling(Tetgen *tetgen, const char *path, const char *extension,
                         void (*read)(Tetgen *, Scanner *)) {
    const char *dot = strrchr(path, '.');
    char *sibling = word_is(word_of(dot), extension)
                        ? text_format("%s", path)
                        : text_format("%.*s%s", (int)(dot - path), path, extension);
    Input input;
    Scanner in;
    if (read == read_faces && access(sibling, F_OK) != 0) {
        free(sibling);
        return;
    }
    bool was_ok = builder_ok(tetgen->builder);
    if (scanner_open(&in, &input, tetgen->builder, sibling)) {
        in.comment = '#';
        read(tetgen, &in);
        input_close(&input);
    } else if (was_ok) {
        error_prefix(tetgen->builder->error,
                     "%s: a TetGen mesh is a .node and an .ele file of one name: ", path);
    }
    free(sibling);
}

void read_tetgen(Scanner *scanner) {
    Tetgen tetgen = {.builder = scanner->builder};
    read_sibling(&tetgen, scanner->path, ".node", read_nodes);
    read_sibling(&tetgen, scanner->path, ".ele", read_elements);
    if (!scanner->builder->cells[CELL_TRI3].count)
        read_sibling(&tetgen, scanner->path, ".face", read_faces);
    tagmap_free(&tetgen.nodes);
}
