#include "tool/jobs/nodata.h"

#include <math.h>

#include "base/text.h"
#include "lib/internal.h"
#include "tool/formats/samples.h"

/* Writers give the lowest float too few digits, so all that is near the end of the range counts as it. */
static bool is_nodata(const void *samples, size_t index, const gb_picture *picture) {
    const float sample = gb_get_sample(samples, index, picture->type), nodata = picture->nodata.value,
                far = 3.4e38F;
    return sample == nodata || (isnan(sample) && isnan(nodata)) || (sample < -far && nodata < -far) ||
           (sample > far && nodata > far);
}

void gb_avoid_nodata(void *samples, size_t count, const gb_picture *picture) {
    const float nodata = picture->nodata.value;
    const float next = picture->type == GPUBLUR_F32
                           ? nextafterf(nodata, nodata > 0 ? 0 : 1)
                           : nodata + (nodata < (float)gb_picture_full_scale(picture) ? 1.0F : -1.0F);
    for (size_t i = 0; i < count; i++)
        if (gb_get_sample(samples, i, picture->type) == nodata)
            gb_put_sample(samples, i, picture->type, next);
}

bool gb_find_nodata(gb_running_job *run, bool *found) {
    gb_reader *reader = &run->source.reader;
    const gb_picture *picture = &reader->picture;
    gb_meter *meter = reader->settings.meter;
    gb_buffer row = {0};
    bool read = gb_buffer_reserve(&row, gb_picture_row_bytes(picture), &run->input_error);
    reader->settings.meter = NULL;
    *found = false;
    for (int y = 0; read && !*found && y < picture->height; y++) {
        read = gb_reader_read_rows(reader, row.data, 1);
        for (size_t i = 0; read && i < row.size >> picture->type; i++)
            *found |= is_nodata(row.data, i, picture);
    }
    reader->settings.meter = meter;
    gb_reader_rewind(reader);
    gb_buffer_free(&row);
    return read;
}

/* Bands are filtered one at a time, through a mask, which knows neither alpha nor where a region begins. */
static const char *find_obstacle(const gb_steps *steps, const gb_picture *picture) {
    const gb_job_step *step = steps->at;
    const gb_filter_kind *kind = gb_filter_kind_of(step->filter.kind);
    if (steps->count > 1 || step->radius_map)
        return step->radius_map ? "--radius-map" : "a chain";
    if (!kind->is_mean)
        return kind->name;
    if (step->regions.count > 0 && step->filter.kind == GPUBLUR_PIXELATE)
        return "pixelate in regions";
    if (gb_describe(picture).alpha == GPUBLUR_ALPHA_STRAIGHT &&
        !(gb_filter_for(step->filter, picture).flags & GPUBLUR_INDEPENDENT_ALPHA))
        return "--alpha weighted";
    return step->filter.flags & GPUBLUR_EXPAND ? "--expand" : step->regions.radius_is_share ? "-r N%" : NULL;
}

bool gb_check_nodata_filter(gb_running_job *run) {
    const char *obstacle = find_obstacle(&run->job->steps, &run->source.reader.picture);
    if (gb_steps_have_regions(&run->job->steps))
        gb_job_warns(run, "it has nodata samples, and their pattern still shows within a region");
    if (!(run->writer.format->holds & GB_HOLDS_NODATA))
        gb_add_to_list(run->conversion.losses, sizeof run->conversion.losses, ", ",
                       "nodata (those samples are now ordinary ones)");
    return !obstacle || gb_fail_file(&run->input_error,
                                     "it has nodata samples, which %s cannot leave out; fill them first, or "
                                     "drop the mark, as with gdal_translate -a_nodata none",
                                     obstacle);
}

static gpublur_image plane_of(const gb_picture *picture, void *samples) {
    gpublur_image plane = gb_describe(picture);
    plane.channels = 1;
    plane.alpha = GPUBLUR_ALPHA_NONE;
    plane.pixels = samples;
    return plane;
}

/* Two planes and a mask, and perhaps the job's own mask. */
bool gb_weigh_nodata(gb_running_job *run, uint64_t *needed) {
    const gb_picture *stored = &run->source.reader.picture;
    const gpublur_image from = plane_of(stored, NULL);
    gpublur_image to = from;
    to.type = (int32_t)gb_filtered_picture(&run->conversion)->type;
    to.max_value = 0;
    const bool weighed = gb_weigh_everywhere(run, gb_only_filter(run, stored), &from, &to, needed);
    *needed += (uint64_t)from.width * from.height * ((1U << from.type) + (1U << to.type) + sizeof(uint16_t)) +
               gb_placing_memory_needed(&run->job->steps.at->regions, gb_placing_on_frame(run, 0));
    return weighed;
}

typedef struct channel_job {
    gb_running_job *run;
    const gb_placed *placed;
    const gb_picture *result;
    gb_mask mask;
    gb_buffer from, to, coverage;
} channel_job;

/* Nodata becomes 0 in the plane, since even a weight of 0 would not stop a NaN. */
static bool take_channel(channel_job *j, int channel) {
    const gb_source *source = &j->run->source;
    const gb_picture *picture = &source->as_stored;
    gb_selection selection = {0};
    if (j->placed && !gb_selection_open(&selection, &j->placed->selection, j->placed->selection.mask,
                                        picture->width, picture->height, &j->run->filter_error))
        return false;
    float *coverage = (float *)j->coverage.data;
    for (size_t y = 0, i = 0; y < (size_t)picture->height; y++) {
        if (j->placed)
            gb_cover_row(coverage, &selection, (gb_span){0, picture->width}, (int)y);
        for (int x = 0; x < picture->width; x++, i++) {
            const size_t at =
                y * gb_picture_row_samples(picture) + gb_picture_sample_index(picture, (size_t)x, channel);
            const bool is_absent = is_nodata(source->stored.data, at, picture);
            gb_put_sample(j->from.data, i, picture->type,
                          is_absent ? 0 : gb_get_sample(source->stored.data, at, picture->type));
            gb_put_sample(j->mask.samples.data, i, GPUBLUR_U16,
                          is_absent   ? 0
                          : j->placed ? coverage[x] * UINT16_MAX
                                      : UINT16_MAX);
        }
    }
    gb_selection_close(&selection);
    return true;
}

static void put_channel(const channel_job *j, int channel, unsigned char *pixels) {
    const gb_source *source = &j->run->source;
    const gb_picture *result = j->result;
    const size_t count = (size_t)result->width * (size_t)result->height;
    if (j->run->writer.format->holds & GB_HOLDS_NODATA)
        gb_avoid_nodata(j->to.data, count, result);
    for (size_t y = 0, i = 0; y < (size_t)result->height; y++) {
        for (size_t x = 0; x < (size_t)result->width; x++, i++) {
            const size_t at =
                y * gb_picture_row_samples(result) + gb_picture_sample_index(result, x, channel);
            gb_put_sample(pixels, at, result->type,
                          is_nodata(source->stored.data, at, &source->as_stored)
                              ? result->nodata.value
                              : gb_get_sample(j->to.data, i, result->type));
        }
    }
}

static bool filter_channel(channel_job *j, int channel, unsigned char *pixels) {
    gb_running_job *run = j->run;
    const gb_picture *picture = &run->source.as_stored;
    const gpublur_image from = plane_of(picture, j->from.data), to = plane_of(j->result, j->to.data),
                        mask = gb_mask_image(&j->mask);
    const gpublur_selection selection = {.struct_size = sizeof selection, .mask = &mask};
    gpublur_filter filter = gb_only_filter(run, picture);
    filter.selection = &selection;
    if (gb_picture_has_alpha(picture) && channel == picture->channels - 1)
        filter.flags &= ~GPUBLUR_LINEAR;
    if (!take_channel(j, channel))
        return false;
    const double share = 1.0 / (picture->channels + picture->extra_count);
    gb_meter_divide_filtering(run->job->read.meter, channel * share, share);
    if (!gb_apply_and_record(run->context, &filter, &from, &to, &run->result->statistics, &run->filter_error))
        return false;
    put_channel(j, channel, pixels);
    return true;
}

bool gb_filter_around_nodata(gb_running_job *run, const gb_placed *placed, const gb_picture *result,
                             unsigned char *pixels) {
    const size_t count = (size_t)result->width * (size_t)result->height;
    gb_error *error = &run->filter_error;
    channel_job j = {run, placed, .result = result};
    bool done = gb_mask_allocate(&j.mask, result->width, result->height, error) &&
                gb_buffer_reserve(&j.from, count << run->source.as_stored.type, error) &&
                gb_buffer_reserve(&j.to, count << result->type, error) &&
                gb_buffer_reserve(&j.coverage, (size_t)result->width * sizeof(float), error);
    for (int channel = 0; done && channel < result->channels + result->extra_count; channel++)
        done = filter_channel(&j, channel, pixels);
    gb_buffer_free(&j.mask.samples);
    gb_buffer_free(&j.from);
    gb_buffer_free(&j.to);
    gb_buffer_free(&j.coverage);
    return done;
}
