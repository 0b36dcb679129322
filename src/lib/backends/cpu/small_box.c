/* GB_METHOD_INTEGER_BOX for windows whose sum fits in 16 bits. Vectors then hold twice as many sums, and
 * adding a few neighbouring columns outright is faster than sliding along them one pixel at a time. */
#include <string.h>

#include "lib/backends/cpu/tile.h"

enum {
    MAX_RADIUS_X = 7
};

typedef struct buffers {
    uint16_t *sums;
    unsigned char *entering, *leaving; /* for pixels beyond the edges */
    unsigned char *zeros;
} buffers;

bool gb_cpu_box_is_small(const gb_stage *stage) {
    return gb_box_is_of_bytes(stage) && stage->box_x.radius <= MAX_RADIUS_X &&
           gb_box_area(stage) <= GB_MAX_SHORT_AREA;
}

static buffers lay_out(gb_arena *arena, const gb_stage *stage, int width) {
    const int count = (width + 2 * stage->box_x.radius) * stage->source.channels;
    return (buffers){gb_take_padded(arena, count, sizeof(uint16_t)), gb_arena_take(arena, (size_t)count),
                     gb_arena_take(arena, (size_t)count), gb_arena_take(arena, (size_t)count)};
}

/* Moves the column sums to output row y. The columns inside the image are a part of their own, so that they
 * are read in place. */
static uint32_t slide_down(const gb_tile *tile, const buffers *b, gb_span columns, int y) {
    const int radius = tile->stage->box_y.radius;
    const int cuts[] = {columns.first, gb_max(columns.first, 0),
                        gb_min(columns.end, tile->stage->source_width), columns.end};
    uint32_t common = UINT32_MAX;
    uint16_t *sums = b->sums;
    for (size_t i = 0; i + 1 < GB_COUNT(cuts); i++) {
        const gb_span part = {cuts[i], cuts[i + 1]};
        const int count = gb_span_size(part) * tile->stage->source.channels;
        if (count == 0)
            continue;
        const unsigned char *leaving =
            y > tile->rows.first ? gb_tile_source(tile, part, y - radius - 1, b->leaving) : b->zeros;
        common &= tile->ops->slide_short_columns(sums, gb_tile_source(tile, part, y + radius, b->entering),
                                                 leaving, count);
        sums += count;
    }
    return common;
}

static uint32_t run(const gb_tile *tile) {
    const gb_stage *stage = tile->stage;
    const int channels = stage->source.channels, width = gb_span_size(tile->columns),
              radius = stage->box_y.radius;
    const gb_span columns = {tile->columns.first - stage->box_x.radius,
                             tile->columns.end + stage->box_x.radius};
    const size_t count = (size_t)gb_span_size(columns) * (size_t)channels;
    gb_arena arena = gb_tile_arena(tile);
    const buffers b = lay_out(&arena, stage, width);
    memset(b.sums, 0, count * sizeof *b.sums);
    memset(b.zeros, 0, count);

    uint32_t common = UINT32_MAX;
    for (int y = tile->rows.first - 2 * radius; y < tile->rows.end; y++) {
        common &= slide_down(tile, &b, columns, y);
        if (y < tile->rows.first)
            continue;
        const gb_ahead ahead[2] = {
            gb_tile_source_ahead(tile, columns.first, (gb_span){y + radius + 1, y + radius + 2}),
            gb_tile_target_ahead(tile, (gb_span){y + 1, y + 2})};
        tile->ops->sum_short_columns(gb_tile_target(tile, y), b.sums, stage, width * channels, ahead);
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
