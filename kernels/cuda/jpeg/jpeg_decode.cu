/* Each thread turns the blocks that begin in its chunk into samples, and checks them. */
#include "cuda/jpeg/dct.h"
#include "cuda/jpeg/huffman.h"

/* No picture gives larger values. Beyond them, libjpeg's own versions of the transform overflow in different
 * ways. */
constexpr int VALUE_LIMIT = 8192, SAMPLE_LIMIT = 512;

GB_INLINE bool is_within(int value, int limit) {
    return unsigned(value) + unsigned(limit) < 2U * unsigned(limit);
}

/* The thread's own, in natural order. They are 0 between blocks. */
GB_INLINE short &coefficient(int index) {
    return reinterpret_cast<short *>(shared_memory())[index * GB_JPEG_GROUP + thread_index()];
}

GB_INLINE bool dequantise(const gb_jpeg_tables &tables, int component, int k, int value) {
    const int index = tables.natural[k];
    const int product = gb_clamp(value, -VALUE_LIMIT, VALUE_LIMIT) * tables.read_steps[component][index];
    const bool fits = is_within(product, VALUE_LIMIT);
    coefficient(index) = short(fits ? product : 0);
    return fits;
}

GB_INLINE bool read_block(BitReader &reader, const gb_jpeg_tables &tables, int component, unsigned &dc) {
    dc += reader.read(tables.symbols[component][0], true).value;
    bool is_sound = dequantise(tables, component, 0, int(dc));
    for (int k = 1; k < GB_JPEG_SAMPLES; k++) {
        const Token token = reader.read(tables.symbols[component][1], false);
        k += token.zeros;
        is_sound &= k < GB_JPEG_SAMPLES ? dequantise(tables, component, k, token.value) : token.value == 0;
    }
    return is_sound;
}

GB_INLINE bool store_row(byte *to, const int *row) {
    bool fits = true;
    unsigned words[2] = {0, 0};
    UNROLL
    for (int x = 0; x < SIDE; x++) {
        fits &= is_within(row[x], SAMPLE_LIMIT);
        words[x / 4] |= unsigned(gb_clamp(row[x] + MIDDLE_GREY, 0, 255)) << x % 4 * 8;
    }
    *reinterpret_cast<Vector<unsigned, 2> *>(to) = {{words[0], words[1]}};
    return fits;
}

GB_INLINE bool store_block(const gb_window &plane, int x, int y) {
    int values[GB_JPEG_SAMPLES];
    bool fits = true;
    UNROLL
    for (int i = 0; i < GB_JPEG_SAMPLES; i++) {
        values[i] = coefficient(i);
        coefficient(i) = 0;
    }
    UNROLL
    for (int column = 0; column < SIDE; column++)
        inverse_dct<SIDE>(values + column, MATRIX_BITS - KEPT_BITS);
    UNROLL
    for (int i = 0; i < GB_JPEG_SAMPLES; i++)
        fits &= is_within(values[i], VALUE_LIMIT);
    if (!fits)
        return false;
    UNROLL
    for (int row = 0; row < SIDE; row++) {
        inverse_dct<1>(values + row * SIDE, MATRIX_BITS + KEPT_BITS + 3);
        fits &= store_row(gb_window_row(&plane, y * SIDE + row) + x * SIDE, values + row * SIDE);
    }
    return fits;
}

GB_INLINE bool store_in_unit(const gb_jpeg_decode_args &args, int unit, int slot) {
    const gb_jpeg_frame &frame = args.frame;
    const int component = gb_jpeg_component_of(&frame, slot);
    const int x = unit % frame.units_across, y = unit / frame.units_across;
    const bool is_luma = component == 0;
    return store_block(is_luma          ? args.planes[0]
                       : component == 1 ? args.planes[1]
                                        : args.planes[2],
                       is_luma ? x * frame.across + slot % frame.across : x,
                       is_luma ? y * frame.down + slot / frame.across : y);
}

/* An interval has to end with its last block, but for the bits that fill a byte. */
GB_INLINE bool decode_chunk(const gb_jpeg_decode_args &args, int index) {
    const Extent extent = extent_of(args, index);
    const gb_jpeg_chunk chunk = args.chunks[index], start = args.chunks[extent.first_chunk];
    const int interval_end = args.intervals[extent.interval].end_bit, slots = args.frame.slots;
    const unsigned count = unsigned(gb_jpeg_blocks_in(&args.frame, extent.interval));
    unsigned block = chunk.blocks - start.blocks, luma = chunk.dc[0] - start.dc[0],
             blue = chunk.dc[1] - start.dc[1], red = chunk.dc[2] - start.dc[2];
    BitReader reader(args.data, chunk.entry.bit);
    while (block < count && reader.bit() < extent.end_bit) {
        const int slot = int(block) % slots, component = gb_jpeg_component_of(&args.frame, slot);
        unsigned dc = component == 0 ? luma : component == 1 ? blue : red;
        if (!read_block(reader, *args.tables, component, dc) ||
            !store_in_unit(args, extent.interval * args.frame.interval_units + int(block) / slots, slot))
            return false;
        luma = component == 0 ? dc : luma;
        blue = component == 1 ? dc : blue;
        red = component == 2 ? dc : red;
        if (++block == count && unsigned(interval_end - reader.bit()) >= 8)
            return false;
    }
    return !reader.saw_bad_code && (block >= count || extent.end_bit < interval_end);
}

KERNEL(gb_jpeg_decode_args, GB_JPEG_GROUP, 3) {
    const int index = block_index() * GB_JPEG_GROUP + thread_index();
    for (int i = 0; i < GB_JPEG_SAMPLES; i++)
        coefficient(i) = 0;
    if (index < args.chunk_count && !decode_chunk(args, index))
        *args.declined = true;
}
