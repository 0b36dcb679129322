/* Regions from JPEG to JPEG: only patches around them become pixels, and only the coding units that change
 * are coded anew. */
#include <stdlib.h>
#include <string.h>

#include "lib/internal.h"
#include "os/clock.h"
#include "tool/formats/jpeg/blocks.h"
#include "tool/jobs/running_job.h"

typedef struct edit {
    gb_running_job *run;
    gb_jpeg_blocks blocks;
    gb_placed placed;
    gpublur_filter filter;
    gb_patch *patches;
    uint64_t most_for_a_patch; /* when weighing */
                               /* Of the present patch. */
    gpublur_region *regions;   /* and after room for those, the bounds of all polygons */
    gpublur_polygon *polygons;
    gpublur_point *points;
    int width;
    gb_mask hidden_units;
    gb_buffer before, after;
    size_t pixel_bytes;
} edit;

bool gb_can_edit_jpeg(const gb_running_job *run) {
    const gb_jpeg_style *style = &run->source.picture.jpeg;
    const gb_job_step *step = run->job->steps.at;
    return run->job->steps.count == 1 && step->regions.active && !step->regions.is_panorama &&
           run->writer.format->encoder == &gb_jpeg_encoder && !run->job->write.quality &&
           style->components > 0 && gb_jpeg_fits_one_scan(style);
}

/* One unit more than the filter reads, since colour is upsampled from a unit's neighbours. */
static gb_span whole_units(gb_span span, int unit, int size) {
    return (gb_span){gb_max((span.first / unit - 1) * unit, 0),
                     gb_min(gb_round_up(span.end, unit) + unit, size)};
}

/* Patches that meet are joined, so each holds the whole of every region that it touches. */
static int find_patches(edit *e, const gb_picture *picture) {
    const gpublur_image image = gb_describe(picture);
    const int count = gb_find_areas_read(e->patches, &e->filter, &image, &e->run->filter_error);
    for (gb_patch *patch = e->patches; patch < e->patches + count; patch++) {
        patch->area.columns =
            whole_units(patch->area.columns, gb_jpeg_unit(&picture->jpeg, 0), picture->width);
        patch->area.rows = whole_units(patch->area.rows, gb_jpeg_unit(&picture->jpeg, 1), picture->height);
    }
    return gb_join_patches(e->patches, count);
}

/* What looks the same may still hide something, so redact replaces every unit that it touches. */
static bool is_changed(gb_rectangle unit, const void *argument) {
    const edit *e = argument;
    if (e->filter.kind == GPUBLUR_REDACT)
        return gb_mask_covers(&e->hidden_units, unit.columns.first, unit.rows.first);
    for (int y = unit.rows.first; y < unit.rows.end; y++) {
        const size_t at = ((size_t)y * (size_t)e->width + (size_t)unit.columns.first) * e->pixel_bytes;
        if (memcmp(e->before.data + at, e->after.data + at,
                   (size_t)gb_span_size(unit.columns) * e->pixel_bytes) != 0)
            return true;
    }
    return false;
}

static bool move_into(gpublur_region *region, gb_rectangle area) {
    region->x -= area.columns.first;
    region->y -= area.rows.first;
    return gb_region_touches(region, gb_span_size(area.columns), gb_span_size(area.rows));
}

static size_t copy_polygons_within(edit *e, gb_rectangle area) {
    const gpublur_selection *all = &e->placed.selection;
    gpublur_point *point = e->points;
    size_t count = 0;
    for (size_t i = 0; i < all->polygon_count; i++) {
        const gpublur_polygon *polygon = &all->polygons[i];
        gpublur_region bounds = e->regions[all->region_count + i];
        if (!move_into(&bounds, area))
            continue;
        e->polygons[count] = *polygon;
        e->polygons[count++].points = point;
        for (const gpublur_point *own = polygon->points; own < polygon->points + polygon->count; own++)
            *point++ = (gpublur_point){own->x - area.columns.first, own->y - area.rows.first};
    }
    return count;
}

static gpublur_selection select_within(edit *e, gb_rectangle area) {
    gpublur_selection own = e->placed.selection;
    own.regions = e->regions;
    own.region_count = 0;
    for (size_t i = 0; i < e->placed.selection.region_count; i++) {
        e->regions[own.region_count] = e->placed.regions[i];
        own.region_count += move_into(&e->regions[own.region_count], area);
    }
    own.polygons = e->polygons;
    own.polygon_count = copy_polygons_within(e, area);
    e->width = gb_span_size(area.columns);
    return own;
}

static gb_picture part_of(const gb_picture *picture, gb_rectangle area) {
    gb_picture part = *picture;
    part.width = gb_span_size(area.columns);
    part.height = gb_span_size(area.rows);
    return part;
}

/* Its pixels before and after, and a mask; and either the filter, or the small JPEG that it passes through.
 */
static uint64_t patch_bytes(const gb_picture *part, uint64_t for_filter) {
    return 2 * gb_picture_bytes(part) + (size_t)part->width * (size_t)part->height * sizeof(uint16_t) +
           for_filter + gb_jpeg_blocks_memory_needed(part) / 2;
}

static bool weigh_patch(edit *e, gb_rectangle area) {
    const gb_picture part = part_of(&e->run->source.picture, area);
    const gpublur_selection selection = select_within(e, area);
    const gpublur_image image = gb_describe(&part);
    gpublur_filter filter = e->filter;
    filter.selection = &selection;
    uint64_t for_filter = 0;
    const bool weighed = gb_weigh_filter(e->run, &filter, &image, &image, &for_filter);
    e->most_for_a_patch = gb_max_size(e->most_for_a_patch, patch_bytes(&part, for_filter));
    return weighed;
}

static bool edit_patch(edit *e, gb_rectangle area) {
    gb_running_job *run = e->run;
    const gb_picture part = part_of(&run->source.picture, area);
    if (!gb_buffer_reserve(&e->before, gb_picture_bytes(&part), &run->filter_error) ||
        !gb_buffer_reserve(&e->after, gb_picture_bytes(&part), &run->filter_error) ||
        !gb_jpeg_blocks_decode(&e->blocks, area, e->before.data))
        return false;
    const gpublur_selection selection = select_within(e, area);
    if (e->filter.kind == GPUBLUR_REDACT &&
        !gb_mask_of_units(&e->hidden_units, &selection, &part, gb_jpeg_unit(&part.jpeg, 0),
                          gb_jpeg_unit(&part.jpeg, 1), 0, &run->filter_error))
        return false;
    gpublur_filter filter = e->filter;
    filter.selection = &selection;
    gpublur_image from = gb_describe(&part), to = from;
    from.pixels = e->before.data;
    to.pixels = e->after.data;
    return gb_apply_and_record(run->context, &filter, &from, &to, &run->result->statistics,
                               &run->filter_error) &&
           gb_jpeg_blocks_replace(&e->blocks, area, e->after.data, is_changed, e);
}

static bool make_room(edit *e) {
    const gpublur_selection *all = &e->placed.selection;
    const size_t most = all->region_count + all->polygon_count + 1;
    e->patches = calloc(most, sizeof *e->patches);
    e->regions = calloc(most, sizeof *e->regions);
    e->polygons = calloc(most, sizeof *e->polygons);
    e->points = calloc(e->placed.points.count + 1, sizeof *e->points);
    if (!e->patches || !e->regions || !e->polygons || !e->points)
        return gb_fail_memory(&e->run->filter_error);
    for (size_t i = 0; i < all->polygon_count; i++)
        e->regions[all->region_count + i] = gb_polygon_bounds(&all->polygons[i]);
    return true;
}

static double pixels_in(const gb_patch *patch) {
    return gb_pixels_in(patch->area);
}

static bool visit_patches(edit *e, bool (*visit)(edit *e, gb_rectangle area)) {
    if (!make_room(e))
        return false;
    const int count = find_patches(e, &e->run->source.picture);
    double pixels = 0, done = 0;
    for (int i = 0; i < count; i++)
        pixels += pixels_in(&e->patches[i]);
    for (int i = 0; i < count; done += pixels_in(&e->patches[i++])) {
        gb_meter_divide_filtering(e->run->job->read.meter, done / pixels, pixels_in(&e->patches[i]) / pixels);
        if (!visit(e, e->patches[i].area))
            return false;
    }
    return !e->run->filter_error.status;
}

static bool run_steps(edit *e) {
    gb_running_job *run = e->run;
    double start = gb_now_ms();
    if (!gb_place_on_frame(&e->placed, run, 0))
        return false;
    if (!gb_jpeg_blocks_read(&e->blocks, &run->source.reader)) {
        run->source.input.damaged =
            run->input_error.status == GPUBLUR_ERROR_INVALID && !run->source.input.unreadable;
        return false;
    }
    gb_statistics_time_step(&run->result->statistics, GB_READ, &start);
    if (!visit_patches(e, edit_patch))
        return false;
    gb_statistics_time_step(&run->result->statistics, GB_FILTER, &start);
    const bool written = gb_jpeg_blocks_write(&e->blocks, &run->writer);
    gb_statistics_time_step(&run->result->statistics, GB_ENCODE, &start);
    return written;
}

static void begin_edit(edit *e, gb_running_job *run) {
    *e = (edit){.run = run,
                .filter = gb_only_filter(run, &run->source.picture),
                .pixel_bytes = gb_picture_pixel_bytes(&run->source.picture)};
    e->filter.selection = &e->placed.selection;
}

static void end_edit(edit *e) {
    free(e->patches);
    free(e->regions);
    free(e->polygons);
    free(e->points);
    gb_buffer_free(&e->hidden_units.samples);
    gb_buffer_free(&e->before);
    gb_buffer_free(&e->after);
    gb_buffer_free(&e->blocks.storage);
    gb_placed_free(&e->placed);
}

bool gb_weigh_jpeg_edit(gb_running_job *run, uint64_t *needed) {
    const gb_picture *picture = &run->source.picture;
    const gb_placing placing = gb_placing_on_frame(run, 0);
    const gpublur_image image = gb_describe(picture);
    edit e;
    begin_edit(&e, run);
    bool weighed;
    if (gb_placing_memory_needed(&run->job->steps.at->regions, placing) > 0) {
        weighed = gb_weigh_steps(run, &e.filter, &run->source.reader.picture, run->frame, &image, &image,
                                 &e.most_for_a_patch);
        e.most_for_a_patch = patch_bytes(picture, e.most_for_a_patch);
    } else {
        weighed = gb_place_on_frame(&e.placed, run, 0) && visit_patches(&e, weigh_patch);
    }
    /* The coefficients that a reader holds are these same ones. */
    *needed = gb_source_memory_needed(&run->source) - run->source.reader.memory_needed +
              gb_jpeg_blocks_memory_needed(picture) + e.most_for_a_patch;
    end_edit(&e);
    return weighed;
}

bool gb_edit_jpeg(gb_running_job *run) {
    edit e;
    begin_edit(&e, run);
    const bool done = run_steps(&e);
    end_edit(&e);
    return done;
}
