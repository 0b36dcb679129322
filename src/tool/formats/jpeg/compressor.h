/* libjpeg's compressor, writing into a buffer that grows. */
#ifndef GB_TOOL_FORMATS_JPEG_COMPRESSOR_H
#define GB_TOOL_FORMATS_JPEG_COMPRESSOR_H

#include "base/buffer.h"
#include "tool/formats/jpeg/errors.h"
#include "tool/metadata/picture.h"

/* Sets the parameters, starts the compressor and gives it the data. A failure jumps out. */
typedef void gb_jpeg_feed(j_compress_ptr info, const void *argument);

/* The file, within `storage`, which is not empty to begin with. Empty on failure. */
gb_bytes gb_jpeg_compress(gb_buffer *storage, gb_jpeg_feed *feed, const void *argument, gb_error *error);

#endif
