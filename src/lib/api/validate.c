#include "lib/api/validate.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include "base/buffer.h"

#include "lib/backends/backend.h"

#include "lib/filters/filters.h"
#include "os/process.h"

_Static_assert((int)GB_U8 == GPUBLUR_U8 && (int)GB_U16 == GPUBLUR_U16 && (int)GB_F32 == GPUBLUR_F32,
               "one numbering");
_Static_assert((int)GB_CLAMP == GPUBLUR_EDGE_CLAMP && (int)GB_REFLECT == GPUBLUR_EDGE_REFLECT &&
                   (int)GB_MIRROR == GPUBLUR_EDGE_MIRROR && (int)GB_WRAP == GPUBLUR_EDGE_WRAP &&
                   (int)GB_ZERO == GPUBLUR_EDGE_ZERO,
               "one numbering");

/* No struct will ever be smaller than the first release's smallest, or larger than a page. */
enum {
    SMALLEST_STRUCT = 40,
    LARGEST_STRUCT = 4096,
    MAX_GUARD = 64
};

#define invalid(error, ...) gb_fail(error, GPUBLUR_ERROR_INVALID, __VA_ARGS__)

bool gb_read_struct(void *own, size_t own_size, const void *given, const char *name, gb_error *error) {
    if (!given)
        return invalid(error, "the %s is NULL", name);
    const size_t size = *(const size_t *)given;
    if (size < SMALLEST_STRUCT || size > LARGEST_STRUCT)
        return invalid(error, "the %s has a struct_size of %zu; start from its GPUBLUR_*_INIT macro", name,
                       size);
    for (size_t i = own_size; i < size; i++)
        if (((const unsigned char *)given)[i] != 0)
            return invalid(error, "the %s uses a field that libgpublur " GPUBLUR_VERSION " does not have",
                           name);
    memset(own, 0, own_size);
    memcpy(own, given, gb_min_size(size, own_size));
    return true;
}

bool gb_read_options(gpublur_options *options, const gpublur_options *given, gb_error *error) {
    static const gpublur_options defaults = GPUBLUR_OPTIONS_INIT;
    if (!gb_read_struct(options, sizeof *options, given ? given : &defaults, "options struct", error))
        return false;
    if (!gb_backend_name(options->backend) || options->device < 0 || options->threads > GPUBLUR_MAX_THREADS)
        return invalid(error, "the backend, device or thread count is out of range");
    if (options->threads == 0)
        options->threads = (uint32_t)gb_usable_cpus();
    return true;
}

bool gb_read_image(gpublur_image *image, const gpublur_image *given, const char *name, gb_error *error) {
    static const uint32_t type_max[] = {
        [GPUBLUR_U8] = UINT8_MAX, [GPUBLUR_U16] = UINT16_MAX, [GPUBLUR_F32] = 1};
    if (!gb_read_struct(image, sizeof *image, given, name, error))
        return false;
    if (image->width < 1 || image->width > GPUBLUR_MAX_SIDE || image->height < 1 ||
        image->height > GPUBLUR_MAX_SIDE)
        return invalid(error, "the %s is %ux%u; each side must be 1 to %d", name, image->width, image->height,
                       GPUBLUR_MAX_SIDE);
    if (image->channels < 1 || image->channels > GB_MAX_CHANNELS)
        return invalid(error, "the %s has %u channels; it must have 1 to 4", name, image->channels);
    if (image->type == GPUBLUR_F16 || image->type == GPUBLUR_BF16)
        return invalid(error, "the %s has 16-bit floats, which only gpublur_apply_tensor takes", name);
    if (image->type < GPUBLUR_U8 || image->type > GPUBLUR_F32)
        return invalid(error, "the %s has an unknown sample type", name);
    if (image->max_value > type_max[image->type])
        return invalid(error, "the %s has a max_value of %u, too large for its type", name, image->max_value);
    if (image->alpha < GPUBLUR_ALPHA_NONE || image->alpha > GPUBLUR_ALPHA_PREMULTIPLIED)
        return invalid(error, "the %s has an unknown kind of alpha", name);
    if (image->alpha != GPUBLUR_ALPHA_NONE && image->channels % 2 != 0)
        return invalid(error, "the %s has alpha, so it must have 2 or 4 channels", name);
    if (image->memory != GPUBLUR_MEMORY_HOST && image->memory != GPUBLUR_MEMORY_CUDA)
        return invalid(error, "the %s is in an unknown kind of memory", name);
    if (image->max_value == 0)
        image->max_value = type_max[image->type];
    return true;
}

static bool is_within(double value, double low, double high) {
    return value >= low && value <= high;
}

static bool check_size(const gpublur_filter *filter, gb_error *error) {
    if (filter->width > GPUBLUR_MAX_RESIZED_SIDE || filter->height > GPUBLUR_MAX_RESIZED_SIDE)
        return invalid(error, "a side of the new size can be %d at most", GPUBLUR_MAX_RESIZED_SIDE);
    if (filter->width == 0 && filter->height == 0 && !is_within(filter->scale, DBL_MIN, DBL_MAX))
        return invalid(error, "give a width, a height, or a scale above 0");
    if (filter->fit < GPUBLUR_CONTAIN || filter->fit > GPUBLUR_FILL || filter->method < GPUBLUR_LANCZOS ||
        filter->method > GPUBLUR_NEAREST)
        return invalid(error, "the filter has an unknown fit or method");
    return !filter->selection || invalid(error, "a filter that changes the size takes no selection");
}

static bool check_weights(const gpublur_filter *filter, gb_error *error) {
    const uint32_t width = filter->weights_width, height = filter->weights_height;
    if (!filter->weights || width % 2 == 0 || height % 2 == 0 || width > GPUBLUR_MAX_MATRIX_SIDE ||
        height > GPUBLUR_MAX_MATRIX_SIDE)
        return invalid(error, "a matrix needs weights, with odd sides of up to %d", GPUBLUR_MAX_MATRIX_SIDE);
    for (uint32_t i = 0; i < width * height; i++)
        if (!is_within(filter->weights[i], -GB_MAX_WEIGHT, GB_MAX_WEIGHT))
            return invalid(error, "a matrix's weights must be finite, and at most %g either way",
                           GB_MAX_WEIGHT);
    return true;
}

static bool check_radius_map(const gpublur_filter *filter, gb_error *error) {
    return (!filter->selection && filter->radius_y == filter->radius && !(filter->flags & GPUBLUR_EXPAND)) ||
           invalid(error,
                   "a radius map goes with one radius for both axes, and with no selection or expansion");
}

/* Those that only some kinds of filter have. */
static bool check_own_settings(const gpublur_filter *filter, unsigned takes, gb_error *error) {
    if (takes & GB_TAKES_TONE && !(is_within(filter->brightness_change, -1, GB_MAX_TONE) &&
                                   is_within(filter->contrast_change, -1, GB_MAX_TONE) &&
                                   is_within(filter->saturation_change, -1, GB_MAX_TONE)))
        return invalid(error, "the filter's brightness, contrast or saturation is out of bounds");
    if (takes & GB_TAKES_OFFSET && !(is_within(filter->offset_x, -GPUBLUR_MAX_RADIUS, GPUBLUR_MAX_RADIUS) &&
                                     is_within(filter->offset_y, -GPUBLUR_MAX_RADIUS, GPUBLUR_MAX_RADIUS)))
        return invalid(error, "an offset can be %d at most", GPUBLUR_MAX_RADIUS);
    return (!(takes & GB_TAKES_SIZE) || check_size(filter, error)) &&
           (!(takes & GB_TAKES_WEIGHTS) || check_weights(filter, error)) &&
           (!filter->radius_map || check_radius_map(filter, error));
}

static bool read_settings(gpublur_filter *filter, gb_error *error) {
    filter->amount = filter->amount == 0 ? 1 : filter->amount;
    filter->range = filter->range == 0 ? 0.1 : filter->range;
    if (!is_within(filter->amount, 0, GB_MAX_AMOUNT) || !is_within(filter->threshold, 0, 1) ||
        !is_within(filter->range, GB_MIN_RANGE, GB_MAX_RANGE) || !isfinite(filter->angle))
        return invalid(error, "the filter's amount, threshold, range or angle is out of bounds");
    for (int c = 0; c < GB_MAX_CHANNELS; c++)
        if (!is_within(filter->color[c], 0, 1))
            return invalid(error, "the filter's color must be 0 to 1");
    return filter->kind != GPUBLUR_REDACT || filter->selection || invalid(error, "redact needs a selection");
}

bool gb_read_filter(gpublur_filter *filter, const gpublur_filter *given, gb_error *error) {
    if (!gb_read_struct(filter, sizeof *filter, given, "filter", error))
        return false;
    const gb_filter_kind *kind = gb_filter_kind_of(filter->kind);
    if (!kind)
        return invalid(error, "the filter is of an unknown kind");
    if (!(kind->takes & GB_TAKES_RADIUS))
        filter->radius = filter->radius_y = 0;
    if (!(filter->flags & GPUBLUR_USE_RADIUS_Y))
        filter->radius_y = filter->radius;
    if (filter->passes == 0)
        filter->passes = 1;
    if (!is_within(filter->radius, 0, kind->max_radius) || !is_within(filter->radius_y, 0, kind->max_radius))
        return invalid(error, "a radius must be 0 to %d", kind->max_radius);
    if (!(filter->flags & GPUBLUR_USE_EDGE_Y))
        filter->edge_y = filter->edge;
    if (filter->edge < GPUBLUR_EDGE_CLAMP || filter->edge > GPUBLUR_EDGE_ZERO ||
        filter->edge_y < GPUBLUR_EDGE_CLAMP || filter->edge_y > GPUBLUR_EDGE_ZERO)
        return invalid(error, "the filter has an unknown edge mode");
    if (filter->passes > (filter->kind == GPUBLUR_BOX ? GPUBLUR_MAX_PASSES : 1))
        return invalid(error, "only a box can be repeated, and at most %d times", GPUBLUR_MAX_PASSES);
    if (filter->flags & ~(GPUBLUR_LINEAR | GPUBLUR_INDEPENDENT_ALPHA | GPUBLUR_USE_RADIUS_Y | GPUBLUR_DITHER |
                          GPUBLUR_USE_COLOR | GPUBLUR_ADJOINT | GPUBLUR_USE_EDGE_Y | GPUBLUR_RELATIVE_RADIUS |
                          GPUBLUR_EXPAND | GPUBLUR_BLUE_FIRST))
        return invalid(error, "the filter has unknown flags");
    if (kind->needs_source && (!filter->source || filter->selection))
        return invalid(error, "a kernel needs its source, and takes no selection");
    filter->source = kind->needs_source ? filter->source : NULL;
    filter->radius_map = kind->takes & GB_TAKES_MAP ? filter->radius_map : NULL;
    return read_settings(filter, error) && check_own_settings(filter, kind->takes, error);
}

void gb_set_radii(gb_request *request, double radius_x, double radius_y, bool has_selection) {
    request->radius_x = radius_x;
    request->radius_y = radius_y;
    if (!has_selection) /* else the regions' scales come first */
        gb_request_scale(request, 1);
    /* A radius of 0 changes nothing, not even the colour that hides under transparent pixels. */
    if (!gb_request_filters(request))
        request->linear = request->weighted = false;
}

static const double FURTHEST = 4.0 * GPUBLUR_MAX_SIDE;

static bool check_region(const gpublur_region *region, const char *name, size_t index,
                         const gb_request *request, gb_error *error) {
    if (!is_within(region->x, -FURTHEST, FURTHEST) || !is_within(region->y, -FURTHEST, FURTHEST) ||
        !is_within(region->width, DBL_MIN, FURTHEST) || !is_within(region->height, DBL_MIN, FURTHEST) ||
        !is_within(region->scale, 0, DBL_MAX))
        return invalid(error, "%s %zu has an impossible place, size or scale", name, index + 1);
    if (!gb_region_touches(region, request->width, request->height))
        return invalid(error, "%s %zu lies wholly outside the image", name, index + 1);
    const double radius = fmax(request->radius_x, request->radius_y) * region->scale;
    const gb_filter_kind *kind = gb_filter_kind_of(request->kind);
    return radius <= kind->max_radius ||
           invalid(error, "%s %zu would have a radius of %.0f, and that of %s can be %d at most", name,
                   index + 1, radius, kind->name, kind->max_radius);
}

static bool check_polygon(const gpublur_polygon *polygon, size_t index, const gb_request *request,
                          gb_error *error) {
    bool is_sound = polygon->points && polygon->count >= 3 && polygon->pad_x >= 0 && polygon->pad_y >= 0;
    for (size_t i = 0; is_sound && i < polygon->count; i++)
        is_sound = isnan(polygon->points[i].x) || !isnan(polygon->points[i].y);
    if (!is_sound)
        return invalid(error, "polygon %zu needs three points or more, and a pad that is not below 0",
                       index + 1);
    const gpublur_region bounds = gb_polygon_bounds(polygon);
    return check_region(&bounds, "polygon", index, request, error);
}

static bool read_mask(gb_job *job, gb_error *error) {
    gpublur_image *mask = &job->mask;
    if (!gb_read_image(mask, job->selection.mask, "mask", error))
        return false;
    if ((int)mask->width != job->request.width || (int)mask->height != job->request.height ||
        mask->channels != 1 || job->selection.region_count + job->selection.polygon_count > 0)
        return invalid(error,
                       "the mask must have the image's size and one channel, and come without regions");
    gb_window rows;
    if (!gb_read_rows(&rows, mask, mask->pixels, mask->stride, (gb_span){0}, error))
        return false;
    mask->stride = (size_t)rows.stride;
    return true;
}

bool gb_read_selection(gb_job *job, const gpublur_selection *given, gb_error *error) {
    const gpublur_selection *own = &job->selection;
    job->mask = (gpublur_image){0};
    if (!gb_read_struct(&job->selection, sizeof *own, given, "selection", error))
        return false;
    if (own->region_count > GPUBLUR_MAX_REGIONS ||
        own->polygon_count > GPUBLUR_MAX_REGIONS - own->region_count ||
        (own->region_count > 0 && !own->regions) || (own->polygon_count > 0 && !own->polygons) ||
        !is_within(own->feather, 0, GPUBLUR_MAX_RADIUS) || own->guard > MAX_GUARD ||
        own->flags & ~(GPUBLUR_ELLIPSES | GPUBLUR_INVERT | GPUBLUR_PANORAMA))
        return invalid(error,
                       "the selection has more than %d regions, or its feather, guard or flags are wrong",
                       GPUBLUR_MAX_REGIONS);

    for (size_t i = 0; i < own->region_count; i++)
        if (!check_region(&own->regions[i], "region", i, &job->request, error))
            return false;
    for (size_t i = 0; i < own->polygon_count; i++)
        if (!check_polygon(&own->polygons[i], i, &job->request, error))
            return false;
    return !own->mask || read_mask(job, error);
}

static size_t row_bytes(const gpublur_image *image) {
    return (size_t)image->width * image->channels << image->type;
}

bool gb_read_rows(gb_window *window, const gpublur_image *format, const void *pixels, size_t stride,
                  gb_span rows, gb_error *error) {
    if (stride == 0)
        stride = row_bytes(format);
    if (!pixels)
        return invalid(error, "the pixels are NULL");
    if (stride < row_bytes(format) || stride > (size_t)PTRDIFF_MAX / format->height)
        return invalid(error, "a stride of %zu does not suit rows of %zu bytes", stride, row_bytes(format));
    if (((uintptr_t)pixels | stride) % (size_t)gb_sample_bytes(format->type) != 0)
        return invalid(error, "the pixels and the stride must be multiples of the sample's size");
    *window = (gb_window){(unsigned char *)pixels, (gb_int64)stride, rows, 0};
    return true;
}

/* Two parts of one larger image interleave in memory without sharing a byte. */
static bool overlap(const gb_window *low, size_t low_row_bytes, const gb_window *high,
                    size_t high_row_bytes) {
    const size_t distance = (uintptr_t)high->data - (uintptr_t)low->data, stride = (size_t)low->stride;
    if (distance >= stride * (size_t)(low->rows.end - 1) + low_row_bytes)
        return false;
    return low->stride != high->stride || distance % stride < low_row_bytes ||
           distance % stride + high_row_bytes > stride;
}

bool gb_windows_overlap(const gb_window *a, size_t a_row_bytes, const gb_window *b, size_t b_row_bytes) {
    return (uintptr_t)a->data <= (uintptr_t)b->data ? overlap(a, a_row_bytes, b, b_row_bytes)
                                                    : overlap(b, b_row_bytes, a, a_row_bytes);
}

bool gb_read_pixels(gb_window *source, gb_window *target, const gpublur_image *input,
                    const gpublur_image *output, bool may_be_the_same, gb_error *error) {
    const gpublur_image *in = input, *out = output;
    if (!gb_read_rows(source, in, in->pixels, in->stride, (gb_span){0, (int)in->height}, error) ||
        !gb_read_rows(target, out, out->pixels, out->stride, (gb_span){0, (int)out->height}, error))
        return false;
    if (may_be_the_same && source->data == target->data && source->stride == target->stride &&
        in->type == out->type && in->max_value == out->max_value)
        return true;
    if (gb_windows_overlap(source, row_bytes(in), target, row_bytes(out)))
        return invalid(error, "the input and the output overlap");
    return true;
}
