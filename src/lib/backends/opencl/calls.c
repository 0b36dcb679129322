/* gb_gpu_calls, in OpenCL. Nothing is pinned, so work is one slice, and all its phases share one queue. */
#include "lib/backends/gpu/launch.h"
#include "lib/backends/opencl/kernels.h"

enum {
    WITHOUT_WAITING,
    WAITING
};

static bool check(gb_gpu *gpu, ocl_result result) {
    return gb_opencl_check(gb_opencl_device_of(gpu), result, "the GPU failed");
}

static void *find_kernel(gb_gpu *gpu, const gb_kernel_name *name) {
    return gb_find_opencl_kernel(gb_opencl_device_of(gpu), name);
}

/* OpenCL does not say. Today's GPUs hold about this many threads of a kernel with many registers. */
static int resident_blocks(gb_gpu *gpu, const gb_launch *launch) {
    (void)gpu;
    return 512 / launch->threads;
}

/* ---- Memory ---- */

static size_t slot_of(const void *address) {
    return (size_t)((uint64_t)(uintptr_t)address >> GB_OFFSET_BITS) - 1;
}

static size_t offset_of(const void *address) {
    return (size_t)((uintptr_t)address % ((uint64_t)1 << GB_OFFSET_BITS));
}

static ocl_buffer buffer_of(const gb_opencl_device *device, const void *address) {
    return address ? device->buffers[slot_of(address)] : NULL;
}

static unsigned char *create_buffer(gb_gpu *gpu, uint64_t flags, size_t size, void *host) {
    gb_opencl_device *device = gb_opencl_device_of(gpu);
    uint64_t slot = 0;
    while (slot < GB_MAX_BUFFERS && device->buffers[slot])
        slot++;
    ocl_result result = GB_CL_OUT_OF_HOST_MEMORY;
    if (slot < GB_MAX_BUFFERS)
        device->buffers[slot] = device->cl.clCreateBuffer(device->context, flags, size, host, &result);
    if (!gb_opencl_check(device, result, "cannot allocate GPU memory"))
        return NULL;
    return (unsigned char *)(uintptr_t)((slot + 1) << GB_OFFSET_BITS); /* NOLINT(performance-no-int-to-ptr) */
}

static unsigned char *allocate(gb_gpu *gpu, size_t size) {
    return create_buffer(gpu, GB_CL_MEM_READ_WRITE, size, NULL);
}

static unsigned char *borrow(gb_gpu *gpu, unsigned char *host, size_t size, bool is_written) {
    return create_buffer(
        gpu, GB_CL_MEM_USE_HOST_PTR | (is_written ? GB_CL_MEM_READ_WRITE : GB_CL_MEM_READ_ONLY), size, host);
}

static void release(gb_gpu *gpu, unsigned char *memory) {
    gb_opencl_device *device = gb_opencl_device_of(gpu);
    device->cl.clReleaseMemObject(buffer_of(device, memory));
    device->buffers[slot_of(memory)] = NULL;
}

/* ---- Phases. One lasts from the start of its first command to the end of its last. ---- */

static bool begin_phase(gb_gpu *gpu, int slice, gb_phase phase) {
    (void)slice;
    gb_opencl_device *device = gb_opencl_device_of(gpu);
    device->phase = &device->phases[phase];
    gb_forget_commands(device, device->phase);
    return true;
}

static bool end_phase(gb_gpu *gpu, int slice, gb_phase phase) {
    (void)gpu, (void)slice, (void)phase;
    return true;
}

/* Where the next command is to leave its event. */
static ocl_event *next_event(gb_opencl_device *device) {
    gb_commands *commands = device->phase;
    if (commands->last)
        device->cl.clReleaseEvent(commands->last);
    commands->last = NULL;
    return commands->first ? &commands->last : &commands->first;
}

static bool wait_for_queue(gb_gpu *gpu) {
    const gb_opencl_device *device = gb_opencl_device_of(gpu);
    return check(gpu, device->cl.clFinish(device->queue));
}

static bool wait_for_phases(gb_gpu *gpu, gb_phase first, gb_phase last) {
    (void)first, (void)last;
    return wait_for_queue(gpu);
}

/* A command that has failed since it was queued has no times, so this is also where that comes out. */
static bool add_phase_time(gb_gpu *gpu, int slice, gb_phase phase, double *total_ms) {
    (void)slice;
    const gb_opencl_device *device = gb_opencl_device_of(gpu);
    const gb_commands *commands = &device->phases[phase];
    uint64_t start = 0, end = 0;
    if (commands->first &&
        !(check(gpu, device->cl.clGetEventProfilingInfo(commands->first, GB_CL_PROFILING_COMMAND_START,
                                                        sizeof start, &start, NULL)) &&
          check(gpu,
                device->cl.clGetEventProfilingInfo(commands->last ? commands->last : commands->first,
                                                   GB_CL_PROFILING_COMMAND_END, sizeof end, &end, NULL))))
        return false;
    *total_ms += end > start ? (double)(end - start) / 1e6 : 0;
    return true;
}

/* ---- Commands ---- */

typedef struct corner {
    size_t at[3];
} corner;

static corner corner_of(const gb_window *window, int y) {
    const size_t offset = offset_of(gb_window_row(window, y)), stride = (size_t)window->stride;
    return (corner){{offset % stride, offset / stride, 0}};
}

static bool copy_rows(gb_gpu *gpu, gb_direction direction, const gb_window *to, const gb_window *from,
                      gb_span rows, size_t row_bytes) {
    gb_opencl_device *device = gb_opencl_device_of(gpu);
    const size_t zero[3] = {0}, size[3] = {row_bytes, (size_t)gb_span_size(rows), 1};
    const size_t to_stride = (size_t)to->stride, from_stride = (size_t)from->stride;
    const int y = rows.first;
    ocl_result result;
    if (direction == GB_UPLOAD)
        result = device->cl.clEnqueueWriteBufferRect(
            device->queue, buffer_of(device, to->data), WITHOUT_WAITING, corner_of(to, y).at, zero, size,
            to_stride, 0, from_stride, 0, gb_window_row(from, y), 0, NULL, next_event(device));
    else if (direction == GB_DOWNLOAD)
        result = device->cl.clEnqueueReadBufferRect(
            device->queue, buffer_of(device, from->data), WAITING, corner_of(from, y).at, zero, size,
            from_stride, 0, to_stride, 0, gb_window_row(to, y), 0, NULL, next_event(device));
    else
        result = device->cl.clEnqueueCopyBufferRect(
            device->queue, buffer_of(device, from->data), buffer_of(device, to->data), corner_of(from, y).at,
            corner_of(to, y).at, size, from_stride, 0, to_stride, 0, 0, NULL, next_event(device));
    return gb_opencl_check(device, result, "cannot copy pixels to or from the GPU");
}

/* Mapping it is what makes the host's memory current. */
static bool reclaim(gb_gpu *gpu, unsigned char *memory, size_t size) {
    gb_opencl_device *device = gb_opencl_device_of(gpu);
    ocl_result result = GB_CL_SUCCESS;
    void *mapped =
        device->cl.clEnqueueMapBuffer(device->queue, buffer_of(device, memory), WAITING, GB_CL_MAP_READ, 0,
                                      size, 0, NULL, next_event(device), &result);
    return check(gpu, result) &&
           check(gpu, device->cl.clEnqueueUnmapMemObject(device->queue, buffer_of(device, memory), mapped, 0,
                                                         NULL, NULL));
}

static bool write_buffer(gb_gpu *gpu, const void *to, const void *from, size_t size) {
    const gb_opencl_device *device = gb_opencl_device_of(gpu);
    return check(gpu, device->cl.clEnqueueWriteBuffer(device->queue, buffer_of(device, to), WAITING, 0, size,
                                                      from, 0, NULL, NULL));
}

static bool upload_tables(gb_gpu *gpu, unsigned char *to, unsigned char *from, size_t size) {
    gb_opencl_device_of(gpu)->tables = to;
    return write_buffer(gpu, to, from, size);
}

static bool clear_translucent(gb_gpu *gpu) {
    return write_buffer(gpu, gpu->translucent, &(int){0}, sizeof(int));
}

static bool read_translucent(gb_gpu *gpu, bool *is_set) {
    const gb_opencl_device *device = gb_opencl_device_of(gpu);
    int flag = true;
    const ocl_result result = device->cl.clEnqueueReadBuffer(
        device->queue, buffer_of(device, gpu->translucent), WAITING, 0, sizeof flag, &flag, 0, NULL, NULL);
    *is_set = flag;
    return check(gpu, result);
}

_Static_assert(sizeof(gb_stage_args) + 8 * sizeof(uint64_t) <= 1024,
               "every device takes this much as parameters");

/* In the order of STAGE_KERNEL's parameters. */
static ocl_result set_arguments(const gb_opencl_device *device, ocl_kernel kernel, const gb_launch *launch) {
    const gb_stage_args *args = &launch->args.stage;
    const void *const addresses[] = {args->source.window.data,   args->target.window.data,
                                     args->sides[0].window.data, args->sides[1].window.data,
                                     args->sides[2].window.data, device->tables,
                                     args->translucent};
    ocl_result result = device->cl.clSetKernelArg(kernel, 0, sizeof *args, args);
    for (uint32_t i = 0; i < GB_COUNT(addresses); i++)
        result = result ? result
                        : device->cl.clSetKernelArg(kernel, 1 + i, sizeof(ocl_buffer),
                                                    &(ocl_buffer){buffer_of(device, addresses[i])});
    return result ? result
                  : device->cl.clSetKernelArg(kernel, 1 + GB_COUNT(addresses),
                                              (size_t)gb_round_up(gb_max(launch->shared_bytes, 1), 16), NULL);
}

static bool queue_blocks(gb_gpu *gpu, gb_launch *launch, int blocks) {
    gb_opencl_device *device = gb_opencl_device_of(gpu);
    const gb_opencl_kernel *kernel = launch->kernel;
    const size_t items = kernel->group * (size_t)blocks;
    ocl_result result = set_arguments(device, kernel->kernel, launch);
    if (result == GB_CL_SUCCESS)
        result = device->cl.clEnqueueNDRangeKernel(device->queue, kernel->kernel, 1, NULL, &items,
                                                   &kernel->group, 0, NULL, next_event(device));
    return gb_opencl_check(device, result, "cannot launch a kernel");
}

const gb_gpu_calls gb_opencl_calls = {.launch_stage = gb_launch_portable,
                                      .find_kernel = find_kernel,
                                      .resident_blocks = resident_blocks,
                                      .allocate = allocate,
                                      .release = release,
                                      .borrow = borrow,
                                      .reclaim = reclaim,
                                      .upload_tables = upload_tables,
                                      .begin_phase = begin_phase,
                                      .end_phase = end_phase,
                                      .wait_for_phases = wait_for_phases,
                                      .add_phase_time = add_phase_time,
                                      .copy = copy_rows,
                                      .queue_blocks = queue_blocks,
                                      .wait = wait_for_queue,
                                      .clear_translucent = clear_translucent,
                                      .read_translucent = read_translucent};
