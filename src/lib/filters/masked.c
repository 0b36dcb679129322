#include "lib/filters/masked.h"

#include "lib/filters/coverage.h"
#include "lib/filters/support.h"

static const gb_operation WEIGH = {.kernel = "weigh"}, UNWEIGH = {.kernel = "unweigh"};

/* Sums that are the same everywhere cost small values their precision, which only float output would show. */
gb_request gb_weighted_colour_request(gb_request request) {
    request.is_repeatable |= request.input_type != GB_F32 || request.output_type != GB_F32;
    request.input_type = request.output_type = GB_F32;
    request.input_max = request.output_max = 1;
    request.linear = request.weighted = request.premultiplied = request.has_alpha = false;
    return request;
}

gb_request gb_coverage_request(gb_request request, const gb_request *asked) {
    request = gb_weighted_colour_request(request);
    request.channels = 1;
    return gb_with_edges_of_coverage(request, asked);
}

gb_request gb_surroundings_request(gb_request request) {
    request.output_type = GB_F32;
    request.output_max = request.keeps_working_values = 1;
    return request;
}

bool gb_can_plan_masked(const gb_request *request) {
    return gb_filter_kind_of(request->kind)->plan && !request->is_a_step && !request->dither &&
           request->input_type == request->output_type && request->input_max == request->output_max;
}

static void read_mask(const gb_plan *plan, gb_stage *stage) {
    stage->block = gb_block_of_pixels(GB_MASK_ROWS);
    stage->parameters.options[GB_MASK_INVERTED] = plan->request.inverts_mask;
    gb_add_map(plan, stage);
}

static bool add_mean(gb_plan *plan, gb_request mean, bool of_coverage) {
    gb_stage *stage = gb_plan_add_sole_operation(plan, &WEIGH, 0, 0);
    if (!stage)
        return false;
    stage->source_layer = GB_INPUT_LAYER;
    stage->target = gb_working_encoding(mean.channels);
    stage->parameters.options[GB_MASK_ALONE] = of_coverage;
    read_mask(plan, stage);
    return gb_plan_add_part(plan, &mean, gb_plan_request, gb_latest_layer(plan));
}

static gb_stage *add_mix(gb_plan *plan) {
    gb_stage *stage = gb_plan_add_operation(plan, &UNWEIGH, plan->request.width, plan->request.height);
    if (!stage)
        return NULL;
    stage->target = gb_plan_output_encoding(plan);
    read_mask(plan, stage);
    gb_plan_add_side(plan, stage, GB_INPUT_LAYER, 0);
    return stage;
}

bool gb_plan_masked(gb_plan *plan) {
    gb_request plain = plan->request;
    plain.map = (gb_map){0};
    plain.has_mask = plain.inverts_mask = false;
    if (!gb_filter_kind_of(plain.kind)->is_mean) {
        plain = gb_surroundings_request(plain);
        return gb_plan_add_part(plan, &plain, gb_plan_request, GB_INPUT_LAYER) && add_mix(plan);
    }
    if (!add_mean(plan, gb_coverage_request(plain, &plain), true))
        return false;
    const int weights = gb_latest_layer(plan);
    gb_stage *stage = add_mean(plan, gb_weighted_colour_request(plain), false) ? add_mix(plan) : NULL;
    if (!stage)
        return false;
    stage->parameters.options[GB_MASK_HAS_WEIGHTS] = true;
    gb_plan_add_side(plan, stage, weights, 0);
    return true;
}
