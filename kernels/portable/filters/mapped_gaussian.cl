/* The last stage of lib/filters/gaussian/mapped.h. A thread makes one pixel of a few rows, from the levels
 * that those need. Each row that it filters across is added to all of them that it counts for. */
#include "portable/pixels.h"

#include "lib/filters/gaussian/mapped.h"

enum {
    ROWS = GB_MAPPED_ROWS
};

typedef struct {
    int bits, taps, column, border;
    const GB_GLOBAL float *weights;
} Level;

GB_INLINE Level level_numbered(const gb_parameters *p, int number) {
    const gb_level_entry entry = ((const GB_GLOBAL gb_level_entry *)p->table)[p->options[0] + number];
    const Level level = {(int)entry.cell_bits, (int)entry.taps, (int)entry.column, p->options[1],
                         p->table + (int)entry.weights};
    return level;
}

GB_INLINE int first_tap(Level level, int position) {
    return gb_first_tap(position, level.bits, level.taps, level.border);
}

GB_INLINE int weights_at(Level level, int position) {
    return (position & ((1 << level.bits) - 1)) * level.taps;
}

GB_INLINE Pixel filter_image_row(int format, const gb_stage_args *args, Level level, int x, int position) {
    const int y = gb_edge_source(position, args->y.source_size, args->y.edge);
    Pixel sum = zero_pixel();
    if (y != GB_OUTSIDE && x >= level.taps / 2 && x + level.taps / 2 < args->x.source_size) {
        const GB_GLOBAL byte *address = pixel_address(format, &args->source, x - level.taps / 2, y);
        const int is_aligned = args->source.alignment >= pixel_bytes(format);
        NO_UNROLL
        for (int tap = 0; tap < level.taps; tap++, address += pixel_bytes(format))
            add_weighted(&sum, level.weights[tap],
                         decode_pixel(format, fetch_pixel(format, address, is_aligned), &args->source));
        return sum;
    }
    NO_UNROLL
    for (int tap = 0; y != GB_OUTSIDE && tap < level.taps; tap++) {
        const int column = gb_edge_source(x - level.taps / 2 + tap, args->x.source_size, args->x.edge);
        if (column != GB_OUTSIDE)
            add_weighted(&sum, level.weights[tap], load_pixel(format, &args->source, column, y));
    }
    return sum;
}

GB_INLINE Pixel filter_grid_row(const gb_surface *atlas, Level level, const float *weights, int first,
                                int cell_row) {
    const GB_GLOBAL byte *row = gb_window_row(&atlas->window, cell_row << (level.bits - GB_FINEST_CELL_BITS));
    Pixel sum = zero_pixel();
    UNROLL
    for (int tap = 0; tap < 8; tap++)
        if (tap < 6 || level.taps == 8)
            add_weighted(&sum, weights[tap], load_working(atlas, row, first + tap));
    return sum;
}

/* Where all rows lie in one cell, every row of the grid counts for each. */
GB_INLINE void add_rows_of_cell(Pixel *blurred, const gb_stage_args *args, Level level, const float *across,
                                int first, int y) {
    NO_UNROLL
    for (int tap = 0; tap < level.taps; tap++) {
        const Pixel sum =
            filter_grid_row(&args->sides[GB_ATLAS_SIDE], level, across, first, first_tap(level, y) + tap);
        UNROLL
        for (int i = 0; i < ROWS; i++)
            add_weighted(&blurred[i], level.weights[weights_at(level, y + i) + tap], sum);
    }
}

GB_INLINE void add_row(Pixel *blurred, Level level, Pixel sum, int row, int y) {
    UNROLL
    for (int i = 0; i < ROWS; i++) {
        const int tap = row - first_tap(level, y + i);
        if ((unsigned)tap < (unsigned)level.taps)
            add_weighted(&blurred[i], level.weights[weights_at(level, y + i) + tap], sum);
    }
}

GB_INLINE void make_image_level(Pixel *blurred, const gb_stage_args *args, Level level, int x, gb_span rows) {
    NO_UNROLL
    for (int row = rows.first - level.taps / 2; row < rows.end + level.taps / 2; row++) {
        Pixel sum;
        WITH_INPUT_FORMAT(args->source.encoding, sum = filter_image_row(format, args, level, x, row));
        UNROLL
        for (int i = 0; i < ROWS; i++) {
            const int tap = row - (rows.first + i - level.taps / 2);
            if ((unsigned)tap < (unsigned)level.taps)
                add_weighted(&blurred[i], level.weights[tap], sum);
        }
    }
}

GB_INLINE void make_grid_level(Pixel *blurred, const gb_stage_args *args, Level level, int x, gb_span rows) {
    const int first = level.column + first_tap(level, x), top = first_tap(level, rows.first),
              bottom = first_tap(level, rows.end - 1);
    float across[8];
    UNROLL
    for (int tap = 0; tap < 8; tap++)
        across[tap] = level.weights[weights_at(level, x) + gb_min(tap, level.taps - 1)];
    if (top == bottom) {
        add_rows_of_cell(blurred, args, level, across, first, rows.first);
        return;
    }
    NO_UNROLL
    for (int row = top; row < bottom + level.taps; row++)
        add_row(blurred, level, filter_grid_row(&args->sides[GB_ATLAS_SIDE], level, across, first, row), row,
                rows.first);
}

/* Returns the levels that they need. */
GB_INLINE gb_span find_mixes(int *indices, const gb_stage_args *args, int x, gb_span rows) {
    const gb_surface *map = &args->sides[GB_MAP_SIDE];
    const GB_GLOBAL gb_level_mix *mixes = (const GB_GLOBAL gb_level_mix *)args->parameters.table;
    const gb_between column = gb_place_in_map(x, args->map_pace_x, map->width);
    int least = 1 << 30, most = 0;
    UNROLL
    for (int i = 0; i < ROWS; i++) {
        const gb_between row =
            gb_place_in_map(gb_min(rows.first + i, rows.end - 1), args->map_pace_y, map->window.rows.end);
        indices[i] = gb_mix_index(gb_read_map(&map->window, map->encoding.type, column, row),
                                  map->encoding.inverse_full, args->parameters.values[0]);
        least = gb_min(least, indices[i]);
        most = gb_max(most, indices[i]);
    }
    const gb_span levels = {(int)mixes[least].first,
                            most == 0 ? 1 : (int)mixes[most].first + GB_MIXED_LEVELS};
    return levels;
}

GB_INLINE void make_rows(const gb_stage_args *args, int x, gb_span rows) {
    int indices[ROWS];
    const gb_span levels = find_mixes(indices, args, x, rows);
    Pixel sums[ROWS] = {{{0}}};
    NO_UNROLL
    for (int number = levels.first; number < levels.end; number++) {
        Pixel blurred[ROWS] = {{{0}}};
        const Level level = level_numbered(&args->parameters, number);
        if (level.bits > 0)
            make_grid_level(blurred, args, level, x, rows);
        else
            make_image_level(blurred, args, level, x, rows);
        UNROLL
        for (int i = 0; i < ROWS; i++) {
            const float weight = gb_weight_of_level(
                ((const GB_GLOBAL gb_level_mix *)args->parameters.table)[indices[i]], number);
            if (weight != 0)
                add_weighted(&sums[i], weight, blurred[i]);
        }
    }
    WITH_OUTPUT_FORMAT(args->target.encoding, store_rows(format, &args->target, x, rows, sums, ROWS));
}

STAGE_KERNEL(GB_OPERATION_THREADS, 4) {
    EACH_COLUMN(make_rows);
}
