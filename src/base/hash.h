/* FNV-1a, for telling texts apart. It is no defence against one that is made to collide. */
#ifndef GB_BASE_HASH_H
#define GB_BASE_HASH_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define GB_EMPTY_HASH 0xcbf29ce484222325ULL

static inline uint64_t gb_hash(uint64_t hash, const void *bytes, size_t size) {
    for (size_t i = 0; i < size; i++)
        hash = (hash ^ ((const unsigned char *)bytes)[i]) * 0x100000001b3;
    return hash;
}

static inline uint64_t gb_hash_text(uint64_t hash, const char *text) {
    return gb_hash(hash, text, strlen(text) + 1);
}

#endif
