/* ICC profiles: enough to judge one, and to write one for primaries and a curve. */
#ifndef GB_TOOL_METADATA_ICC_H
#define GB_TOOL_METADATA_ICC_H

#include "tool/metadata/picture.h"

/* Whether it is a profile at all, and for the picture's kind of colour: grey, RGB or CMYK. */
bool gb_icc_suits(gb_bytes profile, const gb_picture *picture);

/* Whether it calls itself plain sRGB. */
bool gb_icc_is_srgb(gb_bytes profile);

/* From a sample x to light: (a x + b) ^ gamma from d on, and c x below. */
typedef struct gb_curve {
    double gamma, a, b, c, d;
} gb_curve;

/* The x and y of white, red, green and blue, in the order of PNG's cHRM. */
typedef struct gb_primaries {
    double xy[4][2];
} gb_primaries;

typedef struct gb_icc_profile {
    unsigned char bytes[640];
    size_t size;
} gb_icc_profile;

/* `primaries` is NULL for grey. False if they describe no colour space. */
bool gb_icc_make(gb_icc_profile *profile, const gb_primaries *primaries, gb_curve curve);

#endif
