/* What a picture's colour data means. */
#ifndef GB_TOOL_METADATA_COLOUR_H
#define GB_TOOL_METADATA_COLOUR_H

#include "tool/metadata/picture.h"

typedef struct gb_colour_chunk_kind {
    char name[5];
    size_t size;
} gb_colour_chunk_kind;

extern const gb_colour_chunk_kind gb_colour_chunk_kinds[GB_COLOUR_CHUNKS];

/* From a sample x to light: (a x + b) ^ gamma from d on, and c x below. */
typedef struct gb_curve {
    double gamma, a, b, c, d;
} gb_curve;

/* The x and y of white, red, green and blue, in the order of PNG's cHRM. */
typedef struct gb_primaries {
    double xy[4][2];
} gb_primaries;

typedef struct gb_colour_space {
    gb_primaries primaries; /* all 0 if they are unknown */
    gb_curve curve;         /* with a gamma of 0 if it is unknown, or HDR's */
} gb_colour_space;

/* The codes of ITU-T H.273, which PNG's cICP, HEIC and AVIF use. */
typedef struct gb_cicp {
    int primaries, curve;
} gb_cicp;

enum {
    GB_SRGB_PRIMARIES = 1,
    GB_CICP_UNSPECIFIED = 2,
    GB_LINEAR_CURVE = 8,
    GB_SRGB_CURVE = 13,
    GB_PQ_CURVE = 16,
    GB_HLG_CURVE = 18
};

/* What the colour data says, apart from any profile. With none, that is sRGB. */
gb_colour_space gb_colour_space_of(const gb_colour *colour);
bool gb_colour_space_is_srgb(const gb_colour_space *space);
bool gb_primaries_are_srgb(const gb_primaries *primaries);

/* The codes to write, which are unspecified where only a profile says what the colours are. */
gb_cicp gb_colour_cicp(const gb_colour *colour);

/* Call once any profile is set. It takes precedence, unless the codes are of HDR. */
void gb_colour_set_cicp(gb_colour *colour, gb_cicp codes);

/* PQ or HLG. A profile beside these is only a stand-in for viewers that know no HDR. */
bool gb_colour_is_hdr(const gb_colour *colour);

/* In nits, of a pixel and of a frame; 0 if unknown. Displays fit HDR to their range by these, so other colour
 * takes none. */
typedef struct gb_light_levels {
    uint16_t brightest, brightest_mean;
} gb_light_levels;

gb_light_levels gb_colour_light_levels(const gb_colour *colour);
void gb_colour_set_light_levels(gb_colour *colour, gb_light_levels levels);

/* Floats in proportion to light. NULL stands for sRGB's primaries. */
gb_colour gb_colour_of_light(const gb_primaries *primaries);

float gb_light_of_srgb(float sample);

/* For when the EXIF is to go: says in chunks what only it has said. */
void gb_colour_spell_out_exif(gb_colour *colour);

#endif
