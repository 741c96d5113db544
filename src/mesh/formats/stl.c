// STL, as text or binary. It repeats a corner for each triangle, so equal corners become one node.
#include "mesh/formats/formats.h"

enum { HEADER_BYTES = 80, TRIANGLE_BYTES = 50 };

static int read_corner(Scanner *in, KeyMap *node_of_corner) {
    double x[3];
    scan_position(in, NUMBER_F32, 3, x);
    for (int axis = 0; axis < 3; axis++)
        x[axis] += 0.0; // -0 becomes 0
    int node = keymap_intern(node_of_corner, key_of_bytes(x, sizeof x), in->builder->node_count);
    return node < in->builder->node_count ? node : builder_add_node(in->builder, x);
}

static int64_t read_binary_header(Scanner *in) {
    in->at = in->start;
    in->binary = true;
    scan_bytes(in, HEADER_BYTES);
    return scan_integer_as(in, NUMBER_U32);
}

bool is_binary_stl(const Scanner *scanner) {
    Scanner in = *scanner;
    if (scan_left(&in) < HEADER_BYTES + 4)
        return false;
    size_t count = (size_t)read_binary_header(&in);
    return count && count * TRIANGLE_BYTES == scan_left(&in);
}

void read_stl_binary(Scanner *scanner) {
    KeyMap node_of_corner = {0};
    int count = scan_check_count(scanner, read_binary_header(scanner), MESH_MAX_CELLS, 0, TRIANGLE_BYTES,
                                 "triangles");
    if (scan_left(scanner) >= ((size_t)count + 1) * TRIANGLE_BYTES &&
        scan_left(scanner) % TRIANGLE_BYTES == 0)
        scan_fail(scanner, "the header announces %d triangles, but the file holds %zu", count,
                  scan_left(scanner) / TRIANGLE_BYTES);
    for (int i = 0; i < count && scan_ok(scanner); i++) {
        int nodes[3];
        scan_skip_numbers(scanner, NUMBER_F32, 3);
        for (int a = 0; a < 3; a++)
            nodes[a] = read_corner(scanner, &node_of_corner);
        scan_bytes(scanner, 2);
        builder_add_cell(scanner->builder, CELL_TRI3, nodes, i);
    }
    keymap_free(&node_of_corner);
}

static void read_facet(Scanner *in, KeyMap *node_of_corner) {
    int nodes[3];
    if (scan_accept(in, "normal"))
        scan_skip_numbers(in, NUMBER_F32, 3);
    scan_expect(in, "outer");
    scan_expect(in, "loop");
    for (int a = 0; a < 3; a++) {
        scan_expect(in, "vertex");
        nodes[a] = read_corner(in, node_of_corner);
    }
    scan_expect(in, "endloop");
    scan_expect(in, "endfacet");
    builder_add_cell(in->builder, CELL_TRI3, nodes, in->builder->cell_count);
}

void read_stl_text(Scanner *scanner) {
    Builder *builder = scanner->builder;
    KeyMap node_of_corner = {0};
    while (word_starts(scan_peek(scanner), "solid")) {
        scan_word(scanner);
        Word name = scan_line(scanner);
        CellRun run = {CELL_TRI3, builder->cell_count, 0};
        while (scan_accept(scanner, "facet"))
            read_facet(scanner, &node_of_corner);
        Word ending = scan_word(scanner);
        if (!word_starts(ending, "end"))
            scan_unexpected(scanner, ending, "facet or endsolid");
        scan_line(scanner);
        run.count = builder->cell_count - run.first;
        if (run.first > 0 || word_starts(scan_peek(scanner), "solid")) // a lone solid's name is a title
            builder_group_cells(builder, builder_named_group(builder, name.start, name.size), run);
    }
    if (scan_peek(scanner).size > 1) // DOS ends a file with one more byte
        scan_expect(scanner, "solid");
    keymap_free(&node_of_corner);
}
