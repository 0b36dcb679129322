/* A thread makes a few pixels of a column, of bytes or of working values. The windows overlap so much that
 * the first-level cache holds them. */
#include "filters/sample_column.h"
#include "lib/filters/bilateral.h"

constexpr int ROWS = GB_BILATERAL_ROWS, RUN = GB_BILATERAL_RUN;

typedef Vector<float, CHANNELS> Samples;
typedef float Sums[ROWS][CHANNELS + 1];

/* A byte, read as the bits of a float, is that byte times 2^-149. The multiply-add that takes the middle
 * pixel off it can bring that to 2^-22, so bytes need no conversion, and their sums are in that unit. */
template <class T>
struct Units {
    static constexpr float GAIN = sizeof(T) == 1 ? 1.7014118e38F : 1, PER_UNIT = sizeof(T) == 1 ? 4194304 : 1;
};

template <class T>
GB_INLINE Samples load_pixel(const byte *address, float gain = 1) {
    const auto stored = *reinterpret_cast<const Vector<T, CHANNELS> *>(address);
    Samples samples;
    UNROLL
    for (int c = 0; c < CHANNELS; c++)
        samples[c] = (sizeof(T) == 1 ? bit_cast<float>(unsigned(stored[c])) : float(stored[c])) * gain;
    return samples;
}

/* `corner` is that of the first pixel's window. */
template <class T>
GB_INLINE void add_run(Sums &sums, const Samples (&middles)[ROWS], const byte *corner, int stride,
                       const gb_bilateral_run &run, float falloff) {
    const byte *top = corner + wide_product(run.y, stride) + run.x * int(sizeof(T)) * CHANNELS;
    Samples pixels[ROWS + RUN - 1];
    UNROLL
    for (int i = 0; i < ROWS + RUN - 1; i++)
        pixels[i] = load_pixel<T>(top + wide_product(i, stride));
    UNROLL
    for (int tap = 0; tap < RUN; tap++) {
        if (run.exponents[tap] == GB_BILATERAL_NO_TAP)
            continue;
        UNROLL
        for (int i = 0; i < ROWS; i++) {
            float differences[CHANNELS];
            UNROLL
            for (int c = 0; c < CHANNELS; c++)
                differences[c] = __builtin_fmaf(pixels[i + tap][c], Units<T>::GAIN, -middles[i][c]);
            gb_bilateral_tap(sums[i], differences, CHANNELS, run.exponents[tap], falloff);
        }
        keep_branch();
    }
}

template <class T>
GB_INLINE void sum_rings(Sums &totals, const Samples (&middles)[ROWS], const byte *corner, int stride,
                         const gb_parameters &p) {
    const auto *entry = reinterpret_cast<const Vector<float, 4> *>(p.table);
    const float falloff = p.values[0] * Units<T>::PER_UNIT * Units<T>::PER_UNIT;
    bool settled[ROWS] = {}, all_settled = false;
    while (!all_settled && entry->item < p.table + p.table_size) {
        const auto ring = bit_cast<gb_bilateral_ring>(*entry++);
        Sums sums = {};
        NO_UNROLL
        for (int i = 0; i < ring.runs; i++)
            add_run<T>(sums, middles, corner, stride, bit_cast<gb_bilateral_run>(*entry++), falloff);
        all_settled = true;
        UNROLL
        for (int i = 0; i < ROWS; i++) {
            UNROLL
            for (int c = 0; c <= CHANNELS; c++)
                if (!settled[i])
                    totals[i][c] =
                        __builtin_fmaf(sums[i][c], c < CHANNELS ? Units<T>::PER_UNIT : 1, totals[i][c]);
            settled[i] |= gb_bilateral_is_settled(totals[i], CHANNELS, ring.beyond, p.values[1]);
            all_settled &= settled[i];
        }
    }
}

/* The plan lets the stage read ROWS - 1 rows more than its windows need. */
template <class T>
GB_INLINE void filter_column(const gb_operation_args &args, int x, gb_span rows) {
    const gb_parameters &p = args.parameters;
    const int stride = int(args.source.window.stride), pixel_bytes = sizeof(T) * CHANNELS;
    const byte *corner = gb_window_row(&args.source.window, rows.first) + x * pixel_bytes;
    Samples middles[ROWS];
    UNROLL
    for (int i = 0; i < ROWS; i++)
        middles[i] = load_pixel<T>(corner + wide_product(p.reach_y + i, stride) + p.reach_x * pixel_bytes,
                                   Units<T>::GAIN);
    Sums totals = {};
    sum_rings<T>(totals, middles, corner, stride, p);
    UNROLL
    for (int i = 0; i < ROWS; i++) {
        T *out = reinterpret_cast<T *>(gb_window_row(&args.target.window, rows.first + i)) + x * CHANNELS;
        UNROLL
        for (int c = 0; c < CHANNELS; c++) {
            const float mean = gb_bilateral_mean(middles[i][c] * Units<T>::PER_UNIT, totals[i][c],
                                                 totals[i][CHANNELS], sizeof(T) == 1);
            if (rows.first + i < rows.end)
                out[c] = sizeof(T) == 1 ? T(floor_bits(mean)) : T(mean);
        }
    }
}

KERNEL(gb_operation_args, GB_OPERATION_THREADS, 4) {
    const Tile tile = block_tile(args.tiling, args.target);
    const int x = tile.columns.first + lane_index();
    const gb_span rows = {tile.rows.first + warp_index() * ROWS, tile.rows.end};
    if (x >= tile.columns.end || rows.first >= rows.end)
        return;
    if (args.source.encoding.type == GB_U8)
        filter_column<byte>(args, x, rows);
    else
        filter_column<float>(args, x, rows);
}
