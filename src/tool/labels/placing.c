#include "tool/labels/placing.h"

#include <math.h>
#include <stdlib.h>

#include "tool/formats/jpeg/jpeg.h"
#include "tool/labels/runs.h"

/* Smooth upsampling carries a unit's colours one pixel into the next, and the fill keeps clear of two. */
enum {
    JPEG_GUARD = 2
};

/* For a place, or with `is_size` for an extent. */
static gpublur_point as_stored(gpublur_point shown, gb_placing placing, bool is_size) {
    const gb_turn_kind turn = gb_turn_of(placing.picture);
    const gpublur_point own = turn.sideways ? (gpublur_point){shown.y, shown.x} : shown;
    return (gpublur_point){
        ldexp(turn.from_right && !is_size ? placing.picture->width - own.x : own.x, -placing.shift_x),
        ldexp(turn.from_bottom && !is_size ? placing.picture->height - own.y : own.y, -placing.shift_y)};
}

static gpublur_region place_box(gpublur_region box, gpublur_point pad, gb_placing placing) {
    const gpublur_point a = as_stored((gpublur_point){box.x - pad.x, box.y - pad.y}, placing, false),
                        size = as_stored((gpublur_point){box.width + 2 * pad.x, box.height + 2 * pad.y},
                                         placing, true);
    const gb_turn_kind turn = gb_turn_of(placing.picture);
    return (gpublur_region){a.x - (turn.from_right ? size.x : 0), a.y - (turn.from_bottom ? size.y : 0),
                            size.x, size.y, box.scale};
}

static bool place_points(gb_array *points, const gb_labels *store, const gb_label *label, gb_placing placing,
                         gb_error *error) {
    const gb_picture shown = gb_upright_picture(placing.picture);
    const size_t first = points->count;
    if (!(label->outline == GB_RUNS
              ? gb_trace_runs(points, (const uint32_t *)store->runs.items + label->first, label->count, error)
              : gb_array_append(points, (const gpublur_point *)store->points.items + label->first,
                                sizeof(gpublur_point), label->count, error)))
        return false;
    for (gpublur_point *point = (gpublur_point *)points->items + first;
         point < (gpublur_point *)points->items + points->count; point++) {
        if (label->in_shares)
            *point = (gpublur_point){gb_share_in_pixels(point->x, shown.width),
                                     gb_share_in_pixels(point->y, shown.height)};
        *point = as_stored(*point, placing, false);
    }
    return true;
}

static bool place_label(gb_placed *placed, const gb_region_settings *settings, const gb_label *label,
                        gb_placing placing, gb_error *error) {
    const gb_picture shown = gb_upright_picture(placing.picture);
    gpublur_region box = gb_label_box(label, shown.width, shown.height);
    box.scale = settings->radius_is_share ? fmax(box.width, box.height) : 1;
    const gpublur_point pad = {settings->pad * (settings->pad_is_share ? box.width : 1),
                               settings->pad * (settings->pad_is_share ? box.height : 1)};
    if (label->outline == GB_NO_OUTLINE || fmin(box.width, box.height) < 1) {
        placed->regions[placed->selection.region_count++] = place_box(box, pad, placing);
        return true;
    }
    const size_t first = placed->points.count;
    const gpublur_point own_pad = as_stored(pad, placing, true);
    if (!place_points(&placed->points, settings->store, label, placing, error))
        return false;
    placed->polygons[placed->selection.polygon_count++] =
        (gpublur_polygon){NULL, placed->points.count - first, own_pad.x, own_pad.y, box.scale};
    return true;
}

static bool place_each(gb_placed *placed, const gb_region_settings *settings, gb_placing placing,
                       gb_error *error) {
    const gb_frame_labels own = gb_labels_of_frame(settings, placing.frame);
    const size_t count = gb_frame_label_count(own);
    if (count > GPUBLUR_MAX_REGIONS)
        return gb_fail(error, GPUBLUR_ERROR_LIMIT,
                       "it has more than the limit of %d regions in a frame; use --mask instead",
                       GPUBLUR_MAX_REGIONS);
    placed->selection.regions = placed->regions = calloc(count + 1, sizeof *placed->regions);
    placed->selection.polygons = placed->polygons = calloc(count + 1, sizeof *placed->polygons);
    if (!placed->regions || !placed->polygons)
        return gb_fail_memory(error);
    for (size_t i = 0; i < count; i++)
        if (!place_label(placed, settings, gb_frame_label(settings, own, i), placing, error))
            return false;
    /* Only now have the points stopped moving. */
    for (size_t i = 0, first = 0; i < placed->selection.polygon_count; first += placed->polygons[i++].count)
        placed->polygons[i].points = (const gpublur_point *)placed->points.items + first;
    return true;
}

static void grow_to_units(double *start, double *size, int unit, int ring) {
    const double end = ceil((*start + *size) / unit) * unit + ring;
    *start = floor(*start / unit) * unit - ring;
    *size = end - *start;
}

static void use_mask(gb_placed *placed) {
    placed->mask_image = gb_mask_image(&placed->mask);
    placed->selection.mask = &placed->mask_image;
}

static bool place_mask(gb_placed *placed, const gb_mask *mask, gb_placing placing, gb_error *error) {
    if (!gb_mask_as_stored(&placed->mask, mask, placing.picture, placing.shift_x, placing.shift_y, error))
        return false;
    use_mask(placed);
    return true;
}

static bool turn_into_mask_of_units(gb_placed *placed, const gb_picture *picture, int unit_x, int unit_y,
                                    int ring, gb_error *error) {
    gb_mask units = {0};
    const bool made = gb_mask_of_units(&units, &placed->selection, picture, unit_x, unit_y, ring, error);
    gb_buffer_free(&placed->mask.samples);
    placed->mask = units;
    placed->selection.region_count = placed->selection.polygon_count = placed->selection.flags = 0;
    use_mask(placed);
    return made;
}

/* 0 if the file has no JPEG. That in a TIFF has units of 8 or 16. */
static int unit_of(const gb_picture *picture, int axis) {
    return picture->jpeg.components > 0 ? gb_jpeg_unit(&picture->jpeg, axis)
                                        : picture->wraps_jpeg * 2 * GB_JPEG_BLOCK;
}

/* A JPEG's ringing spreads what is hidden over its whole coding units. Pixels that are decoded and kept would
 * also show it one pixel further out, if colour is subsampled. */
static bool hide_whole_units(gb_placed *placed, gb_placing placing, gb_error *error) {
    const gb_picture *picture = placing.picture;
    const int unit_x = unit_of(picture, 0), unit_y = unit_of(picture, 1);
    gpublur_selection *selection = &placed->selection;
    const bool everywhere = selection->mask || selection->flags & GPUBLUR_INVERT;
    const int ring = unit_x * unit_y > GB_JPEG_BLOCK * GB_JPEG_BLOCK &&
                     (!placing.keeps_units || (!everywhere && selection->feather > 0));
    selection->guard = JPEG_GUARD;
    if (!everywhere) {
        for (gpublur_region *region = placed->regions; region < placed->regions + selection->region_count;
             region++) {
            /* Across a panorama's seam the units begin anew. */
            const bool crosses = selection->flags & GPUBLUR_PANORAMA &&
                                 (region->x < 0 || region->x + region->width > picture->width);
            grow_to_units(&region->x, &region->width, unit_x, ring + crosses * unit_x);
            grow_to_units(&region->y, &region->height, unit_y, ring);
        }
        /* A unit that a polygon touches lies within that much of it, and so does the pixel around the unit.
         */
        for (gpublur_polygon *polygon = placed->polygons;
             polygon < placed->polygons + selection->polygon_count; polygon++) {
            polygon->pad_x += unit_x;
            polygon->pad_y += unit_y;
        }
        selection->flags &= ~GPUBLUR_ELLIPSES;
        return true;
    }
    return turn_into_mask_of_units(placed, picture, unit_x, unit_y, ring, error);
}

static bool place(gb_placed *placed, const gb_region_settings *settings, gb_placing placing,
                  gb_error *error) {
    *placed = (gb_placed){.selection = GPUBLUR_SELECTION_INIT};
    placed->selection.feather = ldexp(settings->feather, -gb_min(placing.shift_x, placing.shift_y));
    /* An image that has no regions passes through, whichever side of them is to be filtered. */
    const bool inverted = settings->inverted && (settings->count > 0 || settings->mask);
    placed->selection.flags = (settings->ellipses ? GPUBLUR_ELLIPSES : 0) | (inverted ? GPUBLUR_INVERT : 0) |
                              (settings->is_panorama ? GPUBLUR_PANORAMA : 0);
    if (settings->is_panorama && gb_picture_is_sideways(placing.picture))
        return gb_fail_file(
            error,
            "it is stored sideways, so its regions cannot cross a panorama's seam; turn it upright first");
    return place_each(placed, settings, placing, error) &&
           (!settings->mask || place_mask(placed, settings->mask, placing, error)) &&
           (!placing.redacts || unit_of(placing.picture, 0) == 0 || hide_whole_units(placed, placing, error));
}

/* A sample of a subsampled plane is hidden if any of its pixels is. Halving a plain box or a mask sees to
 * that by itself. */
static bool place_on_whole_samples(gb_placed *placed, const gb_region_settings *settings, gb_placing placing,
                                   gb_error *error) {
    if (!place(placed, settings, (gb_placing){.picture = placing.picture, .frame = placing.frame}, error) ||
        !turn_into_mask_of_units(placed, placing.picture, 1, 1, 0, error))
        return false;
    gb_mask full = placed->mask;
    placed->mask = (gb_mask){0};
    const bool made = place_mask(placed, &full, placing, error);
    gb_buffer_free(&full.samples);
    return made;
}

static bool straddles_samples(const gb_region_settings *settings, gb_placing placing) {
    return placing.redacts && placing.shift_x + placing.shift_y > 0 &&
           (settings->ellipses || settings->inverted);
}

size_t gb_placing_memory_needed(const gb_region_settings *settings, gb_placing placing) {
    const bool everywhere = settings->mask || (settings->inverted && settings->count > 0);
    const bool of_units = straddles_samples(settings, placing) ||
                          (everywhere && placing.redacts && unit_of(placing.picture, 0) > 0);
    return (size_t)((settings->mask != NULL) + of_units) * (size_t)placing.picture->width *
           (size_t)placing.picture->height * sizeof(uint16_t);
}

bool gb_place_regions(gb_placed *placed, const gb_region_settings *settings, gb_placing placing,
                      gb_error *error) {
    return (straddles_samples(settings, placing) ? place_on_whole_samples : place)(placed, settings, placing,
                                                                                   error);
}

void gb_placed_free(gb_placed *placed) {
    free(placed->regions);
    free(placed->polygons);
    free(placed->points.items);
    gb_buffer_free(&placed->mask.samples);
    *placed = (gb_placed){0};
}
