/* The whole-image call. */
#include "lib/api/apply.h"

#include "base/buffer.h"
#include "lib/filters/filters.h"

static size_t scratch_bytes(const gpublur_context *context, const gb_plan *plan) {
    const gb_work work = {plan, {0, plan->stage_count}, .target.rows = {0, plan->request.height}};
    return gb_dispatcher_needs_gpu(&context->dispatcher)
               ? 0
               : gb_cpu_scratch_bytes(context->dispatcher.cpu, &work);
}

bool gb_measure_request(gpublur_context *context, const gb_request *request, size_t *bytes) {
    gb_plan *plan = gb_context_plan(context, request);
    if (!plan)
        return false;
    *bytes = gb_max_size(*bytes, scratch_bytes(context, plan));
    gb_plan_release(plan);
    return true;
}

bool gb_apply_request(gpublur_context *context, const gb_request *request, gb_window source, gb_window target,
                      gb_place place, size_t held) {
    gb_plan *plan = gb_context_plan(context, request);
    if (!plan)
        return false;
    const gb_work work = {plan, {0, plan->stage_count}, source, target, .place = place};
    const bool done =
        gb_context_allows(context, held + (place == GB_DEVICE_MEMORY ? 0 : scratch_bytes(context, plan))) &&
        gb_dispatcher_begin_job(&context->dispatcher, plan, &context->error) &&
        gb_dispatch(&context->dispatcher, work, &context->error);
    gb_plan_release(plan);
    return done;
}

gpublur_status gpublur_apply(gpublur_context *context, const gpublur_filter *filter,
                             const gpublur_image *input, const gpublur_image *output) {
    if (!context)
        return GPUBLUR_ERROR_INVALID;
    gb_error *error = &context->error;
    gb_context_enter(context);
    gb_job job;
    gb_window source, target;
    if (!gb_read_job(&job, filter, input, output, error) || !gb_read_pixels(&source, &target, &job, error))
        return error->status;
    gb_dispatcher_clear_account(&context->dispatcher);
    if (job.has_selection)
        gb_apply_selection(context, &job, source, target);
    else
        gb_apply_request(context, &job.request, source, target,
                         job.input.memory == GPUBLUR_MEMORY_CUDA ? GB_DEVICE_MEMORY : GB_HOST_MEMORY, 0);
    return error->status;
}

gpublur_status gpublur_memory_needed(gpublur_context *context, const gpublur_filter *filter,
                                     const gpublur_image *input, const gpublur_image *output,
                                     uint64_t *bytes) {
    if (!context || !bytes)
        return GPUBLUR_ERROR_INVALID;
    gb_context_enter(context);
    gb_job job;
    size_t needed = 0;
    if (gb_read_job(&job, filter, input, output, &context->error) &&
        job.input.memory == GPUBLUR_MEMORY_HOST) {
        if (job.has_selection)
            gb_measure_selection(context, &job, &needed);
        else
            gb_measure_request(context, &job.request, &needed);
    }
    *bytes = needed;
    return context->error.status;
}

gpublur_status gpublur_reach(gpublur_context *context, const gpublur_filter *filter, uint32_t *pixels) {
    if (!context || !pixels)
        return GPUBLUR_ERROR_INVALID;
    gb_context_enter(context);
    gpublur_filter own;
    if (!gb_read_filter(&own, filter, &context->error))
        return context->error.status;
    if (own.selection || own.kind == GPUBLUR_PIXELATE || own.kind == GPUBLUR_KERNEL)
        gb_error_set(&context->error, GPUBLUR_ERROR_INVALID,
                     "this filter depends on where a tile lies, so it has no reach");
    else
        *pixels = (uint32_t)gb_filter_reach(own.kind, own.radius > own.radius_y ? own.radius : own.radius_y,
                                            (int)own.passes);
    return context->error.status;
}
