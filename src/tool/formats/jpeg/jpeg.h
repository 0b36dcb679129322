/* What the JPEG reader and writer offer to a codec that does the pixels elsewhere. */
#ifndef GB_TOOL_FORMATS_JPEG_JPEG_H
#define GB_TOOL_FORMATS_JPEG_JPEG_H

#include "tool/formats/reader.h"
#include "tool/formats/writer.h"

#define GB_JPEG_SIGNATURE "\xff\xd8\xff"

extern const gb_decoder gb_jpeg_decoder;
extern const gb_encoder gb_jpeg_encoder;

/* The reader's own, whose error manager is a gb_jpeg_errors. */
struct jpeg_decompress_struct *gb_jpeg_decompressor(gb_reader *reader);

enum {
    GB_JPEG_BLOCK = 8
};

/* The width (axis 0) or the height of a coding unit, in pixels. */
int gb_jpeg_unit(const gb_jpeg_style *style, int axis);

/* A file with a scan for each component may be sampled more finely than one scan can hold. */
bool gb_jpeg_fits_one_scan(const gb_jpeg_style *style);

struct jpeg_compress_struct;
typedef void gb_jpeg_inspector(struct jpeg_compress_struct *info, void *argument);

/* What an open writer's file has before its coded data, within `storage`; empty on failure. `inspect` is
 * shown the settings, of which only the picture's size is not the file's. */
gb_bytes gb_jpeg_header_for(const gb_writer *writer, gb_buffer *storage, gb_jpeg_inspector *inspect,
                            void *argument, gb_error *error);

/* Whether the picture is stored as grey or YCbCr, which is what a JFIF segment announces. */
bool gb_jpeg_has_jfif(const gb_picture *picture);

/* Writes the start of a JPEG, or all of it, with the writer's metadata in place of its JFIF segment. */
bool gb_jpeg_write_with_head(gb_writer *writer, gb_bytes file);

#endif
