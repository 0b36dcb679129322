/* The horizontal half of the box methods: a warp slides a window along part of one row of working values,
 * a quad to a lane. Each step's change is known in advance, so a prefix sum over the warp gives every
 * lane its window. Built for each CHANNELS, and HANDLES_NON_FINITE or not. */
#include "cuda/quads.h"

/* The sums of portable/box_sum.h, for a whole pixel. */
struct BoxSum {
    double sum[CHANNELS];
    int spoiled[CHANNELS]; /* how many values are not finite; they add 0 to the sum */

    GB_MEMBER void add(const BoxSum &other, int times = 1) {
        UNROLL
        for (int c = 0; c < CHANNELS; c++) {
            sum[c] = __builtin_fma(double(times), other.sum[c], sum[c]);
            spoiled[c] = HANDLES_NON_FINITE ? spoiled[c] + times * other.spoiled[c] : 0;
        }
    }
};

GB_INLINE BoxSum box_term(const gb_box &box, const Pixel &pixel) {
    BoxSum term;
    UNROLL
    for (int c = 0; c < CHANNELS; c++) {
        term.spoiled[c] = HANDLES_NON_FINITE && !is_finite(pixel[c]);
        term.sum[c] = gb_box_term(&box, term.spoiled[c] ? 0 : pixel[c]);
    }
    return term;
}

/* `before` and `after` are the pixels just beyond the window, which count only if the box has a fraction. */
GB_INLINE Pixel box_result(const gb_box &box, BoxSum window, const Pixel &before, const Pixel &after) {
    if (box.fraction > 0) {
        BoxSum ends = box_term(box, before);
        ends.add(box_term(box, after));
        UNROLL
        for (int c = 0; c < CHANNELS; c++) {
            window.sum[c] += box.fraction * ends.sum[c];
            window.spoiled[c] += ends.spoiled[c];
        }
        keep_branch();
    }
    Pixel result = {};
    UNROLL
    for (int c = 0; c < CHANNELS; c++)
        result[c] = HANDLES_NON_FINITE && window.spoiled[c] > 0 ? bit_cast<float>(0x7fc00000)
                                                                : float(window.sum[c] * box.gain) * box.scale;
    return result;
}

GB_INLINE BoxSum shuffle_sum(const BoxSum &own, int lane) {
    BoxSum other;
    UNROLL
    for (int c = 0; c < CHANNELS; c++) {
        const auto bits = bit_cast<gb_uint64>(own.sum[c]);
        const gb_uint64 low = shuffle(unsigned(bits), lane), high = shuffle(unsigned(bits >> 32), lane);
        other.sum[c] = bit_cast<double>(low | high << 32);
        other.spoiled[c] = HANDLES_NON_FINITE ? int(shuffle(unsigned(own.spoiled[c]), lane)) : 0;
    }
    return other;
}

/* The sum over this lane and those before it. */
GB_INLINE BoxSum prefix_sum(BoxSum sum) {
    UNROLL
    for (int distance = 1; distance < GB_WARP; distance *= 2)
        sum.add(shuffle_sum(sum, lane_index() - distance), lane_index() >= distance);
    return sum;
}

/* N pixels of the extended row, `step` apart. */
template <int N>
GB_INLINE void load_row(Pixel (&pixels)[N], const byte *row, const gb_box &box, int position, int step) {
    const gb_surface source = {};
    StoredPixel stored[N] = {};
    if (position >= 0 && position + (N - 1) * step < box.size) {
        UNROLL
        for (int i = 0; i < N; i++)
            stored[i] =
                fetch_pixel(WORKING, row + gb_int64(position + i * step) * WorkingFormat::PIXEL_BYTES, true);
    } else {
        int sources[N] = {};
        find_sources(sources, N, position, step, box.size, box.edge);
        UNROLL
        for (int i = 0; i < N; i++)
            if (sources[i] != GB_OUTSIDE)
                stored[i] =
                    fetch_pixel(WORKING, row + gb_int64(sources[i]) * WorkingFormat::PIXEL_BYTES, true);
    }
    UNROLL
    for (int i = 0; i < N; i++)
        pixels[i] = decode_pixel(WORKING, stored[i], &source);
}

GB_INLINE BoxSum first_window(const byte *row, const gb_box &box, int x) {
    BoxSum share = {};
    NO_UNROLL
    for (int which = 0; which < GB_WINDOW_RUNS; which++) {
        const gb_run run = gb_window_run(gb_box_window(&box, x), box.size, box.edge, which);
        NO_UNROLL
        for (int position = run.span.first + lane_index(); position < run.span.end;
             position += GB_QUAD * GB_WARP) {
            Pixel pixels[GB_QUAD];
            load_row(pixels, row, box, position, GB_WARP);
            UNROLL
            for (int i = 0; i < GB_QUAD; i++)
                share.add(box_term(box, pixels[i]), position + i * GB_WARP < run.span.end ? run.times : 0);
        }
    }
    return shuffle_sum(prefix_sum(share), GB_WARP - 1);
}

/* The results for the quad at x. `window` is that of the warp's first pixel, and moves past its last. */
GB_INLINE void slide(Pixel (&results)[GB_QUAD], BoxSum &window, const byte *row, const gb_box &box, int x) {
    Pixel entering[GB_QUAD], leaving[GB_QUAD], before[1] = {};
    load_row(entering, row, box, x + box.radius + 1, 1);
    load_row(leaving, row, box, x - box.radius, 1);
    BoxSum changes[GB_QUAD + 1] = {}; /* from the quad's first window to each of the others */
    UNROLL
    for (int i = 0; i < GB_QUAD; i++) {
        changes[i + 1] = changes[i];
        changes[i + 1].add(box_term(box, entering[i]));
        changes[i + 1].add(box_term(box, leaving[i]), -1);
    }
    window.add(prefix_sum(changes[GB_QUAD]));
    BoxSum own = window;
    own.add(changes[GB_QUAD], -1);
    window = shuffle_sum(window, GB_WARP - 1);

    if (box.fraction > 0)
        load_row(before, row, box, x - box.radius - 1, 1);
    UNROLL
    for (int i = 0; i < GB_QUAD; i++) {
        changes[i].add(own);
        results[i] = box_result(box, changes[i], i == 0 ? before[0] : leaving[gb_max(i - 1, 0)], entering[i]);
    }
}

KERNEL(gb_box_args, GB_BOX_THREADS, HANDLES_NON_FINITE ? 3 : 4) {
    const Tile tile = block_tile(&args.tiling, &args.target);
    const int y = tile.rows.first + warp_index();
    if (y >= tile.rows.end)
        return;
    const byte *row = gb_window_row(&args.source.window, y);
    BoxSum window = first_window(row, args.x, tile.columns.first);
    NO_UNROLL
    for (int x = tile.columns.first; x < tile.columns.end; x += GB_WARP * GB_QUAD) {
        Pixel results[GB_QUAD];
        slide(results, window, row, args.x, x + GB_QUAD * lane_index());
        with_format<true>(args.target.encoding, [&](auto format) {
            store_quads<decltype(format)>(args.target, {x, tile.columns.end}, y, results, shared_memory());
        });
    }
}
