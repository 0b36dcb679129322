#include "pipeline/file_job.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "pipeline/fit.h"

/* Different threads read, filter and write, so each has its own error. */
typedef struct running_job {
    const gb_file_job *job;
    gb_source source;
    gb_output output;
    gb_writer writer;
    gb_bands bands;
    gb_error input_error, filter_error, output_error;
} running_job;

static bool open_writer(running_job *run) {
    const gb_format *own = gb_format_named(run->source.reader.format_name);
    const gb_format *format = run->job->format ? run->job->format : own;
    /* Viewers honour the tag in some formats and not in others, so it is only trusted to stay where it was.
     */
    if (format != own || !format->keeps_orientation)
        gb_source_turn_upright(&run->source);
    run->writer = (gb_writer){.format = format,
                              .output = &run->output,
                              .picture = gb_fit_picture(&run->source.picture, format),
                              .settings = run->job->write};
    return gb_output_open(&run->output, run->job->output_path, run->source.input.descriptor,
                          &run->output_error) &&
           format->encoder->open(&run->writer);
}

static gpublur_filter filter_as_stored(const running_job *run) {
    gpublur_filter filter = run->job->filter;
    if (gb_picture_is_sideways(&run->source.picture) && filter.flags & GPUBLUR_USE_RADIUS_Y) {
        filter.radius = run->job->filter.radius_y;
        filter.radius_y = run->job->filter.radius;
    }
    return filter;
}

static bool fail_over_memory_limit(running_job *run) {
    return gb_fail(&run->filter_error, GPUBLUR_ERROR_LIMIT,
                   "%dx%d needs more than the limit of %" PRIu64 " bytes of memory; raise --max-memory",
                   run->source.picture.width, run->source.picture.height, run->job->options.max_memory);
}

/* The library gets what the codecs leave of the memory limit. */
static bool open_stream(running_job *run) {
    gb_bands *bands = &run->bands;
    gpublur_options options = run->job->options;
    const size_t needed =
        gb_source_memory_needed(&run->source) + run->writer.memory_needed + gb_bands_memory_needed(bands);
    if (needed >= options.max_memory)
        return fail_over_memory_limit(run);
    options.max_memory -= needed;
    gpublur_status status = gpublur_create(&options, &bands->context);
    if (status != GPUBLUR_OK)
        return gb_fail(&run->filter_error, status, "%s", gpublur_status_text(status));

    const gpublur_filter filter = filter_as_stored(run);
    const gpublur_image input = gb_describe(&run->source.picture);
    gpublur_image output = input;
    output.type = (int32_t)run->writer.picture.type;
    output.max_value = 0;
    status = gpublur_stream_open(bands->context, &filter, &input, &output, &bands->stream);
    if (status == GPUBLUR_ERROR_LIMIT)
        return fail_over_memory_limit(run);
    return status == GPUBLUR_OK || gb_fail(&run->filter_error, status, "%s", gpublur_error(bands->context));
}

static const char *keep_text(char *kept, size_t size, const char *text) {
    snprintf(kept, size, "%s", text);
    return kept;
}

static void describe_success(const running_job *run, gb_file_result *result) {
    result->width = run->writer.picture.width;
    result->height = run->writer.picture.height;
    result->format_name = run->writer.format->name;
    gb_fit_losses(result->losses, sizeof result->losses, &run->source.picture, &run->writer.picture,
                  run->writer.format);
    memcpy(result->busy_ms, run->bands.busy_ms, sizeof result->busy_ms);
    gpublur_report *report = &result->report;
    *report = (gpublur_report)GPUBLUR_REPORT_INIT;
    gpublur_get_report(run->bands.context, report);
    report->cpu_name = keep_text(result->cpu_name, sizeof result->cpu_name, report->cpu_name);
    report->gpu_name = keep_text(result->gpu_name, sizeof result->gpu_name, report->gpu_name);
    report->reason = keep_text(result->reason, sizeof result->reason, report->reason);
}

static void describe_failure(const running_job *run, gb_file_result *result) {
    result->output_at_fault = !run->input_error.status && !run->filter_error.status;
    result->reader_left = result->output_at_fault && run->output.reader_left;
    result->error = result->output_at_fault   ? run->output_error
                    : run->input_error.status ? run->input_error
                                              : run->filter_error;
}

static void release(running_job *run) {
    gpublur_stream_close(run->bands.stream);
    gpublur_destroy(run->bands.context);
    if (run->writer.state && run->writer.format->encoder->close)
        run->writer.format->encoder->close(&run->writer);
    free(run->writer.state);
    if (run->writer.output)
        gb_output_close(&run->output);
    gb_source_close(&run->source);
    free(run);
}

bool gb_run_file_job(const gb_file_job *job, gb_file_result *result) {
    *result = (gb_file_result){0};
    running_job *run = calloc(1, sizeof *run);
    if (!run)
        return gb_fail_memory(&result->error);
    run->job = job;
    run->bands = (gb_bands){.source = &run->source,
                            .writer = &run->writer,
                            .threads = (int)job->options.threads,
                            .progress = job->progress,
                            .listener = job->listener,
                            .filter_error = &run->filter_error};
    const bool done = gb_source_open(&run->source, &job->input, &run->input_error) && open_writer(run) &&
                      open_stream(run) && gb_bands_run(&run->bands) && gb_output_commit(&run->output);
    (done ? describe_success : describe_failure)(run, result);
    release(run);
    return done;
}
