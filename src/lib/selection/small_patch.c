#include "lib/selection/small_patch.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "lib/filters/filters.h"
#include "lib/plan/elementary.h"

enum {
    MOST_REACH = 2048
};

bool gb_is_small_patch(gb_rectangle area, const gb_request *request) {
    return (request->kind == GPUBLUR_GAUSSIAN || request->kind == GPUBLUR_BOX) && request->passes <= 1 &&
           gb_max(gb_span_size(area.columns), gb_span_size(area.rows)) <= GB_SMALL_SIDE &&
           gb_filter_reach(request->kind, fmax(request->radius_x, request->radius_y), 1) <= MOST_REACH;
}

typedef struct axis {
    gb_span span;
    int size; /* of the image */
    double radius;
} axis;

/* By distance, with 1 in the middle. A Gaussian's ratio from one to the next shrinks by a constant factor. */
static void make_taps(double *taps, int count, int kind, double radius) {
    double ratio = kind == GPUBLUR_GAUSSIAN && radius > 0.05 ? gb_exp(-0.5 / (radius * radius)) : 0;
    const double factor = ratio * ratio;
    taps[0] = 1;
    for (int d = 1; d < count; d++) {
        taps[d] = kind == GPUBLUR_GAUSSIAN ? taps[d - 1] * ratio : fmin(fmax(radius + 1 - d, 0), 1);
        ratio *= factor;
    }
}

/* Row i has the weights of result i. What the edge brings back from outside the image is added to its
 * source's. */
static void make_matrix(float *matrix, axis a, int kind, int edge) {
    const int count = gb_span_size(a.span), reach = gb_filter_reach(kind, a.radius, 1);
    const gb_span outside[] = {{a.span.first - reach + 1, 0}, {a.size, a.span.end + reach - 1}};
    double taps[MOST_REACH], sums[GB_SMALL_SIDE][GB_SMALL_SIDE];
    make_taps(taps,
              gb_span_size(outside[0]) > 0 || gb_span_size(outside[1]) > 0 ? reach : gb_min(count, reach),
              kind, a.radius);
    for (int j = 0; j < count; j++)
        for (int i = 0; i < count; i++)
            sums[j][i] = abs(i - j) < reach ? taps[abs(i - j)] : 0;
    for (const gb_span *side = outside; side < outside + GB_COUNT(outside); side++) {
        for (int position = side->first; position < side->end; position++) {
            const int j = gb_edge_source(position, a.size, edge) - a.span.first;
            for (int i = 0; j >= 0 && j < count && i < count; i++) {
                const int distance = abs(a.span.first + i - position);
                sums[j][i] += distance < reach ? taps[distance] : 0;
            }
        }
    }
    for (int i = 0; i < count; i++)
        for (int j = 0; j < count; j++)
            matrix[i * count + j] = sums[j][i] < 1e-12 ? 0 : (float)sums[j][i];
}

static void add_multiple(float *restrict sum, const float *restrict row, float weight, int length) {
#pragma omp simd
    for (int x = 0; x < length; x++)
        sum[x] += weight * row[x];
}

/* A weight of 0 takes nothing from its row, not even NaN. */
static void multiply(float *out, const float *matrix, const gb_window *in, int length) {
    const int count = in->rows.end;
    memset(out, 0, (size_t)count * (size_t)length * sizeof *out);
    for (int i = 0; i < count; i++, out += length)
        for (int j = 0; j < count; j++, matrix++)
            if (*matrix != 0)
                add_multiple(out, (const float *)gb_window_row(in, j), *matrix, length);
}

/* From packed rows of as many pixels as `out` has rows. */
static void transpose(const gb_window *out, const float *in, int length, int channels) {
    for (int x = 0; x < length; x++)
        for (int y = 0; y < out->rows.end; y++)
            for (int c = 0; c < channels; c++)
                ((float *)gb_window_row(out, y))[x * channels + c] = *in++;
}

static void filter(const gb_window *out, const gb_window *in, int width, int channels,
                   gb_small_scratch *scratch) {
    const int height = in->rows.end;
    const gb_window turned = {
        (unsigned char *)scratch->planes[1], (gb_int64)sizeof(float) * height * channels, {0, width}, 0};
    multiply(scratch->planes[0], scratch->down, in, width * channels);
    transpose(&turned, scratch->planes[0], height, channels);
    multiply(scratch->planes[0], scratch->across, &turned, height * channels);
    transpose(out, scratch->planes[0], width, channels);
}

static void make_matrices(const gb_canvas *canvas, const gb_request *request, gb_small_scratch *scratch) {
    make_matrix(scratch->across, (axis){canvas->area.columns, canvas->selection->width, request->radius_x},
                request->kind, request->edge);
    make_matrix(scratch->down, (axis){canvas->area.rows, canvas->selection->height, request->radius_y},
                request->kind, request->edge_y);
}

void gb_filter_small_patch(const gb_canvas *canvas, const gb_request *request, gb_small_scratch *scratch) {
    const int width = gb_span_size(canvas->area.columns);
    make_matrices(canvas, request, scratch);
    filter(&canvas->filtered, &canvas->values, width, request->channels, scratch);
    const gb_request of_coverage = gb_with_edges_of_coverage(*request, request);
    if (request->edge == GB_ZERO || request->edge_y == GB_ZERO)
        make_matrices(canvas, &of_coverage, scratch);
    filter(&canvas->weights, &canvas->coverage, width, 1, scratch);
}
