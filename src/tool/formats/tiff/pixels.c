/* The pixels of a TIFF's page, one row of strips or tiles at a time. libtiff decodes them, but passes over
 * much that is missing or damaged, so each block is checked as well. */
#include <string.h>

#include "tool/formats/deflate.h"
#include "tool/formats/jpeg/check.h"
#include "tool/formats/samples.h"
#include "tool/formats/tiff/file.h"

/* One plane of a strip or tile. */
typedef struct block {
    uint32_t x, y, rows;
    int plane;
    uint32_t index; /* libtiff's */
} block;

static size_t block_bytes(const gb_tiff_page *page) {
    return page->block_row_bytes * page->block_height;
}

static size_t row_of_blocks_bytes(const gb_tiff_page *page, const gb_picture *picture) {
    return gb_picture_row_bytes(picture) * gb_min_size(page->block_height, (size_t)picture->height);
}

void gb_tiff_begin_pixels(gb_reader *reader, gb_tiff_file *file) {
    const gb_ifd_file *tags = &file->directories;
    gb_tiff_page *page = &file->page;
    const bool has_tile_tags = gb_ifd_find(tags, file->directory, TIFFTAG_TILEOFFSETS).count > 0;
    file->offsets =
        gb_ifd_find(tags, file->directory, has_tile_tags ? TIFFTAG_TILEOFFSETS : TIFFTAG_STRIPOFFSETS);
    file->sizes =
        gb_ifd_find(tags, file->directory, has_tile_tags ? TIFFTAG_TILEBYTECOUNTS : TIFFTAG_STRIPBYTECOUNTS);
    const uint64_t rows = gb_ifd_integer(tags, file->directory, TIFFTAG_ROWSPERSTRIP),
                   height = (uint64_t)reader->picture.height;
    page->rows_per_strip = (uint32_t)(rows > 0 && rows < height ? rows : height);
    file->rows_given = 0;
    /* libtiff holds a block as it is stored, and so do we to check it. */
    reader->memory_needed = (page->compression == COMPRESSION_NONE ? 2 : 3) * block_bytes(page) +
                            row_of_blocks_bytes(page, &reader->picture);
}

static uint64_t index_in_file(const gb_tiff_file *file, const gb_picture *picture, const block *b) {
    const uint64_t strips = (uint64_t)gb_ceil_div(picture->height, (int)file->page.rows_per_strip);
    return file->page.tiled ? b->index : (uint64_t)b->plane * strips + b->y / file->page.rows_per_strip;
}

/* GDAL leaves out a block that is all nodata, or all 0. */
static bool fill_absent_block(gb_tiff_file *file, const gb_picture *picture) {
    const gb_tiff_page *page = &file->page;
    const gb_nodata *nodata = &picture->nodata;
    const float value = !nodata->is_set  ? 0
                        : page->inverted ? (float)gb_picture_full_scale(picture) - nodata->value
                                         : nodata->value;
    memset(file->block.data, 0, block_bytes(page));
    if (picture->storage) {
        gb_narrow((gb_samples){file->block.data, 1}, (gb_samples){&(float){value}, 0},
                  block_bytes(page) / gb_storage_bytes(picture->storage), picture->storage, nodata);
        return true;
    }
    if (value != 0 && page->bits != 8 << picture->type)
        return gb_fail_file(file->input->error, "cannot fill an absent block of %d-bit samples with nodata",
                            page->bits);
    for (size_t i = 0; value != 0 && i < block_bytes(page) >> picture->type; i++)
        gb_put_sample(file->block.data, i, picture->type, value);
    return true;
}

/* A size of 0 beside an offset is a writer's way not to say. */
static bool is_long_enough(gb_tiff_file *file, const block *b, uint64_t size) {
    const gb_tiff_page *page = &file->page;
    if (page->compression != COMPRESSION_NONE || size == 0)
        return true;
    const tmsize_t needed =
        page->tiled ? gb_libtiff.TIFFTileSize(file->tiff)
                    : gb_libtiff.TIFFVStripSize(file->tiff, b->y % page->rows_per_strip + b->rows);
    return size >= (uint64_t)needed ||
           gb_fail_file(file->input->error, "damaged TIFF file: a strip or tile is shorter than its pixels");
}

static bool load_stored(gb_tiff_file *file, const block *b, gb_bytes *stored) {
    const uint64_t size = gb_libtiff.TIFFGetStrileByteCount(file->tiff, b->index);
    if (size > file->size)
        return gb_input_fail_truncated(file->input);
    if (!gb_buffer_reserve(&file->stored, size, file->input->error))
        return false;
    *stored = (gb_bytes){file->stored.data, size};
    return gb_tiff_read_at(file, gb_libtiff.TIFFGetStrileOffset(file->tiff, b->index), file->stored.data,
                           size);
}

/* libtiff stops when it has its pixels, and so never reaches the checksum. */
static bool verify_deflated(gb_tiff_file *file, const block *b) {
    gb_bytes stored;
    if (!load_stored(file, b, &stored))
        return false;
    if (file->page.reversed)
        gb_libtiff.TIFFReverseBits(file->stored.data, (tmsize_t)stored.size);
    return gb_tiff_check(&file->errors, gb_zlib_is_whole(stored));
}

static bool verify_jpeg(gb_tiff_file *file, const block *b) {
    uint32_t table_bytes = 0;
    void *tables = NULL;
    gb_bytes stored;
    gb_libtiff.TIFFGetField(file->tiff, TIFFTAG_JPEGTABLES, &table_bytes, &tables);
    return load_stored(file, b, &stored) &&
           gb_jpeg_check((gb_bytes){tables, table_bytes}, stored, file->input->error);
}

static bool decode_block(gb_tiff_file *file, const block *b) {
    const gb_tiff_page *page = &file->page;
    errno = 0;
    file->errors.jpeg_is_in_doubt = false;
    uint32_t *rgba = (uint32_t *)file->block.data;
    if (page->as_rgba)
        return gb_tiff_check(&file->errors,
                             page->tiled ? gb_libtiff.TIFFReadRGBATileExt(file->tiff, b->x, b->y, rgba, true)
                                         : gb_libtiff.TIFFReadRGBAStripExt(file->tiff, b->y, rgba, true));
    const tmsize_t got = (page->tiled ? gb_libtiff.TIFFReadEncodedTile : gb_libtiff.TIFFReadEncodedStrip)(
        file->tiff, b->index, file->block.data, (tmsize_t)block_bytes(page));
    if (!gb_tiff_check(&file->errors, got >= (tmsize_t)(b->rows * page->block_row_bytes)))
        return false;
    if (page->compression == COMPRESSION_DEFLATE || page->compression == COMPRESSION_ADOBE_DEFLATE)
        return verify_deflated(file, b);
    return !file->errors.jpeg_is_in_doubt || verify_jpeg(file, b);
}

static bool load_block(gb_tiff_file *file, const gb_picture *picture, const block *b) {
    const uint64_t index = index_in_file(file, picture, b),
                   size = gb_ifd_integer_at(&file->directories, &file->sizes, index);
    /* The old kind of JPEG has tags of its own to say where it lies. */
    if (gb_ifd_integer_at(&file->directories, &file->offsets, index) != 0 ||
        file->page.compression == COMPRESSION_OJPEG)
        return is_long_enough(file, b, size) && decode_block(file, b);
    if (index >= file->offsets.count || size != 0)
        return gb_fail_file(file->input->error, "damaged TIFF file: a strip or tile has no place in it");
    return !file->input->error->status && fill_absent_block(file, picture);
}

static void make_block_grey(gb_tiff_file *file, const gb_picture *picture, const block *b, size_t width) {
    gb_picture part = *picture;
    part.width = (int)width;
    for (size_t y = 0; y < b->rows; y++) {
        unsigned char *row = file->rows.data + y * gb_picture_row_bytes(picture),
                      *pixels = row + b->x * gb_picture_pixel_bytes(picture);
        gb_fill_grey(pixels, width, picture);
        if (file->page.inverted) /* as if it were stored so */
            gb_invert_rows(pixels, 1, &part);
        for (int extra = 1; extra <= picture->extra_count; extra++)
            memset(row + gb_picture_part_offset(picture, extra) + ((size_t)b->x << picture->type), 0,
                   width << picture->type);
    }
}

static bool read_block(gb_reader *reader, gb_tiff_file *file, const block *b) {
    const gb_picture *picture = &reader->picture;
    const gb_tiff_page *page = &file->page;
    const size_t width = gb_min_size(page->block_width, (size_t)picture->width - b->x),
                 bottom = (page->tiled ? page->block_height : b->rows) - 1;
    if (!load_block(file, picture, b)) {
        make_block_grey(file, picture, b, width);
        return gb_reader_tolerates(reader);
    }
    for (size_t y = 0; y < b->rows; y++) {
        const gb_tiff_run run = {file->block.data + (page->as_rgba ? bottom - y : y) * page->block_row_bytes,
                                 b->plane, b->x, width};
        const gb_fidelity fidelity =
            gb_tiff_unpack(page, picture, file->rows.data + y * gb_picture_row_bytes(picture), run);
        if (fidelity == GB_OVERFLOWED)
            return gb_fail(file->input->error, GPUBLUR_ERROR_LIMIT,
                           "it has samples beyond 3.4e38, which filters cannot hold; scale them, or mark "
                           "them as nodata");
        gb_reader_warn(reader, fidelity == GB_ROUNDED ? GB_ROUNDING_WARNING : NULL);
    }
    return true;
}

static bool read_row_of_blocks(gb_reader *reader, gb_tiff_file *file) {
    const gb_picture *picture = &reader->picture;
    const gb_tiff_page *page = &file->page;
    block b = {.y = file->rows_given,
               .rows = (uint32_t)gb_min_size(page->block_height, (size_t)picture->height - file->rows_given)};
    if (!gb_buffer_reserve(&file->block, block_bytes(page), file->input->error) ||
        !gb_buffer_reserve(&file->rows, row_of_blocks_bytes(page, picture), file->input->error))
        return false;
    file->errors.in_pixels = true;
    for (b.plane = 0; b.plane < page->planes; b.plane++) {
        for (b.x = 0; b.x < (uint32_t)picture->width; b.x += page->block_width) {
            b.index = page->tiled ? gb_libtiff.TIFFComputeTile(file->tiff, b.x, b.y, 0, (uint16_t)b.plane)
                                  : gb_libtiff.TIFFComputeStrip(file->tiff, b.y, (uint16_t)b.plane);
            if (!read_block(reader, file, &b))
                return false;
        }
    }
    if (page->inverted)
        gb_invert_rows(file->rows.data, (int)b.rows, picture);
    return true;
}

bool gb_tiff_read_rows(gb_reader *reader, unsigned char *rows, int count) {
    gb_tiff_file *file = reader->state;
    const size_t row_bytes = gb_picture_row_bytes(&reader->picture);
    for (; count > 0; count--, file->rows_given++, rows += row_bytes) {
        const size_t within = file->rows_given % file->page.block_height;
        if (within == 0 && !read_row_of_blocks(reader, file))
            return false;
        if (file->from_lab)
            gb_tiff_convert_lab(file, &reader->picture, rows, file->rows.data + within * row_bytes);
        else
            memcpy(rows, file->rows.data + within * row_bytes, row_bytes);
    }
    return true;
}
