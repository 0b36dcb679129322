/* When `auto` turns to the GPU. The times here are made up: nothing is timed. */
#include "api/pace.h"
#include "support/testing.h"

static void nothing_is_decided_on_a_short_sample(void **state) {
    const gb_pace pace = {.cpu = {.ms = 5, .megabytes = 1}};
    assert_false(gb_pace_repays_start(&pace, 1e6));
}

static void the_gpu_starts_only_for_work_that_outlasts_the_start(void **state) {
    const gb_pace pace = {.cpu = {.ms = 100, .megabytes = 100}};
    assert_false(gb_pace_repays_start(&pace, 300));
    assert_true(gb_pace_repays_start(&pace, 3000));
}

static void a_cpu_that_beats_the_copies_keeps_any_amount_of_work(void **state) {
    const gb_pace pace = {.cpu = {.ms = 100, .megabytes = 5000}};
    assert_false(gb_pace_repays_start(&pace, 1e9));
}

static void a_gpu_that_proves_slower_is_dropped(void **state) {
    gb_pace pace = {.cpu = {.ms = 100, .megabytes = 100}, .gpu = {.ms = 10, .megabytes = 1}};
    assert_true(gb_pace_favours_gpu(&pace));
    pace.gpu = (gb_rate){.ms = 200, .megabytes = 100};
    assert_false(gb_pace_favours_gpu(&pace));
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(nothing_is_decided_on_a_short_sample),
                                       cmocka_unit_test(the_gpu_starts_only_for_work_that_outlasts_the_start),
                                       cmocka_unit_test(a_cpu_that_beats_the_copies_keeps_any_amount_of_work),
                                       cmocka_unit_test(a_gpu_that_proves_slower_is_dropped)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
