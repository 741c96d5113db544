// Replays the fuzzers' seeds, and the inputs that once failed. A target aborts at a fault.
#include "fuzz/targets.h"
#include "support/temp_folder.h"

#include <glob.h>

TestSuite(fuzz, .init = temp_folder_enter, .fini = temp_folder_leave);

static void replay(const char *folder, bool must_be_accepted) {
    for (const FuzzTarget *target = FUZZ_TARGETS; target < FUZZ_TARGETS + COUNT_OF(FUZZ_TARGETS); target++) {
        glob_t found = {0};
        glob(pool_format(&test_pool, SINEW_SOURCE_DIR "/tests/fuzz/%s/%s/*", folder, target->name), 0, NULL,
             &found);
        for (size_t i = 0; i < found.gl_pathc; i++) {
            Input input;
            Error error;
            cr_assert(input_open(&input, found.gl_pathv[i], 1 << 20, &error));
            cr_expect(fuzz_one(target, input.bytes, input.size) || !must_be_accepted, "%s",
                      found.gl_pathv[i]);
            input_close(&input);
        }
        globfree(&found);
    }
}

Test(fuzz, seeds_are_valid_and_old_failures_end_cleanly) {
    replay("seeds", true);
    replay("failures", false);
}
