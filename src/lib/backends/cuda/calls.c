/* gb_gpu_calls, in the Driver API. A phase's queue is a stream, and its two ends are events. */
#include <stdio.h>
#include <string.h>

#include "lib/backends/cuda/kernels.h"
#include "lib/backends/cuda/tuned.h"

static bool check(gb_gpu *gpu, cu_result result) {
    return gb_device_check(gb_device_of(gpu), result, "the GPU failed");
}

static void *find_kernel(gb_gpu *gpu, const gb_kernel_name *name) {
    char module[48];
    snprintf(module, sizeof module, "%s_%d_%d", name->family, name->channels, name->variant);
    return name->user_source ? gb_device_user_kernel(gb_device_of(gpu), name->user_source)
                             : gb_device_kernel(gb_device_of(gpu), module);
}

static int resident_blocks(gb_gpu *gpu, const gb_launch *launch) {
    int blocks = 1;
    gb_device_of(gpu)->cu.cuOccupancyMaxActiveBlocksPerMultiprocessor(
        &blocks, launch->kernel, launch->threads, (size_t)launch->shared_bytes);
    return blocks;
}

/* ---- Memory. While a batch is queued, it is allocated and released in the order of its stream. ---- */

/* It keeps some memory that is freed, so that a repeated call takes nothing from the system. */
static bool has_pool(gb_device *device) {
    const cu_pool_properties properties = {GB_CU_PINNED_ALLOCATION, .location_type = GB_CU_ON_DEVICE,
                                           .device = device->handle};
    uint64_t kept_bytes = 1 << 30;
    if (!device->pool && !device->lacks_pools) {
        device->lacks_pools =
            !device->cu.cuMemPoolCreate ||
            device->cu.cuMemPoolCreate(&device->pool, (const struct CUmemPoolProps_st *)&properties) !=
                GB_CU_SUCCESS;
        if (!device->lacks_pools)
            device->cu.cuMemPoolSetAttribute(device->pool, GB_CU_POOL_KEEPS, &kept_bytes);
    }
    return !device->lacks_pools;
}

static unsigned char *allocate(gb_gpu *gpu, size_t size) {
    gb_device *device = gb_device_of(gpu);
    cu_pointer address = 0;
    const cu_result result =
        gpu->images > 0 && has_pool(device)
            ? device->cu.cuMemAllocFromPoolAsync(&address, size, device->pool, device->stream)
            : device->cu.cuMemAlloc_v2(&address, size);
    if (!gb_device_check(device, result, "cannot allocate GPU memory"))
        return NULL;
    return (unsigned char *)(uintptr_t)address; /* NOLINT(performance-no-int-to-ptr) */
}

static void release(gb_gpu *gpu, unsigned char *memory) {
    gb_device *device = gb_device_of(gpu);
    if (gpu->images > 0 && has_pool(device)) {
        device->cu.cuMemFreeAsync((uintptr_t)memory, device->stream);
        return;
    }
    if (gpu->images > 0)
        device->cu.cuStreamSynchronize(device->stream);
    device->cu.cuMemFree_v2((uintptr_t)memory);
}

/* ---- Copies ---- */

static cu_copy_side copy_side(const gb_window *window, int y, bool on_host) {
    const unsigned char *row = gb_window_row(window, y);
    return (cu_copy_side){.memory_type = on_host ? GB_CU_MEMORY_HOST : GB_CU_MEMORY_DEVICE,
                          .host = row,
                          .device = (uintptr_t)row,
                          .pitch = (size_t)window->stride};
}

/* The driver refuses a pitch above its limit, and within the device it may refuse any that it did not choose
 * itself. Rows then go one at a time. */
static cu_result copy_with_gaps(const gb_device *device, const cu_copy *copy) {
    const size_t limit = (size_t)device->max_pitch;
    cu_result result = GB_CU_INVALID_VALUE;
    if (copy->from.pitch <= limit && copy->to.pitch <= limit)
        result = device->cu.cuMemcpy2DAsync_v2((const struct CUDA_MEMCPY2D_st *)copy, device->stream);
    if (result != GB_CU_INVALID_VALUE)
        return result;
    result = GB_CU_SUCCESS;
    for (size_t y = 0; y < copy->rows && result == GB_CU_SUCCESS; y++)
        result = device->cu.cuMemcpyAsync(copy->to.device + y * copy->to.pitch,
                                          copy->from.device + y * copy->from.pitch, copy->row_bytes,
                                          device->stream);
    return result;
}

static bool copy_rows(gb_gpu *gpu, gb_direction direction, const gb_window *to, const gb_window *from,
                      gb_span rows, size_t row_bytes) {
    gb_device *device = gb_device_of(gpu);
    const cu_copy copy = {copy_side(from, rows.first, direction == GB_UPLOAD),
                          copy_side(to, rows.first, direction == GB_DOWNLOAD), row_bytes,
                          (size_t)gb_span_size(rows)};
    const bool packed = copy.from.pitch == row_bytes && copy.to.pitch == row_bytes;
    const cu_result result = packed ? device->cu.cuMemcpyAsync(copy.to.device, copy.from.device,
                                                               row_bytes * copy.rows, device->stream)
                                    : copy_with_gaps(device, &copy);
    return gb_device_check(device, result, "cannot copy pixels to or from the GPU");
}

static bool upload_as_arguments(gb_device *device, unsigned char *to, const unsigned char *from,
                                size_t size) {
    const int images = device->gpu.images;
    cu_function function = gb_device_kernel(device, "upload");
    gb_upload_args args;
    bool queued = function != NULL;
    device->gpu.images = 1;
    for (size_t at = 0; queued && at < size; at += sizeof args.words) {
        const size_t bytes = size - at < sizeof args.words ? size - at : sizeof args.words;
        args.target = (unsigned *)(to + at);
        args.count = (int)(bytes / sizeof *args.words);
        memcpy(args.words, from + at, bytes);
        queued = gb_device_launch(device, function, 1, GB_BATCH_THREADS, 0, device->stream, &args);
    }
    device->gpu.images = images;
    return queued;
}

static bool upload_tables(gb_gpu *gpu, unsigned char *to, unsigned char *from, size_t size) {
    gb_device *device = gb_device_of(gpu);
    if (gpu->images > 0)
        return upload_as_arguments(device, to, from, size);
    return check(gpu, device->cu.cuMemcpyAsync((uintptr_t)to, (uintptr_t)from, size, NULL)) &&
           check(gpu, device->cu.cuStreamSynchronize(NULL));
}

/* ---- Queues ---- */

static bool begin_phase(gb_gpu *gpu, int slice, gb_phase phase) {
    gb_device *device = gb_device_of(gpu);
    const bool follows = phase == GB_PHASE_FILTER || phase == GB_PHASE_DOWNLOAD;
    device->stream = device->streams[phase];
    return (!follows || check(gpu, device->cu.cuStreamWaitEvent(device->stream,
                                                                device->events[slice][phase - 1].end, 0))) &&
           check(gpu, device->cu.cuEventRecord(device->events[slice][phase].start, device->stream));
}

static bool end_phase(gb_gpu *gpu, int slice, gb_phase phase) {
    const gb_device *device = gb_device_of(gpu);
    return check(gpu, device->cu.cuEventRecord(device->events[slice][phase].end, device->stream));
}

static bool wait_for_phases(gb_gpu *gpu, gb_phase first, gb_phase last) {
    const gb_device *device = gb_device_of(gpu);
    bool ok = true;
    for (gb_phase phase = first; phase <= last; phase++)
        ok = check(gpu, device->cu.cuStreamSynchronize(device->streams[phase])) && ok;
    return ok;
}

static bool add_phase_time(gb_gpu *gpu, int slice, gb_phase phase, double *total_ms) {
    const gb_device *device = gb_device_of(gpu);
    float ms = 0;
    const bool known = check(gpu, device->cu.cuEventElapsedTime(&ms, device->events[slice][phase].start,
                                                                device->events[slice][phase].end));
    *total_ms += ms;
    return known;
}

static bool queue_blocks(gb_gpu *gpu, gb_launch *launch, int blocks) {
    gb_device *device = gb_device_of(gpu);
    return gb_device_launch(device, launch->kernel, blocks, launch->threads, launch->shared_bytes,
                            device->stream, &launch->args);
}

static bool wait_for_stream(gb_gpu *gpu) {
    const gb_device *device = gb_device_of(gpu);
    return check(gpu, device->cu.cuStreamSynchronize(device->stream));
}

/* The flag is host memory that kernels can write. */
static bool clear_translucent(gb_gpu *gpu) {
    *gpu->translucent = false;
    return true;
}

static bool read_translucent(gb_gpu *gpu, bool *is_set) {
    const bool ok = wait_for_stream(gpu);
    *is_set = *gpu->translucent;
    return ok;
}

const gb_gpu_calls gb_cuda_calls = {.launch_stage = gb_launch_tuned,
                                    .find_kernel = find_kernel,
                                    .resident_blocks = resident_blocks,
                                    .allocate = allocate,
                                    .release = release,
                                    .upload_tables = upload_tables,
                                    .begin_phase = begin_phase,
                                    .end_phase = end_phase,
                                    .wait_for_phases = wait_for_phases,
                                    .add_phase_time = add_phase_time,
                                    .copy = copy_rows,
                                    .queue_blocks = queue_blocks,
                                    .wait = wait_for_stream,
                                    .clear_translucent = clear_translucent,
                                    .read_translucent = read_translucent};
