/* One frame of a file: what to do to it on the way in and out, whether there is the memory, and doing it. */

#include "lib/internal.h"
#include "tool/jobs/running_job.h"
#include "tool/metadata/fields.h"

gpublur_filter *gb_chain_for(gb_running_job *run, const gb_picture *picture) {
    return gb_store_steps(&run->stored, &run->job->steps, &run->sized, picture, &run->filter_error)
               ? run->stored.filters
               : NULL;
}

gb_picture gb_picture_after_steps(const gb_running_job *run, const gb_picture *picture) {
    return gb_library_resizes(run) ? gb_picture_at_step(&run->sized, picture, run->sized.count) : *picture;
}

static bool keeps_format(const gb_running_job *run) {
    return run->writer.format == gb_format_named(run->source.reader.format_name);
}

static gb_preparation plan_preparation(const gb_running_job *run) {
    const gb_steps *steps = &run->job->steps;
    const gb_format *format = run->writer.format;
    return (gb_preparation){/* Viewers honour the tag in some formats and not in others, so it is only trusted
                               to stay where it was. */
                            .turn_upright = !keeps_format(run) || format->is_upright,
                            .keeps_extras = format->holds & GB_HOLDS_ANY_EXTRA,
                            .straighten_alpha = !(format->holds & GB_HOLDS_ANY_EXTRA) ||
                                                (gb_steps_have_flag(steps, GPUBLUR_LINEAR) &&
                                                 !run->source.reader.picture.colour.is_light),
                            .expand = gb_steps_have_flag(steps, GPUBLUR_EXPAND),
                            .border_x = steps->count == 1 ? gb_filter_border(run->sized.filters, false) : 0,
                            .border_y = steps->count == 1 ? gb_filter_border(run->sized.filters, true) : 0};
}

static gb_conversion_settings conversion_settings(const gb_running_job *run) {
    const gb_steps *steps = &run->job->steps;
    gb_conversion_settings conversion = run->job->conversion;
    conversion.withheld = (gb_steps_have_regions(steps) ? GB_CAPTIONS : 0) |
                          (gb_steps_have_kind(steps, GPUBLUR_REDACT) ? GB_OWNER | GB_LOCATION : 0) |
                          (run->sized.resizes || gb_steps_have_flag(steps, GPUBLUR_EXPAND) ? GB_PANORAMA : 0);
    return conversion;
}

static bool prepare(gb_running_job *run, gb_preparation preparation) {
    if (!gb_source_prepare(&run->source, preparation))
        return false;
    const gb_picture filtered = gb_picture_after_steps(run, &run->source.picture);
    return gb_plan_conversion(&run->conversion, &filtered, run->writer.format, conversion_settings(run),
                              &run->input_error);
}

/* Colours can only be converted with straight alpha. Extra channels stay where they are in the row, if that
 * keeps its type. */
static bool prepare_source(gb_running_job *run) {
    gb_preparation preparation = plan_preparation(run);
    if (!(run->writer.format->holds & GB_HOLDS_METADATA ||
          gb_fields_take_exif_rights(&run->source.reader.picture, &run->input_error)) ||
        !prepare(run, preparation))
        return false;
    const gb_picture *picture = &run->source.picture;
    const gb_recolouring *colour = &run->conversion.colour;
    const bool drops_extras = picture->extra_count > 0 && colour->from.type != colour->to.type;
    if (!colour->transform || (!picture->premultiplied && !drops_extras))
        return true;
    preparation.straighten_alpha = true;
    preparation.keeps_extras = !drops_extras && preparation.keeps_extras;
    return prepare(run, preparation);
}

static bool check_options(gb_running_job *run) {
    const gb_picture *picture = &run->source.reader.picture;
    const gb_exr_style *exr = &picture->exr;
    const gb_steps *steps = &run->job->steps;
    const char *for_rgb = gb_steps_have_flag(steps, GPUBLUR_LINEAR) ? "--linear"
                          : gb_steps_have_kind(steps, GPUBLUR_TONE) ? "tone"
                          : gb_steps_have_kind(steps, GPUBLUR_GLOW) ? "glow"
                                                                    : NULL;
    if (picture->cmyk && for_rgb)
        return gb_fail_file(&run->input_error,
                            "%s is for sRGB and not for CMYK; leave it out, or convert to RGB first",
                            for_rgb);
    size_t regions = 0;
    for (int i = 0; i < steps->count; i++)
        regions += steps->at[i].regions.count;
    if (regions > 0 && (exr->x != exr->display[0] || exr->y != exr->display[1]))
        return gb_fail_file(
            &run->input_error,
            "its data and display windows begin in different places, so a region could mean either; "
            "give a --mask, or make them one, as with oiiotool --croptofull");
    const gb_picture shown = gb_upright_picture(picture);
    return gb_size_steps(&run->sized, steps, shown.width, shown.height, run->frame, &run->job->read,
                         &run->input_error);
}

bool gb_open_frame(gb_running_job *run) {
    const gb_file_job *job = run->job;
    const gb_source *source = &run->source;
    if (!check_options(run) || !prepare_source(run))
        return false;
    run->writer.picture = run->conversion.picture;
    run->result->width = source->picture.width;
    run->result->height = source->picture.height;
    run->writer.picture.animation.is_set &= !job->read.first_frame_only;
    run->writer.keeps_pixels = gb_steps_have_regions(&job->steps) && !run->sized.resizes && keeps_format(run);
    return run->writer.format->encoder->open(&run->writer);
}

/* On the other routes the filtering is over, and the rows only pass through, with any extra channels. */
static gpublur_status open_stream(gb_running_job *run, gpublur_stream **stream) {
    static const gpublur_filter copy = GPUBLUR_FILTER_INIT;
    const gb_picture *made = gb_filtered_picture(&run->conversion);
    const bool filters = run->route == GB_IN_BANDS;
    gb_picture picture = run->source.picture;
    picture.width = filters ? picture.width : made->width;
    picture.height = filters ? picture.height : made->height;
    const gpublur_filter *filter = filters ? gb_chain_for(run, &picture) : &copy;
    const gb_picture as_one_channel = {(int)gb_picture_row_samples(&picture), picture.height, 1, picture.type,
                                       .max_value = picture.max_value};
    const gpublur_image input = gb_describe(picture.extra_count > 0 ? &as_one_channel : &picture);
    gpublur_image output = input;
    output.width = filters ? (uint32_t)made->width : output.width;
    output.height = (uint32_t)made->height;
    output.type = (int32_t)made->type;
    output.max_value = 0;
    return filter ? gpublur_stream_open(run->context, filter, &input, &output, stream) : GPUBLUR_ERROR_MEMORY;
}

static gb_bands plan_bands(gb_running_job *run) {
    return (gb_bands){.source = &run->source,
                      .context = run->context,
                      .conversion = &run->conversion,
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
