/* GB_METHOD_COPY and GB_METHOD_DITHER, where a pixel depends on no other. */
#include <string.h>

#include "cpu/tile.h"
#include "plan/dither.h"

static int tile_width(const gb_stage *stage) {
    return stage->width;
}

static int start_rows(const gb_stage *stage) {
    (void)stage;
    return 0;
}

static size_t scratch_bytes(const gb_stage *stage, int width) {
    (void)stage, (void)width;
    return 0;
}

static uint32_t copy(const gb_tile *tile) {
    const size_t pixel = (size_t)gb_pixel_bytes(&tile->stage->source);
    for (int y = tile->rows.first; y < tile->rows.end; y++)
        memcpy(gb_tile_target(tile, y), gb_window_row(&tile->source, y) + (size_t)tile->columns.first * pixel,
               (size_t)gb_span_size(tile->columns) * pixel);
    return 0;
}

/* With the channels known and a period's thresholds spelled out, the compiler vectorises this. */
GB_INLINE void dither_row(uint8_t *restrict out, const uint16_t *restrict in, int y, const gb_stage *stage,
                          int channels) {
    const int period = GB_DITHER_PERIOD * channels, count = stage->width * channels;
    uint16_t thresholds[GB_DITHER_PERIOD * GB_MAX_CHANNELS] = {0};
    for (int i = 0; i < period; i++)
        thresholds[i] = (uint16_t)gb_dither_threshold(i / channels, y);
    int at = 0;
    for (; at + period <= count; at += period)
        for (int i = 0; i < period; i++)
            out[at + i] = (uint8_t)((uint16_t)(in[at + i] + thresholds[i]) >> GB_DITHER_BITS);
    for (int i = 0; at + i < count; i += channels)
        gb_dither_pixel(out + at + i, in + at + i, channels, thresholds[i], false);
    for (int i = 0; stage->target.weighted && i < count; i += channels)
        if (out[i + channels - 1] == 0)
            memset(out + i, 0, (size_t)channels);
}

static uint32_t dither(const gb_tile *tile) {
    const int channels = tile->stage->source.channels;
    for (int y = tile->rows.first; y < tile->rows.end; y++) {
        const uint16_t *in = (const uint16_t *)gb_window_row(&tile->source, y);
        if (channels == 3)
            dither_row(gb_tile_target(tile, y), in, y, tile->stage, 3);
        else
            dither_row(gb_tile_target(tile, y), in, y, tile->stage, channels);
    }
    return 0;
}

const gb_cpu_method gb_cpu_copy = {tile_width, start_rows, scratch_bytes, copy};
const gb_cpu_method gb_cpu_dither = {tile_width, start_rows, scratch_bytes, dither};
