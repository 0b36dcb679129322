/* Reading Huffman codes, and following a chunk's blocks. */
#ifndef GB_KERNELS_CUDA_JPEG_HUFFMAN_H
#define GB_KERNELS_CUDA_JPEG_HUFFMAN_H

#include "cuda/jpeg/block_sum.h"

constexpr int CHUNK_BITS = 8 * GB_JPEG_CHUNK_BYTES;

/* A coefficient, and the zeros before it. The end of a block is as many zeros as a block has. */
struct Token {
    int zeros, value;
};

class BitReader {
  public:
    bool saw_bad_code = false;

    GB_MEMBER BitReader(const unsigned *data, int bit) : words(data), next(bit / 32) {
        refill();
        drop(bit % 32);
    }

    GB_MEMBER int bit() const {
        return next * 32 - count;
    }

    GB_MEMBER Token read(const gb_jpeg_symbols &table, bool is_dc) {
        if (count <= 32)
            refill();
        const int symbol = read_symbol(table), size = symbol & 15, zeros = symbol >> 4;
        const int bits = int(unsigned(held >> 33) >> (31 - size));
        drop(size);
        const bool ends_block = !is_dc && size == 0 && zeros != 15;
        return {ends_block ? int(GB_JPEG_SAMPLES) : zeros,
                2 * bits < 1 << size ? bits + 1 - (1 << size) : bits};
    }

  private:
    const unsigned *words;
    int next, count = 0;
    gb_uint64 held = 0; /* `count` bits, from the top */

    GB_MEMBER void refill() {
        held |= gb_uint64(pick_bytes(words[next++], 0, 0x0123)) << (32 - count);
        count += 32;
    }

    GB_MEMBER void drop(int bits) {
        held <<= bits;
        count -= bits;
    }

    GB_MEMBER int read_symbol(const gb_jpeg_symbols &table) {
        int entry = table.quick[held >> (64 - GB_JPEG_QUICK_BITS)];
        NO_UNROLL
        for (int length = GB_JPEG_QUICK_BITS + 1; entry == 0 && length <= GB_JPEG_LONGEST_CODE; length++) {
            const int code = int(held >> (64 - length));
            if (code < table.end[length])
                entry = length << 8 | table.all[code + table.to_index[length]];
        }
        saw_bad_code |= entry == 0;
        drop(gb_max(entry >> 8, 1));
        return entry & 255;
    }
};

/* Where a chunk lies. */
struct Extent {
    int interval, first_chunk; /* of the interval */
    int end_bit;
};

GB_INLINE Extent extent_of(const gb_jpeg_decode_args &args, int chunk) {
    int low = 0;
    for (int high = args.frame.intervals; high - low > 1;) {
        const int middle = (low + high) / 2;
        const bool is_later = args.intervals[middle].first_chunk > chunk;
        high = is_later ? middle : high;
        low = is_later ? low : middle;
    }
    const gb_jpeg_interval interval = args.intervals[low];
    return {low, interval.first_chunk, gb_min((chunk + 1) * CHUNK_BITS, interval.end_bit)};
}

GB_INLINE int next_slot(const gb_jpeg_frame &frame, int slot) {
    return slot + 1 == frame.slots ? 0 : slot + 1;
}

GB_INLINE bool is_same(gb_jpeg_place a, gb_jpeg_place b) {
    return a.bit == b.bit && a.slot == b.slot;
}

/* The loop has a turn for each token, not for each block, so that the threads of a warp stay together. */
GB_INLINE gb_jpeg_chunk follow_chunk(const gb_jpeg_decode_args &args, gb_jpeg_place entry, int end_bit) {
    gb_jpeg_chunk chunk = {entry, entry, 0, {0, 0, 0}};
    if (entry.bit >= end_bit)
        return chunk;
    BitReader reader(args.data, entry.bit);
    for (int k = 0; k > 0 || reader.bit() < end_bit;) {
        const int component = gb_jpeg_component_of(&args.frame, chunk.exit.slot);
        const Token token = reader.read(args.tables->symbols[component][k > 0], k == 0);
        UNROLL
        for (int c = 0; c < GB_JPEG_COMPONENTS; c++)
            chunk.dc[c] += k == 0 && c == component ? token.value : 0;
        k += token.zeros + 1;
        if (k >= GB_JPEG_SAMPLES) {
            k = 0;
            chunk.blocks++;
            chunk.exit.slot = next_slot(args.frame, chunk.exit.slot);
        }
    }
    chunk.exit.bit = reader.bit();
    return chunk;
}

#endif
