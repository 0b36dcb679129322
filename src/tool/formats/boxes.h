/* The boxes of the ISO base media file format, of which HEIC, AVIF and JPEG XL's container are made. The
 * libraries read them; this is for what they do not tell. */
#ifndef GB_TOOL_FORMATS_BOXES_H
#define GB_TOOL_FORMATS_BOXES_H

#include "tool/formats/reader.h"
#include "tool/metadata/exif.h"

/* An AVIF may begin as any HEIF does, and name itself only among the brands that follow. */
bool gb_avif_is_next(gb_input *input);

/* The whole file, unless its last box is cut short and that is not to be salvaged. No data on failure. */
gb_bytes gb_hold_boxes(gb_reader *reader);

/* The content of the next box of that name, which `boxes` then follows. No data if there is none. */
gb_bytes gb_next_box(gb_bytes *boxes, const char *name);

/* The content of the first box along a path such as "moov/trak/tkhd". */
gb_bytes gb_find_box(gb_bytes boxes, const char *path);

/* EXIF as these formats store it, after the offset of its header. */
bool gb_read_boxed_exif(gb_reader *reader, gb_bytes content);

#endif
