#include "metadata/exif_tags.h"

#include <libexif/exif-data.h>
#include <stdlib.h>
#include <string.h>

/* A JPEG segment holds 65533 bytes, and this leaves room for the directories and for our own tags. */
enum {
    MAX_BYTES = 65000,
    ENTRY_OVERHEAD = 13
};

struct gb_exif_tags {
    ExifMem *memory;
    ExifData *data;
    size_t bytes;
    bool overflowed;
};

/* libexif goes on without whatever it could not allocate. */
static _Thread_local bool starved;

static void *allocate(ExifLong size) {
    void *memory = calloc(1, size);
    starved |= !memory;
    return memory;
}

static void *reallocate(void *old, ExifLong size) {
    void *memory = realloc(old, size);
    starved |= !memory;
    return memory;
}

static bool create(gb_exif_tags **tags, bool big_endian) {
    *tags = calloc(1, sizeof **tags);
    if (!*tags)
        return false;
    (*tags)->memory = exif_mem_new(allocate, reallocate, free);
    (*tags)->data = exif_data_new_mem((*tags)->memory);
    exif_data_set_byte_order((*tags)->data, big_endian ? EXIF_BYTE_ORDER_MOTOROLA : EXIF_BYTE_ORDER_INTEL);
    return (*tags)->data != NULL;
}

void gb_exif_tags_free(gb_exif_tags *tags) {
    if (!tags)
        return;
    exif_data_unref(tags->data);
    exif_mem_unref(tags->memory);
    free(tags);
}

/* libexif shrinks its list with each removal, and keeps the entry if even that allocation fails. */
void gb_exif_tags_drop_location(gb_exif_tags *tags) {
    if (!tags)
        return;
    ExifContent *location = tags->data->ifd[EXIF_IFD_GPS];
    for (; location->count > 0; location->count--)
        exif_entry_unref(location->entries[location->count - 1]);
}

const char *gb_exif_tags_lost(const gb_exif_tags *tags) {
    return tags && tags->overflowed ? "EXIF tags beyond 64 KB are dropped" : NULL;
}

static ExifEntry *find(const gb_exif_tags *tags, ExifIfd ifd, int tag) {
    return exif_content_get_entry(tags->data->ifd[ifd], (ExifTag)tag);
}

/* Its values are 0. NULL when out of memory. */
static ExifEntry *add(gb_exif_tags *tags, ExifIfd ifd, int tag, ExifFormat format, unsigned count) {
    ExifEntry *entry = exif_entry_new_mem(tags->memory);
    if (!entry)
        return NULL;
    entry->tag = (ExifTag)tag;
    entry->format = format;
    entry->components = count;
    entry->size = count * exif_format_get_size(format);
    entry->data = allocate(entry->size);
    if (entry->data)
        exif_content_add_entry(tags->data->ifd[ifd], entry);
    exif_entry_unref(entry);
    return find(tags, ifd, tag);
}

static bool holds_a_picture(const unsigned char *bytes, size_t size) {
    /* JPEG and PNG, as they are and in base64. A short number may look like anything. */
    static const char *const signatures[] = {"\xff\xd8\xff", "\x89PNG", "/9j/4", "/9j/2", "iVBORw0KGgo"};
    enum {
        SMALLEST_PICTURE = 64
    };
    for (size_t i = 0; size >= SMALLEST_PICTURE && i < sizeof signatures / sizeof *signatures; i++)
        if (memmem(bytes, size, signatures[i], strlen(signatures[i])))
            return true;
    return false;
}

bool gb_exif_tags_add(gb_exif_tags **tags, gb_exif_group group, const gb_ifd_file *file,
                      const gb_ifd_entry *entry) {
    static const ExifIfd ifds[] = {EXIF_IFD_0, EXIF_IFD_EXIF, EXIF_IFD_GPS, EXIF_IFD_INTEROPERABILITY};
    if (!*tags && !create(tags, file->big_endian))
        return false;
    gb_exif_tags *set = *tags;
    if (set->bytes + entry->size + ENTRY_OVERHEAD > MAX_BYTES) {
        set->overflowed = true;
        return true;
    }
    unsigned char values[MAX_BYTES];
    if (find(set, ifds[group], entry->tag) || !file->read(file->source, entry->offset, values, entry->size) ||
        holds_a_picture(values, entry->size))
        return true;
    ExifEntry *added = add(set, ifds[group], entry->tag, (ExifFormat)entry->type, (unsigned)entry->count);
    if (added)
        memcpy(added->data, values, entry->size);
    set->bytes += entry->size + ENTRY_OVERHEAD;
    return added != NULL;
}

static void set_number(gb_exif_tags *tags, ExifIfd ifd, int tag, ExifFormat format, double value) {
    ExifEntry *entry = find(tags, ifd, tag);
    if (!entry || entry->format != format || entry->components != 1) {
        exif_content_remove_entry(tags->data->ifd[ifd], entry);
        entry = add(tags, ifd, tag, format, 1);
    }
    if (!entry || starved)
        return;
    const ExifByteOrder order = exif_data_get_byte_order(tags->data);
    ExifRational fraction;
    gb_exif_fraction(value, &fraction.numerator, &fraction.denominator);
    if (format == EXIF_FORMAT_RATIONAL)
        exif_set_rational(entry->data, order, fraction);
    else if (format == EXIF_FORMAT_SHORT)
        exif_set_short(entry->data, order, (ExifShort)value);
    else
        exif_set_long(entry->data, order, (ExifLong)value);
}

/* The subject's area and location, the sensor's resolutions, and GeoTIFF's tie points and matrix. */
static void forget_places(gb_exif_tags *tags) {
    static const int places[] = {0x9214, 0xa214, 0xa20e, 0xa20f, 0x8482, 0x85d8};
    for (size_t i = 0; i < sizeof places / sizeof *places; i++)
        for (ExifIfd ifd = EXIF_IFD_0; ifd <= EXIF_IFD_EXIF; ifd++)
            exif_content_remove_entry(tags->data->ifd[ifd], find(tags, ifd, places[i]));
}

static void describe(gb_exif_tags *tags, const gb_picture *picture, gb_exif_needs needs) {
    if (picture->moved)
        forget_places(tags);
    set_number(tags, EXIF_IFD_0, GB_TAG_ORIENTATION, EXIF_FORMAT_SHORT, picture->orientation);
    if (find(tags, EXIF_IFD_EXIF, GB_TAG_PIXEL_WIDTH)) {
        set_number(tags, EXIF_IFD_EXIF, GB_TAG_PIXEL_WIDTH, EXIF_FORMAT_LONG, picture->width);
        set_number(tags, EXIF_IFD_EXIF, GB_TAG_PIXEL_HEIGHT, EXIF_FORMAT_LONG, picture->height);
    }
    /* Resolutions that differ between the axes are written anew, since the picture may have been turned. */
    const gb_resolution *resolution = &picture->resolution;
    const bool has_one = find(tags, EXIF_IFD_0, GB_TAG_X_RESOLUTION);
    if (resolution->unit && (needs.resolution || (has_one && resolution->x != resolution->y))) {
        set_number(tags, EXIF_IFD_0, GB_TAG_X_RESOLUTION, EXIF_FORMAT_RATIONAL, resolution->x);
        set_number(tags, EXIF_IFD_0, GB_TAG_Y_RESOLUTION, EXIF_FORMAT_RATIONAL, resolution->y);
        set_number(tags, EXIF_IFD_0, GB_TAG_RESOLUTION_UNIT, EXIF_FORMAT_SHORT, resolution->unit);
    }
}

bool gb_exif_tags_write(gb_buffer *exif, const gb_picture *picture, gb_exif_needs needs, gb_error *error) {
    gb_exif_tags *tags = picture->exif;
    starved = false;
    if (needs.little_endian)
        exif_data_set_byte_order(tags->data, EXIF_BYTE_ORDER_INTEL);
    describe(tags, picture, needs);
    unsigned char *saved = NULL;
    unsigned size = 0;
    if (!starved)
        exif_data_save_data(tags->data, &saved, &size);
    const bool written =
        starved ? gb_fail_memory(error) : gb_buffer_reserve(exif, size - sizeof GB_EXIF_PREFIX, error);
    if (written)
        memcpy(exif->data, saved + sizeof GB_EXIF_PREFIX, exif->size);
    free(saved);
    return written;
}
