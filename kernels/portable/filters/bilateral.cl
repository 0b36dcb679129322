/* A thread makes a few pixels of a column, of bytes or of working values. The windows overlap so much that
 * the first-level cache holds them. */
#include "portable/pixels.h"

#include "lib/filters/bilateral.h"

enum {
    ROWS = GB_BILATERAL_ROWS,
    RUN = GB_BILATERAL_RUN
};

typedef float Sums[CHANNELS + 1];

typedef union ALIGNED(16) {
    gb_bilateral_ring ring;
    gb_bilateral_run run;
} Entry;

typedef struct ALIGNED(CHANNELS == 3 ? 1 : CHANNELS) {
    byte at[CHANNELS];
} Bytes;

/* The multiply-add that takes the middle pixel off a byte in units of 2^-149 can bring it to 2^-22. Sums are
 * then in that unit. */
GB_INLINE float gain_for(int type) {
    return FAST_SUBNORMALS && type == GB_U8 ? 1.7014118e38F : 1;
}

GB_INLINE float per_unit(int type) {
    return FAST_SUBNORMALS && type == GB_U8 ? 4194304 : 1;
}

GB_INLINE Pixel load_in_units(int type, const GB_GLOBAL byte *address, float gain) {
    const Bytes bytes = *(const GB_GLOBAL Bytes *)address;
    const StoredPixel floats = type == GB_U8 ? stored_zero() : fetch_pixel(WORKING, address, 1);
    Pixel pixel = zero_pixel();
    UNROLL
    for (int c = 0; c < CHANNELS; c++)
        pixel.at[c] = (type == GB_U8 ? integer_in_units(bytes.at[c]) : gb_float_of_bits(floats.at[c])) * gain;
    return pixel;
}

/* `corner` is that of the first pixel's window. */
GB_INLINE void add_run(int type, Sums *sums, const Pixel *middles, const GB_GLOBAL byte *corner, int stride,
                       gb_bilateral_run run, float falloff) {
    const GB_GLOBAL byte *top = corner + wide_product(run.y, stride) + run.x * pixel_bytes(type);
    Pixel pixels[ROWS + RUN - 1];
    UNROLL
    for (int i = 0; i < ROWS + RUN - 1; i++)
        pixels[i] = load_in_units(type, top + wide_product(i, stride), 1);
    UNROLL
    for (int tap = 0; tap < RUN; tap++) {
        if (run.exponents[tap] == GB_BILATERAL_NO_TAP)
            continue;
        UNROLL
        for (int i = 0; i < ROWS; i++) {
            float differences[CHANNELS];
            UNROLL
            for (int c = 0; c < CHANNELS; c++)
                differences[c] = __builtin_fmaf(pixels[i + tap].at[c], gain_for(type), -middles[i].at[c]);
            gb_bilateral_tap(sums[i], differences, CHANNELS, run.exponents[tap], falloff);
        }
        keep_branch();
    }
}

GB_INLINE void sum_rings(int type, Sums *totals, const Pixel *middles, const GB_GLOBAL byte *corner,
                         int stride, const gb_parameters *p) {
    const GB_GLOBAL Entry *next = (const GB_GLOBAL Entry *)p->table,
                          *end = (const GB_GLOBAL Entry *)(p->table + p->table_size);
    const float falloff = p->values[0] * per_unit(type) * per_unit(type);
    int is_settled[ROWS] = {0}, are_all_settled = 0;
    while (!are_all_settled && next < end) {
        const Entry head = *next++;
        Sums sums[ROWS] = {{0}};
        NO_UNROLL
        for (int i = 0; i < head.ring.runs; i++) {
            const Entry entry = *next++;
            add_run(type, sums, middles, corner, stride, entry.run, falloff);
        }
        are_all_settled = 1;
        UNROLL
        for (int i = 0; i < ROWS; i++) {
            UNROLL
            for (int c = 0; c <= CHANNELS; c++)
                if (!is_settled[i])
                    totals[i][c] =
                        __builtin_fmaf(sums[i][c], c < CHANNELS ? per_unit(type) : 1, totals[i][c]);
            is_settled[i] |= gb_bilateral_is_settled(totals[i], CHANNELS, head.ring.beyond, p->values[1]);
            are_all_settled &= is_settled[i];
        }
    }
}

/* The plan lets the stage read ROWS - 1 rows more than its windows need. */
GB_INLINE void filter_column(int type, const gb_stage_args *args, int x, gb_span rows) {
    const gb_parameters *p = &args->parameters;
    const int stride = (int)args->source.window.stride;
    const GB_GLOBAL byte *corner = pixel_address(type, &args->source, x, rows.first);
    Pixel middles[ROWS];
    UNROLL
    for (int i = 0; i < ROWS; i++)
        middles[i] = load_in_units(
            type, corner + wide_product(p->reach_y + i, stride) + p->reach_x * pixel_bytes(type),
            gain_for(type));
    Sums totals[ROWS] = {{0}};
    sum_rings(type, totals, middles, corner, stride, p);
    UNROLL
    for (int i = 0; i < ROWS; i++) {
        Pixel mean = zero_pixel();
        UNROLL
        for (int c = 0; c < CHANNELS; c++)
            mean.at[c] = gb_bilateral_mean(middles[i].at[c] * per_unit(type), totals[i][c],
                                           totals[i][CHANNELS], type == GB_U8);
        if (rows.first + i < rows.end)
            store_encoded(type, pixel_address(type, &args->target, x, rows.first + i), mean, 0);
    }
}

STAGE_KERNEL(GB_OPERATION_THREADS, 4) {
    const Tile tile = block_tile(&args->tiling, &args->target);
    EACH_THREAD (thread) {
        const int x = tile.columns.first + thread % GB_BILATERAL_WIDTH;
        const gb_span rows = {tile.rows.first + thread / GB_BILATERAL_WIDTH * ROWS, tile.rows.end};
        if (x >= tile.columns.end || rows.first >= rows.end)
            continue;
        if (args->source.encoding.type == GB_U8)
            filter_column(GB_U8, args, x, rows);
        else
            filter_column(GB_F32, args, x, rows);
    }
}
