/* The rows of the window are kept as planes, so that the lanes of a vector are neighbouring pixels. */
#include <string.h>

#include "lib/filters/bilateral.h"
#include "lib/filters/support.h"

enum {
    TILE_WIDTH = 128,
    LANES = 16,
    MOST_ROWS = 512
};

static int pitch_of(const gb_stage *stage) {
    return gb_round_up(TILE_WIDTH + 2 * stage->parameters.reach_x, LANES) | LANES;
}

static size_t scratch_bytes(const gb_stage *stage, int width) {
    (void)width;
    return (size_t)stage->y.taps * (size_t)pitch_of(stage) * (size_t)stage->source.channels * sizeof(float);
}

GB_INLINE float *planes_of_row(const gb_tile *tile, int y, int channels) {
    return (float *)gb_tile_arena(tile).base +
           (ptrdiff_t)(y % tile->stage->y.taps) * channels * pitch_of(tile->stage);
}

GB_INLINE void load_row(const gb_tile *tile, int y, int channels) {
    const void *in = gb_operation_source(tile, y);
    const int count = gb_span_size(tile->columns) + 2 * tile->stage->parameters.reach_x,
              pitch = pitch_of(tile->stage);
    const bool of_bytes = tile->stage->source.type == GB_U8;
    float *planes = planes_of_row(tile, y, channels);
    for (int c = 0; c < channels; c++, planes += pitch) {
        for (int x = 0; x < count; x++)
            planes[x] = of_bytes ? (float)((const uint8_t *)in)[x * channels + c]
                                 : ((const float *)in)[x * channels + c];
        for (int x = count; x < pitch; x++)
            planes[x] = 0;
    }
}

/* The pixels of one vector. */
typedef struct lanes {
    const float *const *rows; /* of the window */
    int x, pitch;
    float middles[GB_MAX_CHANNELS][LANES];
    float totals[GB_MAX_CHANNELS + 1][LANES];
    int settled[LANES];
} lanes;

typedef float lane_sums[GB_MAX_CHANNELS + 1][LANES];

/* A vector at a time: clearing them all at once becomes a string instruction, which is slow to start. */
GB_INLINE void clear(lane_sums sums, int channels) {
    GB_UNROLL
    for (int c = 0; c <= channels; c++)
        memset(sums[c], 0, sizeof sums[c]);
}

GB_INLINE void add_tap(lane_sums sums, const lanes *l, const float *pixels, float in_space, float falloff,
                       int channels) {
#pragma GCC unroll 1
    for (int lane = 0; lane < LANES; lane++) {
        float own[GB_MAX_CHANNELS + 1], differences[GB_MAX_CHANNELS] = {0};
        GB_UNROLL
        for (int c = 0; c <= channels; c++)
            own[c] = sums[c][lane];
        GB_UNROLL
        for (int c = 0; c < channels; c++)
            differences[c] = pixels[c * l->pitch + lane] - l->middles[c][lane];
        gb_bilateral_tap(own, differences, channels, in_space, falloff);
        GB_UNROLL
        for (int c = 0; c <= channels; c++)
            sums[c][lane] = own[c];
    }
}

/* Returns whether all lanes have settled. */
GB_INLINE bool add_ring(lanes *l, const gb_bilateral_ring *ring, const gb_parameters *p, int channels) {
    const gb_bilateral_run *runs = (const gb_bilateral_run *)(ring + 1);
    const float falloff = p->values[0], most_pull = p->values[1], beyond = ring->beyond;
    lane_sums sums;
    clear(sums, channels);
    for (const gb_bilateral_run *run = runs; run < runs + ring->runs; run++)
        for (int tap = 0; tap < GB_BILATERAL_RUN; tap++)
            if (run->exponents[tap] != GB_BILATERAL_NO_TAP)
                add_tap(sums, l, l->rows[run->y + tap] + l->x + run->x, run->exponents[tap], falloff,
                        channels);
    for (int c = 0; c <= channels; c++) {
#pragma GCC unroll 1
        for (int lane = 0; lane < LANES; lane++) {
            const float before = l->totals[c][lane], after = before + sums[c][lane];
            sums[c][lane] = l->settled[lane] ? before : after;
        }
        memcpy(l->totals[c], sums[c], sizeof sums[c]);
    }
    int all_settled = 1;
#pragma GCC unroll 1
    for (int lane = 0; lane < LANES; lane++) {
        float own[GB_MAX_CHANNELS + 1];
        GB_UNROLL
        for (int c = 0; c <= channels; c++)
            own[c] = l->totals[c][lane];
        l->settled[lane] |= gb_bilateral_is_settled(own, channels, beyond, most_pull);
        all_settled &= l->settled[lane];
    }
    return all_settled;
}

typedef float row_planes[GB_MAX_CHANNELS][TILE_WIDTH];

GB_INLINE void store_row(const gb_tile *tile, row_planes means, int y, int channels) {
    uint8_t *bytes = gb_tile_target(tile, y);
    const int width = gb_span_size(tile->columns);
    if (tile->stage->source.type == GB_U8) {
        for (int x = 0; x < width; x++)
            for (int c = 0; c < channels; c++)
                bytes[x * channels + c] = (uint8_t)(int)means[c][x];
    } else {
        for (int x = 0; x < width; x++)
            for (int c = 0; c < channels; c++)
                ((float *)bytes)[x * channels + c] = means[c][x];
    }
}

GB_INLINE void make_row(const gb_tile *tile, int y, int channels) {
    const gb_parameters *p = &tile->stage->parameters;
    const float *rows[MOST_ROWS];
    for (int i = 0; i <= 2 * p->reach_y; i++)
        rows[i] = planes_of_row(tile, y + i, channels);
    const float *middles = planes_of_row(tile, y + p->reach_y, channels) + p->reach_x;
    const bool of_bytes = tile->stage->source.type == GB_U8;
    row_planes means;
    lanes l = {.rows = rows, .pitch = pitch_of(tile->stage)};
    for (int x = 0; x < gb_span_size(tile->columns); x += LANES) {
        l.x = x;
        clear(l.totals, channels);
        memset(l.settled, 0, sizeof l.settled);
        for (int c = 0; c < channels; c++)
            for (int lane = 0; lane < LANES; lane++)
                l.middles[c][lane] = middles[c * l.pitch + x + lane];
        const gb_bilateral_ring *ring = (const gb_bilateral_ring *)p->table;
        while ((const float *)ring < p->table + p->table_size && !add_ring(&l, ring, p, channels))
            ring += 1 + ring->runs;
        for (int c = 0; c < channels; c++) {
#pragma GCC unroll 1
            for (int lane = 0; lane < LANES; lane++)
                means[c][x + lane] = gb_bilateral_mean(l.middles[c][lane], l.totals[c][lane],
                                                       l.totals[channels][lane], of_bytes);
        }
    }
    store_row(tile, means, y, channels);
}

GB_INLINE void make_tile_of(const gb_tile *tile, int channels) {
    const int above = 2 * tile->stage->parameters.reach_y;
    for (int y = tile->rows.first - above; y < tile->rows.end; y++) {
        load_row(tile, y + above, channels);
        if (y >= tile->rows.first)
            make_row(tile, y, channels);
    }
}

GB_VECTORISED_BY_CHANNELS(run, make_tile_of)

static int tile_width(const gb_stage *stage) {
    (void)stage;
    return TILE_WIDTH;
}

const gb_cpu_method gb_cpu_bilateral = {tile_width, gb_no_start_rows, scratch_bytes, run};
