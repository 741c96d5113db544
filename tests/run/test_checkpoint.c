#include "run/checkpoint.h"

#include "support/temp_folder.h"

TestSuite(checkpoint, .init = temp_folder_enter, .fini = temp_folder_leave);

static Error error;
static const double row[] = {3, 0.25};
static const Checkpoint sample = {
    .head = {.fingerprint = 77, .step = 3, .history_bytes = 120, .column_count = 2, .state_size = 5},
    .row = row,
    .state = "state"};

Test(checkpoint, comes_back_as_it_was_written) {
    Checkpoint read;
    cr_assert(checkpoint_write("c.bin", &sample, true, &error) && checkpoint_read(&read, "c.bin", &error));
    cr_expect_arr_eq(&read.head, &sample.head, sizeof sample.head);
    cr_expect_arr_eq(read.row, row, sizeof row);
    cr_expect_arr_eq(read.state, "state", 5);
    checkpoint_close(&read);
}

Test(checkpoint, any_changed_byte_and_any_shorter_length_is_refused) {
    Checkpoint good, bad;
    cr_assert(checkpoint_write("c.bin", &sample, false, &error) && checkpoint_read(&good, "c.bin", &error));
    char bytes[256];
    size_t size = good.file.size;
    cr_assert_leq(size, sizeof bytes);
    for (size_t i = 0; i < size; i++) {
        memcpy(bytes, good.file.bytes, size);
        cr_expect_not(checkpoint_read(&bad, temp_write_bytes("cut.bin", bytes, i), &error), "length %zu", i);
        bytes[i] ^= 0x40;
        cr_expect_not(checkpoint_read(&bad, temp_write_bytes("bad.bin", bytes, size), &error), "byte %zu", i);
    }
    checkpoint_close(&good);
}
