/* The main job, and what is said about it. */
#include <inttypes.h>
#include <unistd.h>

#include "base/clock.h"
#include "cli/actions.h"
#include "cli/messages.h"
#include "cli/progress.h"

static const char *backend_that_ran(const gpublur_report *report) {
    return report->gpu_rows == 0 ? "cpu" : report->cpu_rows == 0 ? "cuda" : "cpu+cuda";
}

static void explain_backend(const gpublur_report *report) {
    if (report->gpu_rows == 0)
        gb_say("ran on cpu (%s): %s", report->cpu_name, report->reason);
    else if (report->cpu_rows == 0)
        gb_say("ran on cuda (%s): %s", report->gpu_name, report->reason);
    else
        gb_say("ran %" PRIu64 " rows on cpu (%s) and %" PRIu64 " on cuda (%s): %s", report->cpu_rows,
               report->cpu_name, report->gpu_rows, report->gpu_name, report->reason);
}

static void print_stats(const char *input, const gb_file_result *result, double total_ms) {
    const gpublur_report *report = &result->report;
    const double *busy = result->busy_ms;
    fputs("{\"input\":", stderr);
    gb_print_json_string(stderr, input);
    fprintf(stderr, ",\"backend\":\"%s\",\"width\":%d,\"height\":%d,", backend_that_ran(report),
            result->width, result->height);
    fprintf(stderr, "\"ms\":{\"decode\":%.3f,\"filter\":%.3f,\"encode\":%.3f,\"write\":%.3f,", busy[GB_READ],
            busy[GB_FILTER], busy[GB_ENCODE], busy[GB_WRITE]);
    fprintf(stderr, "\"startup\":%.3f,\"upload\":%.3f,\"kernel\":%.3f,\"download\":%.3f,\"total\":%.3f}}\n",
            report->startup_ms, report->upload_ms, report->kernel_ms, report->download_ms, total_ms);
}

int gb_filter_one_image(const gb_command *command) {
    gb_progress_bar bar = {.start_ms = gb_now_ms()};
    gb_file_job job = command->job;
    if (!command->quiet && isatty(STDERR_FILENO)) {
        job.progress = gb_progress_bar_update;
        job.listener = &bar;
    }
    gb_output_guard_against_signals();
    gb_file_result result;
    const bool done = gb_run_file_job(&job, &result);
    gb_progress_bar_clear(&bar);
    if (!done && result.reader_left)
        return GB_EXIT_FAILED;
    if (!done)
        return gb_report_failure(result.output_at_fault ? gb_output_name(job.output_path)
                                                        : gb_input_name(job.input.path),
                                 &result.error);

    if (result.losses[0] && !command->quiet)
        gb_say("%s: warning: %s cannot hold %s", gb_output_name(job.output_path), result.format_name,
               result.losses);
    if (command->verbose && !command->quiet)
        explain_backend(&result.report);
    if (command->stats)
        print_stats(job.input.path, &result, gb_now_ms() - bar.start_ms);
    return GB_EXIT_OK;
}
