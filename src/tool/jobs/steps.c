#include "tool/jobs/steps.h"

#include <math.h>

bool gb_steps_have_regions(const gb_steps *steps) {
    bool any = false;
    for (int i = 0; i < steps->count; i++)
        any |= steps->at[i].regions.active;
    return any;
}

bool gb_steps_have_flag(const gb_steps *steps, uint32_t flag) {
    bool any = false;
    for (int i = 0; i < steps->count; i++)
        any |= (steps->at[i].filter.flags & flag) != 0;
    return any;
}

bool gb_steps_have_kind(const gb_steps *steps, int kind) {
    bool any = false;
    for (int i = 0; i < steps->count; i++)
        any |= steps->at[i].filter.kind == kind;
    return any;
}

bool gb_blame_step(gb_error *error, gb_error cause, const gb_steps *steps, int index) {
    if (steps->count == 1)
        return gb_fail(error, cause.status, "%s", cause.text);
    return gb_fail(error, cause.status, "step %d (%s): %s", index + 1,
                   gb_filter_kind_of(steps->at[index].filter.kind)->name, cause.text);
}

static void note_scale(gb_sized_steps *sized, int index) {
    const gpublur_filter *filter = &sized->filters[index];
    const double across = (double)sized->widths[index + 1] / sized->widths[index],
                 down = (double)sized->heights[index + 1] / sized->heights[index];
    const bool is_backdrop = filter->kind == GPUBLUR_BACKDROP, crops = filter->fit == GPUBLUR_COVER;
    if (filter->kind != GPUBLUR_RESIZE && !is_backdrop)
        return;
    sized->scale_x *= is_backdrop ? fmin(across, down) : crops ? fmax(across, down) : across;
    sized->scale_y *= is_backdrop ? fmin(across, down) : crops ? fmax(across, down) : down;
}

static bool size_step(gb_sized_steps *sized, const gb_job_step *step, int index, int frame,
                      const gb_read_settings *limits, gb_error *error) {
    int width = sized->widths[index], height = sized->heights[index];
    sized->filters[index] = step->filter;
    if (!gb_check_regions(&step->regions, frame, width, height, error) ||
        !gb_resize_by_step(&sized->filters[index], &width, &height, error))
        return false;
    sized->widths[index + 1] = width;
    sized->heights[index + 1] = height;
    sized->resizes |= width != sized->widths[0] || height != sized->heights[0];
    note_scale(sized, index);
    return gb_allows_pixels(limits, width, height, error);
}

bool gb_size_steps(gb_sized_steps *sized, const gb_steps *steps, int width, int height, int frame,
                   const gb_read_settings *limits, gb_error *error) {
    sized->count = steps->count;
    sized->widths[0] = width;
    sized->heights[0] = height;
    sized->scale_x = sized->scale_y = 1;
    sized->resizes = false;
    for (int i = 0; i < steps->count; i++) {
        gb_error cause = {0};
        if (!size_step(sized, &steps->at[i], i, frame, limits, &cause))
            return gb_blame_step(error, cause, steps, i);
    }
    return true;
}

/* The resolution changes with the pixels, so that what the picture shows keeps its size on paper, or under
 * the microscope. An EXR's data window becomes all that is displayed. */
gb_picture gb_picture_at_step(const gb_sized_steps *sized, const gb_picture *first, int index) {
    gb_picture picture = *first;
    const bool sideways = gb_picture_is_sideways(first);
    picture.width = (sideways ? sized->heights : sized->widths)[index];
    picture.height = (sideways ? sized->widths : sized->heights)[index];
    if (!sized->resizes || index == 0)
        return picture;
    picture.moved = true;
    picture.resized = sized->scale_x != 1 || sized->scale_y != 1;
    picture.resolution.x *= sideways ? sized->scale_y : sized->scale_x;
    picture.resolution.y *= sideways ? sized->scale_x : sized->scale_y;
    picture.exr.x = picture.exr.y = picture.exr.display[0] = picture.exr.display[1] = 0;
    picture.exr.display[2] = picture.width - 1;
    picture.exr.display[3] = picture.height - 1;
    return picture;
}
