/* The user's filters, for pixels as they are stored. */
#include <math.h>

#include "tool/formats/samples.h"
#include "tool/jobs/steps.h"
#include "tool/metadata/colour.h"

/* From red, green, blue and alpha to the picture's channels. A fill is a pixel, and the others' colours are
 * tints. */
static void convert_colour(float colour[4], const gb_picture *picture, bool is_fill) {
    if (gb_picture_is_grey(picture)) {
        colour[0] = fminf(gb_luma(colour[0], colour[1], colour[2]), 1);
        colour[1] = colour[3];
    }
    for (int c = 0; picture->colour.is_light && c < (gb_picture_is_grey(picture) ? 1 : 3); c++)
        colour[c] = gb_light_of_srgb(colour[c]);
    for (int c = 0; is_fill && picture->premultiplied && c < picture->channels - 1; c++)
        colour[c] *= colour[3];
    if (is_fill && picture->cmyk) /* black ink alone for black */
        colour[3] = colour[0] + colour[1] + colour[2] > 0;
}

static gpublur_filter with_axes_exchanged(const gpublur_filter *shown) {
    gpublur_filter filter = *shown;
    if (shown->flags & GPUBLUR_USE_RADIUS_Y) {
        filter.radius = shown->radius_y;
        filter.radius_y = shown->radius;
    }
    if (shown->flags & GPUBLUR_USE_EDGE_Y) {
        filter.edge = (int32_t)shown->edge_y;
        filter.edge_y = shown->edge;
    }
    filter.width = shown->height;
    filter.height = shown->width;
    filter.weights_width = shown->weights_height;
    filter.weights_height = shown->weights_width;
    filter.offset_x = shown->offset_y;
    filter.offset_y = shown->offset_x;
    filter.angle = 90 - shown->angle;
    return filter;
}

gpublur_filter gb_filter_for(gpublur_filter filter, const gb_picture *picture) {
    const gb_turn_kind turn = gb_turn_of(picture);
    if (picture->extra_is_data)
        filter.flags |= GPUBLUR_INDEPENDENT_ALPHA;
    if (picture->colour.is_light)
        filter.flags &= ~GPUBLUR_LINEAR;
    filter = turn.sideways ? with_axes_exchanged(&filter) : filter;
    filter.angle *= turn.from_right == turn.from_bottom ? 1 : -1;
    filter.offset_x *= turn.from_right ? -1 : 1;
    filter.offset_y *= turn.from_bottom ? -1 : 1;
    convert_colour(filter.color, picture, filter.kind == GPUBLUR_REDACT);
    return filter;
}

/* The filter already has the stored sides. */
static bool turn_weights(gpublur_filter *filter, gb_buffer *buffer, gb_turn_kind turn, gb_error *error) {
    const size_t width = filter->weights_width, height = filter->weights_height;
    if (!gb_buffer_reserve(buffer, width * height * sizeof(double), error))
        return false;
    double *turned = (double *)buffer->data;
    for (size_t i = 0; i < width * height; i++) {
        const size_t x = turn.from_right ? width - 1 - i % width : i % width,
                     y = turn.from_bottom ? height - 1 - i / width : i / width;
        turned[i] = filter->weights[turn.sideways ? x * height + y : y * width + x];
    }
    filter->weights = turned;
    return true;
}

static bool turn_map(gb_stored_steps *stored, int index, const gb_mask *shown, const gb_picture *picture,
                     gb_error *error) {
    const bool sideways = gb_picture_is_sideways(picture), is_upright = picture->orientation <= GB_UPRIGHT;
    const gb_picture like = {sideways ? shown->height : shown->width, sideways ? shown->width : shown->height,
                             .orientation = picture->orientation};
    gb_mask *turned = &stored->turned_maps[index];
    gb_buffer_free(&turned->samples);
    if (!is_upright && !gb_mask_as_stored(turned, shown, &like, 0, 0, error))
        return false;
    stored->maps[index] = gb_mask_image(is_upright ? shown : turned);
    stored->filters[index].radius_map = &stored->maps[index];
    return true;
}

/* The source adds the border of a filter that is alone, which keeps its samples in their own type. */
bool gb_store_steps(gb_stored_steps *stored, const gb_steps *steps, const gb_sized_steps *sized,
                    const gb_picture *picture, gb_error *error) {
    for (int i = 0; i < steps->count; i++) {
        gpublur_filter *filter = &stored->filters[i];
        *filter = gb_filter_for(sized->filters[i], picture);
        filter->next = i + 1 < steps->count ? filter + 1 : NULL;
        filter->flags &= steps->count == 1 ? ~GPUBLUR_EXPAND : ~0U;
        if ((filter->weights &&
             !turn_weights(filter, &stored->turned_weights[i], gb_turn_of(picture), error)) ||
            (steps->at[i].radius_map && !turn_map(stored, i, steps->at[i].radius_map, picture, error)))
            return false;
    }
    return true;
}

void gb_stored_steps_free(gb_stored_steps *stored) {
    for (int i = 0; i < GPUBLUR_MAX_STEPS; i++) {
        gb_buffer_free(&stored->turned_maps[i].samples);
        gb_buffer_free(&stored->turned_weights[i]);
    }
}
