// A variant's state as records: its ledger, the arrays that their table calls saved, and its running totals.
//
// Nodal vectors are stored in the user's order of nodes, and then the free obstacles' rows, so that they do
// not depend on how the solver orders its rows. The other arrays do. They are taken back only where the order
// is the same, which makes a resumed run exact; under another order, the totals are folded into the ledger
// and the preconditioner is rebuilt. The cells' history has no such way back.
#include "solver/state/listed_contacts.h"

#include <string.h>
#include <xxhash.h>

#define TYPE_OF(item) _Generic(item, int64_t : RECORD_I64, double : RECORD_F64)

#define TOTAL_ROW(name, reduction, domain, books) {"total." #name, (books) & (BOOK_WORK | BOOK_LOSS), domain},
static const struct {
    const char *record;
    unsigned books; // 0 unless it is a running total
    Domain domain;
} totals[TOTAL_COUNT] = {TOTALS(TOTAL_ROW)};

// A hash of the order of rows, cells and groups.
static uint64_t order_of(const Topology *t) {
    uint64_t order = XXH64(t->node_of_row, t->rows * sizeof(int), (uint64_t)t->bundles);
    return XXH64(t->group_start, t->groups * sizeof(int), order);
}

static RecordType type_of(const Array *array) {
    return array->item_size == sizeof(float) ? RECORD_F32 : RECORD_F64;
}

static size_t stored_count(const Simulation *simulation, const Array *array) {
    const Model *model = simulation->model;
    return array->is_nodal ? 3 * ((size_t)model->node_count + 2 * (size_t)model->topology->free_count)
                           : array->count;
}

static double *partial_sums(const Simulation *simulation, int total) {
    return simulation->batch.totals.partials + (size_t)total * simulation->batch.totals.stride;
}

static size_t partial_count(const Simulation *simulation, int total) {
    const Batch *batch = &simulation->batch;
    Domain domain = totals[total].domain;
    return (size_t)(domain == OVER_ROWS    ? batch->slices
                    : domain == OVER_CELLS ? batch->cells.bundles
                                           : batch->constraints.bundles);
}

// -1 for a row that only fills a slice.
static int stored_place(const Model *model, int row) {
    int past = row / LANES - model->topology->body_slices;
    return past >= 0 && row % LANES == 0 ? model->node_count + past : model->topology->node_of_row[row];
}

// Between the buffer, by row, and a record, by node.
static void reorder(const Simulation *simulation, char *by_node, bool to_nodes) {
    const Topology *t = simulation->model->topology;
    size_t size = simulation->real_size;
    for (int row = 0; row < t->rows; row++)
        for (size_t k = 0; k < 3 && stored_place(simulation->model, row) >= 0; k++) {
            char *by_row = simulation->buffer + (k * t->rows + row) * size,
                 *stored = by_node + (3 * (size_t)stored_place(simulation->model, row) + k) * size;
            memcpy(to_nodes ? stored : by_row, to_nodes ? by_row : stored, size);
        }
}

static bool save_array(Simulation *simulation, int variant, const Array *array, Records *state,
                       Error *error) {
    char *items = records_add(state, array->record, type_of(array), stored_count(simulation, array));
    if (!download_array(simulation, variant, array->is_nodal ? simulation->buffer : items, *array->place,
                        array->count * array->item_size, error))
        return false;
    if (array->is_nodal)
        reorder(simulation, items, true);
    return true;
}

#define SAVE_ENTRY(type, name) records_put(state, "ledger." #name, TYPE_OF(ledger->name), &ledger->name);

bool simulation_save(Simulation *simulation, int variant, Records *state, Error *error) {
    const Stepper *stepper = &simulation->members[variant].stepper;
    const Ledger *ledger = &stepper->ledger;
    uint64_t order = order_of(simulation->model->topology);
    records_put(state, "order", RECORD_I64, &order);
    LEDGER(SAVE_ENTRY)
    save_extremes(&simulation->members[variant], state);
    Array arrays[ARRAY_COUNT];
    list_arrays(&simulation->batch, simulation->model, stepper->variant, arrays);
    for (const Array *array = arrays; array < arrays + ARRAY_COUNT; array++)
        if (array->record && array->count && !save_array(simulation, variant, array, state, error))
            return false;
    for (int total = 0; total < TOTAL_COUNT; total++) {
        size_t count = partial_count(simulation, total);
        if (totals[total].books && count &&
            !download_array(simulation, variant, records_add(state, totals[total].record, RECORD_F64, count),
                            partial_sums(simulation, total), count * sizeof(double), error))
            return false;
    }
    return true;
}

static bool fail_to_fit(const char *record, Error *error) {
    return FAIL(error, STATUS_BAD_INPUT, "the saved state has no '%s' that fits this scene", record);
}

static bool restore_array(Simulation *simulation, int variant, const Array *array, const Records *state,
                          Error *error) {
    const Record *record = records_find(state, array->record, type_of(array));
    size_t bytes = array->count * array->item_size;
    if (!record || record->count != stored_count(simulation, array))
        return fail_to_fit(array->record, error);
    if (array->is_nodal) {
        memset(simulation->buffer, 0, bytes);
        reorder(simulation, record->items, false);
    }
    return upload_array(simulation, variant, *array->place,
                        array->is_nodal ? simulation->buffer : record->items, bytes, error);
}

// A record may have zeros after the partial sums.
static bool restore_total(Simulation *simulation, int variant, int total, const Records *state,
                          bool same_order, Error *error) {
    const Record *record = records_find(state, totals[total].record, RECORD_F64);
    size_t count = partial_count(simulation, total);
    if (!record)
        return !count || fail_to_fit(totals[total].record, error);
    if (same_order && record->count >= count)
        return upload_array(simulation, variant, partial_sums(simulation, total), record->items,
                            count * sizeof(double), error);
    Ledger *ledger = &simulation->members[variant].stepper.ledger;
    for (const double *part = record->items, *end = part + record->count; part < end; part++) {
        ledger->work += totals[total].books & BOOK_WORK ? *part : 0;
        ledger->dissipated += totals[total].books & BOOK_LOSS ? *part : 0;
    }
    return true;
}

static bool is_constraints(const Batch *batch, const Array *array) {
    const void *place = array->place;
    return place == &batch->constraints.multipliers || place == &batch->constraints.tallies;
}

bool adopt_contacts(Simulation *simulation, int variant, const Records *state, Error *error) {
    Batch *batch = &simulation->batch;
    Array arrays[ARRAY_COUNT];
    list_arrays(batch, simulation->model, simulation->members[variant].stepper.variant, arrays);
    for (const Array *array = arrays; array < arrays + ARRAY_COUNT; array++) {
        bool is_contacts =
            (const void *)array->place == &batch->contact.force || is_constraints(batch, array);
        if (is_contacts && array->count && !restore_array(simulation, variant, array, state, error))
            return false;
    }
    return true;
}

// An entry that an earlier release did not keep stays as it is at step 0.
#define RESTORE_ENTRY(type, name) \
    records_get(state, "ledger." #name, TYPE_OF(ledger->name), 1, &ledger->name);

bool simulation_restore(Simulation *simulation, int variant, const Records *state, Error *error) {
    Stepper *stepper = &simulation->members[variant].stepper;
    Ledger *ledger = &stepper->ledger;
    uint64_t order = 0;
    if (!records_get(state, "order", RECORD_I64, 1, &order) ||
        !records_find(state, "ledger.step", RECORD_I64))
        return fail_to_fit("ledger", error);
    bool same_order = order == order_of(simulation->model->topology);
    ledger->energy = INFINITY; // if that was not kept, the next step cannot be seen to gain any
    LEDGER(RESTORE_ENTRY)
    restore_extremes(&simulation->members[variant], state);
    stepper->cells_ready = false;
    Array arrays[ARRAY_COUNT];
    list_arrays(&simulation->batch, simulation->model, stepper->variant, arrays);
    for (const Array *array = arrays; array < arrays + ARRAY_COUNT; array++) {
        if (!array->record || !array->count ||
            (is_constraints(&simulation->batch, array) && lists_contacts(state)))
            continue;
        if ((array->life == LIFE_CACHED || array->life == LIFE_LEARNT) &&
            (!same_order || !records_find(state, array->record, type_of(array))))
            ledger->wasted_iterations = INT32_MAX;
        else if (!array->is_nodal && !same_order)
            return fail_to_fit(array->record, error);
        else if (!restore_array(simulation, variant, array, state, error))
            return false;
    }
    for (int total = 0; total < TOTAL_COUNT; total++)
        if (totals[total].books && !restore_total(simulation, variant, total, state, same_order, error))
            return false;
    return (!lists_contacts(state) || restore_listed_contacts(simulation, variant, state, error)) &&
           follow_releases(simulation, variant, ledger->step, error);
}
