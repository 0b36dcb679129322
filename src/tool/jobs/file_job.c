#include "tool/jobs/file_job.h"

#include <stdlib.h>

#include "base/text.h"
#include "lib/internal.h"
#include "os/process.h"
#include "os/thread.h"
#include "tool/jobs/nodata.h"
#include "tool/metadata/exif_tags.h"
#include "tool/metadata/fields.h"

/* A quota also has to hold the program itself, and whatever else is in the container. */
static uint64_t default_memory(void) {
    return gb_min_size(4ULL << 30, gb_memory_quota() / 4 * 3);
}

gb_file_job gb_default_file_job(void) {
    return (gb_file_job){.read = {.max_pixels = 1ULL << 32,
                                  .max_memory = default_memory(),
                                  .max_metadata = 64 << 20,
                                  .max_scans = 200},
                         .steps = {1, {{.filter = GPUBLUR_FILTER_INIT}}},
                         .write.compression = 1,
                         .threads = gb_usable_cpus()};
}

static bool holds_more_frames(gb_running_job *run) {
    const gb_format *format = run->writer.format;
    const bool animated = run->source.reader.picture.animation.is_set;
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
                              .threads = job->threads,
                              .meter = job->read.meter,
                              .has_all_frames = !reader->may_have_more &&
                                                (!job->read.first_frame_only || reader->frame_count == 1),
                              .frame_count = job->read.first_frame_only ? 1 : reader->frame_count};
    return (run->writer.frame_count == 1 || holds_more_frames(run)) && gb_job_opens_output(run);
}

static bool has_failed(const gb_running_job *run) {
    return run->input_error.status || run->filter_error.status || run->output_error.status;
}

/* ---- Choosing a frame's route, and finding the memory for it ---- */

static bool changes_samples(const gb_running_job *run) {
    const gpublur_filter *filter = run->sized.filters;
    const bool has_radius =
        filter->radius > 0 || (filter->flags & GPUBLUR_USE_RADIUS_Y && filter->radius_y > 0);
    return has_radius || !gb_filter_kind_of(filter->kind)->is_mean || run->sized.count > 1 ||
           filter->flags & (GPUBLUR_DITHER | GPUBLUR_EXPAND) ||
           gb_picture_full_scale(&run->source.picture) != gb_picture_full_scale(&run->writer.picture);
}

/* A frame that is not searched is taken to have nodata, which needs the most memory. */
static bool choose_route(gb_running_job *run, bool may_search) {
    const bool marks_nodata = run->source.picture.nodata.is_set && changes_samples(run);
    const uint64_t for_search = gb_source_memory_needed(&run->source);
    const bool searches = marks_nodata && may_search && gb_job_has_room(run, for_search);
    bool has_nodata = marks_nodata;
    if (searches && !(gb_job_claims_memory(run, for_search) && gb_find_nodata(run, &has_nodata)))
        return false;
    run->route = has_nodata              ? GB_AROUND_NODATA
                 : gb_can_edit_jpeg(run) ? GB_AS_JPEG_BLOCKS
                 : gb_steps_have_regions(&run->job->steps) || run->source.picture.extra_count > 0
                     ? GB_SELECTED
                     : GB_IN_BANDS;
    const bool expands = gb_steps_have_flag(&run->job->steps, GPUBLUR_EXPAND);
    run->avoids_nodata =
        marks_nodata && !has_nodata && !expands && run->writer.format->holds & GB_HOLDS_NODATA;
    /* The border's samples are 0, and it is alpha that says what they are. */
    run->writer.picture.nodata.is_set &= !expands;
    return !(searches && has_nodata) || gb_check_nodata_filter(run);
}

static bool weigh_frame(gb_running_job *run, uint64_t *needed) {
    return (run->route == GB_IN_BANDS         ? gb_weigh_bands
            : run->route == GB_AS_JPEG_BLOCKS ? gb_weigh_jpeg_edit
                                              : gb_weigh_edit)(run, needed);
}

/* So that the figure in a refusal is enough for the later frames too. */
static bool weigh_later_frames(gb_running_job *run, uint64_t *most) {
    gb_reader *reader = &run->source.reader;
    while (reader->decoder->has_frame_headers && !run->job->read.first_frame_only &&
           gb_reader_has_more(reader)) {
        uint64_t needed;
        run->frame++;
        if (!gb_reader_next_frame(reader) || !gb_open_frame(run) || !choose_route(run, false) ||
            !weigh_frame(run, &needed))
            return false;
        *most = gb_max_size(*most, needed);
    }
    return true;
}

static bool claim_frame(gb_running_job *run, uint64_t held) {
    uint64_t needed;
    return choose_route(run, !run->job->is_dry_run) && weigh_frame(run, &needed) &&
           (gb_job_has_room(run, needed + held) || weigh_later_frames(run, &needed)) &&
           gb_job_claims_memory(run, needed + held);
}

/* ---- The frames ---- */

/* A stream of Netpbm images is taken to go on as it has begun. */
static void begin_progress(gb_running_job *run, int frames_done) {
    enum {
        SLOW_FILTER = 20
    };
    const gb_reader *reader = &run->source.reader;
    const gb_input *input = &run->source.input;
    uint64_t frames = (uint64_t)run->writer.frame_count;
    if (reader->may_have_more && !run->job->read.first_frame_only) {
        const uint64_t each = frames_done ? gb_input_consumed(input) / (uint64_t)frames_done
                                          : gb_picture_bytes(&reader->picture);
        frames = gb_input_is_pipe(input) ? 0 : gb_max_size(((uint64_t)input->size + each / 2) / each, 1);
    }
    gb_meter_begin_frame(run->job->read.meter, frames_done, frames);
    int weight = 0;
    for (int i = 0; i < run->job->steps.count; i++) {
        const int most = gb_filter_kind_of(run->job->steps.at[i].filter.kind)->max_radius;
        weight += most > 0 && most < GPUBLUR_MAX_RADIUS ? SLOW_FILTER : 2;
    }
    gb_meter_weigh(run->job->read.meter, GB_FILTERING, weight);
}

static bool filter_frame(gb_running_job *run, bool may_use_gpu_codec) {
    if (run->route == GB_AS_JPEG_BLOCKS)
        return gb_edit_jpeg(run);
    if (run->route != GB_IN_BANDS)
        return gb_edit_frame(run) && gb_run_frame_in_bands(run);
    return gb_run_frame_on_gpu(run, may_use_gpu_codec) || (!has_failed(run) && gb_run_frame_in_bands(run));
}

static void warn_of_ignored_options(gb_running_job *run) {
    const gb_file_job *job = run->job;
    if (job->write.quality && job->format && !(job->format->holds & GB_HOLDS_QUALITY))
        gb_job_warns(run, "-q is ignored, since the format is lossless; --compression sets its effort");
    const bool dithers = gb_steps_have_flag(&job->steps, GPUBLUR_DITHER);
    if (dithers && run->writer.picture.type != GPUBLUR_U8)
        gb_job_warns(run, "--dither is ignored, since the output has more than 8 bits; give --depth 8");
    else if (dithers && gb_filtered_picture(&run->conversion)->type != GPUBLUR_U8)
        gb_job_warns(run, "--dither is ignored, since colours are converted after the filter");
    gb_warn_of_ignored_alpha(run, gb_picture_has_alpha(&run->source.picture) &&
                                      !run->source.picture.extra_is_data);
}

static void note_losses(gb_running_job *run) {
    const gb_picture *from = &run->source.reader.picture, *to = &run->writer.picture;
    const gb_exr_style *exr = &from->exr;
    const int data_window[4] = {exr->x, exr->y, exr->x + from->width - 1, exr->y + from->height - 1};
    const bool has_two_windows = exr->is_source && memcmp(data_window, exr->display, sizeof data_window) != 0;
    const unsigned holds = run->writer.format->holds;
    gb_note_loss(&run->conversion, to->animation.is_set && !(holds & GB_HOLDS_ANIMATION),
                 "an animation's timing");
    gb_note_loss(&run->conversion, to->extra_count < from->extra_count,
                 holds & GB_HOLDS_ANY_EXTRA ? "extra channels beside converted colours (dropped)"
                                            : "extra channels (dropped)");
    gb_note_loss(&run->conversion,
                 has_two_windows && (!(holds & GB_HOLDS_WINDOWS) || gb_library_resizes(run)),
                 "a display window (the data window is written)");
}

/* A Netpbm image is the first of a stream if enough follows it to be another. */
static bool is_still(gb_running_job *run) {
    const gb_reader *reader = &run->source.reader;
    bool names_frames = false;
    for (int i = 0; i < run->job->steps.count; i++) {
        const gb_region_settings *regions = &run->job->steps.at[i].regions;
        names_frames |= regions->count > 0 &&
                        (regions->labels[0]->frame != GB_EVERY_FRAME || gb_regions_name_frames(regions));
    }
    char next[4];
    return reader->frame_count == 1 &&
           !(names_frames && reader->may_have_more &&
             gb_input_look_ahead(reader->input, gb_picture_bytes(&reader->picture), next, sizeof next) ==
                 sizeof next);
}

static bool run_frame(gb_running_job *run, int index, bool may_use_gpu_codec) {
    const gb_input *input = &run->source.input;
    begin_progress(run, index);
    run->frame = index == 0 && is_still(run) ? GB_STILL : index;
    if (!gb_open_frame(run) ||
        !claim_frame(run, may_use_gpu_codec && !gb_input_is_pipe(input) ? 2 * input->end : 0) ||
        (index == 0 && !gb_job_counts_regions(run)) ||
        !(run->job->is_dry_run || filter_frame(run, may_use_gpu_codec)))
        return false;
    const gb_picture *picture = &run->writer.picture;
    gb_job_warns(run, gb_exif_tags_lost(picture->exif));
    gb_job_warns(run, picture->fields && run->writer.format->holds & GB_HOLDS_METADATA
                          ? picture->fields->warning
                          : NULL);
    gb_job_warns(run, run->writer.warning);
    gb_job_warns(run, run->conversion.colour.obstacle.text);
    note_losses(run);
    warn_of_ignored_options(run);
    return true;
}

static bool run_frames(gb_running_job *run, bool may_use_gpu_codec) {
    gb_reader *reader = &run->source.reader;
    for (int index = 0; run_frame(run, index, may_use_gpu_codec); index++) {
        if (run->job->is_dry_run)
            return reader->may_have_more || gb_job_saw_frames(run, reader->frame_count);
        /* Looking for more also checks what follows the frame. */
        if (!gb_reader_has_more(reader) || run->job->read.first_frame_only)
            return !has_failed(run) && gb_job_saw_frames(run, index + 1);
        if (!holds_more_frames(run))
            break;
        if (!gb_reader_next_frame(reader))
            return gb_reader_tolerates(reader);
    }
    return false;
}

static void describe_losses(gb_running_job *run) {
    const gb_format *format = run->writer.format;
    char sentence[sizeof run->conversion.losses + 32];
    snprintf(sentence, sizeof sentence, "%s cannot hold %s", format->name, run->conversion.losses);
    gb_job_warns(run, run->source.reader.warnings);
    gb_job_warns(run, run->conversion.losses[0] ? sentence : NULL);
}

static bool run_image(gb_running_job *run) {
    const bool may_use_gpu_codec = gb_hold_for_gpu_codec(run);
    gb_read_settings settings = run->job->read;
    settings.threads = run->job->threads;
    if (has_failed(run) || !gb_source_read_header(&run->source, &settings) || !open_writer(run) ||
        !run_frames(run, may_use_gpu_codec))
        return false;
    describe_losses(run);
    const gb_encoder *encoder = run->writer.format->encoder;
    return run->job->is_dry_run || !encoder->finish || encoder->finish(&run->writer);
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
    if (run->source.input.damaged && !run->job->read.salvage)
        gb_add_to_list(result->error.text, sizeof result->error.text, "; ",
                       "--salvage filters any part that decodes");
}

bool gb_run_file_job(const gb_file_job *job, gpublur_context *context, gb_file_result *result) {
    *result = (gb_file_result){0};
    gb_running_job *run = calloc(1, sizeof *run);
    if (!run)
        return gb_fail_memory(&result->error);
    gb_file_job own = *job;

    run->job = &own;
    run->context = context;
    run->result = result;
    gpublur_set_progress(context, job->read.meter ? gb_meter_follow_library : NULL, job->read.meter);
    const bool is_whole = gb_source_open(&run->source, job->input_path, &run->input_error) &&
                          gb_job_opens_masks(run, &own.steps) &&
                          (is_video(run) ? gb_run_video : run_image)(run);
    gpublur_set_progress(context, NULL, NULL);
    gb_writer_close(&run->writer);
    gb_recolouring_free(&run->conversion.colour);
    gb_source_close(&run->source);
    const bool done = is_whole && (job->is_dry_run || gb_output_commit(&run->output));
    if (!done)
        describe_failure(run, result);
    result->was_dropped = run->output.was_dropped;
    gb_output_close(&run->output);
    gb_job_closes_masks(run);
    gb_stored_steps_free(&run->stored);
    if (job->budget && result->memory > job->budget->kept_by_each)
        gpublur_trim(context);
    gb_job_releases_memory(run);
    free(run);
    return done;
}
