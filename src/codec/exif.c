#include "codec/exif.h"

#include <string.h>

enum {
    ORIENTATION_TAG = 0x112,
    ENTRY_BYTES = 12,
    ENTRY_VALUE = 8
};

/* 0 beyond the end. */
static size_t number_at(gb_bytes exif, size_t offset, size_t size) {
    size_t value = 0;
    for (size_t i = 0; offset + size <= exif.size && i < size; i++)
        value = value << 8 | exif.data[offset + (exif.data[0] == 'M' ? i : size - 1 - i)];
    return value;
}

int gb_exif_orientation(gb_bytes exif) {
    const size_t directory = number_at(exif, 4, 4), entries = number_at(exif, directory, 2);
    for (size_t i = 0; i < entries; i++) {
        const size_t entry = directory + 2 + i * ENTRY_BYTES, value = number_at(exif, entry + ENTRY_VALUE, 2);
        if (number_at(exif, entry, 2) == ORIENTATION_TAG && value >= 1 && value <= 8)
            return (int)value;
    }
    return GB_UPRIGHT;
}

void gb_exif_write_orientation(unsigned char exif[GB_EXIF_ORIENTATION_BYTES], int orientation) {
    const unsigned char data[GB_EXIF_ORIENTATION_BYTES] = {
        'M',
        'M',
        0,
        42,
        0,
        0,
        0,
        8, /* big-endian, with the directory next */
        0,
        1, /* of one entry: */
        ORIENTATION_TAG >> 8,
        ORIENTATION_TAG & 0xff,
        0,
        3,
        0,
        0,
        0,
        1, /* one short, */
        0,
        (unsigned char)orientation}; /* and no directory after it */
    memcpy(exif, data, sizeof data);
}
