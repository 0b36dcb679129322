#include "base/buffer.h"

#include <stdlib.h>
#include <string.h>

#include "os/libc.h"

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

bool gb_buffer_grow(gb_buffer *buffer, size_t size, size_t kept, gb_error *error) {
    if (size <= buffer->size)
        return true;
    gb_buffer larger = {0};
    if (!gb_buffer_reserve(&larger, size, error))
        return false;
    if (kept > 0)
        memcpy(larger.data, buffer->data, kept);
    gb_buffer_free(buffer);
    *buffer = larger;
    return true;
}

void gb_buffer_free(gb_buffer *buffer) {
    aligned_free(buffer->data);
    *buffer = (gb_buffer){0};
}

void *gb_allocate_once(void **state, size_t size, gb_error *error) {
    if (!*state)
        *state = calloc(1, size);
    if (!*state)
        gb_fail_memory(error);
    return *state;
}
