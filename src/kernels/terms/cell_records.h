// What each point of a cell leaves for the assembly. A record holds the nodes' gradients, weighted so that a
// product of two has the point's volume in it. If the step may be iterated, the geometric stress follows, and
// then as much of the tangent as the gradients have not absorbed.
#ifndef SINEW_KERNELS_TERMS_CELL_RECORDS_H
#define SINEW_KERNELS_TERMS_CELL_RECORDS_H

#include "kernels/terms/cell_access.h"

// The records of a block's cells are interleaved, so a record's n-th real is about n strides from `at`.
typedef struct {
    real *at;
    int64_t stride;
    int cell, nodes;
} PointRecord;

SHARED PointRecord record_at(View view, const SolidBlock *block, int q, int cell) {
    PointRecord record = {
        OWN(view, cells.records) + block->first_record + (int64_t)q * block->record_size * block->stride,
        block->stride, cell, solid_node_count(block_type(view, block))};
    return record;
}

SHARED Vec3 recorded_gradient(PointRecord record, int node) {
    return load_triple(record.at, node * record.stride + record.cell);
}

SHARED void record_gradient(PointRecord record, int node, Vec3 gradient) {
    store_triple(record.at, node * record.stride + record.cell, gradient);
}

// Where the groups of reals start, after the gradients.
enum { GEOMETRIC_GROUP = 0, TANGENT_GROUP = 6, DEFORMATION_GROUP = 15 };

// The lanes that assemble a rank read different cells, so these lie in fours, which in f64 fill the least piece
// of memory that a GPU fetches.
SHARED real *recorded_real(PointRecord record, int index) {
    return record.at + (3 * record.nodes + index / 4 * 4) * record.stride + 4 * record.cell + index % 4;
}

typedef struct __attribute__((aligned(2 * sizeof(real)))) {
    real first, second;
} TwoReals;

// By twos where it can.
SHARED void store_group(PointRecord record, int group, int count, const real *values) {
    UNROLLED
    for (int k = 0; k < count; k++)
        if ((group + k) % 2 == 0 && k + 1 < count) {
            TwoReals two = {values[k], values[k + 1]};
            *(TwoReals *)recorded_real(record, group + k) = two;
        } else if (k == 0 || (group + k) % 2 == 0) {
            *recorded_real(record, group + k) = values[k];
        }
}

SHARED void load_group(PointRecord record, int group, int count, real *values) {
    UNROLLED
    for (int k = 0; k < count; k++) {
        TwoReals two = *(const TwoReals *)recorded_real(record, (group + k) / 2 * 2);
        values[k] = (group + k) % 2 ? two.second : two.first;
    }
}

SHARED void record_matrix(PointRecord record, int group, Mat3 m) {
    real values[9];
    store_mat3(values, 1, m);
    store_group(record, group, 9, values);
}

SHARED Mat3 recorded_matrix(PointRecord record, int group) {
    real values[9];
    load_group(record, group, 9, values);
    return load_mat3(values, 1);
}

SHARED void store_tangent(PointRecord record, Tangent t) {
    if (tangent_vectors(t.kind) > 0)
        record_matrix(record, TANGENT_GROUP, mat3(t.data.first, t.data.second, t.data.mixed));
    if (tangent_vectors(t.kind) > 3)
        record_matrix(record, DEFORMATION_GROUP, t.data.f);
}

SHARED void record_tangent(View view, const Cell *cell, int q, const CellPoint *point, Tangent t) {
    PointRecord record = record_at(view, cell->block, q, cell->index);
    real weight = real_sqrt(point->volume);
    for (int a = 0; a < cell->nodes; a++)
        record_gradient(record, a, block_gradient(t, scale(weight, point->gradients[a])));
    store_tangent(record, t);
}

SHARED Tangent recorded_tangent(PointRecord record, TangentKind kind, Lame lame) {
    Mat3 moduli = tangent_vectors(kind) > 0 ? recorded_matrix(record, TANGENT_GROUP) : mat3_zero(),
         f = tangent_vectors(kind) > 3 ? recorded_matrix(record, DEFORMATION_GROUP) : mat3_zero();
    Tangent t = {kind, lame, {f, moduli.x, moduli.y, moduli.z}};
    return t;
}

// A symmetric matrix, as its diagonal and the entries off it.
SHARED void store_symmetric(real *at, int64_t stride, Mat3 m) {
    store_triple(at, 0, vec3(m.x.x, m.y.y, m.z.z));
    store_triple(at, stride, scale((real)0.5, vec3(m.x.y + m.y.x, m.y.z + m.z.y, m.x.z + m.z.x)));
}

SHARED Mat3 symmetric_of(Vec3 on, Vec3 off) {
    return mat3(vec3(on.x, off.x, off.z), vec3(off.x, on.y, off.y), vec3(off.z, off.y, on.z));
}

SHARED Mat3 load_symmetric(const real *at, int64_t stride) {
    Vec3 on = load_triple(at, 0), off = load_triple(at, stride);
    return symmetric_of(on, off);
}

SHARED void record_stress(PointRecord record, Mat3 stress) {
    real values[6];
    store_symmetric(values, 1, stress);
    store_group(record, GEOMETRIC_GROUP, 6, values);
}

SHARED Mat3 recorded_stress(PointRecord record) {
    real values[6];
    load_group(record, GEOMETRIC_GROUP, 6, values);
    return load_symmetric(values, 1);
}

// In the frame of the record's gradients.
SHARED void record_geometric(View view, const Cell *cell, int q, Tangent t, Mat3 stress) {
    record_stress(record_at(view, cell->block, q, cell->index),
                  t.kind == TANGENT_HYPER ? stress : product(t.data.f, product(stress, transpose(t.data.f))));
}

#endif
