/* A block of threads joins the codes of one interval, a run of JPEG blocks at a time, and sends it to the
 * host. */
#include "cuda/jpeg/block_sum.h"
#include "cuda/jpeg/coding.h"

constexpr int THREADS = GB_JPEG_PACK_THREADS;
constexpr unsigned MARKER = 0xff, FIRST_RESTART = 0xd0, END_OF_IMAGE = 0xd9;

typedef Vector<unsigned, 4> Sixteen;

/* The bits of a run, in words that fill from the top. */
GB_INLINE unsigned *run_words() {
    return reinterpret_cast<unsigned *>(shared_memory() + GB_JPEG_SUM_SHARED);
}

GB_INLINE unsigned run_byte(int index) {
    return run_words()[index / 4] >> (24 - index % 4 * 8) & 255;
}

GB_INLINE void put_word(int bit, unsigned word) {
    atomic_or(&run_words()[bit / 32], word >> bit % 32);
    atomic_or(&run_words()[bit / 32 + 1], funnel_shift(0, word, bit % 32));
}

/* `own` counts from the interval's start. */
GB_INLINE Bits dc_code(const gb_jpeg_encode_args &args, const gb_jpeg_block *blocks, int own) {
    const gb_jpeg_frame &frame = args.frame;
    const int slot = own % frame.slots, lumas = frame.across * frame.down;
    const int before = own - (slot >= lumas ? frame.slots : slot > 0 ? 1 : frame.slots - lumas + 1);
    return code_for(args.tables->codes[gb_jpeg_component_of(&frame, slot)][0], 0,
                    blocks[own].dc - (before < 0 ? 0 : blocks[before].dc));
}

/* Adds a block for each thread to the `bits` that are there, and returns how many there are then. */
GB_INLINE int join_run(const gb_jpeg_encode_args &args, int first, int own, bool exists, int bits) {
    const Bits dc = exists ? dc_code(args, args.blocks + first, own) : Bits{0, 0};
    const int ac_bits = exists ? args.blocks[first + own].ac_bits : 0;
    const BlockSum sum = sum_over_block(unsigned(dc.count + ac_bits));
    const int start = bits + int(sum.before);
    if (exists)
        put_word(start, dc.value << (32 - dc.count));
    for (int word = 0; 32 * word < ac_bits; word++)
        put_word(start + dc.count + 32 * word,
                 args.ac_words[gb_int64(word) * args.frame.units * args.frame.slots + first + own]);
    return bits + int(sum.total);
}

/* Bytes that only count once they pass their room. */
struct Packing {
    byte *bytes;
    int room, size;

    GB_MEMBER void store(int at, unsigned value) const {
        if (at < room)
            bytes[at] = byte(value);
    }

    /* A 0 follows each 0xff, which would otherwise begin a marker. */
    GB_MEMBER void append_run(int count) {
        const int each = gb_ceil_div(count, THREADS), first = gb_min(thread_index() * each, count),
                  end = gb_min(first + each, count);
        unsigned stuffed = 0;
        for (int i = first; i < end; i++)
            stuffed += run_byte(i) == MARKER;
        const BlockSum sum = sum_over_block(stuffed);
        for (int i = first, at = size + first + int(sum.before); i < end; i++) {
            store(at++, run_byte(i));
            if (run_byte(i) == MARKER)
                store(at++, 0);
        }
        size += count + int(sum.total);
    }
};

/* All that stays of a run is the byte that it has begun. */
GB_INLINE int clear_run(int bits) {
    const unsigned begun = run_byte(bits / 8);
    sync_block();
    for (int i = thread_index(); i <= bits / 32; i += THREADS)
        run_words()[i] = i == 0 ? begun << 24 : 0;
    return bits % 8;
}

GB_INLINE void pack_interval(const gb_jpeg_encode_args &args, int first, int count, Packing &packing) {
    for (int i = thread_index(); i < GB_JPEG_PACK_WORDS; i += THREADS)
        run_words()[i] = 0;
    for (int done = 0, bits = 0; done < count; done += THREADS) {
        bits = join_run(args, first, done + thread_index(), done + thread_index() < count, bits);
        if (done + THREADS >= count && bits % 8 != 0) { /* ones fill the last byte */
            put_word(bits, 0xff000000U << bits % 8);
            bits = gb_round_up(bits, 8);
        }
        sync_block();
        packing.append_run(bits / 8);
        bits = clear_run(bits);
    }
}

/* Intervals take their room in the order in which they finish. Whole chunks cross the bus fastest. */
GB_INLINE void send(const gb_jpeg_encode_args &args, const Packing &packing) {
    const int chunks = gb_ceil_div(packing.size, 16);
    const unsigned offset =
        sum_over_block(thread_index() == 0 ? atomic_add(&args.tables->output_bytes, 16U * chunks) : 0).total;
    if (thread_index() == 0)
        args.pieces[block_index()] = {offset, unsigned(packing.size)};
    if (gb_uint64(offset) + 16U * chunks > args.output_room)
        return;
    for (int i = thread_index(); i < chunks; i += THREADS)
        reinterpret_cast<Sixteen *>(args.output + offset)[i] =
            reinterpret_cast<const Sixteen *>(packing.bytes)[i];
}

KERNEL(gb_jpeg_encode_args, THREADS, 2) {
    const int interval = block_index(), first = interval * args.frame.interval_units * args.frame.slots,
              count = gb_jpeg_blocks_in(&args.frame, interval), block_bytes = 4 * GB_JPEG_BLOCK_WORDS;
    Packing packing = {args.packing + gb_int64(first) * block_bytes, count * block_bytes, 0};
    pack_interval(args, first, count, packing);
    if (thread_index() == 0) {
        packing.store(packing.size, MARKER);
        packing.store(packing.size + 1,
                      interval + 1 == args.frame.intervals ? END_OF_IMAGE : FIRST_RESTART + interval % 8);
    }
    packing.size += 2;
    if (packing.size <= packing.room)
        send(args, packing);
    else if (thread_index() == 0)
        *args.declined = true;
}
