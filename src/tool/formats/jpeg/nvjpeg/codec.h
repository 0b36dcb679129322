/* One thread's JPEG decoder and encoder on the GPU. A failure has no message, since the CPU then does the
 * file. */
#ifndef GB_TOOL_FORMATS_JPEG_NVJPEG_CODEC_H
#define GB_TOOL_FORMATS_JPEG_NVJPEG_CODEC_H

#include "tool/formats/jpeg/nvjpeg/library.h"
#include "tool/metadata/picture.h"

/* Of pixels. Every thread holds several times this on the GPU. */
enum {
    GB_NVJPEG_MAX_BYTES = 1 << 28
};

typedef struct gb_nvjpeg gb_nvjpeg;

/* NULL on failure. */
gb_nvjpeg *gb_nvjpeg_create(const gb_nvjpeg_library *library);
void gb_nvjpeg_destroy(gb_nvjpeg *codec);

/* `decoded` describes the file's grey or RGB pixels, and is given them, in device memory. `spare` is made
 * another image like it. Both last until the next call. */
bool gb_nvjpeg_decode(gb_nvjpeg *codec, gb_bytes file, gpublur_image *decoded, gpublur_image *spare);

/* With the latest file's subsampling, and for a quality of 0 its tables. Empty on failure. */
gb_bytes gb_nvjpeg_encode(gb_nvjpeg *codec, const gpublur_image *image, int quality);

#endif
