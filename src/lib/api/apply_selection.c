/* A filter on part of an image. The image is copied, and each patch is then filtered on whichever backend and
 * mixed in. */
#include <stdlib.h>
#include <string.h>

#include "lib/api/selected.h"
#include "lib/filters/masked.h"
#include "lib/plan/planners.h"
#include "lib/selection/fill.h"
#include "os/hints.h"

static gb_request copy_request(gb_request request) {
    request.kind = GPUBLUR_GAUSSIAN;
    request.radius_x = request.radius_y = 0;
    request.linear = request.weighted = false;
    return request;
}

/* ---- Filtering ---- */

static bool copy_image(const gb_selected *s) {
    const gb_request request = copy_request(s->job->request);
    gb_plan *plan = gb_plan_create(&request, gb_plan_request, &s->context->error);
    gb_dispatcher *dispatcher = &s->context->dispatcher;
    const bool copied =
        plan && gb_dispatcher_begin_job(dispatcher, plan, &s->context->error) &&
        (s->canvas.source.data == s->canvas.target.data ||
         gb_cpu_backend.run(
             dispatcher->cpu,
             &(gb_work){plan, {0, plan->stage_count}, s->canvas.source, .target = s->canvas.target},
             &dispatcher->timing, &s->context->error));
    gb_plan_release(plan);
    return copied;
}

static bool run(const gb_selected *s, gb_request request, gb_window source, gb_window target) {
    return gb_apply_steps(s->context, &request, 1, (gb_work){.source = source, .target = target},
                          s->held + s->memory.size);
}

/* The filter of coverage times colour, over the filter of coverage. */
static bool take_mean(const gb_selected *s, gb_request request) {
    const gb_canvas *canvas = &s->canvas;
    double *share = &s->context->dispatcher.plan_share;
    gb_canvas_load_weighted(canvas);
    *share *= request.channels / (request.channels + 1.0);
    if (!run(s, gb_weighted_colour_request(request), canvas->values, canvas->filtered))
        return false;
    *share /= request.channels;
    if (!run(s, gb_coverage_request(request, &s->job->request), canvas->coverage, canvas->weights))
        return false;
    gb_canvas_normalise(canvas);
    return true;
}

static bool filter_with_surroundings(const gb_selected *s, gb_request request) {
    const gb_canvas *canvas = &s->canvas;
    const gb_window source = {gb_window_row(&canvas->source, canvas->support.rows.first) +
                                  (ptrdiff_t)canvas->support.columns.first * gb_pixel_bytes(&canvas->from),
                              canvas->source.stride, canvas->filtered.rows, 0};
    gb_canvas_load(canvas);
    return run(s, gb_surroundings_request(request), source, canvas->filtered);
}

/* Opaque middle grey, unless a colour is given. */
static void find_colour(float *pixel, const gb_selected *s) {
    const gb_encoding *from = &s->canvas.from;
    for (int c = 0; c < from->channels; c++) {
        const float share = s->job->has_colour ? s->job->colour[c] : c < from->colours ? 0.5F : 1;
        pixel[c] = from->type == GB_F32 ? share : (float)(int)(share * from->max + 0.5F);
    }
    gb_decode_pixel(from, from->channels, pixel);
}

static bool redact(const gb_selected *s) {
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

static bool filter_patch(gb_selected *s, gb_request request) {
    gb_canvas *canvas = &s->canvas;
    s->near = gb_selection_near(&s->selection, canvas->support, s->near_shapes);
    const size_t size = gb_canvas_lay_out(canvas, (gb_arena){0});
    if (!gb_context_allows(s->context, s->held + size) ||
        !gb_buffer_reserve(&s->memory, size, &s->context->error))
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

static bool measure_patch(gb_selected *s, gb_request request) {
    const gb_filter_kind *kind = gb_filter_kind_of(request.kind);
    const size_t fill = kind->plan ? 0 : gb_fill_bytes(request.width, request.height, request.channels);
    s->canvas_bytes = gb_max_size(s->canvas_bytes, gb_canvas_lay_out(&s->canvas, (gb_arena){0}) + fill);
    /* The coverage has no more channels than the colour, and so needs no more. */
    request = kind->is_mean ? gb_weighted_colour_request(request) : gb_surroundings_request(request);
    return !kind->plan || gb_measure_steps(s->context, &request, 1, &s->filter_bytes);
}

/* ---- The patches in turn ---- */

/* Is given the canvas's area and support, and the filter's request for that support. */
typedef bool patch_visitor(gb_selected *s, gb_request request);

static bool visit_patch(gb_selected *s, const gb_patch *patch, patch_visitor *visit) {
    gb_request request = gb_request_for_patch(s, patch);
    if (!gb_request_filters(&request))
        return true;
    s->canvas.area = patch->area;
    const gb_support support = gb_patch_support(patch->area, &request, &s->selection);
    s->canvas.support = support.area;
    request.edge = support.edge_x;
    request.edge_y = support.edge_y;
    request.width = gb_span_size(s->canvas.support.columns);
    request.height = gb_span_size(s->canvas.support.rows);
    request.dither = false;
    return visit(s, request);
}

static bool visit_patches(gb_selected *s, patch_visitor *visit) {
    gb_error *error = &s->context->error;
    bool done = gb_open_selection_of(&s->selection, s->job, error);
    gb_patch *patches = calloc((size_t)s->selection.shape_count + 1, sizeof *patches);
    s->near_shapes = calloc((size_t)s->selection.shape_count + 1, sizeof *s->near_shapes);
    done &= (patches && s->near_shapes) || gb_fail_memory(error);
    const int all = done ? gb_join_crowded_patches(patches, gb_find_patches(patches, &s->selection),
                                                   &s->job->request, &s->selection)
                         : 0,
              count = done ? gb_set_small_patches_aside(s, patches, all) : 0;
    const double share = s->context->dispatcher.plan_share;
    double pixels = 0;
    for (int i = 0; i < count; i++)
        pixels += gb_pixels_in(patches[i].area);
    for (int i = 0; done && i < count; i++) {
        if (visit == filter_patch)
            s->context->dispatcher.plan_share = share * gb_pixels_in(patches[i].area) / pixels;
        done = visit_patch(s, &patches[i], visit);
    }
    done = done && gb_visit_small_patches(s, patches + count, all - count, visit != filter_patch);
    free(patches);
    free(s->near_shapes);
    gb_selection_close(&s->selection);
    return done;
}

bool gb_measure_selection(gpublur_context *context, const gb_job *job, size_t *bytes) {
    gb_selected s = {
        context, job,
        .canvas = {.threads = (int)context->options.threads, .from.channels = job->request.channels}};
    const gb_request copy = copy_request(job->request);
    const bool measured =
        gb_measure_steps(context, &copy, 1, &s.filter_bytes) && visit_patches(&s, measure_patch);
    *bytes = gb_max_size(*bytes, s.canvas_bytes + s.filter_bytes);
    return measured;
}

bool gb_apply_selection(gpublur_context *context, const gb_job *job, gb_window source, gb_window target,
                        size_t held) {
    /* This plan is never run: it holds the curves of the two encodings. */
    gb_plan *curves = gb_plan_create(&job->request, gb_plan_no_filter, &context->error);
    if (!curves)
        return false;
    gb_selected s = {
        context, job, held,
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
                                     (job->selection.mask || job->selection.flags & GPUBLUR_INVERT)}};
    context->memory_bytes = 0;
    const bool done = copy_image(&s) && visit_patches(&s, filter_patch);
    if (done) /* a fill is no work of a backend's, and so has not been counted */
        gb_report_progress(&(gb_job_progress){context->dispatcher.progress.callback,
                                              context->dispatcher.progress.argument, .running = 1},
                           1);
    gb_buffer_free(&s.memory);
    gb_plan_release(curves);
    return done;
}
