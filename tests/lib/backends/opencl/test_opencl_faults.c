/* An OpenCL device failing, through the fake loader. */
#include <stdio.h>
#include <string.h>

#include "lib/api/context.h"
#include "support/images.h"

static struct {
    gpublur_filter filter;
    gpublur_image input, expected;
} job;

static int set_up(void **state) {
    job.filter = make_filter(GPUBLUR_SOBEL, 0, GPUBLUR_EDGE_MIRROR);
    job.input = new_image(16, 60, 1, GPUBLUR_U8, 0);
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

static void plan_failure(int call) {
    char failure[32];
    snprintf(failure, sizeof failure, "*:%d:-999", call);
    set_variable("FAKE_OPENCL_FAIL", failure);
}

/* A success must have the right pixels. */
static gpublur_status run_job(gpublur_context *context) {
    gpublur_image output = new_image_like(&job.input);
    const gpublur_status status = apply_as_stream(context, &job.filter, &job.input, &output, 60);
    if (status == GPUBLUR_OK)
        assert_memory_equal(output.pixels, job.expected.pixels, image_bytes(&output));
    free_image(&output);
    return status;
}

/* Some calls may fail without harm, so it goes on until many in a row have made no difference. */
static int count_harmful_calls(void) {
    int failures = 0;
    for (int call = 1, harmless = 0; harmless < 20; call++) {
        plan_failure(call);
        gpublur_context *context = new_context(GPUBLUR_BACKEND_OPENCL, 1, 0, 60);
        const bool failed = run_job(context) != GPUBLUR_OK;
        assert_true(!failed || strstr(gpublur_error(context), "OpenCL"));
        failures += failed;
        harmless = failed ? 0 : harmless + 1;
        gpublur_destroy(context);
    }
    set_variable("FAKE_OPENCL_FAIL", NULL);
    return failures;
}

static void each_call_can_fail(void **state) {
    assert_true(count_harmful_calls() > 50);
    set_variable("FAKE_OPENCL_MODEST", "1");
    assert_true(count_harmful_calls() > 50);
    set_variable("FAKE_OPENCL_MODEST", NULL);
}

static void auto_finishes_on_the_cpu_wherever_the_gpu_fails(void **state) {
    bool shared_the_rows = false;
    set_variable("FAKE_OPENCL_GPU", "1");
    for (int call = 1; call < 100; call += 3) {
        gpublur_context *context = new_context(GPUBLUR_BACKEND_AUTO, 1, 0, 20);
        assert_int_equal(run_job(context), GPUBLUR_OK);
        context->dispatcher.costs.cpu = (gb_rate){.ms = 1e9, .megabytes = 1};
        assert_int_equal(gpublur_start_gpu(context), GPUBLUR_OK);
        plan_failure(call);
        assert_int_equal(run_job(context), GPUBLUR_OK);
        set_variable("FAKE_OPENCL_FAIL", NULL);
        gpublur_report report = GPUBLUR_REPORT_INIT;
        gpublur_get_report(context, &report);
        assert_int_equal(report.cpu_rows + report.gpu_rows, job.input.height);
        shared_the_rows |= report.gpu_rows > 0 && report.cpu_rows > 0;
        gpublur_destroy(context);
    }
    set_variable("FAKE_OPENCL_GPU", NULL);
    assert_true(shared_the_rows);
}

int main(void) {
    set_variable("CUDA_VISIBLE_DEVICES", "");
    const struct CMUnitTest tests[] = {cmocka_unit_test(each_call_can_fail),
                                       cmocka_unit_test(auto_finishes_on_the_cpu_wherever_the_gpu_fails)};
    return backend_starts(GPUBLUR_BACKEND_OPENCL) ? cmocka_run_group_tests(tests, set_up, tear_down)
                                                  : EXIT_SKIPPED;
}
