/* One frame of a file: what to do to it on the way in and out, whether there is the memory, and doing it. */
#include <math.h>

#include "lib/internal.h"
#include "tool/jobs/running_job.h"
#include "tool/metadata/fields.h"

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

static gb_conversion_settings conversion_settings(const gb_file_job *job) {
    gb_conversion_settings conversion = job->conversion;
    conversion.withheld = (job->regions.active ? GB_CAPTIONS : 0) |
                          (job->filter.kind == GPUBLUR_REDACT ? GB_OWNER | GB_LOCATION : 0) |
                          (job->expand ? GB_PANORAMA : 0);
    return conversion;
}

bool gb_open_frame(gb_running_job *run) {
    const gb_file_job *job = run->job;
    gb_source *source = &run->source;
    if (source->reader.picture.cmyk && job->filter.flags & GPUBLUR_LINEAR)
        return gb_fail_file(&run->input_error,
                            "--linear is for sRGB and not for CMYK; leave it out, or convert to RGB first");
    if (!gb_source_prepare(source, plan_preparation(run)))
        return false;
    gb_plan_conversion(&run->conversion, &source->picture, run->writer.format, conversion_settings(job));
    run->writer.picture = run->conversion.picture;
    run->result->width = source->picture.width;
    run->result->height = source->picture.height;
    run->writer.picture.webp.animated &= !job->read.first_frame_only;
    /* Coding a lossy WebP again would change the pixels that are to be kept. */
    run->writer.picture.webp.lossless |=
        job->regions.active && !job->write.quality && source->reader.picture.webp.is_source;
    return run->writer.format->encoder->open(&run->writer);
}

/* On the other routes the filtering is over, and the rows only pass through. */
static gpublur_status open_stream(gb_running_job *run, gpublur_stream **stream) {
    const gpublur_filter filter = run->route == GB_IN_BANDS ? gb_filter_for(run->job, &run->source.picture)
                                                            : (gpublur_filter)GPUBLUR_FILTER_INIT;
    const gpublur_image input = gb_describe(&run->source.picture);
    gpublur_image output = input;
    output.type = (int32_t)run->writer.picture.type;
    output.max_value = 0;
    return gpublur_stream_open(run->context, &filter, &input, &output, stream);
}

static gb_bands plan_bands(gb_running_job *run) {
    return (gb_bands){.source = &run->source,
                      .context = run->context,
                      .writer = &run->writer,
                      .threads = run->job->threads,
                      .avoids_nodata = run->avoids_nodata,
                      .filter_error = &run->filter_error,
                      .busy_ms = run->result->statistics.busy_ms};
}

/* A stream that is only opened has touched none of its rows. Its plan grows with the sides, so for absurd
 * ones the codecs are weighed first. */
bool gb_weigh_bands(gb_running_job *run, uint64_t *needed) {
    enum {
        ABSURD_SIDE = 1 << 22
    };
    gb_bands bands = plan_bands(run);
    *needed =
        gb_source_memory_needed(&run->source) + run->writer.memory_needed + gb_bands_memory_needed(&bands);
    if (gb_max(run->result->width, run->result->height) > ABSURD_SIDE && !gb_job_has_room(run, *needed))
        return true;
    const gpublur_status status = open_stream(run, &bands.stream);
    if (status != GPUBLUR_OK && status != GPUBLUR_ERROR_LIMIT)
        return gb_fail(&run->filter_error, status, "%s", gpublur_error(run->context));
    gpublur_report report = GPUBLUR_REPORT_INIT;
    gpublur_get_report(run->context, &report);
    gpublur_stream_close(bands.stream);
    *needed += report.memory_bytes;
    return true;
}

bool gb_run_frame_in_bands(gb_running_job *run) {
    gb_bands bands = plan_bands(run);
    const gpublur_status status = open_stream(run, &bands.stream);
    const bool done = status == GPUBLUR_OK
                          ? gb_bands_run(&bands)
                          : gb_fail(&run->filter_error, status, "%s", gpublur_error(run->context));
    if (done && run->route == GB_IN_BANDS)
        gb_statistics_add(&run->result->statistics, run->context);
    gpublur_stream_close(bands.stream);
    return done;
}
