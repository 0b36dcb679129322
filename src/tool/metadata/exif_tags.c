#include "tool/metadata/exif_tags.h"

#include <libexif/exif-data.h>
#include <stdlib.h>
#include <string.h>

#include "tool/metadata/fields.h"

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

const char *gb_exif_tags_lost(const gb_exif_tags *tags) {
    return tags && tags->overflowed ? "EXIF tags beyond 64 KB are dropped" : NULL;
}

static ExifEntry *find(const gb_exif_tags *tags, ExifIfd ifd, int tag) {
    return exif_content_get_entry(tags->data->ifd[ifd], (ExifTag)tag);
}

gb_bytes gb_exif_tags_text(const gb_exif_tags *tags, int tag) {
    const ExifEntry *entry = tags ? find(tags, EXIF_IFD_0, tag) : NULL;
    return entry && entry->format == EXIF_FORMAT_ASCII && entry->data
               ? (gb_bytes){entry->data, strnlen((const char *)entry->data, entry->size)}
               : (gb_bytes){0};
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
        (entry->type != GB_IFD_DOUBLE && gb_holds_a_picture((gb_bytes){values, entry->size})))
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

/* Each list ends with 0. */
static bool is_among(int tag, const int *tags) {
    while (*tags && *tags != tag)
        tags++;
    return *tags != 0;
}

static bool is_left_out(ExifIfd ifd, int tag, const gb_picture *picture) {
    /* The subject's area and location, the sensor's resolutions, and where GeoTIFF puts the pixels. */
    static const int places[] = {0x9214, 0xa214, 0xa20e, 0xa20f, 0x8482, 0x85d8, 0xc69c, 0};
    /* The names of document and page, the description, the history, the user's comment, the title, and
     * Windows' title, comment, keywords and subject. */
    static const int captions[] = {0x10d,  0x11d,  0x10e,  0x9213, 0x9286, 0xa436,
                                   0x9c9b, 0x9c9c, 0x9c9e, 0x9c9f, 0};
    /* The owner's name and the serial numbers of body and lens, as EXIF, DNG and Camera Raw have them. */
    static const int owner[] = {0xa430, 0xa431, 0xa435, 0xc62f, 0xfde8, 0xfde9, 0};
    const int ground_scale = 0x830e;
    if (ifd == EXIF_IFD_GPS)
        return picture->withheld & GB_LOCATION;
    return (picture->moved && is_among(tag, places)) || (picture->resized && tag == ground_scale) ||
           (picture->withheld & GB_CAPTIONS && is_among(tag, captions)) ||
           (picture->withheld & GB_OWNER && is_among(tag, owner));
}

/* libexif's own removal shrinks its list, and keeps the entry if even that allocation fails. */
static void leave_out(gb_exif_tags *tags, const gb_picture *picture) {
    for (ExifIfd ifd = 0; ifd < EXIF_IFD_COUNT; ifd++) {
        ExifContent *content = tags->data->ifd[ifd];
        unsigned kept = 0;
        for (unsigned i = 0; i < content->count; i++) {
            if (is_left_out(ifd, (int)content->entries[i]->tag, picture))
                exif_entry_unref(content->entries[i]);
            else
                content->entries[kept++] = content->entries[i];
        }
        content->count = kept;
    }
}

static void reverse_each(unsigned char *bytes, size_t size, size_t width) {
    for (unsigned char *word = bytes; word + width <= bytes + size; word += width) {
        for (size_t i = 0; i < width / 2; i++) {
            const unsigned char first = word[i];
            word[i] = word[width - 1 - i];
            word[width - 1 - i] = first;
        }
    }
}

/* libexif turns integers and fractions round, but not floats, nor a comment in UTF-16. */
static void turn_what_libexif_does_not(ExifEntry *entry, void *unused) {
    static const char unicode[] = "UNICODE";
    (void)unused;
    if (entry->format == EXIF_FORMAT_FLOAT || entry->format == EXIF_FORMAT_DOUBLE)
        reverse_each(entry->data, entry->size, exif_format_get_size(entry->format));
    else if (entry->tag == EXIF_TAG_USER_COMMENT && entry->size > sizeof unicode &&
             memcmp(entry->data, unicode, sizeof unicode) == 0)
        reverse_each(entry->data + sizeof unicode, entry->size - sizeof unicode, 2);
}

static void make_little_endian(gb_exif_tags *tags) {
    if (exif_data_get_byte_order(tags->data) == EXIF_BYTE_ORDER_INTEL)
        return;
    for (ExifIfd ifd = 0; ifd < EXIF_IFD_COUNT; ifd++)
        exif_content_foreach_entry(tags->data->ifd[ifd], turn_what_libexif_does_not, NULL);
    exif_data_set_byte_order(tags->data, EXIF_BYTE_ORDER_INTEL);
}

static void describe(gb_exif_tags *tags, const gb_picture *picture, gb_exif_needs needs) {
    leave_out(tags, picture);
    set_number(tags, EXIF_IFD_0, GB_TAG_ORIENTATION, EXIF_FORMAT_SHORT, picture->orientation);
    if (find(tags, EXIF_IFD_EXIF, GB_TAG_PIXEL_WIDTH)) {
        set_number(tags, EXIF_IFD_EXIF, GB_TAG_PIXEL_WIDTH, EXIF_FORMAT_LONG, picture->width);
        set_number(tags, EXIF_IFD_EXIF, GB_TAG_PIXEL_HEIGHT, EXIF_FORMAT_LONG, picture->height);
    }
    /* Resolutions that differ between the axes are written anew, since the picture may have been turned. */
    const gb_resolution *resolution = &picture->resolution;
    const bool has_one = find(tags, EXIF_IFD_0, GB_TAG_X_RESOLUTION);
    if (resolution->unit &&
        (needs.resolution || (has_one && (picture->resized || resolution->x != resolution->y)))) {
        set_number(tags, EXIF_IFD_0, GB_TAG_X_RESOLUTION, EXIF_FORMAT_RATIONAL, resolution->x);
        set_number(tags, EXIF_IFD_0, GB_TAG_Y_RESOLUTION, EXIF_FORMAT_RATIONAL, resolution->y);
        set_number(tags, EXIF_IFD_0, GB_TAG_RESOLUTION_UNIT, EXIF_FORMAT_SHORT, resolution->unit);
    }
}

bool gb_exif_tags_write(gb_buffer *exif, const gb_picture *picture, gb_exif_needs needs, gb_error *error) {
    gb_exif_tags *tags = picture->exif;
    starved = false;
    if (needs.little_endian)
        make_little_endian(tags);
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
