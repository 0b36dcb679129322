/* The whole-image call. */
#include "api/apply.h"

bool gb_apply_request(gpublur_context *context, const gb_request *request, gb_window source, gb_window target,
                      gb_place place, size_t held) {
    gb_plan *plan = gb_context_plan(context, request);
    if (!plan)
        return false;
    const gb_work work = {plan, {0, plan->stage_count}, source, target, place};
    const bool may_use_cpu = place != GB_DEVICE_MEMORY && context->options.backend != GPUBLUR_BACKEND_CUDA;
    const bool done =
        gb_context_allows(context,
                          held + (may_use_cpu ? gb_cpu_scratch_bytes(context->dispatcher.cpu, &work) : 0)) &&
        gb_dispatcher_begin_job(&context->dispatcher, plan, &context->error) &&
        gb_dispatch(&context->dispatcher, &work, &context->error);
    gb_plan_release(plan);
    return done;
}

gpublur_status gpublur_apply(gpublur_context *context, const gpublur_filter *filter,
                             const gpublur_image *input, const gpublur_image *output) {
    if (!context)
        return GPUBLUR_ERROR_INVALID;
    gb_error *error = &context->error;
    gb_error_clear(error);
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
