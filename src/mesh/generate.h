// The meshes that a scene describes itself.
#ifndef SINEW_MESH_GENERATE_H
#define SINEW_MESH_GENERATE_H

#include "mesh/builder.h"

void generate_box(Builder *builder, const MeshSource *source);
void generate_sheet(Builder *builder, const MeshSource *source);
void generate_inline(Builder *builder, const MeshSource *source);

#endif
