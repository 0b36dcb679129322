/* When `auto` turns to the GPU. The times here are made up: nothing is timed. */
#include "lib/api/cost_model.h"
#include "support/testing.h"

static gb_cost_model with_cpu(double ms, double megabytes) {
    return (gb_cost_model){.cpu = {ms, megabytes, 1}, .copy_ms_per_megabyte = 0.1};
}

static void nothing_is_decided_on_a_short_sample(void **state) {
    gb_cost_model costs = with_cpu(5, 1);
    assert_false(gb_costs_repay_start(&costs, 1e6));
    assert_false(gb_costs_favour_gpu(&costs));
}

static void the_gpu_starts_only_for_work_that_outlasts_a_start(void **state) {
    gb_cost_model costs = with_cpu(100, 100);
    assert_false(gb_costs_repay_start(&costs, 300));
    assert_true(gb_costs_repay_start(&costs, 3000));
}

static void a_cpu_that_beats_this_machines_copies_keeps_any_amount_of_work(void **state) {
    gb_cost_model costs = with_cpu(100, 100);
    costs.copy_ms_per_megabyte = 2;
    assert_false(gb_costs_repay_start(&costs, 1e9));
    assert_false(gb_costs_favour_gpu(&costs));
}

static void a_gpu_keeps_the_work_only_if_it_wins_its_trial(void **state) {
    gb_cost_model costs = with_cpu(100, 100);
    costs.gpu = (gb_rate){.ms = 10, .megabytes = 1, .pieces = 1};
    assert_true(gb_costs_favour_gpu(&costs));
    costs.gpu = (gb_rate){.ms = 200, .megabytes = 100, .pieces = 1};
    assert_false(gb_costs_favour_gpu(&costs));
    costs.gpu = (gb_rate){.ms = 20, .megabytes = 10, .pieces = 9};
    assert_false(gb_costs_favour_gpu(&costs));
    costs.gpu = (gb_rate){.ms = 20, .megabytes = 100, .pieces = 9};
    assert_true(gb_costs_favour_gpu(&costs));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nothing_is_decided_on_a_short_sample),
        cmocka_unit_test(the_gpu_starts_only_for_work_that_outlasts_a_start),
        cmocka_unit_test(a_cpu_that_beats_this_machines_copies_keeps_any_amount_of_work),
        cmocka_unit_test(a_gpu_keeps_the_work_only_if_it_wins_its_trial)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
