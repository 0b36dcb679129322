/* Decides which EXIF tags survive. The thumbnail's directory is never looked at. */
#include <string.h>

#include "base/numbers.h"
#include "tool/metadata/exif.h"
#include "tool/metadata/exif_tags.h"
#include "tool/metadata/layout.h"

enum {
    FIRST_CAMERA_TAG = 0x829a, /* lower tags are TIFF's own, and say how pixels are stored */
    LAST_CAMERA_TAG = 0xa5ff,  /* higher ones are private, or of raw files */
    INTEROPERABILITY_INDEX = 1,
    DESCRIPTION = 0x10e,
    MAKER_NOTE = 0x927c,
    USER_COMMENT = 0x9286,
    FIRST_WINDOWS_TEXT = 0x9c9b,
    LAST_WINDOWS_TEXT = 0x9c9f,
    MAX_OPAQUE_BYTES = 256 /* versions, patterns and methods are a few bytes; a picture is not */
};

/* Resolution, page number, colour, and Windows' rating. */
static bool is_descriptive_number(int tag) {
    static const int tags[] = {GB_TAG_X_RESOLUTION,
                               GB_TAG_Y_RESOLUTION,
                               GB_TAG_RESOLUTION_UNIT,
                               0x129,
                               0x13e,
                               0x13f,
                               0x213,
                               0x4746,
                               0x4749};
    for (size_t i = 0; i < GB_COUNT(tags); i++)
        if (tag == tags[i])
            return true;
    return false;
}

static bool is_text(const gb_ifd_entry *entry) {
    return entry->type == GB_IFD_TEXT || entry->tag == USER_COMMENT ||
           (entry->tag >= FIRST_WINDOWS_TEXT && entry->tag <= LAST_WINDOWS_TEXT);
}

/* XMP, IPTC and Photoshop's resources are whole formats, with previews of their own. */
static bool leads_elsewhere(int tag) {
    static const int tags[] = {0x2bc,
                               0x83bb,
                               0x8649,
                               0x935c,
                               MAKER_NOTE,
                               0x8773 /* ICC */,
                               GB_TAG_EXIF_DIRECTORY,
                               GB_TAG_GPS_DIRECTORY,
                               GB_TAG_INTEROPERABILITY_DIRECTORY};
    for (size_t i = 0; i < GB_COUNT(tags); i++)
        if (tag == tags[i])
            return true;
    return false;
}

/* GeoTIFF's scale, tie points, matrix, keys and their numbers, and the coefficients of a satellite's camera.
 */
static bool places_on_the_ground(const gb_ifd_entry *entry) {
    static const int tags[] = {0x830e, 0x8482, 0x85d8, 0x87af, 0x87b0, 0xc69c};
    for (size_t i = 0; i < GB_COUNT(tags); i++)
        if (entry->tag == tags[i])
            return entry->type == GB_IFD_SHORT || entry->type == GB_IFD_DOUBLE;
    return false;
}

/* The nodata value depends on the samples' type, so it is the picture's own. */
static bool is_kept(gb_exif_group group, const gb_ifd_entry *entry) {
    if (entry->size == 0 || entry->type > GB_IFD_DOUBLE || leads_elsewhere(entry->tag) ||
        (group == GB_EXIF_MAIN && entry->tag == GB_TAG_NODATA))
        return false;
    if (is_text(entry) || places_on_the_ground(entry))
        return true;
    const bool from_camera = entry->tag >= FIRST_CAMERA_TAG && entry->tag <= LAST_CAMERA_TAG;
    const bool known =
        group == GB_EXIF_GPS || group == GB_EXIF_INTEROPERABILITY ? entry->tag < 0x100 : from_camera;
    return entry->size <= MAX_OPAQUE_BYTES &&
           (known || (group == GB_EXIF_MAIN && is_descriptive_number(entry->tag)));
}

static bool begins_with(const gb_ifd_file *file, const gb_ifd_entry *entry, const char *start) {
    char text[16];
    const size_t length = strlen(start);
    return entry->size >= length && file->read(file->source, entry->offset, text, length) &&
           memcmp(text, start, length) == 0;
}

/* That need not hold for the output, so it is left to layout.h. */
static bool describes_layout(const gb_ifd_file *file, const gb_ifd_entry *entry) {
    unsigned char start[1 << 16];
    const size_t size = gb_min_size(entry->size, sizeof start);
    return entry->tag == DESCRIPTION && file->read(file->source, entry->offset, start, size) &&
           gb_layout_kind_of((gb_bytes){start, size}) != GB_NO_LAYOUT;
}

static bool keep_group(gb_picture *picture, gb_exif_group group, const gb_ifd_file *file, uint64_t directory,
                       gb_error *error) {
    for (int i = 0, count = gb_ifd_entry_count(file, directory); i < count; i++) {
        const gb_ifd_entry entry = gb_ifd_entry_at(file, directory, i);
        if (is_kept(group, &entry) && !describes_layout(file, &entry) &&
            !gb_exif_tags_add(&picture->exif, group, file, &entry))
            return gb_fail_memory(error);
    }
    return true;
}

static gb_resolution read_resolution(const gb_ifd_file *file, uint64_t directory) {
    const uint64_t unit = gb_ifd_integer(file, directory, GB_TAG_RESOLUTION_UNIT);
    const gb_resolution resolution = {unit ? (gb_unit)unit : GB_PER_INCH,
                                      gb_ifd_rational(file, directory, GB_TAG_X_RESOLUTION),
                                      gb_ifd_rational(file, directory, GB_TAG_Y_RESOLUTION)};
    return unit <= GB_PER_CENTIMETRE && resolution.x > 0 && resolution.y > 0 ? resolution
                                                                             : (gb_resolution){0};
}

bool gb_exif_read_directory(gb_picture *picture, const gb_ifd_file *file, uint64_t directory,
                            gb_error *error) {
    const uint64_t orientation = gb_ifd_integer(file, directory, GB_TAG_ORIENTATION);
    picture->has_orientation = orientation >= 1 && orientation <= 8;
    picture->orientation = picture->has_orientation ? (int)orientation : GB_UPRIGHT;
    if (!picture->resolution.unit)
        picture->resolution = read_resolution(file, directory);
    const uint64_t camera = gb_ifd_integer(file, directory, GB_TAG_EXIF_DIRECTORY);
    const uint64_t interoperability = gb_ifd_integer(file, camera, GB_TAG_INTEROPERABILITY_DIRECTORY);
    const gb_ifd_entry rules = gb_ifd_find(file, interoperability, INTEROPERABILITY_INDEX);
    picture->colour.adobe_rgb = begins_with(file, &rules, "R03");
    return keep_group(picture, GB_EXIF_MAIN, file, directory, error) &&
           keep_group(picture, GB_EXIF_CAMERA, file, camera, error) &&
           keep_group(picture, GB_EXIF_GPS, file, gb_ifd_integer(file, directory, GB_TAG_GPS_DIRECTORY),
                      error) &&
           keep_group(picture, GB_EXIF_INTEROPERABILITY, file, interoperability, error);
}

bool gb_exif_read(gb_picture *picture, gb_bytes exif, gb_error *error) {
    /* Some programs also put JPEG's prefix into PNG and WebP. */
    if (exif.size > sizeof GB_EXIF_PREFIX &&
        memcmp(exif.data, GB_EXIF_PREFIX, sizeof GB_EXIF_PREFIX - 1) == 0)
        exif = (gb_bytes){exif.data + sizeof GB_EXIF_PREFIX, exif.size - sizeof GB_EXIF_PREFIX};
    gb_ifd_file file = gb_ifd_in_memory(&exif);
    const uint64_t directory = gb_ifd_begin(&file);
    return gb_exif_read_directory(picture, &file, directory, error);
}
