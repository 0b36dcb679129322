/* The steps that the library adds to a chain. */
#include "lib/filters/light.h"
#include "lib/filters/support.h"

GB_INLINE void convert_row(float *restrict out, const float *restrict in, int count, gb_parameters p,
                           bool is_wanted) {
#pragma omp simd
    for (int i = 0; i < count; i++)
        out[i] = gb_convert_light(&p, is_wanted, in[i]);
}

GB_INLINE void make_tile(const gb_tile *tile) {
    const gb_parameters *p = &tile->stage->parameters;
    const int count = gb_tile_samples(tile), channels = tile->stage->source.channels;
    gb_arena arena = gb_tile_arena(tile);
    float *in = gb_take_padded(&arena, count, sizeof(float)),
          *out = gb_take_padded(&arena, count, sizeof(float));
    for (int y = tile->rows.first; y < tile->rows.end; y++) {
        gb_decode_row(tile, in, y);
        if (p->options[GB_LIGHT_IS_WANTED])
            convert_row(out, in, count, *p, true);
        else
            convert_row(out, in, count, *p, false);
        for (int i = channels - 1; p->options[GB_LIGHT_COLOURS] < channels && i < count; i += channels)
            out[i] = in[i];
        gb_encode_row(tile, out, y);
    }
}

GB_VECTORISED(run, make_tile)

static size_t scratch_bytes(const gb_stage *stage, int width) {
    return 2 * gb_scratch_of_a_row(stage, width);
}

static const gb_operation LIGHT = {
    "light", &(const gb_cpu_method){gb_usual_tile_width, gb_no_start_rows, scratch_bytes, run}};

/* The curve is for straight colour. So weighted alpha only says that hidden colour is to be 0 in the end. */
bool gb_plan_light(gb_plan *plan) {
    const gb_request *request = &plan->request;
    gb_stage *stage = gb_plan_add_sole_operation(plan, &LIGHT, 0, 0);
    if (!stage)
        return false;
    stage->source.weighted = stage->target.weighted = false;
    stage->parameters =
        (gb_parameters){.options = {request->helper == GB_TO_LIGHT, request->channels - request->has_alpha},
                        .values = {1.0F / (float)request->input_max, (float)request->input_max}};
    stage->block = gb_block_of_pixels(GB_POINT_ROWS);
    return true;
}

bool gb_plan_border(gb_plan *plan) {
    const gb_request *request = &plan->request;
    return gb_plan_add_conversion(plan, gb_plan_input_encoding(plan), gb_plan_output_encoding(plan),
                                  (request->new_width - request->width) / 2,
                                  (request->new_height - request->height) / 2);
}
