// The readers, one a format. Each takes a scanner at the start of a file, and fills its builder.
#ifndef SINEW_MESH_FORMATS_FORMATS_H
#define SINEW_MESH_FORMATS_FORMATS_H

#include "base/input.h"
#include "mesh/formats/scanner.h"

// Tells the format by the file's content, or else by its name. A fault's message starts with a path.
void read_mesh_file(Builder *builder, const char *path);

// A scanner of a whole file, past any byte order mark.
Scanner scanner_of(Builder *builder, const char *path, Input input);

void read_gmsh(Scanner *scanner);
void read_vtk_legacy(Scanner *scanner);

#endif
