/* exif_tags.h in a build without libexif. */
#include "tool/metadata/exif_tags.h"

#if !GB_HAVE_EXIF

struct gb_exif_tags {
    char nothing;
};

bool gb_exif_tags_add(gb_exif_tags **tags, gb_exif_group group, const gb_ifd_file *file,
                      const gb_ifd_entry *entry) {
    static gb_exif_tags lost;
    (void)group, (void)file;
    /* The resolution is kept either way. */
    if (entry->tag < GB_TAG_X_RESOLUTION || entry->tag > GB_TAG_RESOLUTION_UNIT)
        *tags = &lost;
    return true;
}

gb_bytes gb_exif_tags_text(const gb_exif_tags *tags, int tag) {
    (void)tags, (void)tag;
    return (gb_bytes){0};
}

void gb_exif_tags_free(gb_exif_tags *tags) {
    (void)tags;
}

const char *gb_exif_tags_lost(const gb_exif_tags *tags) {
    return tags ? "EXIF tags are dropped, since this build has no libexif" : NULL;
}

bool gb_exif_tags_write(gb_buffer *exif, const gb_picture *picture, gb_exif_needs needs, gb_error *error) {
    (void)exif, (void)picture, (void)needs, (void)error;
    return true;
}

#endif
