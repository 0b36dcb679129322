#include "lib/backends/opencl/device.h"

#include <stdio.h>
#include <string.h>

#include "base/buffer.h"
#include "lib/backends/opencl/kernels.h"
#include "os/clock.h"
#include "portable/args.h"

bool gb_opencl_check(gb_opencl_device *device, ocl_result result, const char *failure) {
    const bool is_full = result == GB_CL_MEM_OBJECT_ALLOCATION_FAILURE || result == GB_CL_OUT_OF_HOST_MEMORY;
    return result == GB_CL_SUCCESS ||
           gb_fail(device->gpu.error, is_full ? GPUBLUR_ERROR_MEMORY : GPUBLUR_ERROR_DEVICE,
                   "%s (OpenCL error %d)", is_full ? "the GPU is out of memory" : failure, result);
}

static bool choose_device(gb_opencl_device *device, const gpublur_options *options) {
    const bool only_gpus = options->backend != GPUBLUR_BACKEND_OPENCL;
    gb_found_devices found;
    if (!gb_find_opencl_devices(&found, &device->cl, only_gpus, device->gpu.error))
        return false;
    if (options->device >= found.count)
        return gb_fail(device->gpu.error, GPUBLUR_ERROR_UNAVAILABLE,
                       "there is no OpenCL %s %d: the drivers see %d, numbered from 0",
                       only_gpus ? "GPU" : "device", options->device, found.count);
    device->found = found.devices[options->device];
    snprintf(device->gpu.name, sizeof device->gpu.name, "%.*s", (int)sizeof device->gpu.name - 1,
             gb_device_text(&device->cl, device->found.id, GB_CL_DEVICE_NAME).text);
    return true;
}

static ocl_result query(const gb_opencl_device *device, uint32_t question, void *answer, size_t size) {
    return device->cl.clGetDeviceInfo(device->found.id, question, size, answer, NULL);
}

#define ASK(device, question, answer)                                                                        \
    gb_opencl_check(device, query(device, question, &(answer), sizeof(answer)), "cannot ask the GPU")

static bool read_limits(gb_opencl_device *device) {
    /* Drivers keep a few bytes of shared memory for themselves, and a job has several buffers. */
    enum {
        RESERVED_SHARED = 256,
        BUFFERS_AT_ONCE = 6
    };
    uint32_t units = 0;
    uint64_t shared = 0, largest = 0, memory = 0;
    size_t sides[8] = {0};
    if (!ASK(device, GB_CL_DEVICE_MAX_COMPUTE_UNITS, units) ||
        !ASK(device, GB_CL_DEVICE_LOCAL_MEM_SIZE, shared) ||
        !ASK(device, GB_CL_DEVICE_MAX_MEM_ALLOC_SIZE, largest) ||
        !ASK(device, GB_CL_DEVICE_GLOBAL_MEM_SIZE, memory) ||
        !ASK(device, GB_CL_DEVICE_MAX_WORK_GROUP_SIZE, device->largest_group) ||
        !ASK(device, GB_CL_DEVICE_MAX_WORK_ITEM_SIZES, sides))
        return false;
    device->gpu.units = gb_max((int)units, 1);
    device->gpu.shared_limit = (int)gb_min_size(shared, 1 << 20) - RESERVED_SHARED;
    device->gpu.largest_buffer = gb_min_size(largest, memory / BUFFERS_AT_ONCE);
    device->largest_group = gb_min_size(device->largest_group, sides[0]);
    return true;
}

/* The last three questions may go unanswered. Only NVIDIA's driver tells whether there is a watchdog. */
static bool read_abilities(gb_opencl_device *device) {
    uint64_t floats = 0, doubles = 0;
    uint32_t shares_memory = false, has_watchdog = device->found.is_gpu;
    if (!ASK(device, GB_CL_DEVICE_SINGLE_FP_CONFIG, floats))
        return false;
    query(device, GB_CL_DEVICE_DOUBLE_FP_CONFIG, &doubles, sizeof doubles);
    query(device, GB_CL_DEVICE_HOST_UNIFIED_MEMORY, &shares_memory, sizeof shares_memory);
    query(device, GB_CL_DEVICE_KERNEL_EXEC_TIMEOUT_NV, &has_watchdog, sizeof has_watchdog);
    device->has_double = doubles != 0;
    device->has_exact_division = floats & GB_CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT;
    device->has_fast_subnormals = floats & GB_CL_FP_DENORM && device->found.is_gpu;
    device->shares_memory = shares_memory;
    device->gpu.has_watchdog = (int)has_watchdog;
    if (!shares_memory)
        device->calls.borrow = NULL;
    return true;
}

static bool is_suitable(gb_opencl_device *device) {
    uint32_t address_bits = 0, is_little_endian = false;
    if (!ASK(device, GB_CL_DEVICE_ADDRESS_BITS, address_bits) ||
        !ASK(device, GB_CL_DEVICE_ENDIAN_LITTLE, is_little_endian))
        return false;
    const gb_opencl_text version = gb_device_text(&device->cl, device->found.id, GB_CL_DEVICE_VERSION);
    const char *lack = strcmp(version.text, "OpenCL 1.2") < 0       ? "OpenCL 1.2"
                       : address_bits != 64 || sizeof(void *) != 8  ? "64-bit addresses"
                       : !is_little_endian                          ? "little-endian memory"
                       : device->gpu.shared_limit < GB_LEAST_SHARED ? "16 KB of local memory"
                                                                    : NULL;
    return !lack || gb_fail(device->gpu.error, GPUBLUR_ERROR_UNAVAILABLE,
                            "%s lacks %s; try a newer driver, or another --device", device->gpu.name, lack);
}

static bool create_objects(gb_opencl_device *device) {
    const intptr_t properties[] = {GB_CL_CONTEXT_PLATFORM, (intptr_t)device->found.platform, 0};
    ocl_result result = GB_CL_SUCCESS;
    device->context = device->cl.clCreateContext(properties, 1, &device->found.id, NULL, NULL, &result);
    if (result == GB_CL_SUCCESS)
        device->queue = device->cl.clCreateCommandQueue(device->context, device->found.id,
                                                        GB_CL_QUEUE_PROFILING_ENABLE, &result);
    if (!gb_opencl_check(device, result, "cannot start the GPU"))
        return false;
    device->gpu.translucent = (int *)device->calls.allocate(&device->gpu, sizeof(int));
    return device->gpu.translucent != NULL;
}

/* Whatever keeps it from starting means that it is not available. */
bool gb_opencl_open(gb_opencl_device *device, const gpublur_options *options, gb_error *error) {
    const double start = gb_now_ms();
    gb_error failure = {0};
    *device =
        (gb_opencl_device){.gpu = {.calls = &device->calls, .error = &failure}, .calls = gb_opencl_calls};
    const bool opened = gb_opencl_load(&device->cl, &failure) && choose_device(device, options) &&
                        read_limits(device) && read_abilities(device) && is_suitable(device) &&
                        create_objects(device) && gb_opencl_passes_self_test(device);
    device->gpu.startup_ms = gb_now_ms() - start;
    device->gpu.error = NULL;
    return opened || gb_fail(error, GPUBLUR_ERROR_UNAVAILABLE, "%s", failure.text);
}

void gb_forget_commands(gb_opencl_device *device, gb_commands *commands) {
    if (commands->first)
        device->cl.clReleaseEvent(commands->first);
    if (commands->last)
        device->cl.clReleaseEvent(commands->last);
    *commands = (gb_commands){0};
}

void gb_opencl_close(gb_opencl_device *device) {
    for (int phase = 0; phase < GB_PHASES; phase++)
        gb_forget_commands(device, &device->phases[phase]);
    for (int i = 0; i < GB_MAX_BUFFERS; i++)
        if (device->buffers[i])
            device->cl.clReleaseMemObject(device->buffers[i]);
    gb_free_opencl_kernels(device);
    if (device->queue)
        device->cl.clReleaseCommandQueue(device->queue);
    if (device->context)
        device->cl.clReleaseContext(device->context);
}
