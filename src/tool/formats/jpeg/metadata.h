/* JPEG's application segments. libjpeg could collect them, but without a bound and in quadratic time. */
#ifndef GB_TOOL_FORMATS_JPEG_METADATA_H
#define GB_TOOL_FORMATS_JPEG_METADATA_H

#include "tool/formats/jpeg/errors.h"
#include "tool/formats/jpeg/jpeg.h"

enum {
    GB_START_OF_FRAME = 0xc0,
    GB_START_OF_EXTENDED_FRAME = 0xc1,
    GB_START_OF_SCAN = 0xda,
    GB_EXIF_MARKER = JPEG_APP0 + 1,
    GB_ICC_MARKER = JPEG_APP0 + 2,
    GB_IPTC_MARKER = JPEG_APP0 + 13,
    GB_MAX_PROFILE_PARTS = 255
};

typedef struct gb_jpeg_metadata {
    bool has_exif, has_companions;
    int part_count; /* of the profile */
    gb_buffer parts[GB_MAX_PROFILE_PARTS];
} gb_jpeg_metadata;

bool gb_jpeg_take_segment(gb_reader *reader, gb_jpeg_metadata *metadata, int marker, gb_bytes content);

/* Once the header is read and the picture has its channels. */
bool gb_jpeg_complete_metadata(gb_reader *reader, const gb_jpeg_metadata *metadata, j_decompress_ptr info);
void gb_jpeg_metadata_free(gb_jpeg_metadata *metadata);

/* Checks that the picture's metadata fits into a JPEG, and prepares writer->exif. */
bool gb_jpeg_prepare_metadata(gb_writer *writer);

#endif
