#include "lib/plan/plan.h"

#include <math.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "lib/plan/planners.h"
#include "lib/plan/srgb.h"
#include "lib/plan/weights.h"

gb_stage *gb_plan_add_stage(gb_plan *plan, gb_method method) {
    plan->is_too_long |= plan->stage_count == plan->stage_room;
    if (plan->is_too_long)
        return NULL;
    gb_stage *stage = &plan->stages[plan->stage_count];
    *stage = (gb_stage){method, .source_layer = gb_latest_layer(plan)};
    plan->stage_count++;
    return stage;
}

gb_stage *gb_plan_add_overlay(gb_plan *plan, gb_method method) {
    plan->overlay.method = method;
    plan->stages[0].overlay = &plan->overlay;
    return &plan->overlay;
}

gb_encoding gb_working_encoding(int channels) {
    return (gb_encoding){.type = GB_F32, .channels = channels, .full = 1, .inverse_full = 1, .scale = 1};
}

static gb_encoding image_encoding(const gb_request *request, int type, int max, const float *curve) {
    return (gb_encoding){.curve = curve,
                         .type = type,
                         .channels = request->channels,
                         .colours = request->channels - request->has_alpha,
                         .weighted = request->weighted,
                         .full = (float)request->input_max,
                         .inverse_full = 1.0F / (float)request->input_max,
                         .max = (float)max,
                         .scale = (float)max / (float)request->input_max};
}

gb_encoding gb_plan_input_encoding(const gb_plan *plan) {
    const gb_request *request = &plan->request;
    return image_encoding(request, request->input_type, request->input_max, plan->decode_curve);
}

gb_encoding gb_plan_output_encoding(const gb_plan *plan) {
    const gb_request *request = &plan->request;
    if (request->keeps_working_values)
        return gb_working_encoding(request->channels);
    return image_encoding(request, request->output_type, request->output_max, plan->encode_curve);
}

gb_encoding gb_plain_encoding(gb_encoding encoding) {
    encoding.curve = NULL;
    encoding.weighted = false;
    encoding.scale = 1;
    return encoding;
}

static void set_sizes(gb_stage *stage, const gb_request *request) {
    const bool banded = stage->x.weights != NULL;
    stage->source_width = banded ? stage->x.source_size : request->width;
    stage->source_height = banded ? stage->y.source_size : request->height;
    stage->width = banded ? stage->x.size : request->width;
    stage->height = banded ? stage->y.size : request->height;
}

/* 1, unless folding the edges in has made some weights negative. */
static float largest_gain(const gb_axis *axis) {
    float largest = 0;
    for (int row = 0; row < gb_axis_weight_rows(axis); row++) {
        float gain = 0;
        for (int tap = 0; tap < axis->taps; tap++)
            gain += fabsf(axis->weights[(size_t)row * axis->taps + tap]);
        largest = fmaxf(largest, gain);
    }
    return largest;
}

static float snap_for(const gb_axis *axis) {
    return axis->taps > 1 ? gb_snap_for(axis->taps) * largest_gain(axis) : 0;
}

static void complete_stage(const gb_plan *plan, gb_stage *stage, bool first, bool last) {
    const gb_request *request = &plan->request;
    set_sizes(stage, request);
    stage->x.skips_zeros = stage->handles_non_finite = gb_may_not_be_finite(request);
    if (stage->handles_non_finite && request->output_type == GB_F32 && !stage->x.pace && !stage->y.pace) {
        stage->x.snap = snap_for(&stage->x);
        stage->y.snap = snap_for(&stage->y);
    }
    stage->source = first ? gb_plan_input_encoding(plan) : stage[-1].target;
    if (last || stage->target.channels == 0)
        stage->target = last ? gb_plan_output_encoding(plan) : gb_working_encoding(request->channels);
    if (gb_box_is_of_bytes(stage))
        stage->target.scale = (float)(1.0 / gb_box_area(stage));
    if (stage->overlay)
        stage->source.weighted = stage->target.weighted = false;
    stage->target.overlay = stage == &plan->overlay;
}

static bool is_complete(const gb_stage *stage) {
    return stage->width > 0;
}

static void complete_stages(gb_plan *plan, int count, bool with_the_last) {
    for (int i = 0; i < count; i++)
        if (!is_complete(&plan->stages[i]))
            complete_stage(plan, &plan->stages[i], i == 0, with_the_last && i == count - 1);
}

void gb_plan_complete_so_far(gb_plan *plan) {
    complete_stages(plan, plan->stage_count, false);
}

void gb_plan_complete(gb_plan *plan) {
    complete_stages(plan, plan->stage_count, true);
    if (plan->stages[0].overlay)
        complete_stage(plan, &plan->overlay, true, true);
}

static bool extend_axis(gb_axis *axis, int size, int border, int edge) {
    if (!gb_axis_identity(axis, size))
        return false;
    axis->size += 2 * border;
    axis->origin = -border;
    axis->edge = border > 0 ? edge : GB_CLAMP;
    return true;
}

bool gb_plan_add_conversion(gb_plan *plan, gb_encoding from, gb_encoding to, int border_x, int border_y) {
    const gb_request *request = &plan->request;
    const gb_stage *before = plan->stage_count > 0 ? &plan->stages[plan->stage_count - 1] : NULL;
    gb_stage *stage = gb_plan_add_stage(plan, GB_METHOD_FLOAT);
    if (!stage || !extend_axis(&stage->x, before ? before->width : request->width, border_x, request->edge) ||
        !extend_axis(&stage->y, before ? before->height : request->height, border_y, request->edge_y))
        return false;
    complete_stage(plan, stage, true, false);
    stage->source = from;
    stage->target = to;
    stage->is_conversion = true;
    stage->keeps_samples = from.type == to.type && from.max == to.max && to.scale == 1 && !from.curve &&
                           !to.curve && !from.weighted && !to.weighted;
    return true;
}

gb_stage *gb_plan_add_operation(gb_plan *plan, const gb_operation *operation, int width, int height) {
    gb_plan_complete_so_far(plan);
    const gb_stage *before = &plan->stages[plan->stage_count - 1];
    gb_stage *stage = gb_plan_add_stage(plan, GB_METHOD_OPERATION);
    if (!stage)
        return NULL;
    stage->operation = operation;
    stage->source = stage->target = gb_plain_encoding(before->target);
    stage->source_width = before->width;
    stage->source_height = before->height;
    stage->width = width;
    stage->height = height;
    stage->y = (gb_axis){.taps = 1, .step = 1};
    return stage;
}

gb_stage *gb_plan_add_sole_operation(gb_plan *plan, const gb_operation *operation, int reach_x, int reach_y) {
    const gb_request *request = &plan->request;
    gb_stage *stage = gb_plan_add_stage(plan, GB_METHOD_OPERATION);
    if (!stage)
        return NULL;
    complete_stage(plan, stage, true, true);
    stage->operation = operation;
    stage->x =
        (gb_axis){NULL, request->width, request->width, 2 * reach_x + 1, -reach_x, 1, .edge = request->edge};
    stage->y = (gb_axis){NULL, request->height,        request->height, 2 * reach_y + 1, -reach_y,
                         1,    .edge = request->edge_y};
    stage->parameters = (gb_parameters){.reach_x = reach_x, .reach_y = reach_y};
    return stage;
}

gb_side *gb_plan_add_side(const gb_plan *plan, gb_stage *stage, int layer, int top) {
    const gb_stage *maker = layer > GB_INPUT_LAYER ? &plan->stages[layer - gb_layer_made_by(0)] : NULL;
    gb_side *side = &stage->sides[stage->side_count++];
    *side = (gb_side){layer,
                      maker ? maker->target : gb_plan_input_encoding(plan),
                      maker ? maker->width : plan->request.width,
                      maker ? maker->height : plan->request.height,
                      {.taps = 1, .origin = -top, .step = 1}};
    return side;
}

bool gb_plan_no_filter(gb_plan *plan) {
    const gb_request *request = &plan->request;
    if (request->input_type != request->output_type || request->input_max != request->output_max ||
        request->dither || request->keeps_working_values || request->is_a_step)
        return gb_plan_add_conversion(plan, gb_plan_input_encoding(plan), gb_plan_output_encoding(plan), 0,
                                      0);
    return gb_plan_add_stage(plan, GB_METHOD_COPY) != NULL;
}

static bool add_curves(gb_plan *plan) {
    plan->decode_curve = gb_srgb_decode_table(plan->request.input_max);
    plan->encode_curve = gb_srgb_encode_table(plan->request.input_max);
    return plan->decode_curve && plan->encode_curve;
}

static gb_plan *new_plan(const gb_request *request) {
    static atomic_uint_fast64_t plans_made;
    gb_plan *plan = malloc(sizeof *plan);
    if (plan)
        *plan = (gb_plan){*request,
                          .step_count = 1,
                          .id = ++plans_made,
                          .references = 1,
                          .stage_room = GB_MAX_FILTER_STAGES,
                          .stages = malloc(GB_MAX_FILTER_STAGES * sizeof(gb_stage))};
    return plan;
}

static gb_plan *finish_plan(gb_plan *plan, bool is_planned, gb_error *error) {
    for (int i = 0; is_planned && plan->joins_stages && i + 1 < plan->stage_count; i++)
        plan->stages[i].is_joined = true;
    if (is_planned && gb_plan_assign_slots(plan))
        return plan;
    if (is_planned || (plan && plan->is_too_long))
        gb_error_set(error, GPUBLUR_ERROR_INVALID, "the filter has too many stages");
    gb_plan_release(plan);
    gb_fail_memory(error);
    return NULL;
}

gb_plan *gb_plan_create(const gb_request *request, gb_planner *planner, gb_error *error) {
    gb_plan *plan = new_plan(request);
    return finish_plan(plan, plan && plan->stages && (!request->linear || add_curves(plan)) && planner(plan),
                       error);
}

gb_plan *gb_plan_create_chain(const gb_request *steps, int count, gb_planner *planner, gb_error *error) {
    if (count == 1)
        return gb_plan_create(steps, planner, error);
    gb_plan *plan = new_plan(steps);
    bool is_planned = plan && (plan->steps = malloc((size_t)count * sizeof *steps));
    if (is_planned) {
        memcpy(plan->steps, steps, (size_t)count * sizeof *steps);
        plan->step_count = count;
    }
    for (int i = 0; is_planned && i < count; i++)
        is_planned = gb_plan_add_part(plan, &steps[i], planner, gb_latest_layer(plan));
    return finish_plan(plan, is_planned, error);
}

bool gb_plan_is_for(const gb_plan *plan, const gb_request *steps, int count) {
    /* NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): -0 against 0 only makes the plan anew */
    return plan && plan->step_count == count &&
           memcmp(count > 1 ? plan->steps : &plan->request, steps, (size_t)count * sizeof *steps) == 0;
}

gb_plan *gb_plan_retain(gb_plan *plan) {
    plan->references++;
    return plan;
}

static void free_stage(gb_stage *stage) {
    free(stage->x.weights);
    free(stage->y.weights);
    free(stage->parameters.table);
    free(stage->user_source);
}

void gb_plan_release(gb_plan *plan) {
    if (!plan || --plan->references > 0)
        return;
    for (int i = 0; i < plan->stage_count; i++)
        if (!plan->stages[i].is_of_a_part)
            free_stage(&plan->stages[i]);
    gb_plan_release(plan->parts);
    gb_plan_release(plan->next_part);
    free(plan->stages);
    free(plan->steps);
    free_stage(&plan->overlay);
    free(plan->decode_curve);
    free(plan->encode_curve);
    free(plan);
}

gb_span gb_stage_reads(const gb_stage *stage, gb_span rows) {
    if (stage->method == GB_METHOD_COPY)
        return rows;
    if (stage->repeats > 0)
        return (gb_span){rows.first / stage->repeats, gb_ceil_div(rows.end, stage->repeats)};
    if (!gb_stage_is_box(stage))
        return gb_axis_reads(&stage->y, rows);
    /* A running sum touches one row beyond its window on either side. */
    return (gb_span){rows.first - stage->box_y.radius - 1, rows.end + stage->box_y.radius + 1};
}

gb_span gb_side_rows(const gb_side *side, gb_span rows) {
    return gb_edge_sources(gb_axis_reads(&side->y, rows), side->height, GB_CLAMP);
}

gb_span gb_stage_source_rows(const gb_stage *stage, gb_span rows) {
    return gb_edge_sources(gb_stage_reads(stage, rows), stage->source_height, gb_stage_edge(stage, true));
}
