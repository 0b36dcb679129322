/* The whole-image call. */
#include "lib/api/apply.h"

#include "base/buffer.h"
#include "lib/api/pipeline.h"
#include "lib/filters/filters.h"

/* ---- Steps without a selection, which share one plan ---- */

/* Between the parts of a plan lie large images of floats, of which the CPU is better off with a few rows. */
static bool suits_pipeline(const gpublur_context *context, const gb_plan *plan) {
    return plan->parts && !gb_dispatcher_needs_gpu(&context->dispatcher);
}

static size_t scratch_bytes(const gpublur_context *context, const gb_plan *plan) {
    const gb_work work = gb_whole_work(plan);
    return gb_dispatcher_needs_gpu(&context->dispatcher)
               ? 0
               : gb_cpu_scratch_bytes(context->dispatcher.cpu, &work);
}

bool gb_measure_steps(gpublur_context *context, const gb_request *steps, int count, size_t *bytes) {
    gb_plan *plan = gb_context_plan(context, steps, count);
    gb_pipeline *pipeline =
        plan && suits_pipeline(context, plan) ? gb_pipeline_create(context, plan, true) : NULL;
    const bool measured = plan && (pipeline || !suits_pipeline(context, plan));
    if (measured)
        *bytes = gb_max_size(*bytes, pipeline ? gb_pipeline_bytes(pipeline) : scratch_bytes(context, plan));
    gb_pipeline_destroy(pipeline);
    gb_plan_release(plan);
    return measured;
}

static bool run_in_pipeline(gpublur_context *context, gb_plan *plan, const gb_work *work, size_t held) {
    gb_pipeline *pipeline = gb_pipeline_create(context, plan, true);
    const bool done = pipeline && gb_context_allows(context, held + gb_pipeline_bytes(pipeline)) &&
                      gb_pipeline_start(pipeline, work->layers, &work->source) &&
                      gb_pipeline_pull(pipeline, &work->target) == work->target.rows.end &&
                      !context->error.status;
    gb_pipeline_destroy(pipeline);
    return done;
}

bool gb_apply_steps(gpublur_context *context, const gb_request *steps, int count, gb_work work, size_t held) {
    gb_plan *plan = gb_context_plan(context, steps, count);
    if (!plan)
        return false;
    work.plan = plan;
    work.stages = (gb_span){0, plan->stage_count};
    const bool on_device = work.place == GB_DEVICE_MEMORY;
    const bool done =
        !on_device && suits_pipeline(context, plan)
            ? run_in_pipeline(context, plan, &work, held)
            : gb_context_allows(context, held + (on_device ? 0 : scratch_bytes(context, plan))) &&
                  gb_dispatcher_begin_job(&context->dispatcher, plan, &context->error) &&
                  gb_dispatch(&context->dispatcher, work, &context->error);
    gb_plan_release(plan);
    return done;
}

/* A GPU takes the picture in bands, so its output cannot be its input. */
static bool mixes_on_gpu(const gpublur_context *context, const gb_job *job, const gb_work *work) {
    return work->place == GB_DEVICE_MEMORY ||
           (gb_dispatcher_needs_gpu(&context->dispatcher) && gb_mask_suits_gpu(job) &&
            work->source.data != work->target.data);
}

static gb_window window_of_mask(const gpublur_image *mask) {
    return (gb_window){mask->pixels, (gb_int64)mask->stride, {0, (int)mask->height}, 0};
}

static bool apply_selected(gpublur_context *context, const gb_job *job, gb_work work, size_t held) {
    if (!mixes_on_gpu(context, job, &work))
        return gb_apply_selection(context, job, work.source, work.target, held);
    const gpublur_image *mask = &job->mask;
    const gb_window maps[GB_INPUT_LAYER] = {window_of_mask(mask)};
    gb_request request = job->request;
    gb_set_radii(&request, request.radius_x, request.radius_y, false);
    request.map = (gb_map){(int)mask->width, (int)mask->height, mask->type, (int)mask->max_value, 0};
    request.has_mask = true;
    request.inverts_mask = (job->selection.flags & GPUBLUR_INVERT) != 0;
    work.layers = maps;
    return gb_apply_steps(context, &request, 1, work, held);
}

/* ---- A chain. A step with a selection needs the whole of its input, so the chain is cut on both sides of
 * it. ---- */

typedef struct segment {
    const gb_job *first;
    gb_request requests[GB_MAX_JOBS];
    int count;
    bool is_last;
    gb_window made; /* without its data; nothing for the last */
} segment;

static void find_segment(segment *s, const gb_chain *chain, int first) {
    s->first = &chain->steps[first];
    s->count = 0;
    do {
        s->requests[s->count] = s->first[s->count].request;
        s->is_last = first + ++s->count == chain->count;
    } while (!s->is_last && !s->first->has_selection && !s->first[s->count].has_selection);
    const gb_request *last = &s->requests[s->count - 1];
    s->made = (gb_window){.stride = (gb_int64)sizeof(float) * gb_output_width(last) * last->channels,
                          .rows = {0, s->is_last ? 0 : gb_output_height(last)}};
}

static size_t bytes_of(const gb_window *window) {
    return (size_t)window->stride * (size_t)window->rows.end;
}

bool gb_apply_chain(gpublur_context *context, const gb_chain *chain, gb_window source, gb_window target,
                    size_t held) {
    const gb_place place = chain->input.memory == GPUBLUR_MEMORY_CUDA ? GB_DEVICE_MEMORY : GB_HOST_MEMORY;
    const double share = context->dispatcher.plan_share;
    gb_buffer before = {0};
    segment s;
    bool done = true;
    for (int first = 0; done && first < chain->count; first += s.count) {
        gb_buffer after = {0};
        find_segment(&s, chain, first);
        const size_t all_held = held + before.size + bytes_of(&s.made);
        done = s.is_last || (gb_context_allows(context, all_held) &&
                             gb_buffer_reserve(&after, bytes_of(&s.made), &context->error));
        s.made.data = after.data;
        const gb_work work = {
            .source = source, .target = s.is_last ? target : s.made, .place = place, .layers = chain->maps};
        context->dispatcher.plan_share = share * s.count / chain->count;
        done =
            done && (s.first->has_selection ? apply_selected(context, s.first, work, all_held)
                                            : gb_apply_steps(context, s.requests, s.count, work, all_held));
        gb_buffer_free(&before);
        before = after;
        source = s.made;
    }
    gb_buffer_free(&before);
    return done;
}

static bool measure_chain(gpublur_context *context, const gb_chain *chain, size_t *most) {
    segment s;
    size_t before = 0;
    for (int first = 0; first < chain->count; first += s.count) {
        size_t own = 0;
        find_segment(&s, chain, first);
        if (!(s.first->has_selection ? gb_measure_selection(context, s.first, &own)
                                     : gb_measure_steps(context, s.requests, s.count, &own)))
            return false;
        *most = gb_max_size(*most, before + own + gb_align(bytes_of(&s.made)));
        before = gb_align(bytes_of(&s.made));
    }
    return true;
}

/* ---- The public functions ---- */

static bool may_work_in_place(const gb_chain *chain) {
    const gb_job *job = chain->steps;
    return chain->count == 1 && job->has_selection && chain->input.memory == GPUBLUR_MEMORY_HOST &&
           gb_can_select_in_place(job->request.kind, job->selection.feather);
}

static bool check_maps_apart(const gb_chain *chain, const gb_window *target, gb_error *error) {
    const size_t row_bytes = (size_t)chain->output.width * chain->output.channels << chain->output.type;
    for (const gb_job *job = chain->steps; job < chain->steps + chain->count; job++) {
        const gb_map *map = &job->request.map;
        const gb_window mask = window_of_mask(&job->mask);
        if ((mask.data &&
             gb_windows_overlap(&mask, (size_t)job->mask.width << job->mask.type, target, row_bytes)) ||
            (map->width && gb_windows_overlap(&chain->maps[map->layer], (size_t)map->width << map->type,
                                              target, row_bytes)))
            return gb_fail(error, GPUBLUR_ERROR_INVALID, "the output overlaps a mask or a radius map");
    }
    return true;
}

gpublur_status gpublur_apply(gpublur_context *context, const gpublur_filter *filter,
                             const gpublur_image *input, const gpublur_image *output) {
    if (!context)
        return GPUBLUR_ERROR_INVALID;
    gb_error *error = &context->error;
    gb_context_enter(context);
    gb_chain chain;
    gb_window source, target;
    if (!gb_read_chain(&chain, filter, input, output, error) ||
        !gb_read_pixels(&source, &target, &chain.input, &chain.output, may_work_in_place(&chain), error) ||
        !check_maps_apart(&chain, &target, error))
        return error->status;
    gb_dispatcher_clear_account(&context->dispatcher);
    gb_apply_chain(context, &chain, source, target, 0);
    return error->status;
}

gpublur_status gpublur_memory_needed(gpublur_context *context, const gpublur_filter *filter,
                                     const gpublur_image *input, const gpublur_image *output,
                                     uint64_t *bytes) {
    if (!context || !bytes)
        return GPUBLUR_ERROR_INVALID;
    gb_context_enter(context);
    gb_chain chain;
    size_t needed = 0;
    if (gb_read_chain(&chain, filter, input, output, &context->error) &&
        chain.input.memory == GPUBLUR_MEMORY_HOST)
        measure_chain(context, &chain, &needed);
    *bytes = needed;
    return context->error.status;
}

static bool has_reach(const gpublur_filter *filter) {
    return !filter->selection && !filter->radius_map &&
           !(filter->flags & (GPUBLUR_RELATIVE_RADIUS | GPUBLUR_EXPAND)) &&
           filter->kind != GPUBLUR_PIXELATE && filter->kind != GPUBLUR_KERNEL &&
           !(gb_filter_kind_of(filter->kind)->takes & GB_TAKES_SIZE);
}

gpublur_status gpublur_reach(gpublur_context *context, const gpublur_filter *filter, uint32_t *pixels) {
    if (!context || !pixels)
        return GPUBLUR_ERROR_INVALID;
    gb_context_enter(context);
    gpublur_filter own = {.next = filter};
    int reach = 0;
    for (int index = 0; (index == 0 || own.next) && gb_read_step(&own, own.next, index, &context->error);
         index++) {
        const gb_request request = gb_request_of_filter(&own);
        reach += gb_max(gb_request_reach(&request, false), gb_request_reach(&request, true));
        if (!has_reach(&own))
            gb_error_set(&context->error, GPUBLUR_ERROR_INVALID,
                         "this filter depends on where a tile lies, so it has no reach");
    }
    *pixels = context->error.status ? *pixels : (uint32_t)reach;
    return context->error.status;
}
