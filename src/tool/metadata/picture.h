/* What a file says about its image, apart from the pixels. */
#ifndef GB_TOOL_METADATA_PICTURE_H
#define GB_TOOL_METADATA_PICTURE_H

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
    int components;   /* 0 if the picture is not from a JPEG */
    int colour_space; /* libjpeg's name for what is stored */
    bool adobe_marker;
    int sampling[4][2];
    bool has_tables;
    int table_of[4];
    unsigned tables[4][64];
} gb_jpeg_style;

typedef struct gb_webp_style {
    bool is_source;
    uint32_t background;
} gb_webp_style;

/* How a file was compressed, so that its like can keep as much. */
typedef struct gb_coding {
    bool lossy;
    bool full_chroma; /* though lossy, its colour is not subsampled */
    int bits;         /* of 16-bit samples, where the file has fewer; else 0 */
} gb_coding;

typedef struct gb_animation {
    bool is_set;
    double seconds; /* for which this frame shows */
    int plays;      /* 0: without end */
} gb_animation;

/* Types of sample that files have and the library has not. They are filtered as floats; see storage.h. */
typedef enum gb_storage {
    GB_AS_FILTERED,
    GB_INT8,
    GB_INT16,
    GB_INT32,
    GB_UINT32,
    GB_FLOAT16,
    GB_DOUBLE
} gb_storage;

/* A channel beyond colour and alpha, such as depth or infrared. */
typedef struct gb_extra {
    const char *name; /* may be NULL */
    gb_storage storage;
    int tiff_kind; /* as in its ExtraSamples */
} gb_extra;

/* An EXR's pixels are its data window, which may be more or less than what is displayed. */
typedef struct gb_exr_style {
    bool is_source;
    int x, y;             /* of the first pixel */
    int display[4];       /* left, top, right and bottom, the last two included */
    const char *names[4]; /* of the channels; NULL: the usual one */
    gb_bytes attributes;  /* those that are kept, as the file has them */
} gb_exr_style;

/* PNG's ways to describe colour without a profile. */
typedef enum gb_colour_chunk {
    GB_CHUNK_CICP,
    GB_CHUNK_SRGB,
    GB_CHUNK_GAMA,
    GB_CHUNK_CHRM,
    GB_CHUNK_MDCV,
    GB_CHUNK_CLLI,
    GB_COLOUR_CHUNKS
} gb_colour_chunk;

enum {
    GB_MAX_COLOUR_CHUNK_BYTES = 32
};

typedef struct gb_colour {
    gb_bytes profile; /* ICC */
    bool adobe_rgb;   /* cameras say so in EXIF alone */
    bool is_lab;      /* only on the way out of a TIFF */
    bool is_light;    /* floats in proportion to light, which may pass 1; cHRM has any primaries but sRGB's */
    bool has_chunk[GB_COLOUR_CHUNKS];
    unsigned char chunks[GB_COLOUR_CHUNKS][GB_MAX_COLOUR_CHUNK_BYTES];
} gb_colour;

/* Numbered as in TIFF and EXIF. */
typedef enum gb_unit {
    GB_NO_RESOLUTION,
    GB_ASPECT_ONLY,
    GB_PER_INCH,
    GB_PER_CENTIMETRE
} gb_unit;

typedef struct gb_resolution {
    gb_unit unit;
    double x, y;
} gb_resolution;

enum {
    GB_UPRIGHT = 1
};

/* The EXIF tags that are worth keeping; see exif_tags.h. */
typedef struct gb_exif_tags gb_exif_tags;

/* The fields of XMP and IPTC that are worth keeping; see fields.h. */
typedef struct gb_fields gb_fields;

/* How a TIFF's pages make up a stack, as ImageJ, OME or tifffile says it; see layout.h. */
typedef struct gb_layout {
    gb_bytes text;
    gpublur_sample_type type; /* of the samples that it was written for */
    bool rescaled;            /* their values have since changed their meaning */
    bool rearranged;          /* they are no longer stored in the shape that they had */
} gb_layout;

/* GDAL's mark for a sample that has no value. It may be NaN. */
typedef struct gb_nodata {
    bool is_set;
    float value;
    double stored; /* what it is in a file that has a gb_storage */
} gb_nodata;

/* What this points to belongs to the reader. A row holds its pixels, and then a row of each extra channel. */
typedef struct gb_picture {
    int width, height;
    int channels; /* 2 and 4 end with alpha, unless they are CMYK */
    gpublur_sample_type type;
    uint32_t max_value; /* 0: all of the type */
    gb_storage storage;
    int extra_count;
    const gb_extra *extras;
    bool cmyk; /* 0 is full ink, as in Adobe's JPEG, so that all zeros are black as elsewhere */
    bool premultiplied;
    bool has_palette;     /* in the file */
    bool extra_is_data;   /* the channel in alpha's place is another band, such as infrared */
    bool moved;           /* turned or expanded, so that tags which give places are out of date */
    bool resized;         /* so that those which give a pixel's size are too */
    bool wraps_jpeg;      /* it is not a JPEG file, but is compressed like one */
    bool is_primary;      /* of a HEIC's several images, the one that viewers show */
    int orientation;      /* as in EXIF, 1 to 8 */
    bool has_orientation; /* the file's EXIF gives one */
    gb_nodata nodata;
    gb_layout layout;
    gb_fields *fields; /* may be NULL */
    unsigned withheld; /* the gb_field_class bits of what is not to be written */
    gb_colour colour;
    gb_resolution resolution;
    gb_exif_tags *exif; /* may be NULL */
    gb_animation animation;
    gb_coding coding;
    gb_jpeg_style jpeg;
    gb_webp_style webp;
    gb_exr_style exr;
} gb_picture;

static inline size_t gb_picture_pixel_bytes(const gb_picture *picture) {
    return (size_t)picture->channels << picture->type;
}

static inline size_t gb_picture_row_samples(const gb_picture *picture) {
    return (size_t)picture->width * (size_t)(picture->channels + picture->extra_count);
}

static inline size_t gb_picture_row_bytes(const gb_picture *picture) {
    return gb_picture_row_samples(picture) << picture->type;
}

/* Part 0 is the pixels, and each extra channel is one more. This is where one begins in a row, in bytes. */
static inline size_t gb_picture_part_offset(const gb_picture *picture, int part) {
    return part == 0 ? 0 : (size_t)picture->width * (size_t)(picture->channels + part - 1) << picture->type;
}

/* Where a sample lies in a row, with the extra channels counted after the others. */
static inline size_t gb_picture_sample_index(const gb_picture *picture, size_t x, int channel) {
    return channel < picture->channels ? x * (size_t)picture->channels + (size_t)channel
                                       : (size_t)channel * (size_t)picture->width + x;
}

static inline size_t gb_picture_pixels(const gb_picture *picture) {
    return (size_t)picture->width * (size_t)picture->height;
}

static inline size_t gb_picture_bytes(const gb_picture *picture) {
    return gb_picture_row_bytes(picture) * (size_t)picture->height;
}

static inline bool gb_picture_has_alpha(const gb_picture *picture) {
    return picture->channels % 2 == 0 && !picture->cmyk;
}

static inline bool gb_picture_is_grey(const gb_picture *picture) {
    return picture->channels < 3;
}

/* The sample of white, and of opaque alpha. */
static inline uint32_t gb_picture_full_scale(const gb_picture *picture) {
    if (picture->max_value)
        return picture->max_value;
    return picture->type == GPUBLUR_F32 ? 1 : picture->type == GPUBLUR_U8 ? UINT8_MAX : UINT16_MAX;
}

/* A part as a picture of its own, but for the distance between its rows. */
static inline gb_picture gb_picture_part(const gb_picture *picture, int part) {
    gb_picture own = *picture;
    own.extra_count = 0;
    if (part > 0) {
        own.channels = 1;
        own.cmyk = own.premultiplied = own.extra_is_data = false;
    }
    return own;
}

/* Whether the stored rows are the displayed columns. */
static inline bool gb_picture_is_sideways(const gb_picture *picture) {
    return picture->orientation >= 5;
}

#endif
