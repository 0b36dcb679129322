#include "tool/formats/jpeg/blocks.h"

#include <string.h>

#include "os/hints.h"
#include "tool/formats/jpeg/compressor.h"

typedef struct piece {
    const gb_jpeg_blocks *blocks;
    gb_rectangle area;
    unsigned char *pixels;
    gb_unit_test *is_replaced;
    const void *argument;
} piece;

/* Some coefficients, and whose they are. */
typedef struct grid {
    j_common_ptr owner;
    jvirt_barray_ptr *arrays;
} grid;

static j_decompress_ptr source_of(const gb_jpeg_blocks *blocks) {
    return gb_jpeg_decompressor(blocks->reader);
}

static int unit_side(const gb_jpeg_blocks *blocks, int axis) {
    return gb_jpeg_unit(&blocks->reader->picture.jpeg, axis);
}

size_t gb_jpeg_blocks_memory_needed(const gb_picture *picture) {
    return gb_picture_bytes(picture) * (sizeof(JCOEF) + 1);
}

static JBLOCKROW row_of(grid g, int component, int row) {
    return g.owner->mem->access_virt_barray(g.owner, g.arrays[component], (JDIMENSION)row, 1, TRUE)[0];
}

/* Faulting the coefficients in by small pages takes a quarter of the whole job. Each component is one
 * allocation. */
static void prefer_large_pages(j_decompress_ptr info, jvirt_barray_ptr *arrays) {
    for (int c = 0; c < info->num_components; c++)
        gb_prefer_large_pages(row_of((grid){(j_common_ptr)info, arrays}, c, 0),
                              sizeof(JBLOCK) * info->comp_info[c].width_in_blocks *
                                  info->comp_info[c].height_in_blocks);
}

/* In this mode libjpeg hands out the arrays before it fills them. */
bool gb_jpeg_blocks_read(gb_jpeg_blocks *blocks, gb_reader *reader) {
    *blocks = (gb_jpeg_blocks){.reader = reader};
    j_decompress_ptr info = source_of(blocks);
    if (setjmp(((gb_jpeg_errors *)info->err)->escape))
        return false;
    info->buffered_image = TRUE;
    jpeg_start_decompress(info);
    blocks->arrays = jpeg_read_coefficients(info);
    prefer_large_pages(info, blocks->arrays);
    while (jpeg_consume_input(info) != JPEG_REACHED_EOI)
        info->progress->progress_monitor((j_common_ptr)info);
    return gb_buffer_reserve(&blocks->storage, gb_picture_bytes(&reader->picture) / 8 + 1024,
                             reader->input->error);
}

/* Between the picture and the piece's own grid. libjpeg's arrays are padded to whole units. */
static void copy_unit(const piece *p, grid own, int x, int y, bool to_picture) {
    j_decompress_ptr source = source_of(p->blocks);
    const grid picture = {(j_common_ptr)source, p->blocks->arrays};
    const int left = p->area.columns.first / unit_side(p->blocks, 0),
              top = p->area.rows.first / unit_side(p->blocks, 1);
    for (int c = 0; c < source->num_components; c++) {
        const bool alone = source->num_components == 1;
        const int across = alone ? 1 : source->comp_info[c].h_samp_factor,
                  down = alone ? 1 : source->comp_info[c].v_samp_factor;
        for (int row = 0; row < down; row++) {
            JBLOCKROW there = row_of(picture, c, (top + y) * down + row) + (ptrdiff_t)(left + x) * across,
                      here = row_of(own, c, y * down + row) + (ptrdiff_t)x * across;
            memcpy(to_picture ? there : here, to_picture ? here : there, (size_t)across * sizeof(JBLOCK));
        }
    }
}

/* Without a test, all of them to the piece's grid; with one, those that pass it to the picture. */
static void copy_units(const piece *p, grid own) {
    const int width = gb_span_size(p->area.columns), height = gb_span_size(p->area.rows);
    const int unit_x = unit_side(p->blocks, 0), unit_y = unit_side(p->blocks, 1);
    for (int y = 0; y < height; y += unit_y)
        for (int x = 0; x < width; x += unit_x)
            if (!p->is_replaced || p->is_replaced((gb_rectangle){{x, gb_min(x + unit_x, width)},
                                                                 {y, gb_min(y + unit_y, height)}},
                                                  p->argument))
                copy_unit(p, own, x / unit_x, y / unit_y, p->is_replaced != NULL);
}

static void set_up_like_source(j_compress_ptr info, const piece *p) {
    jpeg_copy_critical_parameters(source_of(p->blocks), info);
    info->image_width = (JDIMENSION)gb_span_size(p->area.columns);
    info->image_height = (JDIMENSION)gb_span_size(p->area.rows);
#if JPEG_LIB_VERSION >= 70
    /* These versions keep the size of the file apart from that of the pixels, and have just copied the
     * source's. */
    info->jpeg_width = info->image_width;
    info->jpeg_height = info->image_height;
#endif
    if (info->jpeg_color_space == JCS_CMYK)
        info->write_Adobe_marker = source_of(p->blocks)->saw_Adobe_marker;
}

static void feed_coefficients(j_compress_ptr info, const void *argument) {
    const piece *p = argument;
    set_up_like_source(info, p);
    jvirt_barray_ptr *arrays =
        info->mem->alloc_small((j_common_ptr)info, JPOOL_IMAGE, MAX_COMPONENTS * sizeof(jvirt_barray_ptr));
    for (int c = 0; c < info->num_components; c++) {
        const int across = info->comp_info[c].h_samp_factor, down = info->comp_info[c].v_samp_factor;
        arrays[c] = info->mem->request_virt_barray(
            (j_common_ptr)info, JPOOL_IMAGE, TRUE,
            (JDIMENSION)(gb_ceil_div((int)info->image_width, unit_side(p->blocks, 0)) * across),
            (JDIMENSION)(gb_ceil_div((int)info->image_height, unit_side(p->blocks, 1)) * down),
            (JDIMENSION)down);
    }
    jpeg_write_coefficients(info, arrays);
    copy_units(p, (grid){(j_common_ptr)info, arrays});
}

static void feed_pixels(j_compress_ptr info, const void *argument) {
    const piece *p = argument;
    set_up_like_source(info, p);
    info->in_color_space = source_of(p->blocks)->out_color_space;
    jpeg_start_compress(info, TRUE);
    for (size_t y = 0; y < info->image_height; y++)
        jpeg_write_scanlines(
            info, &(JSAMPROW){p->pixels + y * info->image_width * (size_t)info->input_components}, 1);
}

static void feed_whole_picture(j_compress_ptr info, const void *argument) {
    const piece *p = argument;
    set_up_like_source(info, p);
    jpeg_write_coefficients(info, p->blocks->arrays);
}

static void take_pixels(j_decompress_ptr info, const piece *p) {
    jpeg_start_decompress(info);
    for (size_t y = 0; y < info->output_height; y++)
        jpeg_read_scanlines(
            info, &(JSAMPROW){p->pixels + y * info->output_width * (size_t)info->output_components}, 1);
}

static void take_coefficients(j_decompress_ptr info, const piece *p) {
    copy_units(p, (grid){(j_common_ptr)info, jpeg_read_coefficients(info)});
}

static bool try_to_decompress(j_decompress_ptr info, gb_bytes file, const piece *p) {
    if (setjmp(((gb_jpeg_errors *)info->err)->escape))
        return false;
    jpeg_create_decompress(info);
    jpeg_mem_src(info, file.data, file.size);
    jpeg_read_header(info, TRUE);
    (p->is_replaced ? take_coefficients : take_pixels)(info, p);
    return true;
}

static bool pass_through_small_file(gb_jpeg_blocks *blocks, gb_jpeg_feed *feed, const piece *p) {
    gb_error *error = blocks->reader->input->error;
    const gb_bytes file = gb_jpeg_compress(&blocks->storage, feed, p, error);
    gb_jpeg_errors errors = {0};
    struct jpeg_decompress_struct info = {.err =
                                              gb_jpeg_errors_init(&errors, error, "cannot edit this JPEG")};
    const bool done = file.size > 0 && try_to_decompress(&info, file, p);
    jpeg_destroy_decompress(&info);
    return done;
}

bool gb_jpeg_blocks_decode(gb_jpeg_blocks *blocks, gb_rectangle area, unsigned char *pixels) {
    return pass_through_small_file(blocks, feed_coefficients, &(piece){blocks, area, pixels, NULL, NULL});
}

bool gb_jpeg_blocks_replace(gb_jpeg_blocks *blocks, gb_rectangle area, const unsigned char *pixels,
                            gb_unit_test *is_replaced, const void *argument) {
    return pass_through_small_file(blocks, feed_pixels,
                                   &(piece){blocks, area, (unsigned char *)pixels, is_replaced, argument});
}

bool gb_jpeg_blocks_write(gb_jpeg_blocks *blocks, gb_writer *writer) {
    const piece whole = {blocks, .area = {{0, writer->picture.width}, {0, writer->picture.height}}};
    const gb_bytes file =
        gb_jpeg_compress(&blocks->storage, feed_whole_picture, &whole, blocks->reader->input->error);
    return file.size > 0 && gb_jpeg_write_with_head(writer, file);
}
