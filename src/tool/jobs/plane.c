#include "tool/jobs/plane.h"

#include <math.h>
#include <string.h>

#include "tool/formats/samples.h"

enum {
    ALPHA_PLANE = 3
};

/* So that a cell of colour lies on a cell of brightness. */
static void align_cells(gpublur_filter *filter, const gb_video_layout *layout) {
    filter->radius = gb_round_up((int)filter->radius, 1 << layout->chroma_shift_x);
    filter->radius_y = gb_round_up((int)filter->radius_y, 1 << layout->chroma_shift_y);
}

static gb_picture picture_of(const gb_video *video) {
    return (gb_picture){video->width, video->height, video->layout.planes * video->layout.channels,
                        .orientation = GB_UPRIGHT};
}

static gpublur_filter filter_for_frame(const gb_file_job *job, const gb_video *video) {
    const gb_picture picture = picture_of(video);
    gpublur_filter filter = gb_filter_for(job, &picture);
    filter.radius_y = filter.flags & GPUBLUR_USE_RADIUS_Y ? filter.radius_y : filter.radius;
    filter.flags |= GPUBLUR_USE_RADIUS_Y;
    if (filter.kind == GPUBLUR_PIXELATE && !job->regions.radius_is_share)
        align_cells(&filter, &video->layout);
    return filter;
}

static gb_placing placing_on_chroma(const gb_plane_filter *planes, const gb_picture *picture, int frame) {
    const gb_video_layout *layout = &planes->video->layout;
    return (gb_placing){picture, layout->chroma_shift_x, layout->chroma_shift_y, frame,
                        .redacts = planes->run->job->filter.kind == GPUBLUR_REDACT};
}

bool gb_plane_filter_prepare(gb_plane_filter *planes, int frame) {
    const gb_region_settings *regions = &planes->run->job->regions;
    const gb_picture picture = picture_of(planes->video);
    gb_error *error = &planes->run->filter_error;
    planes->filter = filter_for_frame(planes->run->job, planes->video);
    if (!regions->active || (frame > 0 && !gb_regions_name_frames(regions)))
        return true;
    gb_placed_free(&planes->placed[0]);
    gb_placed_free(&planes->placed[1]);
    return gb_place_regions(&planes->placed[0], regions, (gb_placing){.picture = &picture, .frame = frame},
                            error) &&
           gb_place_regions(&planes->placed[1], regions, placing_on_chroma(planes, &picture, frame), error);
}

static bool weighs_by_alpha_plane(const gb_plane_filter *planes) {
    const gb_video_layout *layout = &planes->video->layout;
    return layout->yuv && layout->has_alpha && !(planes->run->job->filter.flags & GPUBLUR_INDEPENDENT_ALPHA);
}

bool gb_filters_planes_in_place(const gb_plane_filter *planes) {
    const gb_file_job *job = planes->run->job;
    return job->regions.active && gb_can_select_in_place(job->filter.kind, job->regions.feather) &&
           !weighs_by_alpha_plane(planes);
}

/* A plane and the frame's alpha as one image. */
static gpublur_image paired(const gpublur_image *plane, const gb_buffer *buffer) {
    gpublur_image pair = *plane;
    pair.pixels = buffer->data;
    pair.stride *= pair.channels = 2;
    pair.alpha = GPUBLUR_ALPHA_STRAIGHT;
    return pair;
}

/* No plane needs more than the first. */
bool gb_weigh_planes(gb_plane_filter *planes, uint64_t *needed) {
    gb_running_job *run = planes->run;
    const gb_picture picture = picture_of(planes->video);
    const gpublur_image first = gb_video_plane(planes->video, 0).image,
                        image = weighs_by_alpha_plane(planes) ? paired(&first, planes->spare) : first;
    gpublur_filter filter = filter_for_frame(run->job, planes->video);
    const bool paints_chroma = filter.kind == GPUBLUR_SOBEL && planes->video->layout.planes > 1;
    *needed = 0;
    if (!(run->job->regions.active
              ? gb_weigh_selection(run, filter, (gb_placing){.picture = &picture, .frame = GB_STILL}, &image,
                                   &image, needed)
              : gb_weigh_filter(run, &filter, &image, &image, needed)))
        return false;
    filter.kind = GPUBLUR_REDACT;
    const gpublur_image chroma = gb_video_plane(planes->video, 1).image;
    if (paints_chroma && !gb_weigh_everywhere(run, filter, &chroma, &chroma, needed))
        return false;
    if (weighs_by_alpha_plane(planes) || (planes->video->layout.yuv && filter.edge == GPUBLUR_EDGE_ZERO))
        *needed += 2 * sizeof(uint16_t) * (first.width + 2ULL) * (first.height + 2ULL);
    *needed += run->job->regions.active
                   ? gb_placing_memory_needed(&run->job->regions, placing_on_chroma(planes, &picture, 0))
                   : 0;
    return true;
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
    if (planes->video->layout.yuv) {
        filter.color[0] = plane->index == ALPHA_PLANE ? colour[3] : yuv_share(colour, plane, planes->video);
        filter.color[1] = colour[3];
    }
    if (planes->video->layout.blue_first) {
        filter.color[0] = colour[2];
        filter.color[2] = colour[0];
    }
    if (planes->run->job->regions.active)
        filter.selection = &planes->placed[plane->is_chroma].selection;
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
    return gb_apply_and_record(planes->run->context, filter, from, to, &planes->run->result->statistics,
                               &planes->run->filter_error);
}

static bool reserve_spares(gb_plane_filter *planes, size_t size) {
    gb_error *error = &planes->run->filter_error;
    return gb_buffer_reserve(&planes->spare[0], size, error) &&
           gb_buffer_reserve(&planes->spare[1], size, error);
}

/* Such video has 8 bits and no subsampling. The first plane brings the new alpha too. */
static bool apply_with_alpha(gb_plane_filter *planes, const gpublur_filter *filter, const gb_plane *plane,
                             const unsigned char *from_frame, unsigned char *to_frame) {
    const size_t count = (size_t)plane->image.width * plane->image.height,
                 alpha = gb_video_plane(planes->video, ALPHA_PLANE).offset;
    if (!reserve_spares(planes, 2 * count))
        return false;
    const gpublur_image from = paired(&plane->image, &planes->spare[0]),
                        to = paired(&plane->image, &planes->spare[1]);
    unsigned char *pairs = from.pixels;
    for (size_t i = 0; i < count; i++) {
        pairs[2 * i] = from_frame[plane->offset + i];
        pairs[2 * i + 1] = from_frame[alpha + i];
    }
    if (!apply(planes, filter, &from, &to))
        return false;
    pairs = to.pixels;
    for (size_t i = 0; i < count; i++)
        to_frame[plane->offset + i] = pairs[2 * i];
    for (size_t i = 0; plane->index == 0 && i < count; i++)
        to_frame[alpha + i] = pairs[2 * i + 1];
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
    if (!reserve_spares(planes, size))
        return false;
    const uint32_t passes = filter.passes ? filter.passes : 1;
    filter.passes = 1;
    filter.edge = GPUBLUR_EDGE_CLAMP;
    gpublur_image latest = framed(from, false, &planes->spare[0]);
    copy_pixels(within_frame(latest), *from);
    for (uint32_t pass = 1; pass <= passes; pass++) {
        const gpublur_image next = framed(from, pass < passes, &planes->spare[pass % 2]);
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
    if (filter.kind == GPUBLUR_SOBEL && plane->is_chroma)
        filter = without_colour(filter, plane, &everything);
    else if (weighs_by_alpha_plane(planes))
        return plane->index == ALPHA_PLANE || apply_with_alpha(planes, &filter, plane, from_frame, to_frame);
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
        gb_buffer_free(&planes->spare[i]);
    }
}
