/* Loading and storing single pixels of any encoding. The type is a branch that all threads take the
 * same way, once for a batch, which costs little and saves a module for every type. */
#ifndef GB_KERNELS_PIXELS_H
#define GB_KERNELS_PIXELS_H

#include "common.h"

GB_INLINE float to_float(unsigned sample) {
    return bit_cast<float>(sample | INTEGER_FLOAT_BITS) - INTEGER_FLOATS;
}

/* Sample `index` of some words. */
template <int TYPE> GB_INLINE float unpack_sample(const unsigned *words, int index) {
    if (TYPE == GB_F32)
        return bit_cast<float>(words[index]);
    const unsigned bits = TYPE == GB_U8 ? pick_bytes(words[index / 4], INTEGER_FLOAT_BITS, 0x7440 + index % 4)
                                        : pick_bytes(words[index / 2], INTEGER_FLOAT_BITS, index % 2 ? 0x7432 : 0x7410);
    return bit_cast<float>(bits) - INTEGER_FLOATS;
}

/* Word `index` of some samples, which come from gb_encode_pixel. */
template <int TYPE> GB_INLINE unsigned pack_word(const float *samples, int index) {
    const float *s = samples + index * (4 >> TYPE);
    if (TYPE == GB_F32)
        return bit_cast<unsigned>(s[0]);
    if (TYPE == GB_U16)
        return pack_low_shorts(floor_bits(s[0]), floor_bits(s[1]));
    return pack_low_bytes(floor_bits(s[0]), floor_bits(s[1]), floor_bits(s[2]), floor_bits(s[3]));
}

/* Whether a pixel of an aligned surface can move as one vector of words. */
template <int TYPE> struct Whole {
    static constexpr bool POSSIBLE = CHANNELS != 3 && (CHANNELS << TYPE) >= 4;
    static constexpr int WORDS = POSSIBLE ? (CHANNELS << TYPE) / 4 : 1;
    typedef Vector<unsigned, WORDS> Words;
};

template <int TYPE> GB_INLINE float load_sample(const byte *pixel, int c) {
    if (TYPE == GB_F32)
        return reinterpret_cast<const float *>(pixel)[c];
    return to_float(TYPE == GB_U8 ? pixel[c] : reinterpret_cast<const unsigned short *>(pixel)[c]);
}

template <int TYPE, int N>
GB_INLINE void load_samples(Pixel (&pixels)[N], const byte *const (&addresses)[N], bool aligned) {
    if (Whole<TYPE>::POSSIBLE && aligned) {
        UNROLL
        for (int i = 0; i < N; i++) {
            const auto words = *reinterpret_cast<const typename Whole<TYPE>::Words *>(addresses[i]);
            UNROLL
            for (int c = 0; c < CHANNELS; c++)
                pixels[i][c] = unpack_sample<TYPE>(words.item, c);
        }
    } else {
        UNROLL
        for (int i = 0; i < N * CHANNELS; i++)
            pixels[i / CHANNELS][i % CHANNELS] = load_sample<TYPE>(addresses[i / CHANNELS], i % CHANNELS);
    }
}

/* The branches repeat gb_decode_pixel's own, so that they are taken once and not for every sample. */
template <int N> GB_INLINE void decode_pixels(Pixel (&pixels)[N], const gb_encoding &encoding) {
    if (encoding.curve) {
        UNROLL
        for (int i = 0; i < N; i++)
            gb_decode_pixel(&encoding, CHANNELS, pixels[i].item);
    } else if (CHANNELS % 2 == 0 && encoding.weighted) {
        UNROLL
        for (int i = 0; i < N; i++)
            gb_decode_pixel(&encoding, CHANNELS, pixels[i].item);
    }
}

/* Working values of the pixels at N addresses. Those whose bit is set in `zeros` lie beyond a zero edge. */
template <int N>
GB_INLINE void load_pixels(Pixel (&pixels)[N], const byte *const (&addresses)[N], unsigned zeros,
                           const gb_surface &source) {
    if (source.encoding.type == GB_U8)
        load_samples<GB_U8>(pixels, addresses, source.aligned);
    else if (source.encoding.type == GB_U16)
        load_samples<GB_U16>(pixels, addresses, source.aligned);
    else
        load_samples<GB_F32>(pixels, addresses, source.aligned);
    decode_pixels(pixels, source.encoding);
    if (zeros) {
        UNROLL
        for (int i = 0; i < N; i++)
            if (zeros >> i & 1)
                pixels[i] = Pixel{};
    }
}

/* N pixels of column x, from row y of the extended source downwards. */
template <int N>
GB_INLINE void load_column(Pixel (&pixels)[N], const gb_surface &source, int x, int y, int height, int edge) {
    const long offset = long(x) * (CHANNELS << source.encoding.type);
    const byte *addresses[N];
    unsigned zeros = 0;
    if (y >= source.window.rows.first && y + N <= source.window.rows.end) {
        addresses[0] = gb_window_row(&source.window, y) + offset;
        UNROLL
        for (int i = 1; i < N; i++)
            addresses[i] = addresses[i - 1] + source.window.stride;
    } else {
        UNROLL
        for (int i = 0; i < N; i++) {
            const int row = gb_edge_source(y + i, height, edge);
            zeros |= unsigned(row == GB_OUTSIDE) << i;
            addresses[i] = nearest_row(source.window, row) + offset;
        }
    }
    load_pixels(pixels, addresses, zeros, source);
}

template <int TYPE> GB_INLINE void store_samples(byte *address, const Pixel &samples, bool aligned) {
    if (Whole<TYPE>::POSSIBLE && aligned) {
        typename Whole<TYPE>::Words words;
        UNROLL
        for (int i = 0; i < Whole<TYPE>::WORDS; i++)
            words[i] = pack_word<TYPE>(samples.item, i);
        *reinterpret_cast<typename Whole<TYPE>::Words *>(address) = words;
        return;
    }
    UNROLL
    for (int c = 0; c < CHANNELS; c++) {
        if (TYPE == GB_U8)
            address[c] = byte(floor_bits(samples[c]));
        else if (TYPE == GB_U16)
            reinterpret_cast<unsigned short *>(address)[c] = (unsigned short)floor_bits(samples[c]);
        else
            reinterpret_cast<float *>(address)[c] = samples[c];
    }
}

GB_INLINE void store_pixel(const gb_surface &target, int x, int y, Pixel pixel) {
    const gb_encoding &encoding = target.encoding;
    if (encoding.overlay && gb_is_opaque(&encoding, pixel[CHANNELS - 1]))
        return;
    gb_encode_pixel(&encoding, CHANNELS, pixel.item);
    byte *address = gb_window_row(&target.window, y) + long(x) * (CHANNELS << encoding.type);
    if (encoding.type == GB_U8)
        store_samples<GB_U8>(address, pixel, target.aligned);
    else if (encoding.type == GB_U16)
        store_samples<GB_U16>(address, pixel, target.aligned);
    else
        store_samples<GB_F32>(address, pixel, target.aligned);
}

#endif
