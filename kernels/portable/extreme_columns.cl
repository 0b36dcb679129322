/* Erode and dilate, down the columns. A thread has one word of one of van Herk's blocks. The target's rows
 * are padded to whole words. */
#include "portable/extreme.h"

enum {
    BATCH = 8
};

/* From row y of the extended image on, `step` rows apart. Rows that the window lacks are ones that do not
 * count. */
GB_INLINE void load_words(unsigned *words, const gb_stage_args *args, int at, int y, int step) {
    const gb_window *window = &args->source.window;
    const int last = y + (BATCH - 1) * step, is_whole = at + 4 <= row_bytes_of(args);
    if (is_whole && args->source.alignment >= 4 && gb_min(y, last) >= window->rows.first &&
        gb_max(y, last) < window->rows.end) {
        const GB_GLOBAL byte *address = gb_window_row(window, y) + at;
        UNROLL
        for (int i = 0; i < BATCH; i++, address += step * window->stride)
            words[i] = *(const GB_GLOBAL unsigned *)address;
        return;
    }
    NO_UNROLL
    for (int n = 0; n < BATCH; n++) {
        const int row = gb_edge_source(y + n * step, args->y.source_size, args->y.edge);
        UNROLL
        for (int i = 1; i < BATCH; i++)
            words[i - 1] = words[i];
        words[BATCH - 1] = row == GB_OUTSIDE ? 0
                           : is_whole        ? load_any_word(nearest_row(window, row) + at)
                                             : gather_word(args, nearest_row(window, row), at);
    }
}

GB_INLINE GB_GLOBAL unsigned *target_word(const gb_stage_args *args, int at, int y) {
    return (GB_GLOBAL unsigned *)(gb_window_row(&args->target.window, y) + at);
}

/* Leaves in each row of the target the extreme from the top of its window to the bottom of the first row's.
 */
GB_INLINE void run_upwards(const gb_stage_args *args, int at, gb_span rows) {
    const int radius = args->parameters.reach_y;
    unsigned best = least_word(), words[BATCH] = {0};
    NO_UNROLL
    for (int y = rows.first + 2 * radius; y >= rows.first; y -= BATCH) {
        load_words(words, args, at, y - radius, -1);
        UNROLL
        for (int i = 0; i < BATCH; i++) {
            best = greater(best, flipped(args, words[i]));
            if (y - i >= rows.first && y - i < rows.end)
                *target_word(args, at, y - i) = best;
        }
    }
}

GB_INLINE void run_downwards(const gb_stage_args *args, int at, gb_span rows) {
    unsigned best = least_word(), words[BATCH] = {0}, above[BATCH];
    NO_UNROLL
    for (int y = rows.first; y < rows.end; y += BATCH) {
        UNROLL
        for (int i = 0; i < BATCH; i++)
            above[i] = *target_word(args, at, gb_min(y + i, rows.end - 1));
        load_words(words, args, at, y + args->parameters.reach_y, 1);
        UNROLL
        for (int i = 0; i < BATCH; i++) {
            best = greater(best, flipped(args, words[i]));
            if (y + i < rows.end)
                *target_word(args, at, y + i) = unflipped(args, greater(best, above[i]));
        }
    }
}

GB_INLINE void make_column(const gb_stage_args *args, int word, gb_span rows) {
    run_upwards(args, 4 * word, rows);
    run_downwards(args, 4 * word, rows);
}

STAGE_KERNEL(GB_OPERATION_THREADS, 8) {
    EACH_COLUMN(make_column);
}
