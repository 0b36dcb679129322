/* Numbers as files store them. */
#ifndef GB_BASE_BYTE_ORDER_H
#define GB_BASE_BYTE_ORDER_H

#include <endian.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

static inline uint32_t gb_get_be32(const unsigned char *bytes) {
    uint32_t value;
    memcpy(&value, bytes, sizeof value);
    return be32toh(value);
}

static inline void gb_put_be32(unsigned char *bytes, uint32_t value) {
    value = htobe32(value);
    memcpy(bytes, &value, sizeof value);
}

/* To or from big-endian. */
static inline void gb_swap_be16(void *samples, size_t count) {
    uint16_t *sample = samples;
    for (size_t i = 0; i < count; i++)
        sample[i] = be16toh(sample[i]);
}

#endif
