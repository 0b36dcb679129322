#include "lib/backends/opencl/kernels.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/hash.h"
#include "lib/backends/gpu/cache.h"
#include "lib/backends/opencl/source.h"
#include "os/clock.h"
#include "portable/args.h"

static const char EXTENSION[] = "opencl";

/* Without -w some drivers print their warnings. */
static const char *options_for(const gb_opencl_device *device) {
    return device->has_exact_division ? "-cl-std=CL1.2 -w -cl-fp32-correctly-rounded-divide-sqrt"
                                      : "-cl-std=CL1.2 -w";
}

static bool make_source(gb_buffer *text, const gb_opencl_device *device, const gb_opencl_kernel *kernel) {
    char definitions[320];
    snprintf(definitions, sizeof definitions,
             "#define CHANNELS %d\n#define VARIANT %d\n#define BLOCK_THREADS %d\n#define GROUP_THREADS %zu\n"
             "#define ARGS_BYTES %zu\n#define FAST_SUBNORMALS %d\n#define EXACT_DIVISION %d\n"
             "#define IS_GPU %d\n%s",
             kernel->name.channels, kernel->name.variant, kernel->name.threads, kernel->group,
             sizeof(gb_stage_args), device->has_fast_subnormals, device->has_exact_division,
             device->found.is_gpu, device->has_double ? "" : "#define GB_SOFT_DOUBLE\n");
    return gb_opencl_source(text, definitions, kernel->name.family, device->gpu.error);
}

static uint64_t key_of(const gb_opencl_device *device, const char *text) {
    const uint32_t questions[] = {GB_CL_DEVICE_NAME, GB_CL_DEVICE_VERSION, GB_CL_DRIVER_VERSION};
    uint64_t key = gb_hash_text(
        GB_EMPTY_HASH, gb_platform_text(&device->cl, device->found.platform, GB_CL_PLATFORM_VERSION).text);
    for (size_t i = 0; i < GB_COUNT(questions); i++)
        key = gb_hash_text(key, gb_device_text(&device->cl, device->found.id, questions[i]).text);
    return gb_hash_text(gb_hash_text(key, options_for(device)), text);
}

static void release(const gb_opencl_device *device, gb_opencl_kernel *kernel) {
    if (kernel->kernel)
        device->cl.clReleaseKernel(kernel->kernel);
    if (kernel->program)
        device->cl.clReleaseProgram(kernel->program);
    kernel->kernel = NULL;
    kernel->program = NULL;
}

/* `result` is that of creating the program. */
static ocl_result finish(const gb_opencl_device *device, gb_opencl_kernel *kernel, ocl_result result) {
    if (result == GB_CL_SUCCESS)
        result =
            device->cl.clBuildProgram(kernel->program, 1, &device->found.id, options_for(device), NULL, NULL);
    if (result == GB_CL_SUCCESS)
        kernel->kernel = device->cl.clCreateKernel(kernel->program, "run_stage", &result);
    return result;
}

/* A binary that the driver refuses is a miss too. */
static bool load_cached(const gb_opencl_device *device, gb_opencl_kernel *kernel, uint64_t key) {
    gb_buffer code = {0};
    if (!gb_cache_load(key, EXTENSION, &code))
        return false;
    ocl_result result = GB_CL_SUCCESS;
    kernel->program =
        device->cl.clCreateProgramWithBinary(device->context, 1, &device->found.id, &code.size,
                                             &(const unsigned char *){code.data}, NULL, &result);
    result = finish(device, kernel, result);
    gb_buffer_free(&code);
    if (result != GB_CL_SUCCESS)
        release(device, kernel);
    return result == GB_CL_SUCCESS;
}

static void store(const gb_opencl_device *device, ocl_program program, uint64_t key) {
    size_t size = 0;
    gb_buffer code = {0};
    if (device->cl.clGetProgramInfo(program, GB_CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL) ==
            GB_CL_SUCCESS &&
        size > 0 && gb_buffer_reserve(&code, size, &(gb_error){0}) &&
        device->cl.clGetProgramInfo(program, GB_CL_PROGRAM_BINARIES, sizeof code.data, &code.data, NULL) ==
            GB_CL_SUCCESS)
        gb_cache_store(key, EXTENSION, &code);
    gb_buffer_free(&code);
}

static bool fail_with_log(const gb_opencl_device *device, const gb_opencl_kernel *kernel, ocl_result result) {
    size_t size = 0;
    if (kernel->program)
        device->cl.clGetProgramBuildInfo(kernel->program, device->found.id, GB_CL_PROGRAM_BUILD_LOG, 0, NULL,
                                         &size);
    char *log = calloc(size + 1, 1);
    if (log && size > 0)
        device->cl.clGetProgramBuildInfo(kernel->program, device->found.id, GB_CL_PROGRAM_BUILD_LOG, size,
                                         log, NULL);
    const char *line = !log ? "" : strstr(log, "error") ? strstr(log, "error") : log;
    gb_error_set(device->gpu.error, GPUBLUR_ERROR_UNAVAILABLE,
                 "the driver of %s cannot build the kernel %s (OpenCL error %d); try a newer one%s%.*s",
                 device->gpu.name, kernel->name.family, result, line[0] ? ": " : "", (int)strcspn(line, "\n"),
                 line);
    free(log);
    return false;
}

static bool compile(const gb_opencl_device *device, gb_opencl_kernel *kernel, const char *text) {
    const uint64_t key = key_of(device, text);
    if (load_cached(device, kernel, key))
        return true;
    ocl_result result = GB_CL_SUCCESS;
    kernel->program = device->cl.clCreateProgramWithSource(device->context, 1, &text, NULL, &result);
    result = finish(device, kernel, result);
    if (result != GB_CL_SUCCESS)
        return fail_with_log(device, kernel, result);
    store(device, kernel->program, key);
    return true;
}

/* A kernel that needs many registers may allow smaller groups than its device does, which shows only once it
 * is built. */
static bool build(gb_opencl_device *device, gb_opencl_kernel *kernel) {
    size_t allowed = device->largest_group;
    kernel->group = (size_t)kernel->name.threads;
    do {
        while (kernel->group > gb_max_size(allowed, 1))
            kernel->group /= 2;
        release(device, kernel);
        gb_buffer text = {0};
        const bool compiled =
            make_source(&text, device, kernel) && compile(device, kernel, (const char *)text.data);
        gb_buffer_free(&text);
        if (!compiled || !gb_opencl_check(device,
                                          device->cl.clGetKernelWorkGroupInfo(
                                              kernel->kernel, device->found.id, GB_CL_KERNEL_WORK_GROUP_SIZE,
                                              sizeof allowed, &allowed, NULL),
                                          "cannot ask the GPU"))
            return false;
    } while (kernel->group > gb_max_size(allowed, 1));
    return true;
}

static bool is_same(const gb_kernel_name *a, const gb_kernel_name *b) {
    return a->channels == b->channels && a->variant == b->variant && a->threads == b->threads &&
           strcmp(a->family, b->family) == 0;
}

gb_opencl_kernel *gb_find_opencl_kernel(gb_opencl_device *device, const gb_kernel_name *name) {
    for (gb_opencl_kernel *kernel = device->kernels; kernel; kernel = kernel->next)
        if (is_same(&kernel->name, name))
            return kernel;
    const double start = gb_now_ms();
    gb_opencl_kernel built = {*name, .next = device->kernels};
    void *kept = NULL;
    if (build(device, &built) && gb_allocate_once(&kept, sizeof built, device->gpu.error))
        device->kernels = memcpy(kept, &built, sizeof built);
    else
        release(device, &built);
    device->gpu.startup_ms += gb_now_ms() - start;
    return kept;
}

void gb_free_opencl_kernels(gb_opencl_device *device) {
    for (gb_opencl_kernel *kernel; (kernel = device->kernels); free(kernel)) {
        device->kernels = kernel->next;
        release(device, kernel);
    }
}
