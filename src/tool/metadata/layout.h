/* The descriptions in which ImageJ, OME and tifffile say how a TIFF's pages make up a stack. One is kept as
 * far as it is true of the output. */
#ifndef GB_TOOL_METADATA_LAYOUT_H
#define GB_TOOL_METADATA_LAYOUT_H

#include "base/buffer.h"
#include "tool/metadata/picture.h"

typedef enum gb_layout_kind {
    GB_NO_LAYOUT,
    GB_IMAGEJ,
    GB_OME,
    GB_TIFFFILE
} gb_layout_kind;

/* Any XML is taken for OME's. */
gb_layout_kind gb_layout_kind_of(gb_bytes description);

/* Fills an empty buffer with text and its 0, or leaves it empty if nothing true is left to say. */
bool gb_layout_write(gb_buffer *description, const gb_picture *picture, bool has_all_pages, gb_error *error);

#endif
