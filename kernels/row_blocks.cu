/* Sums 8-bit rows in blocks of GB_ROW_BLOCK, so that byte_box.cu can start a tall window without reading
 * all of it. The target is the 16-bit sums. Built for each CHANNELS. */
#include "quads.h"

KERNEL(gb_box_args, GB_BOX_THREADS, 4) {
    const Tile tile = block_tile(args.tiling, args.target);
    const int x = gb_min(tile.columns.first + GB_QUAD * thread_index(), args.source.width - GB_QUAD);
    if (tile.columns.first + GB_QUAD * thread_index() >= tile.columns.end)
        return;
    const byte *source = gb_window_row(&args.source.window, tile.rows.first * GB_ROW_BLOCK) + x * CHANNELS;

    constexpr int BATCH = 8;
    Vector<unsigned, 2 *CHANNELS> sums = {}; /* two to a word: they stay far below 2^16 */
    NO_UNROLL
    for (int row = 0; row < GB_ROW_BLOCK; row += BATCH) {
        LooseWords<CHANNELS> rows[BATCH];
        UNROLL
        for (int i = 0; i < BATCH; i++)
            rows[i].fetch(source + (row + i) * args.source.window.stride,
                          args.source.alignment == 16 && x % GB_QUAD == 0);
        UNROLL
        for (int i = 0; i < BATCH; i++) {
            const auto words = rows[i].words();
            UNROLL
            for (int k = 0; k < 2 * CHANNELS; k++)
                sums[k] += pick_bytes(words[k / 2], 0, k % 2 ? 0x4342 : 0x4140);
        }
    }

    auto *target = reinterpret_cast<unsigned short *>(gb_window_row(&args.target.window, tile.rows.first)) +
                   x * CHANNELS;
    if (x % GB_QUAD == 0) {
        *reinterpret_cast<Vector<unsigned, 2 * CHANNELS> *>(target) = sums;
        return;
    }
    UNROLL
    for (int i = 0; i < QUAD_SAMPLES; i++)
        target[i] = (unsigned short)(sums[i / 2] >> 16 * (i % 2));
}
