/* The images of a batch that need plans. Those in a row that have the same radii share their launches. */
#include "lib/backends/cuda/batch.h"

#include "lib/backends/cuda/kernels.h"

/* Bounds the scratch memory, which is a few floats for each sample. */
static const double MOST_SAMPLES_AT_ONCE = 1 << 25;

static bool relayout(gb_device *device, gb_view to, gb_view from) {
    cu_function function = gb_device_kernel(device, "relayout");
    return function &&
           gb_device_launch(device, function, gb_ceil_div(to.width, GB_OPERATION_THREADS) * to.height,
                            GB_OPERATION_THREADS, 0, device->stream, &(gb_view_args){from, to});
}

/* The view itself if plans can use it, and otherwise room for a copy. */
static bool find_window(gb_device *device, const gb_view *view, gb_device_buffer *buffer, gb_window *window) {
    *window = gb_window_of_view(view);
    return gb_view_is_window(view) ||
           gb_gpu_reserve_rows(&device->gpu, buffer,
                               (size_t)view->width * (size_t)view->channels << gb_planned_type(view->type),
                               window->rows, window);
}

static bool queue_plan(const gb_batch_job *job, const gb_plan *plan, gb_view source, gb_view target) {
    gb_device *device = job->device;
    if (gb_plan_only_copies(plan))
        return relayout(device, target, source);
    gb_workspace workspace = {.disable = job->disable};
    gb_device_buffer copies[2] = {{0}};
    gb_work work = {plan, {0, plan->stage_count}, .place = GB_DEVICE_MEMORY, .layers = job->batch->maps};
    const bool queued =
        find_window(device, &source, &copies[0], &work.source) &&
        find_window(device, &target, &copies[1], &work.target) &&
        gb_program_prepare(job->program, &device->gpu, &workspace, &work, false) &&
        (!copies[0].data || relayout(device, gb_view_of_window(&work.source, source), source)) &&
        gb_program_queue_main(job->program, &device->gpu) &&
        gb_program_queue_overlay(job->program, &device->gpu) &&
        (!copies[1].data || relayout(device, target, gb_view_of_window(&work.target, target)));
    gb_workspace_free(&workspace, &device->gpu);
    gb_gpu_free(&device->gpu, &copies[0]);
    gb_gpu_free(&device->gpu, &copies[1]);
    return queued;
}

/* Under a watchdog, slow launches are cut up by tiles, which bounds their time only for one image. */
static int count_alike(const gb_batch_job *job, int first) {
    const gb_batch *batch = job->batch;
    const double fit = MOST_SAMPLES_AT_ONCE / gb_max(batch->source.width, batch->target.width) /
                       gb_max(batch->source.height, batch->target.height) / batch->source.channels;
    const bool may_be_slow =
        job->device->gpu.has_watchdog &&
        (batch->is_chain || (batch->request.kind != GPUBLUR_GAUSSIAN && batch->request.kind != GPUBLUR_BOX));
    const int most = may_be_slow ? 1 : gb_min(gb_min((int)fit, GB_MAX_IMAGES), batch->source.count - first);
    int count = 1;
    while (count < most && gb_batch_radius_x(batch, first + count) == gb_batch_radius_x(batch, first) &&
           gb_batch_radius_y(batch, first + count) == gb_batch_radius_y(batch, first))
        count++;
    return count;
}

static bool queue_planned_images(const gb_batch_job *job) {
    const gb_batch *batch = job->batch;
    for (int first = 0, count; first < batch->source.count; first += count) {
        count = batch->planes;
        if (gb_is_short(job, first))
            continue;
        count = job->device->gpu.images = count_alike(job, first);
        gb_plan *plan = batch->plan(batch, first);
        const bool queued = plan && queue_plan(job, plan, gb_view_part(batch->source, first, count),
                                               gb_view_part(batch->target, first, count));
        gb_plan_release(plan);
        if (!queued)
            return false;
    }
    return true;
}

bool gb_queue_batch(gb_batch_job *job) {
    if (!gb_find_short_limit(job))
        return false;
    job->device->stream = job->batch->stream;
    const bool queued = gb_queue_short_images(job) && queue_planned_images(job);
    job->device->gpu.images = 0;
    return queued;
}
