/* Any bytes as EXIF, XMP, IPTC or a TIFF's layout, as a colour profile, and as PNG's colour chunks. */
#include "fuzz.h"
#include "tool/metadata/exif_tags.h"
#include "tool/metadata/fields.h"
#include "tool/metadata/icc.h"
#include "tool/metadata/layout.h"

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

/* What is written fits into a JPEG, and is well-formed. */
static void rebuild_fields(gb_bytes bytes) {
    gb_picture picture = {0}, again = {0};
    gb_buffer xmp = {0}, iptc = {0};
    gb_error error = {0};
    if (!gb_xmp_read(&picture, bytes, &error) || !gb_iptc_read(&picture, bytes, &error) ||
        !gb_xmp_write(&xmp, (gb_bytes){0}, &picture, GB_WITHOUT_IPTC, &error) ||
        !gb_iptc_write(&iptc, &picture, GB_AS_RESOURCE, &error) ||
        !gb_xmp_read(&again, (gb_bytes){xmp.data, xmp.size}, &error) ||
        gb_max_size(xmp.size, iptc.size) > JPEG_SEGMENT_ROOM - 32 || (again.fields && again.fields->warning))
        abort();
    free(picture.fields);
    free(again.fields);
    gb_buffer_free(&xmp);
    gb_buffer_free(&iptc);
}

static void rebuild_layout(gb_bytes bytes) {
    char *text = strndup((const char *)bytes.data, bytes.size);
    const gb_picture picture = {.layout.text = {(unsigned char *)text, strlen(text)},
                                .withheld = (unsigned)bytes.size};
    gb_buffer written = {0};
    if (!gb_layout_write(&written, &picture, true, &(gb_error){0}))
        abort();
    gb_buffer_free(&written);
    free(text);
}

static void make_profile(gb_bytes bytes) {
    gb_colour colour = {0};
    if (bytes.size <= sizeof colour.chunks)
        return;
    memcpy(colour.chunks, bytes.data + bytes.size - sizeof colour.chunks, sizeof colour.chunks);
    for (int i = 0; i < GB_COLOUR_CHUNKS; i++)
        colour.has_chunk[i] = bytes.data[0] >> i & 1;
    const gb_picture picture = {.channels = bytes.size % 2 ? 1 : 3, .colour = colour};
    gb_buffer profile = {0};
    if (gb_icc_make(&profile, &picture, &(gb_error){0}) &&
        !gb_icc_suits((gb_bytes){profile.data, profile.size}, &picture))
        abort();
    gb_buffer_free(&profile);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const gb_bytes bytes = {data, size};
    rebuild_exif(bytes);
    rebuild_fields(bytes);
    rebuild_layout(bytes);
    make_profile(bytes);
    gb_icc_suits(bytes, &(gb_picture){.channels = 3});
    return 0;
}
