/* A thread's columns of the extended image, as the terms of GB_METHOD_INTEGER_BOX. KIND comes from the build.
 */
#ifndef GB_KERNELS_CUDA_INTEGER_BOX_H
#define GB_KERNELS_CUDA_INTEGER_BOX_H

#include "cuda/quads.h"

constexpr int TYPE = KIND == GB_BOX_OF_SHORTS ? GB_U16 : GB_U8, PIXEL_BYTES = CHANNELS << TYPE;
constexpr int COLUMNS = GB_INTEGER_BOX_COLUMNS(CHANNELS), SAMPLES = COLUMNS * CHANNELS;
constexpr int WORDS = COLUMNS * PIXEL_BYTES / 4, SEGMENT_WORDS = GB_SEGMENT_WORDS(CHANNELS, KIND);

typedef Vector<unsigned, WORDS> Words;

/* The sums of up to GB_MAX_SEGMENT_ROWS rows. Those of bytes go two to a word. */
typedef Vector<unsigned, SEGMENT_WORDS> Segment;

constexpr bool IS_PLAIN = KIND == GB_BOX_OF_BYTES || KIND == GB_BOX_OF_SHORTS;

typedef Format<TYPE | (KIND == GB_BOX_OF_LIGHT ? CURVED : 0) | (KIND == GB_BOX_OF_WEIGHTED ? WEIGHTED : 0)> F;

struct Columns {
    int offset;         /* in a row; or GB_OUTSIDE if some are beyond an edge */
    const int *sources; /* then each one's source column, a block's threads apart */
    bool all_alike;     /* as they are beyond a clamped edge */
    unsigned common;    /* the AND of the words that have been summed */

    /* Takes the first GB_COLUMN_TABLE_BYTES of shared memory. */
    GB_MEMBER Columns(const gb_box &box, int first) : common(~0U) {
        int *table = reinterpret_cast<int *>(shared_memory()) + thread_index();
        sources = table;
        all_alike = box.edge == GB_CLAMP && (first + COLUMNS <= 0 || first >= box.size);
        offset = first >= 0 && first + COLUMNS <= box.size ? first * PIXEL_BYTES : GB_OUTSIDE;
        NO_UNROLL
        for (int i = 0; offset == GB_OUTSIDE && i < COLUMNS; i++)
            table[i * block_threads()] = gb_edge_source(first + i, box.size, box.edge);
    }

    /* Only the first `loads` pixels are loaded, and the rest repeat the last of them. */
    GB_MEMBER Words gather(const byte *row, int loads) const {
        Words words = {};
        StoredPixel pixel;
        const int per_word = is_whole_words(TYPE) ? 4 >> TYPE : 1;
        UNROLL
        for (int i = 0; i < COLUMNS; i++) {
            if (i < loads) {
                const int source = sources[i * block_threads()];
                pixel = {};
                if (source != GB_OUTSIDE)
                    pixel = fetch_pixel(TYPE, row + source * PIXEL_BYTES, false);
            }
            UNROLL
            for (int k = 0; k < CHANNELS / per_word; k++) {
                const int at = i * PIXEL_BYTES + (k * per_word << TYPE);
                words[at / 4] |= pixel.at[k] << at % 4 * 8;
            }
        }
        return words;
    }

    /* A null row is one beyond a zero edge. */
    GB_MEMBER Words load(const byte *row, int alignment) const {
        if (row && offset != GB_OUTSIDE && alignment >= int(alignof(Words)))
            return *reinterpret_cast<const Words *>(row + offset);
        if (!row)
            return Words{};
        if (offset == GB_OUTSIDE)
            return all_alike ? gather(row, 1) : gather(row, COLUMNS);
        LooseWords<WORDS> loose;
        loose.fetch(row + offset, false);
        return loose.words();
    }

    GB_MEMBER void prefetch(const gb_window &window, int y) const {
        prefetch_to_l2(nearest_row(&window, y) + gb_max(offset, 0));
    }

    GB_MEMBER void note_alpha(const Words &words) {
        UNROLL
        for (int i = 0; i < WORDS; i++)
            common &= words[i];
    }

    GB_MEMBER void report_translucency(int *translucent) const {
        if (KIND == GB_BOX_OF_BYTES && CHANNELS % 2 == 0 && translucent && !are_opaque_bytes(common))
            *translucent = 1;
    }
};

GB_INLINE const byte *extended_row(const gb_box_args &args, int y) {
    const gb_window &window = args.source.window;
    if (y >= window.rows.first && y < window.rows.end)
        return gb_window_row(&window, y);
    const int source = gb_edge_source(y, args.y.size, args.y.edge);
    return source == GB_OUTSIDE ? nullptr : nearest_row(&window, source);
}

GB_INLINE Vector<unsigned, CHANNELS> terms_of(const gb_box_args &args, const Words &words, int column) {
    Vector<unsigned, CHANNELS> terms;
    Pixel pixel = {};
    UNROLL
    for (int c = 0; c < CHANNELS; c++) {
        terms[c] = unpack_integer<TYPE>(words.at, column * CHANNELS + c);
        pixel[c] = unpack_sample(TYPE, words.at, column * CHANNELS + c);
    }
    if (IS_PLAIN)
        return terms;
    const gb_encoding encoding = known(F::CODE, args.source.encoding);
    gb_decode_pixel(&encoding, CHANNELS, pixel.at);
    UNROLL
    for (int c = 0; c < CHANNELS; c++)
        terms[c] = unsigned(gb_box_steps(pixel[c], args.y.settle));
    return terms;
}

GB_INLINE Segment sum_rows(const gb_box_args &args, Columns &columns, gb_span rows) {
    constexpr int AHEAD = 4;
    Segment sums = {};
    UNROLL
    for (int i = 1; i < AHEAD; i++)
        columns.prefetch(args.source.window, rows.first + i);
    NO_UNROLL
    for (int y = rows.first; y < rows.end; y++) {
        if (y + AHEAD < rows.end)
            columns.prefetch(args.source.window, y + AHEAD);
        const Words words = columns.load(extended_row(args, y), args.source.alignment);
        columns.note_alpha(words);
        UNROLL
        for (int i = 0; i < SEGMENT_WORDS; i++)
            sums[i] += KIND == GB_BOX_OF_BYTES ? pick_bytes(words[i / 2], 0, i % 2 ? 0x4342 : 0x4140)
                                               : terms_of(args, words, i / CHANNELS)[i % CHANNELS];
    }
    return sums;
}

/* `position` counts from the start of the halo. */
GB_INLINE Segment *segment_at(const gb_window &segments, int position, int row) {
    return reinterpret_cast<Segment *>(gb_window_row(&segments, row)) + position / COLUMNS;
}

#endif
