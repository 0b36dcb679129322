#include "tool/jobs/conversion.h"

#include <math.h>

#include "base/text.h"
#include "tool/formats/samples.h"
#include "tool/metadata/fields.h"

void gb_note_loss(gb_conversion *conversion, bool lost, const char *what) {
    if (lost)
        gb_add_to_list(conversion->losses, sizeof conversion->losses, ", ", what);
}

static void note_lost_depth(gb_conversion *conversion, const gb_picture *from, int depth) {
    const gb_picture *to = &conversion->picture;
    const bool was_float = !depth && from->type == GPUBLUR_F32;
    const int bits = depth               ? depth
                     : from->coding.bits ? from->coding.bits
                                         : 8 << from->type,
              kept = to->coding.bits ? to->coding.bits : 8 << to->type;
    char rounded[48];
    snprintf(rounded, sizeof rounded, "%d-bit samples (rounded to %d bits)", bits, kept);
    gb_note_loss(conversion, !was_float && bits > kept, rounded);
    const bool was_integer = from->storage != GB_AS_FILTERED && from->storage < GB_FLOAT16;
    gb_note_loss(conversion, was_float && !was_integer && to->type != GPUBLUR_F32,
                 "float samples (clipped and rounded)");
    gb_note_loss(conversion, was_integer && to->storage != from->storage,
                 to->type == GPUBLUR_F32 ? "signed or 32-bit integers (scaled, so that their greatest is 1)"
                                         : "signed or 32-bit integers (scaled, and clipped at 0)");
    gb_note_loss(conversion, depth && to->type == GPUBLUR_F32,
                 "the depth that was asked for (written as float)");
}

static void convert_samples(gb_conversion *conversion, const gb_picture *from, const gb_format *format,
                            int depth) {
    gb_picture *to = &conversion->picture;
    const gpublur_sample_type wanted = depth == 8 ? GPUBLUR_U8 : depth == 16 ? GPUBLUR_U16 : from->type;
    const gpublur_sample_type deepest = (gpublur_sample_type)(31 - __builtin_clz(format->types));
    to->type = format->types & GB_BIT(wanted) ? wanted : deepest;
    to->max_value = 0;
    if (to->type != GPUBLUR_F32 || !(format->storages & GB_BIT(from->storage)))
        to->storage = GB_AS_FILTERED;
    if (from->type == GPUBLUR_U8 && to->type == GPUBLUR_F32 && format->storages & GB_BIT(GB_FLOAT16))
        to->storage = GB_FLOAT16; /* which is ample for 8 bits */
    const int own_bits = from->coding.bits && !depth ? from->coding.bits : 16;
    to->coding.bits =
        to->type == GPUBLUR_U16 ? gb_min(own_bits, format->most_bits ? format->most_bits : 16) : 0;
    gb_note_loss(conversion, format->bilevel, "greys (rounded to black or white)");
    note_lost_depth(conversion, from, depth);
}

static void convert_channels(gb_conversion *conversion, const gb_picture *from, const gb_format *format) {
    gb_picture *to = &conversion->picture;
    to->cmyk &= (format->holds & GB_HOLDS_CMYK) != 0;
    if (to->cmyk)
        return;
    to->extra_is_data &= (format->holds & GB_HOLDS_ANY_EXTRA) != 0;
    const bool drops_band = from->extra_is_data && !to->extra_is_data;
    gb_note_loss(conversion, drops_band, "an extra band (dropped)");
    const int alpha = gb_picture_has_alpha(from) && !drops_band, own = gb_picture_is_grey(from) ? 1 : 3,
              other = 4 - own;
    const int choices[] = {own + alpha, 3 + alpha, own, other};
    for (size_t i = GB_COUNT(choices); i-- > 0;)
        if (format->channel_counts & GB_BIT(choices[i]))
            to->channels = choices[i];
    gb_note_loss(conversion, alpha && !gb_picture_has_alpha(to), "transparency (flattened on white)");
    gb_note_loss(conversion, !gb_picture_is_grey(from) && gb_picture_is_grey(to), "colour (turned to grey)");
}

/* It goes where the samples that have it would: scaled, and in integers clipped and rounded. */
static void convert_nodata(gb_picture *to, const gb_picture *from) {
    const float full = (float)gb_picture_full_scale(to), value = from->nodata.value;
    if (full != (float)gb_picture_full_scale(from))
        to->nodata.value = (float)((double)value / gb_picture_full_scale(from) * full);
    if (to->type != GPUBLUR_F32)
        to->nodata.value = roundf(fminf(fmaxf(to->nodata.value, 0), full));
}

bool gb_plan_conversion(gb_conversion *conversion, const gb_picture *picture, const gb_format *format,
                        gb_conversion_settings settings, gb_error *error) {
    conversion->picture = *picture;
    convert_channels(conversion, picture, format);
    convert_samples(conversion, picture, format, settings.depth);
    convert_nodata(&conversion->picture, picture);
    conversion->picture.withheld = settings.withheld;
    if (settings.strip) {
        conversion->picture.withheld |= ~(unsigned)GB_PANORAMA;
        conversion->picture.layout = (gb_layout){0};
        conversion->picture.resolution = (gb_resolution){0};
        conversion->picture.exr.attributes = (gb_bytes){0};
    }
    if (settings.strip || !(format->holds & GB_HOLDS_METADATA)) {
        conversion->picture.exif = NULL;
        gb_colour_spell_out_exif(&conversion->picture.colour);
    }
    gb_recolouring *colour = &conversion->colour;
    if (!gb_plan_recolouring(colour, picture, &conversion->picture, format, error))
        return false;
    convert_nodata(&colour->from, picture);
    gb_note_loss(conversion, colour->loss, colour->loss);
    gb_note_loss(conversion, colour->to.cmyk && !conversion->picture.cmyk,
                 "CMYK (converted without colour management)");
    return true;
}

size_t gb_conversion_row_bytes(const gb_conversion *conversion) {
    return gb_max_size(gb_max_size(gb_picture_row_bytes(&conversion->colour.from),
                                   gb_picture_row_bytes(&conversion->colour.to)),
                       gb_picture_row_bytes(&conversion->picture));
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

static void convert_row(unsigned char *row, const gb_picture *from, const gb_picture *to) {
    const last_channel role = from->cmyk ? BLACK_INK : from->extra_is_data ? OTHER_BAND : ALPHA;
    /* The common case gets its own copy of the loop. */
    if (from->channels == 4 && role == ALPHA && to->channels == 3 && to->type == GPUBLUR_U8)
        convert_row_of(row, (size_t)to->width, 4, 3, ALPHA, GPUBLUR_U8);
    else
        convert_row_of(row, (size_t)to->width, (size_t)from->channels, (size_t)to->channels, role, to->type);
}

bool gb_convert_band(const gb_conversion *conversion, gb_band *band, gb_error *error) {
    const gb_recolouring *colour = &conversion->colour;
    const gb_picture *to = &conversion->picture;
    const bool changes_channels = colour->to.channels != to->channels || colour->to.cmyk != to->cmyk;
    if (colour->transform && !gb_buffer_reserve(&band->scratch, band->stride, error))
        return false;
    for (int y = band->first > 0 ? -1 : 0; y < band->count; y++) {
        unsigned char *row = band->rows + y * (ptrdiff_t)band->stride;
        if (colour->transform)
            gb_recolour_row(colour, row, band->scratch.data);
        if (changes_channels)
            convert_row(row, &colour->to, to);
    }
    return true;
}
