/* Aligned memory that is kept between uses, because faulting in fresh pages costs more than a blur. */
#ifndef GB_BASE_BUFFER_H
#define GB_BASE_BUFFER_H

#include <stddef.h>
#include <stdint.h>

#include "base/error.h"

enum {
    GB_ALIGNMENT = 64
}; /* a cache line, and the widest vector */

typedef struct gb_buffer {
    unsigned char *data;
    size_t size;
} gb_buffer;

/* Makes the buffer hold at least `size` bytes. Growing it loses its content. */
bool gb_buffer_reserve(gb_buffer *buffer, size_t size, gb_error *error);
/* The same, but its first `kept` bytes stay. */
bool gb_buffer_grow(gb_buffer *buffer, size_t size, size_t kept, gb_error *error);

void gb_buffer_free(gb_buffer *buffer);

/* Gives *state zeroed memory unless it has some, and returns it. NULL when out of memory. */
void *gb_allocate_once(void **state, size_t size, gb_error *error);

static inline size_t gb_align(size_t size) {
    return (size + GB_ALIGNMENT - 1) / GB_ALIGNMENT * GB_ALIGNMENT;
}

static inline size_t gb_min_size(size_t a, size_t b) {
    return a < b ? a : b;
}

static inline size_t gb_max_size(size_t a, size_t b) {
    return a > b ? a : b;
}

/* Cuts one buffer into arrays. With no base it only adds up their sizes, so that a single function
 * can both measure a layout and lay it out. */
typedef struct gb_arena {
    unsigned char *base;
    size_t used;
} gb_arena;

static inline void *gb_arena_take(gb_arena *arena, size_t size) {
    void *start = arena->base ? arena->base + arena->used : NULL;
    arena->used += gb_align(size);
    return start;
}

#endif
