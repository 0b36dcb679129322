/* Pixels to the codes of their blocks. A block of threads takes some units, with a warp for each slot. */
#include "cuda/jpeg/coding.h"
#include "cuda/jpeg/dct.h"

constexpr int UNITS = GB_JPEG_TRANSFORM_UNITS;

/* A block's samples at first, and then its coefficients. */
GB_INLINE short &held(int own_unit, int slot, int index) {
    return reinterpret_cast<short *>(shared_memory())[(slot * GB_JPEG_SAMPLES + index) * UNITS + own_unit];
}

struct Colour {
    int luma, blue, red;
};

/* JFIF's factors, times 65536. The last column and row continue beyond the picture. */
GB_INLINE Colour colour_at(const gb_jpeg_encode_args &args, int x, int y) {
    const gb_jpeg_frame &frame = args.frame;
    const byte *pixel = gb_window_row(&args.pixels, gb_min(y, frame.height - 1)) +
                        gb_min(x, frame.width - 1) * frame.components;
    if (frame.components == 1)
        return {pixel[0], 0, 0};
    const int r = pixel[0], g = pixel[1], b = pixel[2], centre = (MIDDLE_GREY << 16) + 32767;
    return {(19595 * r + 38470 * g + 7471 * b + 32768) >> 16,
            (32768 * b - 11059 * r - 21709 * g + centre) >> 16,
            (32768 * r - 27439 * g - 5329 * b + centre) >> 16};
}

/* The pixels under one chroma sample of a unit. Below the picture, each plane repeats its own last row. */
GB_INLINE void gather_cell(const gb_jpeg_encode_args &args, int own_unit, int column, int row) {
    const gb_jpeg_frame &frame = args.frame;
    const int unit = block_index() * UNITS + own_unit, cell = frame.across * frame.down;
    const int x = unit % frame.units_across * SIDE + column, y = unit / frame.units_across * SIDE + row,
              last = (frame.height - 1) >> (frame.down - 1);
    int blue = 0, red = 0;
    for (int j = 0; j < frame.down; j++)
        for (int i = 0; i < frame.across; i++) {
            const Colour colour = colour_at(args, x * frame.across + i, gb_min(y, last) * frame.down + j);
            const int luma =
                y > last ? colour_at(args, x * frame.across + i, frame.height).luma : colour.luma;
            const int u = column * frame.across + i, v = row * frame.down + j;
            held(own_unit, v / SIDE * frame.across + u / SIDE, v % SIDE * SIDE + u % SIDE) = short(luma);
            blue += colour.blue;
            red += colour.red;
        }
    /* Along a row, halves are rounded down and up in turn. */
    const int bias = frame.across == 2 ? frame.down - 1 + x % 2 : frame.down - 1;
    held(own_unit, cell, row * SIDE + column) = short((blue + bias) >> cell / 2);
    held(own_unit, cell + 1, row * SIDE + column) = short((red + bias) >> cell / 2);
}

/* The transform leaves its results 8 times too large. Most round to 0, and need no division. */
GB_INLINE int quantise(int value, int step) {
    const int magnitude = ((value < 0 ? -value : value) + 4 * step) >> 3;
    if (magnitude < step)
        return 0;
    return value < 0 ? -(magnitude / step) : magnitude / step;
}

GB_INLINE void transform_block(const unsigned short *steps, int slot) {
    int values[GB_JPEG_SAMPLES];
    UNROLL
    for (int i = 0; i < GB_JPEG_SAMPLES; i++)
        values[i] = held(lane_index(), slot, i) - MIDDLE_GREY;
    UNROLL
    for (int row = 0; row < SIDE; row++)
        forward_dct<1>(values + row * SIDE, MATRIX_BITS - KEPT_BITS);
    UNROLL
    for (int column = 0; column < SIDE; column++)
        forward_dct<SIDE>(values + column, MATRIX_BITS + KEPT_BITS);
    UNROLL
    for (int i = 0; i < GB_JPEG_SAMPLES; i++)
        held(lane_index(), slot, i) = short(values[i]);
    NO_UNROLL
    for (int i = 0; i < GB_JPEG_SAMPLES; i++)
        held(lane_index(), slot, i) = short(quantise(held(lane_index(), slot, i), steps[i]));
}

/* Words fill from the top. Those past a block's room are counted, and not stored. */
struct BitWriter {
    unsigned *first;
    gb_int64 step;
    gb_uint64 pending;
    int count;

    GB_MEMBER void store(int word, unsigned bits) const {
        if (word < GB_JPEG_BLOCK_WORDS)
            first[word * step] = bits;
    }

    GB_MEMBER void put(Bits bits) {
        const int word = count / 32;
        pending = pending << bits.count | bits.value;
        count += bits.count;
        if (count / 32 > word)
            store(word, unsigned(pending >> count % 32));
    }

    GB_MEMBER void finish() const {
        if (count % 32 != 0)
            store(count / 32, unsigned(pending << (32 - count % 32)));
    }
};

GB_INLINE int code_ac(const gb_jpeg_encode_args &args, int block, int slot, bool is_empty) {
    const gb_jpeg_codes &codes = args.tables->codes[gb_jpeg_component_of(&args.frame, slot)][1];
    BitWriter writer = {args.ac_words + block, gb_int64(args.frame.units) * args.frame.slots, 0, 0};
    int zeros = 0;
    for (int k = 1; k < GB_JPEG_SAMPLES; k++, zeros++) {
        const int value = held(lane_index(), slot, args.tables->natural[k]);
        if (value == 0 || is_empty)
            continue;
        for (; zeros > 15; zeros -= 16)
            writer.put(code_for(codes, 15, 0));
        writer.put(code_for(codes, zeros, value));
        zeros = -1;
    }
    if (zeros > 0)
        writer.put(code_for(codes, 0, 0));
    writer.finish();
    return writer.count;
}

/* A block that is wholly outside the picture only repeats the DC of the last one inside. */
GB_INLINE int slot_to_repeat(const gb_jpeg_frame &frame, int unit, int slot) {
    if (slot >= frame.across * frame.down)
        return slot;
    const int columns =
        gb_min(gb_ceil_div(frame.width, SIDE) - unit % frame.units_across * frame.across, frame.across);
    const int rows = gb_ceil_div(frame.height, SIDE) - unit / frame.units_across * frame.down;
    const int row = slot / frame.across;
    return row >= rows ? columns - 1 : row * frame.across + gb_min(slot % frame.across, columns - 1);
}

KERNEL(gb_jpeg_encode_args, UNITS *GB_JPEG_MOST_SLOTS, 2) {
    const gb_jpeg_frame &frame = args.frame;
    for (int i = thread_index(); i < UNITS * GB_JPEG_SAMPLES; i += block_threads())
        gather_cell(args, i / SIDE % UNITS, i % SIDE, i / (SIDE * UNITS));
    sync_block();
    const int unit = block_index() * UNITS + lane_index(), slot = warp_index();
    transform_block(args.tables->write_steps[gb_jpeg_component_of(&frame, slot)], slot);
    sync_block();
    if (unit >= frame.units)
        return;
    const int block = unit * frame.slots + slot, repeated = slot_to_repeat(frame, unit, slot);
    const int bits = code_ac(args, block, slot, repeated != slot);
    const bool fits = bits <= 32 * GB_JPEG_BLOCK_WORDS;
    if (!fits)
        *args.declined = true;
    args.blocks[block] = {held(lane_index(), repeated, 0), static_cast<unsigned short>(fits ? bits : 0)};
}
