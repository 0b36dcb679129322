/* WebP's container. libwebp's own demuxer and muxer need all of a file in memory, and the second takes time
 * that is quadratic in the frames. */
#ifndef GB_TOOL_FORMATS_WEBP_CHUNKS_H
#define GB_TOOL_FORMATS_WEBP_CHUNKS_H

#include <stddef.h>
#include <stdint.h>

enum {
    GB_WEBP_FILE_HEAD = 12, /* RIFF, the size of what follows that, WEBP */
    GB_WEBP_CHUNK_HEAD = 8, /* a name and a size; the content is padded to an even one */
    GB_WEBP_VP8X_BYTES = 10,
    GB_WEBP_ANIM_BYTES = 6,
    GB_WEBP_ANMF_BYTES = 16 /* before the frame's own chunks */
};

static inline uint32_t gb_webp_number(const unsigned char *bytes, int size) {
    uint32_t value = 0;
    while (size-- > 0)
        value = value << 8 | bytes[size];
    return value;
}

static inline void gb_webp_put_number(unsigned char *bytes, int size, uint64_t value) {
    for (int i = 0; i < size; i++)
        bytes[i] = (unsigned char)(value >> 8 * i);
}

#endif
