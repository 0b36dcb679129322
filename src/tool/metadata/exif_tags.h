/* A set of EXIF tags, held and written by libexif. In a build without it, a set only knows that it lost them.
 */
#ifndef GB_TOOL_METADATA_EXIF_TAGS_H
#define GB_TOOL_METADATA_EXIF_TAGS_H

#include "tool/metadata/exif.h"

typedef enum gb_exif_group {
    GB_EXIF_MAIN,
    GB_EXIF_CAMERA,
    GB_EXIF_GPS,
    GB_EXIF_INTEROPERABILITY
} gb_exif_group;

/* Makes the set if it is NULL. False when out of memory. */
bool gb_exif_tags_add(gb_exif_tags **tags, gb_exif_group group, const gb_ifd_file *file,
                      const gb_ifd_entry *entry);

/* These take NULL too. */
void gb_exif_tags_free(gb_exif_tags *tags);
/* A warning about tags that could not be kept, or NULL. */
const char *gb_exif_tags_lost(const gb_exif_tags *tags);

/* Of the main group. Empty if there is none. */
gb_bytes gb_exif_tags_text(const gb_exif_tags *tags, int tag);

/* gb_exif_write for a picture that has tags, which it brings up to date. May leave the buffer empty. */
bool gb_exif_tags_write(gb_buffer *exif, const gb_picture *picture, gb_exif_needs needs, gb_error *error);

/* A resolution as the fraction that EXIF stores. */
void gb_exif_fraction(double value, uint32_t *numerator, uint32_t *denominator);

#endif
