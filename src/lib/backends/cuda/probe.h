/* Testing a GPU for what the kernels need and CUDA does not promise. */
#ifndef GB_LIB_BACKENDS_CUDA_PROBE_H
#define GB_LIB_BACKENDS_CUDA_PROBE_H

#include "lib/backends/cuda/device.h"

/* Settles device->tensor_cores. False if the GPU fails, which a wrong result is not. */
bool gb_probe_tensor_cores(gb_device *device);

#endif
