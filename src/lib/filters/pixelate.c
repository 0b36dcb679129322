/* Means down the cells, then along them, each summed in order in double. The few means are encoded, and only
 * then spread over their cells. In both operations, the reaches are the size of a cell. */
#include <string.h>

#include "lib/filters/support.h"

GB_INLINE void average_down(const gb_tile *tile, int y, double *sums) {
    const int count = gb_tile_samples(tile);
    const gb_span rows = gb_stage_source_rows(tile->stage, (gb_span){y, y + 1});
    memset(sums, 0, (size_t)count * sizeof *sums);
    for (int row = rows.first; row < rows.end; row++) {
        const float *in = gb_operation_source(tile, row);
#pragma omp simd
        for (int i = 0; i < count; i++)
            sums[i] += in[i];
    }
    float *out = (float *)gb_tile_target(tile, y);
    for (int i = 0; i < count; i++)
        out[i] = (float)(sums[i] / gb_span_size(rows));
}

GB_INLINE void average_across(const gb_tile *tile, int y) {
    const int cell = tile->stage->parameters.reach_x, channels = tile->stage->source.channels;
    const float *in = (const float *)gb_window_row(&tile->source, y);
    float *out = (float *)gb_tile_target(tile, y);
    for (int x = tile->columns.first; x < tile->columns.end; x++) {
        const int count = gb_min(cell, tile->stage->source_width - x * cell);
        for (int c = 0; c < channels; c++) {
            double sum = 0;
            for (int i = 0; i < count; i++)
                sum += in[(x * cell + i) * channels + c];
            *out++ = (float)(sum / count);
        }
    }
}

GB_INLINE void average_tile(const gb_tile *tile) {
    for (int y = tile->rows.first; y < tile->rows.end; y++) {
        if (tile->stage->parameters.reach_x > 1)
            average_across(tile, y);
        else
            average_down(tile, y, (double *)gb_tile_arena(tile).base);
    }
}

GB_VECTORISED(average, average_tile)

static size_t scratch_bytes(const gb_stage *stage, int width) {
    return gb_align((size_t)width * (size_t)stage->source.channels * sizeof(double));
}

static uint32_t spread(const gb_tile *tile) {
    const gb_parameters *p = &tile->stage->parameters;
    const size_t pixel = (size_t)gb_pixel_bytes(&tile->stage->source);
    for (int y = tile->rows.first; y < tile->rows.end; y++) {
        unsigned char *out = gb_tile_target(tile, y);
        if (y > tile->rows.first && y % p->reach_y != 0) {
            memcpy(out, gb_tile_target(tile, y - 1), (size_t)gb_span_size(tile->columns) * pixel);
            continue;
        }
        for (int x = tile->columns.first; x < tile->columns.end; x++)
            out = mempcpy(
                out, gb_window_row(&tile->source, y / p->reach_y) + (size_t)(x / p->reach_x) * pixel, pixel);
    }
    return 0;
}

static const gb_operation AVERAGE = {
    "cell_means", &(const gb_cpu_method){gb_usual_tile_width, gb_no_start_rows, scratch_bytes, average}};
static const gb_operation SPREAD = {
    "cell_spread", &(const gb_cpu_method){gb_usual_tile_width, gb_no_start_rows, gb_no_scratch, spread}};

static bool add_means(gb_plan *plan, int width, int cell_x, int cell_y) {
    const int height = plan->stages[plan->stage_count - 1].height;
    gb_stage *stage =
        gb_plan_add_operation(plan, &AVERAGE, gb_ceil_div(width, cell_x), gb_ceil_div(height, cell_y));
    if (!stage)
        return false;
    stage->y.step = stage->y.taps = cell_y;
    stage->parameters = (gb_parameters){.reach_x = cell_x, .reach_y = cell_y};
    stage->block = gb_block_of_samples(plan, 1);
    return true;
}

bool gb_plan_pixelate(gb_plan *plan) {
    const gb_request *request = &plan->request;
    const int cell_x = gb_max((int)request->radius_x, 1), cell_y = gb_max((int)request->radius_y, 1);
    const gb_encoding working = gb_working_encoding(request->channels);
    if (!gb_plan_add_conversion(plan, gb_plan_input_encoding(plan), working, 0, 0) ||
        !add_means(plan, request->width, 1, cell_y) || !add_means(plan, request->width, cell_x, 1) ||
        !gb_plan_add_conversion(plan, working, gb_plan_output_encoding(plan), 0, 0))
        return false;
    gb_stage *stage = gb_plan_add_operation(plan, &SPREAD, request->width, request->height);
    if (!stage)
        return false;
    stage->repeats = cell_y;
    stage->parameters = (gb_parameters){.reach_x = cell_x, .reach_y = cell_y};
    stage->block = gb_block_of_samples(plan, 16);
    plan->joins_stages = true;
    return true;
}
