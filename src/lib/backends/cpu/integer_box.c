/* GB_METHOD_INTEGER_BOX in 32-bit integers: column sums slide down the tile, and a sum slides along them. */
#include <string.h>

#include "lib/backends/cpu/box_line.h"

typedef struct walk {
    const gb_tile *tile;
    gb_box_line line;
    int count; /* of column sums */
    int32_t *sums, *result;
    int32_t *settled; /* with grids: the column sums on the second one */
    float *values;
    uint8_t *zeros;
    uint32_t common;
} walk;

static bool is_of_shorts(const gb_stage *stage) {
    return stage->source.type == GB_U16;
}

static walk lay_out(gb_arena *arena, const gb_stage *stage, int width) {
    const int channels = stage->source.channels, count = gb_box_column_count(&stage->box_x, width) * channels;
    const int on_grids = gb_box_is_of_bytes(stage) ? 0 : count;
    return (walk){.sums = gb_take_padded(arena, count, sizeof(int32_t)),
                  .result = gb_take_padded(arena, width * channels, sizeof(int32_t)),
                  .settled = gb_take_padded(arena, on_grids, sizeof(int32_t)),
                  .values = gb_take_padded(arena, on_grids, sizeof(float)),
                  .zeros = gb_arena_take(arena, (size_t)count << stage->source.type)};
}

static const uint8_t *source_row(const walk *w, int y) {
    const gb_box *box = &w->tile->stage->box_y;
    const int source = gb_edge_source(y, box->size, box->edge);
    if (source == GB_OUTSIDE)
        return w->zeros;
    return gb_window_row(&w->tile->source, source) +
           (ptrdiff_t)w->line.columns.first * gb_pixel_bytes(&w->tile->stage->source);
}

static void add_decoded_row(const walk *w, const uint8_t *row, int times) {
    const gb_stage *stage = w->tile->stage;
    w->tile->ops->decode(w->values, row, gb_span_size(w->line.columns), &stage->source);
    w->tile->ops->add_terms(w->sums, w->values, times, &stage->box_y, w->count);
}

static void add_rows(walk *w, gb_span span, int times) {
    for (int first = span.first; first < span.end; first += GB_BYTE_ROWS_AT_ONCE) {
        const uint8_t *rows[GB_BYTE_ROWS_AT_ONCE];
        const int row_count = gb_min(GB_BYTE_ROWS_AT_ONCE, span.end - first);
        for (int i = 0; i < row_count; i++)
            rows[i] = source_row(w, first + i);
        if (gb_box_is_of_bytes(w->tile->stage))
            w->common &= w->tile->ops->add_byte_rows(w->sums, rows, row_count, times, w->count);
        else if (is_of_shorts(w->tile->stage))
            w->tile->ops->add_short_rows(w->sums, rows, row_count, times, w->count);
        else
            for (int i = 0; i < row_count; i++)
                add_decoded_row(w, rows[i], times);
    }
}

static void add_block(walk *w, int block) {
    const gb_row_blocks *blocks = &w->tile->row_blocks;
    const int32_t *restrict terms = (const int32_t *)gb_window_row(&blocks->sums, block) +
                                    (ptrdiff_t)w->line.columns.first * w->line.channels;
    int32_t *restrict sums = w->sums;
    for (int i = 0, count = w->count; i < count; i++)
        sums[i] += terms[i];
    w->common &= blocks->common[block - blocks->sums.rows.first];
}

static void add_run(walk *w, gb_run run) {
    const gb_span blocks = gb_row_blocks_within(&w->tile->row_blocks, run);
    if (gb_span_size(blocks) == 0) {
        add_rows(w, run.span, run.times);
        return;
    }
    add_rows(w, (gb_span){run.span.first, blocks.first * GB_BLOCK_ROWS}, 1);
    for (int block = blocks.first; block < blocks.end; block++)
        add_block(w, block);
    add_rows(w, (gb_span){blocks.end * GB_BLOCK_ROWS, run.span.end}, 1);
}

static void start_columns(walk *w, int y) {
    const gb_box *box = &w->tile->stage->box_y;
    memset(w->sums, 0, (size_t)w->count * sizeof *w->sums);
    for (int which = 0; which < GB_WINDOW_RUNS; which++)
        add_run(w, gb_window_run(gb_box_window(box, y), box->size, box->edge, which));
}

static void slide_columns(walk *w, int y) {
    const gb_stage *stage = w->tile->stage;
    const uint8_t *entering = source_row(w, y + stage->box_y.radius),
                  *leaving = source_row(w, y - stage->box_y.radius - 1);
    if (gb_box_is_of_bytes(stage)) {
        w->common &= w->tile->ops->slide_byte_columns(w->sums, entering, leaving, w->count);
    } else if (is_of_shorts(stage)) {
        w->tile->ops->slide_short_terms(w->sums, (const uint16_t *)entering, (const uint16_t *)leaving,
                                        w->count);
    } else {
        add_decoded_row(w, leaving, -1);
        add_decoded_row(w, entering, 1);
    }
}

static void store_row(const walk *w, int y) {
    const gb_tile *tile = w->tile;
    const gb_stage *stage = tile->stage;
    const int width = gb_span_size(tile->columns), count = width * w->line.channels;
    if (gb_box_is_of_bytes(stage)) {
        tile->ops->scale_to_bytes(gb_tile_target(tile, y), w->result, stage->target.scale, count);
    } else if (is_of_shorts(stage)) {
        tile->ops->scale_to_shorts((uint16_t *)gb_tile_target(tile, y), w->result, &stage->box_x, count);
    } else {
        tile->ops->scale_to_values(w->values, w->result, &stage->box_x, count);
        tile->ops->encode(gb_tile_target(tile, y), w->values, width, &stage->target);
    }
}

static void sum_along_row(const walk *w) {
    const gb_box *box = w->line.box;
    gb_span outputs = w->tile->columns;
    int32_t sum[GB_MAX_CHANNELS] = {0}, *out = w->result;
    for (int which = 0; which < GB_WINDOW_RUNS; which++) {
        gb_run run = gb_window_run(gb_box_window(box, outputs.first), box->size, box->edge, which);
        while (run.span.first < run.span.end) {
            const gb_slide piece = gb_box_line_piece(&w->line, run.span);
            w->tile->ops->add_byte_pixels(sum, &piece, run.times);
            run.span.first += piece.pixels;
        }
    }
    while (outputs.first < outputs.end) {
        const gb_slide slide = gb_box_line_slide(&w->line, outputs);
        w->tile->ops->slide_byte_pixels(out, sum, &slide);
        out += (ptrdiff_t)slide.pixels * slide.channels;
        outputs.first += slide.pixels;
    }
}

static bool sees_zero_edge(const gb_box *box, gb_span outputs) {
    return box->edge == GB_ZERO && (outputs.first < box->radius || outputs.end + box->radius > box->size);
}

static uint32_t run(const gb_tile *tile) {
    const gb_stage *stage = tile->stage;
    const int channels = stage->source.channels;
    const bool on_grids = !gb_box_is_of_bytes(stage);
    gb_arena arena = gb_tile_arena(tile);
    walk w = lay_out(&arena, stage, gb_span_size(tile->columns));
    w.tile = tile;
    w.line = (gb_box_line){&stage->box_x, (unsigned char *)(on_grids ? w.settled : w.sums),
                           gb_box_columns(&stage->box_x, tile->columns), channels};
    w.count = gb_span_size(w.line.columns) * channels;
    w.common = sees_zero_edge(&stage->box_x, tile->columns) || sees_zero_edge(&stage->box_y, tile->rows)
                   ? 0
                   : UINT32_MAX;
    memset(w.zeros, 0, (size_t)w.count << stage->source.type);

    start_columns(&w, tile->rows.first);
    for (int y = tile->rows.first; y < tile->rows.end; y++) {
        if (y > tile->rows.first)
            slide_columns(&w, y);
        if (on_grids)
            tile->ops->settle_columns(w.settled, w.sums, &stage->box_y, &stage->box_x, w.count);
        sum_along_row(&w);
        store_row(&w, y);
    }
    return w.common;
}

static size_t scratch_bytes(const gb_stage *stage, int width) {
    gb_arena arena = {0};
    lay_out(&arena, stage, width);
    return arena.used;
}

const gb_cpu_method gb_cpu_integer_box = {gb_box_tile_width, gb_box_start_rows, scratch_bytes, run};
