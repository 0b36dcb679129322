/* Medians of 3x3 and 5x5 integers of the type GB_LEVEL by fixed comparisons. Shared with the kernel.
 *
 * Each line of the window is sorted once. Two outputs, one above the other, share all lines but one, and
 * those are merged once for both, by Batcher's odd-even networks. */
#ifndef GB_LIB_FILTERS_MEDIAN_MEDIAN_NETWORK_H
#define GB_LIB_FILTERS_MEDIAN_MEDIAN_NETWORK_H

#include "lib/filters/median/median.h"

/* A GPU compares whole registers, and a CPU has more lanes for narrower samples. */
typedef GB_LEVEL gb_level;

GB_INLINE void gb_order(gb_level *low, gb_level *high) {
    const gb_level a = *low, b = *high;
    *low = a < b ? a : b;
    *high = a < b ? b : a;
}

GB_INLINE void gb_order_pairs(gb_level *values, const int (*pairs)[2], int count) {
    GB_UNROLL
    for (int i = 0; i < count; i++)
        gb_order(values + pairs[i][0], values + pairs[i][1]);
}

GB_INLINE void gb_sort_line(gb_level *line, int side) {
    const int of_3[][2] = {{0, 1}, {0, 2}, {1, 2}};
    const int of_5[][2] = {{0, 1}, {3, 4}, {2, 4}, {2, 3}, {0, 3}, {0, 2}, {1, 4}, {1, 3}, {1, 2}};
    if (side == 3)
        gb_order_pairs(line, of_3, GB_COUNT(of_3));
    else
        gb_order_pairs(line, of_5, GB_COUNT(of_5));
}

/* Two sorted lines, end to end, become one. */
GB_INLINE void gb_merge_two_lines(gb_level *lines, int side) {
    const int of_3[][2] = {{0, 3}, {2, 5}, {2, 3}, {1, 4}, {1, 2}, {3, 4}};
    const int of_5[][2] = {{0, 5}, {4, 9}, {4, 5}, {2, 7}, {2, 4}, {5, 7}, {1, 6},
                           {3, 8}, {3, 6}, {1, 2}, {3, 4}, {5, 6}, {7, 8}};
    if (side == 3)
        gb_order_pairs(lines, of_3, GB_COUNT(of_3));
    else
        gb_order_pairs(lines, of_5, GB_COUNT(of_5));
}

/* The same for two merged pairs of lines of 5. Only ranks 7 to 12 come out right, and no other can be a
 * median. */
GB_INLINE void gb_merge_two_pairs(gb_level *lines) {
    const int pairs[][2] = {{0, 10},  {8, 18}, {8, 10},  {4, 14},  {4, 8},  {10, 14}, {2, 12},
                            {6, 16},  {6, 12}, {6, 8},   {10, 12}, {1, 11}, {9, 19},  {9, 11},
                            {5, 15},  {5, 9},  {11, 15}, {3, 13},  {7, 17}, {7, 13},  {7, 9},
                            {11, 13}, {7, 8},  {9, 10},  {11, 12}};
    gb_order_pairs(lines, pairs, GB_COUNT(pairs));
}

/* However many of the lower half come from `line`, the last of that half is at least the median, and once it
 * is equal. */
GB_INLINE gb_level gb_median_with_line(const gb_level *shared, const gb_level *line, int side) {
    const int rank = side * side / 2;
    gb_level median = shared[rank];
    GB_UNROLL
    for (int i = 0; i < side; i++) {
        const gb_level last = shared[rank - 1 - i] > line[i] ? shared[rank - 1 - i] : line[i];
        median = last < median ? last : median;
    }
    return median;
}

#endif
