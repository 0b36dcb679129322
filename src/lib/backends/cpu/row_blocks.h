/* Sums of plain integer rows in blocks. When many tiles each start a tall window, reading those windows would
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
    gb_window sums; /* row b holds the 32-bit sums of the source rows from b * GB_BLOCK_ROWS; may have none */
    uint32_t *common; /* for each of those, the AND of the source's words */
} gb_row_blocks;

/* Room for the blocks that would pay when `rows` of a stage are made by `tiles_down` rows of tiles. */
gb_row_blocks gb_row_blocks_lay_out(gb_arena *arena, const gb_stage *stage, gb_span rows, int tiles_down);

void gb_row_blocks_fill(const gb_row_blocks *blocks, const gb_stage *stage, const gb_window *source,
                        const gb_cpu_ops *ops, gb_pool *pool);

#endif
