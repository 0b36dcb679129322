/* What the filters' own stages are built from. Most filters are three stages: one that decodes the image and
 * extends its edges, their operation, and one that encodes. So an operation sees neither formats nor edges.
 */
#ifndef GB_LIB_FILTERS_SUPPORT_H
#define GB_LIB_FILTERS_SUPPORT_H

#include "lib/backends/cpu/vectorised.h"
#include "lib/filters/filters.h"
#include "lib/plan/planners.h"
#include "lib/plan/work.h"
#include "portable/args.h"

/* By one core, for gb_plan.least_cpu_ms. */
#define GB_MOST_ADDITIONS_PER_MS 2e7

/* For a gb_cpu_method that has no wishes of its own. */
int gb_usual_tile_width(const gb_stage *stage);
int gb_no_start_rows(const gb_stage *stage);
size_t gb_no_scratch(const gb_stage *stage, int width);

size_t gb_scratch_of_a_row(const gb_stage *stage, int width); /* of working values, and padded */

/* A block with a thread for each pixel of a row, that goes down `height` rows. */
static inline gb_block_shape gb_block_of_pixels(int height) {
    return (gb_block_shape){GB_OPERATION_THREADS, GB_OPERATION_THREADS, height, 0};
}

/* A block with a thread for each sample of a row, that goes down `height` rows. */
gb_block_shape gb_block_of_samples(const gb_plan *plan, int height);

/* Adds all three stages. The operation's output (x, y) reads from (x, y) to (x + 2 reach_x, y + 2 reach_y).
 * It sees working values, or with `stored` the input's own samples. Returns its stage, or NULL when out of
 * memory. */
gb_stage *gb_plan_windowed(gb_plan *plan, const gb_operation *operation, int reach_x, int reach_y,
                           bool stored);

/* Whether the input's stored samples will do as the output's. */
bool gb_input_is_like_output(const gb_plan *plan);

/* Gives a windowed operation more rows below its windows, for a kernel that makes whole groups of rows. */
void gb_read_further_down(gb_plan *plan, gb_stage *operation, int rows);

/* For a part of the plan that makes working values: from the plan's input, or from other working values. */
gb_request gb_first_part(const gb_plan *plan);
gb_request gb_later_part(const gb_plan *plan);

/* Has the stage read the request's map, as many rows of it as scaling that to the stage's size takes. */
void gb_add_map(const gb_plan *plan, gb_stage *stage);

/* NULL when out of memory. */
float *gb_allocate_table(gb_stage *stage, int size);

/* The samples of a row from the tile's first column on. */
static inline const void *gb_operation_source(const gb_tile *tile, int y) {
    return gb_window_row(&tile->source, y) +
           (ptrdiff_t)tile->columns.first * gb_pixel_bytes(&tile->stage->source);
}

/* Into working values. */
static inline void gb_decode_side(const gb_tile *tile, int index, float *values, gb_span columns, int y) {
    const gb_encoding *encoding = &tile->stage->sides[index].encoding;
    tile->ops->decode(
        values, gb_window_row(&tile->sides[index], y) + (ptrdiff_t)columns.first * gb_pixel_bytes(encoding),
        gb_span_size(columns), encoding);
}

/* Row y of the tile, from its source and to its target. */
static inline void gb_decode_row(const gb_tile *tile, float *values, int y) {
    tile->ops->decode(values, gb_operation_source(tile, y), gb_span_size(tile->columns),
                      &tile->stage->source);
}

static inline void gb_encode_row(const gb_tile *tile, const float *values, int y) {
    tile->ops->encode(gb_tile_target(tile, y), values, gb_span_size(tile->columns), &tile->stage->target);
}

static inline int gb_tile_samples(const gb_tile *tile) {
    return gb_span_size(tile->columns) * tile->stage->source.channels;
}

#endif
