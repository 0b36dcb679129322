#include "lib/backends/gpu/gpu.h"

enum {
    CACHE_LINE = 128
};

bool gb_gpu_reserve(gb_gpu *gpu, gb_device_buffer *buffer, size_t size) {
    if (size <= buffer->size)
        return true;
    if (size > gpu->largest_buffer)
        return gb_fail(gpu->error, GPUBLUR_ERROR_MEMORY,
                       "the filter needs %zu MB in one piece, and %s gives %zu at most", (size >> 20) + 1,
                       gpu->name, gpu->largest_buffer >> 20);
    gb_gpu_free(gpu, buffer);
    buffer->data = gpu->calls->allocate(gpu, size);
    buffer->size = buffer->data ? size : 0;
    return buffer->data != NULL;
}

void gb_gpu_free(gb_gpu *gpu, gb_device_buffer *buffer) {
    if (buffer->data)
        gpu->calls->release(gpu, buffer->data);
    *buffer = (gb_device_buffer){0};
}

/* Padding a narrow row to a whole cache line would only waste memory. */
size_t gb_gpu_stride(size_t row_bytes) {
    const size_t alignment = row_bytes < (size_t)8 * CACHE_LINE ? 16 : CACHE_LINE;
    return (row_bytes + alignment - 1) / alignment * alignment;
}

bool gb_gpu_reserve_rows(gb_gpu *gpu, gb_device_buffer *buffer, size_t row_bytes, gb_span rows,
                         gb_window *window) {
    const size_t stride = gb_gpu_stride(row_bytes), image_bytes = stride * (size_t)gb_span_size(rows);
    if (!gb_gpu_reserve(gpu, buffer, image_bytes * (size_t)gb_max(gpu->images, 1)))
        return false;
    *window = (gb_window){buffer->data, (gb_int64)stride, rows, (gb_int64)image_bytes};
    return true;
}
