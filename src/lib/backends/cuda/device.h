/* One GPU: its context, its kernels and its streams. */
#ifndef GB_LIB_BACKENDS_CUDA_DEVICE_H
#define GB_LIB_BACKENDS_CUDA_DEVICE_H

#include "lib/backends/cuda/driver.h"
#include "lib/backends/gpu/gpu.h"

typedef struct gb_kernel {
    cu_module module;
    cu_function function;
} gb_kernel;

typedef enum gb_tensor_cores {
    GB_TENSORS_UNTESTED,
    GB_TENSORS_EXACT,
    GB_TENSORS_UNUSABLE
} gb_tensor_cores;

typedef struct gb_phase_events {
    cu_event start, end;
} gb_phase_events;

typedef struct gb_device {
    gb_gpu gpu;
    gb_driver cu;
    int handle;
    cu_context context;
    int capability;     /* 80 for sm_80 */
    int driver_version; /* 12040 for CUDA 12.4 */
    int max_pitch;
    gb_tensor_cores tensor_cores;
    gb_kernel *kernels;    /* one for each module, loaded on first use */
    gb_kernel user_kernel; /* the latest */
    uint64_t user_source_hash;
    bool refuses_ptx;
    cu_pool pool; /* made on first need */
    bool lacks_pools;
    cu_stream stream; /* of the latest phase to begin, or of the batch that is being queued */
    /* Only the backend makes these. */
    cu_stream streams[GB_PHASES];
    gb_phase_events events[GB_MAX_SLICES][GB_PHASES];
} gb_device;

extern const gb_gpu_calls gb_cuda_calls;

static inline gb_device *gb_device_of(gb_gpu *gpu) {
    return (gb_device *)gpu;
}

/* Close the device even if this fails. */
bool gb_device_open(gb_device *device, int ordinal, gb_error *error);
void gb_device_close(gb_device *device);

/* The functions below, and the GPU's calls, are for use between these two, and report to `error`. */
bool gb_device_enter(gb_device *device, gb_error *error);
void gb_device_leave(gb_device *device);

/* Whether a driver call succeeded. `failure` says what it means if not, as in "cannot copy". */
bool gb_device_check(gb_device *device, cu_result result, const char *failure);
bool gb_device_check_as(gb_device *device, cu_result result, gpublur_status status, const char *failure);

/* Of a kernel that takes one struct. It has a row of `blocks` for each image that is being queued. */
bool gb_device_launch(gb_device *device, cu_function function, int blocks, int threads, int shared_bytes,
                      cu_stream stream, void *args);

#endif
