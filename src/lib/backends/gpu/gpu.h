/* What the code in this folder needs of a GPU. It plans launches, keeps buffers and cuts work into bands, for
 * any backend that fills in a gb_gpu_calls. */
#ifndef GB_LIB_BACKENDS_GPU_GPU_H
#define GB_LIB_BACKENDS_GPU_GPU_H

#include "lib/plan/work.h"

/* A backend's own struct for a device begins with this. */
typedef struct gb_gpu {
    const struct gb_gpu_calls *calls;
    gb_error *error; /* of the call in progress */
    char name[96];
    int units;        /* multiprocessors */
    int shared_limit; /* in bytes, for a block */
    int has_watchdog; /* it may drive a display, and end a kernel that runs for a few seconds */
    size_t largest_buffer;
    int images;       /* that each launch covers, while a batch is being queued; 0 at other times */
    int *translucent; /* the device address of a flag for kernels to set */
    double startup_ms;
} gb_gpu;

/* Its address is the device's: it can be added to and given to kernels, but not read through. */
typedef struct gb_device_buffer {
    unsigned char *data;
    size_t size;
} gb_device_buffer;

typedef enum gb_direction {
    GB_UPLOAD,
    GB_DOWNLOAD,
    GB_ON_DEVICE
} gb_direction;

/* Work is done in slices, and a slice in phases. Each phase has a queue, so those of different slices may
 * overlap. Work on the caller's device memory has a phase of its own, on the caller's queue. */
typedef enum gb_phase {
    GB_PHASE_UPLOAD,
    GB_PHASE_FILTER,
    GB_PHASE_DOWNLOAD,
    GB_PHASE_IN_PLACE,
    GB_PHASES
} gb_phase;

enum {
    GB_MAX_SLICES = 4
};

typedef struct gb_kernel_name {
    const char *family;
    int channels, variant;
    int threads;             /* of a block */
    const char *user_source; /* if not NULL, it stands for the rest */
} gb_kernel_name;

struct gb_launch;
struct gb_stage_job;

/* All report failure to gb_gpu.error. */
typedef struct gb_gpu_calls {
    /* Adds a stage's launches to its list: gb_launch_portable, or something faster. */
    bool (*launch_stage)(struct gb_stage_job *job);
    void *(*find_kernel)(gb_gpu *gpu, const gb_kernel_name *name);
    /* How many blocks of a launch a unit runs at once. Only speed depends on it. */
    int (*resident_blocks)(gb_gpu *gpu, const struct gb_launch *launch);

    unsigned char *(*allocate)(gb_gpu *gpu, size_t size);
    void (*release)(gb_gpu *gpu, unsigned char *memory);
    /* For a GPU that shares memory with the host, else NULL. The address of some host memory, which the
     * device then uses in place. Release it afterwards, and if kernels wrote to it, reclaim it before that.
     */
    unsigned char *(*borrow)(gb_gpu *gpu, unsigned char *host, size_t size, bool is_written);
    bool (*reclaim)(gb_gpu *gpu, unsigned char *memory, size_t size);
    /* `from` may be freed once it returns. */
    bool (*upload_tables)(gb_gpu *gpu, unsigned char *to, unsigned char *from, size_t size);

    /* A phase starts once the slice's phase before it has ended. It may be ended more than once. */
    bool (*begin_phase)(gb_gpu *gpu, int slice, gb_phase phase);
    bool (*end_phase)(gb_gpu *gpu, int slice, gb_phase phase);
    bool (*wait_for_phases)(gb_gpu *gpu, gb_phase first, gb_phase last);
    bool (*add_phase_time)(gb_gpu *gpu, int slice, gb_phase phase, double *total_ms);

    /* These use the queue of the latest phase to begin. */
    bool (*copy)(gb_gpu *gpu, gb_direction direction, const gb_window *to, const gb_window *from,
                 gb_span rows, size_t row_bytes);
    bool (*queue_blocks)(gb_gpu *gpu, struct gb_launch *launch, int blocks);
    bool (*wait)(gb_gpu *gpu);
    bool (*clear_translucent)(gb_gpu *gpu);
    bool (*read_translucent)(gb_gpu *gpu, bool *is_set); /* waits first */
} gb_gpu_calls;

/* Makes the buffer hold at least `size` bytes. Growing it loses its content. */
bool gb_gpu_reserve(gb_gpu *gpu, gb_device_buffer *buffer, size_t size);
void gb_gpu_free(gb_gpu *gpu, gb_device_buffer *buffer);

/* That of rows which are each aligned for the widest loads. */
size_t gb_gpu_stride(size_t row_bytes);

/* Makes room for some such rows in the buffer; in a batch, for each image. */
bool gb_gpu_reserve_rows(gb_gpu *gpu, gb_device_buffer *buffer, size_t row_bytes, gb_span rows,
                         gb_window *window);

#endif
