#include "lib/api/validate_tensor.h"

#include <math.h>
#include <stdlib.h>

#include "lib/filters/filters.h"
#include "lib/plan/view.h"

_Static_assert((int)GB_F16 == GPUBLUR_F16 && (int)GB_BF16 == GPUBLUR_BF16, "one numbering");

#define invalid(error, ...) gb_fail(error, GPUBLUR_ERROR_INVALID, __VA_ARGS__)

enum {
    AXES = 4
};

/* No machine has more memory, and sums of a few such spans do not overflow. */
static const int64_t LONGEST_SPAN = INT64_C(1) << 56;

typedef struct axis {
    int64_t *step;
    uint32_t size;
} axis;

typedef struct axes {
    axis at[AXES]; /* innermost first, in the interleaved layout */
} axes;

static axes axes_of(gpublur_tensor *t) {
    return (axes){{{&t->channel_step, t->channels},
                   {&t->pixel_step, t->width},
                   {&t->row_step, t->height},
                   {&t->image_step, t->count}}};
}

/* The step of an axis of size 1 means nothing, and is made to look interleaved. */
static bool read_steps(gpublur_tensor *tensor, const char *name, gb_error *error) {
    const axes all = axes_of(tensor);
    const int sample = gb_view_sample_bytes(tensor->type);
    int64_t packed = sample;
    for (const axis *a = all.at; a < all.at + AXES; a++) {
        *a->step = a->size == 1 ? packed : *a->step;
        if (*a->step % sample != 0 || *a->step > LONGEST_SPAN / a->size || *a->step < -LONGEST_SPAN / a->size)
            return invalid(error, "the %s has a step that is too long, or no multiple of the sample's size",
                           name);
        packed = *a->step * a->size;
    }
    return (tensor->data && (uintptr_t)tensor->data % (size_t)sample == 0) ||
           invalid(error, "the %s's data is NULL, or no multiple of the sample's size", name);
}

static bool read_tensor(gpublur_tensor *tensor, const gpublur_tensor *given, const char *name,
                        gb_error *error) {
    if (!gb_read_struct(tensor, sizeof *tensor, given, name, error))
        return false;
    const uint64_t planes = (uint64_t)tensor->count * tensor->channels;
    if (planes < 1 || planes > INT32_MAX || tensor->width < 1 || tensor->height < 1)
        return invalid(error, "the %s is empty, or has too many images and channels", name);
    if (tensor->type < GPUBLUR_U8 || tensor->type > GPUBLUR_BF16)
        return invalid(error, "the %s has an unknown sample type", name);
    return read_steps(tensor, name, error);
}

typedef struct extent {
    uintptr_t first, end;
} extent;

static extent extent_of(gpublur_tensor tensor) {
    const axes all = axes_of(&tensor);
    extent e = {(uintptr_t)tensor.data,
                (uintptr_t)tensor.data + (uintptr_t)gb_view_sample_bytes(tensor.type)};
    for (const axis *a = all.at; a < all.at + AXES; a++)
        *(*a->step < 0 ? &e.first : &e.end) += (uintptr_t)(*a->step * (a->size - 1));
    return e;
}

/* Each step has to be longer than all that the shorter ones span. */
static bool has_samples_apart(gpublur_tensor tensor) {
    const axes all = axes_of(&tensor);
    for (const axis *a = all.at; a < all.at + AXES; a++) {
        int64_t spanned = 0;
        for (const axis *other = all.at; other < all.at + AXES; other++)
            spanned += other != a && llabs(*other->step) <= llabs(*a->step)
                           ? llabs(*other->step) * (other->size - 1)
                           : 0;
        if (a->size > 1 && llabs(*a->step) <= spanned)
            return false;
    }
    return true;
}

static bool check_pair(const gpublur_tensor *in, const gpublur_tensor *out, gb_error *error) {
    if (in->count != out->count || in->channels != out->channels || in->type != out->type)
        return invalid(error, "the input and the output must agree in count, channels and type");
    const extent read = extent_of(*in), written = extent_of(*out);
    if (read.first < written.end && written.first < read.end)
        return invalid(error, "the input and the output overlap");
    return has_samples_apart(*out) || invalid(error, "the output's steps make its samples overlap");
}

static gpublur_image image_like(const gpublur_tensor *tensor) {
    return (gpublur_image){sizeof(gpublur_image),
                           .width = tensor->width,
                           .height = tensor->height,
                           .channels = (uint32_t)gb_min((int)tensor->channels, GB_MAX_CHANNELS),
                           .type = gb_planned_type(tensor->type),
                           .alpha = tensor->alpha,
                           .memory = tensor->memory};
}

/* Raises `largest` to the largest of them. */
static bool check_radii(const double *radii, uint32_t count, const gb_filter_kind *kind, double *largest,
                        gb_error *error) {
    for (uint32_t i = 0; radii && i < count; i++) {
        if (!(radii[i] >= 0 && radii[i] <= kind->max_radius))
            return invalid(error, "a radius must be 0 to %d, and that of image %u is not", kind->max_radius,
                           i);
        *largest = radii[i] > *largest ? radii[i] : *largest;
    }
    return true;
}

/* The filter gets the largest radius, so that whatever depends on one is checked against that. */
static bool read_batch(gpublur_batch *batch, const gpublur_batch *given, gpublur_filter *filter,
                       uint32_t count, gb_error *error) {
    static const gpublur_batch defaults = GPUBLUR_BATCH_INIT;
    const gb_filter_kind *kind = gb_filter_kind_of(filter->kind);
    if (!gb_read_struct(batch, sizeof *batch, given ? given : &defaults, "batch", error))
        return false;
    if (batch->flags & ~(uint64_t)GPUBLUR_NO_WAIT)
        return invalid(error, "the batch has unknown flags");
    if ((batch->radii || batch->radii_y) &&
        (filter->next || filter->radius_map || filter->flags & (GPUBLUR_RELATIVE_RADIUS | GPUBLUR_EXPAND)))
        return invalid(error, "a radius for each image goes only with one step, and with no radius map, "
                              "relative radius or expansion");
    if (!(kind->takes & GB_TAKES_RADIUS))
        batch->radii = batch->radii_y = NULL;
    if (!batch->radii_y && !(filter->flags & GPUBLUR_USE_RADIUS_Y))
        batch->radii_y = batch->radii;
    filter->flags |= GPUBLUR_USE_RADIUS_Y;
    filter->radius = batch->radii ? 0 : filter->radius;
    filter->radius_y = batch->radii_y ? 0 : filter->radius_y;
    return check_radii(batch->radii, count, kind, &filter->radius, error) &&
           check_radii(batch->radii_y, count, kind, &filter->radius_y, error);
}

bool gb_read_tensor_job(gb_tensor_job *job, const gpublur_filter *filter, const gpublur_tensor *input,
                        const gpublur_tensor *output, const gpublur_batch *batch, gb_error *error) {
    gpublur_filter own;
    if (!gb_read_step(&own, filter, 0, error) || !read_tensor(&job->input, input, "input", error) ||
        !read_tensor(&job->output, output, "output", error) ||
        !read_batch(&job->batch, batch, &own, job->input.count, error))
        return false;
    const gpublur_image from = image_like(&job->input), to = image_like(&job->output);
    if (!gb_read_chain(&job->chain, &own, &from, &to, error))
        return false;
    job->keeps_channels_together = from.alpha != GPUBLUR_ALPHA_NONE;
    for (const gb_job *step = job->chain.steps; step < job->chain.steps + job->chain.count; step++) {
        if (step->request.user_source)
            return invalid(error, "a kernel takes one image at a time, from gpublur_apply");
        if (step->has_selection && from.memory != GPUBLUR_MEMORY_HOST)
            return invalid(error, "a tensor with a selection must be in host memory");
        job->keeps_channels_together |= step->has_selection || step->request.dither ||
                                        gb_filter_kind_of(step->request.kind)->mixes_channels;
    }
    if (job->keeps_channels_together && job->input.channels > GB_MAX_CHANNELS)
        return invalid(
            error, "alpha, a selection, dither, tone and the bilateral filter need 1 to 4 channels, not %u",
            job->input.channels);
    return check_pair(&job->input, &job->output, error);
}
