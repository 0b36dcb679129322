#include "tool/jobs/recolouring.h"

#include <stdlib.h>

#include "base/numbers.h"
#include "tool/metadata/hdr.h"

#define NOT_CONVERTED "the input's colour space (it will show as sRGB)"

/* Whether the source's profile moves no colour of a coarse cube by more than it takes to round. There are
 * dozens of profiles for sRGB, and converting from one would only add noise. */
static bool has_srgb_profile(const gb_picture *source) {
    enum {
        STEPS = 6,
        SAMPLES = 3 * STEPS * STEPS * STEPS,
        TOLERANCE = 4
    };
    const gb_picture plain = {.channels = gb_picture_is_grey(source) ? 1 : 3};
    const gb_picture from = {.channels = plain.channels, .colour.profile = source->colour.profile};
    gb_transform *transform = source->cmyk ? NULL : gb_transform_open(&from, &plain, &(gb_error){0});
    unsigned char before[SAMPLES], after[SAMPLES];
    for (int i = 0; i < SAMPLES; i++)
        before[i] = (unsigned char)(40 + 40 * (i / 3 /
                                               (i % 3 == 0   ? 1
                                                : i % 3 == 1 ? STEPS
                                                             : STEPS * STEPS) %
                                               STEPS));
    bool same = transform != NULL;
    if (transform)
        gb_transform_run(transform, before, after, (size_t)(SAMPLES / plain.channels));
    for (int i = 0; same && i < SAMPLES; i++)
        same = abs(before[i] - after[i]) <= TOLERANCE;
    gb_transform_close(transform);
    return same;
}

/* The filter's result is rounded no further than the conversion can afford. */
static gpublur_sample_type type_before_conversion(const gb_picture *source, const gb_picture *written) {
    const int deeper = gb_max((int)source->type, (int)written->type);

    return gb_colour_is_hdr(&source->colour) ? GPUBLUR_F32 : (gpublur_sample_type)deeper;
}

static bool convert(gb_recolouring *r, const gb_picture *source, gb_picture *written, gb_colour colour,
                    gb_error *error) {
    gb_picture from = r->from, to = r->to;
    from.type = type_before_conversion(source, written);
    to.channels -= to.cmyk;
    to.cmyk = false;
    to.colour = colour;
    gb_picture given = from;
    if (gb_colour_is_hdr(&from.colour)) {
        const gb_colour_space space = gb_colour_space_of(&from.colour);
        given.colour = gb_colour_of_light(&space.primaries);
    }
    r->transform = gb_transform_open(&given, &to, error);
    if (!r->transform)
        return false;
    r->from = from;
    r->to = to;
    written->colour = colour;
    return true;
}

/* Without the means, the picture is still of use, so that is only a warning. */
static bool try_converting(gb_recolouring *r, const gb_picture *source, gb_picture *written) {
    const bool converted = convert(r, source, written, (gb_colour){0}, &r->obstacle);
    r->loss = source->cmyk ? (converted ? "CMYK (converted to sRGB)" : NULL)
              : converted  ? "the input's colour space (converted to sRGB)"
                           : NOT_CONVERTED;
    return converted;
}

static bool has_colour_data(const gb_colour *colour) {
    bool any = colour->profile.size > 0;
    for (int i = 0; i < GB_COLOUR_CHUNKS; i++)
        any |= colour->has_chunk[i];
    return any;
}

/* Floats that say nothing of their colour are taken to be light already. */
static bool plan_light(gb_recolouring *r, const gb_picture *source, gb_picture *written, gb_error *error) {
    if (source->colour.is_light)
        return true;
    if (source->cmyk && source->colour.profile.size == 0)
        return gb_fail_file(error,
                            "CMYK without a colour profile cannot be turned into light; write PNG first");
    if (source->type == GPUBLUR_F32 && !has_colour_data(&source->colour))
        return true;
    return convert(r, source, written, gb_colour_of_light(NULL), error);
}

static void plan_profile(gb_recolouring *r, const gb_picture *source, gb_picture *written,
                         const gb_format *format) {
    if (format->holds & GB_HOLDS_METADATA && gb_icc_suits(source->colour.profile, written))
        return;
    if (has_srgb_profile(source) || !try_converting(r, source, written))
        written->colour.profile = (gb_bytes){0};
}

/* PNG's gAMA and cHRM are mostly left over from a writer's defaults, and often stand on data that is no
 * colour at all. So they alone are no reason to change samples. */
static void plan_chunks(gb_recolouring *r, const gb_picture *source, gb_picture *written,
                        const gb_format *format) {
    gb_colour *colour = &written->colour;
    const gb_colour_space space = gb_colour_space_of(colour);
    const bool has_codes = colour->has_chunk[GB_CHUNK_CICP];
    if (gb_colour_space_is_srgb(&space) || format->holds & GB_HOLDS_COLOUR_CHUNKS ||
        (has_codes && format->holds & GB_HOLDS_CICP))
        return;
    r->loss = NOT_CONVERTED;
    if (format->holds & GB_HOLDS_METADATA && gb_icc_make(&r->profile, written, &r->obstacle)) {
        colour->profile = (gb_bytes){r->profile.data, r->profile.size};
        r->loss = NULL;
    } else if (has_codes || colour->adobe_rgb) {
        try_converting(r, source, written);
    } else if (colour->is_light && gb_primaries_are_srgb(&space.primaries) && !r->obstacle.status) {
        r->loss = NULL; /* bare floats are taken for light */
    }
}

bool gb_plan_recolouring(gb_recolouring *r, const gb_picture *source, gb_picture *written,
                         const gb_format *format, gb_error *error) {
    gb_recolouring_free(r);
    *r = (gb_recolouring){.from = *source};
    r->from.type = written->type;
    r->from.max_value = 0;
    r->from.colour = written->colour;
    r->to = r->from;
    const gb_colour *colour = &source->colour;
    const bool is_hdr = gb_colour_is_hdr(colour);
    if (format->holds & GB_HOLDS_ONLY_LIGHT)
        return plan_light(r, source, written, error);
    if (is_hdr ? !(format->holds & GB_HOLDS_CICP) : colour->is_light && written->type != GPUBLUR_F32) {
        r->loss = is_hdr ? "HDR (tone-mapped to sRGB)" : "linear light (converted to sRGB)";
        return convert(r, source, written, (gb_colour){0}, error);
    }
    if (is_hdr && !gb_icc_suits(colour->profile, written))
        written->colour.profile = (gb_bytes){0};
    if (!is_hdr)
        (colour->profile.size > 0 ? plan_profile : plan_chunks)(r, source, written, format);
    return r->obstacle.status != GPUBLUR_ERROR_MEMORY || gb_fail_memory(error);
}

void gb_recolour_row(const gb_recolouring *r, unsigned char *row, unsigned char *spare) {
    const size_t width = (size_t)r->from.width;
    memcpy(spare, row, width * gb_picture_pixel_bytes(&r->from));
    if (gb_colour_is_hdr(&r->from.colour)) {
        gb_hdr_to_light((float *)spare, &r->from);
        if (!r->to.colour.is_light)
            gb_hdr_tone_map((float *)spare, &r->from);
    }
    if (r->from.cmyk && r->from.type == GPUBLUR_F32) /* Little CMS has floats of ink in percent */
        for (float *ink = (float *)spare; ink < (float *)spare + 4 * width; ink++)
            *ink = 100 * (1 - *ink);
    gb_transform_run(r->transform, spare, row, width);
}

void gb_recolouring_free(gb_recolouring *r) {
    gb_transform_close(r->transform);
    gb_buffer_free(&r->profile);
}
