#include "pipeline/file_job.h"

#include <stdlib.h>

#include "base/text.h"
#include "base/thread.h"
#include "codec/jpeg.h"
#include "metadata/exif_tags.h"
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

static bool open_writer(gb_running_job *run) {
    const gb_file_job *job = run->job;
    const gb_reader *reader = &run->source.reader;
    if (job->format && job->format->video)
        return gb_fail_file(&run->input_error,
                            "it is not Y4M, which is written only from Y4M; convert it with FFmpeg");
    run->writer = (gb_writer){.format = job->format ? job->format : gb_format_named(reader->format_name),
                              .output = &run->output,
                              .settings = job->write,
                              .frame_count = job->read.first_frame_only ? 1 : reader->frame_count};
    return (run->writer.frame_count == 1 || holds_more_frames(run)) && gb_job_opens_output(run);
}

static bool has_failed(const gb_running_job *run) {
    return run->input_error.status || run->filter_error.status || run->output_error.status;
}

static bool filter_frame(gb_running_job *run, bool may_use_gpu_codec) {
    if (gb_can_edit_jpeg(run))
        return gb_edit_jpeg(run);
    if (run->job->regions.active)
        return gb_edit_frame(run) && gb_run_frame_in_bands(run);
    return (may_use_gpu_codec && gb_run_frame_on_gpu(run)) ||
           (!has_failed(run) && gb_run_frame_in_bands(run));
}

static bool run_frame(gb_running_job *run, bool may_use_gpu_codec) {
    if (!gb_open_frame(run) || !filter_frame(run, may_use_gpu_codec))
        return false;
    gb_file_result *result = run->result;
    gb_add_to_list(result->warning, sizeof result->warning, "; ",
                   gb_exif_tags_lost(run->writer.picture.exif));
    gb_add_to_list(result->warning, sizeof result->warning, "; ", run->source.reader.warning);
    return true;
}

static bool run_frames(gb_running_job *run, bool may_use_gpu_codec) {
    gb_reader *reader = &run->source.reader;
    while (run_frame(run, may_use_gpu_codec)) {
        /* Looking for more also checks what follows the frame. */
        if (!gb_reader_has_more(reader) || run->job->read.first_frame_only)
            return !has_failed(run);
        if (!holds_more_frames(run) || !gb_reader_next_frame(reader))
            break;
    }
    return false;
}

/* nvJPEG needs the whole file in memory. */
static bool hold_for_gpu_codec(gb_running_job *run) {
    gb_input *input = &run->source.input;
    const size_t most = gb_min_size(GB_NVJPEG_MAX_BYTES, run->job->read.max_memory / 8);
    if (!run->job->gpu_codec || !gb_input_begins_with(input, GB_JPEG_SIGNATURE, sizeof GB_JPEG_SIGNATURE - 1))
        return false;
    if (gb_input_is_pipe(input))
        return gb_input_peek(input, most) < most;
    const size_t size = (size_t)input->size;
    return size < most && gb_buffer_grow(&input->buffer, size + 1, input->end, input->error) &&
           gb_input_peek(input, size + 1) == size;
}

static void describe_losses(gb_running_job *run, gb_file_result *result) {
    const gb_format *format = run->writer.format;
    if (run->writer.picture.webp.animated && !(format->holds & GB_HOLDS_ANIMATION))
        gb_add_to_list(run->fit.losses, sizeof run->fit.losses, ", ", "an animation's timing");
    char sentence[sizeof run->fit.losses + 32];
    snprintf(sentence, sizeof sentence, "%s cannot hold %s", format->name, run->fit.losses);
    gb_add_to_list(result->warning, sizeof result->warning, "; ", run->fit.losses[0] ? sentence : NULL);
}

static bool run_image(gb_running_job *run) {
    const bool may_use_gpu_codec = hold_for_gpu_codec(run);
    if (has_failed(run) || !gb_source_read_header(&run->source, &run->job->read) || !open_writer(run) ||
        !run_frames(run, may_use_gpu_codec))
        return false;
    describe_losses(run, run->result);
    const gb_encoder *encoder = run->writer.format->encoder;
    return !encoder->finish || encoder->finish(&run->writer);
}

static bool is_video(gb_running_job *run) {
    return run->job->raw.width > 0 || gb_y4m_is_next(&run->source.input);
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
    const bool done = gb_source_open(&run->source, job->input_path, &run->input_error) &&
                      (is_video(run) ? gb_run_video : run_image)(run) && gb_output_commit(&run->output);
    if (!done)
        describe_failure(run, result);
    gb_writer_close(&run->writer);
    gb_output_close(&run->output);
    gb_source_close(&run->source);
    gb_job_releases_memory(run);
    free(run);
    return done;
}
