/* Erode and dilate, along the rows. A block has part of one row in shared memory, where its windows grow
 * round by round. Its tile is counted in bytes.
 *
 * Loading does what those rounds cannot. It takes in the rows above and below, where reach_y is so small that
 * they have not had a kernel of their own. And a window too long for shared memory is made of shorter ones,
 * of options[1] pixels, so it takes in the pixels where each of those begins. */
#include "portable/extreme.h"

enum {
    THREADS = GB_EXTREME_THREADS,
    EACH = GB_EXTREME_WORDS / GB_EXTREME_THREADS
};

/* From byte `at` of the extended row on. Returns a bit for each of the thread's words that is not wholly
 * inside. */
GB_INLINE unsigned take_inner_words(unsigned *best, const gb_stage_args *args, const GB_GLOBAL byte *row,
                                    int at, int end) {
    const int last = row_bytes_of(args) - 4, is_aligned = args->source.alignment >= 4 && at % 4 == 0;
    unsigned words[EACH], missed = 0;
    UNROLL
    for (int i = 0; i < EACH; i++) {
        const int own = at + 4 * THREADS * i, is_inside = own >= 0 && own <= last && own < end;
        words[i] = !is_inside   ? 0
                   : is_aligned ? *(const GB_GLOBAL unsigned *)(row + own)
                                : load_any_word(row + own);
        missed |= (unsigned)!is_inside << i;
    }
    UNROLL
    for (int i = 0; i < EACH; i++)
        best[i] = missed >> i & 1 ? best[i] : greater(best[i], flipped(args, words[i]));
    return missed;
}

GB_INLINE void take_words(unsigned *best, const gb_stage_args *args, int y, int at, int end) {
    const GB_GLOBAL byte *row = nearest_row(&args->source.window, y);
    const unsigned missed = y == GB_OUTSIDE ? ~0U : take_inner_words(best, args, row, at, end);
    NO_UNROLL
    for (int n = 0; missed >> n && n < EACH && at + 4 * THREADS * n < end; n++) {
        if (!(missed >> n & 1))
            continue;
        const unsigned word =
            flipped(args, y == GB_OUTSIDE ? 0 : gather_word(args, row, at + 4 * THREADS * n));
        UNROLL
        for (int i = 0; i < EACH; i++)
            best[i] = i == n ? greater(best[i], word) : best[i];
    }
}

GB_INLINE void load_line(LOCAL unsigned *line, const gb_stage_args *args, Tile tile, int bytes, int thread) {
    const int pixel = gb_pixel_bytes(&args->source.encoding), reach = args->parameters.reach_x,
              part = args->parameters.options[1];
    unsigned best[EACH];
    UNROLL
    for (int i = 0; i < EACH; i++)
        best[i] = least_word();
    NO_UNROLL
    for (int down = -args->parameters.reach_y; down <= args->parameters.reach_y; down++) {
        const int y = gb_edge_source(tile.rows.first + down, args->y.source_size, args->y.edge);
        NO_UNROLL
        for (int across = -reach; across <= reach; across += part) {
            const int first = tile.columns.first + gb_min(across, reach + 1 - part) * pixel;
            take_words(best, args, y, first + 4 * thread, first + bytes);
        }
    }
    UNROLL
    for (int i = 0; i < EACH; i++)
        line[thread + i * THREADS] = best[i];
}

/* `offset` bytes after a word. */
GB_INLINE unsigned word_after(const LOCAL unsigned *word, int offset) {
    const unsigned low = word[offset / 4];
    return VARIANT == GB_F32 || offset % 4 == 0
               ? low
               : low >> offset % 4 * 8 | word[offset / 4 + 1] << (32 - offset % 4 * 8);
}

/* From windows of `length` bytes to one of `longer`. */
GB_INLINE unsigned widen(const LOCAL unsigned *word, int length, int longer) {
    unsigned best = *word;
    UNROLL
    for (int i = 1; i < GB_EXTREME_RADIX; i++)
        if (i * length < longer)
            best = greater(best, word_after(word, gb_min(i * length, longer - length)));
    return best;
}

GB_INLINE void store_word(const gb_stage_args *args, GB_GLOBAL byte *to, int room, unsigned word) {
    if (room >= 4 && args->target.alignment >= 4) {
        *(GB_GLOBAL unsigned *)to = word;
        return;
    }
    NO_UNROLL
    for (int i = 0; i < gb_min(room, 4); i++)
        to[i] = (byte)(word >> 8 * i);
}

STAGE_KERNEL(THREADS, 6) {
    const Tile tile = block_tile(&args->tiling, &args->target);
    const int pixel = gb_pixel_bytes(&args->source.encoding), whole = args->parameters.options[1] * pixel,
              size = gb_span_size(tile.columns);
    LOCAL unsigned *from = (LOCAL unsigned *)shared, *to = from + GB_EXTREME_WORDS;
    EACH_THREAD (thread)
        load_line(from, args, tile, size + whole - pixel, thread);
    int length = pixel;
    NO_UNROLL
    for (; GB_EXTREME_RADIX * length < whole; length *= GB_EXTREME_RADIX) {
        sync_block();
        EACH_THREAD (thread)
            for (int i = thread; 4 * i < size + whole - GB_EXTREME_RADIX * length; i += THREADS)
                to[i] = widen(from + i, length, GB_EXTREME_RADIX * length);
        LOCAL unsigned *done = to;
        to = from;
        from = done;
    }
    sync_block();
    GB_GLOBAL byte *row = gb_window_row(&args->target.window, tile.rows.first) + tile.columns.first;
    EACH_THREAD (thread)
        for (int at = 4 * thread; at < size; at += 4 * THREADS)
            store_word(args, row + at, size - at, unflipped(args, widen(from + at / 4, length, whole)));
}
