/* Regions and masks in any other frame: it is read whole and edited as it is stored, and only then goes to
 * the writer. */
#include "base/clock.h"
#include "base/text.h"
#include "pipeline/running_job.h"

bool gb_place_on_frame(gb_placed *placed, gb_running_job *run, bool keeps_units) {
    const gb_placing placing = {&run->source.reader.picture,
                                .redacts = run->job->filter.kind == GPUBLUR_REDACT,
                                .keeps_units = keeps_units};
    const gb_region_settings *regions = &run->job->regions;
    if (regions->inverted && regions->count == 0 && !regions->mask)
        gb_add_to_list(run->result->warning, sizeof run->result->warning, "; ",
                       "it has no regions, so it is unchanged even with --invert");
    return gb_place_regions(placed, &run->job->regions, placing, &run->input_error);
}

/* The library holds a patch twice as floats, with two planes of coverage, and its filter about once more.
 * Regions are taken to be small. */
size_t gb_selection_memory_needed(const gb_running_job *run) {
    const gb_picture *picture = &run->source.picture;
    const bool everywhere = run->job->regions.mask || run->job->regions.inverted;
    return everywhere ? (size_t)picture->width * (size_t)picture->height *
                            (3 * (size_t)picture->channels + 3) * sizeof(float)
                      : 0;
}

static bool edit_stored(gb_running_job *run, const gb_placed *placed, gb_buffer *edited) {
    gb_source *source = &run->source;
    double start = gb_now_ms();
    if (!gb_source_hold(source))
        return false;
    gb_picture result = source->as_stored;
    result.type = run->writer.picture.type;
    result.max_value = 0;
    if (!gb_buffer_reserve(edited, gb_picture_bytes(&result), &run->filter_error))
        return false;
    gb_prefer_large_pages(edited->data, edited->size);
    gb_tally_clock(&run->result->tally, GB_READ, &start);
    gpublur_filter filter = gb_filter_for(run->job, &source->as_stored);
    filter.selection = &placed->selection;
    gpublur_image from = gb_describe(&source->as_stored), to = gb_describe(&result);
    from.pixels = source->stored.data;
    to.pixels = edited->data;
    if (!gb_apply_and_tally(run->context, &filter, &from, &to, &run->result->tally, &run->filter_error))
        return false;
    gb_tally_clock(&run->result->tally, GB_FILTER, &start);
    gb_source_replace(source, edited, result.type);
    return true;
}

bool gb_edit_frame(gb_running_job *run) {
    const size_t images = gb_picture_bytes(&run->source.picture) + gb_picture_bytes(&run->writer.picture);
    gb_placed placed = {0};
    gb_buffer edited = {0};
    const bool done = gb_job_claims_memory(run, images + run->source.reader.memory_needed +
                                                    gb_selection_memory_needed(run)) &&
                      gb_place_on_frame(&placed, run, false) && edit_stored(run, &placed, &edited);
    gb_buffer_free(&edited);
    gb_placed_free(&placed);
    return done;
}
