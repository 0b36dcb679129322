/* The formats and pixels of portable/pixels.h, as types for templates. */
#ifndef GB_KERNELS_CUDA_PIXELS_H
#define GB_KERNELS_CUDA_PIXELS_H

#include "cuda/common.h"
#include "portable/pixels.h"

template <int CODE_>
struct Format {
    static constexpr int CODE = CODE_, TYPE = CODE & TYPE_BITS, PIXEL_BYTES = CHANNELS << TYPE;
};

typedef Format<WORKING> WorkingFormat;

/* These call action(a Format). */
template <int TYPE, bool MAY_CURVE, class Action>
GB_INLINE void with_format_of_type(const gb_encoding &encoding, Action action) {
    WITH_FORMAT_OF_TYPE(encoding, TYPE, MAY_CURVE, action(Format<format>{}))
}

template <bool IS_OUTPUT, class Action>
GB_INLINE void with_format(const gb_encoding &encoding, Action action) {
    WITH_FORMAT(encoding, IS_OUTPUT, action(Format<format>{}));
}

template <int TYPE>
GB_INLINE unsigned unpack_integer(const unsigned *words, int index) {
    return TYPE == GB_U8 ? pick_bytes(words[index / 4], 0, 0x4440 + index % 4)
                         : pick_bytes(words[index / 2], 0, index % 2 ? 0x4432 : 0x4410);
}

/* Word `index` of some samples, which come from gb_encode_pixel. */
template <int TYPE>
GB_INLINE unsigned pack_word(const float *samples, int index) {
    const float *s = samples + index * (4 >> TYPE);
    if (TYPE == GB_F32)
        return bit_cast<unsigned>(s[0]);
    if (TYPE == GB_U16)
        return pack_low_shorts(floor_bits(s[0]), floor_bits(s[1]));
    return pack_low_bytes(floor_bits(s[0]), floor_bits(s[1]), floor_bits(s[2]), floor_bits(s[3]));
}

#endif
