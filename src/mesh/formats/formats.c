#include "mesh/formats/formats.h"

Scanner scanner_of(Builder *builder, const char *path, Input input) {
    Scanner scanner = {builder, path, input.bytes, input.bytes, input.bytes + input.size, 0, false, false};
    if (word_starts((Word){input.bytes, input.size}, "\xef\xbb\xbf"))
        scanner.at += 3;
    return scanner;
}

void read_mesh_file(Builder *builder, const char *path) {
    Input input;
    if (!input_open(&input, path, MESH_MAX_FILE_BYTES, builder->error))
        return;
    Scanner scanner = scanner_of(builder, path, input);
    if (word_starts(scan_peek(&scanner), "$"))
        read_gmsh(&scanner);
    else
        read_vtk_legacy(&scanner);
    if (!builder_ok(builder) && !word_starts(word_of(builder->error->message), path))
        error_prefix(builder->error, "%s: ", path);
    input_close(&input);
}
