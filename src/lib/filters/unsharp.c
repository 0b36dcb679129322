/* A Gaussian into working values, and a last stage that also reads the image itself. */
#include "lib/filters/unsharp.h"

#include "lib/filters/support.h"

GB_INLINE void make_tile(const gb_tile *tile) {
    const gb_stage *stage = tile->stage;
    const int width = gb_span_size(tile->columns), count = gb_tile_samples(tile);
    const float amount = stage->parameters.values[0], threshold = stage->parameters.values[1];
    float *values = (float *)gb_tile_arena(tile).base;
    for (int y = tile->rows.first; y < tile->rows.end; y++) {
        const float *blurred = gb_operation_source(tile, y);
        gb_decode_side(tile, 0, values, tile->columns, y);
#pragma omp simd
        for (int i = 0; i < count; i++)
            values[i] = gb_sharpen(values[i], blurred[i], amount, threshold);
        tile->ops->encode(gb_tile_target(tile, y), values, width, &stage->target);
    }
}

GB_VECTORISED(run, make_tile)

static const gb_operation SHARPEN = {
    "unsharp", &(const gb_cpu_method){gb_usual_tile_width, gb_no_start_rows, gb_scratch_of_a_row, run}};

/* The amount multiplies the Gaussian's error. */
static bool needs_finest(const gb_request *request) {
    return request->amount > 1 && (request->linear || request->output_type != GB_U8 || request->dither);
}

bool gb_plan_unsharp(gb_plan *plan) {
    const gb_request *request = &plan->request;
    if (!gb_plan_precise_gaussian(plan, needs_finest(request)))
        return false;
    plan->joins_stages = true;
    gb_stage *stage = gb_plan_add_operation(plan, &SHARPEN, request->width, request->height);
    if (!stage)
        return false;
    gb_plan_add_side(plan, stage, GB_INPUT_LAYER, 0);
    stage->target = gb_plan_output_encoding(plan);
    stage->parameters =
        (gb_parameters){.values = {(float)request->amount, (float)(request->threshold * request->input_max)}};
    stage->block = gb_block_of_pixels(8);
    return true;
}
