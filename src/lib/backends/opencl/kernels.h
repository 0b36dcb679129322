/* Building kernels, from the cache or from their source. */
#ifndef GB_LIB_BACKENDS_OPENCL_KERNELS_H
#define GB_LIB_BACKENDS_OPENCL_KERNELS_H

#include "lib/backends/opencl/device.h"

typedef struct gb_opencl_kernel {
    gb_kernel_name name;
    size_t group; /* the work-items that act out a block */
    ocl_program program;
    ocl_kernel kernel;
    struct gb_opencl_kernel *next;
} gb_opencl_kernel;

/* NULL on failure. The family's name has to last as long as the device. */
gb_opencl_kernel *gb_find_opencl_kernel(gb_opencl_device *device, const gb_kernel_name *name);
void gb_free_opencl_kernels(gb_opencl_device *device);

#endif
