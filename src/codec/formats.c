/* The table of output formats, and what their writers share. */
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/numbers.h"
#include "codec/writer.h"

enum {
    BAND_BYTES = 1 << 20
};

#if GB_HAVE_WEBP
#define WEBP &gb_webp_encoder
#else
#define WEBP NULL
#endif
#if GB_HAVE_TIFF
#define TIFF &gb_tiff_encoder
#else
#define TIFF NULL
#endif

#define GREY GB_BIT(1)
#define RGB GB_BIT(3)
#define RGBA GB_BIT(4)
#define ANY_CHANNELS (GREY | GB_BIT(2) | RGB | RGBA)
#define BYTES GB_BIT(GPUBLUR_U8)
#define INTEGERS (BYTES | GB_BIT(GPUBLUR_U16))
#define FLOATS GB_BIT(GPUBLUR_F32)

const gb_format gb_formats[] = {
    {"png",
     {"png"},
     &gb_png_encoder,
     ANY_CHANNELS,
     INTEGERS,
     .holds = GB_HOLDS_METADATA | GB_HOLDS_COLOUR_CHUNKS},
    {"jpeg",
     {"jpg", "jpe", "jfif"},
     &gb_jpeg_encoder,
     GREY | RGB,
     BYTES,
     .holds = GB_HOLDS_METADATA | GB_HOLDS_CMYK | GB_HOLDS_QUALITY},
    {"webp",
     {"webp"},
     WEBP,
     RGB | RGBA,
     BYTES,
     .holds = GB_HOLDS_METADATA | GB_HOLDS_ANIMATION | GB_HOLDS_QUALITY},
    {"tiff",
     {"tiff", "tif"},
     TIFF,
     ANY_CHANNELS,
     INTEGERS | FLOATS,
     .holds = GB_HOLDS_METADATA | GB_HOLDS_CMYK | GB_HOLDS_ANY_EXTRA | GB_HOLDS_NODATA | GB_HOLDS_PAGES},
    {"pam", {"pam"}, &gb_pam_encoder, ANY_CHANNELS, INTEGERS, .holds = GB_HOLDS_CMYK | GB_HOLDS_PAGES},
    {"pnm", {"pnm"}, &gb_netpbm_encoder, GREY | RGB, INTEGERS, .holds = GB_HOLDS_PAGES},
    {"ppm", {"ppm"}, &gb_netpbm_encoder, RGB, INTEGERS, .holds = GB_HOLDS_PAGES},
    {"pgm", {"pgm"}, &gb_netpbm_encoder, GREY, INTEGERS, .holds = GB_HOLDS_PAGES},
    {"pbm", {"pbm"}, &gb_netpbm_encoder, GREY, BYTES, GB_HOLDS_PAGES, .bilevel = true},
    {"pfm", {"pfm"}, &gb_pfm_encoder, GREY | RGB, FLOATS, .holds = GB_HOLDS_PAGES},
    {"y4m", {"y4m"}, .video = true},
    {"plain-ppm", {"ppm"}, &gb_netpbm_encoder, RGB, INTEGERS, .plain_text = true},
    {"plain-pgm", {"pgm"}, &gb_netpbm_encoder, GREY, INTEGERS, .plain_text = true},
    {"plain-pbm", {"pbm"}, &gb_netpbm_encoder, GREY, BYTES, .bilevel = true, .plain_text = true},
    {0},
};

const gb_format *gb_format_named(const char *name) {
    for (const gb_format *format = gb_formats; format->name; format++) {
        if (strcasecmp(name, format->name) == 0)
            return format;
        for (const char *const *extension = format->extensions; *extension; extension++)
            if (strcasecmp(name, *extension) == 0)
                return format;
    }
    return NULL;
}

const char *gb_format_extension(const gb_format *format, const char *name) {
    for (const char *const *extension = format->extensions; *extension; extension++)
        if (strcasecmp(name, *extension) == 0)
            return *extension;
    return format->extensions[0];
}

void gb_writer_close(gb_writer *writer) {
    if (writer->state && writer->format->encoder->close)
        writer->format->encoder->close(writer);
    free(writer->state);
    gb_buffer_free(&writer->exif);
}

int gb_band_rows(const gb_picture *picture, int step) {
    return gb_min(gb_round_up((int)(BAND_BYTES / gb_picture_row_bytes(picture)) + 1, step), picture->height);
}

gb_bytes gb_band_pack(const gb_writer *writer, gb_band *band) {
    const size_t row_bytes = gb_picture_row_bytes(&writer->picture);
    for (size_t y = 1; band->stride != row_bytes && y < (size_t)band->count; y++)
        memmove(band->rows + y * row_bytes, band->rows + y * band->stride, row_bytes);
    return (gb_bytes){band->rows, row_bytes * (size_t)band->count};
}
