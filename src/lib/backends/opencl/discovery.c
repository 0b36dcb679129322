#include "lib/backends/opencl/discovery.h"

#include <stdio.h>

#include "base/numbers.h"
#include "os/gpu_access.h"
#include "os/system.h"
#include "os/thread.h"

enum {
    LONGEST_ANSWER = 2048
};

static void add_devices(gb_found_devices *found, const gb_opencl_loader *cl, uint64_t types) {
    for (int p = 0; p < found->platform_count; p++) {
        ocl_device ids[GB_MAX_OPENCL_DEVICES];
        uint32_t count = 0;
        if (cl->clGetDeviceIDs(found->platforms[p], types, GB_COUNT(ids), ids, &count) != GB_CL_SUCCESS)
            continue;
        for (uint32_t i = 0; i < count && found->count < GB_MAX_OPENCL_DEVICES; i++)
            found->devices[found->count++] =
                (gb_found_device){found->platforms[p], ids[i], types == GB_CL_DEVICE_TYPE_GPU};
    }
}

/* A driver that may not open its GPU reports no device, or no platform. */
static bool explain_absence(const gb_found_devices *found, bool only_gpus, gb_error *error) {
    char path[GB_GPU_PATH_BYTES];
    if (gb_find_forbidden_gpu(path))
        return gb_fail(error, GPUBLUR_ERROR_UNAVAILABLE,
                       "there is no permission to use %s; join the group that owns it, usually render or "
                       "video, and log in again",
                       path);
    if (found->platform_count == 0)
        return gb_fail(error, GPUBLUR_ERROR_UNAVAILABLE,
                       "no OpenCL driver is installed; " GB_NO_PLATFORM_REMEDY);
    return gb_fail(error, GPUBLUR_ERROR_UNAVAILABLE, "the OpenCL drivers see no %s; " GB_NO_DEVICE_REMEDY,
                   only_gpus ? "GPU" : "device");
}

bool gb_find_opencl_devices(gb_found_devices *found, const gb_opencl_loader *cl, bool only_gpus,
                            gb_error *error) {
    /* Drivers start on the first query, and not all of them expect two threads to make it. */
    static gb_mutex first_query = GB_MUTEX_INIT;
    uint32_t count = 0;
    *found = (gb_found_devices){0};
    gb_lock(&first_query);
    if (cl->clGetPlatformIDs(GB_MAX_PLATFORMS, found->platforms, &count) == GB_CL_SUCCESS)
        found->platform_count = gb_min((int)count, GB_MAX_PLATFORMS);
    add_devices(found, cl, GB_CL_DEVICE_TYPE_GPU);
    if (!only_gpus)
        add_devices(found, cl, GB_CL_DEVICE_TYPE_CPU | GB_CL_DEVICE_TYPE_ACCELERATOR);
    gb_unlock(&first_query);
    return found->count > 0 || explain_absence(found, only_gpus, error);
}

static gb_opencl_text cut_to_fit(ocl_result result, const char *answer) {
    gb_opencl_text cut;
    snprintf(cut.text, sizeof cut.text, "%.*s", (int)sizeof cut.text - 1,
             result == GB_CL_SUCCESS ? answer : "");
    return cut;
}

gb_opencl_text gb_platform_text(const gb_opencl_loader *cl, ocl_platform platform, uint32_t question) {
    char answer[LONGEST_ANSWER];
    return cut_to_fit(cl->clGetPlatformInfo(platform, question, sizeof answer, answer, NULL), answer);
}

gb_opencl_text gb_device_text(const gb_opencl_loader *cl, ocl_device device, uint32_t question) {
    char answer[LONGEST_ANSWER];
    return cut_to_fit(cl->clGetDeviceInfo(device, question, sizeof answer, answer, NULL), answer);
}
