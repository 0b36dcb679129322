/* What the filters' own stages are built from. Most filters are three stages: one that decodes the image and
 * extends its edges, their operation, and one that encodes. So an operation sees neither formats nor edges.
 */
#ifndef GB_LIB_FILTERS_SUPPORT_H
#define GB_LIB_FILTERS_SUPPORT_H

#include "args.h"
#include "lib/backends/cpu/tile.h"
#include "lib/filters/filters.h"
#include "lib/plan/planners.h"

/* Defines `name` as a method's `run`, with the inlined `body` compiled and vectorised for each instruction
 * set. */
#ifdef __x86_64__
#define GB_VECTORISED(name, body)                                                                            \
    __attribute__((target("avx2,fma,popcnt"))) static void name##_avx2(const gb_tile *tile) {                \
        body(tile);                                                                                          \
    }                                                                                                        \
    __attribute__((target("avx512f,avx512bw,avx512dq,avx512vl,fma,popcnt"))) static void name##_avx512(      \
        const gb_tile *tile) {                                                                               \
        body(tile);                                                                                          \
    }                                                                                                        \
    static uint32_t name(const gb_tile *tile) {                                                              \
        if (tile->ops->vector_bytes == 64)                                                                   \
            name##_avx512(tile);                                                                             \
        else if (tile->ops->vector_bytes == 32)                                                              \
            name##_avx2(tile);                                                                               \
        else                                                                                                 \
            body(tile);                                                                                      \
        return 0;                                                                                            \
    }
#else
#define GB_VECTORISED(name, body)                                                                            \
    static uint32_t name(const gb_tile *tile) {                                                              \
        body(tile);                                                                                          \
        return 0;                                                                                            \
    }
#endif

/* Before a loop whose turns do not depend on each other, and that has arrays of its own, which `omp simd`
 * would give a copy for each lane. */
#ifdef __clang__
#define GB_INDEPENDENT _Pragma("clang loop vectorize(assume_safety)")
#else
#define GB_INDEPENDENT _Pragma("GCC ivdep")
#endif

/* By one core, for gb_plan.least_cpu_ms. */
#define GB_MOST_ADDITIONS_PER_MS 2e7

/* For a gb_cpu_method that has no wishes of its own. */
int gb_usual_tile_width(const gb_stage *stage);
int gb_no_start_rows(const gb_stage *stage);
size_t gb_no_scratch(const gb_stage *stage, int width);

/* A block with a thread for each sample of a row, that goes down `height` rows. */
gb_block_shape gb_block_of_samples(const gb_plan *plan, int height);

/* Adds all three stages. The operation's output (x, y) reads from (x, y) to (x + 2 reach_x, y + 2 reach_y).
 * It sees working values, or with `stored` the input's own samples. Returns its stage, or NULL when out of
 * memory. */
gb_stage *gb_plan_windowed(gb_plan *plan, const gb_operation *operation, int reach_x, int reach_y,
                           bool stored);

/* NULL when out of memory. */
float *gb_allocate_table(gb_stage *stage, int size);

/* The samples of a row from the tile's first column on. */
static inline const void *gb_operation_source(const gb_tile *tile, int y) {
    return gb_window_row(&tile->source, y) +
           (ptrdiff_t)tile->columns.first * gb_pixel_bytes(&tile->stage->source);
}

static inline int gb_tile_samples(const gb_tile *tile) {
    return gb_span_size(tile->columns) * tile->stage->source.channels;
}

#endif
