#include "cli/outcome.h"

#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>

#include "cli/messages.h"
#include "cli/progress.h"

/* Writing to a pipe or a device clobbers nothing. */
bool gb_is_skipped(const gb_command *command, const char *output_path) {
    struct stat file;
    return command->job.keeps_existing && strcmp(output_path, "-") != 0 && stat(output_path, &file) == 0 &&
           S_ISREG(file.st_mode);
}

static const char *backend_that_ran(const gb_tally *tally) {
    return tally->gpu_rows == 0 ? "cpu" : tally->cpu_rows == 0 ? "cuda" : "cpu+cuda";
}

static void explain_backend(const gb_command *command, const char *input, const gb_tally *tally) {
    if (!tally->cpu_name[0])
        gb_say("%s: no backend ran, since there was nothing to filter", input);
    else if (tally->gpu_rows == 0)
        gb_say("%s: ran on cpu (%s): %s", input, tally->cpu_name,
               command->has_no_room_for_gpu ? "the memory limit leaves no room for a GPU's driver"
                                            : tally->reason);
    else if (tally->cpu_rows == 0)
        gb_say("%s: ran on cuda (%s)%s: %s", input, tally->gpu_name, tally->gpu_codec ? " with nvJPEG" : "",
               tally->reason);
    else
        gb_say("%s: ran %" PRIu64 " rows on cpu (%s) and %" PRIu64 " on cuda (%s): %s", input,
               tally->cpu_rows, tally->cpu_name, tally->gpu_rows, tally->gpu_name, tally->reason);
}

static void print_stats(const char *input, const gb_file_result *result, double total_ms) {
    const gb_tally *tally = &result->tally;
    const double *busy = tally->busy_ms;
    gb_begin_line();
    fputs("{\"input\":", stderr);
    gb_print_json_string(stderr, input);
    fprintf(stderr, ",\"backend\":\"%s\",\"width\":%d,\"height\":%d,", backend_that_ran(tally), result->width,
            result->height);
    if (tally->gpu_codec)
        fputs("\"codec\":\"gpu\",", stderr);
    fprintf(stderr, "\"ms\":{\"decode\":%.3f,\"filter\":%.3f,\"encode\":%.3f,\"write\":%.3f,", busy[GB_READ],
            busy[GB_FILTER], busy[GB_ENCODE], busy[GB_WRITE]);
    fprintf(stderr, "\"startup\":%.3f,\"upload\":%.3f,\"kernel\":%.3f,\"download\":%.3f,\"total\":%.3f}}\n",
            tally->startup_ms, tally->upload_ms, tally->kernel_ms, tally->download_ms, total_ms);
    gb_end_line();
}

int gb_report_job_failure(const gb_command *command, const char *name, const gb_error *error) {
    if (!command->kernel.path)
        return gb_report_failure(name, error);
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
    if (command->verbose && !command->quiet)
        explain_backend(command, gb_input_name(job->input_path), &result->tally);
    if (command->stats)
        print_stats(job->input_path, result, total_ms);
    return GB_EXIT_OK;
}
