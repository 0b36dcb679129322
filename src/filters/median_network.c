/* The columns of the window are sorted once for all the outputs that share them. */
#include "filters/median_methods.h"

static int pitch_of(const gb_stage *stage, int width) {
    return (int)gb_align((size_t)(width + GB_NETWORK_SIDE) * (size_t)stage->source.channels) + GB_ALIGNMENT;
}

static size_t scratch_bytes(const gb_stage *stage, int width) {
    return (size_t)GB_NETWORK_SIDE * (size_t)pitch_of(stage, width);
}

GB_INLINE void sort_columns(uint8_t *restrict sorted, ptrdiff_t pitch, const uint8_t *restrict in,
                            ptrdiff_t stride, int count, int side) {
    GB_INDEPENDENT
    for (int i = 0; i < count; i++) {
        uint8_t column[GB_NETWORK_SIDE];
        GB_UNROLL
        for (int k = 0; k < side; k++)
            column[k] = in[k * stride + i];
        gb_sort_few(column, side);
        GB_UNROLL
        for (int k = 0; k < side; k++)
            sorted[k * pitch + i] = column[k];
    }
}

GB_INLINE void select_medians(uint8_t *restrict out, const uint8_t *restrict sorted, ptrdiff_t pitch,
                              ptrdiff_t channels, int count, int side) {
    GB_INDEPENDENT
    for (int i = 0; i < count; i++) {
        uint8_t ranks[GB_NETWORK_SIDE][GB_NETWORK_SIDE];
        GB_UNROLL
        for (int k = 0; k < side * side; k++)
            ranks[k / side][k % side] = sorted[k / side * pitch + k % side * channels + i];
        out[i] = gb_median_of_square(ranks, side);
    }
}

GB_INLINE void make_tile_of(const gb_tile *tile, int side) {
    const int channels = tile->stage->source.channels, count = gb_tile_samples(tile);
    const int pitch = pitch_of(tile->stage, gb_span_size(tile->columns));
    uint8_t *sorted = gb_tile_arena(tile).base;
    for (int y = tile->rows.first; y < tile->rows.end; y++) {
        sort_columns(sorted, pitch, gb_operation_source(tile, y), tile->source.stride,
                     count + (side - 1) * channels, side);
        select_medians(gb_tile_target(tile, y), sorted, pitch, channels, count, side);
    }
}

GB_INLINE void make_tile(const gb_tile *tile) {
    if (tile->stage->parameters.reach_x == 1)
        make_tile_of(tile, 3);
    else
        make_tile_of(tile, 5);
}

GB_VECTORISED(run, make_tile)

static int tile_width(const gb_stage *stage) {
    return 4 * gb_usual_tile_width(stage);
}

const gb_cpu_method gb_median_by_network = {tile_width, gb_no_start_rows, scratch_bytes, run};
