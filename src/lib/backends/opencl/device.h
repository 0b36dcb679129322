/* One OpenCL device: what it can do, its queue, its buffers and its kernels. */
#ifndef GB_LIB_BACKENDS_OPENCL_DEVICE_H
#define GB_LIB_BACKENDS_OPENCL_DEVICE_H

#include "lib/backends/gpu/gpu.h"
#include "lib/backends/opencl/discovery.h"

/* OpenCL 1.2 has no device addresses, so ours are made up: a buffer's place in the table, counted from 1,
 * above an offset of this many bits. kernels/portable/opencl.h takes them apart again. */
enum {
    GB_OFFSET_BITS = 40,
    GB_MAX_BUFFERS = 64
};

/* Of a phase. The second is NULL if there was only one. */
typedef struct gb_commands {
    ocl_event first, last;
} gb_commands;

typedef struct gb_opencl_device {
    gb_gpu gpu;
    gb_gpu_calls calls;
    gb_opencl_loader cl;
    gb_found_device found;
    size_t largest_group;
    bool has_double, has_exact_division, has_fast_subnormals, shares_memory;
    ocl_context context;
    ocl_queue queue; /* in order, and for all phases */
    ocl_buffer buffers[GB_MAX_BUFFERS];
    const unsigned char *tables; /* the latest to be uploaded */
    gb_commands phases[GB_PHASES], *phase;
    struct gb_opencl_kernel *kernels; /* a list of those that have been built */
} gb_opencl_device;

extern const gb_gpu_calls gb_opencl_calls;

static inline gb_opencl_device *gb_opencl_device_of(gb_gpu *gpu) {
    return (gb_opencl_device *)gpu;
}

/* Unless the options name OpenCL, only a GPU will do. Close the device even if this fails. */
bool gb_opencl_open(gb_opencl_device *device, const gpublur_options *options, gb_error *error);
void gb_opencl_close(gb_opencl_device *device);

/* Whether a call succeeded. `failure` says what it means if not, as in "cannot copy". */
bool gb_opencl_check(gb_opencl_device *device, ocl_result result, const char *failure);

void gb_forget_commands(gb_opencl_device *device, gb_commands *commands);

/* Whether the device's arithmetic gives the host's bits. If not, it is GPUBLUR_ERROR_UNAVAILABLE. */
bool gb_opencl_passes_self_test(gb_opencl_device *device);

#endif
