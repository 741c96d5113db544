// Faces with any number of corners.
#ifndef SINEW_MESH_FORMATS_POLYGON_H
#define SINEW_MESH_FORMATS_POLYGON_H

#include "mesh/builder.h"

// Adds a point, a line, a triangle or a quad as it is, and cuts a larger polygon into triangles.
CellRun add_polygon(Builder *builder, const int *nodes, size_t count, int64_t label);

// A cell for each `cell_node_count(type)` consecutive nodes: points, a polyline or a strip of triangles.
CellRun add_chain(Builder *builder, CellType type, const int *nodes, size_t count, int64_t label);

#endif
