/* Loading and storing single pixels of any encoding. */
#ifndef GB_KERNELS_PIXELS_H
#define GB_KERNELS_PIXELS_H

#include "common.h"

/* What is known of an encoding at compile time. A kernel branches on it once, outside its loops, since a
 * branch between two loads keeps the second from starting before the first has arrived. */
template <int TYPE_, bool CURVED_, bool WEIGHTED_>
struct Format {
    static constexpr int TYPE = TYPE_, PIXEL_BYTES = CHANNELS << TYPE;
    static constexpr bool CURVED = CURVED_,
                          WEIGHTED = WEIGHTED_ && CHANNELS % 2 == 0; /* CURVED: perhaps weighted */

    /* The same encoding, with what is known spelled out for the compiler. */
    GB_INLINE gb_encoding known(gb_encoding encoding) {
        ASSUME(!CURVED || encoding.curve);
        encoding.type = TYPE;
        encoding.curve = CURVED ? encoding.curve : nullptr;
        encoding.colours = CHANNELS % 2 == 0 && encoding.colours < CHANNELS ? CHANNELS - 1 : CHANNELS;
        encoding.weighted = WEIGHTED && (!CURVED || encoding.weighted);
        encoding.overlay = WEIGHTED && encoding.overlay;
        return encoding;
    }
};

typedef Format<GB_F32, false, false> WorkingFormat;

/* Calls action(a Format). Float input never has a curve. */
template <int TYPE, bool MAY_CURVE, class Action>
GB_INLINE void with_format_of_type(const gb_encoding &encoding, Action action) {
    if (MAY_CURVE && encoding.curve)
        action(Format<TYPE, MAY_CURVE, true>{});
    else if (CHANNELS % 2 == 0 && encoding.weighted)
        action(Format<TYPE, false, true>{});
    else
        action(Format<TYPE, false, false>{});
}

template <bool IS_OUTPUT, class Action>
GB_INLINE void with_format(const gb_encoding &encoding, Action action) {
    if (encoding.type == GB_U8)
        with_format_of_type<GB_U8, true>(encoding, action);
    else if (encoding.type == GB_U16)
        with_format_of_type<GB_U16, true>(encoding, action);
    else
        with_format_of_type<GB_F32, IS_OUTPUT>(encoding, action);
}

/* Sample `index` of some words. */
template <int TYPE>
GB_INLINE float unpack_sample(const unsigned *words, int index) {
    if (TYPE == GB_F32)
        return bit_cast<float>(words[index]);
    const unsigned bits = TYPE == GB_U8
                              ? pick_bytes(words[index / 4], INTEGER_FLOAT_BITS, 0x7440 + index % 4)
                              : pick_bytes(words[index / 2], INTEGER_FLOAT_BITS, index % 2 ? 0x7432 : 0x7410);
    return bit_cast<float>(bits) - INTEGER_FLOATS;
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

template <int TYPE>
struct Sample {
    typedef unsigned Type;
};
template <>
struct Sample<GB_U8> {
    typedef byte Type;
};
template <>
struct Sample<GB_U16> {
    typedef unsigned short Type;
};

/* A pixel as it comes from memory: one vector of words where its size allows, else a word for each sample. */
template <int TYPE>
struct StoredPixel {
    static constexpr int BYTES = CHANNELS << TYPE, PER_WORD = CHANNELS != 3 && BYTES >= 4 ? 4 >> TYPE : 1;
    static constexpr bool WHOLE = CHANNELS != 3 && BYTES >= 4;
    typedef Vector<unsigned, CHANNELS / PER_WORD> Words;
    typedef typename Sample<TYPE>::Type Type;
    Words words;

    GB_MEMBER void fetch(const byte *address, bool aligned) {
        if (WHOLE && aligned) {
            words = *reinterpret_cast<const Words *>(address);
            return;
        }
        words = Words{};
        UNROLL
        for (int c = 0; c < CHANNELS; c++)
            words[c / PER_WORD] |= unsigned(reinterpret_cast<const Type *>(address)[c])
                                   << c % PER_WORD * (8 << TYPE);
    }

    GB_MEMBER Pixel decode(const gb_encoding &encoding) const {
        Pixel pixel = {};
        UNROLL
        for (int c = 0; c < CHANNELS; c++)
            pixel[c] = unpack_sample<TYPE>(words.item, WHOLE ? c : c * (4 >> TYPE));
        gb_decode_pixel(&encoding, CHANNELS, pixel.item);
        return pixel;
    }

    /* `samples` are as gb_encode_pixel leaves them. */
    GB_INLINE void store(byte *address, const Pixel &samples, bool aligned) {
        if (WHOLE && aligned) {
            Words packed;
            UNROLL
            for (int i = 0; i < CHANNELS / PER_WORD; i++)
                packed[i] = pack_word<TYPE>(samples.item, i);
            *reinterpret_cast<Words *>(address) = packed;
            return;
        }
        UNROLL
        for (int c = 0; c < CHANNELS; c++)
            reinterpret_cast<Type *>(address)[c] =
                Type(TYPE == GB_F32 ? bit_cast<unsigned>(samples[c]) : floor_bits(samples[c]));
    }
};

/* The edge rule is long and seldom needed, and the driver has to compile every copy. So the loop is not
 * unrolled, and shifts its results along, since registers cannot be indexed. */
template <int N>
GB_INLINE Vector<int, N> edge_sources(int first, int step, int size, int edge) {
    Vector<int, N> sources = {};
    NO_UNROLL
    for (int n = 0; n < N; n++) {
        UNROLL
        for (int i = 1; i < N; i++)
            sources[i - 1] = sources[i];
        sources[N - 1] = gb_edge_source(first + n * step, size, edge);
    }
    return sources;
}

/* N pixels of one column of the extended source. Fetching and decoding are separate, so that other work
 * can go between them. */
template <class F, int N>
struct ColumnPiece {
    StoredPixel<F::TYPE> stored[N];

    /* From row y on, `step` rows apart. */
    GB_MEMBER void fetch(const gb_surface &source, int x, int y, int height, int edge, int step = 1) {
        const gb_int64 offset = gb_int64(x) * F::PIXEL_BYTES;
        const bool aligned = source.alignment >= F::PIXEL_BYTES;
        if (y >= source.window.rows.first && y + (N - 1) * step < source.window.rows.end &&
            (aligned || !stored[0].WHOLE)) {
            const byte *address = gb_window_row(&source.window, y) + offset;
            UNROLL
            for (int i = 0; i < N; i++, address += source.window.stride * step)
                stored[i].fetch(address, true);
            keep_branch(); /* merging the two ways' last loads would put the pixels in local memory */
            return;
        }
        const Vector<int, N> rows = edge_sources<N>(y, step, height, edge);
        UNROLL
        for (int i = 0; i < N; i++) {
            stored[i] = {};
            if (rows[i] != GB_OUTSIDE)
                stored[i].fetch(nearest_row(source.window, rows[i]) + offset, aligned);
        }
    }

    GB_MEMBER void decode(Pixel (&pixels)[N], const gb_surface &source) const {
        const gb_encoding encoding = F::known(source.encoding);
        UNROLL
        for (int i = 0; i < N; i++)
            pixels[i] = stored[i].decode(encoding);
    }
};

template <class F>
GB_INLINE void store_pixel(const gb_surface &target, byte *address, Pixel pixel) {
    const gb_encoding encoding = F::known(target.encoding);
    if (encoding.overlay && gb_is_opaque(&encoding, pixel[CHANNELS - 1]))
        return;
    gb_encode_pixel(&encoding, CHANNELS, pixel.item);
    StoredPixel<F::TYPE>::store(address, pixel, target.alignment >= F::PIXEL_BYTES);
}

template <class F>
GB_INLINE byte *pixel_address(const gb_surface &surface, int x, int y) {
    return gb_window_row(&surface.window, y) + gb_int64(x) * F::PIXEL_BYTES;
}

GB_INLINE void add_weighted(Pixel &sum, float weight, const Pixel pixel) {
    UNROLL
    for (int c = 0; c < CHANNELS; c++)
        sum[c] = __builtin_fmaf(weight, pixel[c], sum[c]);
}

GB_INLINE void snap_pixel(Pixel &sum, const Pixel middle, float snap) {
    UNROLL
    for (int c = 0; c < CHANNELS; c++)
        sum[c] = gb_snap(sum[c], middle[c], snap);
}

#endif
