/* What --doctor is told about OpenCL's loader, platforms and devices. */
#include <stdio.h>

#include "lib/backends/opencl/device.h"
#include "lib/backends/opencl/opencl_backend.h"
#include "os/library.h"

static void note_platforms(gb_fact_sink *sink, const gb_opencl_loader *cl, const gb_found_devices *found) {
    sink->begin_list(sink, "opencl_platforms");
    for (int i = 0; i < found->platform_count; i++)
        sink->item(sink, gb_platform_text(cl, found->platforms[i], GB_CL_PLATFORM_NAME).text,
                   (const char *[]){"version",
                                    gb_platform_text(cl, found->platforms[i], GB_CL_PLATFORM_VERSION).text,
                                    NULL});
    sink->end_list(sink);
}

static void note_devices(gb_fact_sink *sink, const gb_opencl_loader *cl, const gb_found_devices *found) {
    sink->begin_list(sink, "opencl_devices");
    for (const gb_found_device *device = found->devices; device < found->devices + found->count; device++)
        sink->item(sink, gb_device_text(cl, device->id, GB_CL_DEVICE_NAME).text,
                   (const char *[]){"type", device->is_gpu ? "gpu" : "not a gpu", "platform",
                                    gb_platform_text(cl, device->platform, GB_CL_PLATFORM_NAME).text,
                                    "driver", gb_device_text(cl, device->id, GB_CL_DRIVER_VERSION).text,
                                    NULL});
    sink->end_list(sink);
}

static void note_chosen(gb_fact_sink *sink, gpublur_options options) {
    gb_opencl_device device;
    gb_error error = {0};
    char limits[256];
    options.backend = GPUBLUR_BACKEND_OPENCL;
    const bool opened = gb_opencl_open(&device, &options, &error);
    snprintf(limits, sizeof limits,
             "groups of %zu, %d KB of local memory, buffers of %zu MB, %s doubles, %s division, %s memory",
             device.largest_group, gb_ceil_div(device.gpu.shared_limit, 1024),
             device.gpu.largest_buffer >> 20, device.has_double ? "its own" : "emulated",
             device.has_exact_division ? "exact" : "corrected", device.shares_memory ? "shared" : "separate");
    gb_opencl_close(&device);
    sink->text(sink, "opencl_limits", opened ? limits : NULL, NULL);
    sink->text(sink, "opencl_problem", opened ? NULL : error.text, NULL);
}

void gb_opencl_report_facts(const gpublur_options *options, gb_fact_sink *sink) {
    gb_opencl_loader cl;
    gb_found_devices found = {0};
    if (gb_opencl_load(&cl, &(gb_error){0}))
        gb_find_opencl_devices(&found, &cl, false, &(gb_error){0});
    char path[GB_PATH_MAX];
    sink->text(sink, "opencl_loader", gb_library_path(cl.library, "clGetPlatformIDs", path), "not found");
    note_platforms(sink, &cl, &found);
    note_devices(sink, &cl, &found);
    note_chosen(sink, *options);
}
