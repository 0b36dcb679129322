/* A thread makes one sample in each row of its tile, along a slant that wraps around at the image's sides.
 * The plan lets it read the rows that a last, short tile lacks. */
#include "portable/filters/sample_column.h"

#include "lib/filters/motion.h"

enum {
    ROWS = GB_MOTION_ROWS,
    RUN = GB_MOTION_RUN
};

typedef struct ALIGNED(16) {
    gb_motion_run run;
} AlignedRun;

GB_INLINE float load(const GB_GLOBAL byte *address) {
    return *(const GB_GLOBAL float *)address;
}

/* `corner` is that of the first output's window, and `step` leads to the next one's. */
GB_INLINE void sum_together(float *sums, const gb_parameters *p, const GB_GLOBAL byte *corner, int stride,
                            int step) {
    NO_UNROLL
    for (int index = 0; index < gb_motion_run_count(p); index++) {
        const AlignedRun entry = ((const GB_GLOBAL AlignedRun *)p->table)[index];
        const gb_motion_run run = entry.run;
        const GB_GLOBAL byte *first = corner + wide_product(run.y, stride) + run.x * pixel_bytes(WORKING);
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
GB_INLINE void sum_apart(float *sums, const gb_parameters *p, const GB_GLOBAL byte *top, const int *samples,
                         int stride, int step) {
    const GB_GLOBAL gb_motion_run *runs = (const GB_GLOBAL gb_motion_run *)p->table;
    NO_UNROLL
    for (const GB_GLOBAL gb_motion_run *run = runs; run < runs + gb_motion_run_count(p); run++) {
        const GB_GLOBAL byte *first = top + wide_product(run->y, stride) + run->x * pixel_bytes(WORKING);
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

GB_INLINE void make_slant(const gb_stage_args *args, int sample, gb_span rows) {
    const gb_parameters *p = &args->parameters;
    const int slant = (int)p->values[0] * CHANNELS, length = args->target.width * CHANNELS,
              forwards = gb_modulo(slant, length);
    const int stride = (int)args->source.window.stride, step = stride + slant * 4;
    int samples[ROWS] = {sample};
    UNROLL
    for (int i = 1; i < ROWS; i++)
        samples[i] = samples[i - 1] + forwards - (samples[i - 1] + forwards < length ? 0 : length);
    const GB_GLOBAL byte *top = gb_window_row(&args->source.window, rows.first);
    float sums[ROWS] = {0};
    if (samples[ROWS - 1] == sample + (ROWS - 1) * slant)
        sum_together(sums, p, top + wide_product(sample, 4), stride, step);
    else
        sum_apart(sums, p, top, samples, stride, step);
    UNROLL
    for (int i = 0; i < ROWS; i++) {
        const float middle = load(top + wide_product(p->reach_y + i, stride) +
                                  wide_product(samples[i] + p->reach_x * CHANNELS, 4));
        if (rows.first + i < rows.end)
            *float_at(&args->target, samples[i], rows.first + i) = gb_snap(sums[i], middle, GB_MEAN_SNAP);
    }
}

STAGE_KERNEL(GB_OPERATION_THREADS, 6) {
    EACH_SAMPLE(make_slant(args, sample, tile.rows));
}
