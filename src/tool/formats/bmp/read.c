/* Reads BMP. Its rows mostly run from the bottom up, so they are fetched by looking ahead. */
#include <stdlib.h>

#include "base/byte_order.h"
#include "tool/formats/bmp/header.h"
#include "tool/formats/bmp/runs.h"
#include "tool/formats/samples.h"

typedef struct field {
    int shift;
    uint32_t most;
} field;

typedef struct bmp_file {
    gb_bmp_header header;
    uint64_t size;
    unsigned char palette[256][3];
    uint32_t colours;
    field fields[4];
    gb_buffer stored; /* a row; or, for runs, an index for every pixel */
    int rows_given, rows_present;
} bmp_file;

static bool fail_damaged(gb_reader *reader, const char *what) {
    return gb_fail_file(reader->input->error, "damaged BMP file: %s", what);
}

static bool read_at(gb_reader *reader, uint64_t at, void *bytes, size_t count) {
    return gb_input_look_ahead(reader->input, at, bytes, count) == count ||
           gb_input_fail_truncated(reader->input);
}

static bool has_runs(const bmp_file *file) {
    return file->header.compression == GB_BMP_RLE8 || file->header.compression == GB_BMP_RLE4;
}

/* After the shortest of Windows' headers, masks follow as if they were part of it. */
static bool read_header(gb_reader *reader, gb_bmp_header *h) {
    enum {
        OS2_HEADER = 64
    };
    if (!read_at(reader, 0, h, offsetof(gb_bmp_header, width)))
        return false;
    if (h->header_size < GB_BMP_CORE_HEADER)
        return fail_damaged(reader, "its header is of no known size");
    if (!read_at(reader, 0, h, gb_min_size(GB_BMP_FILE_HEAD + (size_t)h->header_size, sizeof *h)))
        return false;
    if (h->header_size == GB_BMP_CORE_HEADER) {
        h->bits = (uint16_t)((uint32_t)h->height >> 16);
        h->height = (int32_t)((uint32_t)h->width >> 16);
        h->width &= UINT16_MAX;
    }
    const bool has_masks = h->compression == GB_BMP_MASKS || h->compression == GB_BMP_MASKS_WITH_ALPHA;
    if (h->compression > GB_BMP_RLE4 && (!has_masks || h->header_size == OS2_HEADER))
        return gb_reader_refuse(reader, "a BMP that holds a JPEG or a PNG, or has a compression of OS/2");
    return !has_masks || h->header_size != GB_BMP_INFO_HEADER ||
           read_at(reader, offsetof(gb_bmp_header, masks), (char *)h + offsetof(gb_bmp_header, masks),
                   h->compression == GB_BMP_MASKS ? 12 : 16);
}

static bool read_palette(gb_reader *reader, bmp_file *file) {
    const gb_bmp_header *h = &file->header;
    const size_t entry_bytes = h->header_size == GB_BMP_CORE_HEADER ? 3 : 4,
                 start = GB_BMP_FILE_HEAD + (size_t)h->header_size;
    const size_t room = h->pixels_at > start ? (h->pixels_at - start) / entry_bytes : 0;
    file->colours =
        (uint32_t)gb_min_size(gb_min_size(h->colours ? h->colours : UINT32_MAX, room), 1U << h->bits);
    unsigned char entries[256 * 4];
    if (!read_at(reader, start, entries, file->colours * entry_bytes))
        return false;
    reader->picture.channels = 1;
    reader->picture.has_palette = true;
    for (size_t i = 0; i < file->colours; i++) {
        unsigned char *bgr = entries + i * entry_bytes;
        if (reader->settings.keeps_indices)
            memset(bgr, (int)i, 3);
        memcpy(file->palette[i], (unsigned char[]){bgr[2], bgr[1], bgr[0]}, 3);
        if (bgr[0] != bgr[1] || bgr[1] != bgr[2])
            reader->picture.channels = 3;
    }
    return true;
}

/* Without masks, the fourth byte of a pixel is padding. */
static bool find_fields(gb_reader *reader, bmp_file *file) {
    static const uint32_t plain[2][4] = {{0xff0000, 0xff00, 0xff}, {0x7c00, 0x3e0, 0x1f}};
    const gb_bmp_header *h = &file->header;
    gb_picture *picture = &reader->picture;
    for (int c = 0; c < 4; c++) {
        const uint32_t mask = h->compression == GB_BMP_PLAIN ? plain[h->bits == 16][c] : h->masks[c];
        const int shift = mask ? __builtin_ctz(mask) : 0;
        const uint32_t most = mask >> shift;
        if (most & (most + 1) || (uint64_t)mask >> h->bits)
            return fail_damaged(reader, "its masks make no sense");
        file->fields[c] = (field){shift, most};
        picture->type = most > UINT8_MAX ? GPUBLUR_U16 : picture->type;
    }
    picture->channels = file->fields[3].most ? 4 : 3;
    return true;
}

static bool describe_pixels(gb_reader *reader, bmp_file *file) {
    const int bits = file->header.bits;
    const uint32_t compression = file->header.compression;
    const bool has_palette = bits == 1 || bits == 2 || bits == 4 || bits == 8;
    if (!has_palette && bits != 16 && bits != 24 && bits != 32)
        return gb_reader_refuse(reader, "a BMP of 64 bits, or of another rare depth");
    if (has_runs(file) ? bits != (compression == GB_BMP_RLE8 ? 8 : 4)
                       : has_palette && compression != GB_BMP_PLAIN)
        return fail_damaged(reader, "its compression does not suit its depth");
    return (has_palette ? read_palette : find_fields)(reader, file);
}

static bool read_profile(gb_reader *reader, bmp_file *file) {
    const gb_bmp_header *h = &file->header;
    if (h->header_size < GB_BMP_V5_HEADER || memcmp(h->colour_space, "DEBM", 4) != 0 || h->profile_size == 0)
        return true;
    return gb_reader_allows_metadata(reader, h->profile_size) &&
           gb_buffer_reserve(&file->stored, h->profile_size, reader->input->error) &&
           read_at(reader, GB_BMP_FILE_HEAD + (uint64_t)h->profile_at, file->stored.data, h->profile_size) &&
           gb_reader_keep_profile(reader, (gb_bytes){file->stored.data, h->profile_size});
}

static bool open_file(gb_reader *reader) {
    gb_input *input = reader->input;
    bmp_file *file = gb_allocate_once(&reader->state, sizeof *file, input->error);
    if (!file || (gb_input_is_pipe(input) && !gb_reader_hold_file(reader).data) ||
        !read_header(reader, &file->header))
        return false;
    const gb_bmp_header *h = &file->header;
    gb_picture *picture = &reader->picture;
    if (!gb_reader_set_size(reader, h->width < 0 ? 0 : (uint64_t)h->width, (uint64_t)llabs(h->height)) ||
        !describe_pixels(reader, file))
        return false;
    if (h->per_metre[0] > 0 && h->per_metre[1] > 0)
        picture->resolution =
            (gb_resolution){GB_PER_CENTIMETRE, h->per_metre[0] / 100.0, h->per_metre[1] / 100.0};
    file->size = gb_input_known_size(input);
    reader->format_name = "bmp";
    reader->memory_needed =
        has_runs(file) ? gb_picture_pixels(picture) : gb_bmp_row_bytes(picture->width, h->bits);
    return read_profile(reader, file);
}

/* ---- The pixels ---- */

static bool look_up_row(gb_reader *reader, const bmp_file *file, unsigned char *row,
                        const unsigned char *stored, size_t bits) {
    const bool is_grey = gb_picture_is_grey(&reader->picture);
    for (size_t x = 0; x < (size_t)reader->picture.width; x++) {
        const unsigned index = stored[x * bits / 8] >> (8 - bits - x * bits % 8) & ((1U << bits) - 1);
        if (index >= file->colours)
            return fail_damaged(reader, "a pixel is not in the palette");
        if (is_grey)
            row[x] = file->palette[index][0];
        else
            memcpy(row + 3 * x, file->palette[index], 3);
    }
    return true;
}

static void unpack_row(const gb_picture *picture, const bmp_file *file, unsigned char *row,
                       const unsigned char *stored) {
    const size_t step = file->header.bits / 8, channels = (size_t)picture->channels;
    const uint64_t full = gb_picture_full_scale(picture);
    for (size_t c = 0; c < channels; c++) {
        const field f = file->fields[c];
        if (picture->type == GPUBLUR_U8 && f.most == UINT8_MAX && f.shift % 8 == 0) {
            for (size_t x = 0; x < (size_t)picture->width; x++)
                row[x * channels + c] = stored[x * step + (size_t)f.shift / 8];
            continue;
        }
        for (size_t x = 0; x < (size_t)picture->width; x++) {
            uint32_t pixel = 0;
            memcpy(&pixel, stored + x * step, step);
            const uint64_t scaled = f.most ? ((pixel >> f.shift & f.most) * full + f.most / 2) / f.most : 0;
            gb_put_sample(row, x * channels + c, picture->type, (float)scaled);
        }
    }
}

static bool expand_runs(gb_reader *reader, bmp_file *file) {
    for (uint32_t i = 0; i < file->header.pixels_at; i++)
        if (gb_input_byte(reader->input) < 0)
            return gb_input_fail_truncated(reader->input);
    memset(file->stored.data, 0, file->stored.size);
    return gb_bmp_expand_runs(reader, file->header.bits, file->stored.data, &file->rows_present);
}

static bool begin_pixels(gb_reader *reader, bmp_file *file) {
    const gb_picture *picture = &reader->picture;
    if (!gb_buffer_reserve(&file->stored, reader->memory_needed, reader->input->error))
        return false;
    if (has_runs(file))
        return expand_runs(reader, file) || gb_reader_tolerates(reader);
    const uint64_t present = file->size - gb_min_size(file->header.pixels_at, file->size);
    file->rows_present = (int)gb_min_size(present / gb_bmp_row_bytes(picture->width, file->header.bits),
                                          (size_t)picture->height);
    return file->rows_present == picture->height || gb_input_fail_truncated(reader->input) ||
           gb_reader_tolerates(reader);
}

static bool read_row(gb_reader *reader, bmp_file *file, unsigned char *row, int y) {
    const gb_picture *picture = &reader->picture;
    const size_t size = gb_bmp_row_bytes(picture->width, file->header.bits);
    if (y >= file->rows_present) {
        gb_fill_grey(row, (size_t)picture->width, picture);
        return true;
    }
    if (has_runs(file))
        return look_up_row(reader, file, row, file->stored.data + (size_t)y * (size_t)picture->width, 8);
    if (!read_at(reader, file->header.pixels_at + (uint64_t)y * size, file->stored.data, size))
        return false;
    if (file->header.bits <= 8)
        return look_up_row(reader, file, row, file->stored.data, file->header.bits);
    unpack_row(picture, file, row, file->stored.data);
    return true;
}

static bool read_rows(gb_reader *reader, unsigned char *rows, int count) {
    bmp_file *file = reader->state;
    if (file->rows_given == 0 && !begin_pixels(reader, file))
        return false;
    for (; count > 0; count--, file->rows_given++, rows += gb_picture_row_bytes(&reader->picture))
        if (!read_row(reader, file, rows,
                      file->header.height < 0 ? file->rows_given
                                              : reader->picture.height - 1 - file->rows_given))
            return false;
    return true;
}

static void close_file(gb_reader *reader) {
    gb_buffer_free(&((bmp_file *)reader->state)->stored);
}

const gb_decoder gb_bmp_decoder = {.open = open_file, .read_rows = read_rows, .close = close_file};
