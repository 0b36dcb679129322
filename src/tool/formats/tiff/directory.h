/* Writes the directories of a little-endian TIFF, each after its page's strips. libtiff's writer is not used:
 * it rounds EXIF's fractions, drops the tags that it does not know, and crashes when an allocation fails. */
#ifndef GB_TOOL_FORMATS_TIFF_DIRECTORY_H
#define GB_TOOL_FORMATS_TIFF_DIRECTORY_H

#include "os/output.h"
#include "tool/metadata/picture.h"

typedef struct gb_tiff_output {
    gb_output *output;
    bool big;
    uint64_t size; /* so far */
    uint64_t link; /* where the offset of the next page is to go */
} gb_tiff_output;

typedef struct gb_tiff_tag {
    int tag, type;
    size_t count;
    gb_bytes values; /* with no data, the one value is `number` */
    uint64_t number;
} gb_tiff_tag;

bool gb_tiff_begin(gb_tiff_output *tiff);
bool gb_tiff_append(gb_tiff_output *tiff, gb_bytes bytes);

/* A tag whose values are offsets in this file, and the bytes that each takes. */
gb_tiff_tag gb_tiff_offsets(const gb_tiff_output *tiff, int tag, const void *offsets, size_t count);
static inline size_t gb_tiff_offset_bytes(const gb_tiff_output *tiff) {
    return tiff->big ? 8 : 4;
}

/* Ends a page. Its tags are those given, and whatever others the little-endian EXIF data has. */
bool gb_tiff_write_page(gb_tiff_output *tiff, const gb_tiff_tag *tags, size_t count, gb_bytes exif);

#endif
