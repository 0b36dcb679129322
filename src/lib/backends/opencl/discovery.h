/* The machine's OpenCL platforms and devices. */
#ifndef GB_LIB_BACKENDS_OPENCL_DISCOVERY_H
#define GB_LIB_BACKENDS_OPENCL_DISCOVERY_H

#include "lib/backends/opencl/loader.h"

enum {
    GB_MAX_PLATFORMS = 16,
    GB_MAX_OPENCL_DEVICES = 64
};

typedef struct gb_found_device {
    ocl_platform platform;
    ocl_device id;
    bool is_gpu;
} gb_found_device;

/* The GPUs of all platforms come first. --device counts in this order. */
typedef struct gb_found_devices {
    int platform_count, count;
    ocl_platform platforms[GB_MAX_PLATFORMS];
    gb_found_device devices[GB_MAX_OPENCL_DEVICES];
} gb_found_devices;

/* False if there is none, with the cause and its remedy. */
bool gb_find_opencl_devices(gb_found_devices *found, const gb_opencl_loader *cl, bool only_gpus,
                            gb_error *error);

/* Cut to fit, and empty if the driver does not say. */
typedef struct gb_opencl_text {
    char text[256];
} gb_opencl_text;

gb_opencl_text gb_platform_text(const gb_opencl_loader *cl, ocl_platform platform, uint32_t question);
gb_opencl_text gb_device_text(const gb_opencl_loader *cl, ocl_device device, uint32_t question);

#endif
