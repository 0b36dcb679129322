/* Copies an image, with the border that an operation reads. Each thread has all its loads under way before it
 * stores. */
#include "filters/sample_column.h"

constexpr int ROWS = GB_EXTEND_ROWS;

template <class T>
GB_INLINE void copy_column(const gb_banded_args &args, const SampleColumn &column) {
    const int x = gb_edge_source(column.sample / CHANNELS + args.x.origin, args.x.source_size, args.x.edge);
    const int sample = x * CHANNELS + column.sample % CHANNELS, top = column.rows.first + args.y.origin;
    const auto source_at = [&](int y) {
        return reinterpret_cast<const T *>(gb_window_row(&args.source.window, y)) + sample;
    };
    if (x != GB_OUTSIDE && top >= 0 && top + ROWS <= args.y.source_size &&
        gb_span_size(column.rows) == ROWS) {
        T samples[ROWS];
        const byte *from = reinterpret_cast<const byte *>(source_at(top));
        byte *to = reinterpret_cast<byte *>(column.in<T>(args.target, column.rows.first));
        UNROLL
        for (int i = 0; i < ROWS; i++, from += args.source.window.stride)
            samples[i] = *reinterpret_cast<const T *>(from);
        UNROLL
        for (int i = 0; i < ROWS; i++, to += args.target.window.stride)
            *reinterpret_cast<T *>(to) = samples[i];
        return;
    }
    NO_UNROLL
    for (int row = column.rows.first; row < column.rows.end; row++) {
        const int y = gb_edge_source(row + args.y.origin, args.y.source_size, args.y.edge);
        *column.in<T>(args.target, row) = x == GB_OUTSIDE || y == GB_OUTSIDE ? 0 : *source_at(y);
    }
}

KERNEL(gb_banded_args, GB_OPERATION_THREADS, 8) {
    const SampleColumn column(args);
    if (gb_span_size(column.rows) > 0)
        with_sample_type(args.source, [&](auto sample) { copy_column<decltype(sample)>(args, column); });
}
