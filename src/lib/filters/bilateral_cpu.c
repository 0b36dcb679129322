/* The rows of the window are kept as planes, so that the lanes of a vector are neighbouring pixels. */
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

GB_INLINE void add_tap(lane_sums sums, const lanes *l, const float *pixels, float in_space, float falloff,
                       int channels) {
#pragma GCC unroll 1
    for (int lane = 0; lane < LANES; lane++) {
        float own[GB_MAX_CHANNELS + 1], middle[GB_MAX_CHANNELS];
        GB_UNROLL
        for (int c = 0; c <= channels; c++)
            own[c] = sums[c][lane];
        GB_UNROLL
        for (int c = 0; c < channels; c++)
            middle[c] = l->middles[c][lane];
        gb_bilateral_tap(own, middle, pixels + lane, l->pitch, channels, in_space, falloff);
        GB_UNROLL
        for (int c = 0; c <= channels; c++)
            sums[c][lane] = own[c];
    }
}

/* Returns whether all lanes have settled. */
GB_INLINE bool add_ring(lanes *l, const gb_bilateral_ring *ring, const gb_parameters *p, int channels) {
    const gb_bilateral_run *runs = (const gb_bilateral_run *)(ring + 1);
    const float falloff = p->values[0], most_pull = p->values[1], beyond = ring->beyond;
    lane_sums sums = {0};
    for (const gb_bilateral_run *run = runs; run < runs + ring->runs; run++)
        for (int tap = 0; tap < GB_BILATERAL_RUN; tap++)
            if (run->exponents[tap] != GB_BILATERAL_NO_TAP)
                add_tap(sums, l, l->rows[run->y + tap] + l->x + run->x, run->exponents[tap], falloff,
                        channels);
    int all_settled = 1;
#pragma GCC unroll 1
    for (int lane = 0; lane < LANES; lane++) {
        float own[GB_MAX_CHANNELS + 1];
        GB_UNROLL
        for (int c = 0; c <= channels; c++)
            own[c] = l->totals[c][lane] += l->settled[lane] ? 0 : sums[c][lane];
        l->settled[lane] |= gb_bilateral_is_settled(own, channels, beyond, most_pull);
        all_settled &= l->settled[lane];
    }
    return all_settled;
}

GB_INLINE void store_lanes(const gb_tile *tile, lanes *l, int y, int channels) {
    const bool of_bytes = tile->stage->source.type == GB_U8;
    for (int c = 0; c < channels; c++)
        for (int lane = 0; lane < LANES; lane++)
            l->totals[c][lane] = gb_bilateral_mean(l->middles[c][lane], l->totals[c][lane],
                                                   l->totals[channels][lane], of_bytes);
    void *out = gb_tile_target(tile, y);
    for (int lane = 0; lane < gb_min(LANES, gb_span_size(tile->columns) - l->x); lane++) {
        for (int c = 0; c < channels; c++) {
            if (of_bytes)
                ((uint8_t *)out)[(l->x + lane) * channels + c] = (uint8_t)l->totals[c][lane];
            else
                ((float *)out)[(l->x + lane) * channels + c] = l->totals[c][lane];
        }
    }
}

GB_INLINE void make_row(const gb_tile *tile, int y, int channels) {
    const gb_parameters *p = &tile->stage->parameters;
    const float *rows[MOST_ROWS];
    for (int i = 0; i <= 2 * p->reach_y; i++)
        rows[i] = planes_of_row(tile, y + i, channels);
    const float *middles = planes_of_row(tile, y + p->reach_y, channels) + p->reach_x;
    for (int x = 0; x < gb_span_size(tile->columns); x += LANES) {
        lanes l = {.rows = rows, .x = x, .pitch = pitch_of(tile->stage)};
        for (int c = 0; c < channels; c++)
            for (int lane = 0; lane < LANES; lane++)
                l.middles[c][lane] = middles[c * l.pitch + x + lane];
        const gb_bilateral_ring *ring = (const gb_bilateral_ring *)p->table;
        while ((const float *)ring < p->table + p->table_size && !add_ring(&l, ring, p, channels))
            ring += 1 + ring->runs;
        store_lanes(tile, &l, y, channels);
    }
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
