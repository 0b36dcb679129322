/* A thread makes a few rows at once, so that each tap is read once for them all. */
#include "filters/sample_column.h"

#include "lib/filters/motion.h"

constexpr int ROWS = 4;

KERNEL(gb_operation_args, GB_OPERATION_THREADS, 4) {
    const SampleColumn column(args);
    const gb_parameters &p = args.parameters;
    const auto *taps = reinterpret_cast<const gb_tap *>(p.table);
    NO_UNROLL
    for (int top = column.rows.first; top < column.rows.end; top += ROWS) {
        const byte *corners[ROWS];
        float sums[ROWS] = {};
        UNROLL
        for (int i = 0; i < ROWS; i++)
            corners[i] = reinterpret_cast<const byte *>(
                column.in<float>(args.source, gb_min(top + i, column.rows.end - 1)));
        NO_UNROLL
        for (int tap = 0; tap < gb_tap_count(&p); tap++) {
            const gb_int64 offset =
                int(taps[tap].y) * args.source.window.stride + int(taps[tap].x) * WorkingFormat::PIXEL_BYTES;
            UNROLL
            for (int i = 0; i < ROWS; i++)
                sums[i] = __builtin_fmaf(taps[tap].weight,
                                         *reinterpret_cast<const float *>(corners[i] + offset), sums[i]);
        }
        UNROLL
        for (int i = 0; i < ROWS; i++)
            if (top + i < column.rows.end)
                *column.in<float>(args.target, top + i) =
                    gb_snap(sums[i], column.in<float>(args.source, top + i + p.reach_y)[p.reach_x * CHANNELS],
                            GB_MEAN_SNAP);
    }
}
