#include "tool/metadata/colour.h"

#include <math.h>

#include "base/byte_order.h"
#include "base/numbers.h"

const gb_colour_chunk_kind gb_colour_chunk_kinds[GB_COLOUR_CHUNKS] = {
    [GB_CHUNK_CICP] = {"cICP", 4},  [GB_CHUNK_SRGB] = {"sRGB", 1},  [GB_CHUNK_GAMA] = {"gAMA", 4},
    [GB_CHUNK_CHRM] = {"cHRM", 32}, [GB_CHUNK_MDCV] = {"mDCV", 24}, [GB_CHUNK_CLLI] = {"cLLI", 8}};

/* The codes of cICP are those of ITU-T H.273. */
enum {
    SRGB_PRIMARIES = 1,
    SRGB_CURVE = 13
};

static const gb_primaries PRIMARIES[] = {
    [SRGB_PRIMARIES] = {{{0.3127, 0.3290}, {0.640, 0.330}, {0.300, 0.600}, {0.150, 0.060}}},
    [5] = {{{0.3127, 0.3290}, {0.640, 0.330}, {0.290, 0.600}, {0.150, 0.060}}},  /* PAL */
    [6] = {{{0.3127, 0.3290}, {0.630, 0.340}, {0.310, 0.595}, {0.155, 0.070}}},  /* NTSC */
    [9] = {{{0.3127, 0.3290}, {0.708, 0.292}, {0.170, 0.797}, {0.131, 0.046}}},  /* BT.2020 */
    [11] = {{{0.3140, 0.3510}, {0.680, 0.320}, {0.265, 0.690}, {0.150, 0.060}}}, /* DCI-P3 */
    [12] = {{{0.3127, 0.3290}, {0.680, 0.320}, {0.265, 0.690}, {0.150, 0.060}}}, /* Display P3 */
};

#define VIDEO_CURVE                                                                                          \
    { 1 / 0.45, 1 / 1.099, 0.099 / 1.099, 1 / 4.5, 0.081 }

static const gb_curve CURVES[] = {[1] = VIDEO_CURVE,
                                  [4] = {.gamma = 2.2, .a = 1},
                                  [5] = {.gamma = 2.8, .a = 1},
                                  [6] = VIDEO_CURVE,
                                  [8] = {.gamma = 1, .a = 1},
                                  [SRGB_CURVE] = {2.4, 1 / 1.055, 0.055 / 1.055, 1 / 12.92, 0.04045},
                                  [14] = VIDEO_CURVE,
                                  [15] = VIDEO_CURVE};

typedef struct space {
    gb_primaries primaries;
    gb_curve curve; /* with a gamma of 0 if the space is unknown */
} space;

static double chunk_number(const gb_colour *colour, gb_colour_chunk chunk, size_t index) {
    return gb_get_be32(colour->chunks[chunk] + 4 * index) / 1e5;
}

static space space_of_codes(const unsigned char codes[4]) {
    const bool full_range_rgb = codes[2] == 0 && codes[3] == 1;
    if (!full_range_rgb || codes[0] >= GB_COUNT(PRIMARIES) || codes[1] >= GB_COUNT(CURVES))
        return (space){0};
    return (space){PRIMARIES[codes[0]], CURVES[codes[1]]};
}

static bool has_srgb_primaries(const space *found) {
    bool same = true;
    for (int i = 0; i < 8; i++)
        same &= fabs(found->primaries.xy[i / 2][i % 2] - PRIMARIES[SRGB_PRIMARIES].xy[i / 2][i % 2]) < 0.001;
    return same;
}

/* In PNG's order of precedence. A gamma of 2.2 is how writers say sRGB to old readers. */
static space space_of_chunks(const gb_colour *colour) {
    if (colour->has_chunk[GB_CHUNK_CICP])
        return space_of_codes(colour->chunks[GB_CHUNK_CICP]);
    space found = {PRIMARIES[SRGB_PRIMARIES], CURVES[SRGB_CURVE]};
    if (colour->has_chunk[GB_CHUNK_SRGB])
        return found;
    for (size_t i = 0; colour->has_chunk[GB_CHUNK_CHRM] && i < 8; i++)
        found.primaries.xy[i / 2][i % 2] = chunk_number(colour, GB_CHUNK_CHRM, i);
    const double encoding = colour->has_chunk[GB_CHUNK_GAMA] ? chunk_number(colour, GB_CHUNK_GAMA, 0) : 0;
    if (encoding > 0 && (fabs(1 / encoding - 2.2) > 0.05 || !has_srgb_primaries(&found)))
        found.curve = (gb_curve){.gamma = 1 / encoding, .a = 1};
    return found;
}

bool gb_colour_is_srgb(const gb_colour *colour) {
    if (colour->profile.size > 0 && !colour->has_chunk[GB_CHUNK_CICP])
        return gb_icc_is_srgb(colour->profile);
    const space found = space_of_chunks(colour);
    return found.curve.gamma == CURVES[SRGB_CURVE].gamma && found.curve.d > 0 && has_srgb_primaries(&found);
}

void gb_colour_spell_out_exif(gb_colour *colour) {
    static const uint32_t adobe_gamma = 45471,
                          adobe_primaries[] = {31270, 32900, 64000, 33000, 21000, 71000, 15000, 6000};
    if (!colour->adobe_rgb || colour->profile.size > 0 || !gb_colour_is_srgb(colour))
        return;
    *colour = (gb_colour){.has_chunk = {[GB_CHUNK_GAMA] = true, [GB_CHUNK_CHRM] = true}};
    gb_put_be32(colour->chunks[GB_CHUNK_GAMA], adobe_gamma);
    for (size_t i = 0; i < GB_COUNT(adobe_primaries); i++)
        gb_put_be32(colour->chunks[GB_CHUNK_CHRM] + 4 * i, adobe_primaries[i]);
}

bool gb_colour_chunks_as_profile(gb_icc_profile *profile, const gb_colour *colour, bool grey) {
    const space found = space_of_chunks(colour);
    return found.curve.gamma > 0 && gb_icc_make(profile, grey ? NULL : &found.primaries, found.curve);
}
