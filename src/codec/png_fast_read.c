#include "codec/png_fast_read.h"

#include <isa-l/igzip_lib.h>
#include <stdlib.h>

#include "base/byte_order.h"
#include "base/numbers.h"
#include "codec/deflate.h"
#include "codec/png_filters.h"

/* ISA-L copies its last 32 KB of output aside after every call, so a call should give much more than that. */
enum {
    INFLATE_BYTES = 1 << 18
};

typedef struct chunk {
    unsigned char name[4];
    uint32_t remaining, crc;
} chunk;

struct gb_png_fast {
    gb_input *input;
    chunk chunk;
    gb_png_row_shape shape;
    bool wide; /* 16-bit samples */
    int batch_rows;
    unsigned char *filtered, *row, *above;
    gb_buffer memory;
    struct inflate_state inflater;
};

static bool fail_damaged(gb_png_fast *png, const char *what) {
    return gb_fail_file(png->input->error, "damaged PNG file: %s", what);
}

/* ---- Chunks ---- */

static bool chunk_is(const gb_png_fast *png, const char *name) {
    return memcmp(png->chunk.name, name, sizeof png->chunk.name) == 0;
}

static void begin_chunk(gb_png_fast *png, const void *name, uint32_t length) {
    memcpy(png->chunk.name, name, sizeof png->chunk.name);
    png->chunk.remaining = length;
    png->chunk.crc = gb_crc32(0, (gb_bytes){png->chunk.name, sizeof png->chunk.name});
}

/* As much of the chunk as is buffered; nothing on failure. It stays valid until the next read. */
static gb_bytes take_content(gb_png_fast *png) {
    const size_t size = gb_min_size(gb_input_peek(png->input, 1), png->chunk.remaining);
    const gb_bytes content = {gb_input_next(png->input), size};
    if (size == 0)
        gb_input_fail_truncated(png->input);
    png->input->position += size;
    png->chunk.remaining -= (uint32_t)size;
    png->chunk.crc = gb_crc32(png->chunk.crc, content);
    return content;
}

static bool end_chunk(gb_png_fast *png) {
    while (png->chunk.remaining > 0)
        if (take_content(png).size == 0)
            return false;
    unsigned char stored[4];
    return gb_input_read(png->input, stored, sizeof stored) &&
           (gb_get_be32(stored) == png->chunk.crc || fail_damaged(png, "a chunk's CRC is wrong"));
}

static bool next_chunk(gb_png_fast *png) {
    unsigned char head[8];
    if (!end_chunk(png) || !gb_input_read(png->input, head, sizeof head))
        return false;
    begin_chunk(png, head + 4, gb_get_be32(head));
    return png->chunk.remaining <= INT32_MAX || fail_damaged(png, "a chunk's length is wrong");
}

/* ---- Image data ---- */

static bool feed_inflater(gb_png_fast *png) {
    while (png->chunk.remaining == 0) {
        if (!next_chunk(png))
            return false;
        if (!chunk_is(png, "IDAT"))
            return fail_damaged(png, "the image data ends too early");
    }
    const gb_bytes content = take_content(png);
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

/* A capital first letter says that the image cannot be understood without the chunk. */
static bool may_follow_pixels(gb_png_fast *png) {
    return png->chunk.name[0] >= 'a' || chunk_is(png, "IDAT") || chunk_is(png, "IEND") ||
           fail_damaged(png, "an unknown critical chunk follows the image data");
}

bool gb_png_fast_finish(gb_png_fast *png, bool *saw_exif) {
    unsigned char surplus;
    if (!stream_has_ended(png)) {
        if (!inflate_into(png, &surplus, 1))
            return false;
        if (png->inflater.avail_out == 0)
            return fail_damaged(png, "it has more image data than its header says");
    }
    while (!chunk_is(png, "IEND")) {
        if (!next_chunk(png) || !may_follow_pixels(png))
            return false;
        *saw_exif |= chunk_is(png, "eXIf");
    }
    return end_chunk(png);
}

static size_t lay_out(gb_png_fast *png, gb_arena arena) {
    png->above = gb_arena_take(&arena, png->shape.bytes + GB_PNG_ROW_PADDING);
    png->row = gb_arena_take(&arena, png->shape.bytes + GB_PNG_ROW_PADDING);
    png->filtered =
        gb_arena_take(&arena, (png->shape.bytes + 1) * (size_t)png->batch_rows + GB_PNG_ROW_PADDING);
    return arena.used;
}

gb_png_fast *gb_png_fast_open(gb_input *input, const gb_picture *picture, uint32_t length) {
    gb_png_fast *png = calloc(1, sizeof *png);
    if (!png) {
        gb_fail_memory(input->error);
        return NULL;
    }
    png->input = input;
    png->shape = (gb_png_row_shape){gb_picture_row_bytes(picture), gb_picture_pixel_bytes(picture)};
    png->wide = picture->type == GPUBLUR_U16;
    png->batch_rows = (int)(INFLATE_BYTES / png->shape.bytes) + 1;
    if (!gb_buffer_reserve(&png->memory, lay_out(png, (gb_arena){0}), input->error)) {
        free(png);
        return NULL;
    }
    lay_out(png, (gb_arena){png->memory.data, 0});
    memset(png->above, 0, png->shape.bytes);
    begin_chunk(png, "IDAT", length);
    isal_inflate_init(&png->inflater);
    png->inflater.crc_flag = ISAL_ZLIB;
    return png;
}

void gb_png_fast_close(gb_png_fast *png) {
    if (png)
        gb_buffer_free(&png->memory);
    free(png);
}
