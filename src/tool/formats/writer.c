#include "tool/formats/writer.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/numbers.h"
#include "tool/metadata/exif.h"
#include "tool/metadata/fields.h"

enum {
    BAND_BYTES = 1 << 20
};

void gb_writer_close(gb_writer *writer) {
    if (writer->state && writer->format->encoder->close)
        writer->format->encoder->close(writer);
    free(writer->state);
    gb_buffer_free(&writer->exif);
    gb_buffer_free(&writer->xmp);
    gb_buffer_free(&writer->frame);
}

int gb_band_rows(const gb_picture *picture, int step) {
    return gb_min(gb_round_up((int)(BAND_BYTES / gb_picture_row_bytes(picture)) + 1, step), picture->height);
}

gb_bytes gb_band_pack(const gb_writer *writer, gb_band *band) {
    const size_t row_bytes = gb_picture_row_bytes(&writer->picture);
    for (size_t y = 1; band->stride != row_bytes && y < (size_t)band->count; y++)
        memmove(band->rows + y * row_bytes, band->rows + y * band->stride, row_bytes);
    return (gb_bytes){band->rows, row_bytes * (size_t)band->count};
}

bool gb_pack_band(const gb_writer *writer, gb_band *band, gb_error *error) {
    (void)error;
    band->encoded = gb_band_pack(writer, band);
    return true;
}

bool gb_collect_band(gb_writer *writer, const gb_band *band) {
    if (!gb_buffer_reserve(&writer->frame, gb_picture_bytes(&writer->picture), writer->output->error))
        return false;
    memcpy(writer->frame.data + (size_t)band->first * gb_picture_row_bytes(&writer->picture),
           band->encoded.data, band->encoded.size);
    return true;
}

void gb_copy_plane(const gb_writer *writer, int channel, int bits, unsigned char *plane, size_t stride) {
    const gb_picture *picture = &writer->picture;
    const size_t width = (size_t)picture->width, step = (size_t)picture->channels;
    const uint32_t most = (1U << bits) - 1;
    for (size_t y = 0; y < (size_t)picture->height; y++, plane += stride) {
        const unsigned char *row =
            writer->frame.data + y * gb_picture_row_bytes(picture) + (channel << picture->type);
        if (picture->type == GPUBLUR_U8)
            for (size_t x = 0; x < width; x++)
                plane[x] = row[x * step];
        else
            for (size_t x = 0; x < width; x++)
                ((uint16_t *)plane)[x] =
                    (uint16_t)((((const uint16_t *)row)[x * step] * most + UINT16_MAX / 2) / UINT16_MAX);
    }
}

bool gb_prepare_metadata(gb_writer *writer) {
    gb_error *error = writer->output->error;
    gb_buffer_free(&writer->exif);
    gb_buffer_free(&writer->xmp);
    return gb_exif_write(&writer->exif, &writer->picture, (gb_exif_needs){.resolution = true}, error) &&
           gb_xmp_write(&writer->xmp, (gb_bytes){0}, &writer->picture, GB_WITH_IPTC, error);
}

uint32_t gb_frame_ticks(const gb_writer *writer) {
    const double ticks = round(writer->picture.animation.seconds * GB_TICKS_PER_SECOND);
    return ticks < 1 ? GB_TICKS_PER_SECOND / 10 : (uint32_t)fmin(ticks, UINT32_MAX);
}
