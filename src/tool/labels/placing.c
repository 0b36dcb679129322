#include "tool/labels/placing.h"

#include <math.h>
#include <stdlib.h>

#include "tool/formats/jpeg/jpeg.h"

/* Smooth upsampling carries a unit's colours one pixel into the next, and the fill keeps clear of two. */
enum {
    JPEG_GUARD = 2
};

static gpublur_region pad(gpublur_region region, const gb_region_settings *settings) {
    const double x = settings->pad * (settings->pad_is_share ? region.width : 1),
                 y = settings->pad * (settings->pad_is_share ? region.height : 1);
    return (gpublur_region){region.x - x, region.y - y, region.width + 2 * x, region.height + 2 * y,
                            settings->radius_is_share ? fmax(region.width, region.height) : 1};
}

static gpublur_region as_stored(gpublur_region shown, const gb_picture *picture) {
    const gb_turn_kind turn = gb_turn_of(picture);
    gpublur_region stored =
        turn.sideways ? (gpublur_region){shown.y, shown.x, shown.height, shown.width, shown.scale} : shown;
    stored.x = turn.from_right ? picture->width - stored.x - stored.width : stored.x;
    stored.y = turn.from_bottom ? picture->height - stored.y - stored.height : stored.y;
    return stored;
}

static void grow_to_units(double *start, double *size, int unit, int ring) {
    const double end = ceil((*start + *size) / unit) * unit + ring;
    *start = floor(*start / unit) * unit - ring;
    *size = end - *start;
}

static bool place_each(gb_placed *placed, const gb_region_settings *settings, gb_placing placing,
                       gb_error *error) {
    const gb_picture shown = gb_upright_picture(placing.picture);
    placed->regions = calloc(settings->count + 1, sizeof *placed->regions);
    if (!placed->regions)
        return gb_fail_memory(error);
    for (size_t i = 0; i < settings->count; i++) {
        const gpublur_region *given = &settings->regions[i];
        if (!gb_region_touches(given, shown.width, shown.height))
            return gb_fail_file(
                error, "the region %gx%g%+g%+g lies wholly outside the picture, which is %dx%d as displayed",
                given->width, given->height, given->x, given->y, shown.width, shown.height);
        const gpublur_region own = as_stored(pad(*given, settings), placing.picture);
        placed->regions[i] = (gpublur_region){ldexp(own.x, -placing.shift_x), ldexp(own.y, -placing.shift_y),
                                              ldexp(own.width, -placing.shift_x),
                                              ldexp(own.height, -placing.shift_y), own.scale};
    }
    placed->selection.regions = placed->regions;
    placed->selection.region_count = settings->count;
    return true;
}

static void use_mask(gb_placed *placed) {
    placed->mask_image = gb_mask_image(&placed->mask);
    placed->selection.mask = &placed->mask_image;
}

static bool place_mask(gb_placed *placed, const gb_mask *mask, gb_placing placing, gb_error *error) {
    const gb_picture shown = gb_upright_picture(placing.picture);
    if (mask->width != shown.width || mask->height != shown.height)
        return gb_fail_file(
            error, "the mask is %dx%d, and the picture is %dx%d as displayed; they must have the same size",
            mask->width, mask->height, shown.width, shown.height);
    if (!gb_mask_as_stored(&placed->mask, mask, placing.picture, placing.shift_x, placing.shift_y, error))
        return false;
    use_mask(placed);
    return true;
}

static bool turn_into_mask_of_units(gb_placed *placed, const gb_picture *picture, int unit_x, int unit_y,
                                    int ring, gb_error *error) {
    const gb_selection hidden = gb_placed_selection(placed, picture->width, picture->height);
    gb_mask units = {0};
    const bool made = gb_mask_of_units(&units, &hidden, unit_x, unit_y, ring, error);
    gb_buffer_free(&placed->mask.samples);
    placed->mask = units;
    placed->selection.region_count = placed->selection.flags = 0;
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
            grow_to_units(&region->x, &region->width, unit_x, ring);
            grow_to_units(&region->y, &region->height, unit_y, ring);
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
    placed->selection.flags = (settings->ellipses ? GPUBLUR_ELLIPSES : 0) | (inverted ? GPUBLUR_INVERT : 0);
    return place_each(placed, settings, placing, error) &&
           (!settings->mask || place_mask(placed, settings->mask, placing, error)) &&
           (!placing.redacts || unit_of(placing.picture, 0) == 0 || hide_whole_units(placed, placing, error));
}

/* A sample of a subsampled plane is hidden if any of its pixels is. Halving a plain box or a mask sees to
 * that by itself. */
static bool place_on_whole_samples(gb_placed *placed, const gb_region_settings *settings, gb_placing placing,
                                   gb_error *error) {
    if (!place(placed, settings, (gb_placing){.picture = placing.picture}, error) ||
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
    gb_buffer_free(&placed->mask.samples);
}

gb_selection gb_placed_selection(const gb_placed *placed, int width, int height) {
    gb_selection selection = gb_selection_of(&placed->selection, width, height);
    selection.mask = placed->mask_image;
    return selection;
}
