/* Writes EXR, as scan lines with ZIP compression. That is a small part of the format, and written here it is
 * deflated as PNG is: on every thread, and through ISA-L. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/byte_order.h"
#include "base/numbers.h"
#include "tool/formats/deflate.h"
#include "tool/formats/exr/types.h"
#include "tool/formats/storage.h"
#include "tool/formats/writer.h"
#include "tool/metadata/colour.h"
#include "tool/metadata/fields.h"
#include "tool/metadata/xml.h"

enum {
    ZIP = 3,
    CHUNK_ROWS = 16,
    CHUNK_HEAD = 8, /* its first row, and its size */
    NAME_BYTES = 256
};

typedef struct channel {
    char name[NAME_BYTES];
    int place; /* among the picture's */
    gb_storage storage;
} channel;

typedef struct exr_file {
    gb_buffer channels; /* in the order of their names */
    int count;
    size_t row_bytes;
    uint64_t size, table_at;
} exr_file;

/* ---- The channels ---- */

static int32_t type_of(gb_storage storage) {
    int32_t type = 0;
    while (type < GB_EXR_TYPES - 1 && gb_exr_storages[type] != storage)
        type++;
    return type;
}

/* Numbers are padded, so that the order of the names is that of the bands. */
static channel describe_channel(const gb_picture *picture, int place) {
    const gb_extra *extra = place >= picture->channels ? &picture->extras[place - picture->channels] : NULL;
    const bool is_last = gb_picture_has_alpha(picture) && place == picture->channels - 1;
    channel made = {.place = place,
                    .storage = gb_exr_storages[type_of(extra ? extra->storage : picture->storage)]};
    const char *own = extra ? extra->name : picture->exr.names[place];
    if (own)
        snprintf(made.name, sizeof made.name, "%s", own);
    else if (extra || (is_last && picture->extra_is_data))
        snprintf(made.name, sizeof made.name, "band%05d", place + 1);
    else
        made.name[0] = (is_last ? "AAAA" : gb_picture_is_grey(picture) ? "Y" : "RGB")[place];
    return made;
}

static int compare_names(const void *a, const void *b) {
    return strcmp(((const channel *)a)->name, ((const channel *)b)->name);
}

static bool open_file(gb_writer *writer) {
    const gb_picture *picture = &writer->picture;
    gb_error *error = writer->output->error;
    exr_file *file = gb_allocate_once(&writer->state, sizeof *file, error);
    if (!file)
        return false;
    file->count = picture->channels + picture->extra_count;
    if (!gb_buffer_reserve(&file->channels, (size_t)file->count * sizeof(channel), error))
        return false;
    channel *channels = (channel *)file->channels.data;
    file->row_bytes = 0;
    for (int i = 0; i < file->count; i++) {
        channels[i] = describe_channel(picture, i);
        file->row_bytes += (size_t)picture->width * gb_storage_bytes(channels[i].storage);
    }
    qsort(channels, (size_t)file->count, sizeof *channels, compare_names);
    writer->band_rows = gb_band_rows(picture, CHUNK_ROWS);
    return (file->row_bytes < INT32_MAX / CHUNK_ROWS ||
            gb_fail_file(error, "its rows are too long for EXR; write TIFF instead")) &&
           gb_prepare_metadata(writer);
}

/* ---- The chunks ---- */

static void premultiply(float *row, const gb_picture *picture) {
    const int colours = picture->channels - 1;
    for (int x = 0; x < picture->width; x++, row += picture->channels)
        for (int c = 0; c < colours; c++)
            row[c] *= row[colours];
}

static void store_row(const gb_writer *writer, unsigned char *out, float *row) {
    const gb_picture *picture = &writer->picture;
    const exr_file *file = writer->state;
    const channel *channels = (const channel *)file->channels.data;
    if (gb_picture_has_alpha(picture) && !picture->premultiplied && !picture->extra_is_data)
        premultiply(row, picture);
    for (const channel *c = channels; c < channels + file->count; c++) {
        gb_narrow((gb_samples){out, 1},
                  (gb_samples){row + gb_picture_sample_index(picture, 0, c->place),
                               c->place < picture->channels ? (size_t)picture->channels : 1},
                  (size_t)picture->width, c->storage, &(gb_nodata){0});
        out += (size_t)picture->width * gb_storage_bytes(c->storage);
    }
}

/* The even bytes and then the odd ones, each less the one before, plus 128. The size is even. */
static void predict(unsigned char *restrict out, const unsigned char *restrict in, size_t size) {
    const size_t half = size / 2;
    out[0] = in[0];
    out[half] = (unsigned char)(in[1] - in[size - 2] + 128);
    for (size_t i = 1; i < half; i++) {
        out[i] = (unsigned char)(in[2 * i] - in[2 * i - 2] + 128);
        out[half + i] = (unsigned char)(in[2 * i + 1] - in[2 * i - 1] + 128);
    }
}

static size_t chunk_room(size_t size) {
    return CHUNK_HEAD + gb_zlib_bound(size);
}

/* What does not shrink is stored as it is. 0 when out of memory. */
static size_t compress_chunk(const gb_writer *writer, unsigned char *out, gb_bytes stored,
                             unsigned char *work) {
    size_t size = stored.size;
    if (writer->settings.compression > 0) {
        unsigned char *predicted = work + gb_align(gb_deflate_work_bytes());
        predict(predicted, stored.data, stored.size);
        size = gb_zlib_compress(
            &(gb_deflate_piece){{predicted, stored.size}, true, writer->settings.compression, work, out});
    }
    if (size >= stored.size)
        memcpy(out, stored.data, stored.size);
    return gb_min_size(size, stored.size);
}

static bool encode(const gb_writer *writer, gb_band *band, gb_error *error) {
    const size_t row_bytes = ((const exr_file *)writer->state)->row_bytes,
                 most = gb_align(CHUNK_ROWS * row_bytes);
    if (!gb_buffer_reserve(&band->scratch, 2 * most + gb_align(gb_deflate_work_bytes()), error) ||
        !gb_buffer_reserve(&band->storage, (size_t)gb_ceil_div(band->count, CHUNK_ROWS) * chunk_room(most),
                           error))
        return false;
    unsigned char *out = band->storage.data, *stored = band->scratch.data;
    for (int top = 0; top < band->count; top += CHUNK_ROWS) {
        const size_t rows = (size_t)gb_min(CHUNK_ROWS, band->count - top);
        for (size_t y = 0; y < rows; y++)
            store_row(writer, stored + y * row_bytes,
                      (float *)(band->rows + ((size_t)top + y) * band->stride));
        const size_t size =
            compress_chunk(writer, out + CHUNK_HEAD, (gb_bytes){stored, rows * row_bytes}, stored + most);
        if (size == 0)
            return gb_fail_memory(error);
        memcpy(out, (int32_t[]){writer->picture.exr.y + band->first + top, (int32_t)size}, CHUNK_HEAD);
        out += CHUNK_HEAD + size;
    }
    band->encoded = (gb_bytes){band->storage.data, (size_t)(out - band->storage.data)};
    return true;
}

/* ---- The header ---- */

static void begin_attribute(gb_printer *out, const char *name, const char *type, size_t size) {
    gb_print(out, "%s%c%s%c", name, 0, type, 0);
    gb_print_bytes(out, &(int32_t){(int32_t)size}, sizeof(int32_t));
}

static void print_attribute(gb_printer *out, const char *name, const char *type, const void *value,
                            size_t size) {
    if (size == 0)
        return;
    begin_attribute(out, name, type, size);
    gb_print_bytes(out, value, size);
}

/* Each is a name, a type, a flag, and its sampling in x and y. */
static void print_channels(gb_printer *out, const exr_file *file) {
    const channel *channels = (const channel *)file->channels.data;
    size_t size = 1;
    for (int i = 0; i < file->count; i++)
        size += strlen(channels[i].name) + 1 + sizeof(int32_t[4]);
    begin_attribute(out, "channels", "chlist", size);
    for (int i = 0; i < file->count; i++) {
        gb_print(out, "%s%c", channels[i].name, 0);
        gb_print_bytes(out, (int32_t[]){type_of(channels[i].storage), 0, 1, 1}, 4 * sizeof(int32_t));
    }
    gb_print_bytes(out, "", 1);
}

static void print_field(gb_printer *out, const char *name, const gb_picture *picture, const gb_field *field) {
    for (int i = 0; picture->fields && !(field->class & picture->withheld) && i < picture->fields->count;
         i++) {
        const gb_field_value *value = &picture->fields->values[i];
        if (value->field == field && (!value->is_iptc || picture->fields->iptc_is_utf8)) {
            print_attribute(out, name, "string", value->text.data, value->text.size);
            return;
        }
    }
}

/* Those that an EXR brings along, for a picture that has none. */
static void print_usual_attributes(gb_printer *out, const gb_picture *picture) {
    const gb_primaries p = gb_colour_space_of(&picture->colour).primaries;
    print_attribute(out, "pixelAspectRatio", "float", &(float){1}, sizeof(float));
    print_attribute(out, "screenWindowCenter", "v2f", (float[2]){0}, sizeof(float[2]));
    print_attribute(out, "screenWindowWidth", "float", &(float){1}, sizeof(float));
    float chromaticities[8];
    for (int i = 0; i < 8; i++)
        chromaticities[i] = (float)p.xy[(i / 2 + 1) % 4][i % 2];
    print_attribute(out, "chromaticities", "chromaticities", chromaticities,
                    gb_primaries_are_srgb(&p) ? 0 : sizeof chromaticities);
}

static void print_header(gb_printer *out, const gb_writer *writer) {
    enum {
        VERSION = 2,
        LONG_NAMES = 0x400,
        LONGEST_SHORT_NAME = 31
    };
    const gb_picture *picture = &writer->picture;
    const gb_exr_style *exr = &picture->exr;
    const exr_file *file = writer->state;
    const int32_t data[4] = {exr->x, exr->y, exr->x + picture->width - 1, exr->y + picture->height - 1};
    int32_t version = VERSION;
    for (int i = 0; i < file->count; i++)
        version |=
            strlen(((const channel *)file->channels.data)[i].name) > LONGEST_SHORT_NAME ? LONG_NAMES : 0;
    gb_print(out, "v/1\x01");
    gb_print_bytes(out, &version, sizeof version);
    print_channels(out, file);
    print_attribute(out, "compression", "compression", &(char){ZIP}, 1);
    print_attribute(out, "dataWindow", "box2i", data, sizeof data);
    print_attribute(out, "displayWindow", "box2i", exr->is_source ? exr->display : data, sizeof data);
    print_attribute(out, "lineOrder", "lineOrder", "", 1);
    if (exr->attributes.size > 0 && !picture->resized) /* some state a resolution */
        gb_print_bytes(out, exr->attributes.data, exr->attributes.size);
    else
        print_usual_attributes(out, picture);
    print_field(out, "owner", picture, gb_field_named("rights"));
    print_field(out, "comments", picture, gb_field_named("description"));
    print_attribute(out, "xmp", "string", writer->xmp.data, writer->xmp.size);
    gb_print_bytes(out, "", 1);
}

/* A table of where each chunk lies follows it, and is filled in as they come. */
static bool write_header(gb_writer *writer, exr_file *file) {
    gb_printer printer = {.error = writer->output->error};
    gb_buffer header = {0};
    gb_output_make_seekable(writer->output);
    print_header(&printer, writer);
    const bool written =
        gb_printer_finish(&printer, &header) && gb_output_write(writer->output, header.data, header.size);
    file->table_at = header.size;
    file->size = header.size + (size_t)gb_ceil_div(writer->picture.height, CHUNK_ROWS) * sizeof(uint64_t);
    gb_buffer_free(&header);
    return written;
}

static bool write_band(gb_writer *writer, const gb_band *band) {
    exr_file *file = writer->state;
    if ((band->first == 0 && !write_header(writer, file)) ||
        !gb_output_patch(writer->output, file->size, band->encoded.data, band->encoded.size))
        return false;
    for (size_t at = 0; at < band->encoded.size; file->table_at += sizeof(uint64_t)) {
        int32_t head[2];
        memcpy(head, band->encoded.data + at, sizeof head);
        if (!gb_output_patch(writer->output, file->table_at, &(uint64_t){file->size + at}, sizeof(uint64_t)))
            return false;
        at += CHUNK_HEAD + (size_t)head[1];
    }
    file->size += band->encoded.size;
    return true;
}

static void close_file(gb_writer *writer) {
    gb_buffer_free(&((exr_file *)writer->state)->channels);
}

const gb_encoder gb_exr_encoder = {
    .open = open_file, .encode = encode, .write = write_band, .close = close_file};
