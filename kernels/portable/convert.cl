/* A float stage that filters nothing: from one encoding to another, with the border that an operation reads.
 */
#include "portable/pixels.h"

enum {
    ROWS = GB_CONVERT_ROWS
};

GB_INLINE void make_column(const gb_stage_args *args, int x, gb_span rows) {
    const Column column = {&args->source,
                           gb_edge_source(x + args->x.origin, args->x.source_size, args->x.edge),
                           args->y.source_size, args->y.edge};
    Pixel pixels[ROWS] = {{{0}}};
    if (column.x != GB_OUTSIDE)
        WITH_INPUT_FORMAT(args->source.encoding,
                          load_column(format, pixels, ROWS, column, rows.first + args->y.origin, 1));
    WITH_OUTPUT_FORMAT(args->target.encoding, store_rows(format, &args->target, x, rows, pixels, ROWS));
}

STAGE_KERNEL(GB_OPERATION_THREADS, 6) {
    EACH_COLUMN(make_column);
}
