/* The disc as differences of prefix sums. */
#include <string.h>

#include "lib/filters/lens/lens.h"

GB_INLINE void sum_rows_of(const gb_tile *tile, int channels) {
    const float settle = tile->stage->parameters.values[0];
    const ptrdiff_t count = (ptrdiff_t)tile->stage->source_width * channels;
    for (int y = tile->rows.first; y < tile->rows.end; y++) {
        const float *in = gb_operation_source(tile, y);
        uint32_t *out = (uint32_t *)gb_tile_target(tile, y), sums[GB_MAX_CHANNELS] = {0};
        for (ptrdiff_t i = 0; i < count; i += channels) {
            for (int c = 0; c < channels; c++) {
                out[i + c] = sums[c];
                sums[c] += (uint32_t)gb_box_steps(in[i + c], settle);
            }
        }
        memcpy(out + count, sums, (size_t)channels * sizeof *sums);
    }
}

GB_VECTORISED_BY_CHANNELS(sum_rows, sum_rows_of)

static int whole_width(const gb_stage *stage) {
    return stage->width;
}

const gb_cpu_method gb_lens_prefixes = {whole_width, gb_no_start_rows, gb_no_scratch, sum_rows};

enum {
    TILE_SAMPLES = 256
};

/* Two rows' spans fit in 32 bits. Their sum with its low half dropped, and the sum modulo 2^32, together make
 * the total without 64-bit lanes. */
GB_INLINE void make_row(const gb_tile *tile, int y) {
    const gb_parameters *p = &tile->stage->parameters;
    const ptrdiff_t channels = tile->stage->source.channels, count = gb_tile_samples(tile);
    uint32_t wrapped[TILE_SAMPLES] = {0}, high[TILE_SAMPLES] = {0};
    for (int distance = 0; distance <= p->reach_y; distance++) {
        const ptrdiff_t half = (int)p->table[distance], left = (p->reach_x - half) * channels,
                        length = (2 * half + 1) * channels;
        const uint32_t *above = (const uint32_t *)gb_operation_source(tile, y + p->reach_y - distance) + left;
        const uint32_t *below = (const uint32_t *)gb_operation_source(tile, y + p->reach_y + distance) + left;
        const int halving = distance == 0;
        GB_KEEP_TURNS_APART;
        for (ptrdiff_t i = 0; i < count; i++) {
            const uint32_t pair = (above[i + length] - above[i] + below[i + length] - below[i]) >> halving;
            wrapped[i] += pair;
            high[i] += pair >> 16;
        }
    }
    float *out = (float *)gb_tile_target(tile, y);
    const double share = p->values[0];
    for (ptrdiff_t i = 0; i < count; i++)
        out[i] = (float)((int32_t)high[i] * 65536.0 + (int32_t)(wrapped[i] - (high[i] << 16))) * (float)share;
}

GB_INLINE void make_tile(const gb_tile *tile) {
    for (int y = tile->rows.first; y < tile->rows.end; y++)
        make_row(tile, y);
}

GB_VECTORISED(run, make_tile)

static int tile_width(const gb_stage *stage) {
    return TILE_SAMPLES / stage->source.channels;
}

const gb_cpu_method gb_lens_spans = {tile_width, gb_no_start_rows, gb_no_scratch, run};
