// The sizes of the substeps, where those beyond some size always run out of iterations.
#include "solver/newton/newton.h"

#include <criterion/criterion.h>

// Returns how many of the step's substeps failed.
static int take_step(Stepper *stepper, int longest, int iterations) {
    Newton *newton = &stepper->newton;
    *newton = (Newton){.size = first_substep_size(stepper), .iteration = iterations};
    int failures = 0;
    while (newton->done < STEP_PARTS) {
        cr_assert_eq(newton->done % newton->size, 0);
        if (newton->size > longest) {
            pause_lengthening(stepper);
            newton->size /= 2;
            failures++;
        } else {
            newton->done += newton->size;
            lengthen_substep(stepper);
        }
    }
    cr_assert_eq(newton->done, STEP_PARTS);
    return failures;
}

Test(substep_size, one_failure_leaves_the_next_step_whole) {
    Stepper stepper = {0};
    cr_expect_eq(take_step(&stepper, STEP_PARTS / 2, 20), 1);
    cr_expect_eq(first_substep_size(&stepper), STEP_PARTS);
}

Test(substep_size, a_size_that_keeps_failing_is_seldom_tried_and_the_cuts_are_counted) {
    for (int parts = 2; parts <= 16; parts *= 2) {
        Stepper stepper = {0};
        int failures = 0;
        for (int step = 0; step < 100; step++)
            failures += take_step(&stepper, STEP_PARTS / parts, 20);
        int chances = 100 * parts / 2;
        cr_expect_leq(failures, chances / 16 + 5, "in %d parts", parts);
        cr_expect_geq(failures, chances / 16, "in %d parts", parts);
        cr_expect_geq(failures + stepper.ledger.step_cuts, 100);
    }
}

Test(substep_size, steps_are_whole_again_once_they_are_easy) {
    Stepper stepper = {0};
    for (int step = 0; step < 30; step++)
        take_step(&stepper, STEP_PARTS / 8, 20);
    take_step(&stepper, STEP_PARTS, DIRECT_ITERATIONS);
    cr_expect_eq(first_substep_size(&stepper), STEP_PARTS);
}
