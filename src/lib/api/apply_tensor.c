/* The call on tensors. One is cut into batches of up to four channels. A GPU takes each whole; on the host,
 * one image follows another. */
#include <string.h>

#include "base/buffer.h"
#include "lib/api/apply.h"
#include "lib/api/validate_tensor.h"
#include "lib/backends/cpu/relayout.h"
#include "lib/filters/filters.h"

/* Gives a chain's step the channels of the batch, and the radii of one of its images. */
static gb_request request_for(const gb_batch *batch, int step, int image) {
    const gb_job *job = &batch->chain->steps[step];
    gb_request request = job->request;
    request.channels = batch->source.channels;
    if (!request.helper && (batch->radii_x || batch->radii_y))
        gb_set_radii(&request, gb_batch_radius_x(batch, image), gb_batch_radius_y(batch, image),
                     job->has_selection);
    return request;
}

/* ---- In device memory ---- */

static gb_plan *plan_for(const gb_batch *batch, int image) {
    gb_request steps[GB_MAX_JOBS];
    for (int i = 0; i < batch->chain->count; i++)
        steps[i] = request_for(batch, i, image);
    return gb_context_plan(batch->owner, steps, batch->chain->count);
}

/* ---- On the host ---- */

/* The view itself if plans can use it, and otherwise room for a copy. */
static gb_window window_for(const gb_view *view, gb_arena *arena) {
    if (gb_view_is_window(view))
        return gb_window_of_view(view);
    const size_t stride =
        gb_align((size_t)view->width * (size_t)view->channels << gb_planned_type(view->type));
    return (gb_window){
        gb_arena_take(arena, stride * (size_t)view->height), (gb_int64)stride, {0, view->height}, 0};
}

static bool filter_image(gpublur_context *context, const gb_batch *batch, int image, size_t held) {
    const gb_view source = gb_view_part(batch->source, image, 1),
                  target = gb_view_part(batch->target, image, 1);
    gb_arena arena = {context->copies.data, 0};
    const gb_window from = window_for(&source, &arena), to = window_for(&target, &arena);
    gb_chain chain;
    memcpy(&chain, batch->chain, offsetof(gb_chain, steps) + (size_t)batch->chain->count * sizeof(gb_job));
    for (int i = 0; i < chain.count; i++)
        chain.steps[i].request = request_for(batch, i, image);
    if (!gb_view_is_window(&source))
        gb_cpu_relayout(context->dispatcher.cpu, gb_view_of_window(&from, source), source);
    if (!gb_apply_chain(context, &chain, from, to, held))
        return false;
    if (!gb_view_is_window(&target))
        gb_cpu_relayout(context->dispatcher.cpu, target, gb_view_of_window(&to, target));
    return true;
}

static bool filter_on_host(gpublur_context *context, const gb_tensor_job *job, const gb_batch *batch) {
    gb_arena arena = {0};
    window_for(&batch->source, &arena);
    window_for(&batch->target, &arena);
    bool done = gb_context_allows(context, arena.used) &&
                gb_buffer_reserve(&context->copies, arena.used, &context->error);
    for (int image = 0; done && image < batch->source.count; image++) {
        context->dispatcher.plan_share =
            (double)batch->source.channels / job->input.channels / job->input.count;
        done = filter_image(context, batch, image, arena.used);
    }
    return done;
}

/* ---- Cutting a tensor up ---- */

static gb_view view_of(const gpublur_tensor *t) {
    return (gb_view){t->data,       t->image_step, t->row_step,    t->pixel_step,    t->channel_step,
                     (int)t->count, (int)t->width, (int)t->height, (int)t->channels, t->type};
}

static gb_view one_channel(gb_view view, int channel) {
    view.data += channel * view.channel_step;
    view.channels = 1;
    view.channel_step = gb_view_sample_bytes(view.type);
    return view;
}

static bool planes_are_evenly_spaced(const gb_view *view) {
    return view->count == 1 || view->image_step == view->channel_step * view->channels;
}

static gb_view all_planes(gb_view view) {
    view.image_step = view.channel_step;
    view.count *= view.channels;
    return one_channel(view, 0);
}

static bool filter_views(gpublur_context *context, const gb_tensor_job *job, gb_view source, gb_view target) {
    gb_batch batch = {source,
                      target,
                      job->chain.steps[0].request,
                      job->chain.count > 1,
                      job->chain.maps,
                      job->batch.radii,
                      job->batch.radii_y,
                      .planes = source.count / (int)job->input.count,
                      .stream = job->batch.cuda_stream,
                      .waits = !(job->batch.flags & GPUBLUR_NO_WAIT),
                      .plan = plan_for,
                      .owner = context,
                      .chain = &job->chain};
    batch.request.channels = source.channels;
    return job->input.memory == GPUBLUR_MEMORY_CUDA
               ? gb_dispatch_batch(&context->dispatcher, &batch, &context->error)
               : filter_on_host(context, job, &batch);
}

static bool filter_tensor(gpublur_context *context, const gb_tensor_job *job) {
    const gb_view source = view_of(&job->input), target = view_of(&job->output);
    const bool interleaved =
        source.channels <= GB_MAX_CHANNELS && source.channel_step == gb_view_sample_bytes(source.type);
    if (interleaved || job->keeps_channels_together)
        return filter_views(context, job, source, target);
    if (planes_are_evenly_spaced(&source) && planes_are_evenly_spaced(&target))
        return filter_views(context, job, all_planes(source), all_planes(target));
    for (int c = 0; c < source.channels; c++)
        if (!filter_views(context, job, one_channel(source, c), one_channel(target, c)))
            return false;
    return true;
}

gpublur_status gpublur_apply_tensor(gpublur_context *context, const gpublur_filter *filter,
                                    const gpublur_tensor *input, const gpublur_tensor *output,
                                    const gpublur_batch *batch) {
    if (!context)
        return GPUBLUR_ERROR_INVALID;
    gb_context_enter(context);
    gb_tensor_job job;
    if (gb_read_tensor_job(&job, filter, input, output, batch, &context->error)) {
        gb_dispatcher_clear_account(&context->dispatcher);
        filter_tensor(context, &job);
    }
    return context->error.status;
}
