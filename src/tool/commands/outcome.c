#include "tool/commands/outcome.h"

#include <inttypes.h>
#include <string.h>

#include "tool/cli/messages.h"
#include "tool/cli/progress.h"

/* Writing to a pipe or a device clobbers nothing. */
bool gb_is_skipped(const gb_command *command, const char *output_path) {
    return command->job.keeps_existing && strcmp(output_path, "-") != 0 &&
           gb_look_at(output_path).kind == GB_REGULAR_FILE;
}

static void explain_backend(const gb_command *command, const char *input, const gb_statistics *statistics) {
    if (!statistics->cpu_name[0])
        gb_say("%s: no backend ran, since there was nothing to filter", input);
    else if (statistics->gpu_rows == 0)
        gb_say("%s: ran on cpu (%s): %s", input, statistics->cpu_name,
               command->has_no_room_for_gpu ? "the memory limit leaves no room for a GPU's driver"
                                            : statistics->reason);
    else if (statistics->cpu_rows == 0)
        gb_say("%s: ran on %s (%s)%s: %s", input, statistics->gpu_backend, statistics->gpu_name,
               statistics->gpu_codec ? " with its JPEG codec" : "", statistics->reason);
    else
        gb_say("%s: ran %" PRIu64 " rows on cpu (%s) and %" PRIu64 " on %s (%s): %s", input,
               statistics->cpu_rows, statistics->cpu_name, statistics->gpu_rows, statistics->gpu_backend,
               statistics->gpu_name, statistics->reason);
}

static void print_stats(const char *input, const gb_file_result *result, double total_ms) {
    const gb_statistics *statistics = &result->statistics;
    const double *busy = statistics->busy_ms;
    gb_begin_line();
    fputs("{\"input\":", stderr);
    gb_print_json_string(stderr, input);
    fprintf(stderr, ",\"backend\":\"%s%s\",\"width\":%d,\"height\":%d,",
            statistics->gpu_rows > 0 && statistics->cpu_rows > 0 ? "cpu+" : "",
            statistics->gpu_rows > 0 ? statistics->gpu_backend : "cpu", result->width, result->height);
    if (statistics->gpu_codec)
        fputs("\"codec\":\"gpu\",", stderr);
    fprintf(stderr, "\"ms\":{\"decode\":%.3f,\"filter\":%.3f,\"encode\":%.3f,\"write\":%.3f,", busy[GB_READ],
            busy[GB_FILTER], busy[GB_ENCODE], busy[GB_WRITE]);
    fprintf(stderr, "\"startup\":%.3f,\"upload\":%.3f,\"kernel\":%.3f,\"download\":%.3f,\"total\":%.3f}}\n",
            statistics->startup_ms, statistics->upload_ms, statistics->kernel_ms, statistics->download_ms,
            total_ms);
    gb_end_line();
}

int gb_report_job_failure(const gb_command *command, const char *name, const gb_error *error) {
    if (!command->kernel.path)
        return gb_report_backend_failure(command->options.backend, name, error);
    const bool unavailable = error->status == GPUBLUR_ERROR_UNAVAILABLE;
    gb_say("%s: %s", unavailable ? "--kernel is not available" : name, error->text);
    return unavailable ? GB_EXIT_NO_BACKEND : GB_EXIT_FAILED;
}

int gb_report_outcome(const gb_command *command, const gb_file_job *job, const gb_file_result *result,
                      double total_ms) {
    if (result->reader_left)
        return GB_EXIT_FAILED;
    if (result->error.status)
        return gb_report_job_failure(command,
                                     result->output_at_fault ? gb_output_name(job->output_path)
                                                             : gb_input_name(job->input_path),
                                     &result->error);
    if (result->was_dropped)
        return GB_EXIT_OK;
    if (result->warning[0] && !command->quiet)
        gb_say("%s: warning: %s", gb_output_name(job->output_path), result->warning);
    if (job->is_dry_run)
        return GB_EXIT_OK;
    if (command->verbose && !command->quiet)
        explain_backend(command, gb_input_name(job->input_path), &result->statistics);
    if (command->stats)
        print_stats(job->input_path, result, total_ms);
    return GB_EXIT_OK;
}
