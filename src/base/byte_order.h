/* Numbers as files store them. */
#ifndef GB_BASE_BYTE_ORDER_H
#define GB_BASE_BYTE_ORDER_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* Samples and TIFF's numbers are written as they lie in memory. */
_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "gpublur is for little-endian machines");

/* These two go to or from big-endian. */
static inline uint32_t gb_swap_be32(uint32_t value) {
    return __builtin_bswap32(value);
}

static inline void gb_swap_be16(void *samples, size_t count) {
    uint16_t *sample = samples;
    for (size_t i = 0; i < count; i++)
        sample[i] = __builtin_bswap16(sample[i]);
}

static inline uint32_t gb_get_be32(const unsigned char *bytes) {
    uint32_t value;
    memcpy(&value, bytes, sizeof value);
    return gb_swap_be32(value);
}

static inline unsigned gb_get_be16(const unsigned char *bytes) {
    return (unsigned)bytes[0] << 8 | bytes[1];
}

static inline uint64_t gb_get_be64(const unsigned char *bytes) {
    return (uint64_t)gb_get_be32(bytes) << 32 | gb_get_be32(bytes + 4);
}

static inline void gb_put_be32(unsigned char *bytes, uint32_t value) {
    value = gb_swap_be32(value);
    memcpy(bytes, &value, sizeof value);
}

#endif
