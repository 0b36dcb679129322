#include "tool/formats/table.h"

#include "base/numbers.h"
#include "os/text.h"
#include "tool/formats/boxes.h"
#include "tool/formats/reader.h"
#include "tool/formats/writer.h"

extern const gb_decoder gb_png_decoder, gb_jpeg_decoder, gb_webp_decoder, gb_tiff_decoder, gb_heic_decoder,
    gb_avif_decoder, gb_jxl_decoder, gb_gif_decoder, gb_bmp_decoder, gb_exr_decoder, gb_netpbm_decoder;
extern const gb_encoder gb_png_encoder, gb_jpeg_encoder, gb_webp_encoder, gb_tiff_encoder, gb_heic_encoder,
    gb_avif_encoder, gb_jxl_encoder, gb_gif_encoder, gb_bmp_encoder, gb_exr_encoder, gb_netpbm_encoder,
    gb_pam_encoder, gb_pfm_encoder;

#define STARTS(pattern)                                                                                      \
    { pattern, sizeof(pattern) - 1 }

/* For a library that is optional. `have` is 0 or 1. */
#define CODEC_IF(have, name, otherwise) CODEC_IF_EXPANDED(have, name, otherwise)
#define CODEC_IF_EXPANDED(have, name, otherwise) CODEC_IF_##have(name, otherwise)
#define CODEC_IF_0(name, otherwise) .without_library = (otherwise)
#define CODEC_IF_1(name, otherwise) CODEC(name)
#define CODEC(name) .decoder = &gb_##name##_decoder, .encoder = &gb_##name##_encoder

enum {
    GREY = GB_BIT(1),
    RGB = GB_BIT(3),
    RGBA = GB_BIT(4),
    ANY_CHANNELS = GREY | GB_BIT(2) | RGB | RGBA,
    BYTES = GB_BIT(GPUBLUR_U8),
    INTEGERS = BYTES | GB_BIT(GPUBLUR_U16),
    FLOATS = GB_BIT(GPUBLUR_F32),
    HALVES = GB_BIT(GB_FLOAT16),
    ANY_STORAGE = 0xff,
    AS_VIDEO_CODECS = GB_HOLDS_METADATA | GB_HOLDS_CICP | GB_HOLDS_QUALITY
};

/* clang-format off */
const gb_format gb_formats[] = {
    {"png", {"png", "apng"}, {STARTS("\x89PNG")}, CODEC(png),
     .channel_counts = ANY_CHANNELS, INTEGERS,
     GB_HOLDS_METADATA | GB_HOLDS_COLOUR_CHUNKS | GB_HOLDS_CICP | GB_HOLDS_ANIMATION},
    {"jpeg", {"jpg", "jpe", "jfif"}, {STARTS("\xff\xd8\xff")}, CODEC(jpeg),
     .channel_counts = GREY | RGB, BYTES, GB_HOLDS_METADATA | GB_HOLDS_CMYK | GB_HOLDS_QUALITY},
    {"webp", {"webp"}, {STARTS("RIFF____WEBP")},
     CODEC_IF(GB_HAVE_WEBP, webp, "WebP, since this build has no libwebp"),
     .channel_counts = RGB | RGBA, BYTES, GB_HOLDS_METADATA | GB_HOLDS_ANIMATION | GB_HOLDS_QUALITY},
    {"tiff", {"tiff", "tif"}, {STARTS("II*\0"), STARTS("MM\0*"), STARTS("II+\0"), STARTS("MM\0+")},
     CODEC_IF(GB_HAVE_TIFF, tiff, "TIFF, since this build has no libtiff"),
     .channel_counts = ANY_CHANNELS, INTEGERS | FLOATS,
     GB_HOLDS_METADATA | GB_HOLDS_CMYK | GB_HOLDS_ANY_EXTRA | GB_HOLDS_NODATA | GB_HOLDS_PAGES, ANY_STORAGE},
    {"avif", {"avif", "avifs"}, .is_next = gb_avif_is_next,
     CODEC_IF(GB_HAVE_AVIF, avif, "AVIF, since this build has no libavif"),
     .channel_counts = ANY_CHANNELS, INTEGERS, AS_VIDEO_CODECS | GB_HOLDS_ANIMATION, .most_bits = 12, .is_upright = true},
    {"heic", {"heic", "heif", "hif"}, {STARTS("____ftyphe"), STARTS("____ftypmif1"), STARTS("____ftypmsf1")},
     CODEC_IF(GB_HAVE_HEIF, heic, "HEIC, since this build has no libheif"),
     .channel_counts = ANY_CHANNELS, INTEGERS, AS_VIDEO_CODECS | GB_HOLDS_PAGES, .most_bits = 12, .is_upright = true},
    {"jxl", {"jxl"}, {STARTS("\xff\x0a"), STARTS("\0\0\0\x0cJXL")},
     CODEC_IF(GB_HAVE_JXL, jxl, "JPEG XL, since this build has no libjxl"),
     .channel_counts = ANY_CHANNELS, INTEGERS | FLOATS, AS_VIDEO_CODECS | GB_HOLDS_ANIMATION, HALVES, .is_upright = true},
    {"gif", {"gif"}, {STARTS("GIF8")},
     CODEC_IF(GB_HAVE_GIF, gif, "GIF, since this build has no giflib"),
     .channel_counts = RGB | RGBA, BYTES, GB_HOLDS_ANIMATION},
    {"bmp", {"bmp", "dib"}, {STARTS("BM_____________\0\0\0")}, CODEC(bmp),
     .channel_counts = GREY | RGB | RGBA, BYTES},
    {"exr", {"exr"}, {STARTS("v/1\x01")},
     CODEC_IF(GB_HAVE_EXR, exr, "EXR, since this build has no OpenEXR"),
     .channel_counts = ANY_CHANNELS, FLOATS, GB_HOLDS_ANY_EXTRA | GB_HOLDS_ONLY_LIGHT | GB_HOLDS_WINDOWS,
     HALVES | GB_BIT(GB_UINT32)},
    {"pam", {"pam"}, .is_next = gb_netpbm_is_next, &gb_netpbm_decoder, &gb_pam_encoder,
     .channel_counts = ANY_CHANNELS, INTEGERS, GB_HOLDS_CMYK | GB_HOLDS_PAGES},
    {"pnm", {"pnm"}, CODEC(netpbm), .channel_counts = GREY | RGB, INTEGERS, GB_HOLDS_PAGES},
    {"ppm", {"ppm"}, CODEC(netpbm), .channel_counts = RGB, INTEGERS, GB_HOLDS_PAGES},
    {"pgm", {"pgm"}, CODEC(netpbm), .channel_counts = GREY, INTEGERS, GB_HOLDS_PAGES},
    {"pbm", {"pbm"}, CODEC(netpbm), .channel_counts = GREY, BYTES, GB_HOLDS_PAGES, .bilevel = true},
    {"pfm", {"pfm"}, .encoder = &gb_pfm_encoder, .channel_counts = GREY | RGB, FLOATS, GB_HOLDS_PAGES},
    {"y4m", {"y4m"}, .video = true},
    {"plain-ppm", {"ppm"}, CODEC(netpbm), .channel_counts = RGB, INTEGERS, .plain_text = true},
    {"plain-pgm", {"pgm"}, CODEC(netpbm), .channel_counts = GREY, INTEGERS, .plain_text = true},
    {"plain-pbm", {"pbm"}, CODEC(netpbm), .channel_counts = GREY, BYTES, .bilevel = true, .plain_text = true},
    {0}};

/* The first that matches counts. */
static const gb_foreign_format FOREIGN[] = {
    {"Apple's CgBI, which pngcrush -revert-iphone-optimizations undoes",
     .signatures = {STARTS("\x89PNG________CgBI")}},
    {"a camera's raw file", .signatures = {STARTS("II*\0____CR\x02"), STARTS("____ftypcrx")}},
    {"JPEG 2000", .signatures = {STARTS("\0\0\0\x0cjP")}},
    {"Photoshop's PSD", .signatures = {STARTS("8BPS")}},
    {"ICO", .signatures = {STARTS("\0\0\1\0_\0")}},
    {"QOI", .signatures = {STARTS("qoif")}},
    {"compressed video", .extensions = {"mp4", "mkv", "mov", "webm"}}};
/* clang-format on */

/* NULL if it is not among them. */
static const char *find_extension(const char *const *extensions, const char *name) {
    while (*extensions && !gb_same_ignoring_case(name, *extensions))
        extensions++;
    return *extensions;
}

static bool begins_with_any(gb_input *input, const gb_signature *signatures) {
    while (signatures->pattern && !gb_input_begins_with(input, signatures->pattern, signatures->size))
        signatures++;
    return signatures->pattern != NULL;
}

const gb_format *gb_format_named(const char *name) {
    for (const gb_format *format = gb_formats; format->name; format++)
        if (gb_same_ignoring_case(name, format->name) || find_extension(format->extensions, name))
            return format;
    return NULL;
}

const char *gb_format_extension(const gb_format *format, const char *name) {
    const char *own = find_extension(format->extensions, name);
    return own ? own : format->extensions[0];
}

const gb_format *gb_format_of(gb_input *input) {
    for (const gb_format *format = gb_formats; format->name; format++)
        if (format->is_next ? format->is_next(input) : begins_with_any(input, format->signatures))
            return format;
    return NULL;
}

const gb_foreign_format *gb_foreign_format_of(gb_input *input) {
    for (size_t i = 0; i < GB_COUNT(FOREIGN); i++)
        if (begins_with_any(input, FOREIGN[i].signatures))
            return &FOREIGN[i];
    return NULL;
}

bool gb_is_foreign_extension(const char *extension) {
    for (size_t i = 0; i < GB_COUNT(FOREIGN); i++)
        if (find_extension(FOREIGN[i].extensions, extension))
            return true;
    return false;
}
