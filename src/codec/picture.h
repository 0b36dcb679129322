/* What a file says about its image, apart from the pixels. */
#ifndef GB_CODEC_PICTURE_H
#define GB_CODEC_PICTURE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "gpublur.h"

typedef struct gb_bytes {
    const unsigned char *data;
    size_t size;
} gb_bytes;

/* How a JPEG was compressed, so that it can be compressed the same way again. */
typedef struct gb_jpeg_style {
    int components; /* 0 if the picture is not from a JPEG */
    bool rgb;       /* stored as RGB, not as YCbCr */
    int sampling[3][2];
    int table_of[3];
    unsigned tables[4][64];
} gb_jpeg_style;

typedef struct gb_png_chunk {
    char name[5];
    gb_bytes content;
} gb_png_chunk;

enum {
    GB_MAX_PNG_CHUNKS = 5,
    GB_UPRIGHT = 1
};

/* The bytes that this points to belong to the reader. */
typedef struct gb_picture {
    int width, height;
    int channels; /* 2 and 4 end with straight alpha */
    gpublur_sample_type type;
    uint32_t max_value; /* 0: all of the type */
    int orientation;    /* as in EXIF, 1 to 8 */
    gb_bytes icc_profile;
    gb_jpeg_style jpeg;
    gb_png_chunk png_chunks[GB_MAX_PNG_CHUNKS]; /* colour data and resolution */
    int png_chunk_count;
} gb_picture;

static inline size_t gb_picture_pixel_bytes(const gb_picture *picture) {
    return (size_t)picture->channels << picture->type;
}

static inline size_t gb_picture_row_bytes(const gb_picture *picture) {
    return (size_t)picture->width * gb_picture_pixel_bytes(picture);
}

static inline size_t gb_picture_bytes(const gb_picture *picture) {
    return gb_picture_row_bytes(picture) * (size_t)picture->height;
}

static inline bool gb_picture_has_alpha(const gb_picture *picture) {
    return picture->channels % 2 == 0;
}

/* Whether the stored rows are the displayed columns. */
static inline bool gb_picture_is_sideways(const gb_picture *picture) {
    return picture->orientation >= 5;
}

#endif
