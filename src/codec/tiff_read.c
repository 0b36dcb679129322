/* Reads TIFF through libtiff, one row of strips or tiles at a time. Its directories are first walked with
 * metadata/ifd.h, to count the pages and to weigh what libtiff would load. */
#include <stdlib.h>
#include <string.h>

#include "codec/deflate.h"
#include "codec/samples.h"
#include "codec/tiff_open.h"
#include "codec/tiff_page.h"
#include "metadata/exif.h"

enum {
    MAX_DIRECTORIES = 65535 /* libtiff's own limit until 4.5 */
};

typedef struct tiff_file {
    gb_tiff_errors errors;
    gb_input *input;
    uint64_t size, position;
    gb_ifd_file directories;
    TIFF *tiff;
    int pages_opened;
    gb_tiff_page page;
    gb_buffer stored, block, rows;
    uint32_t rows_given;
} tiff_file;

/* ---- The bytes ---- */

/* Both libtiff and our own walk would pass over a tag that is cut off. */
static bool read_at(void *handle, uint64_t offset, void *bytes, size_t count) {
    tiff_file *file = handle;
    return gb_input_look_ahead(file->input, offset, bytes, count) == count ||
           gb_input_fail_truncated(file->input);
}

/* Programs that copy a TIFF often leave the offset of its EXIF pointing at other data. What that seems to
 * refer to lies anywhere, and what a cut has taken lay near the end. */
static bool read_tags_at(void *handle, uint64_t offset, void *bytes, size_t count) {
    const tiff_file *file = handle;
    return (file->pages_opened == 0 || offset < file->size + UINT16_MAX) &&
           read_at(handle, offset, bytes, count);
}

static tmsize_t read_next(thandle_t handle, void *bytes, tmsize_t count) {
    tiff_file *file = handle;
    file->position += (uint64_t)count;
    return read_at(file, file->position - (uint64_t)count, bytes, (size_t)count) ? count : 0;
}

static toff_t seek(thandle_t handle, toff_t offset, int whence) {
    tiff_file *file = handle;
    return file->position = offset + (whence == SEEK_SET   ? 0
                                      : whence == SEEK_CUR ? file->position
                                                           : file->size);
}

static toff_t file_size(thandle_t handle) {
    return ((tiff_file *)handle)->size;
}

/* ---- The pages ---- */

static bool is_page(const tiff_file *file, uint64_t directory) {
    return !(gb_ifd_integer(&file->directories, directory, TIFFTAG_SUBFILETYPE) &
             (FILETYPE_REDUCEDIMAGE | FILETYPE_MASK));
}

static bool weigh_directory(gb_reader *reader, const tiff_file *file, uint64_t directory) {
    uint64_t size = 0;
    for (int i = 0, count = gb_ifd_entry_count(&file->directories, directory); i < count; i++) {
        const gb_ifd_entry entry = gb_ifd_entry_at(&file->directories, directory, i);
        size += entry.size;
        if (!gb_reader_allows_metadata(reader, size))
            return false;
        if (entry.offset > file->size || entry.size > file->size - entry.offset)
            return gb_input_fail_truncated(file->input);
    }
    return !file->input->error->status;
}

static bool count_pages(gb_reader *reader, tiff_file *file) {
    reader->frame_count = 0;
    uint64_t directory = gb_ifd_begin(&file->directories), landmark = 0;
    for (int count = 1; directory; count++, directory = gb_ifd_next(&file->directories, directory)) {
        if (directory == landmark || count > MAX_DIRECTORIES)
            return gb_fail_file(file->input->error, "its pages form a loop, or are more than %d",
                                MAX_DIRECTORIES);
        if ((count & (count - 1)) == 0) /* Brent's way to find a loop */
            landmark = directory;
        if (!weigh_directory(reader, file, directory))
            return false;
        reader->frame_count += is_page(file, directory);
    }
    return reader->frame_count > 0 ||
           gb_reader_refuse(reader, "a TIFF that shows only a preview, as a camera's raw file does");
}

/* ImageJ gives a large stack only one directory, and says in its description how many images follow. */
static bool hides_pages(gb_reader *reader, tiff_file *file) {
    const gb_ifd_entry entry =
        gb_ifd_find(&file->directories, gb_ifd_begin(&file->directories), TIFFTAG_IMAGEDESCRIPTION);
    char text[256] = "";
    read_at(file, entry.offset, text, gb_min_size(entry.size, sizeof text - 1));
    const char *count = strncmp(text, "ImageJ=", 7) == 0 ? strstr(text, "\nimages=") : NULL;
    return count && strtol(count + 8, NULL, 10) > reader->frame_count;
}

static bool open_file(gb_reader *reader, tiff_file *file) {
    gb_input *input = reader->input;
    if (gb_input_is_pipe(input) && !gb_reader_hold_input(reader, UINT64_MAX))
        return false;
    file->errors = (gb_tiff_errors){.error = input->error};
    file->input = input;
    file->size = gb_input_is_pipe(input) ? gb_input_peek(input, 0) : (uint64_t)input->size;
    file->directories = (gb_ifd_file){.read = read_tags_at, .source = file};
    if (!count_pages(reader, file))
        return false;
    if (!reader->settings.first_frame_only && hides_pages(reader, file))
        return gb_fail_file(input->error,
                            "it is an ImageJ stack without a page for each image; save it as OME-TIFF, or "
                            "--first-frame filters the first alone");
    errno = 0;
    file->tiff = gb_tiff_open(&file->errors, (gb_tiff_callbacks){read_next, seek, file_size});
    return gb_tiff_check(&file->errors, file->tiff);
}

static bool find_page(tiff_file *file) {
    file->errors.in_pixels = false;
    errno = 0;
    bool moving = file->pages_opened++ > 0;
    for (; moving || !is_page(file, gb_libtiff.TIFFCurrentDirOffset(file->tiff)); moving = false)
        if (!gb_tiff_check(&file->errors, gb_libtiff.TIFFReadDirectory(file->tiff)))
            return false;
    return true;
}

static size_t block_bytes(const gb_tiff_page *page) {
    return page->block_row_bytes * page->block_height;
}

static size_t block_row_bytes(const gb_tiff_page *page, const gb_picture *picture) {
    return gb_picture_row_bytes(picture) * gb_min_size(page->block_height, (size_t)picture->height);
}

static bool read_profile(gb_reader *reader, tiff_file *file, uint64_t directory) {
    const gb_ifd_entry entry = gb_ifd_find(&file->directories, directory, TIFFTAG_ICCPROFILE);
    return entry.size == 0 || (gb_reader_allows_metadata(reader, entry.size) &&
                               gb_buffer_reserve(&file->block, entry.size, file->input->error) &&
                               read_at(file, entry.offset, file->block.data, entry.size) &&
                               gb_reader_keep_profile(reader, (gb_bytes){file->block.data, entry.size}));
}

static bool open_page(gb_reader *reader) {
    tiff_file *file = gb_allocate_once(&reader->state, sizeof *file, reader->input->error);
    if (!file || (!file->tiff && !open_file(reader, file)) || !find_page(file) ||
        !gb_tiff_describe_page(&file->page, reader, file->tiff))
        return false;
    file->rows_given = 0;
    reader->format_name = "tiff";
    /* libtiff holds a block as it is stored too. */
    reader->memory_needed = 2 * block_bytes(&file->page) + block_row_bytes(&file->page, &reader->picture) +
                            (gb_input_is_pipe(file->input) ? file->size : 0);
    const uint64_t directory = gb_libtiff.TIFFCurrentDirOffset(file->tiff);
    reader->picture.wraps_jpeg =
        gb_ifd_integer(&file->directories, directory, TIFFTAG_COMPRESSION) == COMPRESSION_JPEG;
    /* Without the tag, an extra sample is meant as alpha. With it, "unspecified" is any other band. */
    const bool has_extra_tag = gb_ifd_find(&file->directories, directory, TIFFTAG_EXTRASAMPLES).count > 0;
    reader->picture.extra_is_data =
        gb_picture_has_alpha(&reader->picture) && has_extra_tag &&
        gb_ifd_integer(&file->directories, directory, TIFFTAG_EXTRASAMPLES) == EXTRASAMPLE_UNSPECIFIED;
    return read_profile(reader, file, directory) &&
           gb_exif_read_directory(&reader->picture, &file->directories, directory, file->input->error) &&
           !file->input->error->status;
}

static bool has_more(gb_reader *reader) {
    return ((const tiff_file *)reader->state)->pages_opened < reader->frame_count;
}

/* ---- The pixels ---- */

/* libtiff stops when it has its pixels, and so never reaches the checksum. */
static bool verify_block(tiff_file *file, uint32_t index) {
    const uint64_t size = gb_libtiff.TIFFGetStrileByteCount(file->tiff, index);
    if (size > file->size)
        return gb_input_fail_truncated(file->input);
    return gb_buffer_reserve(&file->stored, size, file->input->error) &&
           read_at(file, gb_libtiff.TIFFGetStrileOffset(file->tiff, index), file->stored.data, size) &&
           gb_tiff_check(&file->errors, gb_zlib_is_whole((gb_bytes){file->stored.data, size}));
}

static bool decode_block(tiff_file *file, uint32_t x, int plane, size_t rows) {
    TIFF *tiff = file->tiff;
    const gb_tiff_page *page = &file->page;
    const uint32_t y = file->rows_given;
    errno = 0;
    if (page->as_rgba)
        return gb_tiff_check(&file->errors,
                             gb_libtiff.TIFFReadRGBAStripExt(tiff, y, (uint32_t *)file->block.data, true));
    const uint32_t index = page->tiled ? gb_libtiff.TIFFComputeTile(tiff, x, y, 0, (uint16_t)plane)
                                       : gb_libtiff.TIFFComputeStrip(tiff, y, (uint16_t)plane);
    const tmsize_t got = (page->tiled ? gb_libtiff.TIFFReadEncodedTile : gb_libtiff.TIFFReadEncodedStrip)(
        tiff, index, file->block.data, (tmsize_t)block_bytes(page));
    return gb_tiff_check(&file->errors, got >= (tmsize_t)(rows * page->block_row_bytes)) &&
           (!page->deflated || verify_block(file, index));
}

static bool decode_row_of_blocks(tiff_file *file, const gb_picture *picture) {
    const gb_tiff_page *page = &file->page;
    const size_t width = (size_t)picture->width,
                 rows = gb_min_size(page->block_height, (size_t)picture->height - file->rows_given);
    if (!gb_buffer_reserve(&file->block, block_bytes(page), file->input->error) ||
        !gb_buffer_reserve(&file->rows, block_row_bytes(page, picture), file->input->error))
        return false;
    file->errors.in_pixels = true;
    for (int plane = 0; plane < page->planes; plane++) {
        for (size_t x = 0; x < width; x += page->block_width) {
            if (!decode_block(file, (uint32_t)x, plane, rows))
                return false;
            for (size_t y = 0; y < rows; y++)
                gb_tiff_unpack(page, picture,
                               file->rows.data + (y * width + x) * gb_picture_pixel_bytes(picture),
                               file->block.data + (page->as_rgba ? rows - 1 - y : y) * page->block_row_bytes,
                               plane, gb_min_size(page->block_width, width - x));
        }
    }
    if (page->inverted)
        gb_invert_rows(file->rows.data, (int)rows, picture);
    return true;
}

static bool read_rows(gb_reader *reader, unsigned char *rows, int count) {
    tiff_file *file = reader->state;
    const size_t row_bytes = gb_picture_row_bytes(&reader->picture);
    for (; count > 0; count--, file->rows_given++, rows += row_bytes) {
        const size_t within = file->rows_given % file->page.block_height;
        if (within == 0 && !decode_row_of_blocks(file, &reader->picture))
            return false;
        memcpy(rows, file->rows.data + within * row_bytes, row_bytes);
    }
    return true;
}

static void close_file(gb_reader *reader) {
    tiff_file *file = reader->state;
    if (file->tiff)
        gb_libtiff.TIFFClose(file->tiff);
    gb_buffer_free(&file->stored);
    gb_buffer_free(&file->block);
    gb_buffer_free(&file->rows);
}

const gb_decoder gb_tiff_decoder = {
    .open = open_page, .read_rows = read_rows, .has_more = has_more, .close = close_file};
