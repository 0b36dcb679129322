/* The functions that glibc has and some C libraries lack. Any layer may include this. */
#ifndef GB_OS_LIBC_H
#define GB_OS_LIBC_H

#include <errno.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

/* To GCC for Windows, "printf" means Microsoft's old one, which has no %zu. */
#if defined(_WIN32) && !defined(__clang__)
#define GB_PRINTF(format_at, values_at) __attribute__((format(gnu_printf, format_at, values_at)))
#else
#define GB_PRINTF(format_at, values_at) __attribute__((format(printf, format_at, values_at)))
#endif

#if defined(_WIN32) || defined(__APPLE__)
#define reallocarray gb_reallocarray
static inline void *gb_reallocarray(void *items, size_t count, size_t size) {
    if (size == 0 || count <= SIZE_MAX / size)
        return realloc(items, count * size);
    errno = ENOMEM;
    return NULL;
}
#endif

#ifdef __APPLE__
#define mempcpy gb_mempcpy
static inline void *gb_mempcpy(void *to, const void *from, size_t size) {
    return (char *)memcpy(to, from, size) + size;
}
#endif

/* aligned_free takes what aligned_alloc gave, which Windows' free cannot. */
#ifdef _WIN32
#include "os/windows/libc.h"
#else
#define aligned_free free
#endif

#endif
