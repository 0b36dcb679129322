/* Any bytes as EXIF, as a colour profile, and as PNG's colour chunks. */
#include "fuzz.h"
#include "metadata/colour.h"
#include "metadata/exif_tags.h"

enum {
    JPEG_SEGMENT_ROOM = 65527
};

/* What is written fits into a JPEG, and reads back with the same orientation. */
static void rebuild_exif(gb_bytes bytes) {
    gb_picture picture = {.width = 3, .height = 2}, again = {0};
    gb_buffer written = {0};
    gb_error error = {0};
    if (!gb_exif_read(&picture, bytes, &error) ||
        !gb_exif_write(&written, &picture, (gb_exif_needs){bytes.size & 1, bytes.size & 2}, &error) ||
        !gb_exif_read(&again, (gb_bytes){written.data, written.size}, &error) ||
        written.size > JPEG_SEGMENT_ROOM || again.orientation != picture.orientation)
        abort();
    gb_exif_tags_free(picture.exif);
    gb_exif_tags_free(again.exif);
    gb_buffer_free(&written);
}

static void make_profile(gb_bytes bytes) {
    gb_colour colour = {0};
    if (bytes.size <= sizeof colour.chunks)
        return;
    memcpy(colour.chunks, bytes.data + bytes.size - sizeof colour.chunks, sizeof colour.chunks);
    for (int i = 0; i < GB_COLOUR_CHUNKS; i++)
        colour.has_chunk[i] = bytes.data[0] >> i & 1;
    const gb_picture picture = {.channels = bytes.size % 2 ? 1 : 3};
    gb_icc_profile profile;
    if (gb_colour_chunks_as_profile(&profile, &colour, gb_picture_is_grey(&picture)) &&
        !gb_icc_suits((gb_bytes){profile.bytes, profile.size}, &picture))
        abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const gb_bytes bytes = {data, size};
    rebuild_exif(bytes);
    make_profile(bytes);
    gb_icc_suits(bytes, &(gb_picture){.channels = 3});
    gb_icc_is_srgb(bytes);
    return 0;
}
