/* PNG's ancillary chunks. They may follow the image data, and are needed before it, so they are found by
 * looking ahead. Whatever is damaged is left for the reading of the pixels to report. */
#ifndef GB_TOOL_FORMATS_PNG_METADATA_H
#define GB_TOOL_FORMATS_PNG_METADATA_H

#include "tool/formats/reader.h"

typedef struct gb_png_metadata {
    gb_buffer profile;
    size_t profile_size;
    bool has_profile, has_exif;
    bool animated;
    bool begins_animation; /* the still picture is its first frame */
    bool gave_up;          /* on a pipe, before the end of the image data */
} gb_png_metadata;

/* The input stands at the signature. Sets all of the picture's metadata but its profile, which can only be
 * judged once the channels are known. The caller frees metadata->profile. */
bool gb_png_find_metadata(gb_reader *reader, gb_png_metadata *metadata);

#endif
