/* Loading kernels: from the embedded PTX, or through NVRTC. For use between gb_device_enter and
 * gb_device_leave. */
#ifndef GB_LIB_BACKENDS_CUDA_KERNELS_H
#define GB_LIB_BACKENDS_CUDA_KERNELS_H

#include "lib/backends/cuda/device.h"

/* Both are NULL on failure. */
cu_function gb_device_kernel(gb_device *device, const char *name);
cu_function gb_device_user_kernel(gb_device *device, const char *source);

/* What NVRTC is given for a user's source. The caller frees it. NULL when out of memory. */
char *gb_wrap_user_source(const char *source, gb_error *error);

#endif
