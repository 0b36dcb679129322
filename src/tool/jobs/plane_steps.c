#include "tool/jobs/plane_steps.h"

#include <math.h>

#include "tool/formats/samples.h"

/* Black edges are made by framing the plane, which serves one filter that has them all round. */
static bool can_have_edges(const gb_job_step *step, bool is_alone) {
    const gpublur_filter *filter = &step->filter;
    const bool across = filter->edge == GPUBLUR_EDGE_ZERO,
               down = filter->flags & GPUBLUR_USE_EDGE_Y ? filter->edge_y == GPUBLUR_EDGE_ZERO : across;
    return across == down && (!across || (is_alone && !step->regions.active && !step->radius_map &&
                                          filter->kind != GPUBLUR_BACKDROP));
}

static const char *obstacle_in_yuv(const gb_job_step *step, bool is_alone, const gb_video_layout *layout) {
    if (step->filter.flags & GPUBLUR_LINEAR)
        return "--linear is for sRGB and not for YUV";
    if (!can_have_edges(step, is_alone))
        return "in YUV, --edge zero cannot go with regions or a mask, a radius map, a chain or another edge";
    if (step->radius_map && layout->chroma_shift_x != layout->chroma_shift_y)
        return "--radius-map needs colour that is subsampled alike both ways, as in 4:2:0";
    return step->filter.kind == GPUBLUR_GLOW && layout->has_alpha ? "glow cannot go with YUV that has alpha"
                                                                  : NULL;
}

bool gb_check_video_steps(const gb_steps *steps, const gb_video *video, gb_error *error) {
    for (int i = 0; video->layout.yuv && i < steps->count; i++) {
        const char *obstacle = obstacle_in_yuv(&steps->at[i], steps->count == 1, &video->layout);
        gb_error cause = {0};
        if (obstacle && !gb_fail_file(&cause, "%s; leave it out, or pipe --raw rgb24", obstacle))
            return gb_blame_step(error, cause, steps, i);
    }
    return true;
}

/* These two are shares of the largest sample. */
static double black_of(const gb_plane *plane) {
    return (double)plane->black / plane->image.max_value;
}

static double span_of(const gb_plane *plane, const gb_video *video) {
    return video->full_range ? 1
                             : (double)((plane->index == 0 ? 219 : 224) << (video->layout.bits - 8)) /
                                   plane->image.max_value;
}

/* By BT.601, since Y4M does not name its matrix. */
static float yuv_share(const float *rgb, const gb_plane *plane, const gb_video *video) {
    const float luma = video->layout.planes == 1 ? rgb[0] : gb_luma(rgb[0], rgb[1], rgb[2]);
    const float value = plane->index == 0   ? luma
                        : plane->index == 1 ? (rgb[2] - luma) / 1.772F
                                            : (rgb[0] - luma) / 1.402F;
    return (float)fmin(fmax(black_of(plane) + value * span_of(plane, video), 0), 1);
}

/* A tone that multiplies by `gain` and adds `offset`: white laid over it adds, and contrast takes away. */
static gpublur_filter as_affine(gpublur_filter filter, double gain, double offset) {
    const double white = fmin(fmax(offset, 0), 1), contrast = 1 - 2 * fmin(offset, 0);
    return (gpublur_filter){
        sizeof filter,
        .kind = GPUBLUR_TONE,
        .flags = GPUBLUR_USE_COLOR | (filter.flags & (GPUBLUR_DITHER | GPUBLUR_INDEPENDENT_ALPHA)),
        .color = {1, 1, 1, (float)white},
        .next = filter.next,
        .brightness_change = fmin(white < 1 ? gain / contrast / (1 - white) : 0, GB_MAX_TONE) - 1,
        .contrast_change = contrast - 1};
}

static gpublur_filter tone_of_plane(gpublur_filter filter, const gb_plane *plane, const gb_video *video) {
    const double opacity = filter.flags & GPUBLUR_USE_COLOR ? filter.color[3] : 0, black = black_of(plane);
    const double gain = (1 + filter.brightness_change) * (1 + filter.contrast_change) *
                        (plane->is_chroma ? 1 + filter.saturation_change : 1),
                 offset = black * (1 - gain) -
                          (plane->is_chroma ? 0 : span_of(plane, video) * filter.contrast_change / 2);
    return as_affine(filter, (1 - opacity) * gain, (1 - opacity) * offset + opacity * filter.color[0]);
}

/* An edge's strength has no sign, so in a plane of colour differences it would turn everything green. */
static bool leaves_no_colour(const gpublur_filter *filter) {
    return filter->kind == GPUBLUR_SOBEL ||
           (filter->kind == GPUBLUR_MATRIX &&
            gb_sum_of_weights(filter->weights, (int)(filter->weights_width * filter->weights_height)) == 0);
}

static gpublur_filter in_yuv(gpublur_filter filter, const gb_plane *plane, const gb_video *video) {
    filter.color[0] =
        plane->index == GB_ALPHA_PLANE ? filter.color[3] : yuv_share(filter.color, plane, video);
    filter.color[1] = filter.color[3];
    if (filter.kind == GPUBLUR_SHADOW && !(filter.flags & GPUBLUR_USE_COLOR)) {
        filter.flags |= GPUBLUR_USE_COLOR;
        filter.color[3] = 1;
    }
    if (filter.kind == GPUBLUR_TONE)
        return tone_of_plane(filter, plane, video);
    if (plane->is_chroma && (filter.kind == GPUBLUR_GLOW || leaves_no_colour(&filter)))
        return filter.kind == GPUBLUR_GLOW ? as_affine(filter, 1, 0) : as_affine(filter, 0, black_of(plane));
    if (filter.kind == GPUBLUR_GLOW)
        filter.threshold = black_of(plane) + filter.threshold * span_of(plane, video);
    return filter;
}

static uint32_t side_of_plane(int side, int shift) {
    return (uint32_t)gb_ceil_div(side, 1 << shift);
}

gpublur_filter gb_filter_for_plane(gpublur_filter filter, const gb_sized_steps *sized, int index,
                                   const gb_video *video, const gb_plane *plane) {
    filter.radius /= 1 << plane->shift_x;
    filter.radius_y /= 1 << plane->shift_y;
    filter.width = side_of_plane(sized->widths[index + 1], plane->shift_x);
    filter.height = side_of_plane(sized->heights[index + 1], plane->shift_y);
    filter.fit = filter.fit == GPUBLUR_CONTAIN ? GPUBLUR_FILL : filter.fit;
    if (video->layout.blue_first) {
        const float red = filter.color[0];
        filter.color[0] = filter.color[2];
        filter.color[2] = red;
        filter.flags |= GPUBLUR_BLUE_FIRST;
    }
    return video->layout.yuv ? in_yuv(filter, plane, video) : filter;
}
