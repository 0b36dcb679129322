/* Runs work on the GPU. Work on pinned host rows is cut into slices, and three streams upload one slice
 * while they filter the one before and download the one before that. */
#include "lib/backends/cuda/cuda_backend.h"

#include <stdlib.h>

#include "lib/backends/cuda/batch.h"

enum {
    MAX_SLICES = 4
};
/* A smaller slice would be copied faster than it can be queued. */
static const size_t MIN_SLICE_BYTES = 1 << 20;

enum {
    UPLOAD,
    KERNEL,
    DOWNLOAD,
    PHASES
};

typedef struct phase_events {
    cu_event start, end;
} phase_events;

typedef struct gb_gpu {
    gb_device device;
    gb_workspace workspace;
    gb_device_buffer input, output;
    cu_stream streams[PHASES];
    phase_events events[MAX_SLICES][PHASES];
    gb_program program;
} gb_gpu;

static bool create_objects(gb_gpu *gpu) {
    gb_device *device = &gpu->device;
    void *flag = NULL;
    cu_result result = device->cu.cuMemHostAlloc(&flag, sizeof(int), GB_CU_HOST_MAPPED);
    gpu->workspace.translucent = flag;
    for (int phase = 0; phase < PHASES; phase++) {
        result = result ? result : device->cu.cuStreamCreate(&gpu->streams[phase], 0);
        for (int slice = 0; slice < MAX_SLICES; slice++) {
            result = result ? result : device->cu.cuEventCreate(&gpu->events[slice][phase].start, 0);
            result = result ? result : device->cu.cuEventCreate(&gpu->events[slice][phase].end, 0);
        }
    }
    return gb_device_check(device, result, "cannot start the GPU");
}

static void destroy_objects(gb_gpu *gpu) {
    gb_device *device = &gpu->device;
    for (int phase = 0; phase < PHASES; phase++) {
        if (gpu->streams[phase])
            device->cu.cuStreamDestroy_v2(gpu->streams[phase]);
        for (int slice = 0; slice < MAX_SLICES; slice++) {
            const phase_events *events = &gpu->events[slice][phase];
            if (events->start)
                device->cu.cuEventDestroy_v2(events->start);
            if (events->end)
                device->cu.cuEventDestroy_v2(events->end);
        }
    }
    gb_device_free(device, &gpu->input);
    gb_device_free(device, &gpu->output);
    gb_workspace_free(&gpu->workspace, device);
}

static void close_gpu(gb_instance *instance) {
    gb_gpu *gpu = instance;
    gb_error ignored = {0};
    if (gpu->device.context && gb_device_enter(&gpu->device, &ignored)) {
        destroy_objects(gpu);
        gb_device_leave(&gpu->device);
    }
    gb_device_close(&gpu->device);
    free(gpu);
}

static gb_instance *open_gpu(const gpublur_options *options, gb_error *error) {
    gb_gpu *gpu = calloc(1, sizeof *gpu);
    if (!gpu) {
        gb_fail_memory(error);
        return NULL;
    }
    gpu->workspace.disable = options->disable;
    bool ready = gb_device_open(&gpu->device, options->device, error) && gb_device_enter(&gpu->device, error);
    if (ready) {
        ready = create_objects(gpu);
        gb_device_leave(&gpu->device);
    }
    if (ready)
        return gpu;
    close_gpu(gpu);
    return NULL;
}

static gb_description describe(const gb_instance *instance) {
    const gb_device *device = &((const gb_gpu *)instance)->device;
    return (gb_description){device->name, device->startup_ms};
}

static bool check(gb_gpu *gpu, cu_result result) {
    return gb_device_check(&gpu->device, result, "the GPU failed");
}

static bool record(gb_gpu *gpu, cu_event event, cu_stream stream) {
    return check(gpu, gpu->device.cu.cuEventRecord(event, stream));
}

static bool wait_for(gb_gpu *gpu, cu_stream stream) {
    return check(gpu, gpu->device.cu.cuStreamSynchronize(stream));
}

static bool add_elapsed(gb_gpu *gpu, const phase_events *events, double *total_ms) {
    float ms = 0;
    const bool known = check(gpu, gpu->device.cu.cuEventElapsedTime(&ms, events->start, events->end));
    *total_ms += ms;
    return known;
}

/* With `may_wait`, an overlay is left out where the main kernel finds the image opaque. */
static bool filter(gb_gpu *gpu, const gb_work *work, const phase_events *events, cu_stream stream,
                   bool may_wait) {
    gb_program *program = &gpu->program;
    if (!gb_program_prepare(program, &gpu->device, &gpu->workspace, work, may_wait))
        return false;
    if (program->overlay_on_demand)
        *gpu->workspace.translucent = 0;
    if (!record(gpu, events->start, stream) || !gb_program_queue_main(program, &gpu->device, stream))
        return false;
    if (program->overlay_on_demand) {
        if (!record(gpu, events->end, stream) || !wait_for(gpu, stream))
            return false;
        if (!*gpu->workspace.translucent)
            return true;
    }
    return gb_program_queue_overlay(program, &gpu->device, stream) && record(gpu, events->end, stream);
}

static bool run_on_device(gb_gpu *gpu, const gb_work *work, gb_timing *timing) {
    const phase_events *events = &gpu->events[0][KERNEL];
    return filter(gpu, work, events, NULL, true) && wait_for(gpu, NULL) &&
           add_elapsed(gpu, events, &timing->kernel_ms);
}

/* Host work, with the same rows on the device. */
typedef struct transfer {
    const gb_work *host;
    gb_work device;
    size_t source_row_bytes, target_row_bytes;
    int slices;
    int uploaded; /* the row up to which the source has been queued */
} transfer;

static bool begin_phase(gb_gpu *gpu, int slice, int phase) {
    return check(gpu,
                 gpu->device.cu.cuStreamWaitEvent(gpu->streams[phase], gpu->events[slice][phase - 1].end, 0));
}

static bool copy_phase(gb_gpu *gpu, const transfer *t, int slice, int phase, gb_span rows) {
    cu_stream stream = gpu->streams[phase];
    const bool up = phase == UPLOAD;
    return record(gpu, gpu->events[slice][phase].start, stream) &&
           (gb_span_size(rows) == 0 ||
            gb_device_copy(&gpu->device, up ? GB_UPLOAD : GB_DOWNLOAD,
                           up ? &t->device.source : &t->host->target,
                           up ? &t->host->source : &t->device.target, rows,
                           up ? t->source_row_bytes : t->target_row_bytes, stream)) &&
           record(gpu, gpu->events[slice][phase].end, stream);
}

static bool queue_slice(gb_gpu *gpu, transfer *t, int slice) {
    const gb_span all = t->device.target.rows;
    const int height = gb_ceil_div(gb_span_size(all), t->slices), first = all.first + slice * height;
    gb_work work = t->device;
    work.target = gb_window_part(&work.target, (gb_span){first, gb_min(first + height, all.end)});
    const gb_span fresh = {t->uploaded, gb_max(t->uploaded, gb_work_rows(&work, work.stages.first).end)};
    t->uploaded = work.source.rows.end = fresh.end;
    return copy_phase(gpu, t, slice, UPLOAD, fresh) && begin_phase(gpu, slice, KERNEL) &&
           filter(gpu, &work, &gpu->events[slice][KERNEL], gpu->streams[KERNEL], t->slices == 1) &&
           begin_phase(gpu, slice, DOWNLOAD) && copy_phase(gpu, t, slice, DOWNLOAD, work.target.rows);
}

/* Copies of pageable memory hold up the caller, so there is nothing to overlap. */
static int count_slices(const gb_work *work, size_t bytes) {
    if (work->place != GB_PINNED_MEMORY || gb_span_size(work->target.rows) < MAX_SLICES * MAX_SLICES)
        return 1;
    return bytes >= MAX_SLICES * MIN_SLICE_BYTES ? MAX_SLICES : gb_max((int)(bytes / MIN_SLICE_BYTES), 1);
}

static bool run_from_host(gb_gpu *gpu, const gb_work *work, gb_timing *timing) {
    const gb_span source_rows = gb_work_rows(work, work->stages.first);
    transfer t = {.host = work,
                  .device = *work,
                  .source_row_bytes = gb_source_row_bytes(&work->plan->stages[work->stages.first]),
                  .target_row_bytes = gb_target_row_bytes(&work->plan->stages[work->stages.end - 1]),
                  .uploaded = source_rows.first};
    t.slices = count_slices(work, t.source_row_bytes * (size_t)gb_span_size(source_rows) +
                                      t.target_row_bytes * (size_t)gb_span_size(work->target.rows));
    bool ok = gb_device_reserve_rows(&gpu->device, &gpu->input, t.source_row_bytes, source_rows,
                                     &t.device.source) &&
              gb_device_reserve_rows(&gpu->device, &gpu->output, t.target_row_bytes, work->target.rows,
                                     &t.device.target);
    for (int slice = 0; ok && slice < t.slices; slice++)
        ok = queue_slice(gpu, &t, slice);
    /* After a failure too: nothing may still be touching the caller's rows. */
    for (int phase = 0; phase < PHASES; phase++)
        ok = wait_for(gpu, gpu->streams[phase]) && ok;
    for (int slice = 0; ok && slice < t.slices; slice++)
        ok = add_elapsed(gpu, &gpu->events[slice][UPLOAD], &timing->upload_ms) &&
             add_elapsed(gpu, &gpu->events[slice][KERNEL], &timing->kernel_ms) &&
             add_elapsed(gpu, &gpu->events[slice][DOWNLOAD], &timing->download_ms);
    return ok;
}

static bool run(gb_instance *instance, const gb_work *work, gb_timing *timing, gb_error *error) {
    gb_gpu *gpu = instance;
    if (!gb_device_enter(&gpu->device, error))
        return false;
    const bool ok =
        work->place == GB_DEVICE_MEMORY ? run_on_device(gpu, work, timing) : run_from_host(gpu, work, timing);
    gb_device_leave(&gpu->device);
    return ok;
}

static bool run_batch(gb_instance *instance, const gb_batch *batch, gb_error *error) {
    gb_gpu *gpu = instance;
    if (!gb_device_enter(&gpu->device, error))
        return false;
    bool ok = gb_queue_batch(
        &(gb_batch_job){&gpu->device, &gpu->program, batch, .disable = gpu->workspace.disable});
    if (batch->waits) /* after a failure too: nothing may still be touching the caller's tensors */
        ok = wait_for(gpu, batch->stream) && ok;
    gb_device_leave(&gpu->device);
    return ok;
}

static bool warm_up(gb_instance *instance, const gb_plan *plan, gb_error *error) {
    gb_gpu *gpu = instance;
    if (!gb_device_enter(&gpu->device, error))
        return false;
    gb_work one_row = {.plan = plan, .stages = {0, plan->stage_count}, .target.rows = {0, 1}};
    one_row.source.rows = gb_work_rows(&one_row, 0);
    const bool ready = gb_program_prepare(&gpu->program, &gpu->device, &gpu->workspace, &one_row, false);
    gb_device_leave(&gpu->device);
    return ready;
}

static bool pin(gb_instance *instance, void *memory, size_t size) {
    gb_gpu *gpu = instance;
    gb_error ignored = {0};
    if (!gb_device_enter(&gpu->device, &ignored))
        return false;
    const cu_result result = gpu->device.cu.cuMemHostRegister_v2(memory, size, 0);
    gb_device_leave(&gpu->device);
    return result == GB_CU_SUCCESS;
}

static void unpin(gb_instance *instance, void *memory) {
    gb_gpu *gpu = instance;
    gb_error ignored = {0};
    if (!gb_device_enter(&gpu->device, &ignored))
        return;
    gpu->device.cu.cuMemHostUnregister(memory);
    gb_device_leave(&gpu->device);
}

const gb_backend gb_cuda_backend = {.id = GPUBLUR_BACKEND_CUDA,
                                    .name = "cuda",
                                    .test_key = "gpu_test",
                                    .is_gpu = true,
                                    .reaches_device_memory = true,
                                    .runs_user_kernels = true,
                                    .open = open_gpu,
                                    .close = close_gpu,
                                    .describe = describe,
                                    .run = run,
                                    .diagnose = gb_cuda_report_facts,
                                    .run_batch = run_batch,
                                    .warm_up = warm_up,
                                    .pin = pin,
                                    .unpin = unpin};
