#include "lib/filters/tone.h"

#include <math.h>

#include "lib/filters/support.h"

GB_INLINE void make_tile(const gb_tile *tile, int channels) {
    const gb_parameters p = tile->stage->parameters;
    const ptrdiff_t width = gb_span_size(tile->columns);
    float *values = (float *)gb_tile_arena(tile).base;
    for (int y = tile->rows.first; y < tile->rows.end; y++) {
        gb_decode_row(tile, values, y);
        for (ptrdiff_t x = 0; x < width; x++)
            gb_tone_pixel(&p, channels, values + x * channels);
        gb_encode_row(tile, values, y);
    }
}

GB_VECTORISED_BY_CHANNELS(run, make_tile)

static const gb_operation TONE = {
    "tone", &(const gb_cpu_method){gb_usual_tile_width, gb_no_start_rows, gb_scratch_of_a_row, run}};

/* Every channel but alpha becomes `gain` times itself, plus `offset` of full scale. Returns the stage's
 * values. */
static float *add_affine_stage(gb_plan *plan, double gain, double offset) {
    const gb_request *request = &plan->request;
    gb_stage *stage = gb_plan_add_sole_operation(plan, &TONE, 0, 0);
    if (!stage)
        return NULL;
    const bool carries_alpha = gb_colour_carries_alpha(request);
    float *values = stage->parameters.values;
    stage->block = gb_block_of_pixels(GB_POINT_ROWS);
    stage->parameters.options[GB_TONE_CARRIES_ALPHA] = carries_alpha;
    stage->parameters.options[GB_TONE_BLUE_FIRST] = (int)request->blue_first;
    values[GB_TONE_GAIN] = (float)gain;
    values[GB_TONE_LAST_GAIN] = request->has_alpha ? 1 : (float)gain;
    values[GB_TONE_FLOOR] = -INFINITY;
    for (int c = 0; c < request->channels - request->has_alpha; c++)
        values[GB_TONE_OFFSETS + c] = (float)(offset * (carries_alpha ? 1 : request->input_max));
    return values;
}

/* Saturation and the tint are for the first three channels, or else for the first alone. */
bool gb_plan_tone(gb_plan *plan) {
    const gb_request *request = &plan->request;
    const double gain = request->brightness * request->contrast, offset = (1 - request->contrast) / 2,
                 opacity = request->colour[3];
    const int colours = request->channels < 3 ? 1 : 3;
    const double saturation = colours == 3 ? request->saturation : 1;
    float *values = add_affine_stage(plan, gain, offset);
    if (!values)
        return false;
    values[GB_TONE_GAIN] = (float)((1 - opacity) * gain * saturation);
    values[GB_TONE_OF_LUMA] = (float)((1 - opacity) * gain * (1 - saturation));
    for (int c = 0; c < colours; c++)
        values[GB_TONE_OFFSETS + c] = (float)(((1 - opacity) * offset + opacity * request->colour[c]) *
                                              (gb_colour_carries_alpha(request) ? 1 : request->input_max));
    return true;
}

bool gb_plan_highlights(gb_plan *plan) {
    float *values = add_affine_stage(plan, 1, -plan->request.threshold);
    if (values)
        values[GB_TONE_FLOOR] = 0;
    return values != NULL;
}
