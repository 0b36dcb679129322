#include "pipeline/plane.h"

#include <string.h>

#include "codec/samples.h"

static gpublur_filter scale_to_plane(gpublur_filter filter, const gb_plane *plane) {
    filter.radius_y =
        (filter.flags & GPUBLUR_USE_RADIUS_Y ? filter.radius_y : filter.radius) / (1 << plane->shift_y);
    filter.radius /= 1 << plane->shift_x;
    filter.flags |= GPUBLUR_USE_RADIUS_Y;
    return filter;
}

static bool apply(gb_plane_filter *planes, const gpublur_filter *filter, const gpublur_image *from,
                  const gpublur_image *to) {
    const gpublur_status status = gpublur_apply(planes->context, filter, from, to);
    if (status != GPUBLUR_OK)
        return gb_fail(planes->error, status, "%s", gpublur_error(planes->context));
    gb_tally_add(planes->tally, planes->context);
    return true;
}

/* ---- Black edges. In YUV black is not 0, but clamping to a black frame of one pixel comes to the same. ----
 */

static unsigned char *row_of(const gpublur_image *image, size_t y) {
    return (unsigned char *)image->pixels + y * image->stride;
}

static gpublur_image framed(const gpublur_image *plane, bool fine, gb_buffer *buffer) {
    gpublur_image image = *plane;
    image.width += 2;
    image.height += 2;
    image.type = fine ? GPUBLUR_U16 : plane->type;
    image.max_value = fine ? UINT16_MAX : plane->max_value;
    image.stride = (size_t)image.width << image.type;
    image.pixels = buffer->data;
    return image;
}

static gpublur_image within_frame(gpublur_image image) {
    image.pixels = row_of(&image, 1) + (1 << image.type);
    image.width -= 2;
    image.height -= 2;
    return image;
}

static void paint_frame(const gpublur_image *image, const gb_plane *plane) {
    const float black = (float)plane->black * (float)image->max_value / (float)plane->image.max_value;
    for (size_t y = 0; y < image->height; y++)
        for (size_t x = 0; x < image->width; x += y == 0 || y + 1 == image->height ? 1 : image->width - 1)
            gb_put_sample(row_of(image, y), x, (gpublur_sample_type)image->type, black);
}

static void copy_pixels(gpublur_image to, gpublur_image from) {
    for (size_t y = 0; y < to.height; y++)
        memcpy(row_of(&to, y), row_of(&from, y), (size_t)to.width << to.type);
}

/* Each pass extends the edges anew, so the frame is painted again, and between passes samples have 16 bits.
 */
static bool apply_with_black_edges(gb_plane_filter *planes, gpublur_filter filter, const gb_plane *plane,
                                   const gpublur_image *from, const gpublur_image *to) {
    const size_t size = ((size_t)from->width + 2) * ((size_t)from->height + 2) * sizeof(uint16_t);
    if (!gb_buffer_reserve(&planes->framed[0], size, planes->error) ||
        !gb_buffer_reserve(&planes->framed[1], size, planes->error))
        return false;
    const uint32_t passes = filter.passes ? filter.passes : 1;
    filter.passes = 1;
    filter.edge = GPUBLUR_EDGE_CLAMP;
    gpublur_image latest = framed(from, false, &planes->framed[0]);
    copy_pixels(within_frame(latest), *from);
    for (uint32_t pass = 1; pass <= passes; pass++) {
        const gpublur_image next = framed(from, pass < passes, &planes->framed[pass % 2]);
        paint_frame(&latest, plane);
        if (!apply(planes, &filter, &latest, &next))
            return false;
        latest = next;
    }
    copy_pixels(*to, within_frame(latest));
    return true;
}

bool gb_filter_plane(gb_plane_filter *planes, const gb_plane *plane, unsigned char *from_frame,
                     unsigned char *to_frame) {
    const gpublur_filter filter = scale_to_plane(planes->filter, plane);
    gpublur_image from = plane->image, to = plane->image;
    from.pixels = from_frame + plane->offset;
    to.pixels = to_frame + plane->offset;
    if (filter.edge == GPUBLUR_EDGE_ZERO && plane->black > 0)
        return apply_with_black_edges(planes, filter, plane, &from, &to);
    return apply(planes, &filter, &from, &to);
}

void gb_plane_filter_free(gb_plane_filter *planes) {
    gb_buffer_free(&planes->framed[0]);
    gb_buffer_free(&planes->framed[1]);
}
