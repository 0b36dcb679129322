/* gb_lens_spans of src/lib/filters/lens/lens.h. A thread makes a few rows at once, so that each source row is
 * fetched into the cache once for them all. The plan lets it read the rows that a last, short tile lacks. */
#include "filters/sample_column.h"

constexpr int ROWS = GB_LENS_ROWS;

KERNEL(gb_operation_args, GB_OPERATION_THREADS, 4) {
    const SampleColumn column(args);
    const gb_parameters &p = args.parameters;
    if (gb_span_size(column.rows) == 0)
        return;
    const int stride = int(args.source.window.stride);
    gb_uint64 totals[ROWS] = {};
    NO_UNROLL
    for (int dy = -p.reach_y; dy <= p.reach_y; dy++) {
        const int half = int(p.table[dy < 0 ? -dy : dy]);
        const unsigned *middle =
            column.in<unsigned>(args.source, column.rows.first + p.reach_y + dy) + p.reach_x * CHANNELS;
        const auto at = [&](int x, int i) {
            return *reinterpret_cast<const unsigned *>(reinterpret_cast<const byte *>(middle + x * CHANNELS) +
                                                       wide_product(i, stride));
        };
        UNROLL
        for (int i = 0; i < ROWS; i++)
            totals[i] += at(half + 1, i) - at(-half, i);
    }
    UNROLL
    for (int i = 0; i < ROWS; i++)
        if (column.rows.first + i < column.rows.end)
            *column.in<float>(args.target, column.rows.first + i) = float(totals[i]) * p.values[0];
}
