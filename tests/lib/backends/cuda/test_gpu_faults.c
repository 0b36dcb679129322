/* The GPU failing, through the fake driver. */
#include <stdio.h>
#include <string.h>

#include "lib/api/context.h"
#include "support/images.h"

static struct {
    gpublur_filter filter;
    gpublur_image input, expected;
} job;

static int set_up(void **state) {
    job.filter = make_filter(GPUBLUR_GAUSSIAN, 7, GPUBLUR_EDGE_MIRROR);
    job.input = new_image(21, 60, 4, GPUBLUR_U8, 0);
    job.expected = new_image_like(&job.input);
    dice d = dice_for(0);
    fill_with_noise(&job.input, &d);
    gpublur_context *cpu = new_context(GPUBLUR_BACKEND_CPU, 1, 0, 0);
    apply(cpu, &job.filter, &job.input, &job.expected);
    gpublur_destroy(cpu);
    return 0;
}

static int tear_down(void **state) {
    free_image(&job.input);
    free_image(&job.expected);
    return 0;
}

/* A success must have the right pixels. */
static gpublur_status run_job(gpublur_context *context, const char *failure) {
    set_variable("FAKE_CUDA_FAIL", failure);
    gpublur_image output = new_image_like(&job.input);
    const gpublur_status status = apply_as_stream(context, &job.filter, &job.input, &output, 20);
    if (status == GPUBLUR_OK)
        assert_memory_equal(output.pixels, job.expected.pixels, image_bytes(&output));
    free_image(&output);
    set_variable("FAKE_CUDA_FAIL", NULL);
    return status;
}

static void assert_cuda_fails(const char *failure, gpublur_status status, const char *cause) {
    gpublur_context *context = new_context(GPUBLUR_BACKEND_CUDA, 1, 0, 20);
    assert_int_equal(run_job(context, failure), status);
    assert_non_null(strstr(gpublur_error(context), cause));
    gpublur_destroy(context);
}

static void cuda_names_the_cause(void **state) {
    assert_cuda_fails("cuInit:1:100", GPUBLUR_ERROR_UNAVAILABLE, "CUDA error 100");
    assert_cuda_fails("cuModuleLoadData:1:222", GPUBLUR_ERROR_UNAVAILABLE, "PTX is too new");
    assert_cuda_fails("cuMemAlloc_v2:2:2", GPUBLUR_ERROR_MEMORY, "out of memory");
    assert_cuda_fails("cuLaunchKernel:4:700", GPUBLUR_ERROR_DEVICE, "700");
}

static void each_driver_call_can_fail(void **state) {
    int call = 1;
    for (gpublur_status status = GPUBLUR_ERROR_DEVICE; status != GPUBLUR_OK; call++) {
        char failure[32];
        snprintf(failure, sizeof failure, "*:%d:999", call);
        gpublur_context *context = new_context(GPUBLUR_BACKEND_CUDA, 1, 0, 60);
        status = run_job(context, failure);
        assert_true(status == GPUBLUR_OK || strstr(gpublur_error(context), "999"));
        gpublur_destroy(context);
    }
    assert_true(call > 60);
}

/* A context for `auto` that has found the CPU to be very slow at this job. */
static gpublur_context *context_with_slow_cpu(void) {
    gpublur_context *context = new_context(GPUBLUR_BACKEND_AUTO, 1, 0, 20);
    assert_int_equal(run_job(context, ""), GPUBLUR_OK);
    context->dispatcher.costs.cpu = (gb_rate){.ms = 1e9, .megabytes = 1};
    return context;
}

static gpublur_report report_of(gpublur_context *context) {
    gpublur_report report = GPUBLUR_REPORT_INIT;
    gpublur_get_report(context, &report);
    return report;
}

static void auto_starts_the_gpu_in_the_background_and_then_uses_it(void **state) {
    gpublur_context *context = context_with_slow_cpu();
    assert_int_equal(run_job(context, ""), GPUBLUR_OK);
    assert_true(context->dispatcher.starter.running || context->dispatcher.gpu.instance);
    assert_int_equal(gpublur_start_gpu(context), GPUBLUR_OK);
    assert_int_equal(run_job(context, ""), GPUBLUR_OK);
    assert_int_equal(report_of(context).gpu_rows, job.input.height);
    gpublur_destroy(context);
}

static void auto_finishes_on_the_cpu_wherever_the_gpu_fails(void **state) {
    bool shared_the_rows = false;
    for (int launch = 1; launch <= 8; launch++) {
        char failure[32];
        snprintf(failure, sizeof failure, "cuLaunchKernel:%d:700", launch);
        gpublur_context *context = context_with_slow_cpu();
        assert_int_equal(gpublur_start_gpu(context), GPUBLUR_OK);
        assert_int_equal(run_job(context, failure), GPUBLUR_OK);
        const gpublur_report report = report_of(context);
        assert_int_equal(report.cpu_rows + report.gpu_rows, job.input.height);
        assert_non_null(strstr(report.reason, "700"));
        shared_the_rows |= report.gpu_rows > 0;
        gpublur_destroy(context);
    }
    assert_true(shared_the_rows);
}

static void auto_does_without_a_gpu_that_will_not_start(void **state) {
    gpublur_context *context = context_with_slow_cpu();
    set_variable("FAKE_CUDA_CAPABILITY", "35");
    assert_int_equal(run_job(context, ""), GPUBLUR_OK);
    assert_int_equal(gpublur_start_gpu(context), GPUBLUR_ERROR_UNAVAILABLE);
    assert_non_null(strstr(gpublur_error(context), "too old"));
    assert_int_equal(report_of(context).gpu_rows, 0);
    gpublur_destroy(context);
    set_variable("FAKE_CUDA_CAPABILITY", NULL);
}

static bool stays_on_the_cpu(void *context) {
    const bool right = run_job(context, "") == GPUBLUR_OK && report_of(context).gpu_rows == 0 &&
                       gpublur_start_gpu(context) == GPUBLUR_ERROR_UNAVAILABLE;
    gpublur_destroy(context);
    return right;
}

static void a_forked_child_leaves_its_parents_gpu_alone(void **state) {
    gpublur_context *context = context_with_slow_cpu();
    assert_int_equal(gpublur_start_gpu(context), GPUBLUR_OK);
    assert_int_equal(run_job(context, ""), GPUBLUR_OK);
    assert_true(holds_after_fork(stays_on_the_cpu, context));
    gpublur_destroy(context);
}

/* The fake GPU is far slower than any CPU. */
static void a_slow_gpu_gets_only_a_trial_of_a_slow_filter(void **state) {
#ifdef __SANITIZE_ADDRESS__
    skip(); /* its checks slow the CPU path so much that the fake GPU can win */
#endif
    gpublur_image input = new_image(60, 3000, 1, GPUBLUR_U8, 0), output = new_image_like(&input),
                  expected = new_image_like(&input);
    const gpublur_filter filter = make_filter(GPUBLUR_BILATERAL, 12, GPUBLUR_EDGE_CLAMP);
    gpublur_context *context = new_context(GPUBLUR_BACKEND_AUTO, 1, 0, 0),
                    *cpu = new_context(GPUBLUR_BACKEND_CPU, 2, 0, 0);
    dice d = dice_for(0);
    fill_with_noise(&input, &d);
    assert_int_equal(gpublur_start_gpu(context), GPUBLUR_OK);
    apply(context, &filter, &input, &output);
    apply(cpu, &filter, &input, &expected);
    assert_memory_equal(output.pixels, expected.pixels, image_bytes(&output));
    assert_in_range(report_of(context).gpu_rows, 1, input.height / 2);
    gpublur_destroy(context);
    gpublur_destroy(cpu);
    free_image(&input);
    free_image(&output);
    free_image(&expected);
}

int main(void) {
    set_variable("XDG_CACHE_HOME", "/dev/null"); /* refused PTX is compiled, if NVRTC is there */
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cuda_names_the_cause),
        cmocka_unit_test(each_driver_call_can_fail),
        cmocka_unit_test(a_slow_gpu_gets_only_a_trial_of_a_slow_filter),
        cmocka_unit_test(a_forked_child_leaves_its_parents_gpu_alone),
        cmocka_unit_test(auto_starts_the_gpu_in_the_background_and_then_uses_it),
        cmocka_unit_test(auto_finishes_on_the_cpu_wherever_the_gpu_fails),
        cmocka_unit_test(auto_does_without_a_gpu_that_will_not_start)};
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
