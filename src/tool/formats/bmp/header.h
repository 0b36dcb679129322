/* The start of a BMP file. Each later version of the header adds fields to the one before. */
#ifndef GB_TOOL_FORMATS_BMP_HEADER_H
#define GB_TOOL_FORMATS_BMP_HEADER_H

#include <stddef.h>
#include <stdint.h>

typedef struct __attribute__((packed)) gb_bmp_header {
    char signature[2];
    uint32_t file_size, reserved, pixels_at;
    uint32_t header_size;  /* from here on */
    int32_t width, height; /* rows run from the bottom up, unless the height is negative */
    uint16_t planes, bits;
    uint32_t compression, pixels_size;
    int32_t per_metre[2];
    uint32_t colours, important_colours;
    uint32_t masks[4]; /* of red, green, blue and alpha */
    char colour_space[4];
    uint32_t calibration[12];
    uint32_t intent, profile_at, profile_size, reserved_too;
} gb_bmp_header;

enum {
    GB_BMP_FILE_HEAD = offsetof(gb_bmp_header, header_size),
    GB_BMP_CORE_HEADER = 12, /* OS/2's, with sides of 16 bits */
    GB_BMP_INFO_HEADER = 40,
    GB_BMP_V5_HEADER = sizeof(gb_bmp_header) - GB_BMP_FILE_HEAD
};

enum {
    GB_BMP_PLAIN,
    GB_BMP_RLE8,
    GB_BMP_RLE4,
    GB_BMP_MASKS,
    GB_BMP_MASKS_WITH_ALPHA = 6
};

static inline size_t gb_bmp_row_bytes(int width, int bits) {
    return ((size_t)width * (size_t)bits + 31) / 32 * 4;
}

#endif
