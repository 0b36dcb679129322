/* The part of os/libc.h that only Windows needs. The macros keep these clear of a later runtime's own. */
#ifndef GB_OS_WINDOWS_LIBC_H
#define GB_OS_WINDOWS_LIBC_H

#include <malloc.h>
#include <stdlib.h>
#include <string.h>

#define aligned_alloc(alignment, size) _aligned_malloc(size, alignment)
#define aligned_free _aligned_free

#define strndup gb_strndup
static inline char *gb_strndup(const char *text, size_t most) {
    const size_t length = strnlen(text, most);
    char *copy = (char *)calloc(length + 1, 1);
    return copy ? (char *)memcpy(copy, text, length) : NULL;
}

#define strsep gb_strsep
static inline char *gb_strsep(char **rest, const char *separators) {
    char *field = *rest;
    *rest = field ? strpbrk(field, separators) : NULL;
    if (*rest)
        *(*rest)++ = '\0';
    return field;
}

#define memmem gb_memmem
static inline void *gb_memmem(const void *bytes, size_t size, const void *wanted, size_t wanted_size) {
    for (const char *place = (const char *)bytes; size >= wanted_size; place++, size--)
        if (wanted_size == 0 || (*place == *(const char *)wanted && memcmp(place, wanted, wanted_size) == 0))
            return (void *)place;
    return NULL;
}

#endif
