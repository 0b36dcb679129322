/* For src/lib/filters/matrix.c. A thread makes one pixel of a few rows, and each piece of a column that it
 * loads serves GB_MATRIX_TAPS weights. */
#include "portable/pixels.h"

enum {
    ROWS = GB_MATRIX_ROWS,
    LOADED = ROWS + GB_MATRIX_TAPS - 1
};

GB_INLINE void add_column(int format, Pixel *sums, Column column, int top, const GB_GLOBAL float *weights) {
    Pixel pixels[LOADED];
    load_column(format, pixels, LOADED, column, top, 1);
    UNROLL
    for (int tap = 0; tap < GB_MATRIX_TAPS; tap++) {
        const float weight = weights[tap];
        if (weight == 0)
            continue;
        UNROLL
        for (int i = 0; i < ROWS; i++)
            add_weighted(&sums[i], weight, pixels[i + tap]);
    }
}

GB_INLINE void correlate(int format, Pixel *sums, const gb_stage_args *args, int x, int y) {
    const GB_GLOBAL float *weights = args->parameters.table;
    Column column = {&args->source, x, args->y.source_size, args->y.edge};
    NO_UNROLL
    for (int across = 0; across < args->x.taps; across++) {
        column.x = gb_edge_source(x + args->x.origin + across, args->x.source_size, args->x.edge);
        NO_UNROLL
        for (int down = 0; down < args->y.taps; down += GB_MATRIX_TAPS, weights += GB_MATRIX_TAPS)
            if (column.x != GB_OUTSIDE)
                add_column(format, sums, column, y + args->y.origin + down, weights);
    }
    if (args->x.snap == 0 && !args->parameters.options[0])
        return;
    Pixel middles[ROWS];
    column.x = x;
    load_column(format, middles, ROWS, column, y, 1);
    UNROLL
    for (int i = 0; i < ROWS; i++) {
        snap_pixel(&sums[i], middles[i], args->x.snap);
        if (args->parameters.options[0])
            sums[i].at[CHANNELS - 1] = middles[i].at[CHANNELS - 1];
    }
}

GB_INLINE void make_column(const gb_stage_args *args, int x, gb_span rows) {
    Pixel sums[ROWS] = {{{0}}};
    WITH_INPUT_FORMAT(args->source.encoding, correlate(format, sums, args, x, rows.first));
    WITH_OUTPUT_FORMAT(args->target.encoding, store_rows(format, &args->target, x, rows, sums, ROWS));
}

STAGE_KERNEL(GB_OPERATION_THREADS, 6) {
    EACH_COLUMN(make_column);
}
