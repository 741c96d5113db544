// The input as a --table, as a --vary, and as a curve's table of numbers.
#include "input_file.h"

#include "base/table.h"
#include "scene/sweep_plan.h"

static void try_plan(SweepRequest request) {
    Error error;
    SweepPlan *plan = sweep_plan_create(&request, &error);
    TextList overrides = {0};
    if (plan)
        sweep_plan_overrides(plan, sweep_plan_count(plan) / 2, &overrides);
    text_list_free(&overrides);
    sweep_plan_free(plan);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const char *path = input_file(data, size);
    try_plan((SweepRequest){.table = path});
    char *option = NEW(char, size + 1);
    for (size_t i = 0; i < size; i++)
        option[i] = (char)data[i];
    for (int samples = 0; samples <= 5; samples += 5)
        try_plan((SweepRequest){(const char *[]){option}, 1, .samples = samples});
    free(option);
    Table table;
    Error error;
    if (table_read(&table, path, table_is_number, &error))
        table_free(&table);
    return 0;
}
