#include "tool/jobs/conversion.h"

#include <math.h>

#include "base/text.h"
#include "tool/formats/samples.h"
#include "tool/metadata/colour.h"
#include "tool/metadata/fields.h"

static void note_loss(gb_conversion *conversion, bool lost, const char *what) {
    if (lost)
        gb_add_to_list(conversion->losses, sizeof conversion->losses, ", ", what);
}

static void convert_samples(gb_conversion *conversion, const gb_format *format, int depth) {
    gb_picture *picture = &conversion->picture;
    const gpublur_sample_type wanted = depth == 8 ? GPUBLUR_U8 : depth == 16 ? GPUBLUR_U16 : picture->type;
    const gpublur_sample_type deepest = (gpublur_sample_type)(31 - __builtin_clz(format->types));
    picture->type = format->types & GB_BIT(wanted) ? wanted : deepest;
    picture->max_value = 0;
    note_loss(conversion, format->bilevel, "greys (rounded to black or white)");
    note_loss(conversion, wanted == GPUBLUR_U16 && picture->type == GPUBLUR_U8,
              "16-bit samples (rounded to 8 bits)");
    note_loss(conversion, wanted == GPUBLUR_F32 && picture->type != GPUBLUR_F32,
              "float samples (clipped and rounded)");
    note_loss(conversion, depth && picture->type == GPUBLUR_F32,
              "the depth that was asked for (written as float)");
}

static void convert_channels(gb_conversion *conversion, const gb_picture *from, const gb_format *format) {
    gb_picture *to = &conversion->picture;
    to->cmyk &= (format->holds & GB_HOLDS_CMYK) != 0;
    if (to->cmyk)
        return;
    to->extra_is_data &= (format->holds & GB_HOLDS_ANY_EXTRA) != 0;
    const bool drops_band = from->extra_is_data && !to->extra_is_data;
    note_loss(conversion, drops_band, "an extra band (dropped)");
    const int alpha = gb_picture_has_alpha(from) && !drops_band, own = gb_picture_is_grey(from) ? 1 : 3,
              other = 4 - own;
    const int choices[] = {own + alpha, 3 + alpha, own, other};
    for (size_t i = GB_COUNT(choices); i-- > 0;)
        if (format->channel_counts & GB_BIT(choices[i]))
            to->channels = choices[i];
    note_loss(conversion, alpha && !gb_picture_has_alpha(to), "transparency (flattened on white)");
    note_loss(conversion, from->cmyk, "CMYK (converted without colour management)");
    note_loss(conversion, !gb_picture_is_grey(from) && gb_picture_is_grey(to), "colour (turned to grey)");
}

/* It goes where the samples that have it would: scaled, and in integers clipped and rounded. */
static void convert_nodata(gb_picture *to, const gb_picture *from) {
    const float full = (float)gb_picture_full_scale(to), value = from->nodata.value;
    if (full != (float)gb_picture_full_scale(from))
        to->nodata.value = (float)((double)value / gb_picture_full_scale(from) * full);
    if (to->type != GPUBLUR_F32)
        to->nodata.value = roundf(fminf(fmaxf(to->nodata.value, 0), full));
}

/* A profile beside such a curve is only a stand-in for viewers that know no HDR. */
static bool is_high_dynamic_range(const gb_colour *colour) {
    enum {
        PQ = 16,
        HLG = 18
    };
    const int curve = colour->chunks[GB_CHUNK_CICP][1];
    return colour->has_chunk[GB_CHUNK_CICP] && (curve == PQ || curve == HLG);
}

/* Without colour data a picture counts as sRGB, so data that says just that is no loss. */
static void convert_colour(gb_conversion *conversion, const gb_format *format) {
    gb_colour *colour = &conversion->picture.colour;
    const bool matters = !gb_colour_is_srgb(colour), had_profile = colour->profile.size > 0;
    if (!gb_icc_suits(colour->profile, &conversion->picture))
        colour->profile = (gb_bytes){0};
    bool kept = colour->profile.size > 0 || (!had_profile && format->holds & GB_HOLDS_COLOUR_CHUNKS);
    if (matters && !kept && !had_profile &&
        gb_colour_chunks_as_profile(&conversion->profile, colour, gb_picture_is_grey(&conversion->picture))) {
        colour->profile = (gb_bytes){conversion->profile.bytes, conversion->profile.size};
        kept = true;
    }
    note_loss(conversion, is_high_dynamic_range(colour) && !(format->holds & GB_HOLDS_COLOUR_CHUNKS),
              "HDR signalling (PQ or HLG)");
    note_loss(conversion, matters && !(kept && format->holds & GB_HOLDS_METADATA),
              "the input's colour space (it will show as sRGB)");
}

void gb_plan_conversion(gb_conversion *conversion, const gb_picture *picture, const gb_format *format,
                        gb_conversion_settings settings) {
    conversion->picture = *picture;
    convert_channels(conversion, picture, format);
    convert_samples(conversion, format, settings.depth);
    convert_nodata(&conversion->picture, picture);
    conversion->picture.withheld = settings.withheld;
    if (settings.strip) {
        conversion->picture.withheld |= ~(unsigned)GB_PANORAMA;
        conversion->picture.layout = (gb_layout){0};
    }
    if (settings.strip || !(format->holds & GB_HOLDS_METADATA)) {
        conversion->picture.exif = NULL;
        conversion->picture.resolution = (gb_resolution){0};
        gb_colour_spell_out_exif(&conversion->picture.colour);
    }
    convert_colour(conversion, format);
}

typedef enum last_channel {
    ALPHA,
    BLACK_INK,
    OTHER_BAND
} last_channel;

GB_INLINE void convert_row_of(void *row, size_t width, size_t from, size_t to, last_channel role,
                              gpublur_sample_type type) {
    const float white = type == GPUBLUR_F32 ? 1 : type == GPUBLUR_U8 ? UINT8_MAX : UINT16_MAX;
    for (size_t i = 0; i < width; i++) {
        const size_t x = to > from ? width - 1 - i : i; /* a row that grows is rewritten from its end */
        const float last = from % 2 == 0 ? gb_get_sample(row, x * from + from - 1, type) : white;
        float pixel[4] = {[3] = last};
        for (size_t c = 0; c < 3; c++) {
            pixel[c] = gb_get_sample(row, x * from + (from >= 3 ? c : 0), type);
            if (role == BLACK_INK)
                pixel[c] *= last / white;
            else if (role == ALPHA && last != white && to != 4)
                pixel[c] += (white - pixel[c]) * (1 - last / white);
        }
        if (from >= 3 && to == 1)
            pixel[0] = gb_luma(pixel[0], pixel[1], pixel[2]);
        for (size_t c = 0; c < to && c < 4; c++)
            gb_put_sample(row, x * to + c, type, pixel[c]);
    }
}

void gb_convert_row(unsigned char *row, const gb_picture *from, const gb_picture *to) {
    const last_channel role = from->cmyk ? BLACK_INK : from->extra_is_data ? OTHER_BAND : ALPHA;
    /* The common case gets its own copy of the loop. */
    if (from->channels == 4 && role == ALPHA && to->channels == 3 && to->type == GPUBLUR_U8)
        convert_row_of(row, (size_t)to->width, 4, 3, ALPHA, GPUBLUR_U8);
    else
        convert_row_of(row, (size_t)to->width, (size_t)from->channels, (size_t)to->channels, role, to->type);
}
