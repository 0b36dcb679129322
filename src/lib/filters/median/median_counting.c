/* The median of a few 16-bit samples, found a bit at a time by counting the window's smaller ones. That is
 * many comparisons, but the lanes of a vector are neighbouring samples, and none of them branches. */
#include <string.h>

#include "lib/filters/median/median_methods.h"

#ifdef __x86_64__
typedef int16_t shorts __attribute__((vector_size(32), aligned(2), may_alias));
#else
typedef int16_t shorts __attribute__((vector_size(16), aligned(2), may_alias));
#endif

enum {
    TILE_SAMPLES = 512,
    VECTORS = 4,
    BLOCK = VECTORS * sizeof(shorts) / sizeof(int16_t)
};

/* With the top bit flipped, since vectors compare signed numbers. */
enum {
    SIGN = 0x8000
};

static int pitch_of(const gb_stage *stage) {
    return gb_round_up(TILE_SAMPLES + 2 * stage->parameters.reach_x * stage->source.channels, BLOCK);
}

static size_t scratch_bytes(const gb_stage *stage, int width) {
    (void)width;
    return (size_t)stage->y.taps * (size_t)pitch_of(stage) * sizeof(int16_t);
}

/* The order of a window's rows does not matter, so each replaces the oldest. */
GB_INLINE void load_row(const gb_tile *tile, int y) {
    const gb_stage *stage = tile->stage;
    const uint16_t *in = gb_operation_source(tile, y);
    const int count = gb_tile_samples(tile) + 2 * stage->parameters.reach_x * stage->source.channels,
              pitch = pitch_of(stage);
    int16_t *row = (int16_t *)gb_tile_arena(tile).base + (ptrdiff_t)(y % stage->y.taps) * pitch;
    for (int i = 0; i < count; i++)
        row[i] = (int16_t)(in[i] ^ SIGN);
    memset(row + count, 0, (size_t)(pitch - count) * sizeof *row);
}

GB_INLINE void find_medians(shorts found[VECTORS], const int16_t *corner, const int *offsets, int count) {
    for (unsigned bit = SIGN; bit > 0; bit /= 2) {
        shorts trial[VECTORS], smaller[VECTORS] = {0};
        for (int v = 0; v < VECTORS; v++)
            trial[v] = (found[v] | (int16_t)bit) ^ INT16_MIN;
        for (int tap = 0; tap < count; tap++) {
            GB_UNROLL
            for (int v = 0; v < VECTORS; v++)
                smaller[v] -= ((const shorts *)(corner + offsets[tap]))[v] < trial[v];
        }
        for (int v = 0; v < VECTORS; v++)
            found[v] |= (smaller[v] <= (int16_t)(count / 2)) & (int16_t)bit;
    }
}

GB_INLINE void make_tile(const gb_tile *tile) {
    const gb_stage *stage = tile->stage;
    const int side = 2 * stage->parameters.reach_x + 1, above = stage->y.taps - 1,
              samples = gb_tile_samples(tile);
    int offsets[GB_MOST_COUNTED];
    for (int tap = 0; tap < side * stage->y.taps; tap++)
        offsets[tap] = tap / side * pitch_of(stage) + tap % side * stage->source.channels;
    for (int y = tile->rows.first - above; y < tile->rows.end; y++) {
        load_row(tile, y + above);
        for (int i = 0; y >= tile->rows.first && i < samples; i += BLOCK) {
            shorts found[VECTORS] = {0};
            find_medians(found, (const int16_t *)gb_tile_arena(tile).base + i, offsets, side * stage->y.taps);
            memcpy((uint16_t *)gb_tile_target(tile, y) + i, found,
                   (size_t)gb_min(BLOCK, samples - i) * sizeof(uint16_t));
        }
    }
}

GB_VECTORISED(run, make_tile)

static int tile_width(const gb_stage *stage) {
    return TILE_SAMPLES / stage->source.channels;
}

const gb_cpu_method gb_median_by_counting = {tile_width, gb_no_start_rows, scratch_bytes, run};
