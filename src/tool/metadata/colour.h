/* Carrying the meaning of a picture's colours from one format to another. */
#ifndef GB_TOOL_METADATA_COLOUR_H
#define GB_TOOL_METADATA_COLOUR_H

#include "tool/metadata/icc.h"

typedef struct gb_colour_chunk_kind {
    char name[5];
    size_t size;
} gb_colour_chunk_kind;

extern const gb_colour_chunk_kind gb_colour_chunk_kinds[GB_COLOUR_CHUNKS];

/* Whether a viewer would show the same colours with no colour data at all. */
bool gb_colour_is_srgb(const gb_colour *colour);

/* For when the EXIF is to go: says in chunks what only it has said. */
void gb_colour_spell_out_exif(gb_colour *colour);

/* A profile that says what the chunks do. False if none can, as for HDR. */
bool gb_colour_chunks_as_profile(gb_icc_profile *profile, const gb_colour *colour, bool grey);

#endif
