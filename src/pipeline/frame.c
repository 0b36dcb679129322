/* One frame of a file: what to do to it on the way in and out, whether there is the memory, and doing it. */
#include <inttypes.h>
#include <math.h>

#include "base/text.h"
#include "metadata/exif_tags.h"
#include "pipeline/running_job.h"

static int reach(const gpublur_filter *filter, double radius) {
    if (filter->kind == GPUBLUR_GAUSSIAN)
        return (int)ceil(3 * radius);
    return (int)ceil(radius) * (filter->passes > 1 ? (int)filter->passes : 1);
}

static gb_preparation plan_preparation(const gb_running_job *run) {
    const gpublur_filter *filter = &run->job->filter;
    const gb_format *format = run->writer.format;
    return (gb_preparation){
        /* Viewers honour the tag in some formats and not in others, so it is only trusted to stay where it
           was. */
        .turn_upright = format != gb_format_named(run->source.reader.format_name),
        .straighten_alpha = !(format->holds & GB_HOLDS_PREMULTIPLIED) || filter->flags & GPUBLUR_LINEAR,
        .expand = run->job->expand,
        .border_x = reach(filter, filter->radius),
        .border_y = reach(filter, filter->flags & GPUBLUR_USE_RADIUS_Y ? filter->radius_y : filter->radius)};
}

static bool open_ends(gb_running_job *run) {
    const gb_file_job *job = run->job;
    gb_source *source = &run->source;
    if (source->reader.picture.cmyk && job->filter.flags & GPUBLUR_LINEAR)
        return gb_fail_file(&run->input_error,
                            "--linear is for sRGB and not for CMYK; leave it out, or convert to RGB first");
    if (!gb_source_prepare(source, plan_preparation(run)))
        return false;
    gb_fit_picture(&run->fit, &source->picture, run->writer.format, job->fit);
    run->writer.picture = run->fit.picture;
    run->writer.picture.webp.animated &= !job->read.first_frame_only;
    return run->writer.format->encoder->open(&run->writer);
}

static gpublur_filter filter_as_stored(const gb_running_job *run) {
    gpublur_filter filter = run->job->filter;
    if (gb_picture_is_sideways(&run->source.picture) && filter.flags & GPUBLUR_USE_RADIUS_Y) {
        filter.radius = run->job->filter.radius_y;
        filter.radius_y = run->job->filter.radius;
    }
    return filter;
}

static bool allows_memory(gb_running_job *run, uint64_t needed) {
    const uint64_t limit = run->job->read.max_memory;
    return needed <= limit ||
           gb_fail(&run->filter_error, GPUBLUR_ERROR_LIMIT,
                   "%dx%d needs at least %" PRIu64 "M of memory, and the limit is %.6gM; raise --max-memory",
                   run->source.picture.width, run->source.picture.height, (needed >> 20) + 1,
                   (double)limit / (1 << 20));
}

/* The codecs are weighed first, so that a hopeless image is not even planned. */
static bool open_stream(gb_running_job *run, gb_bands *bands) {
    const size_t for_codecs =
        gb_source_memory_needed(&run->source) + run->writer.memory_needed + gb_bands_memory_needed(bands);
    if (!allows_memory(run, for_codecs))
        return false;
    const gpublur_filter filter = filter_as_stored(run);
    const gpublur_image input = gb_describe(&run->source.picture);
    gpublur_image output = input;
    output.type = (int32_t)run->writer.picture.type;
    output.max_value = 0;
    const gpublur_status status = gpublur_stream_open(run->context, &filter, &input, &output, &bands->stream);
    if (status != GPUBLUR_OK && status != GPUBLUR_ERROR_LIMIT)
        return gb_fail(&run->filter_error, status, "%s", gpublur_error(run->context));
    gpublur_report report = GPUBLUR_REPORT_INIT;
    gpublur_get_report(run->context, &report);
    return allows_memory(run, for_codecs + report.memory_bytes);
}

static void record(gb_running_job *run) {
    gb_file_result *result = run->result;
    result->width = run->writer.picture.width;
    result->height = run->writer.picture.height;
    gb_tally_add(&result->tally, run->context);
    gb_add_to_list(result->warning, sizeof result->warning, "; ",
                   gb_exif_tags_lost(run->writer.picture.exif));
    gb_add_to_list(result->warning, sizeof result->warning, "; ", run->source.reader.warning);
}

bool gb_run_frame(gb_running_job *run) {
    gb_bands bands = {.source = &run->source,
                      .context = run->context,
                      .writer = &run->writer,
                      .threads = run->job->threads,
                      .progress = run->job->progress,
                      .listener = run->job->listener,
                      .filter_error = &run->filter_error,
                      .busy_ms = run->result->tally.busy_ms};
    const bool done = open_ends(run) && open_stream(run, &bands) && gb_bands_run(&bands);
    if (done)
        record(run);
    gpublur_stream_close(bands.stream);
    return done;
}
