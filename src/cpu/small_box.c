/* GB_METHOD_BYTE_BOX for windows whose sum fits in 16 bits. Vectors then hold twice as many sums, and adding
 * a few neighbouring columns outright is faster than sliding along them one pixel at a time. */
#include <string.h>

#include "cpu/tile.h"

enum {
    MAX_RADIUS_X = 7
};

typedef struct buffers {
    uint16_t *sums;
    unsigned char *entering, *leaving;
} buffers;

bool gb_cpu_box_is_small(const gb_stage *stage) {
    return stage->method == GB_METHOD_BYTE_BOX && stage->box_x.radius <= MAX_RADIUS_X &&
           gb_box_area(stage) <= GB_MAX_SHORT_AREA;
}

/* Whole vectors of columns, as slide_short_columns needs. */
static int column_count(const gb_stage *stage, int width) {
    return gb_round_up(width + 2 * stage->box_x.radius, GB_ALIGNMENT);
}

static buffers lay_out(gb_arena *arena, const gb_stage *stage, int width) {
    const int count = column_count(stage, width) * stage->source.channels;
    return (buffers){gb_take_padded(arena, count, sizeof(uint16_t)), gb_arena_take(arena, (size_t)count),
                     gb_arena_take(arena, (size_t)count)};
}

static uint32_t run(const gb_tile *tile) {
    const gb_stage *stage = tile->stage;
    const int channels = stage->source.channels, width = gb_span_size(tile->columns),
              radius = stage->box_y.radius;
    const int first = tile->columns.first - stage->box_x.radius;
    const gb_span columns = {first, first + column_count(stage, width)};
    const int count = gb_span_size(columns) * channels;
    gb_arena arena = gb_tile_arena(tile);
    const buffers b = lay_out(&arena, stage, width);
    memset(b.sums, 0, (size_t)count * sizeof *b.sums);
    memset(b.leaving, 0, (size_t)count);

    uint32_t common = UINT32_MAX;
    for (int y = tile->rows.first - 2 * radius; y < tile->rows.end; y++) {
        const unsigned char *leaving =
            y > tile->rows.first ? gb_tile_source(tile, columns, y - radius - 1, b.leaving) : b.leaving;
        common &= tile->ops->slide_short_columns(
            b.sums, gb_tile_source(tile, columns, y + radius, b.entering), leaving, count);
        if (y >= tile->rows.first) {
            tile->ops->sum_short_columns(gb_tile_target(tile, y), b.sums, stage, width * channels);
        }
    }
    return common;
}

static int tile_width(const gb_stage *stage) {
    return gb_round_up(4096 / stage->source.channels, 128);
}

static int start_rows(const gb_stage *stage) {
    return stage->box_y.radius;
}

static size_t scratch_bytes(const gb_stage *stage, int width) {
    gb_arena arena = {0};
    lay_out(&arena, stage, width);
    return arena.used;
}

const gb_cpu_method gb_cpu_small_box = {tile_width, start_rows, scratch_bytes, run};
