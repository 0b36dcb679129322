#include "lib/backends/cuda/device.h"

#include <stdint.h>
#include <stdlib.h>

#include "lib/backends/cuda/diagnosis.h"
#include "lib/backends/cuda/modules.h"
#include "os/clock.h"

enum {
    OLDEST_CAPABILITY = 52,
    ROW_ALIGNMENT = 128
};

bool gb_device_check_as(gb_device *device, cu_result result, gpublur_status status, const char *failure) {
    if (result == GB_CU_SUCCESS)
        return true;
    const char *text = gb_diagnose(result);
    if (text)
        return gb_fail(device->error, status, "%s (CUDA error %u)", text, result);
    device->cu.cuGetErrorString(result, &text);
    return gb_fail(device->error, status, "%s: %s (CUDA error %u)", failure, text ? text : "unknown error",
                   result);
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
        return gb_fail(device->error, GPUBLUR_ERROR_UNAVAILABLE,
                       "there is no GPU %d: the driver sees %d, numbered from 0", ordinal, count);
    return check_start(device, device->cu.cuDeviceGet(&device->handle, ordinal));
}

static bool read_attribute(gb_device *device, unsigned attribute, int *value) {
    return check_start(device, device->cu.cuDeviceGetAttribute(value, attribute, device->handle));
}

static bool read_properties(gb_device *device) {
    int major = 0, minor = 0;
    if (!check_start(device, device->cu.cuDeviceGetName(device->name, sizeof device->name, device->handle)) ||
        !read_attribute(device, GB_CU_CAPABILITY_MAJOR, &major) ||
        !read_attribute(device, GB_CU_CAPABILITY_MINOR, &minor) ||
        !check_start(device, device->cu.cuDriverGetVersion(&device->driver_version)) ||
        !read_attribute(device, GB_CU_MAX_PITCH, &device->max_pitch) ||
        !read_attribute(device, GB_CU_HAS_WATCHDOG, &device->has_watchdog) ||
        !read_attribute(device, GB_CU_SM_COUNT, &device->sm_count) ||
        !read_attribute(device, GB_CU_SHARED_LIMIT, &device->shared_limit))
        return false;
    device->capability = 10 * major + minor;
    if (device->capability < OLDEST_CAPABILITY)
        return gb_fail(device->error, GPUBLUR_ERROR_UNAVAILABLE,
                       "%s is too old: it has compute capability %d.%d, and 5.2 is needed; use a newer GPU",
                       device->name, major, minor);
    return true;
}

bool gb_device_open(gb_device *device, int ordinal, gb_error *error) {
    const double start = gb_now_ms();
    *device = (gb_device){.error = error};
    if (gb_module_count == 0)
        return gb_fail(error, GPUBLUR_ERROR_UNAVAILABLE,
                       "this build has no GPU kernels; rebuild with clang or nvcc installed");
    device->kernels = calloc((size_t)gb_module_count, sizeof *device->kernels);
    if (!device->kernels)
        return gb_fail_memory(error);
    const bool opened =
        gb_driver_open(&device->cu, error) && find_device(device, ordinal) && read_properties(device) &&
        check_start(device, device->cu.cuDevicePrimaryCtxRetain(&device->context, device->handle));
    device->startup_ms = gb_now_ms() - start;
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
    device->error = NULL;
}

bool gb_device_enter(gb_device *device, gb_error *error) {
    device->error = error;
    return gb_device_check(device, device->cu.cuCtxPushCurrent_v2(device->context), "cannot use the GPU");
}

void gb_device_leave(gb_device *device) {
    cu_context popped;
    device->cu.cuCtxPopCurrent_v2(&popped);
}

/* It keeps some memory that is freed, so that a repeated call takes nothing from the system. */
static bool has_pool(gb_device *device) {
    const cu_pool_properties properties = {GB_CU_PINNED_ALLOCATION, .location_type = GB_CU_ON_DEVICE,
                                           .device = device->handle};
    uint64_t kept_bytes = 1 << 30;
    if (!device->pool && !device->lacks_pools) {
        device->lacks_pools =
            !device->cu.cuMemPoolCreate ||
            device->cu.cuMemPoolCreate(&device->pool, (const struct CUmemPoolProps_st *)&properties) !=
                GB_CU_SUCCESS;
        if (!device->lacks_pools)
            device->cu.cuMemPoolSetAttribute(device->pool, GB_CU_POOL_KEEPS, &kept_bytes);
    }
    return !device->lacks_pools;
}

static cu_result allocate(gb_device *device, cu_pointer *address, size_t size) {
    if (device->queueing.images > 0 && has_pool(device))
        return device->cu.cuMemAllocFromPoolAsync(address, size, device->pool, device->queueing.stream);
    return device->cu.cuMemAlloc_v2(address, size);
}

static void release(gb_device *device, cu_pointer address) {
    if (device->queueing.images > 0 && has_pool(device)) {
        device->cu.cuMemFreeAsync(address, device->queueing.stream);
        return;
    }
    if (device->queueing.images > 0)
        device->cu.cuStreamSynchronize(device->queueing.stream);
    device->cu.cuMemFree_v2(address);
}

bool gb_device_reserve(gb_device *device, gb_device_buffer *buffer, size_t size) {
    if (size <= buffer->size)
        return true;
    gb_device_free(device, buffer);
    cu_pointer address = 0;
    if (!gb_device_check(device, allocate(device, &address, size), "cannot allocate GPU memory"))
        return false;
    *buffer =
        (gb_device_buffer){(unsigned char *)(uintptr_t)address, size}; /* NOLINT(performance-no-int-to-ptr) */
    return true;
}

void gb_device_free(gb_device *device, gb_device_buffer *buffer) {
    if (buffer->data)
        release(device, (uintptr_t)buffer->data);
    *buffer = (gb_device_buffer){0};
}

bool gb_device_reserve_rows(gb_device *device, gb_device_buffer *buffer, size_t row_bytes, gb_span rows,
                            gb_window *window) {
    /* Padding a narrow row to a whole cache line would only waste memory. */
    const size_t alignment = row_bytes < (size_t)8 * ROW_ALIGNMENT ? 16 : ROW_ALIGNMENT;
    const size_t stride = (row_bytes + alignment - 1) / alignment * alignment;
    const size_t image_bytes = stride * (size_t)gb_span_size(rows);
    if (!gb_device_reserve(device, buffer, image_bytes * (size_t)gb_max(device->queueing.images, 1)))
        return false;
    *window = (gb_window){buffer->data, (gb_int64)stride, rows, (gb_int64)image_bytes};
    return true;
}

bool gb_device_launch(gb_device *device, cu_function function, int blocks, int threads, int shared_bytes,
                      cu_stream stream, void *args) {
    const cu_result result = device->cu.cuLaunchKernel(
        function, (unsigned)blocks, (unsigned)gb_max(device->queueing.images, 1), 1, (unsigned)threads, 1, 1,
        (unsigned)shared_bytes, stream, (void *[]){args}, NULL);
    return gb_device_check(device, result, "cannot launch a kernel");
}

static cu_copy_side copy_side(const gb_window *window, int y, bool on_host) {
    const unsigned char *row = gb_window_row(window, y);
    return (cu_copy_side){.memory_type = on_host ? GB_CU_MEMORY_HOST : GB_CU_MEMORY_DEVICE,
                          .host = row,
                          .device = (uintptr_t)row,
                          .pitch = (size_t)window->stride};
}

/* The driver refuses a pitch above its limit, and within the device it may refuse any that it did not choose
 * itself. Rows then go one at a time. */
static cu_result copy_with_gaps(const gb_device *device, const cu_copy *copy, cu_stream stream) {
    const size_t limit = (size_t)device->max_pitch;
    cu_result result = GB_CU_INVALID_VALUE;
    if (copy->from.pitch <= limit && copy->to.pitch <= limit)
        result = device->cu.cuMemcpy2DAsync_v2((const struct CUDA_MEMCPY2D_st *)copy, stream);
    if (result != GB_CU_INVALID_VALUE)
        return result;
    result = GB_CU_SUCCESS;
    for (size_t y = 0; y < copy->rows && result == GB_CU_SUCCESS; y++)
        result = device->cu.cuMemcpyAsync(copy->to.device + y * copy->to.pitch,
                                          copy->from.device + y * copy->from.pitch, copy->row_bytes, stream);
    return result;
}

bool gb_device_copy(gb_device *device, gb_direction direction, const gb_window *to, const gb_window *from,
                    gb_span rows, size_t row_bytes, cu_stream stream) {
    const cu_copy copy = {copy_side(from, rows.first, direction == GB_UPLOAD),
                          copy_side(to, rows.first, direction == GB_DOWNLOAD), row_bytes,
                          (size_t)gb_span_size(rows)};
    const bool packed = copy.from.pitch == row_bytes && copy.to.pitch == row_bytes;
    const cu_result result =
        packed ? device->cu.cuMemcpyAsync(copy.to.device, copy.from.device, row_bytes * copy.rows, stream)
               : copy_with_gaps(device, &copy, stream);
    return gb_device_check(device, result, "cannot copy pixels to or from the GPU");
}
