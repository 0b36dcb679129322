/* ICC profiles and conversions of colour, through Little CMS. */
#ifndef GB_TOOL_METADATA_ICC_H
#define GB_TOOL_METADATA_ICC_H

#include <string.h>

#include "base/buffer.h"
#include "base/byte_order.h"
#include "tool/metadata/colour.h"

/* Whether it is a profile at all, and for the picture's kind of colour: grey, RGB or CMYK. Most profiles are
 * only passed on, and this spares them the library. */
static inline bool gb_icc_suits(gb_bytes profile, const gb_picture *picture) {
    enum {
        SPACE_AT = 16,
        SIGNATURE_AT = 36,
        SMALLEST = 132
    };
    const char *space = picture->cmyk ? "CMYK" : gb_picture_is_grey(picture) ? "GRAY" : "RGB ";
    return profile.size >= SMALLEST && gb_get_be32(profile.data) <= profile.size &&
           memcmp(profile.data + SIGNATURE_AT, "acsp", 4) == 0 &&
           memcmp(profile.data + SPACE_AT, space, 4) == 0;
}

/* All below fail if the library is missing, or if the colour data makes no sense. */

/* Fills an empty buffer with a profile that says what the picture's other colour data does. */
bool gb_icc_make(gb_buffer *profile, const gb_picture *picture, gb_error *error);

/* From one picture's colours and type of sample to another's. Both have alpha, which stays, or neither. */
typedef struct gb_transform gb_transform;

gb_transform *gb_transform_open(const gb_picture *from, const gb_picture *to, gb_error *error);
/* Several threads may call this at once. The two must not overlap. */
void gb_transform_run(const gb_transform *transform, const void *from, void *to, size_t pixels);
/* Takes NULL too. */
void gb_transform_close(gb_transform *transform);

#endif
