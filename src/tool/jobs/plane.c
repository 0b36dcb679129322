#include "tool/jobs/plane.h"

#include <string.h>

#include "tool/formats/samples.h"

#include "tool/jobs/plane_steps.h"

/* So that a cell of colour lies on a cell of brightness. */
static void align_cells(gpublur_filter *filter, const gb_video_layout *layout) {
    filter->radius = gb_round_up((int)filter->radius, 1 << layout->chroma_shift_x);
    filter->radius_y = gb_round_up((int)filter->radius_y, 1 << layout->chroma_shift_y);
}

static gb_picture picture_of(const gb_video *video) {
    return (gb_picture){video->width, video->height, video->layout.planes * video->layout.channels,
                        .orientation = GB_UPRIGHT};
}

static const gb_steps *steps_of(const gb_plane_filter *planes) {
    return &planes->run->job->steps;
}

/* It lasts until the next call, and has no selections. NULL on failure. */
static gpublur_filter *chain_for_plane(const gb_plane_filter *planes, const gb_plane *plane) {
    const gb_picture picture = picture_of(planes->video);
    gpublur_filter *filters = gb_chain_for(planes->run, &picture);
    for (int i = 0; filters && i < steps_of(planes)->count; i++) {
        gpublur_filter filter = filters[i];
        filter.radius_y = filter.flags & GPUBLUR_USE_RADIUS_Y ? filter.radius_y : filter.radius;
        filter.flags |= GPUBLUR_USE_RADIUS_Y;
        if (filter.kind == GPUBLUR_PIXELATE && !steps_of(planes)->at[i].regions.radius_is_share)
            align_cells(&filter, &planes->video->layout);
        filters[i] = gb_filter_for_plane(filter, &planes->run->sized, i, planes->video, plane);
    }
    return filters;
}

static gb_placing placing_on_plane(const gb_plane_filter *planes, int step, bool is_chroma, int frame) {
    const gb_picture picture = picture_of(planes->video);
    gb_placing placing = gb_placing_of_step(planes->run, &picture, step);
    placing.frame = frame;
    placing.shift_x = is_chroma ? planes->video->layout.chroma_shift_x : 0;
    placing.shift_y = is_chroma ? planes->video->layout.chroma_shift_y : 0;
    return placing;
}

bool gb_plane_filter_prepare(gb_plane_filter *planes, int frame) {
    for (int i = 0; i < 2 * steps_of(planes)->count; i++) {
        const gb_region_settings *regions = &steps_of(planes)->at[i / 2].regions;
        gb_placed *placed = &planes->placed[i / 2][i % 2];
        if (!regions->active || (frame > 0 && !gb_regions_name_frames(regions)))
            continue;
        gb_placed_free(placed);
        if (!gb_place_regions(placed, regions, placing_on_plane(planes, i / 2, i % 2, frame),
                              &planes->run->filter_error))
            return false;
    }
    return true;
}

/* Only the plainest jobs can take an alpha plane for one more plane of data. */
static bool weighs_by_alpha_plane(const gb_plane_filter *planes) {
    const gb_video_layout *layout = &planes->video->layout;
    const gpublur_filter *first = &steps_of(planes)->at->filter;
    return layout->yuv && layout->has_alpha &&
           (!(first->flags & GPUBLUR_INDEPENDENT_ALPHA) || steps_of(planes)->count > 1 ||
            first->kind >= GPUBLUR_RESIZE);
}

bool gb_filters_planes_in_place(const gb_plane_filter *planes) {
    const gb_job_step *step = steps_of(planes)->at;
    return steps_of(planes)->count == 1 && step->regions.active &&
           gb_can_select_in_place(step->filter.kind, step->regions.feather) && !weighs_by_alpha_plane(planes);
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
    const gb_plane first = gb_video_plane(planes->video, 0);
    const gpublur_image made = gb_video_plane(planes->result, 0).image;
    const bool pairs = weighs_by_alpha_plane(planes);
    const gpublur_image from = pairs ? paired(&first.image, planes->spare) : first.image,
                        to = pairs ? paired(&made, planes->spare) : made;
    gpublur_filter *filters = chain_for_plane(planes, &first);
    *needed = 0;
    if (!filters || !gb_weigh_steps(run, filters, &picture, GB_STILL, &from, &to, needed))
        return false;
    if (pairs || (planes->video->layout.yuv && filters->edge == GPUBLUR_EDGE_ZERO))
        *needed += sizeof(uint16_t) *
                   ((from.width + 2ULL) * (from.height + 2ULL) + (to.width + 2ULL) * (to.height + 2ULL));
    for (int i = 0; i < steps_of(planes)->count; i++)
        if (steps_of(planes)->at[i].regions.active)
            *needed += gb_placing_memory_needed(&steps_of(planes)->at[i].regions,
                                                placing_on_plane(planes, i, true, 0));
    return true;
}

static bool apply(gb_plane_filter *planes, const gpublur_filter *filter, const gpublur_image *from,
                  const gpublur_image *to) {
    return gb_apply_and_record(planes->run->context, filter, from, to, &planes->run->result->statistics,
                               &planes->run->filter_error);
}

static bool reserve_spares(gb_plane_filter *planes, size_t first, size_t second) {
    gb_error *error = &planes->run->filter_error;
    return gb_buffer_reserve(&planes->spare[0], first, error) &&
           gb_buffer_reserve(&planes->spare[1], second, error);
}

/* Such video has 8 bits and no subsampling. The first plane brings the new alpha too. */
static bool apply_with_alpha(gb_plane_filter *planes, const gpublur_filter *filter, const gb_plane *plane,
                             const unsigned char *from_frame, unsigned char *to_frame) {
    const gb_plane made = gb_video_plane(planes->result, plane->index);
    const size_t count = (size_t)plane->image.width * plane->image.height,
                 made_count = (size_t)made.image.width * made.image.height;
    if (!reserve_spares(planes, 2 * count, 2 * made_count))
        return false;
    const gpublur_image from = paired(&plane->image, &planes->spare[0]),
                        to = paired(&made.image, &planes->spare[1]);
    unsigned char *pairs = from.pixels;
    for (size_t i = 0; i < count; i++) {
        pairs[2 * i] = from_frame[plane->offset + i];
        pairs[2 * i + 1] = from_frame[GB_ALPHA_PLANE * count + i];
    }
    if (!apply(planes, filter, &from, &to))
        return false;
    pairs = to.pixels;
    for (size_t i = 0; i < made_count; i++)
        to_frame[made.offset + i] = pairs[2 * i];
    for (size_t i = 0; plane->index == 0 && i < made_count; i++)
        to_frame[GB_ALPHA_PLANE * made_count + i] = pairs[2 * i + 1];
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
    if (!reserve_spares(planes, size, size))
        return false;
    const uint32_t passes = filter.passes ? filter.passes : 1;
    filter.passes = 1;
    filter.edge_y = filter.edge = GPUBLUR_EDGE_CLAMP;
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

bool gb_filter_plane(gb_plane_filter *planes, int index, unsigned char *from_frame, unsigned char *to_frame) {
    const gb_plane plane = gb_video_plane(planes->video, index), made = gb_video_plane(planes->result, index);
    gpublur_filter *filters = chain_for_plane(planes, &plane);
    if (!filters)
        return false;
    for (int i = 0; i < steps_of(planes)->count; i++)
        filters[i].selection =
            steps_of(planes)->at[i].regions.active ? &planes->placed[i][plane.is_chroma].selection : NULL;
    if (weighs_by_alpha_plane(planes))
        return index == GB_ALPHA_PLANE || apply_with_alpha(planes, filters, &plane, from_frame, to_frame);
    gpublur_image from = plane.image, to = made.image;
    from.pixels = from_frame + plane.offset;
    to.pixels = to_frame + made.offset;
    if (filters->edge == GPUBLUR_EDGE_ZERO && plane.black > 0)
        return apply_with_black_edges(planes, *filters, &plane, &from, &to);
    return apply(planes, filters, &from, &to);
}

void gb_plane_filter_free(gb_plane_filter *planes) {
    for (int i = 0; i < 2 * GPUBLUR_MAX_STEPS; i++)
        gb_placed_free(&planes->placed[i / 2][i % 2]);
    gb_buffer_free(&planes->spare[0]);
    gb_buffer_free(&planes->spare[1]);
}
