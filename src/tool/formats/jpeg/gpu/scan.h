/* A scan's coded data, as the kernels take it. */
#ifndef GB_TOOL_FORMATS_JPEG_GPU_SCAN_H
#define GB_TOOL_FORMATS_JPEG_GPU_SCAN_H

#include "cuda/jpeg/codec_args.h"
#include "tool/metadata/picture.h"

typedef struct gb_jpeg_scan {
    gb_jpeg_interval *intervals;
    unsigned char *data;
    int chunks;
    size_t file_bytes; /* that it took, with the marker that ends the image */
} gb_jpeg_scan;

/* What `data` needs, for a scan that is at most this long. */
size_t gb_jpeg_scan_room(const gb_jpeg_frame *frame, size_t file_bytes);

/* Copies from the scan's start, without stuffed bytes and markers. False unless the restart markers are the
 * frame's, in order, and the end of the image follows. */
bool gb_jpeg_unstuff(gb_jpeg_scan *scan, const gb_jpeg_frame *frame, gb_bytes file);

#endif
