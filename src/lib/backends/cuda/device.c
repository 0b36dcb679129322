#include "lib/backends/cuda/device.h"

#include <stdint.h>
#include <stdlib.h>

#include "lib/backends/cuda/diagnosis.h"
#include "lib/backends/cuda/modules.h"
#include "os/clock.h"

enum {
    OLDEST_CAPABILITY = 52
};

bool gb_device_check_as(gb_device *device, cu_result result, gpublur_status status, const char *failure) {
    if (result == GB_CU_SUCCESS)
        return true;
    const char *text = gb_diagnose(result);
    if (text)
        return gb_fail(device->gpu.error, status, "%s (CUDA error %u)", text, result);
    device->cu.cuGetErrorString(result, &text);
    return gb_fail(device->gpu.error, status, "%s: %s (CUDA error %u)", failure,
                   text ? text : "unknown error", result);
}

bool gb_device_check(gb_device *device, cu_result result, const char *failure) {
    return gb_device_check_as(
        device, result, result == GB_CU_OUT_OF_MEMORY ? GPUBLUR_ERROR_MEMORY : GPUBLUR_ERROR_DEVICE, failure);
}

static bool check_start(gb_device *device, cu_result result) {
    return gb_device_check_as(device, result, GPUBLUR_ERROR_UNAVAILABLE, "cannot start the GPU");
}

static bool find_device(gb_device *device, int ordinal) {
    int count = 0;
    if (!check_start(device, device->cu.cuInit(0)) ||
        !check_start(device, device->cu.cuDeviceGetCount(&count)))
        return false;
    if (count == 0)
        return check_start(device, GB_CU_NO_DEVICE);
    if (ordinal >= count)
        return gb_fail(device->gpu.error, GPUBLUR_ERROR_UNAVAILABLE,
                       "there is no GPU %d: the driver sees %d, numbered from 0", ordinal, count);
    return check_start(device, device->cu.cuDeviceGet(&device->handle, ordinal));
}

static bool read_attribute(gb_device *device, unsigned attribute, int *value) {
    return check_start(device, device->cu.cuDeviceGetAttribute(value, attribute, device->handle));
}

static bool read_properties(gb_device *device) {
    int major = 0, minor = 0;
    if (!check_start(device,
                     device->cu.cuDeviceGetName(device->gpu.name, sizeof device->gpu.name, device->handle)) ||
        !read_attribute(device, GB_CU_CAPABILITY_MAJOR, &major) ||
        !read_attribute(device, GB_CU_CAPABILITY_MINOR, &minor) ||
        !check_start(device, device->cu.cuDriverGetVersion(&device->driver_version)) ||
        !read_attribute(device, GB_CU_MAX_PITCH, &device->max_pitch) ||
        !read_attribute(device, GB_CU_HAS_WATCHDOG, &device->gpu.has_watchdog) ||
        !read_attribute(device, GB_CU_SM_COUNT, &device->gpu.units) ||
        !read_attribute(device, GB_CU_SHARED_LIMIT, &device->gpu.shared_limit))
        return false;
    device->capability = 10 * major + minor;
    if (device->capability < OLDEST_CAPABILITY)
        return gb_fail(device->gpu.error, GPUBLUR_ERROR_UNAVAILABLE,
                       "%s is too old: it has compute capability %d.%d, and 5.2 is needed; use a newer GPU",
                       device->gpu.name, major, minor);
    return true;
}

bool gb_device_open(gb_device *device, int ordinal, gb_error *error) {
    const double start = gb_now_ms();
    *device = (gb_device){.gpu = {&gb_cuda_calls, error, .largest_buffer = SIZE_MAX}};
    if (gb_module_count == 0)
        return gb_fail(error, GPUBLUR_ERROR_UNAVAILABLE,
                       "this build has no GPU kernels; rebuild with clang or nvcc installed");
    device->kernels = calloc((size_t)gb_module_count, sizeof *device->kernels);
    if (!device->kernels)
        return gb_fail_memory(error);
    const bool opened =
        gb_driver_open(&device->cu, error) && find_device(device, ordinal) && read_properties(device) &&
        check_start(device, device->cu.cuDevicePrimaryCtxRetain(&device->context, device->handle));
    device->gpu.startup_ms = gb_now_ms() - start;
    return opened;
}

void gb_device_close(gb_device *device) {
    gb_error ignored = {0};
    if (device->context && gb_device_enter(device, &ignored)) {
        for (int i = 0; i < gb_module_count; i++)
            if (device->kernels[i].module)
                device->cu.cuModuleUnload(device->kernels[i].module);
        if (device->pool)
            device->cu.cuMemPoolDestroy(device->pool);
        if (device->user_kernel.module)
            device->cu.cuModuleUnload(device->user_kernel.module);
        gb_device_leave(device);
    }
    if (device->context)
        device->cu.cuDevicePrimaryCtxRelease_v2(device->handle);
    free(device->kernels);
    device->gpu.error = NULL;
}

bool gb_device_enter(gb_device *device, gb_error *error) {
    device->gpu.error = error;
    return gb_device_check(device, device->cu.cuCtxPushCurrent_v2(device->context), "cannot use the GPU");
}

void gb_device_leave(gb_device *device) {
    cu_context popped;
    device->cu.cuCtxPopCurrent_v2(&popped);
}

bool gb_device_launch(gb_device *device, cu_function function, int blocks, int threads, int shared_bytes,
                      cu_stream stream, void *args) {
    const cu_result result = device->cu.cuLaunchKernel(
        function, (unsigned)blocks, (unsigned)gb_max(device->gpu.images, 1), 1, (unsigned)threads, 1, 1,
        (unsigned)shared_bytes, stream, (void *[]){args}, NULL);
    return gb_device_check(device, result, "cannot launch a kernel");
}
