/* A filter on part of an image. The image is copied, and each patch is then filtered on whichever backend and
 * mixed in. */
#include <stdlib.h>
#include <string.h>

#include "api/apply.h"
#include "filters/filters.h"
#include "plan/planners.h"
#include "select/canvas.h"
#include "select/fill.h"

typedef struct selected {
    gpublur_context *context;
    const gb_job *job;
    gb_canvas canvas;
    gb_buffer memory;
    gb_selection near; /* the canvas's */
    gpublur_region *near_regions;
} selected;

static bool copy_image(const selected *s) {
    gb_request request = s->job->request;
    request.kind = GPUBLUR_GAUSSIAN;
    request.radius_x = request.radius_y = 0;
    request.linear = request.weighted = false;
    gb_plan *plan = gb_plan_create(&request, gb_plan_request, &s->context->error);
    gb_dispatcher *dispatcher = &s->context->dispatcher;
    const bool copied =
        plan && gb_dispatcher_begin_job(dispatcher, plan, &s->context->error) &&
        gb_cpu_run(
            dispatcher->cpu,
            &(gb_work){plan, {0, plan->stage_count}, s->canvas.source, s->canvas.target, GB_HOST_MEMORY},
            &dispatcher->timing, &s->context->error);
    gb_plan_release(plan);
    return copied;
}

static bool run(const selected *s, const gb_request *request, gb_window source, gb_window target) {
    return gb_apply_request(s->context, request, source, target, GB_HOST_MEMORY, s->memory.size);
}

/* The filter of coverage times colour, over the filter of coverage. Beyond a zero edge lies black, of the
 * coverage at that edge. */
static bool take_mean(const selected *s, gb_request request) {
    const gb_canvas *canvas = &s->canvas;
    request.input_type = request.output_type = GB_F32;
    request.input_max = request.output_max = request.is_repeatable = 1;
    request.linear = request.weighted = request.has_alpha = false;
    gb_canvas_load_weighted(canvas);
    if (!run(s, &request, canvas->values, canvas->filtered))
        return false;
    request.channels = 1;
    request.edge = request.edge == GB_ZERO ? GB_CLAMP : request.edge;
    if (!run(s, &request, canvas->coverage, canvas->weights))
        return false;
    gb_canvas_normalise(canvas);
    return true;
}

static bool filter_with_surroundings(const selected *s, gb_request request) {
    const gb_canvas *canvas = &s->canvas;
    const gb_window source = {gb_window_row(&canvas->source, canvas->support.rows.first) +
                                  (ptrdiff_t)canvas->support.columns.first * gb_pixel_bytes(&canvas->from),
                              canvas->source.stride, canvas->filtered.rows};
    request.output_type = GB_F32;
    request.output_max = request.keeps_working_values = 1;
    gb_canvas_load(canvas);
    return run(s, &request, source, canvas->filtered);
}

/* Opaque middle grey, unless a colour is given. */
static void find_colour(float *pixel, const selected *s) {
    const gb_encoding *from = &s->canvas.from;
    for (int c = 0; c < from->channels; c++) {
        const float share = s->job->has_colour ? s->job->colour[c] : c < from->colours ? 0.5F : 1;
        pixel[c] = from->type == GB_F32 ? share : (float)(int)(share * from->max + 0.5F);
    }
    gb_decode_pixel(from, from->channels, pixel);
}

static bool redact(const selected *s) {
    const gb_canvas *canvas = &s->canvas;
    const gb_fill_level level = {canvas->filtered, canvas->weights, gb_span_size(canvas->support.columns),
                                 canvas->from.channels};
    float colour[GB_MAX_CHANNELS];
    find_colour(colour, s);
    gb_canvas_load(canvas);
    if (!s->job->has_colour) {
        gb_canvas_find_known(canvas);
        return gb_fill_holes(&level, colour, &s->context->error);
    }
    for (int y = 0; y < level.values.rows.end; y++)
        for (int i = 0; i < level.width * level.channels; i++)
            ((float *)gb_window_row(&level.values, y))[i] = colour[i % level.channels];
    return true;
}

static bool filter_patch(selected *s, const gb_patch *patch) {
    gb_canvas *canvas = &s->canvas;
    gb_request request = s->job->request;
    gb_request_scale(&request, patch->scale);
    if (!gb_request_filters(&request))
        return true;
    canvas->area = patch->area;
    canvas->support = gb_patch_support(patch->area, &request, &s->job->selection);
    s->near = gb_selection_near(&s->job->selection, canvas->support, s->near_regions);
    request.width = gb_span_size(canvas->support.columns);
    request.height = gb_span_size(canvas->support.rows);
    request.dither = false;
    const size_t size = gb_canvas_lay_out(canvas, (gb_arena){0});
    if (!gb_context_allows(s->context, size) || !gb_buffer_reserve(&s->memory, size, &s->context->error))
        return false;
    gb_prefer_large_pages(s->memory.data, size);
    gb_canvas_lay_out(canvas, (gb_arena){s->memory.data, 0});
    const gb_filter_kind *kind = gb_filter_kind_of(request.kind);
    if (!(kind->is_mean ? take_mean(s, request)
          : kind->plan  ? filter_with_surroundings(s, request)
                        : redact(s)))
        return false;
    gb_canvas_store(canvas);
    return true;
}

static bool filter_patches(selected *s) {
    const gb_selection *selection = &s->job->selection;
    gb_patch *patches = calloc((size_t)selection->region_count + 1, sizeof *patches);
    s->near_regions = calloc((size_t)selection->region_count + 1, sizeof *s->near_regions);
    bool done = (patches && s->near_regions) || gb_fail_memory(&s->context->error);
    for (int i = 0, count = done ? gb_find_patches(patches, selection) : 0; done && i < count; i++)
        done = filter_patch(s, &patches[i]);
    free(patches);
    free(s->near_regions);
    return done;
}

bool gb_apply_selection(gpublur_context *context, const gb_job *job, gb_window source, gb_window target) {
    /* This plan is never run: it holds the curves of the two encodings. */
    gb_plan *curves = gb_plan_create(&job->request, gb_plan_no_filter, &context->error);
    if (!curves)
        return false;
    selected s = {context, job,
                  .canvas = {.cpu = context->dispatcher.cpu,
                             .threads = (int)context->options.threads,
                             .selection = &s.near,
                             .source = source,
                             .target = target,
                             .from = gb_plan_input_encoding(curves),
                             .to = gb_plan_output_encoding(curves),
                             .dithers = job->request.dither,
                             /* There, a mix would let some of the secret through. */
                             .all_or_nothing = job->request.kind == GPUBLUR_REDACT &&
                                               gb_selection_is_everywhere(&job->selection)}};
    context->memory_bytes = 0;
    const bool done = copy_image(&s) && filter_patches(&s);
    gb_buffer_free(&s.memory);
    gb_plan_release(curves);
    return done;
}
