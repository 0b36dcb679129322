/* One frame of a file: what to do to it on the way in and out, whether there is the memory, and doing it. */
#include <math.h>

#include "filters/filters.h"
#include "metadata/exif_tags.h"
#include "pipeline/running_job.h"

static int reach(const gpublur_filter *filter, double radius) {
    const unsigned takes = gb_filter_kind_of(filter->kind)->takes;
    if (takes & GB_TAKES_SIGMA)
        return (int)ceil(3 * radius);
    return takes & GB_TAKES_RADIUS ? (int)ceil(radius) * gb_max((int)filter->passes, 1) : 1;
}

static gb_preparation plan_preparation(const gb_running_job *run) {
    const gpublur_filter *filter = &run->job->filter;
    const gb_format *format = run->writer.format;
    return (gb_preparation){
        /* Viewers honour the tag in some formats and not in others, so it is only trusted to stay where it
           was. */
        .turn_upright = format != gb_format_named(run->source.reader.format_name),
        .straighten_alpha = !(format->holds & GB_HOLDS_ANY_EXTRA) || filter->flags & GPUBLUR_LINEAR,
        .expand = run->job->expand,
        .border_x = reach(filter, filter->radius),
        .border_y = reach(filter, filter->flags & GPUBLUR_USE_RADIUS_Y ? filter->radius_y : filter->radius)};
}

bool gb_open_frame(gb_running_job *run) {
    const gb_file_job *job = run->job;
    gb_source *source = &run->source;
    if (source->reader.picture.cmyk && job->filter.flags & GPUBLUR_LINEAR)
        return gb_fail_file(&run->input_error,
                            "--linear is for sRGB and not for CMYK; leave it out, or convert to RGB first");
    if (!gb_source_prepare(source, plan_preparation(run)))
        return false;
    gb_fit_picture(&run->fit, &source->picture, run->writer.format, job->fit);
    run->writer.picture = run->fit.picture;
    run->result->width = source->picture.width;
    run->result->height = source->picture.height;
    run->writer.picture.webp.animated &= !job->read.first_frame_only;
    /* Coding a lossy WebP again would change the pixels that are to be kept. */
    run->writer.picture.webp.lossless |=
        job->regions.active && !job->write.quality && source->reader.picture.webp.is_source;
    if (job->filter.kind == GPUBLUR_REDACT)
        gb_exif_tags_drop_location(run->writer.picture.exif);
    return run->writer.format->encoder->open(&run->writer);
}

/* The codecs are weighed first, so that a hopeless image is not even planned. */
static bool open_stream(gb_running_job *run, gb_bands *bands) {
    const size_t for_codecs =
        gb_source_memory_needed(&run->source) + run->writer.memory_needed + gb_bands_memory_needed(bands);
    if (!gb_job_allows_memory(run, for_codecs))
        return false;
    const gpublur_filter filter = run->job->regions.active ? (gpublur_filter)GPUBLUR_FILTER_INIT
                                                           : gb_filter_for(run->job, &run->source.picture);
    const gpublur_image input = gb_describe(&run->source.picture);
    gpublur_image output = input;
    output.type = (int32_t)run->writer.picture.type;
    output.max_value = 0;
    const gpublur_status status = gpublur_stream_open(run->context, &filter, &input, &output, &bands->stream);
    if (status != GPUBLUR_OK && status != GPUBLUR_ERROR_LIMIT)
        return gb_fail(&run->filter_error, status, "%s", gpublur_error(run->context));
    gpublur_report report = GPUBLUR_REPORT_INIT;
    gpublur_get_report(run->context, &report);
    return gb_job_claims_memory(run, for_codecs + report.memory_bytes);
}

bool gb_run_frame_in_bands(gb_running_job *run) {
    gb_bands bands = {.source = &run->source,
                      .context = run->context,
                      .writer = &run->writer,
                      .threads = run->job->threads,
                      .progress = run->job->progress,
                      .listener = run->job->listener,
                      .filter_error = &run->filter_error,
                      .busy_ms = run->result->tally.busy_ms};
    const bool done = open_stream(run, &bands) && gb_bands_run(&bands);
    if (done && !run->job->regions.active)
        gb_tally_add(&run->result->tally, run->context);
    gpublur_stream_close(bands.stream);
    return done;
}
