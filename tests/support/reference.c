#include "support/reference.h"

#include <math.h>
#include <string.h>

/* -1 beyond a zero edge. */
static int extended(int position, int size, int edge) {
    if (edge == GPUBLUR_EDGE_ZERO)
        return position >= 0 && position < size ? position : -1;
    if (edge == GPUBLUR_EDGE_CLAMP || size == 1)
        return position < 0 ? 0 : position >= size ? size - 1 : position;
    if (edge == GPUBLUR_EDGE_WRAP)
        return (position % size + size) % size;
    if (edge == GPUBLUR_EDGE_MIRROR)
        return size - 1 - abs(abs(position) % (2 * size - 2) - (size - 1));
    const int folded = (position < 0 ? -position - 1 : position) % (2 * size);
    return folded < size ? folded : 2 * size - 1 - folded;
}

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

static double vertical_radius(const gpublur_filter *filter) {
    return filter->flags & GPUBLUR_USE_RADIUS_Y ? filter->radius_y : filter->radius;
}

bool is_weighted(const gpublur_filter *filter, const gpublur_image *input) {
    return input->alpha == GPUBLUR_ALPHA_STRAIGHT && !(filter->flags & GPUBLUR_INDEPENDENT_ALPHA) &&
           filter->radius + vertical_radius(filter) > 0;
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

double *true_result(const gpublur_filter *filter, const gpublur_image *input) {
    const int width = (int)input->width, height = (int)input->height, channels = (int)input->channels;
    const int colours = channels - (input->alpha != GPUBLUR_ALPHA_NONE);
    const bool linear = is_linear(filter, input), weighted = is_weighted(filter, input);
    double *values = allocate((size_t)width * height * channels * sizeof *values);
    for (int i = 0; i < width * height; i++) {
        double *pixel = values + (size_t)i * channels;
        for (int c = 0; c < channels; c++)
            pixel[c] = get_sample(input, i % width, i / width, c) / full_scale(input);
        for (int c = 0; c < colours; c++)
            pixel[c] = (linear ? srgb_to_light(pixel[c]) : pixel[c]) * (weighted ? pixel[colours] : 1);
    }
    for (uint32_t pass = 0; pass == 0 || pass < filter->passes; pass++) {
        filter_axis(values, (size_t)height, width, (size_t)channels, filter, filter->radius);
        filter_axis(values, 1, height, (size_t)width * channels, filter, vertical_radius(filter));
    }
    for (double *pixel = values; pixel < values + (size_t)width * height * channels; pixel += channels) {
        for (int c = 0; c < colours; c++) {
            const double light = weighted ? pixel[c] / fmax(pixel[colours], 1e-300) : pixel[c];
            pixel[c] = linear ? light_to_srgb(light) : light;
        }
    }
    return values;
}
