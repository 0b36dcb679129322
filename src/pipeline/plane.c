#include "pipeline/plane.h"

#include <math.h>
#include <string.h>

#include "codec/samples.h"
#include "pipeline/running_job.h"

/* So that a cell of colour lies on a cell of brightness. */
static void align_cells(gpublur_filter *filter, const gb_video_layout *layout) {
    filter->radius = gb_round_up((int)filter->radius, 1 << layout->chroma_shift_x);
    filter->radius_y = gb_round_up((int)filter->radius_y, 1 << layout->chroma_shift_y);
}

bool gb_plane_filter_prepare(gb_plane_filter *planes) {
    const gb_video_layout *layout = &planes->video->layout;
    const gb_region_settings *regions = &planes->job->regions;
    const gb_picture picture = {planes->video->width, planes->video->height,
                                layout->planes * layout->channels, .orientation = GB_UPRIGHT};
    gpublur_filter *filter = &planes->filter;
    *filter = gb_filter_for(planes->job, &picture);
    filter->radius_y = filter->flags & GPUBLUR_USE_RADIUS_Y ? filter->radius_y : filter->radius;
    filter->flags |= GPUBLUR_USE_RADIUS_Y;
    if (filter->kind == GPUBLUR_PIXELATE && !regions->radius_is_share)
        align_cells(filter, layout);
    const gb_placing chroma = {&picture, layout->chroma_shift_x, layout->chroma_shift_y,
                               .redacts = filter->kind == GPUBLUR_REDACT};
    return !regions->active ||
           (gb_place_regions(&planes->placed[0], regions, (gb_placing){.picture = &picture}, planes->error) &&
            gb_place_regions(&planes->placed[1], regions, chroma, planes->error));
}

/* By BT.601, since Y4M does not name its matrix. */
static float yuv_share(const float *rgb, const gb_plane *plane, const gb_video *video) {
    const float luma = video->layout.planes == 1 ? rgb[0] : gb_luma(rgb[0], rgb[1], rgb[2]),
                max = (float)plane->image.max_value;
    const float value = plane->index == 0   ? luma
                        : plane->index == 1 ? (rgb[2] - luma) / 1.772F
                                            : (rgb[0] - luma) / 1.402F;
    const float span =
        video->full_range ? max : (float)((plane->index == 0 ? 219 : 224) << (video->layout.bits - 8));
    return fminf(fmaxf(((float)plane->black + value * span) / max, 0), 1);
}

static gpublur_filter filter_for_plane(const gb_plane_filter *planes, const gb_plane *plane) {
    const float *colour = planes->filter.color;
    gpublur_filter filter = planes->filter;
    filter.radius /= 1 << plane->shift_x;
    filter.radius_y /= 1 << plane->shift_y;
    if (planes->video->layout.yuv)
        filter.color[0] = yuv_share(colour, plane, planes->video);
    if (planes->video->layout.blue_first) {
        filter.color[0] = colour[2];
        filter.color[2] = colour[0];
    }
    if (planes->job->regions.active)
        filter.selection = &planes->placed[plane->index > 0].selection;
    return filter;
}

/* An edge's strength has no sign, so in a plane of colour differences it would turn everything green. */
static gpublur_filter without_colour(gpublur_filter filter, const gb_plane *plane,
                                     gpublur_selection *everything) {
    filter.kind = GPUBLUR_REDACT;
    filter.flags |= GPUBLUR_USE_COLOR;
    filter.color[0] = (float)plane->black / (float)plane->image.max_value;
    everything->flags = GPUBLUR_INVERT;
    filter.selection = filter.selection ? filter.selection : everything;
    return filter;
}

static bool apply(gb_plane_filter *planes, const gpublur_filter *filter, const gpublur_image *from,
                  const gpublur_image *to) {
    return gb_apply_and_tally(planes->context, filter, from, to, planes->tally, planes->error);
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
    gpublur_filter filter = filter_for_plane(planes, plane);
    gpublur_selection everything = GPUBLUR_SELECTION_INIT;
    if (filter.kind == GPUBLUR_SOBEL && plane->index > 0)
        filter = without_colour(filter, plane, &everything);
    gpublur_image from = plane->image, to = plane->image;
    from.pixels = from_frame + plane->offset;
    to.pixels = to_frame + plane->offset;
    if (filter.edge == GPUBLUR_EDGE_ZERO && plane->black > 0 && !filter.selection)
        return apply_with_black_edges(planes, filter, plane, &from, &to);
    return apply(planes, &filter, &from, &to);
}

void gb_plane_filter_free(gb_plane_filter *planes) {
    for (int i = 0; i < 2; i++) {
        gb_placed_free(&planes->placed[i]);
        gb_buffer_free(&planes->framed[i]);
    }
}
