/* GB_METHOD_BOX: column sums in double slide down the tile, and a sum slides along their means. Rows
 * are decoded again when they leave the window, which is cheaper than keeping 2 * radius of them. */
#include <string.h>

#include "lib/backends/cpu/box_line.h"

typedef struct walk {
    const gb_tile *tile;
    gb_box_line line;
    gb_column_sums sums;
    int32_t *spoiled; /* for `sums`, from the first value that is not finite */
    const float *rows[3];
    float *decoded[3], *means, *result;
} walk;

static walk lay_out(gb_arena *arena, const gb_stage *stage, int width) {
    const int channels = stage->source.channels, count = gb_box_column_count(&stage->box_x, width) * channels;
    walk w = {.sums.sum = gb_take_padded(arena, count, sizeof(double)),
              .spoiled = stage->handles_non_finite ? gb_take_padded(arena, count, sizeof(int32_t)) : NULL,
              .means = gb_take_padded(arena, count, sizeof(float)),
              .result = gb_take_padded(arena, width * channels, sizeof(float))};
    for (size_t i = 0; i < GB_COUNT(w.rows); i++)
        w.decoded[i] = gb_take_padded(arena, count, sizeof(float));
    return w;
}

static void load_row(walk *w, int which, int y) {
    const gb_stage *stage = w->tile->stage;
    const int source = gb_edge_source(y, stage->box_y.size, stage->box_y.edge);
    w->rows[which] = w->decoded[which];
    if (source == GB_OUTSIDE) {
        memset(w->decoded[which], 0, (size_t)w->sums.count * sizeof(float));
        return;
    }
    const void *stored = gb_window_row(&w->tile->source, source) +
                         (ptrdiff_t)w->line.columns.first * gb_pixel_bytes(&stage->source);
    if (stage->source.type == GB_F32 && !stage->source.weighted)
        w->rows[which] = stored;
    else
        w->tile->ops->decode(w->decoded[which], stored, gb_span_size(w->line.columns), &stage->source);
}

/* For a row that has not been seen before. Counting what is not finite doubles the work, so it waits for one.
 */
static void load_new_row(walk *w, int which, int y) {
    load_row(w, which, y);
    if (w->spoiled && !w->sums.spoiled && !w->tile->ops->are_finite(w->rows[which], w->sums.count))
        w->sums.spoiled = memset(w->spoiled, 0, (size_t)w->sums.count * sizeof(int32_t));
}

/* False if the block has a value that is not finite, which has to be counted. */
static bool add_block(const walk *w, int block) {
    const gb_row_blocks *blocks = &w->tile->row_blocks;
    if (!blocks->common[block - blocks->sums.rows.first])
        return false;
    const double *restrict terms = (const double *)gb_window_row(&blocks->sums, block) +
                                   (ptrdiff_t)w->line.columns.first * w->line.channels;
    double *restrict sums = w->sums.sum;
    for (int i = 0, count = w->sums.count; i < count; i++)
        sums[i] += terms[i];
    return true;
}

static void add_rows(walk *w, gb_run run) {
    const gb_span blocks = gb_row_blocks_within(&w->tile->row_blocks, run);
    for (int row = run.span.first; row < run.span.end; row++) {
        const int block = row / GB_BLOCK_ROWS;
        if (row % GB_BLOCK_ROWS == 0 && block >= blocks.first && block < blocks.end && add_block(w, block)) {
            row += GB_BLOCK_ROWS - 1;
            continue;
        }
        load_new_row(w, GB_ENTERING, row);
        w->tile->ops->add_row(&w->sums, w->rows[GB_ENTERING], run.times, &w->tile->stage->box_y);
    }
}

static void start_columns(walk *w, int y) {
    const gb_box *box = &w->tile->stage->box_y;
    memset(w->sums.sum, 0, (size_t)w->sums.count * sizeof(double));
    for (int which = 0; which < GB_WINDOW_RUNS; which++)
        add_rows(w, gb_window_run(gb_box_window(box, y), box->size, box->edge, which));
    load_new_row(w, GB_LEAVING, y - box->radius - 1);
}

static void slide_columns(walk *w, int y) {
    const gb_box *box = &w->tile->stage->box_y;
    float *spare = w->decoded[GB_LEFT_BEFORE];
    w->decoded[GB_LEFT_BEFORE] = w->decoded[GB_LEAVING];
    w->decoded[GB_LEAVING] = spare;
    w->rows[GB_LEFT_BEFORE] = w->rows[GB_LEAVING];
    load_row(w, GB_LEAVING, y - box->radius);
    load_new_row(w, GB_ENTERING, y + box->radius + 1);
    w->tile->ops->slide_columns(w->means, &w->sums, w->rows, box);
}

static void add_run(const walk *w, gb_pixel_sum *sum, gb_run run) {
    while (run.span.first < run.span.end) {
        const gb_slide piece = gb_box_line_piece(&w->line, run.span);
        w->tile->ops->add_pixels(sum, &piece, run.times, w->line.box);
        run.span.first += piece.pixels;
    }
}

static void sum_along_row(const walk *w) {
    const gb_box *box = w->line.box;
    gb_span outputs = w->tile->columns;
    const gb_span window = gb_box_window(box, outputs.first);
    gb_pixel_sum sum = {0};
    for (int which = 0; which < GB_WINDOW_RUNS; which++)
        add_run(w, &sum, gb_window_run(window, box->size, box->edge, which));
    /* Added no times, this only becomes the pixel that left last. */
    add_run(w, &sum, (gb_run){{window.first - 1, window.first}, 0});
    for (float *out = w->result; outputs.first < outputs.end;) {
        const gb_slide slide = gb_box_line_slide(&w->line, outputs);
        w->tile->ops->slide_pixels(out, &sum, &slide, box, w->sums.spoiled != NULL);
        out += (ptrdiff_t)slide.pixels * slide.channels;
        outputs.first += slide.pixels;
    }
}

static uint32_t run(const gb_tile *tile) {
    const gb_stage *stage = tile->stage;
    const int channels = stage->source.channels, width = gb_span_size(tile->columns);
    gb_arena arena = gb_tile_arena(tile);
    walk w = lay_out(&arena, stage, width);
    w.tile = tile;
    w.line = (gb_box_line){&stage->box_x, (unsigned char *)w.means,
                           gb_box_columns(&stage->box_x, tile->columns), channels};
    w.sums.count = gb_span_size(w.line.columns) * channels;

    start_columns(&w, tile->rows.first);
    for (int y = tile->rows.first; y < tile->rows.end; y++) {
        slide_columns(&w, y);
        sum_along_row(&w);
        tile->ops->encode(gb_tile_target(tile, y), w.result, width, &stage->target);
    }
    return 0;
}

static size_t scratch_bytes(const gb_stage *stage, int width) {
    gb_arena arena = {0};
    lay_out(&arena, stage, width);
    return arena.used;
}

const gb_cpu_method gb_cpu_box = {gb_box_tile_width, gb_box_start_rows, scratch_bytes, run};
