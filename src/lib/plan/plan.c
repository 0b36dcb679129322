#include "lib/plan/plan.h"

#include <math.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "lib/plan/planners.h"
#include "lib/plan/srgb.h"
#include "lib/plan/weights.h"

gb_stage *gb_plan_add_stage(gb_plan *plan, gb_method method) {
    plan->is_too_long |= plan->stage_count == GB_MAX_STAGES;
    if (plan->is_too_long)
        return NULL;
    gb_stage *stage = &plan->stages[plan->stage_count++];
    stage->method = method;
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
    stage->handles_non_finite = request->input_type == GB_F32 || request->output_type == GB_F32;
    if (request->output_type == GB_F32) {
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
        !extend_axis(&stage->y, before ? before->height : request->height, border_y, request->edge))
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
    complete_stages(plan, plan->stage_count, false);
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

bool gb_plan_no_filter(gb_plan *plan) {
    const gb_request *request = &plan->request;
    if (request->input_type != request->output_type || request->input_max != request->output_max ||
        request->dither || request->keeps_working_values)
        return gb_plan_add_conversion(plan, gb_plan_input_encoding(plan), gb_plan_output_encoding(plan), 0,
                                      0);
    return gb_plan_add_stage(plan, GB_METHOD_COPY) != NULL;
}

static bool add_curves(gb_plan *plan) {
    plan->decode_curve = gb_srgb_decode_table(plan->request.input_max);
    plan->encode_curve = gb_srgb_encode_table(plan->request.input_max);
    return plan->decode_curve && plan->encode_curve;
}

gb_plan *gb_plan_create(const gb_request *request, gb_planner *planner, gb_error *error) {
    static atomic_uint_fast64_t plans_made;
    gb_plan *plan = calloc(1, sizeof *plan);
    if (plan) {
        plan->request = *request;
        plan->id = ++plans_made;
        plan->references = 1;
        if ((!request->linear || add_curves(plan)) && planner(plan))
            return plan;
        if (plan->is_too_long)
            gb_error_set(error, GPUBLUR_ERROR_INVALID, "the filter has more than %d stages", GB_MAX_STAGES);
    }
    gb_plan_release(plan);
    gb_fail_memory(error);
    return NULL;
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
        free_stage(&plan->stages[i]);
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

gb_span gb_stage_source_rows(const gb_stage *stage, gb_span rows) {
    return gb_edge_sources(gb_stage_reads(stage, rows), stage->source_height, gb_stage_edge(stage, true));
}
