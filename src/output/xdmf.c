#include "output/xdmf.h"

#include "base/files.h"
#include "base/npy.h"
#include "output/format.h"
#include "solver/simulation.h"

#include <inttypes.h>

static const int32_t type_codes[CELL_TYPE_COUNT] = {
    [CELL_POINT] = 1, [CELL_LINE2] = 2, [CELL_LINE3] = 34, [CELL_TRI3] = 4, [CELL_TRI6] = 36,
    [CELL_QUAD4] = 5, [CELL_TET4] = 6,  [CELL_TET10] = 38, [CELL_HEX8] = 9,
};

// XDMF's points and lines may have any number of nodes, so their code is followed by the count.
static int prefix_length(CellType type) {
    return type == CELL_POINT || type == CELL_LINE2 ? 2 : 1;
}

int xdmf_cell_prefix(int code, CellType *type) {
    for (*type = 0; *type < CELL_TYPE_COUNT; ++*type)
        if (type_codes[*type] == code)
            return prefix_length(*type);
    return 0;
}

typedef struct {
    int64_t cells, words;
} CellCounts;

static CellCounts count_cells(const Model *model) {
    CellCounts counts = {0};
    for (int b = 0; b < model->body_count; b++) {
        const Mesh *mesh = &model->bodies[b].mesh;
        for (const CellBlock *block = mesh->blocks; block < mesh->blocks + mesh->block_count; block++) {
            counts.cells += block->count;
            counts.words +=
                (int64_t)block->count * (prefix_length(block->type) + cell_node_count(block->type));
        }
    }
    return counts;
}

static bool open_array(Draft *draft, const char *folder, const char *name, const char *type, NpyShape shape,
                       Error *error) {
    if (!draft_open_in(draft, folder, name, error))
        return false;
    char header[NPY_HEADER_SIZE];
    npy_format_header(header, type, &shape);
    fwrite(header, 1, sizeof header, draft->stream);
    return true;
}

static void put_block(FILE *stream, const CellBlock *block, int first_node) {
    int prefix = prefix_length(block->type), width = cell_node_count(block->type);
    int32_t words[2 + MAX_CELL_NODES] = {type_codes[block->type], width};
    for (size_t cell = 0; cell < (size_t)block->count; cell++) {
        for (int i = 0; i < width; i++)
            words[prefix + i] = first_node + block->nodes[cell * width + i];
        fwrite_unlocked(words, sizeof words[0], prefix + width, stream);
    }
}

bool xdmf_write_mesh(const char *folder, const Model *model, Error *error) {
    const ModelBody *end = model->bodies + model->body_count;
    Draft draft;
    if (!open_array(&draft, folder, "nodes.npy", "<f8", (NpyShape){2, {model->node_count, 3}}, error))
        return false;
    for (const ModelBody *body = model->bodies; body < end; body++)
        fwrite(body->mesh.nodes, 3 * sizeof(double), body->mesh.node_count, draft.stream);
    if (!draft_commit(&draft, error) ||
        !open_array(&draft, folder, "cells.npy", "<i4", (NpyShape){1, {count_cells(model).words}}, error))
        return false;
    for (const ModelBody *body = model->bodies; body < end; body++)
        for (int i = 0; i < body->mesh.block_count; i++)
            put_block(draft.stream, &body->mesh.blocks[i], body->first_node);
    return draft_commit(&draft, error);
}

#define DATA_ITEM "<DataItem Format=\"Binary\" Endian=\"Little\" "

static void put_field(FILE *stream, Field field, int64_t frame, int node_count, Precision precision) {
    int width = field_width(field), size = precision == PRECISION_F32 ? sizeof(float) : sizeof(double);
    // As a Tensor6, stress would be taken in another order of components, so it is a matrix of one column.
    const char *kind = width == 1 ? "Scalar" : width == 3 ? "Vector" : "Matrix";
    if (field == FIELD_POSITIONS)
        fputs(" <Geometry GeometryType=\"XYZ\">", stream);
    else
        fprintf(stream, " <Attribute Name=\"%s\" Center=\"Node\" AttributeType=\"%s\">", field_name(field),
                kind);
    // VTK keeps the last frame's geometry if the item's first child is the same, whatever Seek says. The XML
    // comment makes it differ.
    fprintf(stream,
            DATA_ITEM "NumberType=\"Float\" Precision=\"%d\" Dimensions=\"%d %d%s\" Seek=\"%" PRId64
                      "\"><!--%" PRId64 "-->%s.npy</DataItem>",
            size, node_count, width, width > 3 ? " 1" : "",
            NPY_HEADER_SIZE + frame * node_count * width * size, frame, field_name(field));
    fputs(field == FIELD_POSITIONS ? "</Geometry>\n" : "</Attribute>\n", stream);
}

bool xdmf_write_index(const char *folder, const Model *model, const Scene *scene, const Schedule *schedule,
                      int64_t frame_count, Error *error) {
    Draft draft;
    if (!draft_open_in(&draft, folder, "frames.xdmf", error))
        return false;
    CellCounts counts = count_cells(model);
    fputs("<?xml version=\"1.0\"?>\n<Xdmf Version=\"2.0\"><Domain>\n"
          "<Grid Name=\"frames\" GridType=\"Collection\" CollectionType=\"Temporal\">\n",
          draft.stream);
    for (int64_t frame = 0; frame < frame_count; frame++) {
        fprintf(draft.stream,
                "<Grid Name=\"bodies\" GridType=\"Uniform\"><Time Value=\"%s\"/>\n"
                " <Topology TopologyType=\"Mixed\" NumberOfElements=\"%" PRId64 "\">" DATA_ITEM
                "NumberType=\"Int\" Precision=\"4\" Dimensions=\"%" PRId64
                "\" Seek=\"%d\">cells.npy</DataItem></Topology>\n",
                format_number(schedule_frame_time(schedule, frame)).text, counts.cells, counts.words,
                NPY_HEADER_SIZE);
        for (Field field = 0; field < FIELD_COUNT; field++)
            if (scene->output.fields[field])
                put_field(draft.stream, field, frame, model->node_count, scene->solver.precision);
        fputs("</Grid>\n", draft.stream);
    }
    fputs("</Grid>\n</Domain></Xdmf>\n", draft.stream);
    return draft_commit(&draft, error);
}
