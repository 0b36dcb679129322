#include "base/buffer.h"

#include <stdlib.h>

bool gb_buffer_reserve(gb_buffer *buffer, size_t size, gb_error *error) {
    if (size <= buffer->size)
        return true;
    gb_buffer_free(buffer);
    buffer->data = aligned_alloc(GB_ALIGNMENT, gb_align(size));
    if (!buffer->data)
        return gb_fail_memory(error);
    buffer->size = size;
    return true;
}

void gb_buffer_free(gb_buffer *buffer) {
    free(buffer->data);
    *buffer = (gb_buffer){0};
}
