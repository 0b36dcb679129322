/* The orientation tag of EXIF data, which begins at its TIFF header. */
#ifndef GB_CODEC_EXIF_H
#define GB_CODEC_EXIF_H

#include "codec/picture.h"

enum {
    GB_EXIF_ORIENTATION_BYTES = 26
};

/* What precedes the data in a JPEG's APP1 segment. */
#define GB_EXIF_JPEG_PREFIX "Exif\0"

/* GB_UPRIGHT if the tag is missing or makes no sense, as viewers have it. */
int gb_exif_orientation(gb_bytes exif);

/* EXIF data with that one tag. */
void gb_exif_write_orientation(unsigned char exif[GB_EXIF_ORIENTATION_BYTES], int orientation);

#endif
