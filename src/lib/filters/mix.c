/* Glow, high pass, shadow and backdrop. Each plans other filters as its parts, and mixes what they make with
 * the picture. */
#include "lib/filters/mix.h"

#include <stdlib.h>
#include <string.h>

#include "lib/filters/support.h"

GB_INLINE void mix_row(float *restrict pixels, const float *restrict made, ptrdiff_t width, gb_parameters p,
                       int channels) {
    GB_UNROLL
    for (int kind = 0; kind < GB_MIX_KINDS; kind++)
        for (ptrdiff_t x = 0; kind == p.options[GB_MIX_KIND] && x < width; x++)
            gb_mix_pixel(&p, kind, channels, pixels + x * channels, made + x * channels);
}

/* Left to right, since decoding may write past its end. */
GB_INLINE void make_row(const gb_tile *tile, float *values, int y, ptrdiff_t channels) {
    const gb_parameters *p = &tile->stage->parameters;
    const gb_side *picture = tile->stage->sides;
    const int left = p->options[GB_MIX_LEFT] - tile->columns.first, row = y - p->options[GB_MIX_TOP],
              width = gb_span_size(tile->columns);
    const int first = gb_clamp(left, 0, width),
              end = row >= 0 && row < picture->height ? gb_clamp(left + picture->width, 0, width) : first;
    const float *made = (const float *)gb_operation_source(tile, y + p->reach_y) + p->reach_x * channels;
    memcpy(values, made, (size_t)(first * channels) * sizeof *values);
    if (end > first)
        gb_decode_side(tile, 0, values + first * channels, (gb_span){first - left, end - left}, row);
    mix_row(values + first * channels, made + first * channels, end - first, *p, (int)channels);
    memcpy(values + end * channels, made + end * channels,
           (size_t)((width - end) * channels) * sizeof *values);
    gb_encode_row(tile, values, y);
}

GB_INLINE void make_tile(const gb_tile *tile, int channels) {
    for (int y = tile->rows.first; y < tile->rows.end; y++)
        make_row(tile, (float *)gb_tile_arena(tile).base, y, channels);
}

GB_VECTORISED_BY_CHANNELS(run, make_tile)

static const gb_operation MIX = {
    "mix", &(const gb_cpu_method){gb_usual_tile_width, gb_no_start_rows, gb_scratch_of_a_row, run}};

/* With the picture of `layer` at its centre. */
static gb_stage *add_mix(gb_plan *plan, int kind, int layer, double amount) {
    const gb_request *request = &plan->request;
    gb_stage *stage = gb_plan_add_operation(plan, &MIX, gb_output_width(request), gb_output_height(request));
    if (!stage)
        return NULL;
    gb_side *picture = gb_plan_add_side(plan, stage, layer, 0);
    const int left = (stage->width - picture->width) / 2, top = (stage->height - picture->height) / 2;
    const float full = (float)request->input_max;
    picture->y.origin = -top;
    stage->target = gb_plan_output_encoding(plan);
    stage->block = gb_block_of_pixels(GB_POINT_ROWS);
    stage->parameters = (gb_parameters){
        .options = {kind, left, top},
        .values = {(float)amount, full, 1 / full,
                   gb_colour_carries_alpha(request) ? GB_CARRIED_ALPHA : (float)request->has_alpha}};
    return stage;
}

static bool plan_gaussian(gb_plan *plan, bool finest) {
    if (!gb_plan_precise_gaussian(plan, finest))
        return false;
    gb_plan_complete(plan);
    return true;
}

static bool plan_fine_gaussian(gb_plan *plan) {
    return plan_gaussian(plan, false);
}

static bool plan_finest_gaussian(gb_plan *plan) {
    return plan_gaussian(plan, true);
}

/* Of the latest layer. */
static bool add_gaussian(gb_plan *plan, gb_request part, gb_planner *planner) {
    return gb_plan_add_part(plan, &part, planner, gb_latest_layer(plan));
}

/* The amount multiplies the Gaussian's error. */
bool gb_plan_glow(gb_plan *plan) {
    const gb_request *request = &plan->request, highlights = gb_first_part(plan);
    const bool needs_finest = request->amount > 1 && (request->linear || request->output_type != GB_U8);
    return gb_plan_add_part(plan, &highlights, gb_plan_highlights, GB_INPUT_LAYER) &&
           add_gaussian(plan, gb_later_part(plan),
                        needs_finest ? plan_finest_gaussian : plan_fine_gaussian) &&
           add_mix(plan, GB_MIX_GLOW, GB_INPUT_LAYER, request->amount);
}

bool gb_plan_highpass(gb_plan *plan) {
    return add_gaussian(plan, gb_first_part(plan), plan_fine_gaussian) &&
           add_mix(plan, GB_MIX_HIGHPASS, GB_INPUT_LAYER, plan->request.middle_grey);
}

/* The blur has a border as wide as the offset, for the shadow that moves in from there. */
bool gb_plan_shadow(gb_plan *plan) {
    const gb_request *request = &plan->request;
    if (!request->has_alpha)
        return gb_plan_no_filter(plan);
    gb_request border = gb_first_part(plan);
    border.new_width = border.width + 2 * abs(request->offset_x);
    border.new_height = border.height + 2 * abs(request->offset_y);
    gb_stage *stage = gb_plan_add_part(plan, &border, gb_plan_border, GB_INPUT_LAYER) &&
                              add_gaussian(plan, gb_later_part(plan), plan_fine_gaussian)
                          ? add_mix(plan, GB_MIX_SHADOW, GB_INPUT_LAYER, 0)
                          : NULL;
    if (!stage)
        return false;
    stage->parameters.reach_x = abs(request->offset_x) - request->offset_x;
    stage->parameters.reach_y = stage->y.origin = abs(request->offset_y) - request->offset_y;
    for (int c = 0; c < request->channels; c++)
        stage->parameters.values[GB_MIX_COLOUR + c] =
            request->colour[3] * (c < request->channels - 1 ? request->colour[c] : 1);
    return true;
}

bool gb_plan_backdrop(gb_plan *plan) {
    gb_request front = gb_first_part(plan), back = front;
    front.new_width = front.width;
    front.new_height = front.height;
    gb_contain(&front.new_width, &front.new_height, back.new_width, back.new_height);
    front.kind = back.kind = GPUBLUR_RESIZE;
    back.crops = true;
    if (!gb_plan_add_part(plan, &front, gb_plan_request, GB_INPUT_LAYER))
        return false;
    const int picture = gb_latest_layer(plan);
    return gb_plan_add_part(plan, &back, gb_plan_request, GB_INPUT_LAYER) &&
           add_gaussian(plan, gb_later_part(plan), plan_fine_gaussian) &&
           add_mix(plan, GB_MIX_BACKDROP, picture, 0);
}
