#include "tool/metadata/colour.h"

#include <math.h>

#include "base/byte_order.h"
#include "base/numbers.h"
#include "lib/internal.h"

const gb_colour_chunk_kind gb_colour_chunk_kinds[GB_COLOUR_CHUNKS] = {
    [GB_CHUNK_CICP] = {"cICP", 4},  [GB_CHUNK_SRGB] = {"sRGB", 1},  [GB_CHUNK_GAMA] = {"gAMA", 4},
    [GB_CHUNK_CHRM] = {"cHRM", 32}, [GB_CHUNK_MDCV] = {"mDCV", 24}, [GB_CHUNK_CLLI] = {"cLLI", 8}};

static const gb_primaries PRIMARIES[] = {
    [GB_SRGB_PRIMARIES] = {{{0.3127, 0.3290}, {0.640, 0.330}, {0.300, 0.600}, {0.150, 0.060}}},
    [4] = {{{0.3100, 0.3160}, {0.670, 0.330}, {0.210, 0.710}, {0.140, 0.080}}},  /* NTSC of 1953 */
    [5] = {{{0.3127, 0.3290}, {0.640, 0.330}, {0.290, 0.600}, {0.150, 0.060}}},  /* PAL */
    [6] = {{{0.3127, 0.3290}, {0.630, 0.340}, {0.310, 0.595}, {0.155, 0.070}}},  /* NTSC */
    [7] = {{{0.3127, 0.3290}, {0.630, 0.340}, {0.310, 0.595}, {0.155, 0.070}}},  /* SMPTE 240M */
    [9] = {{{0.3127, 0.3290}, {0.708, 0.292}, {0.170, 0.797}, {0.131, 0.046}}},  /* BT.2020 */
    [11] = {{{0.3140, 0.3510}, {0.680, 0.320}, {0.265, 0.690}, {0.150, 0.060}}}, /* DCI-P3 */
    [12] = {{{0.3127, 0.3290}, {0.680, 0.320}, {0.265, 0.690}, {0.150, 0.060}}}, /* Display P3 */
    [22] = {{{0.3127, 0.3290}, {0.630, 0.340}, {0.295, 0.605}, {0.155, 0.077}}}, /* EBU 3213 */
};

#define VIDEO_CURVE                                                                                          \
    { 1 / 0.45, 1 / 1.099, 0.099 / 1.099, 1 / 4.5, 0.081 }

static const gb_curve CURVES[] = {[1] = VIDEO_CURVE,
                                  [4] = {.gamma = 2.2, .a = 1},
                                  [5] = {.gamma = 2.8, .a = 1},
                                  [6] = VIDEO_CURVE,
                                  [7] = {1 / 0.45, 1 / 1.1115, 0.1115 / 1.1115, 1 / 4.0, 0.0912},
                                  [GB_LINEAR_CURVE] = {.gamma = 1, .a = 1},
                                  [GB_SRGB_CURVE] = {2.4, 1 / 1.055, 0.055 / 1.055, 1 / 12.92, 0.04045},
                                  [14] = VIDEO_CURVE,
                                  [15] = VIDEO_CURVE};

/* A chunk has no sign, but EXR's primaries may lie outside the visible colours. Those never reach a PNG. */
static double chunk_number(const gb_colour *colour, gb_colour_chunk chunk, size_t index) {
    return (int32_t)gb_get_be32(colour->chunks[chunk] + 4 * index) / 1e5;
}

static void set_chunks(gb_colour *colour, const gb_primaries *primaries, double gamma) {
    colour->has_chunk[GB_CHUNK_GAMA] = colour->has_chunk[GB_CHUNK_CHRM] = true;
    gb_put_be32(colour->chunks[GB_CHUNK_GAMA], (uint32_t)lround(1e5 / gamma));
    for (size_t i = 0; i < 8; i++)
        gb_put_be32(colour->chunks[GB_CHUNK_CHRM] + 4 * i,
                    (uint32_t)llround(1e5 * primaries->xy[i / 2][i % 2]));
}

static gb_colour_space space_of_codes(const unsigned char codes[4]) {
    const bool full_range_rgb = codes[2] == 0 && codes[3] == 1;
    if (!full_range_rgb || codes[0] >= GB_COUNT(PRIMARIES) || PRIMARIES[codes[0]].xy[0][0] == 0)
        return (gb_colour_space){0};
    return (gb_colour_space){PRIMARIES[codes[0]], CURVES[codes[1] < GB_COUNT(CURVES) ? codes[1] : 0]};
}

bool gb_primaries_are_srgb(const gb_primaries *primaries) {
    bool same = true;
    for (int i = 0; i < 8; i++)
        same &= fabs(primaries->xy[i / 2][i % 2] - PRIMARIES[GB_SRGB_PRIMARIES].xy[i / 2][i % 2]) < 0.001;
    return same;
}

/* In PNG's order of precedence. A gamma of 2.2 is how writers say sRGB to old readers. */
gb_colour_space gb_colour_space_of(const gb_colour *colour) {
    if (colour->has_chunk[GB_CHUNK_CICP])
        return space_of_codes(colour->chunks[GB_CHUNK_CICP]);
    gb_colour_space found = {PRIMARIES[GB_SRGB_PRIMARIES], CURVES[GB_SRGB_CURVE]};
    if (colour->has_chunk[GB_CHUNK_SRGB])
        return found;
    for (size_t i = 0; colour->has_chunk[GB_CHUNK_CHRM] && i < 8; i++)
        found.primaries.xy[i / 2][i % 2] = chunk_number(colour, GB_CHUNK_CHRM, i);
    const double encoding = colour->has_chunk[GB_CHUNK_GAMA] ? chunk_number(colour, GB_CHUNK_GAMA, 0) : 0;
    if (encoding > 0 && (fabs(1 / encoding - 2.2) > 0.05 || !gb_primaries_are_srgb(&found.primaries)))
        found.curve = (gb_curve){.gamma = 1 / encoding, .a = 1};
    return found;
}

bool gb_colour_space_is_srgb(const gb_colour_space *space) {
    return space->curve.gamma == CURVES[GB_SRGB_CURVE].gamma && space->curve.d > 0 &&
           gb_primaries_are_srgb(&space->primaries);
}

gb_cicp gb_colour_cicp(const gb_colour *colour) {
    if (colour->has_chunk[GB_CHUNK_CICP])
        return (gb_cicp){colour->chunks[GB_CHUNK_CICP][0], colour->chunks[GB_CHUNK_CICP][1]};
    return colour->profile.size > 0 ? (gb_cicp){GB_CICP_UNSPECIFIED, GB_CICP_UNSPECIFIED}
                                    : (gb_cicp){GB_SRGB_PRIMARIES, GB_SRGB_CURVE};
}

static bool is_hdr_curve(int curve) {
    return curve == GB_PQ_CURVE || curve == GB_HLG_CURVE;
}

static int code_or(int code, int otherwise) {
    return code <= 0 || code == GB_CICP_UNSPECIFIED || code > UINT8_MAX ? otherwise : code;
}

void gb_colour_set_cicp(gb_colour *colour, gb_cicp codes) {
    const int primaries = code_or(codes.primaries, GB_SRGB_PRIMARIES),
              curve = code_or(codes.curve, GB_SRGB_CURVE);
    const bool is_srgb = primaries == GB_SRGB_PRIMARIES && curve == GB_SRGB_CURVE;
    colour->has_chunk[GB_CHUNK_CICP] = is_hdr_curve(curve) || (colour->profile.size == 0 && !is_srgb);
    memcpy(colour->chunks[GB_CHUNK_CICP],
           (unsigned char[]){(unsigned char)primaries, (unsigned char)curve, 0, 1}, 4);
}

bool gb_colour_is_hdr(const gb_colour *colour) {
    return is_hdr_curve(gb_colour_cicp(colour).curve);
}

enum {
    STEPS_PER_NIT = 10000
};

static uint16_t light_level(const gb_colour *colour, size_t index) {
    const uint32_t steps =
        colour->has_chunk[GB_CHUNK_CLLI] ? gb_get_be32(colour->chunks[GB_CHUNK_CLLI] + 4 * index) : 0;
    return (uint16_t)(steps / STEPS_PER_NIT < UINT16_MAX ? steps / STEPS_PER_NIT : UINT16_MAX);
}

gb_light_levels gb_colour_light_levels(const gb_colour *colour) {
    return (gb_light_levels){light_level(colour, 0), light_level(colour, 1)};
}

void gb_colour_set_light_levels(gb_colour *colour, gb_light_levels levels) {
    colour->has_chunk[GB_CHUNK_CLLI] = levels.brightest > 0 && gb_colour_is_hdr(colour);
    gb_put_be32(colour->chunks[GB_CHUNK_CLLI], (uint32_t)levels.brightest * STEPS_PER_NIT);
    gb_put_be32(colour->chunks[GB_CHUNK_CLLI] + 4, (uint32_t)levels.brightest_mean * STEPS_PER_NIT);
}

gb_colour gb_colour_of_light(const gb_primaries *primaries) {
    gb_colour colour = {.is_light = true};
    set_chunks(&colour, primaries ? primaries : &PRIMARIES[GB_SRGB_PRIMARIES], 1);
    return colour;
}

float gb_light_of_srgb(float sample) {
    const gb_curve *c = &CURVES[GB_SRGB_CURVE];
    return (float)(sample < c->d ? c->c * sample : gb_pow(c->a * sample + c->b, c->gamma));
}

void gb_colour_spell_out_exif(gb_colour *colour) {
    static const gb_primaries adobe = {{{0.3127, 0.3290}, {0.64, 0.33}, {0.21, 0.71}, {0.15, 0.06}}};
    const gb_colour_space space = gb_colour_space_of(colour);
    if (!colour->adobe_rgb || colour->profile.size > 0 || !gb_colour_space_is_srgb(&space))
        return;
    *colour = (gb_colour){.adobe_rgb = true};
    set_chunks(colour, &adobe, 563.0 / 256);
}
