#include "tool/formats/tiff/directory.h"

#include <stdlib.h>
#include <string.h>
#include <tiff.h>

#include "tool/metadata/exif.h"

typedef struct directory {
    gb_tiff_tag *tags;
    size_t count;
} directory;

bool gb_tiff_append(gb_tiff_output *tiff, gb_bytes bytes) {
    tiff->size += bytes.size;
    if (!tiff->big && tiff->size > UINT32_MAX)
        return gb_fail_file(tiff->output->error,
                            "the pages have outgrown a TIFF's 4 GB; write fewer to a file");
    return gb_output_write(tiff->output, bytes.data, bytes.size);
}

bool gb_tiff_begin(gb_tiff_output *tiff) {
    static const unsigned char classic[8] = "II*", big[16] = "II+\0\x08";
    tiff->link = gb_tiff_offset_bytes(tiff);
    gb_output_make_seekable(tiff->output);
    return gb_tiff_append(tiff, (gb_bytes){tiff->big ? big : classic, 2 * tiff->link});
}

gb_tiff_tag gb_tiff_offsets(const gb_tiff_output *tiff, int tag, const void *offsets, size_t count) {
    return (gb_tiff_tag){
        tag, tiff->big ? TIFF_LONG8 : TIFF_LONG, count, {offsets, count * gb_tiff_offset_bytes(tiff)}, 0};
}

static bool pad_to_word(gb_tiff_output *tiff) {
    return gb_tiff_append(tiff, (gb_bytes){(const unsigned char *)"", tiff->size % 2});
}

/* Leaves every tag's `number` as what its entry holds: its values if they fit, else their offset. */
static bool place_values(gb_tiff_output *tiff, const directory *d) {
    for (gb_tiff_tag *tag = d->tags; tag < d->tags + d->count; tag++) {
        if (tag->values.size > gb_tiff_offset_bytes(tiff)) {
            tag->number = tiff->size + tiff->size % 2;
            if (!pad_to_word(tiff) || !gb_tiff_append(tiff, tag->values))
                return false;
        } else if (tag->values.data) {
            memcpy(&tag->number, tag->values.data, tag->values.size);
        }
    }
    return pad_to_word(tiff);
}

static int by_tag(const void *a, const void *b) {
    return ((const gb_tiff_tag *)a)->tag - ((const gb_tiff_tag *)b)->tag;
}

static bool write_directory(gb_tiff_output *tiff, const directory *d, uint64_t *offset) {
    const size_t wide = gb_tiff_offset_bytes(tiff);
    qsort(d->tags, d->count, sizeof *d->tags, by_tag);
    gb_buffer table = {0};
    if (!place_values(tiff, d) ||
        !gb_buffer_reserve(&table, (d->count + 1) * (4 + 2 * wide), tiff->output->error))
        return false;
    unsigned char *end = mempcpy(table.data, &(uint64_t){d->count}, tiff->big ? 8 : 2);
    for (const gb_tiff_tag *tag = d->tags; tag < d->tags + d->count; tag++) {
        end = mempcpy(end, &(uint32_t){(uint32_t)(tag->type << 16 | tag->tag)}, 4);
        end = mempcpy(mempcpy(end, &(uint64_t){tag->count}, wide), &tag->number, wide);
    }
    end = mempcpy(end, &(uint64_t){0}, wide);
    *offset = tiff->size;
    const bool written = gb_tiff_append(tiff, (gb_bytes){table.data, (size_t)(end - table.data)});
    gb_buffer_free(&table);
    return written;
}

static bool has_tag(const gb_tiff_tag *tags, size_t count, int tag) {
    for (size_t i = 0; i < count; i++)
        if (tags[i].tag == tag)
            return true;
    return false;
}

static bool leads_to_directory(int tag) {
    return tag == GB_TAG_EXIF_DIRECTORY || tag == GB_TAG_GPS_DIRECTORY ||
           tag == GB_TAG_INTEROPERABILITY_DIRECTORY;
}

/* Writes one of the EXIF data's directories, after those that it leads to, and with some tags of our own. The
 * data is our own too, so it is two levels deep at most. */
static bool copy_directory(gb_tiff_output *tiff, const gb_ifd_file *exif, uint64_t from,
                           const gb_tiff_tag *own, size_t own_count, uint64_t *offset) {
    const int count = gb_ifd_entry_count(exif, from);
    directory d = {calloc(own_count + (size_t)count + 1, sizeof *d.tags), 0};
    bool written = d.tags || gb_fail_memory(tiff->output->error);
    for (; written && d.count < own_count; d.count++)
        d.tags[d.count] = own[d.count];
    for (int i = 0; written && i < count; i++) {
        const gb_ifd_entry entry = gb_ifd_entry_at(exif, from, i);
        gb_tiff_tag tag = {entry.tag,
                           entry.type,
                           entry.count,
                           {((const gb_bytes *)exif->source)->data + entry.offset, entry.size},
                           0};
        if (leads_to_directory(entry.tag)) {
            tag = gb_tiff_offsets(tiff, entry.tag, NULL, 1);
            written = copy_directory(tiff, exif, gb_ifd_integer(exif, from, entry.tag), NULL, 0, &tag.number);
        }
        if (!has_tag(own, own_count, entry.tag))
            d.tags[d.count++] = tag;
    }
    written = written && write_directory(tiff, &d, offset);
    free(d.tags);
    return written;
}

bool gb_tiff_write_page(gb_tiff_output *tiff, const gb_tiff_tag *tags, size_t count, gb_bytes exif) {
    gb_ifd_file file = gb_ifd_in_memory(&exif);
    const uint64_t first = gb_ifd_begin(&file);
    uint64_t offset;
    if (!copy_directory(tiff, &file, first, tags, count, &offset) ||
        !gb_output_patch(tiff->output, tiff->link, &offset, gb_tiff_offset_bytes(tiff)))
        return false;
    tiff->link = tiff->size - gb_tiff_offset_bytes(tiff);
    return true;
}
