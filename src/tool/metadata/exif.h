/* EXIF data, which begins at its TIFF header. It is never copied, only rebuilt from the tags that are known
 * to hold no picture and no offset. */
#ifndef GB_TOOL_METADATA_EXIF_H
#define GB_TOOL_METADATA_EXIF_H

#include "base/buffer.h"
#include "tool/metadata/ifd.h"

/* What precedes the data in a JPEG's APP1 segment, with its terminating 0. */
#define GB_EXIF_PREFIX "Exif\0"

enum {
    GB_TAG_ORIENTATION = 0x112,
    GB_TAG_X_RESOLUTION = 0x11a,
    GB_TAG_Y_RESOLUTION = 0x11b,
    GB_TAG_RESOLUTION_UNIT = 0x128,
    GB_TAG_NODATA = 0xa481,
    GB_TAG_EXIF_DIRECTORY = 0x8769,
    GB_TAG_GPS_DIRECTORY = 0x8825,
    GB_TAG_PIXEL_WIDTH = 0xa002,
    GB_TAG_PIXEL_HEIGHT = 0xa003,
    GB_TAG_INTEROPERABILITY_DIRECTORY = 0xa005
};

/* These set the picture's orientation and tags, and its resolution if it has none. Like viewers, they pass
 * over whatever makes no sense, so they fail only when out of memory. Free the tags with gb_exif_tags_free.
 */
bool gb_exif_read(gb_picture *picture, gb_bytes exif, gb_error *error);
bool gb_exif_read_directory(gb_picture *picture, const gb_ifd_file *file, uint64_t directory,
                            gb_error *error);

typedef struct gb_exif_needs {
    bool resolution;    /* the format has no other place for it */
    bool little_endian; /* else the byte order stays */
} gb_exif_needs;

/* Data for the picture as it is now, in an empty buffer. That stays empty if there is nothing to say. */
bool gb_exif_write(gb_buffer *exif, const gb_picture *picture, gb_exif_needs needs, gb_error *error);

#endif
