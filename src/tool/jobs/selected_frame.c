/* A frame of which only some samples are filtered, or which has more channels than the library takes: it is
 * read whole and edited as it is stored, and only then goes to the writer. */
#include "os/clock.h"
#include "os/hints.h"
#include "tool/jobs/nodata.h"

static gb_picture edited_picture(const gb_running_job *run) {
    gb_picture result = gb_picture_after_steps(run, &run->source.as_stored);
    result.type = gb_filtered_picture(&run->conversion)->type;
    result.max_value = 0;
    result.nodata = gb_filtered_picture(&run->conversion)->nodata;
    return result;
}

/* The frame as it was read is gone by the time that the result is written. */
bool gb_weigh_edit(gb_running_job *run, uint64_t *needed) {
    const gb_picture *stored = &run->source.as_stored, result = edited_picture(run);
    const gpublur_image from = gb_describe(stored), to = gb_describe(&result);
    uint64_t for_filter = 0, for_writing = 0;
    gpublur_filter *filters = gb_chain_for(run, stored);
    const bool weighed =
        filters &&
        (run->route == GB_AROUND_NODATA ? gb_weigh_nodata(run, &for_filter)
                                        : gb_weigh_steps(run, filters, &run->source.reader.picture,
                                                         run->frame, &from, &to, &for_filter)) &&
        gb_weigh_bands(run, &for_writing);
    *needed = gb_picture_bytes(&result) +
              gb_max_size(gb_source_memory_needed(&run->source) + gb_picture_bytes(stored) + for_filter,
                          for_writing);
    return weighed;
}

static gpublur_image describe_part(const gb_picture *picture, unsigned char *pixels, int part) {
    const gb_picture own = gb_picture_part(picture, part);
    gpublur_image image = gb_describe(&own);
    image.pixels = pixels + gb_picture_part_offset(picture, part);
    image.stride = gb_picture_row_bytes(picture);
    return image;
}

/* An extra channel, such as depth, has no colour to change. */
static void leave_out_tones(gpublur_filter *filters) {
    for (gpublur_filter *filter = filters; filter; filter = filter->next ? filter + 1 : NULL)
        if (filter->kind == GPUBLUR_TONE)
            *filter = (gpublur_filter){sizeof *filter, .next = filter->next};
}

/* `placed` has an entry for each step. */
static bool filter_parts(gb_running_job *run, const gb_placed *placed, const gb_picture *result,
                         unsigned char *pixels) {
    const gb_picture *stored = &run->source.as_stored;
    const int parts = 1 + stored->extra_count;
    for (int part = 0; part < parts; part++) {
        const gb_picture own = gb_picture_part(stored, part);
        const gpublur_image from = describe_part(stored, run->source.stored.data, part),
                            to = describe_part(result, pixels, part);
        gpublur_filter *filters = gb_chain_for(run, &own);
        if (!filters)
            return false;
        for (int i = 0; i < run->job->steps.count; i++)
            filters[i].selection = run->job->steps.at[i].regions.active ? &placed[i].selection : NULL;
        if (part > 0)
            leave_out_tones(filters);
        gb_meter_divide_filtering(run->job->read.meter, (double)part / parts, 1.0 / parts);
        if (!gb_apply_and_record(run->context, filters, &from, &to, &run->result->statistics,
                                 &run->filter_error))
            return false;
    }
    return true;
}

static bool edit_stored(gb_running_job *run, const gb_placed *placed, gb_buffer *edited) {
    double start = gb_now_ms();
    if (!gb_source_hold(&run->source))
        return false;
    const gb_picture result = edited_picture(run);
    if (!gb_buffer_reserve(edited, gb_picture_bytes(&result), &run->filter_error))
        return false;
    gb_prefer_large_pages(edited->data, edited->size);
    gb_statistics_time_step(&run->result->statistics, GB_READ, &start);
    if (!(run->route == GB_AROUND_NODATA
              ? gb_filter_around_nodata(run, gb_steps_have_regions(&run->job->steps) ? placed : NULL, &result,
                                        edited->data)
              : filter_parts(run, placed, &result, edited->data)))
        return false;
    gb_statistics_time_step(&run->result->statistics, GB_FILTER, &start);
    gb_source_replace(&run->source, edited, &result);
    return true;
}

bool gb_edit_frame(gb_running_job *run) {
    gb_placed placed[GPUBLUR_MAX_STEPS] = {0};
    gb_buffer edited = {0};
    bool done = true;
    for (int i = 0; done && i < run->job->steps.count; i++)
        done = !run->job->steps.at[i].regions.active || gb_place_on_frame(&placed[i], run, i);
    done = done && edit_stored(run, placed, &edited);
    gb_buffer_free(&edited);
    for (int i = 0; i < run->job->steps.count; i++)
        gb_placed_free(&placed[i]);
    return done;
}
