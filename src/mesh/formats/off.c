// Geomview's OFF, as text or binary, with or without colours, normals and texture coordinates.
#include "mesh/formats/formats.h"
#include "mesh/formats/polygon.h"

#include <limits.h>
#include <stdlib.h>

// Takes [ST][C][N]OFF off the word. Returns how many more numbers that gives a vertex, or -1 for another
// word.
static int take_heading(Word *word) {
    static const struct {
        const char *letters;
        int numbers;
    } parts[] = {{"ST", 2}, {"C", 4}, {"N", 3}, {"C", 4}, {"OFF", 0}};
    int extra = 0;
    bool found = false;
    for (int i = 0; i < COUNT_OF(parts); i++) {
        found = word_starts(*word, parts[i].letters);
        size_t size = found ? strlen(parts[i].letters) : 0;
        *word = (Word){word->start + size, word->size - size};
        extra += found ? parts[i].numbers : 0;
    }
    int64_t count; // ModelNet's files run the first count into the heading
    return found && (!word->size || word_to_integer(*word, &count)) ? extra : -1;
}

bool is_off_heading(Word word) {
    return take_heading(&word) >= 0;
}

static void end_row(Scanner *in, int64_t extra) {
    if (in->binary)
        scan_skip_numbers(in, NUMBER_F32, extra);
    else
        scan_line(in);
}

void read_off(Scanner *scanner) {
    scanner->comment = '#';
    Word heading = scan_peek(scanner);
    int extra = take_heading(&heading);
    if (extra >= 0)
        scanner->at = heading.start;
    if (extra >= 0 && scan_accept(scanner, "BINARY")) {
        scan_line(scanner);
        scanner->binary = scanner->big_endian = true;
    }
    int nodes =
        scan_check_count(scanner, scan_integer_as(scanner, NUMBER_I32), MESH_MAX_NODES, 3, 12, "vertices");
    int faces =
        scan_check_count(scanner, scan_integer_as(scanner, NUMBER_I32), MESH_MAX_CELLS, 2, 8, "faces");
    end_row(scanner, 1);
    for (int i = 0; i < nodes && scan_ok(scanner); i++) {
        double x[3];
        scan_position(scanner, NUMBER_F32, 3, x);
        builder_add_node(scanner->builder, x);
        end_row(scanner, extra);
    }
    IntList corners = {0};
    for (int i = 0; i < faces && scan_ok(scanner); i++) {
        corners.count = 0;
        int count = scan_check_count(scanner, scan_integer_as(scanner, NUMBER_I32), INT_MAX, 1, 4, "corners");
        scan_indices(scanner, NUMBER_I32, count, &corners);
        add_polygon(scanner->builder, corners.items, corners.count, i);
        end_row(scanner, scanner->binary ? scan_integer_as(scanner, NUMBER_I32) : 0);
    }
    free(corners.items);
}
