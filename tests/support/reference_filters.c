#include "support/reference_filters.h"

#include <math.h>
#include <string.h>

typedef struct place {
    const true_image *image;
    const gpublur_filter *filter;
    int x, y;
} place;

int extended(int position, int size, int edge) {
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

double vertical_radius(const gpublur_filter *filter) {
    return filter->flags & GPUBLUR_USE_RADIUS_Y ? filter->radius_y : filter->radius;
}

int vertical_edge(const gpublur_filter *filter) {
    return filter->flags & GPUBLUR_USE_EDGE_Y ? (int)filter->edge_y : filter->edge;
}

true_image new_true_image(const true_image *like, int width, int height) {
    true_image image = *like;
    image.width = width;
    image.height = height;
    image.values = allocate(sizeof(double) * width * height * like->channels);
    return image;
}

double srgb_to_light(double value) {
    return value <= 0.04045 ? value / 12.92
           : value > 1      ? 1 + (value - 1) * 2.4 / 1.055
                            : pow((value + 0.055) / 1.055, 2.4);
}

double true_colour(const true_image *image, const gpublur_filter *filter, int c) {
    return image->is_linear ? srgb_to_light(filter->color[c]) : filter->color[c];
}

static const double *neighbour(place at, int dx, int dy) {
    static const double zeros[4];
    const true_image *image = at.image;
    const int x = extended(at.x + dx, image->width, at.filter->edge),
              y = extended(at.y + dy, image->height, vertical_edge(at.filter));
    return x < 0 || y < 0 ? zeros : image->values + ((size_t)y * image->width + x) * image->channels;
}

typedef struct mean {
    double sums[4], weight;
} mean;

static void add(mean *m, place at, int dx, int dy, double weight) {
    const double *pixel = neighbour(at, dx, dy);
    for (int c = 0; c < at.image->channels; c++)
        m->sums[c] += weight * pixel[c];
    m->weight += weight;
}

static void finish(double *out, const mean *m, place at) {
    for (int c = 0; c < at.image->channels; c++)
        out[c] = m->sums[c] / m->weight;
}

static int by_value(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static void median(double *out, place at) {
    const int rx = (int)round(at.filter->radius), ry = (int)round(vertical_radius(at.filter)),
              side = 2 * rx + 1, count = side * (2 * ry + 1);
    true_image stored = *at.image;
    stored.values = stored.straight ? stored.straight : stored.values;
    at.image = &stored;
    double *window = allocate((size_t)count * sizeof *window);
    for (int c = 0; c < at.image->channels; c++) {
        for (int i = 0; i < count; i++)
            window[i] = neighbour(at, i % side - rx, i / side - ry)[c];
        qsort(window, (size_t)count, sizeof *window, by_value);
        out[c] = window[count / 2];
    }
    for (int c = 0; stored.straight && c < stored.colours; c++)
        out[c] *= out[stored.colours];
    free(window);
}

static double squared_over(double distance, double scale) {
    return distance == 0 ? 0 : distance * distance / (scale * scale);
}

static void bilateral(double *out, place at) {
    const double sx = at.filter->radius, sy = vertical_radius(at.filter), *middle = neighbour(at, 0, 0);
    mean m = {0};
    for (int dy = -(int)ceil(7 * sy); dy <= (int)ceil(7 * sy); dy++) {
        for (int dx = -(int)ceil(7 * sx); dx <= (int)ceil(7 * sx); dx++) {
            const double *pixel = neighbour(at, dx, dy);
            double distance = squared_over(dx, sx) + squared_over(dy, sy);
            for (int c = 0; c < at.image->channels; c++)
                distance += squared_over(pixel[c] - middle[c], at.filter->range);
            add(&m, at, dx, dy, exp(-distance / 2));
        }
    }
    finish(out, &m, at);
}

static void sobel(double *out, place at) {
    for (int c = 0; c < at.image->channels; c++) {
        double across = 0, down = 0;
        for (int i = -1; i <= 1; i++) {
            across += (2 - abs(i)) * (neighbour(at, 1, i)[c] - neighbour(at, -1, i)[c]);
            down += (2 - abs(i)) * (neighbour(at, i, 1)[c] - neighbour(at, i, -1)[c]);
        }
        out[c] = c < at.image->colours ? hypot(across, down) / 4 : neighbour(at, 0, 0)[c];
    }
}

static void motion(double *out, place at) {
    const double radius = at.filter->radius, turn = at.filter->angle * M_PI / 180;
    mean m = {0};
    for (int point = -(int)ceil(radius); point <= (int)ceil(radius); point++) {
        const double x = point * cos(turn), y = point * sin(turn), weight = fmin(1, radius + 1 - abs(point));
        for (int dy = (int)floor(y); dy <= (int)floor(y) + 1; dy++)
            for (int dx = (int)floor(x); dx <= (int)floor(x) + 1; dx++)
                add(&m, at, dx, dy, weight * (1 - fabs(x - dx)) * (1 - fabs(y - dy)));
    }
    finish(out, &m, at);
}

static void lens(double *out, place at) {
    const double rx = at.filter->radius, ry = vertical_radius(at.filter);
    mean m = {0};
    for (int dy = -(int)ry; dy <= (int)ry; dy++)
        for (int dx = -(int)rx; dx <= (int)rx; dx++)
            add(&m, at, dx, dy, squared_over(dx, rx) + squared_over(dy, ry) <= 1 + 1e-12);
    finish(out, &m, at);
}

static void pixelate(double *out, place at) {
    const int width = (int)fmax(round(at.filter->radius), 1),
              height = (int)fmax(round(vertical_radius(at.filter)), 1);
    const int left = at.x / width * width, top = at.y / height * height;
    mean m = {0};
    for (int y = top; y < top + height && y < at.image->height; y++)
        for (int x = left; x < left + width && x < at.image->width; x++)
            add(&m, at, x - at.x, y - at.y, 1);
    finish(out, &m, at);
}

static void tone(double *out, place at) {
    const gpublur_filter *f = at.filter;
    const double *pixel = neighbour(at, 0, 0), alpha = at.image->carries_alpha ? pixel[at.image->colours] : 1;
    const int tinted = at.image->channels < 3 ? 1 : 3;
    for (int c = 0; c < at.image->channels; c++)
        out[c] =
            c < at.image->colours
                ? (pixel[c] * (1 + f->brightness_change) - alpha / 2) * (1 + f->contrast_change) + alpha / 2
                : pixel[c];
    const double luma = tinted == 3 ? 0.213 * out[0] + 0.715 * out[1] + 0.072 * out[2] : out[0];
    for (int c = 0; c < tinted; c++) {
        out[c] = luma + (out[c] - luma) * (1 + f->saturation_change);
        out[c] +=
            f->flags & GPUBLUR_USE_COLOR ? f->color[3] * (true_colour(at.image, f, c) * alpha - out[c]) : 0;
    }
}

static void extreme(double *out, place at) {
    const int rx = (int)round(at.filter->radius), ry = (int)round(vertical_radius(at.filter));
    memcpy(out, neighbour(at, 0, 0), sizeof(double) * at.image->channels);
    for (int dy = -ry; dy <= ry; dy++)
        for (int dx = -rx; dx <= rx; dx++)
            for (int c = 0; c < at.image->channels; c++)
                out[c] = (at.filter->kind == GPUBLUR_ERODE ? fmin : fmax)(out[c], neighbour(at, dx, dy)[c]);
}

static void matrix(double *out, place at) {
    const int width = (int)at.filter->weights_width, height = (int)at.filter->weights_height;
    mean m = {0};
    for (int i = 0; i < width * height; i++)
        add(&m, at, i % width - width / 2, i / width - height / 2, at.filter->weights[i]);
    if (m.weight == 0 && at.image->colours < at.image->channels)
        m.sums[at.image->colours] = neighbour(at, 0, 0)[at.image->colours];
    m.weight += m.weight == 0;
    finish(out, &m, at);
}

/* The map has the image's size. */
static void mapped_gaussian(double *out, place at) {
    const double sigma = at.filter->radius * get_sample(at.filter->radius_map, at.x, at.y, 0) /
                         full_scale(at.filter->radius_map);
    const int reach = (int)ceil(5 * sigma);
    mean m = {0};
    for (int dy = -reach; dy <= reach; dy++)
        for (int dx = -reach; dx <= reach; dx++)
            add(&m, at, dx, dy, exp(-(squared_over(dx, sigma) + squared_over(dy, sigma)) / 2));
    finish(out, &m, at);
}

void filter_each_pixel(const true_image *image, const gpublur_filter *filter) {
    static void (*const formulas[])(double *, place) = {[GPUBLUR_MEDIAN] = median,
                                                        [GPUBLUR_BILATERAL] = bilateral,
                                                        [GPUBLUR_SOBEL] = sobel,
                                                        [GPUBLUR_MOTION] = motion,
                                                        [GPUBLUR_LENS] = lens,
                                                        [GPUBLUR_PIXELATE] = pixelate,
                                                        [GPUBLUR_TONE] = tone,
                                                        [GPUBLUR_ERODE] = extreme,
                                                        [GPUBLUR_DILATE] = extreme,
                                                        [GPUBLUR_MATRIX] = matrix,
                                                        [GPUBLUR_GAUSSIAN] = mapped_gaussian};
    const size_t size = (size_t)image->width * image->height * image->channels * sizeof(double);
    double *result = allocate(size);
    for (int i = 0; i < image->width * image->height; i++)
        formulas[filter->kind](result + (size_t)i * image->channels,
                               (place){image, filter, i % image->width, i / image->width});
    memcpy(image->values, result, size);
    free(result);
}
