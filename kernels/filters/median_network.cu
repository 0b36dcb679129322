/* A thread walks down a column, two outputs at a time, with its window's sorted lines in registers. */
#include "filters/sample_column.h"

#define GB_LEVEL unsigned
#include "lib/filters/median/median_network.h"

template <int N>
struct Levels {
    gb_level at[N];
};

template <int N>
GB_INLINE Levels<2 * N> join(const Levels<N> &first, const Levels<N> &second) {
    Levels<2 * N> both;
    UNROLL
    for (int i = 0; i < 2 * N; i++)
        both.at[i] = i < N ? first.at[i % N] : second.at[i % N];
    return both;
}

template <class T, int SIDE>
GB_INLINE Levels<SIDE> sorted_line(const gb_surface &source, const SampleColumn &column, int y) {
    const T *row = column.in<T>(source, gb_min(y, source.window.rows.end - 1));
    Levels<SIDE> line;
    UNROLL
    for (int i = 0; i < SIDE; i++)
        line.at[i] = row[i * CHANNELS];
    gb_sort_line(line.at, SIDE);
    return line;
}

template <int SIDE>
GB_INLINE Levels<2 * SIDE> merged(const Levels<SIDE> &first, const Levels<SIDE> &second) {
    Levels<2 *SIDE> both = join(first, second);
    gb_merge_two_lines(both.at, SIDE);
    return both;
}

template <class T, int SIDE>
GB_INLINE void store_two(const gb_surface &target, const SampleColumn &column, int y, const gb_level *shared,
                         const Levels<SIDE> &top, const Levels<SIDE> &bottom) {
    *column.in<T>(target, y) = T(gb_median_with_line(shared, top.at, SIDE));
    if (y + 1 < column.rows.end)
        *column.in<T>(target, y + 1) = T(gb_median_with_line(shared, bottom.at, SIDE));
}

template <class T>
GB_INLINE void walk_down_3(const gb_operation_args &args, const SampleColumn &column) {
    const auto line = [&](int y) { return sorted_line<T, 3>(args.source, column, y); };
    Levels<3> top = line(column.rows.first), second = line(column.rows.first + 1);
    NO_UNROLL
    for (int y = column.rows.first; y < column.rows.end; y += 2) {
        const Levels<3> third = line(y + 2), bottom = line(y + 3);
        store_two<T>(args.target, column, y, merged(second, third).at, top, bottom);
        top = third;
        second = bottom;
    }
}

/* A step's lower pair of lines is the next one's upper pair. */
template <class T>
GB_INLINE void walk_down_5(const gb_operation_args &args, const SampleColumn &column) {
    const auto line = [&](int y) { return sorted_line<T, 5>(args.source, column, y); };
    Levels<5> top = line(column.rows.first), third = line(column.rows.first + 2),
              fourth = line(column.rows.first + 3);
    Levels<10> upper = merged(line(column.rows.first + 1), third);
    NO_UNROLL
    for (int y = column.rows.first; y < column.rows.end; y += 2) {
        const Levels<5> fifth = line(y + 4), bottom = line(y + 5);
        const Levels<10> lower = merged(fourth, fifth);
        Levels<20> shared = join(upper, lower);
        gb_merge_two_pairs(shared.at);
        store_two<T>(args.target, column, y, shared.at, top, bottom);
        top = third;
        third = fifth;
        fourth = bottom;
        upper = lower;
    }
}

KERNEL(gb_operation_args, GB_OPERATION_THREADS, 8) {
    const SampleColumn column(args);
    if (gb_span_size(column.rows) == 0)
        return;
    const bool of_bytes = args.source.encoding.type == GB_U8;
    if (args.parameters.reach_x == 1)
        of_bytes ? walk_down_3<byte>(args, column) : walk_down_3<unsigned short>(args, column);
    else
        of_bytes ? walk_down_5<byte>(args, column) : walk_down_5<unsigned short>(args, column);
}
