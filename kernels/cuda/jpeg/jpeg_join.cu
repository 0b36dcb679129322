/* Makes the groups of chunks agree, and then gives each chunk the sums over those before it. One block. */
#include "cuda/jpeg/huffman.h"

/* In a flat part of a picture the codes repeat, and a wrong start may never fall into step. Each round then
 * gets one group further, in about a millisecond. Past this many, the CPU is faster. */
constexpr int MOST_EXTRA_ROUNDS = 48;

/* Whether the group now ends somewhere else. */
GB_INLINE bool correct_group(const gb_jpeg_decode_args &args, int first, gb_jpeg_place entry) {
    for (int index = first; index < gb_min(first + GB_JPEG_GROUP, args.chunk_count); index++) {
        const Extent extent = extent_of(args, index);
        if (index == extent.first_chunk || is_same(args.chunks[index].entry, entry))
            return false;
        args.chunks[index] = follow_chunk(args, entry, extent.end_bit);
        entry = args.chunks[index].exit;
    }
    return true;
}

GB_INLINE bool join_groups(const gb_jpeg_decode_args &args) {
    int extra_rounds = 0;
    for (int base = GB_JPEG_GROUP; base < args.chunk_count; base += GB_JPEG_JOIN_THREADS * GB_JPEG_GROUP) {
        const int first = base + thread_index() * GB_JPEG_GROUP;
        for (;;) {
            const gb_jpeg_place entry = args.chunks[gb_min(first, args.chunk_count) - 1].exit;
            sync_block();
            if (!any_in_block(first < args.chunk_count && correct_group(args, first, entry)))
                break;
            if (++extra_rounds > MOST_EXTRA_ROUNDS)
                return false;
        }
    }
    return true;
}

/* Each thread has a run of chunks, so that one sum over the block serves however many there are. */
template <class Field>
GB_INLINE void sum_earlier_chunks(const gb_jpeg_decode_args &args, Field field) {
    const int each = gb_ceil_div(args.chunk_count, GB_JPEG_JOIN_THREADS), first = thread_index() * each,
              end = gb_min(first + each, args.chunk_count);
    unsigned sum = 0;
    for (int i = first; i < end; i++)
        sum += field(args.chunks[i]);
    sum = sum_over_block(sum).before;
    for (int i = first; i < end; i++) {
        const unsigned own = field(args.chunks[i]);
        field(args.chunks[i]) = sum;
        sum += own;
    }
}

KERNEL(gb_jpeg_decode_args, GB_JPEG_JOIN_THREADS, 1) {
    if (!join_groups(args) && thread_index() == 0)
        *args.declined = true;
    sum_earlier_chunks(args, [](gb_jpeg_chunk &chunk) -> unsigned & { return chunk.blocks; });
    for (int c = 0; c < args.frame.components; c++)
        sum_earlier_chunks(args, [c](gb_jpeg_chunk &chunk) -> unsigned & { return chunk.dc[c]; });
}
