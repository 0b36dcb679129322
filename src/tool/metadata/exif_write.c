/* Orientation and resolution are written even where there are no other tags, or no libexif. */
#include <math.h>
#include <string.h>

#include "tool/metadata/exif_tags.h"

typedef struct __attribute__((packed)) entry {
    uint16_t tag, type;
    uint32_t count, value;
} entry;

/* With the orientation alone, the zeros of the second entry end the chain of directories. */
typedef struct __attribute__((packed)) bare_exif {
    char header[8];
    uint16_t entry_count;
    entry entries[4];
    uint32_t next_directory;
    uint32_t fractions[2][2];
} bare_exif;

void gb_exif_fraction(double value, uint32_t *numerator, uint32_t *denominator) {
    *denominator = value == floor(value) || value > 400000 ? 1 : value > 4000 ? 10000 : 1000000;
    *numerator = (uint32_t)fmin(round(value * *denominator), UINT32_MAX);
}

static entry make_entry(uint16_t tag, uint16_t type, size_t value) {
    return (entry){tag, type, 1, (uint32_t)value};
}

static void add_resolution(bare_exif *exif, const gb_resolution *resolution) {
    exif->entry_count = 4;
    for (size_t axis = 0; axis < 2; axis++) {
        uint32_t numerator, denominator;
        gb_exif_fraction(axis ? resolution->y : resolution->x, &numerator, &denominator);
        exif->fractions[axis][0] = numerator;
        exif->fractions[axis][1] = denominator;
        exif->entries[1 + axis] =
            make_entry(axis ? GB_TAG_Y_RESOLUTION : GB_TAG_X_RESOLUTION, GB_IFD_RATIONAL,
                       offsetof(bare_exif, fractions) + axis * sizeof exif->fractions[0]);
    }
    exif->entries[3] = make_entry(GB_TAG_RESOLUTION_UNIT, GB_IFD_SHORT, resolution->unit);
}

bool gb_exif_write(gb_buffer *exif, const gb_picture *picture, gb_exif_needs needs, gb_error *error) {
    if (picture->exif && !gb_exif_tags_write(exif, picture, needs, error))
        return false;
    const bool with_resolution = needs.resolution && picture->resolution.unit;
    if (exif->size > 0 || (picture->orientation == GB_UPRIGHT && !with_resolution))
        return true;
    bare_exif bare = {
        .header = "II*\0\x08",
        .entry_count = 1,
        .entries = {make_entry(GB_TAG_ORIENTATION, GB_IFD_SHORT, (size_t)picture->orientation)}};
    if (with_resolution)
        add_resolution(&bare, &picture->resolution);
    if (!gb_buffer_reserve(exif, with_resolution ? sizeof bare : offsetof(bare_exif, entries[1].count),
                           error))
        return false;
    memcpy(exif->data, &bare, exif->size);
    return true;
}
