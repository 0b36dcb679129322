/* Sums of a box's plain rows in blocks. When many tiles each start a tall window, reading those windows would
 * take longer than sliding them, so the rows are summed once and shared. */
#ifndef GB_LIB_BACKENDS_CPU_ROW_BLOCKS_H
#define GB_LIB_BACKENDS_CPU_ROW_BLOCKS_H

#include "base/buffer.h"
#include "lib/backends/cpu/ops.h"
#include "lib/plan/window.h"
#include "os/pool.h"

enum {
    GB_BLOCK_ROWS = 32
};

typedef struct gb_row_blocks {
    /* Row b holds the sums of the source rows from b * GB_BLOCK_ROWS, as the stage's method keeps them: in 32
     * bits, or in double. May have no rows. */
    gb_window sums;
    uint32_t
        *common; /* for each of those: the AND of the source's words; in double, whether all were finite */
} gb_row_blocks;

/* Room for the blocks that would pay when `rows` of a stage are made by `tiles_down` rows of tiles. */
gb_row_blocks gb_row_blocks_lay_out(gb_arena *arena, const gb_stage *stage, gb_span rows, int tiles_down);

/* The blocks that lie wholly within a run of extended rows. */
static inline gb_span gb_row_blocks_within(const gb_row_blocks *blocks, gb_run run) {
    const gb_span within = {gb_max(gb_ceil_div(run.span.first, GB_BLOCK_ROWS), blocks->sums.rows.first),
                            gb_min(run.span.end / GB_BLOCK_ROWS, blocks->sums.rows.end)};
    return run.times == 1 && within.first < within.end ? within : (gb_span){0, 0};
}

void gb_row_blocks_fill(const gb_row_blocks *blocks, const gb_stage *stage, const gb_window *source,
                        const gb_cpu_ops *ops, gb_pool *pool);

#endif
