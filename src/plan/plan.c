#include "plan/plan.h"

#include <math.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "plan/filters.h"
#include "plan/srgb.h"
#include "plan/weights.h"

static bool (*const PLANNERS[])(gb_plan *) = {
    [GPUBLUR_GAUSSIAN] = gb_plan_gaussian,
    [GPUBLUR_BOX] = gb_plan_box,
};

gb_stage *gb_plan_add_stage(gb_plan *plan, gb_method method) {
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

/* Each addition is off by up to 2^-24 of the sum, at random: this is 14 standard deviations of their total.
 */
static float snap_for(const gb_axis *axis) {
    return axis->taps > 1 ? 0x1p-21F * sqrtf((float)axis->taps) * largest_gain(axis) : 0;
}

static void complete_stage(const gb_plan *plan, gb_stage *stage, bool first, bool last) {
    const gb_request *request = &plan->request;
    set_sizes(stage, request);
    stage->careful = request->input_type == GB_F32 || request->output_type == GB_F32;
    if (request->output_type == GB_F32) {
        stage->x.snap = snap_for(&stage->x);
        stage->y.snap = snap_for(&stage->y);
    }
    stage->source = stage->target = gb_working_encoding(request->channels);
    if (first)
        stage->source = image_encoding(request, request->input_type, request->input_max, plan->decode_curve);
    if (last)
        stage->target =
            image_encoding(request, request->output_type, request->output_max, plan->encode_curve);
    if (stage->method == GB_METHOD_BYTE_BOX)
        stage->target.scale = (float)(1.0 / gb_box_area(stage));
    if (stage->overlay)
        stage->source.weighted = stage->target.weighted = false;
    stage->target.overlay = stage == &plan->overlay;
}

static bool plan_conversion(gb_plan *plan) {
    const gb_request *request = &plan->request;
    if (request->input_type == request->output_type && request->input_max == request->output_max &&
        !request->dither) {
        gb_plan_add_stage(plan, GB_METHOD_COPY);
        return true;
    }
    gb_stage *stage = gb_plan_add_stage(plan, GB_METHOD_FLOAT);
    return gb_axis_identity(&stage->x, request->width) && gb_axis_identity(&stage->y, request->height);
}

static bool add_curves(gb_plan *plan) {
    plan->decode_curve = gb_srgb_decode_table(plan->request.input_max);
    plan->encode_curve = gb_srgb_encode_table(plan->request.input_max);
    return plan->decode_curve && plan->encode_curve;
}

static void add_dither(gb_plan *plan) {
    const gb_encoding fine = plan->stages[plan->stage_count - 1].target;
    gb_stage *stage = gb_plan_add_stage(plan, GB_METHOD_DITHER);
    set_sizes(stage, &plan->request);
    stage->source = (gb_encoding){.type = GB_U16, .channels = fine.channels};
    stage->target = (gb_encoding){.type = GB_U8, .channels = fine.channels, .weighted = fine.weighted};
}

static bool build(gb_plan *plan) {
    const gb_request *request = &plan->request;
    const bool filters = request->radius_x > 0 || request->radius_y > 0;
    if ((request->linear && !add_curves(plan)) ||
        !(filters ? PLANNERS[request->kind] : plan_conversion)(plan))
        return false;
    for (int i = 0; i < plan->stage_count; i++)
        complete_stage(plan, &plan->stages[i], i == 0, i == plan->stage_count - 1);
    if (plan->stages[0].overlay)
        complete_stage(plan, &plan->overlay, true, true);
    if (request->dither)
        add_dither(plan);
    return true;
}

gb_plan *gb_plan_create(const gb_request *request, gb_error *error) {
    static atomic_uint_fast64_t plans_made;
    gb_plan *plan = calloc(1, sizeof *plan);
    if (plan) {
        plan->request = *request;
        plan->id = ++plans_made;
        plan->references = 1;
        if (build(plan))
            return plan;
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
    if (stage->method == GB_METHOD_COPY || stage->method == GB_METHOD_DITHER)
        return rows;
    if (!gb_stage_is_box(stage))
        return gb_axis_reads(&stage->y, rows);
    /* A running sum touches one row beyond its window on either side. */
    return (gb_span){rows.first - stage->box_y.radius - 1, rows.end + stage->box_y.radius + 1};
}

gb_span gb_stage_source_rows(const gb_stage *stage, gb_span rows) {
    return gb_edge_sources(gb_stage_reads(stage, rows), stage->source_height, gb_stage_edge(stage, true));
}
