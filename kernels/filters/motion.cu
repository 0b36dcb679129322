/* A thread makes one sample in each row of its tile, along a slant that wraps around at the image's sides.
 * The plan lets it read the rows that a last, short tile lacks. */
#include "filters/sample_column.h"
#include "lib/filters/motion.h"

constexpr int ROWS = GB_MOTION_ROWS, RUN = GB_MOTION_RUN;

GB_INLINE float load(const byte *address) {
    return *reinterpret_cast<const float *>(address);
}

GB_INLINE gb_motion_run run_at(const gb_parameters &p, int index) {
    return bit_cast<gb_motion_run>(reinterpret_cast<const Vector<float, RUN + 2> *>(p.table)[index]);
}

/* `corner` is that of the first output's window, and `step` leads to the next one's. */
GB_INLINE void sum_together(float (&sums)[ROWS], const gb_parameters &p, const byte *corner, int stride,
                            int step) {
    NO_UNROLL
    for (int index = 0; index < gb_motion_run_count(&p); index++) {
        const gb_motion_run run = run_at(p, index);
        const byte *first = corner + wide_product(run.y, stride) + run.x * WorkingFormat::PIXEL_BYTES;
        float values[ROWS + RUN - 1];
        UNROLL
        for (int i = 0; i < ROWS + RUN - 1; i++)
            values[i] = i < ROWS || i < ROWS - 1 + run.taps ? load(first + wide_product(i, step)) : 0;
        UNROLL
        for (int tap = 0; tap < RUN; tap++) {
            if (tap >= run.taps)
                continue;
            UNROLL
            for (int i = 0; i < ROWS; i++)
                sums[i] = __builtin_fmaf(run.weights[tap], values[tap + i], sums[i]);
            keep_branch();
        }
    }
}

/* For outputs that wrap around. */
GB_INLINE void sum_apart(float (&sums)[ROWS], const gb_parameters &p, const byte *top,
                         const int (&samples)[ROWS], int stride, int step) {
    const auto *runs = reinterpret_cast<const gb_motion_run *>(p.table);
    NO_UNROLL
    for (const gb_motion_run *run = runs; run < runs + gb_motion_run_count(&p); run++) {
        const byte *first = top + wide_product(run->y, stride) + run->x * WorkingFormat::PIXEL_BYTES;
        NO_UNROLL
        for (int tap = 0; tap < run->taps; tap++, first += step) {
            UNROLL
            for (int i = 0; i < ROWS; i++)
                sums[i] = __builtin_fmaf(run->weights[tap],
                                         load(first + wide_product(i, stride) + wide_product(samples[i], 4)),
                                         sums[i]);
        }
    }
}

KERNEL(gb_operation_args, GB_OPERATION_THREADS, 6) {
    const SampleColumn column(args);
    const gb_parameters &p = args.parameters;
    if (gb_span_size(column.rows) == 0)
        return;
    const int slant = int(p.values[0]) * CHANNELS, length = args.target.width * CHANNELS,
              forwards = gb_modulo(slant, length);
    const int stride = int(args.source.window.stride), step = stride + slant * 4;
    int samples[ROWS] = {column.sample};
    UNROLL
    for (int i = 1; i < ROWS; i++)
        samples[i] = samples[i - 1] + forwards - (samples[i - 1] + forwards < length ? 0 : length);
    const byte *top = gb_window_row(&args.source.window, column.rows.first);
    float sums[ROWS] = {};
    if (samples[ROWS - 1] == column.sample + (ROWS - 1) * slant)
        sum_together(sums, p, top + wide_product(column.sample, 4), stride, step);
    else
        sum_apart(sums, p, top, samples, stride, step);
    UNROLL
    for (int i = 0; i < ROWS; i++) {
        const float middle = load(top + wide_product(p.reach_y + i, stride) +
                                  wide_product(samples[i] + p.reach_x * CHANNELS, 4));
        if (column.rows.first + i < column.rows.end)
            reinterpret_cast<float *>(gb_window_row(&args.target.window, column.rows.first + i))[samples[i]] =
                gb_snap(sums[i], middle, GB_MEAN_SNAP);
    }
}
