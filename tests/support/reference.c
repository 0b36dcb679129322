#include "support/reference.h"

#include <math.h>
#include <string.h>

#include "support/reference_resize.h"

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
                        double radius, int edge) {
    const size_t count = outer * (size_t)size * inner;
    double *result = allocate(count * sizeof *result), *weights = allocate((size_t)size * sizeof *weights);
    for (int output = 0; output < size; output++) {
        memset(weights, 0, (size_t)size * sizeof *weights);
        add_true_weights(weights, size, output, filter->kind == GPUBLUR_BOX ? GPUBLUR_BOX : GPUBLUR_GAUSSIAN,
                         radius, edge);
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
                    filter->radius, filter->edge);
        filter_axis(image->values, 1, image->height, (size_t)image->width * image->channels, filter,
                    vertical_radius(filter), vertical_edge(filter));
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

static void glow(const true_image *image, const gpublur_filter *filter) {
    const true_image light = copy_of(*image);
    const int colours = image->colours;
    for (double *pixel = light.values; pixel < light.values + sample_count(image); pixel += image->channels)
        for (int c = 0; c < colours; c++)
            pixel[c] = fmax(pixel[c] - filter->threshold * (image->carries_alpha ? pixel[colours] : 1), 0);
    blur(&light, filter);
    for (size_t i = 0; i < sample_count(image); i += (size_t)image->channels) {
        double brightest = 0;
        for (int c = 0; c < colours; c++) {
            image->values[i + c] += filter->amount * light.values[i + c];
            brightest = fmax(brightest, filter->amount * light.values[i + c]);
        }
        if (image->carries_alpha)
            image->values[i + colours] += (1 - image->values[i + colours]) * fmin(brightest, 1);
    }
    free(light.values);
}

static void high_pass(const true_image *image, const gpublur_filter *filter) {
    const true_image blurred = copy_of(*image);
    const double grey = image->is_of_floats ? 0 : image->is_linear ? srgb_to_light(0.5) : 0.5;
    blur(&blurred, filter);
    for (size_t i = 0; i < sample_count(image); i += (size_t)image->channels) {
        const double alpha = image->carries_alpha ? image->values[i + image->colours] : 1,
                     around = image->carries_alpha ? blurred.values[i + image->colours] : 1;
        for (int c = 0; c < image->colours; c++)
            image->values[i + c] += alpha * grey - (around > 0 ? alpha * blurred.values[i + c] / around : 0);
    }
    free(blurred.values);
}

static void shadow(const true_image *image, const gpublur_filter *given) {
    gpublur_filter filter = *given;
    const int across = abs(filter.offset_x), down = abs(filter.offset_y), last = image->colours;
    const true_image blurred = with_border(image, across, down);
    const bool has_colour = filter.flags & GPUBLUR_USE_COLOR;
    filter.edge_y = filter.edge = GPUBLUR_EDGE_ZERO;
    blur(&blurred, &filter);
    for (int i = 0; image->carries_alpha && i < image->width * image->height; i++) {
        double *pixel = true_pixel(image, i % image->width, i / image->width);
        const double shown = (1 - fmin(fmax(pixel[last], 0), 1)) * (has_colour ? filter.color[3] : 1) *
                             true_pixel(&blurred, i % image->width + across - filter.offset_x,
                                        i / image->width + down - filter.offset_y)[last];
        for (int c = 0; c <= last; c++)
            pixel[c] += shown * (c == last ? 1 : has_colour ? true_colour(image, &filter, c) : 0);
    }
    free(blurred.values);
}

/* It has a width and a height. */
static true_image backdrop(const true_image *image, gpublur_filter filter) {
    filter.method = GPUBLUR_LANCZOS;
    filter.fit = GPUBLUR_CONTAIN;
    const true_image front = true_resize(image, &filter);
    filter.fit = GPUBLUR_COVER;
    const true_image back = true_resize(image, &filter);
    blur(&back, &filter);
    for (int i = 0; i < front.width * front.height; i++) {
        const double *over = true_pixel(&front, i % front.width, i / front.width),
                     shown = image->carries_alpha ? 1 - fmin(fmax(over[image->colours], 0), 1) : 0;
        double *under = true_pixel(&back, i % front.width + (back.width - front.width) / 2,
                                   i / front.width + (back.height - front.height) / 2);
        for (int c = 0; c < image->channels; c++)
            under[c] = over[c] + shown * under[c];
    }
    free(front.values);
    return back;
}

static void filter_all(const true_image *image, const gpublur_filter *filter) {
    static void (*const whole[GPUBLUR_MATRIX + 1])(const true_image *, const gpublur_filter *) = {
        [GPUBLUR_GAUSSIAN] = blur, [GPUBLUR_BOX] = blur,           [GPUBLUR_UNSHARP] = sharpen,
        [GPUBLUR_GLOW] = glow,     [GPUBLUR_HIGHPASS] = high_pass, [GPUBLUR_SHADOW] = shadow};
    (whole[filter->kind] && !filter->radius_map ? whole[filter->kind] : filter_each_pixel)(image, filter);
}

static bool is_mean(int kind) {
    return kind == GPUBLUR_GAUSSIAN || kind == GPUBLUR_BOX || kind == GPUBLUR_MOTION ||
           kind == GPUBLUR_LENS || kind == GPUBLUR_PIXELATE;
}

static true_image coverage_of(const gpublur_selection *selection, int width, int height) {
    const true_image coverage = {allocate((size_t)width * height * sizeof(double)), width, height, 1,
                                 .colours = 1};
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
    filter.edge_y = filter.edge_y == GPUBLUR_EDGE_ZERO ? GPUBLUR_EDGE_CLAMP : filter.edge_y;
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
    const int kind = filter->kind;
    const bool is_whole =
        kind == GPUBLUR_MEDIAN || kind == GPUBLUR_PIXELATE || kind == GPUBLUR_ERODE || kind == GPUBLUR_DILATE;
    return is_whole ? round(larger) > 0 : larger > 0 || kind == GPUBLUR_SOBEL || kind >= GPUBLUR_RESIZE;
}

bool is_weighted(const gpublur_filter *filter, const gpublur_image *input) {
    return input->alpha == GPUBLUR_ALPHA_STRAIGHT &&
           (!(filter->flags & GPUBLUR_INDEPENDENT_ALPHA) || filter->kind == GPUBLUR_SHADOW) &&
           changes_pixels(filter);
}

bool is_linear(const gpublur_filter *filter, const gpublur_image *input) {
    return filter->flags & GPUBLUR_LINEAR && input->type != GPUBLUR_F32;
}

static double light_to_srgb(double light) {
    return light <= 0.0031308 ? light * 12.92
           : light > 1        ? 1 + (light - 1) * 1.055 / 2.4
                              : 1.055 * pow(light, 1 / 2.4) - 0.055;
}

static true_image load(const gpublur_image *input) {
    true_image image = {NULL, (int)input->width, (int)input->height, (int)input->channels,
                        .is_of_floats = input->type == GPUBLUR_F32};
    image.colours = image.channels - (input->alpha != GPUBLUR_ALPHA_NONE);
    image.values = allocate(sample_count(&image) * sizeof(double));
    for (int i = 0; i < (int)sample_count(&image); i++) {
        const int pixel = i / image.channels;
        image.values[i] = get_sample(input, pixel % image.width, pixel / image.width, i % image.channels) /
                          full_scale(input);
    }
    return image;
}

static void to_working_values(true_image *image) {
    for (size_t i = 0; image->is_linear && i < sample_count(image); i++)
        image->values[i] = (int)(i % (size_t)image->channels) < image->colours
                               ? srgb_to_light(image->values[i])
                               : image->values[i];
    image->straight = image->carries_alpha ? copy_of(*image).values : NULL;
    for (double *pixel = image->values; image->carries_alpha && pixel < image->values + sample_count(image);
         pixel += image->channels)
        for (int c = 0; c < image->colours; c++)
            pixel[c] *= pixel[image->colours];
}

static void from_working_values(const true_image *image) {
    for (double *pixel = image->values; pixel < image->values + sample_count(image);
         pixel += image->channels) {
        for (int c = 0; c < image->colours; c++) {
            const double light = !image->carries_alpha        ? pixel[c]
                                 : pixel[image->colours] == 0 ? 0
                                                              : pixel[c] / pixel[image->colours];
            pixel[c] = image->is_linear ? light_to_srgb(light) : light;
        }
    }
    free(image->straight);
}

static void replace(true_image *image, true_image other) {
    free(image->values);
    *image = other;
}

/* GPUBLUR_EXPAND is only for a Gaussian. */
static void take_step(true_image *image, const gpublur_filter *filter, const gpublur_image *input) {
    if (filter->flags & GPUBLUR_EXPAND)
        replace(image,
                with_border(image, (int)ceil(3 * filter->radius), (int)ceil(3 * vertical_radius(filter))));
    image->is_linear = is_linear(filter, input);
    image->carries_alpha = is_weighted(filter, input);
    to_working_values(image);
    if (filter->kind == GPUBLUR_RESIZE)
        replace(image, true_resize(image, filter));
    else if (filter->kind == GPUBLUR_BACKDROP)
        replace(image, backdrop(image, *filter));
    else if (filter->selection)
        filter_selected(image, *filter);
    else
        filter_all(image, filter);
    from_working_values(image);
}

double *true_result(const gpublur_filter *filter, const gpublur_image *input) {
    true_image image = load(input);
    for (const gpublur_filter *step = filter; step; step = step->next)
        take_step(&image, step, input);
    return image.values;
}
