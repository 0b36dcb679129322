/* A stage's output is cut into tiles, which workers make independently. Each method walks down its tile
 * with a few rows of state, narrow enough to stay in the cache. */
#ifndef GB_LIB_BACKENDS_CPU_TILE_H
#define GB_LIB_BACKENDS_CPU_TILE_H

#include "lib/backends/cpu/row_blocks.h"

typedef struct gb_tile {
    const gb_cpu_ops *ops;
    const gb_stage *stage;
    gb_window source, target;
    gb_window sides[GB_MAX_SIDES];
    gb_span columns, rows; /* of the target */
    gb_row_blocks row_blocks;
    unsigned char *scratch;
} gb_tile;

typedef struct gb_cpu_method {
    /* The least good width of a tile, in pixels. Unless the stage has an operation, any multiple will do too.
     */
    int (*tile_width)(const gb_stage *stage);
    /* How many rows of output cost as much as starting a tile does. */
    int (*start_rows)(const gb_stage *stage);
    size_t (*scratch_bytes)(const gb_stage *stage, int tile_width);
    /* Returns the AND of the 32-bit words that it read, if the stage can have an overlay. */
    uint32_t (*run)(const gb_tile *tile);
} gb_cpu_method;

extern const gb_cpu_method gb_cpu_copy, gb_cpu_float, gb_cpu_fixed, gb_cpu_reduce, gb_cpu_expand, gb_cpu_box,
    gb_cpu_integer_box, gb_cpu_small_box;

/* Whether gb_cpu_small_box can run a GB_METHOD_INTEGER_BOX, and is the faster way. */
bool gb_cpu_box_is_small(const gb_stage *stage);

static inline gb_arena gb_tile_arena(const gb_tile *tile) {
    if (!tile->scratch) /* only a method that asks for none has none */
        __builtin_unreachable();
    return (gb_arena){tile->scratch, 0};
}

static inline void *gb_take_padded(gb_arena *arena, int count, size_t element) {
    return gb_arena_take(arena, (size_t)count * element + GB_CPU_PADDING);
}

static inline unsigned char *gb_tile_target(const gb_tile *tile, int y) {
    return gb_window_row(&tile->target, y) +
           (ptrdiff_t)tile->columns.first * gb_pixel_bytes(&tile->stage->target);
}

/* As much of these rows as there is: of the source from column x on, and of the tile's target. */
gb_ahead gb_tile_source_ahead(const gb_tile *tile, int x, gb_span rows);
gb_ahead gb_tile_target_ahead(const gb_tile *tile, gb_span rows);

/* Doubles what is there until that many bytes are. */
void gb_repeat_pixel(unsigned char *out, const unsigned char *pixel, size_t pixel_bytes, size_t size);

/* The stored pixels of `columns` in row y of the extended source: in place if they are all inside the
 * image, and otherwise put together in `spare`. */
const unsigned char *gb_tile_source(const gb_tile *tile, gb_span columns, int y, unsigned char *spare);

#endif
