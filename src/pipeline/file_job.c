#include "pipeline/file_job.h"

#include <stdlib.h>

#include "base/text.h"
#include "base/thread.h"
#include "pipeline/running_job.h"

gb_file_job gb_default_file_job(void) {
    return (gb_file_job){.read = {.max_pixels = 1ULL << 32,
                                  .max_memory = 4ULL << 30,
                                  .max_metadata = 64 << 20,
                                  .max_scans = 200},
                         .filter = GPUBLUR_FILTER_INIT,
                         .write.compression = 1,
                         .threads = gb_usable_cpus()};
}

static bool holds_more_frames(gb_running_job *run) {
    const gb_format *format = run->writer.format;
    const bool animated = run->source.reader.picture.webp.animated;
    return format->holds & GB_HOLDS_PAGES || (animated && format->holds & GB_HOLDS_ANIMATION) ||
           gb_fail_file(&run->input_error,
                        "it holds more than one image, which %s cannot; write TIFF, or --first-frame filters "
                        "the first alone",
                        format->name);
}

static bool open_output(gb_running_job *run) {
    const gb_file_job *job = run->job;
    const gb_reader *reader = &run->source.reader;
    run->writer = (gb_writer){.format = job->format ? job->format : gb_format_named(reader->format_name),
                              .settings = job->write,
                              .frame_count = job->read.first_frame_only ? 1 : reader->frame_count};
    if (run->writer.frame_count > 1 && !holds_more_frames(run))
        return false;
    run->writer.output = &run->output;
    return gb_output_open(&run->output, job->output_path, run->source.input.descriptor, &run->output_error);
}

static bool run_frames(gb_running_job *run) {
    gb_reader *reader = &run->source.reader;
    while (gb_run_frame(run)) {
        /* Looking for more also checks what follows the frame. */
        if (!gb_reader_has_more(reader) || run->job->read.first_frame_only)
            return !run->input_error.status;
        if (!holds_more_frames(run) || !gb_reader_next_frame(reader))
            break;
    }
    return false;
}

static bool finish_output(gb_running_job *run) {
    const gb_encoder *encoder = run->writer.format->encoder;
    return (!encoder->finish || encoder->finish(&run->writer)) && gb_output_commit(&run->output);
}

static void describe_losses(gb_running_job *run, gb_file_result *result) {
    const gb_format *format = run->writer.format;
    if (run->writer.picture.webp.animated && !(format->holds & GB_HOLDS_ANIMATION))
        gb_add_to_list(run->fit.losses, sizeof run->fit.losses, ", ", "an animation's timing");
    char sentence[sizeof run->fit.losses + 32];
    snprintf(sentence, sizeof sentence, "%s cannot hold %s", format->name, run->fit.losses);
    gb_add_to_list(result->warning, sizeof result->warning, "; ", run->fit.losses[0] ? sentence : NULL);
}

static void describe_failure(gb_running_job *run, gb_file_result *result) {
    result->output_at_fault = !run->input_error.status && !run->filter_error.status;
    result->reader_left = result->output_at_fault && run->output.reader_left;
    result->error = result->output_at_fault   ? run->output_error
                    : run->input_error.status ? run->input_error
                                              : run->filter_error;
}

bool gb_run_file_job(const gb_file_job *job, gpublur_context *context, gb_file_result *result) {
    *result = (gb_file_result){0};
    gb_running_job *run = calloc(1, sizeof *run);
    if (!run)
        return gb_fail_memory(&result->error);
    run->job = job;
    run->context = context;
    run->result = result;
    const bool done = gb_source_open(&run->source, job->input_path, &job->read, &run->input_error) &&
                      open_output(run) && run_frames(run) && finish_output(run);
    (done ? describe_losses : describe_failure)(run, result);
    gb_writer_close(&run->writer);
    if (run->writer.output)
        gb_output_close(&run->output);
    gb_source_close(&run->source);
    free(run);
    return done;
}
