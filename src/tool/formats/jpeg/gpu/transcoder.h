/* Takes one JPEG at a time through the GPU, on a stream of its own:
 *
 *     load, queue_decoding, (the caller queues a filter from `decoded` to `filtered`), finish, write
 *
 * All but the last are false where the CPU is to do the file, and have then used up none of it. That is so
 * for a damaged file too, so that libjpeg alone says what is refused, and why. */
#ifndef GB_TOOL_FORMATS_JPEG_GPU_TRANSCODER_H
#define GB_TOOL_FORMATS_JPEG_GPU_TRANSCODER_H

#include "lib/internal.h"
#include "tool/formats/jpeg/gpu/scan.h"
#include "tool/formats/jpeg/jpeg.h"

/* The most that a file may have, and that its pixels may. Places in the file are bits in an int. */
enum {
    GB_GPU_JPEG_FILE_BYTES = 1 << 27,
    GB_GPU_JPEG_PIXEL_BYTES = 1 << 28
};

/* It begins as zeros, but for a copy of a device on which gb_jpeg_load_kernels has succeeded. */
typedef struct gb_jpeg_transcoder {
    gb_device device;
    gb_error error;
    cu_stream stream;
    gb_window decoded, filtered;

    gb_device_buffer on_device;
    gb_buffer pinned, header_storage;
    size_t least_output_room;
    gb_bytes header;
    gb_jpeg_tables tables;
    gb_jpeg_scan scan;
    const unsigned char *upload;
    gb_jpeg_decode_args decoding;
    gb_jpeg_encode_args encoding;
} gb_jpeg_transcoder;

bool gb_jpeg_load_kernels(gb_device *device, gb_error *error);

/* The rest are for use while the transcoder's device is entered. */

/* The reader has read the header, and its input holds the whole file. The writer is open. */
bool gb_jpeg_transcoder_load(gb_jpeg_transcoder *t, gb_reader *reader, const gb_writer *writer);
bool gb_jpeg_transcoder_queue_decoding(gb_jpeg_transcoder *t);

/* Call it once decoding may have been queued, and say whether all has been. It waits either way. */
bool gb_jpeg_transcoder_finish(gb_jpeg_transcoder *t, bool is_queued);

/* After `finish` has failed: whether the output only outgrew its room, and loading again will give it more.
 */
bool gb_jpeg_transcoder_wants_room(const gb_jpeg_transcoder *t);

/* Moves the reader past the image, too. */
bool gb_jpeg_transcoder_write(gb_jpeg_transcoder *t, gb_reader *reader, gb_writer *writer);

/* It can be used again afterwards. */
void gb_jpeg_transcoder_free(gb_jpeg_transcoder *t);

#endif
