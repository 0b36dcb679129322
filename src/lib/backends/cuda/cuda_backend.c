#include "lib/backends/cuda/cuda_backend.h"

#include <stdlib.h>

#include "lib/backends/cuda/batch.h"
#include "lib/backends/gpu/runner.h"

typedef struct cuda {
    gb_device device;
    gb_runner runner;
} cuda;

static bool create_objects(gb_device *device) {
    void *flag = NULL;
    cu_result result = device->cu.cuMemHostAlloc(&flag, sizeof(int), GB_CU_HOST_MAPPED);
    device->gpu.translucent = flag;
    for (int phase = 0; phase < GB_PHASES; phase++) {
        if (phase != GB_PHASE_IN_PLACE)
            result = result ? result : device->cu.cuStreamCreate(&device->streams[phase], 0);
        for (int slice = 0; slice < GB_MAX_SLICES; slice++) {
            result = result ? result : device->cu.cuEventCreate(&device->events[slice][phase].start, 0);
            result = result ? result : device->cu.cuEventCreate(&device->events[slice][phase].end, 0);
        }
    }
    return gb_device_check(device, result, "cannot start the GPU");
}

static void destroy_objects(gb_device *device) {
    for (int phase = 0; phase < GB_PHASES; phase++) {
        if (device->streams[phase])
            device->cu.cuStreamDestroy_v2(device->streams[phase]);
        for (int slice = 0; slice < GB_MAX_SLICES; slice++) {
            const gb_phase_events *events = &device->events[slice][phase];
            if (events->start)
                device->cu.cuEventDestroy_v2(events->start);
            if (events->end)
                device->cu.cuEventDestroy_v2(events->end);
        }
    }
    if (device->gpu.translucent)
        device->cu.cuMemFreeHost(device->gpu.translucent);
}

static void close_cuda(gb_instance *instance) {
    cuda *c = instance;
    gb_error ignored = {0};
    if (c->device.context && gb_device_enter(&c->device, &ignored)) {
        gb_runner_free(&c->runner);
        destroy_objects(&c->device);
        gb_device_leave(&c->device);
    }
    gb_device_close(&c->device);
    free(c);
}

/* For `return enter(...) && leave(c, what is done between)`. */
static bool leave(cuda *c, bool result) {
    gb_device_leave(&c->device);
    return result;
}

static gb_instance *open_cuda(const gpublur_options *options, gb_error *error) {
    cuda *c = calloc(1, sizeof *c);
    if (!c) {
        gb_fail_memory(error);
        return NULL;
    }
    c->runner.gpu = &c->device.gpu;
    c->runner.workspace.disable = options->disable;
    if (gb_device_open(&c->device, options->device, error) && gb_device_enter(&c->device, error) &&
        leave(c, create_objects(&c->device)))
        return c;
    close_cuda(c);
    return NULL;
}

static gb_description describe(const gb_instance *instance) {
    const gb_gpu *gpu = &((const cuda *)instance)->device.gpu;
    return (gb_description){gpu->name, gpu->startup_ms};
}

static bool run(gb_instance *instance, const gb_work *work, gb_timing *timing, gb_error *error) {
    cuda *c = instance;
    return gb_device_enter(&c->device, error) && leave(c, gb_runner_run(&c->runner, work, timing));
}

static bool run_batch(gb_instance *instance, const gb_batch *batch, gb_error *error) {
    cuda *c = instance;
    if (!gb_device_enter(&c->device, error))
        return false;
    bool ok = gb_queue_batch(
        &(gb_batch_job){&c->device, &c->runner.program, batch, .disable = c->runner.workspace.disable});
    if (batch->waits) /* after a failure too: nothing may still be touching the caller's tensors */
        ok = gb_device_check(&c->device, c->device.cu.cuStreamSynchronize(batch->stream), "the GPU failed") &&
             ok;
    return leave(c, ok);
}

static bool warm_up(gb_instance *instance, const gb_plan *plan, gb_error *error) {
    cuda *c = instance;
    return gb_device_enter(&c->device, error) && leave(c, gb_runner_warm_up(&c->runner, plan));
}

static bool pin(gb_instance *instance, void *memory, size_t size) {
    cuda *c = instance;
    gb_error ignored = {0};
    return gb_device_enter(&c->device, &ignored) &&
           leave(c, c->device.cu.cuMemHostRegister_v2(memory, size, 0) == GB_CU_SUCCESS);
}

static void unpin(gb_instance *instance, void *memory) {
    cuda *c = instance;
    gb_error ignored = {0};
    if (gb_device_enter(&c->device, &ignored))
        leave(c, c->device.cu.cuMemHostUnregister(memory));
}

const gb_backend gb_cuda_backend = {.id = GPUBLUR_BACKEND_CUDA,
                                    .name = "cuda",
                                    .test_key = "gpu_test",
                                    .is_gpu = true,
                                    .reaches_device_memory = true,
                                    .runs_user_kernels = true,
                                    .open = open_cuda,
                                    .close = close_cuda,
                                    .describe = describe,
                                    .run = run,
                                    .diagnose = gb_cuda_report_facts,
                                    .run_batch = run_batch,
                                    .warm_up = warm_up,
                                    .pin = pin,
                                    .unpin = unpin};
