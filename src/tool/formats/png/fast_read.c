#include "tool/formats/png/fast_read.h"

#include <isa-l/igzip_lib.h>
#include <stdlib.h>

#include "base/byte_order.h"
#include "base/numbers.h"
#include "tool/formats/png/filters.h"

/* ISA-L copies its last 32 KB of output aside after every call, so a call should give much more than that. */
enum {
    INFLATE_BYTES = 1 << 18
};

struct gb_png_fast {
    gb_png_chunk chunk;
    gb_png_row_shape shape;
    bool wide; /* 16-bit samples */
    int batch_rows;
    unsigned char *filtered, *row, *above;
    gb_buffer memory;
    struct inflate_state inflater;
};

static bool fail_damaged(gb_png_fast *png, const char *what) {
    return gb_png_fail(png->chunk.reader, what);
}

static bool feed_inflater(gb_png_fast *png) {
    while (png->chunk.remaining == 0) {
        if (!gb_png_end_chunk(&png->chunk) || !gb_png_next_chunk(&png->chunk))
            return false;
        if (strcmp(png->chunk.name, "IDAT") != 0)
            return fail_damaged(png, "the image data ends too early");
    }
    const gb_bytes content = gb_png_take_content(&png->chunk);
    png->inflater.next_in = (uint8_t *)content.data;
    png->inflater.avail_in = (uint32_t)content.size;
    return content.size > 0;
}

static bool stream_has_ended(const gb_png_fast *png) {
    return png->inflater.block_state == ISAL_BLOCK_FINISH;
}

/* Stops when `out` is full or the stream ends. */
static bool inflate_into(gb_png_fast *png, unsigned char *out, size_t size) {
    struct inflate_state *inflater = &png->inflater;
    inflater->next_out = out;
    inflater->avail_out = (uint32_t)size;
    for (;;) {
        const int result = isal_inflate(inflater);
        if (result != ISAL_DECOMP_OK)
            return fail_damaged(png, result == ISAL_INCORRECT_CHECKSUM ? "the image data's checksum is wrong"
                                                                       : "the image data cannot be inflated");
        if (inflater->avail_out == 0 || stream_has_ended(png))
            return true;
        if (inflater->avail_in == 0 && !feed_inflater(png))
            return false;
    }
}

static bool read_batch(gb_png_fast *png, unsigned char *rows, int count) {
    const size_t bytes = png->shape.bytes;
    if (!inflate_into(png, png->filtered, (bytes + 1) * (size_t)count))
        return false;
    if (png->inflater.avail_out > 0)
        return fail_damaged(png, "the image data ends too early");
    for (size_t y = 0; y < (size_t)count; y++, rows += bytes) {
        unsigned char *row = png->row;
        if (!gb_png_unfilter_row(row, png->filtered + y * (bytes + 1), png->above, png->shape))
            return fail_damaged(png, "a row has an unknown filter");
        memcpy(rows, row, bytes);
        if (png->wide)
            gb_swap_be16(rows, bytes / 2);
        png->row = png->above;
        png->above = row;
    }
    return true;
}

bool gb_png_fast_read_rows(gb_png_fast *png, unsigned char *rows, int count) {
    for (int done = 0; done < count; done += png->batch_rows)
        if (!read_batch(png, rows + (size_t)done * png->shape.bytes, gb_min(png->batch_rows, count - done)))
            return false;
    return true;
}

/* A surplus is inflated too, since the checksum comes after it. */
bool gb_png_fast_finish(gb_png_fast *png) {
    while (!stream_has_ended(png)) {
        unsigned char surplus[1 << 16];
        if (!inflate_into(png, surplus, sizeof surplus))
            return false;
        if (png->inflater.avail_out < sizeof surplus)
            gb_png_warn_of_surplus(png->chunk.reader);
    }
    return gb_png_end_chunk(&png->chunk);
}

static size_t lay_out(gb_png_fast *png, gb_arena arena) {
    png->above = gb_arena_take(&arena, png->shape.bytes + GB_PNG_ROW_PADDING);
    png->row = gb_arena_take(&arena, png->shape.bytes + GB_PNG_ROW_PADDING);
    png->filtered =
        gb_arena_take(&arena, (png->shape.bytes + 1) * (size_t)png->batch_rows + GB_PNG_ROW_PADDING);
    return arena.used;
}

gb_png_fast *gb_png_fast_open(gb_png_chunk first) {
    const gb_picture *picture = &first.reader->picture;
    const gb_input *input = first.reader->input;
    gb_png_fast *png = calloc(1, sizeof *png);
    if (!png) {
        gb_fail_memory(input->error);
        return NULL;
    }
    png->chunk = first;
    png->shape = (gb_png_row_shape){gb_picture_row_bytes(picture), gb_picture_pixel_bytes(picture)};
    png->wide = picture->type == GPUBLUR_U16;
    png->batch_rows = (int)(INFLATE_BYTES / png->shape.bytes) + 1;
    if (!gb_buffer_reserve(&png->memory, lay_out(png, (gb_arena){0}), input->error)) {
        free(png);
        return NULL;
    }
    lay_out(png, (gb_arena){png->memory.data, 0});
    memset(png->above, 0, png->shape.bytes);
    isal_inflate_init(&png->inflater);
    png->inflater.crc_flag = ISAL_ZLIB;
    return png;
}

void gb_png_fast_close(gb_png_fast *png) {
    if (png)
        gb_buffer_free(&png->memory);
    free(png);
}
