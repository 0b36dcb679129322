/* A float stage that filters nothing: from one encoding to another, with the border that an operation reads.
 */
#include "portable/pixels.h"

enum {
    ROWS = GB_CONVERT_ROWS
};

GB_INLINE void store_column(int format, const gb_surface *target, int x, gb_span rows, const Pixel *pixels) {
    UNROLL
    for (int i = 0; i < ROWS; i++)
        if (rows.first + i < rows.end)
            store_at(format, target, x, rows.first + i, pixels[i]);
}

GB_INLINE void make_column(const gb_stage_args *args, int x, gb_span rows) {
    const Column column = {&args->source,
                           gb_edge_source(x + args->x.origin, args->x.source_size, args->x.edge),
                           args->y.source_size, args->y.edge};
    Pixel pixels[ROWS] = {{{0}}};
    if (column.x != GB_OUTSIDE)
        WITH_INPUT_FORMAT(args->source.encoding,
                          load_column(format, pixels, ROWS, column, rows.first + args->y.origin, 1));
    WITH_OUTPUT_FORMAT(args->target.encoding, store_column(format, &args->target, x, rows, pixels));
}

STAGE_KERNEL(GB_OPERATION_THREADS, 6) {
    EACH_COLUMN(make_column);
}
