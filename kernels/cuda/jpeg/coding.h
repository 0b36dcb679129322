/* Writing Huffman codes. */
#ifndef GB_KERNELS_CUDA_JPEG_CODING_H
#define GB_KERNELS_CUDA_JPEG_CODING_H

#include "cuda/common.h"
#include "cuda/jpeg/codec_args.h"

/* At most 27, in the low end of the word. */
struct Bits {
    unsigned value;
    int count;
};

/* The code for some zeros and the size of a value, followed by the value. */
GB_INLINE Bits code_for(const gb_jpeg_codes &codes, int zeros, int value) {
    const int size = 32 - leading_zeros(unsigned(value < 0 ? -value : value));
    const unsigned entry = codes.of[zeros << 4 | size];
    const unsigned digits = unsigned(value - (value < 0)) & ((1U << size) - 1);
    return {entry >> 8 << size | digits, int(entry & 255) + size};
}

#endif
