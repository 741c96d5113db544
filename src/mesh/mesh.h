// A body's mesh: nodes in the user's order, its cells of the highest dimension, and its named groups.
#ifndef SINEW_MESH_MESH_H
#define SINEW_MESH_MESH_H

#include "base/error.h"
#include "base/memory.h"
#include "base/text.h"
#include "physics/elements/cell_type.h"

typedef LIST(int) IntList;

// Cells of one type, in the file's order. Solid cells have positive volume.
typedef struct {
    CellType type;
    int count;
    int first;  // the body's cells are numbered from 0, block after block
    int *nodes; // [count][cell_node_count(type)]
    int *label; // [count] what the file calls each cell, for messages; NULL where that is first + i
} CellBlock;

// Wound so that its normal points out of the solid, or along a sheet's own normal.
typedef struct {
    CellType type;
    int nodes[MAX_FACE_NODES];
} Face;

// A group as the file or generator gives it. mesh/sets/sets.h turns groups and selections into sets.
typedef struct {
    const char *name;
    int dimension; // of its cells; 0 for a set of nodes
    int node_count, cell_count, face_count;
    int *nodes;  // ascending, all used, and never none
    int *cells;  // ascending; only where the group lists cells of the body
    Face *faces; // only where it lists faces of a solid; those inside it keep the file's winding
} MeshGroup;

// Numbers that the file gives for each cell. A vector has been placed as the nodes were.
typedef struct {
    const char *name;
    int components;
    double *values; // [cell_count][components]; NaN where the file has none
} CellArray;

// Two groups that the file glues together. The first follows the second.
typedef struct {
    const char *name, *from, *to;
    double tolerance; // in the file's units; 0 if it gives none
} MeshTie;

typedef struct MeshIndex MeshIndex;

typedef struct {
    Pool pool;
    int dimension;
    int node_count, used_node_count;
    double *nodes; // [node_count][3]
    bool *used;    // [node_count] whether a cell of the body has the node
    int cell_count, block_count;
    CellBlock blocks[CELL_TYPE_COUNT];
    int group_count;
    MeshGroup *groups;
    int *groups_by_name; // their indices, in the order of strcmp
    int array_count;
    CellArray *arrays;      // those that the source names
    int reoriented;         // cells that were wound the wrong way
    int repeated;           // cells that were listed again, and dropped
    int collapsed;          // triangles that had a node twice, and were dropped
    int flat;               // triangles and quads of no area; scans have them, so they are kept
    int lost_groups;        // groups that had no node of the body, and were dropped
    int stray_members;      // that groups list and the file does not define
    const MeshIndex *index; // NULL unless mesh/sets/index.h has added one
    int added_node_count;   // the last nodes, which `order: 2` added
    bool hybrid;            // the file asks for elements with pressures of their own
    TextList unread;        // what else the file has, such as materials and loads, by its own names
    TextList doubts;        // the reader's warnings
    int tie_count;
    MeshTie *ties;
} Mesh;

typedef enum { MESH_FROM_FILE, MESH_BOX, MESH_SHEET, MESH_INLINE } MeshSourceKind;

// A scene's `mesh` mapping.
typedef struct {
    MeshSourceKind kind;
    const char *path;
    double size[3];   // a sheet uses [0] for x and [1] for z
    int cells[3];     // likewise
    CellType element; // of a box
    bool alternate;   // likewise
    int node_count;   // inline
    const double *nodes;
    struct {
        int count;
        const int *nodes;
    } inline_cells[CELL_TYPE_COUNT];
    double merge; // the distance, after scaling, within which nodes are joined; or 0
    int refine, order;
    double scale[3];
    double rotate_axis[3], rotate_degrees;
    double translate[3];
    int array_count; // the cell arrays to read
    const char *const *array_names;
} MeshSource;

// Reads or generates the mesh, mends and checks it, then refines it, raises its order and transforms it.
bool mesh_create(Mesh *mesh, const MeshSource *source, Error *error);
void mesh_free(Mesh *mesh);

static inline int *block_cell(const CellBlock *block, int i) {
    return block->nodes + (size_t)i * (size_t)cell_node_count(block->type);
}

static inline int block_label(const CellBlock *block, int i) {
    return block->label ? block->label[i] : block->first + i;
}

// The block that holds a cell of the body.
static inline const CellBlock *mesh_block_of(const Mesh *mesh, int cell) {
    const CellBlock *block = mesh->blocks;
    while (cell >= block->first + block->count)
        block++;
    return block;
}

// One that the mesh's source has named.
const CellArray *mesh_cell_array(const Mesh *mesh, const char *name);

// The volume, area or length.
double mesh_measure(const Mesh *mesh);

// Of the used nodes.
void mesh_bounds(const Mesh *mesh, double low[3], double high[3]);

// "tet4", "hex8", ...
const char *cell_type_name(CellType type);

#endif
