#include "lib/filters/support.h"

#include <stdlib.h>

int gb_usual_tile_width(const gb_stage *stage) {
    return gb_round_up(1024 / stage->source.channels, 64);
}

int gb_no_start_rows(const gb_stage *stage) {
    (void)stage;
    return 0;
}

size_t gb_no_scratch(const gb_stage *stage, int width) {
    (void)stage, (void)width;
    return 0;
}

size_t gb_scratch_of_a_row(const gb_stage *stage, int width) {
    gb_arena arena = {0};
    gb_take_padded(&arena, width * stage->source.channels, sizeof(float));
    return arena.used;
}

gb_block_shape gb_block_of_samples(const gb_plan *plan, int height) {
    return (gb_block_shape){GB_OPERATION_THREADS, GB_OPERATION_THREADS / plan->request.channels, height, 0};
}

bool gb_input_is_like_output(const gb_plan *plan) {
    const gb_request *request = &plan->request;
    return !request->keeps_working_values && request->input_type == request->output_type &&
           request->input_max == request->output_max;
}

gb_stage *gb_plan_windowed(gb_plan *plan, const gb_operation *operation, int reach_x, int reach_y,
                           bool stored) {
    const gb_request *request = &plan->request;
    const gb_encoding input = gb_plan_input_encoding(plan);
    const gb_encoding seen = stored ? gb_plain_encoding(input) : gb_working_encoding(request->channels);
    if (!gb_plan_add_conversion(plan, stored ? seen : input, seen, reach_x, reach_y))
        return NULL;
    gb_stage *stage = gb_plan_add_operation(plan, operation, request->width, request->height);
    stage->y.taps = 2 * reach_y + 1;
    stage->parameters = (gb_parameters){.reach_x = reach_x, .reach_y = reach_y};
    stage->block = gb_block_of_samples(plan, 8);
    plan->joins_stages = true;
    if (stored && gb_input_is_like_output(plan))
        return stage;
    return gb_plan_add_conversion(plan, stored ? input : seen, gb_plan_output_encoding(plan), 0, 0) ? stage
                                                                                                    : NULL;
}

void gb_read_further_down(gb_plan *plan, gb_stage *operation, int rows) {
    plan->stages[0].y.size += rows;
    for (gb_stage *stage = plan->stages; stage < operation; stage++)
        stage[1].source_height = stage->height += rows;
    operation->y.taps += rows;
}

gb_request gb_first_part(const gb_plan *plan) {
    gb_request part = plan->request;
    part.is_finite = !gb_may_not_be_finite(&part);
    part.output_type = GB_F32;
    part.output_max = part.keeps_working_values = part.is_repeatable = 1;
    part.dither = false;
    return part;
}

gb_request gb_later_part(const gb_plan *plan) {
    gb_request part = gb_first_part(plan);
    part.input_type = GB_F32;
    part.input_max = 1;
    part.linear = part.weighted = part.premultiplied = part.has_alpha = false;
    part.width = gb_last_stage(plan)->width;
    part.height = gb_last_stage(plan)->height;
    return part;
}

void gb_add_map(const gb_plan *plan, gb_stage *stage) {
    const gb_map *map = &plan->request.map;
    const gb_int64 pace = map->height * GB_PACE_ONE / stage->height;
    stage->sides[stage->side_count++] = (gb_side){
        map->layer,
        {.type = map->type,
         .channels = 1,
         .full = (float)map->max,
         .inverse_full = 1.0F / (float)map->max,
         .scale = 1},
        map->width,
        map->height,
        {.taps = map->height == stage->height ? 1 : 2, .pace = pace, .start = (pace - GB_PACE_ONE) / 2}};
}

float *gb_allocate_table(gb_stage *stage, int size) {
    if (!stage)
        return NULL;
    stage->parameters.table_size = size;
    return stage->parameters.table = calloc((size_t)size, sizeof(float));
}
