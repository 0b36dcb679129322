/* A thread walks down a column, two outputs at a time, with its window's sorted lines in registers. */
#include "portable/filters/sample_column.h"

#define GB_LEVEL unsigned
#include "lib/filters/median/median_network.h"

/* A line of the window, or two that are merged. */
typedef struct {
    gb_level at[2 * GB_NETWORK_SIDE];
} Levels;

typedef struct {
    const gb_stage_args *args;
    int type, side, sample;
    gb_span rows;
} Walk;

GB_INLINE void join(gb_level *both, Levels first, Levels second, int count) {
    UNROLL
    for (int i = 0; i < count; i++) {
        both[i] = first.at[i];
        both[count + i] = second.at[i];
    }
}

GB_INLINE Levels sorted_line(Walk walk, int y) {
    const gb_surface *source = &walk.args->source;
    const GB_GLOBAL byte *row =
        sample_at(walk.type, source, walk.sample, gb_min(y, source->window.rows.end - 1));
    Levels line = {{0}};
    UNROLL
    for (int i = 0; i < walk.side; i++)
        line.at[i] = load_sample(walk.type, row, i * CHANNELS);
    gb_sort_line(line.at, walk.side);
    return line;
}

GB_INLINE Levels merged(Levels first, Levels second, int side) {
    Levels both = {{0}};
    join(both.at, first, second, side);
    gb_merge_two_lines(both.at, side);
    return both;
}

GB_INLINE void store_two(Walk walk, int y, const gb_level *common, Levels top, Levels bottom) {
    const gb_window *target = &walk.args->target.window;
    store_sample(walk.type, gb_window_row(target, y), walk.sample,
                 gb_median_with_line(common, top.at, walk.side));
    if (y + 1 < walk.rows.end)
        store_sample(walk.type, gb_window_row(target, y + 1), walk.sample,
                     gb_median_with_line(common, bottom.at, walk.side));
}

GB_INLINE void walk_down_3(Walk walk) {
    Levels top = sorted_line(walk, walk.rows.first), second = sorted_line(walk, walk.rows.first + 1);
    NO_UNROLL
    for (int y = walk.rows.first; y < walk.rows.end; y += 2) {
        const Levels third = sorted_line(walk, y + 2), bottom = sorted_line(walk, y + 3),
                     common = merged(second, third, 3);
        store_two(walk, y, common.at, top, bottom);
        top = third;
        second = bottom;
    }
}

/* A step's lower pair of lines is the next one's upper pair. */
GB_INLINE void walk_down_5(Walk walk) {
    const int first = walk.rows.first;
    Levels top = sorted_line(walk, first), third = sorted_line(walk, first + 2),
           fourth = sorted_line(walk, first + 3);
    Levels upper = merged(sorted_line(walk, first + 1), third, 5);
    NO_UNROLL
    for (int y = first; y < walk.rows.end; y += 2) {
        const Levels fifth = sorted_line(walk, y + 4), bottom = sorted_line(walk, y + 5),
                     lower = merged(fourth, fifth, 5);
        gb_level common[20];
        join(common, upper, lower, 10);
        gb_merge_two_pairs(common);
        store_two(walk, y, common, top, bottom);
        top = third;
        third = fifth;
        fourth = bottom;
        upper = lower;
    }
}

GB_INLINE void make_column(int type, const gb_stage_args *args, int sample, gb_span rows) {
    const Walk small = {args, type, 3, sample, rows}, large = {args, type, 5, sample, rows};
    if (args->parameters.reach_x == 1)
        walk_down_3(small);
    else
        walk_down_5(large);
}

STAGE_KERNEL(GB_OPERATION_THREADS, 8) {
    EACH_SAMPLE(args->source.encoding.type == GB_U8 ? make_column(GB_U8, args, sample, tile.rows)
                                                    : make_column(GB_U16, args, sample, tile.rows));
}
