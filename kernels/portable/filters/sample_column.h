/* For the filters whose threads each make a column of samples, in a block from gb_block_of_samples. */
#ifndef GB_KERNELS_PORTABLE_FILTERS_SAMPLE_COLUMN_H
#define GB_KERNELS_PORTABLE_FILTERS_SAMPLE_COLUMN_H

#include "portable/pixels.h"

/* Runs a statement for each of the tile's columns of samples, in which there are `sample` and `tile`. */
#define EACH_SAMPLE(statement)                                                                               \
    const Tile tile = block_tile(&args->tiling, &args->target);                                              \
    EACH_THREAD (thread) {                                                                                   \
        const int sample = tile.columns.first * CHANNELS + thread;                                           \
        if (sample < tile.columns.end * CHANNELS)                                                            \
            (statement);                                                                                     \
    }

GB_INLINE GB_GLOBAL byte *sample_at(int type, const gb_surface *surface, int sample, int y) {
    return gb_window_row(&surface->window, y) + ((gb_int64)sample << type);
}

GB_INLINE GB_GLOBAL float *float_at(const gb_surface *surface, int sample, int y) {
    return (GB_GLOBAL float *)sample_at(GB_F32, surface, sample, y);
}

#endif
