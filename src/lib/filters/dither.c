#include "lib/filters/dither.h"

#include <string.h>

#include "lib/filters/support.h"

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

GB_INLINE void make_tile(const gb_tile *tile) {
    const int channels = tile->stage->source.channels;
    for (int y = tile->rows.first; y < tile->rows.end; y++) {
        const uint16_t *in = (const uint16_t *)gb_window_row(&tile->source, y);
        if (channels == 3)
            dither_row(gb_tile_target(tile, y), in, y, tile->stage, 3);
        else
            dither_row(gb_tile_target(tile, y), in, y, tile->stage, channels);
    }
}

GB_VECTORISED(run, make_tile)

static int tile_width(const gb_stage *stage) {
    return stage->width;
}

static const gb_operation DITHER = {"dither",
                                    &(const gb_cpu_method){tile_width, gb_no_start_rows, gb_no_scratch, run}};

bool gb_plan_dither(gb_plan *plan) {
    gb_stage *stage = gb_plan_add_operation(plan, &DITHER, gb_output_width(&plan->request),
                                            gb_output_height(&plan->request));
    if (!stage)
        return false;
    stage->target =
        (gb_encoding){.type = GB_U8, .channels = plan->request.channels, .weighted = plan->request.weighted};
    stage->block = gb_block_of_pixels(8);
    return true;
}
