#include "support/reference.h"

#include <math.h>
#include <string.h>

#include "support/reference_filters.h"

static double tap(int kind, double radius, int distance) {
    if (kind == GPUBLUR_BOX)
        return fmax(0, fmin(1, radius + 1 - abs(distance)));
    return distance == 0 ? 1 : exp(-(double)distance * distance / (2 * radius * radius));
}

void add_true_weights(double *weights, int size, int output, int kind, double radius, int edge) {
    const int reach = (int)ceil(kind == GPUBLUR_BOX ? radius : 6 * radius);
    double *taps = allocate(((size_t)reach + 1) * sizeof *taps), total = -1;
    for (int distance = 0; distance <= reach; distance++) {
        taps[distance] = tap(kind, radius, distance);
        total += 2 * taps[distance];
    }
    for (int distance = -reach; distance <= reach; distance++) {
        const int source = extended(output + distance, size, edge);
        if (source >= 0)
            weights[source] += taps[abs(distance)] / total;
    }
    free(taps);
}

/* The values are an array [outer][size][inner], and are filtered along its middle. */
static void filter_axis(double *values, size_t outer, int size, size_t inner, const gpublur_filter *filter,
                        double radius) {
    const size_t count = outer * (size_t)size * inner;
    double *result = allocate(count * sizeof *result), *weights = allocate((size_t)size * sizeof *weights);
    for (int output = 0; output < size; output++) {
        memset(weights, 0, (size_t)size * sizeof *weights);
        add_true_weights(weights, size, output, filter->kind, radius, filter->edge);
        for (int source = 0; source < size; source++)
            for (size_t i = 0; weights[source] != 0 && i < outer; i++)
                for (size_t j = 0; j < inner; j++)
                    result[(i * size + output) * inner + j] +=
                        weights[source] * values[(i * size + source) * inner + j];
    }
    memcpy(values, result, count * sizeof *result);
    free(result);
    free(weights);
}

static size_t sample_count(const true_image *image) {
    return (size_t)image->width * image->height * image->channels;
}

static true_image copy_of(true_image image) {
    image.values = memcpy(allocate(sample_count(&image) * sizeof(double)), image.values,
                          sample_count(&image) * sizeof(double));
    return image;
}

static void blur(const true_image *image, const gpublur_filter *filter) {
    for (uint32_t pass = 0; pass == 0 || pass < filter->passes; pass++) {
        filter_axis(image->values, (size_t)image->height, image->width, (size_t)image->channels, filter,
                    filter->radius);
        filter_axis(image->values, 1, image->height, (size_t)image->width * image->channels, filter,
                    vertical_radius(filter));
    }
}

/* NaN stands for a difference so near the threshold that either result is right. */
static void sharpen(const true_image *image, const gpublur_filter *filter) {
    const true_image blurred = copy_of(*image);
    blur(&blurred, filter);
    for (size_t i = 0; i < sample_count(image); i++) {
        const double detail = image->values[i] - blurred.values[i];
        if (filter->threshold > 0 && fabs(fabs(detail) - filter->threshold) < 1.0 / 4096)
            image->values[i] = NAN;
        else if (fabs(detail) > filter->threshold)
            image->values[i] += filter->amount * detail;
    }
    free(blurred.values);
}

static void filter_all(const true_image *image, const gpublur_filter *filter) {
    (filter->kind <= GPUBLUR_BOX       ? blur
     : filter->kind == GPUBLUR_UNSHARP ? sharpen
                                       : filter_each_pixel)(image, filter);
}

static bool is_mean(int kind) {
    return kind == GPUBLUR_GAUSSIAN || kind == GPUBLUR_BOX || kind == GPUBLUR_MOTION ||
           kind == GPUBLUR_LENS || kind == GPUBLUR_PIXELATE;
}

static true_image coverage_of(const gpublur_selection *selection, int width, int height) {
    const true_image coverage = {
        allocate((size_t)width * height * sizeof(double)), width, height, 1, 1, NULL};
    for (int i = 0; i < width * height; i++) {
        const int x = i % width, y = i / width;
        double share =
            selection->mask ? get_sample(selection->mask, x, y, 0) / full_scale(selection->mask) : 0;
        for (const gpublur_region *r = selection->regions;
             r && r < selection->regions + selection->region_count; r++)
            share = x + 1 > r->x && x < r->x + r->width && y + 1 > r->y && y < r->y + r->height ? 1 : share;
        coverage.values[i] = selection->flags & GPUBLUR_INVERT ? 1 - share : share;
    }
    return coverage;
}

static void filter_selected(const true_image *image, gpublur_filter filter) {
    const true_image coverage = coverage_of(filter.selection, image->width, image->height);
    const true_image filtered = copy_of(*image), weights = copy_of(coverage);
    const size_t channels = (size_t)image->channels;
    for (size_t i = 0; is_mean(filter.kind) && i < sample_count(image); i++)
        filtered.values[i] *= coverage.values[i / channels];
    filter_all(&filtered, &filter);
    filter.edge = filter.edge == GPUBLUR_EDGE_ZERO ? GPUBLUR_EDGE_CLAMP : filter.edge;
    if (is_mean(filter.kind))
        filter_all(&weights, &filter);
    for (size_t i = 0; i < sample_count(image); i++) {
        const double share = coverage.values[i / channels],
                     weight = is_mean(filter.kind) ? weights.values[i / channels] : 1;
        if (share > 0)
            image->values[i] += share * (filtered.values[i] / weight - image->values[i]);
    }
    free(coverage.values);
    free(filtered.values);
    free(weights.values);
}

static bool changes_pixels(const gpublur_filter *filter) {
    const double larger = fmax(filter->radius, vertical_radius(filter));
    return filter->kind == GPUBLUR_SOBEL ||
           (filter->kind == GPUBLUR_MEDIAN || filter->kind == GPUBLUR_PIXELATE ? round(larger) : larger) > 0;
}

bool is_weighted(const gpublur_filter *filter, const gpublur_image *input) {
    return input->alpha == GPUBLUR_ALPHA_STRAIGHT && !(filter->flags & GPUBLUR_INDEPENDENT_ALPHA) &&
           changes_pixels(filter);
}

bool is_linear(const gpublur_filter *filter, const gpublur_image *input) {
    return filter->flags & GPUBLUR_LINEAR && input->type != GPUBLUR_F32;
}

double srgb_to_light(double value) {
    return value <= 0.04045 ? value / 12.92 : pow((value + 0.055) / 1.055, 2.4);
}

static double light_to_srgb(double light) {
    return light <= 0.0031308 ? light * 12.92 : 1.055 * pow(light, 1 / 2.4) - 0.055;
}

static true_image load(const gpublur_image *input, bool linear, bool weighted) {
    true_image image = {NULL, (int)input->width, (int)input->height, (int)input->channels, .straight = NULL};
    image.colours = image.channels - (input->alpha != GPUBLUR_ALPHA_NONE);
    image.values = allocate(sample_count(&image) * sizeof(double));
    for (int i = 0; i < (int)sample_count(&image); i++) {
        const int c = i % image.channels, pixel = i / image.channels;
        const double value =
            get_sample(input, pixel % image.width, pixel / image.width, c) / full_scale(input);
        image.values[i] = linear && c < image.colours ? srgb_to_light(value) : value;
    }
    if (weighted)
        image.straight = copy_of(image).values;
    for (double *pixel = image.values; weighted && pixel < image.values + sample_count(&image);
         pixel += image.channels)
        for (int c = 0; c < image.colours; c++)
            pixel[c] *= pixel[image.colours];
    return image;
}

double *true_result(const gpublur_filter *filter, const gpublur_image *input) {
    const bool linear = is_linear(filter, input), weighted = is_weighted(filter, input);
    const true_image image = load(input, linear, weighted);
    if (filter->selection)
        filter_selected(&image, *filter);
    else
        filter_all(&image, filter);
    for (double *pixel = image.values; pixel < image.values + sample_count(&image); pixel += image.channels) {
        for (int c = 0; c < image.colours; c++) {
            const double light = weighted ? pixel[c] / fmax(pixel[image.colours], 1e-300) : pixel[c];
            pixel[c] = linear ? light_to_srgb(light) : light;
        }
    }
    free(image.straight);
    return image.values;
}
