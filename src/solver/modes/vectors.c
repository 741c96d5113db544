#include "solver/modes/vectors.h"

#include <stdlib.h>

static size_t length_of(int slices) {
    return 3 * (size_t)LANES * slices;
}

size_t store_bytes(int slices, int count, int width, int height) {
    size_t matrices = 1 + PIECES(slices, STRETCH_SLICES);
    return sizeof(double) * (length_of(slices) * count + matrices * width * height);
}

bool store_open(VectorStore *store, Simulation *simulation, int count, int width, int height, Error *error) {
    Backend *backend = simulation->backend;
    int slices = simulation->batch.slices;
    double *memory = backend->allocate(backend, store_bytes(slices, count, width, height), false);
    *store = (VectorStore){simulation, {memory, count}, .copy = NEW(double, (size_t)width *height)};
    if (!backend->wait(backend, error))
        return false;
    store->numbers = memory + length_of(slices) * count;
    store->partials = store->numbers + (size_t)width * height;
    return true;
}

static void await(const VectorStore *store) {
    Error kept_by_the_device;
    store->simulation->backend->wait(store->simulation->backend, &kept_by_the_device);
}

void store_close(VectorStore *store) {
    if (store->all.at) {
        await(store);
        store->simulation->backend->release(store->simulation->backend, store->all.at);
    }
    free(store->copy);
    *store = (VectorStore){0};
}

Vectors vectors_part(const VectorStore *store, Vectors all, int first, int count) {
    return (Vectors){all.at + length_of(store->simulation->batch.slices) * first, count};
}

#define QUEUE_WANTED(name, mask, items, kinds) \
    if (pass == PASS_##name && (items) > 0) \
        backend->pass(backend, batch, pass, mask, items, 0);

static void queue(const VectorStore *store, Pass pass, Algebra task) {
    Backend *backend = store->simulation->backend;
    Batch own = store->simulation->batch, *batch = &own;
    own.algebra = task;
    own.algebra.numbers = store->numbers;
    own.algebra.partials = store->partials;
    ALGEBRA_PASSES(QUEUE_WANTED)
}

void vectors_multiply(const VectorStore *store, Vectors a, Vectors b, double *products, int stride) {
    Backend *backend = store->simulation->backend;
    size_t row_bytes = b.count * sizeof(double);
    queue(store, PASS_multiply_stretches, (Algebra){.a = a, .b = b});
    queue(store, PASS_add_stretches, (Algebra){.a = a, .b = b});
    backend->download(backend, store->copy, store->numbers, (Pieces){a.count * row_bytes, 0, 1});
    await(store);
    for (size_t i = 0; i < (size_t)a.count; i++)
        memcpy(products + i * stride, store->copy + i * b.count, row_bytes);
}

void vectors_combine(const VectorStore *store, Vectors to, Vectors from, const double *weights) {
    Backend *backend = store->simulation->backend;
    backend->upload(backend, store->numbers, weights, sizeof(double) * to.count * from.count);
    await(store);
    queue(store, PASS_combine_vectors, (Algebra){.to = to, .a = from});
}

void vectors_add(const VectorStore *store, Vectors to, Vectors a, double factor, Vectors b) {
    queue(store, PASS_add_vectors, (Algebra){.to = to, .a = a, .b = b, .factor = factor});
}

void vectors_weigh(const VectorStore *store, Vectors to, Vectors from) {
    queue(store, PASS_weigh_vectors, (Algebra){.to = to, .a = from});
}

void vectors_copy(const VectorStore *store, Vectors to, Vectors from) {
    Backend *backend = store->simulation->backend;
    backend->copy(backend, to.at, 0, from.at, (Pieces){to.count * vector_bytes(store->simulation), 0, 1});
}
