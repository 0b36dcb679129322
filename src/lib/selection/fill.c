/* The known pixels are averaged into an image of half the size, whose own holes are filled in the same way,
 * and the holes take what that gives when it is enlarged. A little diffusion hides the grids of the coarse
 * levels. */
#include "lib/selection/fill.h"

#include <stdlib.h>
#include <string.h>

#include "lib/selection/canvas.h"

enum {
    DIFFUSION_SWEEPS = 4,
    FINE_LEVELS = 2 /* whose grids are too fine to show */
};

static float *value_at(const gb_fill_level *level, int x, int y) {
    return (float *)gb_window_row(&level->values, gb_clamp(y, 0, level->values.rows.end - 1)) +
           (ptrdiff_t)gb_clamp(x, 0, level->width - 1) * level->channels;
}

static float *known_at(const gb_fill_level *level, int x, int y) {
    return (float *)gb_window_row(&level->known, y) + x;
}

/* The coarse level starts as zeros, and its `known` ends as a count. */
static void shrink(const gb_fill_level *coarse, const gb_fill_level *fine) {
    for (int y = 0; y < fine->values.rows.end; y++) {
        for (int x = 0; x < fine->width; x++) {
            if (*known_at(fine, x, y) == 0)
                continue;
            const float count = ++*known_at(coarse, x / 2, y / 2), *value = value_at(fine, x, y);
            float *mean = value_at(coarse, x / 2, y / 2);
            for (int c = 0; c < fine->channels; c++)
                mean[c] += (value[c] - mean[c]) / count;
        }
    }
}

static float between(float near, float far, float share) {
    return near + (far - near) * share;
}

GB_INLINE void enlarge_row(const gb_fill_level *fine, const gb_fill_level *coarse, int y, int channels) {
    const float *near_row = value_at(coarse, 0, y / 2),
                *far_row = value_at(coarse, 0, y / 2 + (y % 2 ? 1 : -1)), *known = known_at(fine, 0, y);
    float *out = value_at(fine, 0, y);
    for (int x = 0; x < fine->width; x++, out += channels) {
        const int near = x / 2 * channels,
                  far = gb_clamp(x / 2 + (x % 2 ? 1 : -1), 0, coarse->width - 1) * channels;
        for (int c = 0; known[x] == 0 && c < channels; c++)
            out[c] = between(between(near_row[near + c], near_row[far + c], 0.25F),
                             between(far_row[near + c], far_row[far + c], 0.25F), 0.25F);
    }
}

GB_INLINE void diffuse_row(const gb_fill_level *level, int y, int channels) {
    const float *above = value_at(level, 0, y - 1), *below = value_at(level, 0, y + 1),
                *known = known_at(level, 0, y);
    float *row = value_at(level, 0, y);
    for (int x = 0; x < level->width; x++) {
        const int left = x > 0 ? channels : 0, right = x + 1 < level->width ? channels : 0;
        for (int i = x * channels; known[x] == 0 && i < (x + 1) * channels; i++)
            row[i] = ((row[i - left] + row[i + right]) + (above[i] + below[i])) / 4;
    }
}

static void fill_from(const gb_fill_level *fine, const gb_fill_level *coarse, int sweeps) {
    for (int y = 0; y < fine->values.rows.end; y++)
        GB_BY_CHANNELS(fine->channels, enlarge_row, fine, coarse, y);
    for (int sweep = 0; sweep < sweeps; sweep++)
        for (int y = 0; y < fine->values.rows.end; y++)
            GB_BY_CHANNELS(fine->channels, diffuse_row, fine, y);
}

static bool fill_level(const gb_fill_level *level, int depth, const float *otherwise, gb_error *error) {
    const size_t pixel = (size_t)level->channels * sizeof(float);
    if (level->width == 1 && level->values.rows.end == 1) {
        if (*known_at(level, 0, 0) == 0)
            memcpy(value_at(level, 0, 0), otherwise, pixel);
        return true;
    }
    const int width = gb_ceil_div(level->width, 2);
    const gb_span rows = {0, gb_ceil_div(level->values.rows.end, 2)};
    const size_t stride = (size_t)width * (pixel + sizeof(float));
    unsigned char *memory = calloc((size_t)rows.end, stride);
    if (!memory)
        return gb_fail_memory(error);
    const gb_fill_level coarse = {{memory, (gb_int64)stride, rows, 0},
                                  {memory + (size_t)width * pixel, (gb_int64)stride, rows, 0},
                                  width,
                                  level->channels};
    shrink(&coarse, level);
    const bool filled = fill_level(&coarse, depth + 1, otherwise, error);
    if (filled)
        fill_from(level, &coarse, depth < FINE_LEVELS ? 0 : DIFFUSION_SWEEPS);
    free(memory);
    return filled;
}

bool gb_fill_holes(const gb_fill_level *level, const float *otherwise, gb_error *error) {
    return fill_level(level, 0, otherwise, error);
}

size_t gb_fill_bytes(int width, int height, int channels) {
    size_t pixels = 0;
    while (width > 1 || height > 1) {
        width = gb_ceil_div(width, 2);
        height = gb_ceil_div(height, 2);
        pixels += (size_t)width * (size_t)height;
    }
    return pixels * ((size_t)channels + 1) * sizeof(float);
}
