/* Copies the atlas of lib/filters/gaussian/mapped.h, and adds a grid with cells twice as large as its last.
 */
#include "portable/filters/sample_column.h"

#include "lib/filters/gaussian/mapped.h"

GB_INLINE float halve_down(const gb_stage_args *args, int cell, int c, int y) {
    const int first = args->parameters.options[0], spacing = args->parameters.reach_y;
    const int sample = gb_clamp(first + cell, first, args->source.width - 1) * CHANNELS + c;
    float cells[4];
    UNROLL
    for (int i = 0; i < 4; i++)
        cells[i] = *float_at(&args->source, sample,
                             gb_clamp(y + (i - 1) * spacing, 0, args->source_height - spacing));
    return gb_halve(cells[0], cells[1], cells[2], cells[3]);
}

/* All loads are under way before the first store. */
GB_INLINE void copy_column(const gb_stage_args *args, int sample, gb_span rows) {
    float cells[GB_POINT_ROWS];
    UNROLL
    for (int i = 0; i < GB_POINT_ROWS; i++)
        cells[i] = *float_at(&args->source, sample, gb_min(rows.first + i, rows.end - 1));
    UNROLL
    for (int i = 0; i < GB_POINT_ROWS; i++)
        *float_at(&args->target, sample, gb_min(rows.first + i, rows.end - 1)) = cells[i];
}

GB_INLINE void make_column(const gb_stage_args *args, int sample, gb_span rows) {
    const int cell = 2 * (sample / CHANNELS - args->source.width), c = sample % CHANNELS;
    if (cell < 0) {
        copy_column(args, sample, rows);
        return;
    }
    NO_UNROLL
    for (int y = rows.first; y < rows.end; y++) {
        if (y % (2 * args->parameters.reach_y) == 0)
            *float_at(&args->target, sample, y) =
                gb_halve(halve_down(args, cell - 1, c, y), halve_down(args, cell, c, y),
                         halve_down(args, cell + 1, c, y), halve_down(args, cell + 2, c, y));
    }
}

STAGE_KERNEL(GB_OPERATION_THREADS, 8) {
    EACH_SAMPLE(make_column(args, sample, tile.rows));
}
