#include "lib/backends/opencl/opencl_backend.h"

#include <stdlib.h>

#include "lib/backends/gpu/runner.h"
#include "lib/backends/opencl/device.h"

typedef struct opencl {
    gb_opencl_device device;
    gb_runner runner;
} opencl;

static void close_opencl(gb_instance *instance) {
    gb_runner_free(&((opencl *)instance)->runner);
    gb_opencl_close(&((opencl *)instance)->device);
    free(instance);
}

static gb_instance *open_opencl(const gpublur_options *options, gb_error *error) {
    opencl *o = calloc(1, sizeof *o);
    if (!o) {
        gb_fail_memory(error);
        return NULL;
    }
    o->runner.gpu = &o->device.gpu;
    if (gb_opencl_open(&o->device, options, error))
        return o;
    close_opencl(o);
    return NULL;
}

static gb_description describe(const gb_instance *instance) {
    const gb_gpu *gpu = &((const opencl *)instance)->device.gpu;
    return (gb_description){gpu->name, gpu->startup_ms};
}

static bool run(gb_instance *instance, const gb_work *work, gb_timing *timing, gb_error *error) {
    opencl *o = instance;
    o->device.gpu.error = error;
    return gb_runner_run(&o->runner, work, timing);
}

static bool warm_up(gb_instance *instance, const gb_plan *plan, gb_error *error) {
    opencl *o = instance;
    o->device.gpu.error = error;
    return gb_runner_warm_up(&o->runner, plan);
}

const gb_backend gb_opencl_backend = {.id = GPUBLUR_BACKEND_OPENCL,
                                      .name = "opencl",
                                      .test_key = "opencl_test",
                                      .is_gpu = true,
                                      .open = open_opencl,
                                      .close = close_opencl,
                                      .describe = describe,
                                      .run = run,
                                      .diagnose = gb_opencl_report_facts,
                                      .warm_up = warm_up};
