#include "solver/state/layout.h"

#include <stdlib.h>
#include <string.h>

enum { ALIGNMENT = 256 };

// The common arrays come first in the memory, and then a slab for each variant.
typedef struct {
    size_t rooms[ARRAY_COUNT], offsets[ARRAY_COUNT]; // from the start of the memory, or of a slab
    size_t common_bytes, slab_bytes, start_offset;
    size_t filled_bytes; // a slab's first, which start with content
    size_t lasting_offset, kept_offset, kept_bytes;
} Plan;

static void measure_rooms(Plan *plan, Batch *batch, const Model *model, const Variant *const *variants,
                          int count, Array *arrays) {
    for (int v = 0; v < count; v++) {
        list_arrays(batch, model, variants[v], arrays);
        for (int i = 0; i < ARRAY_COUNT; i++) {
            size_t bytes = PIECES(arrays[i].count * arrays[i].item_size, ALIGNMENT) * ALIGNMENT;
            plan->rooms[i] = bytes > plan->rooms[i] ? bytes : plan->rooms[i];
        }
    }
}

// Returns where they end.
static size_t place_arrays(Plan *plan, const Array *arrays, Life life, size_t at) {
    for (int i = 0; i < ARRAY_COUNT; i++)
        if (arrays[i].life == life) {
            plan->offsets[i] = at;
            at += plan->rooms[i];
        }
    return at;
}

static Plan plan_batch(Batch *batch, const Model *model, const Variant *const *variants, int count) {
    Plan plan = {0};
    Array arrays[ARRAY_COUNT] = {0};
    measure_rooms(&plan, batch, model, variants, count, arrays);
    plan.common_bytes = place_arrays(&plan, arrays, LIFE_COMMON, 0);
    size_t constants = place_arrays(&plan, arrays, LIFE_CONSTANT, 0),
           rolled_back = place_arrays(&plan, arrays, LIFE_ROLLED_BACK, constants);
    bool steps_back =
        batch->implicit || batch->constraints.owners; // explicit contact looks at the step's start
    plan.start_offset = steps_back ? rolled_back - constants : 0;
    plan.filled_bytes = place_arrays(&plan, arrays, LIFE_SAVED, rolled_back + plan.start_offset);
    plan.lasting_offset = rolled_back;
    plan.kept_offset = place_arrays(&plan, arrays, LIFE_CACHED, plan.filled_bytes);
    plan.kept_bytes = model->may_iterate ? plan.kept_offset - plan.lasting_offset : 0;
    size_t learnt = place_arrays(&plan, arrays, LIFE_LEARNT, plan.kept_offset + plan.kept_bytes);
    plan.slab_bytes = place_arrays(&plan, arrays, LIFE_SCRATCH, learnt);
    return plan;
}

size_t layout_bytes(const Model *model, const Variant *const *variants, int count, int copies) {
    Batch batch = batch_for(model, variants, count, copies);
    Plan plan = plan_batch(&batch, model, variants, count);
    return plan.common_bytes + copies * plan.slab_bytes;
}

// Gets the memory, and points the batch at it.
static bool allocate_batch(Layout *layout, Batch *batch, const Plan *plan, Backend *backend, Error *error) {
    layout->bytes = plan->common_bytes + batch->variants * plan->slab_bytes;
    layout->memory = backend->allocate(backend, layout->bytes, false);
    if (!backend->wait(backend, error))
        return false;
    memcpy(layout->rooms, plan->rooms, sizeof layout->rooms);
    batch->variant_bytes = plan->slab_bytes;
    batch->start_offset = plan->start_offset;
    batch->lasting = (uint64_t *)(layout->memory + plan->common_bytes + plan->lasting_offset);
    batch->kept = (uint64_t *)(layout->memory + plan->common_bytes + plan->kept_offset);
    batch->kept_words = plan->kept_bytes / sizeof(uint64_t);
    Array arrays[ARRAY_COUNT];
    list_arrays(batch, layout->model, layout->variants[0], arrays);
    for (int i = 0; i < ARRAY_COUNT; i++) {
        char *base = layout->memory + (arrays[i].life == LIFE_COMMON ? 0 : plan->common_bytes);
        *arrays[i].place = plan->rooms[i] ? base + plan->offsets[i] : NULL;
    }
    return true;
}

static void write_content(char *to, const Array *array) {
    if (!array->is_real)
        memcpy(to, array->content, array->count * array->item_size);
    for (size_t i = 0; array->is_real && i < array->count; i++)
        set_real(to, i, array->item_size, ((const double *)array->content)[i]);
}

static bool upload_common(const Array *array, Backend *backend, Error *error) {
    size_t bytes = array->count * array->item_size;
    char *reals = array->is_real ? NEW(char, bytes) : NULL;
    if (reals)
        write_content(reals, array);
    backend->upload(backend, *array->place, reals ? reals : array->content, bytes);
    bool uploaded = backend->wait(backend, error);
    free(reals);
    return uploaded;
}

static bool has_content(const Array *array) {
    return array->count && array->content;
}

// A slab's content is gathered on the host, to take one copy.
static bool upload_slab(const Plan *plan, const Array *arrays, char *slab, Backend *backend, Error *error) {
    char *gathered = NEW(char, plan->filled_bytes);
    for (int i = 0; i < ARRAY_COUNT; i++) {
        if (arrays[i].life == LIFE_COMMON || !has_content(&arrays[i]))
            continue;
        write_content(gathered + plan->offsets[i], &arrays[i]);
        if (arrays[i].life == LIFE_ROLLED_BACK)
            write_content(gathered + plan->offsets[i] + plan->start_offset, &arrays[i]);
    }
    backend->upload(backend, slab, gathered, plan->filled_bytes);
    bool uploaded = backend->wait(backend, error);
    free(gathered);
    return uploaded;
}

bool layout_batch(Layout *layout, Batch *batch, int count, Backend *backend, Error *error) {
    *batch = batch_for(layout->model, layout->variants, count, count);
    Plan plan = plan_batch(batch, layout->model, layout->variants, count);
    bool laid = allocate_batch(layout, batch, &plan, backend, error), uploaded[ARRAY_COUNT] = {0};
    for (int v = 0; laid && v < count; v++) {
        Array arrays[ARRAY_COUNT];
        list_arrays(batch, layout->model, layout->variants[v], arrays);
        for (int i = 0; laid && i < ARRAY_COUNT; i++)
            if (arrays[i].life == LIFE_COMMON && has_content(&arrays[i]) && !uploaded[i])
                laid = uploaded[i] = upload_common(&arrays[i], backend, error);
        laid = laid && upload_slab(&plan, arrays, layout->memory + plan.common_bytes + v * plan.slab_bytes,
                                   backend, error);
    }
    return laid;
}

bool layout_enlarge(Layout *layout, Batch *batch, Backend *backend, Error *error) {
    const Layout old_layout = *layout;
    Batch old = *batch;
    Plan plan = plan_batch(batch, layout->model, layout->variants, batch->variants);
    if (!allocate_batch(layout, batch, &plan, backend, error))
        return false;
    Array from[ARRAY_COUNT], to[ARRAY_COUNT];
    list_arrays(&old, layout->model, layout->variants[0], from);
    list_arrays(batch, layout->model, layout->variants[0], to);
    for (int i = 0; i < ARRAY_COUNT; i++) {
        Pieces pieces = {old_layout.rooms[i], old.variant_bytes,
                         to[i].life == LIFE_COMMON ? 1 : batch->variants};
        if (pieces.bytes)
            backend->copy(backend, *to[i].place, batch->variant_bytes, *from[i].place, pieces);
        if (pieces.bytes && to[i].life == LIFE_ROLLED_BACK)
            backend->copy(backend, (char *)*to[i].place + batch->start_offset, batch->variant_bytes,
                          (char *)*from[i].place + old.start_offset, pieces);
    }
    if (old.kept_words)
        backend->copy(backend, batch->kept, batch->variant_bytes, old.kept,
                      (Pieces){old.kept_words * sizeof(uint64_t), old.variant_bytes, batch->variants});
    if (!backend->wait(backend, error))
        return false;
    backend->release(backend, old_layout.memory);
    return true;
}

void layout_rewind(const Batch *batch, int variant, bool from_kept, Backend *backend) {
    size_t slab = (size_t)variant * batch->variant_bytes;
    char *lasting = (char *)batch->lasting + slab;
    if (from_kept)
        backend->copy(backend, lasting, 0, (char *)batch->kept + slab,
                      (Pieces){batch->kept_words * sizeof(uint64_t), 0, 1});
    backend->copy(backend, lasting - batch->start_offset, 0, lasting, (Pieces){batch->start_offset, 0, 1});
}
