#include "tool/formats/writer.h"

#include <stdlib.h>
#include <string.h>

#include "base/numbers.h"

enum {
    BAND_BYTES = 1 << 20
};

void gb_writer_close(gb_writer *writer) {
    if (writer->state && writer->format->encoder->close)
        writer->format->encoder->close(writer);
    free(writer->state);
    gb_buffer_free(&writer->exif);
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
