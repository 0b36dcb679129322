/* The whole-image call. */
#include "api/context.h"
#include "api/validate.h"

static bool fits_in_memory(gpublur_context *context, const gb_work *work) {
    const bool may_use_cpu =
        work->place != GB_DEVICE_MEMORY && context->options.backend != GPUBLUR_BACKEND_CUDA;
    return gb_context_allows(context, may_use_cpu ? gb_cpu_scratch_bytes(context->dispatcher.cpu, work) : 0);
}

gpublur_status gpublur_apply(gpublur_context *context, const gpublur_filter *filter,
                             const gpublur_image *input, const gpublur_image *output) {
    if (!context)
        return GPUBLUR_ERROR_INVALID;
    gb_error *error = &context->error;
    gb_error_clear(error);
    gb_job job;
    gb_work work;
    if (!gb_read_job(&job, filter, input, output, error) ||
        !gb_read_pixels(&work.source, &work.target, &job, error))
        return error->status;
    gb_plan *plan = gb_context_plan(context, &job.request);
    if (!plan)
        return error->status;
    work.plan = plan;
    work.stages = (gb_span){0, plan->stage_count};
    work.place = job.input.memory == GPUBLUR_MEMORY_CUDA ? GB_DEVICE_MEMORY : GB_HOST_MEMORY;
    if (fits_in_memory(context, &work) && gb_dispatcher_begin_job(&context->dispatcher, plan, error))
        gb_dispatch(&context->dispatcher, &work, error);
    gb_plan_release(plan);
    return error->status;
}
