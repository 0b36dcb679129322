/* Sums over the threads of a block, which all take part. They use the first GB_JPEG_SUM_SHARED bytes of
 * shared memory. */
#ifndef GB_KERNELS_CUDA_JPEG_BLOCK_SUM_H
#define GB_KERNELS_CUDA_JPEG_BLOCK_SUM_H

#include "cuda/common.h"
#include "cuda/jpeg/codec_args.h"

struct BlockSum {
    unsigned before, total; /* over the earlier threads, and over all */
};

GB_INLINE BlockSum sum_over_block(unsigned value) {
    unsigned *of_warp = reinterpret_cast<unsigned *>(shared_memory());
    const unsigned through = sum_through_lane(value);
    sync_block();
    if (lane_index() == GB_WARP - 1)
        of_warp[warp_index()] = through;
    sync_block();
    const unsigned own = lane_index() < block_threads() / GB_WARP ? of_warp[lane_index()] : 0;
    const unsigned warps = sum_through_lane(own);
    return {shuffle(warps - own, warp_index()) + through - value, shuffle(warps, GB_WARP - 1)};
}

GB_INLINE bool any_in_block(bool condition) {
    return sum_over_block(condition).total > 0;
}

#endif
