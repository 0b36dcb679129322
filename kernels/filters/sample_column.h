/* What the filters' kernels share. Each is built for each CHANNELS. */
#ifndef GB_KERNELS_FILTERS_SAMPLE_COLUMN_H
#define GB_KERNELS_FILTERS_SAMPLE_COLUMN_H

#include "pixels.h"

/* The column of samples that this thread makes, in a block from gb_block_of_samples. */
struct SampleColumn {
    gb_span rows; /* none if the thread is beyond the tile */
    int sample;   /* within a row */

    template <class Args>
    GB_MEMBER explicit SampleColumn(const Args &args) {
        const Tile tile = block_tile(args.tiling, args.target);
        sample = tile.columns.first * CHANNELS + thread_index();
        rows = sample < tile.columns.end * CHANNELS ? tile.rows : gb_span{0, 0};
    }

    template <class T>
    GB_MEMBER T *in(const gb_surface &surface, int y) const {
        return reinterpret_cast<T *>(gb_window_row(&surface.window, y)) + sample;
    }
};

/* Calls action(an unsigned integer as wide as the surface's samples). */
template <class Action>
GB_INLINE void with_sample_type(const gb_surface &surface, Action action) {
    if (surface.encoding.type == GB_U8)
        action(Sample<GB_U8>::Type{});
    else if (surface.encoding.type == GB_U16)
        action(Sample<GB_U16>::Type{});
    else
        action(Sample<GB_F32>::Type{});
}

#endif
