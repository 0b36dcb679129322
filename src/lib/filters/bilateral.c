/* On the CPU the rows of the window are kept as planes, so that the lanes of a vector are neighbouring
 * pixels. */
#include "lib/filters/bilateral.h"

#include <math.h>

#include "lib/filters/support.h"
#include "lib/plan/elementary.h"

enum {
    TILE_WIDTH = 128,
    LANES = 16
};

static int pitch_of(const gb_stage *stage) {
    return gb_round_up(TILE_WIDTH + 2 * stage->parameters.reach_x, LANES) | LANES;
}

static size_t scratch_bytes(const gb_stage *stage, int width) {
    (void)width;
    return (size_t)stage->y.taps * (size_t)pitch_of(stage) * (size_t)gb_pixel_bytes(&stage->source);
}

GB_INLINE float *planes_of_row(const gb_tile *tile, int y, int channels) {
    return (float *)gb_tile_arena(tile).base +
           (ptrdiff_t)(y % tile->stage->y.taps) * channels * pitch_of(tile->stage);
}

GB_INLINE void load_row(const gb_tile *tile, int y, int channels) {
    const float *in = gb_operation_source(tile, y);
    const int count = gb_span_size(tile->columns) + 2 * tile->stage->parameters.reach_x,
              pitch = pitch_of(tile->stage);
    float *planes = planes_of_row(tile, y, channels);
    for (int c = 0; c < channels; c++)
        for (int x = 0; x < pitch; x++)
            planes[c * pitch + x] = x < count ? in[x * channels + c] : 0;
}

typedef float lane_sums[GB_MAX_CHANNELS + 1][LANES];

/* `pixels` and `middles` are those of the first lane, in the window's middle column. */
GB_INLINE void add_row(lane_sums totals, const gb_parameters *p, gb_bilateral_row row, const float *pixels,
                       const float *middles, int pitch, int channels) {
    lane_sums sums = {0};
    const float falloff = p->values[0], *across = p->table + p->reach_x;
    for (int dx = -(int)row.half; dx <= (int)row.half; dx++) {
        const float in_space = across[dx] + row.exponent;
#pragma GCC unroll 1
        for (int lane = 0; lane < LANES; lane++) {
            float own[GB_MAX_CHANNELS + 1], middle[GB_MAX_CHANNELS];
            GB_UNROLL
            for (int c = 0; c <= channels; c++)
                own[c] = sums[c][lane];
            GB_UNROLL
            for (int c = 0; c < channels; c++)
                middle[c] = middles[c * pitch + lane];
            gb_bilateral_tap(own, middle, pixels + dx + lane, pitch, channels, in_space, falloff);
            GB_UNROLL
            for (int c = 0; c <= channels; c++)
                sums[c][lane] = own[c];
        }
    }
    for (int c = 0; c <= channels; c++)
        for (int lane = 0; lane < LANES; lane++)
            totals[c][lane] += sums[c][lane];
}

GB_INLINE void make_row(const gb_tile *tile, int y, int channels) {
    const gb_parameters *p = &tile->stage->parameters;
    const int pitch = pitch_of(tile->stage), width = gb_span_size(tile->columns);
    float *out = (float *)gb_tile_target(tile, y);
    for (int x = 0; x < width; x += LANES) {
        const float *middles = planes_of_row(tile, y + p->reach_y, channels) + p->reach_x + x;
        lane_sums totals = {0};
        for (int dy = 0; dy <= 2 * p->reach_y; dy++)
            add_row(totals, p, gb_bilateral_rows(p)[dy],
                    planes_of_row(tile, y + dy, channels) + p->reach_x + x, middles, pitch, channels);
        for (int lane = 0; lane < gb_min(LANES, width - x); lane++)
            for (int c = 0; c < channels; c++)
                *out++ = middles[c * pitch + lane] + totals[c][lane] / totals[channels][lane];
    }
}

GB_INLINE void make_tile_of(const gb_tile *tile, int channels) {
    const int above = tile->stage->y.taps - 1;
    for (int y = tile->rows.first - above; y < tile->rows.end; y++) {
        load_row(tile, y + above, channels);
        if (y >= tile->rows.first)
            make_row(tile, y, channels);
    }
}

GB_INLINE void make_tile(const gb_tile *tile) {
    GB_UNROLL
    for (int channels = 1; channels <= GB_MAX_CHANNELS; channels++)
        if (channels == tile->stage->source.channels)
            make_tile_of(tile, channels);
}

GB_VECTORISED(run, make_tile)

static int tile_width(const gb_stage *stage) {
    (void)stage;
    return TILE_WIDTH;
}

static const gb_operation BILATERAL = {
    "bilateral", &(const gb_cpu_method){tile_width, gb_no_start_rows, scratch_bytes, run}};

/* How far, in sigmas, the window has to go. The worst case is a pixel that is unlike its whole window, so
 * that its own weight of 1 is all there is, and like everything beyond. That has a weight of 2 pi sigma^2
 * exp(-k^2 / 2), and no colour pulls by more than 0.61 of the range. Ranges above a quarter leave no pixel so
 * unlike its window. */
static double sigmas_needed(const gb_request *request) {
    const bool coarse = request->output_type == GB_U8 && !request->linear;
    const double allowed = coarse ? 0.45 / UINT8_MAX : 0.5 / 8192;
    const double area = 2 * M_PI * fmax(request->radius_x, 0.5) * fmax(request->radius_y, 0.5);
    return sqrt(2 * gb_log(fmax(area * 0.61 * fmin(request->range, 0.25), 1) / allowed));
}

static double exponent_at(int distance, double sigma) {
    return distance == 0 ? 0 : -0.5 * M_LOG2E * (distance / sigma) * (distance / sigma);
}

bool gb_plan_bilateral(gb_plan *plan) {
    const gb_request *request = &plan->request;
    const double cut = sigmas_needed(request);
    const int reach_x = (int)(cut * request->radius_x + 0.5), reach_y = (int)(cut * request->radius_y + 0.5);
    gb_stage *stage = gb_plan_windowed(plan, &BILATERAL, reach_x, reach_y, false);
    float *table = gb_allocate_table(stage, 2 * reach_x + 1 + 2 * (2 * reach_y + 1));
    if (!table)
        return false;
    for (int dx = -reach_x; dx <= reach_x; dx++)
        *table++ = (float)exponent_at(dx, request->radius_x);
    for (int dy = -reach_y; dy <= reach_y; dy++) {
        const double exponent = exponent_at(dy, request->radius_y);
        *table++ = (float)exponent;
        *table++ = (float)(int)(sqrt(fmax(cut * cut + 2 * M_LN2 * exponent, 0)) * request->radius_x + 0.5);
    }
    const double most_taps_per_ms = 2e6;
    plan->least_cpu_ms = M_PI * reach_x * reach_y * request->width * request->height / most_taps_per_ms;
    stage->parameters.values[0] = (float)exponent_at(1, request->range * request->input_max);
    stage->block = (gb_block_shape){GB_OPERATION_THREADS, GB_WARP,
                                    GB_OPERATION_THREADS / GB_WARP * GB_BILATERAL_ROWS, 0};
    return true;
}
