/* Makes the chunks of each group agree: each begins where the one before it ends. */
#include "cuda/jpeg/huffman.h"

KERNEL(gb_jpeg_decode_args, GB_JPEG_GROUP, 4) {
    const int index = block_index() * GB_JPEG_GROUP + thread_index();
    const bool exists = index < args.chunk_count;
    const Extent extent = extent_of(args, index);
    const bool follows = exists && thread_index() > 0 && index > extent.first_chunk;
    gb_jpeg_place entry = {index * CHUNK_BITS, 0};
    bool is_new = exists;
    do {
        if (is_new)
            args.chunks[index] = follow_chunk(args, entry, extent.end_bit);
        sync_block();
        const gb_jpeg_place told = follows ? args.chunks[index - 1].exit : entry;
        is_new = !is_same(told, entry);
        entry = told;
    } while (any_in_block(is_new));
}
