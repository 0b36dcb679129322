/* 4R additions a sample, with no subtraction to lose precision in. A source row is summed outwards from the
 * middle, and each partial sum is added to the two output rows whose discs have a row of that width there. */
#include <string.h>

#include "lib/filters/lens/lens.h"

GB_INLINE void add_to_row(const gb_tile *tile, int y, const float *sums, int count) {
    if (y < tile->rows.first || y >= tile->rows.end)
        return;
    float *out = (float *)gb_tile_target(tile, y);
#pragma omp simd
    for (int i = 0; i < count; i++)
        out[i] += sums[i];
}

GB_INLINE void spread_row(const gb_tile *tile, int y, float *sums, int count) {
    const gb_parameters *p = &tile->stage->parameters;
    const ptrdiff_t channels = tile->stage->source.channels;
    const float *middle = (const float *)gb_operation_source(tile, y + p->reach_y) + p->reach_x * channels;
    const int nearest = gb_max(gb_max(tile->rows.first - y, y + 1 - tile->rows.end), 0);
    memcpy(sums, middle, (size_t)count * sizeof *sums);
    for (int distance = p->reach_y, half = 0; distance >= nearest; distance--) {
        for (; half < (int)p->table[distance]; half++) {
            const float *left = middle - (half + 1) * channels, *right = middle + (half + 1) * channels;
#pragma omp simd
            for (int i = 0; i < count; i++)
                sums[i] += left[i] + right[i];
        }
        add_to_row(tile, y - distance, sums, count);
        if (distance > 0)
            add_to_row(tile, y + distance, sums, count);
    }
}

GB_INLINE void make_tile(const gb_tile *tile) {
    const gb_parameters *p = &tile->stage->parameters;
    const int count = gb_tile_samples(tile);
    for (int y = tile->rows.first - p->reach_y; y < tile->rows.end + p->reach_y; y++) {
        if (y + p->reach_y < tile->rows.end)
            memset(gb_tile_target(tile, y + p->reach_y), 0, (size_t)count * sizeof(float));
        spread_row(tile, y, (float *)gb_tile_arena(tile).base, count);
        if (y - p->reach_y < tile->rows.first)
            continue;
        float *out = (float *)gb_tile_target(tile, y - p->reach_y);
        const float *middle = (const float *)gb_operation_source(tile, y) +
                              (ptrdiff_t)p->reach_x * tile->stage->source.channels;
        const float share = p->values[0];
#pragma omp simd
        for (int i = 0; i < count; i++)
            out[i] = gb_snap(out[i] * share, middle[i], GB_MEAN_SNAP);
    }
}

GB_VECTORISED(run, make_tile)

static int start_rows(const gb_stage *stage) {
    return stage->parameters.reach_y;
}

static size_t scratch_bytes(const gb_stage *stage, int width) {
    return gb_align((size_t)width * (size_t)gb_pixel_bytes(&stage->source));
}

const gb_cpu_method gb_lens_outwards = {gb_usual_tile_width, start_rows, scratch_bytes, run};
