/* One GPU: its context, its kernels and its memory. */
#ifndef GB_LIB_BACKENDS_CUDA_DEVICE_H
#define GB_LIB_BACKENDS_CUDA_DEVICE_H

#include "lib/backends/cuda/driver.h"
#include "lib/plan/window.h"

typedef struct gb_kernel {
    cu_module module;
    cu_function function;
} gb_kernel;

typedef enum gb_tensor_cores {
    GB_TENSORS_UNTESTED,
    GB_TENSORS_EXACT,
    GB_TENSORS_UNUSABLE
} gb_tensor_cores;

/* While a batch is being queued. */
typedef struct gb_queueing {
    int images; /* that each launch covers; 0 at other times */
    cu_stream stream;
} gb_queueing;

typedef struct gb_device {
    gb_driver cu;
    gb_error *error; /* of the call in progress */
    int handle;
    cu_context context;
    char name[96];
    int capability;     /* 80 for sm_80 */
    int driver_version; /* 12040 for CUDA 12.4 */
    int sm_count, shared_limit, max_pitch;
    int has_watchdog; /* it drives a display, and ends a kernel that runs for a few seconds */
    gb_tensor_cores tensor_cores;
    gb_kernel *kernels;    /* one for each module, loaded on first use */
    gb_kernel user_kernel; /* the latest */
    uint64_t user_source_hash;
    bool refuses_ptx;
    gb_queueing queueing;
    cu_pool pool; /* made on first need */
    bool lacks_pools;
    double startup_ms;
} gb_device;

/* Close the device even if this fails. */
bool gb_device_open(gb_device *device, int ordinal, gb_error *error);
void gb_device_close(gb_device *device);

/* The functions below are for use between these two, and report to `error`. */
bool gb_device_enter(gb_device *device, gb_error *error);
void gb_device_leave(gb_device *device);

/* Whether a driver call succeeded. `failure` says what it means if not, as in "cannot copy". */
bool gb_device_check(gb_device *device, cu_result result, const char *failure);
bool gb_device_check_as(gb_device *device, cu_result result, gpublur_status status, const char *failure);

typedef struct gb_device_buffer {
    unsigned char *data;
    size_t size;
} gb_device_buffer;

/* Makes the buffer hold at least `size` bytes. Growing it loses its content. While a batch is queued,
 * both take effect in the order of its stream. */
bool gb_device_reserve(gb_device *device, gb_device_buffer *buffer, size_t size);
void gb_device_free(gb_device *device, gb_device_buffer *buffer);

/* Makes room for some rows in the buffer, each aligned for the widest loads; in a batch, for each image. */
bool gb_device_reserve_rows(gb_device *device, gb_device_buffer *buffer, size_t row_bytes, gb_span rows,
                            gb_window *window);

/* Of a kernel that takes one struct. It has a row of `blocks` for each image that is being queued. */
bool gb_device_launch(gb_device *device, cu_function function, int blocks, int threads, int shared_bytes,
                      cu_stream stream, void *args);

typedef enum gb_direction {
    GB_UPLOAD,
    GB_DOWNLOAD,
    GB_ON_DEVICE
} gb_direction;

/* Queues a copy of `rows`, which both windows hold. */
bool gb_device_copy(gb_device *device, gb_direction direction, const gb_window *to, const gb_window *from,
                    gb_span rows, size_t row_bytes, cu_stream stream);

#endif
