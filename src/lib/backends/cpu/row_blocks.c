#include "lib/backends/cpu/row_blocks.h"

#include <string.h>

#include "lib/plan/work.h"

static bool has_plain_terms(const gb_stage *stage) {
    const bool of_floats = stage->method == GB_METHOD_BOX && stage->source.type == GB_F32;
    return (stage->method == GB_METHOD_INTEGER_BOX || of_floats) && !stage->source.curve &&
           !stage->source.weighted;
}

gb_row_blocks gb_row_blocks_lay_out(gb_arena *arena, const gb_stage *stage, gb_span rows, int tiles_down) {
    const gb_span source = gb_stage_source_rows(stage, rows);
    const int window = gb_min(2 * stage->box_y.radius, stage->height);
    const int64_t rows_saved = (int64_t)tiles_down * (window - 2 * GB_BLOCK_ROWS);
    if (!has_plain_terms(stage) || rows_saved < 2 * (int64_t)gb_span_size(source))
        return (gb_row_blocks){0};
    const gb_span blocks = {gb_ceil_div(source.first, GB_BLOCK_ROWS), source.end / GB_BLOCK_ROWS};
    const size_t count = (size_t)gb_span_size(blocks);
    const size_t sum_bytes = stage->method == GB_METHOD_BOX ? sizeof(double) : sizeof(int32_t);
    const size_t stride =
        gb_align((size_t)stage->width * (size_t)stage->source.channels * sum_bytes + GB_CPU_PADDING);
    gb_row_blocks made = {.sums = {gb_arena_take(arena, stride * count), (gb_int64)stride, blocks, 0}};
    made.common = gb_arena_take(arena, count * sizeof *made.common);
    return made;
}

typedef struct filling {
    const gb_row_blocks *blocks;
    const gb_window *source;
    const gb_cpu_ops *ops;
    const gb_box *box;
    int samples, type;
} filling;

static void fill_block_of_floats(void *job, int task, int worker) {
    (void)worker;
    const filling *f = job;
    const int block = f->blocks->sums.rows.first + task;
    const gb_column_sums sums = {
        .sum = memset(gb_window_row(&f->blocks->sums, block), 0, (size_t)f->samples * sizeof(double)),
        .count = f->samples};
    bool finite = true;
    for (int y = block * GB_BLOCK_ROWS; y < (block + 1) * GB_BLOCK_ROWS; y++) {
        const float *row = (const float *)gb_window_row(f->source, y);
        f->ops->add_row(&sums, row, 1, f->box);
        finite = finite && f->ops->are_finite(row, f->samples);
    }
    f->blocks->common[task] = finite;
}

static void fill_block(void *job, int task, int worker) {
    (void)worker;
    const filling *f = job;
    const int block = f->blocks->sums.rows.first + task;
    int32_t *sums = memset(gb_window_row(&f->blocks->sums, block), 0, (size_t)f->samples * sizeof *sums);
    uint32_t common = UINT32_MAX;
    for (int first = 0; first < GB_BLOCK_ROWS; first += GB_BYTE_ROWS_AT_ONCE) {
        const uint8_t *rows[GB_BYTE_ROWS_AT_ONCE];
        for (int i = 0; i < GB_BYTE_ROWS_AT_ONCE; i++)
            rows[i] = gb_window_row(f->source, block * GB_BLOCK_ROWS + first + i);
        if (f->type == GB_U8)
            common &= f->ops->add_byte_rows(sums, rows, GB_BYTE_ROWS_AT_ONCE, 1, f->samples);
        else
            f->ops->add_short_rows(sums, rows, GB_BYTE_ROWS_AT_ONCE, 1, f->samples);
    }
    f->blocks->common[task] = common;
}

void gb_row_blocks_fill(const gb_row_blocks *blocks, const gb_stage *stage, const gb_window *source,
                        const gb_cpu_ops *ops, gb_pool *pool) {
    filling job = {
        blocks, source, ops, &stage->box_y, stage->width * stage->source.channels, stage->source.type};
    if (gb_span_size(blocks->sums.rows) > 0)
        gb_pool_run(pool, job.type == GB_F32 ? fill_block_of_floats : fill_block, &job,
                    gb_span_size(blocks->sums.rows));
}
