/* Loading and storing single pixels of any encoding. */
#ifndef GB_KERNELS_PORTABLE_PIXELS_H
#define GB_KERNELS_PORTABLE_PIXELS_H

#include "portable/common.h"

typedef struct ALIGNED(4 * SLOTS) Pixel {
    float at[SLOTS];
#ifdef __cplusplus
    GB_MEMBER float &operator[](int c) {
        return at[c];
    }

    GB_MEMBER float operator[](int c) const {
        return at[c];
    }
#endif
} Pixel;

GB_INLINE Pixel zero_pixel(void) {
    const Pixel zero = {{0}};
    return zero;
}

GB_INLINE void add_weighted(Pixel *sum, float weight, Pixel pixel) {
    UNROLL
    for (int c = 0; c < CHANNELS; c++)
        sum->at[c] = __builtin_fmaf(weight, pixel.at[c], sum->at[c]);
}

GB_INLINE void snap_pixel(Pixel *sum, Pixel middle, float snap) {
    UNROLL
    for (int c = 0; c < CHANNELS; c++)
        sum->at[c] = gb_snap(sum->at[c], middle.at[c], snap);
}

/* ---- Formats ----
 *
 * A format is what is known of an encoding at compile time: its type, and these bits. A kernel branches on it
 * once, outside its loops, since a branch between two loads keeps the second from starting before the first
 * has arrived. */
enum {
    TYPE_BITS = 3,
    WEIGHTED = 4,
    CURVED = 8, /* and perhaps weighted */
    WORKING = GB_F32
};

#define AS_FORMAT(value, statement)                                                                          \
    {                                                                                                        \
        const int format = (value);                                                                          \
        statement;                                                                                           \
    }

#define WITH_FORMAT_OF_TYPE(encoding, known_type, may_curve, statement)                                      \
    if ((may_curve) && (encoding).curve)                                                                     \
        AS_FORMAT((known_type) + CURVED, statement)                                                          \
    else if (CHANNELS % 2 == 0 && (encoding).weighted)                                                       \
        AS_FORMAT((known_type) + WEIGHTED, statement)                                                        \
    else                                                                                                     \
        AS_FORMAT(known_type, statement)

#define WITH_FORMAT(encoding, floats_may_curve, statement)                                                   \
    do {                                                                                                     \
        if ((encoding).type == GB_U8) {                                                                      \
            WITH_FORMAT_OF_TYPE(encoding, GB_U8, 1, statement)                                               \
        } else if ((encoding).type == GB_U16) {                                                              \
            WITH_FORMAT_OF_TYPE(encoding, GB_U16, 1, statement)                                              \
        } else {                                                                                             \
            WITH_FORMAT_OF_TYPE(encoding, GB_F32, floats_may_curve, statement)                               \
        }                                                                                                    \
    } while (0)

/* These run a statement in which `format` is a constant. */
#define WITH_INPUT_FORMAT(encoding, statement) WITH_FORMAT(encoding, 0, statement)
#define WITH_OUTPUT_FORMAT(encoding, statement) WITH_FORMAT(encoding, 1, statement)

/* The same encoding, with what is known spelled out for the compiler. */
GB_INLINE gb_encoding known(int format, gb_encoding encoding) {
    const int may_weight = CHANNELS % 2 == 0 && (format & (WEIGHTED | CURVED));
    ASSUME(!(format & CURVED) || encoding.curve);
    encoding.type = format & TYPE_BITS;
    encoding.curve = format & CURVED ? encoding.curve : 0;
    encoding.colours = CHANNELS % 2 == 0 && encoding.colours < CHANNELS ? CHANNELS - 1 : CHANNELS;
    encoding.weighted = may_weight && (!(format & CURVED) || encoding.weighted);
    encoding.overlay = may_weight && encoding.overlay;
    return encoding;
}

GB_INLINE int pixel_bytes(int format) {
    return CHANNELS << (format & TYPE_BITS);
}

/* Whether an aligned pixel is one, two or four words. */
GB_INLINE int is_whole_words(int format) {
    return CHANNELS != 3 && pixel_bytes(format) >= 4;
}

GB_INLINE GB_GLOBAL byte *pixel_address(int format, const gb_surface *surface, int x, int y) {
    return gb_window_row(&surface->window, y) + (gb_int64)x * pixel_bytes(format);
}

/* ---- Loading. Fetching and decoding are separate, so that other work can go between them. ---- */

/* A pixel's own words if it is whole ones, and else a word for each sample. */
typedef FourWords StoredPixel;

GB_INLINE StoredPixel stored_zero(void) {
    const StoredPixel zero = {{0}};
    return zero;
}

GB_INLINE unsigned load_sample(int type, const GB_GLOBAL byte *samples, int index) {
    return type == GB_U8    ? samples[index]
           : type == GB_U16 ? ((const GB_GLOBAL unsigned short *)samples)[index]
                            : ((const GB_GLOBAL unsigned *)samples)[index];
}

GB_INLINE StoredPixel fetch_pixel(int format, const GB_GLOBAL byte *address, int is_aligned) {
    const int type = format & TYPE_BITS, per_word = is_whole_words(format) ? 4 >> type : 1;
    StoredPixel stored = stored_zero();
    if (!is_whole_words(format) || !is_aligned) {
        UNROLL
        for (int c = 0; c < CHANNELS; c++)
            stored.at[c / per_word] |= load_sample(type, address, c) << c % per_word * (8 << type);
    } else if (pixel_bytes(format) == 16) {
        stored = *(const GB_GLOBAL FourWords *)address;
    } else if (pixel_bytes(format) == 8) {
        const TwoWords words = *(const GB_GLOBAL TwoWords *)address;
        stored.at[0] = words.at[0];
        stored.at[1] = words.at[1];
    } else {
        stored.at[0] = *(const GB_GLOBAL unsigned *)address;
    }
    return stored;
}

/* Sample `index` of some words. */
GB_INLINE float unpack_sample(int type, const unsigned *words, int index) {
    if (type == GB_F32)
        return gb_float_of_bits(words[index]);
    const unsigned order = type == GB_U8 ? 0x7440 + index % 4 : index % 2 ? 0x7432 : 0x7410;
    return gb_float_of_bits(pick_bytes(words[index >> (2 - type)], 0x4b000000, order)) - 8388608.0F;
}

GB_INLINE Pixel decode_pixel(int format, StoredPixel stored, const gb_surface *source) {
    const gb_encoding encoding = known(format, source->encoding);
    Pixel pixel = zero_pixel();
    UNROLL
    for (int c = 0; c < CHANNELS; c++)
        pixel.at[c] =
            unpack_sample(encoding.type, stored.at, is_whole_words(format) ? c : c * (4 >> encoding.type));
    gb_decode_pixel(&encoding, CHANNELS, pixel.at);
    return pixel;
}

GB_INLINE Pixel load_pixel(int format, const gb_surface *source, int x, int y) {
    return decode_pixel(
        format,
        fetch_pixel(format, pixel_address(format, source, x, y), source->alignment >= pixel_bytes(format)),
        source);
}

/* Working values between stages are always aligned. */
GB_INLINE Pixel load_working(const gb_surface *source, const GB_GLOBAL byte *row, int x) {
    return decode_pixel(WORKING, fetch_pixel(WORKING, row + (gb_int64)x * pixel_bytes(WORKING), 1), source);
}

/* A column of the source, extended by an edge mode. */
typedef struct {
    const gb_surface *source;
    int x, height, edge;
} Column;

enum {
    MOST_FETCHED = 8
};

/* The edge rule is long and seldom needed, and the driver has to compile every copy. So the loop is not
 * unrolled, and shifts its results along, since registers cannot be indexed. */
GB_INLINE void find_sources(int *sources, int count, int first, int step, int size, int edge) {
    NO_UNROLL
    for (int n = 0; n < count; n++) {
        UNROLL
        for (int i = 1; i < count; i++)
            sources[i - 1] = sources[i];
        sources[count - 1] = gb_edge_source(first + n * step, size, edge);
    }
}

/* `count` pixels from row y on, `step` rows apart. */
GB_INLINE void fetch_column(int format, StoredPixel *stored, int count, Column column, int y, int step) {
    const gb_window *window = &column.source->window;
    const gb_int64 offset = (gb_int64)column.x * pixel_bytes(format);
    const int is_aligned = column.source->alignment >= pixel_bytes(format);
    if (y >= window->rows.first && y + (count - 1) * step < window->rows.end &&
        (is_aligned || !is_whole_words(format))) {
        const GB_GLOBAL byte *address = gb_window_row(window, y) + offset;
        UNROLL
        for (int i = 0; i < count; i++, address += window->stride * step)
            stored[i] = fetch_pixel(format, address, 1);
        keep_branch(); /* merging the two ways' last loads would put the pixels in local memory */
        return;
    }
    int rows[MOST_FETCHED] = {0};
    find_sources(rows, count, y, step, column.height, column.edge);
    UNROLL
    for (int i = 0; i < count; i++) {
        stored[i] = stored_zero();
        if (rows[i] != GB_OUTSIDE)
            stored[i] = fetch_pixel(format, nearest_row(window, rows[i]) + offset, is_aligned);
    }
}

GB_INLINE void decode_column(int format, Pixel *pixels, const StoredPixel *stored, int count, Column column) {
    UNROLL
    for (int i = 0; i < count; i++)
        pixels[i] = decode_pixel(format, stored[i], column.source);
}

GB_INLINE void load_column(int format, Pixel *pixels, int count, Column column, int y, int step) {
    StoredPixel stored[MOST_FETCHED];
    fetch_column(format, stored, count, column, y, step);
    decode_column(format, pixels, stored, count, column);
}

/* ---- Storing ---- */

GB_INLINE void store_sample(int type, GB_GLOBAL byte *samples, int index, unsigned bits) {
    if (type == GB_U8)
        samples[index] = (byte)bits;
    else if (type == GB_U16)
        ((GB_GLOBAL unsigned short *)samples)[index] = (unsigned short)bits;
    else
        ((GB_GLOBAL unsigned *)samples)[index] = bits;
}

/* `samples` are as gb_encode_pixel leaves them. */
GB_INLINE void store_encoded(int format, GB_GLOBAL byte *address, Pixel samples, int is_aligned) {
    const int type = format & TYPE_BITS;
    FourWords bits = {{0}};
    UNROLL
    for (int c = 0; c < CHANNELS; c++)
        bits.at[c] = type == GB_F32 ? gb_float_bits(samples.at[c]) : floor_bits(samples.at[c], 1);
    const TwoWords shorts = {{pack_low_shorts(bits.at[0], bits.at[1]),
                              pack_low_shorts(bits.at[2], bits.at[3])}},
                   floats = {{bits.at[0], bits.at[1]}};
    if (!is_whole_words(format) || !is_aligned) {
        UNROLL
        for (int c = 0; c < CHANNELS; c++)
            store_sample(type, address, c, bits.at[c]);
    } else if (pixel_bytes(format) == 16) {
        *(GB_GLOBAL FourWords *)address = bits;
    } else if (pixel_bytes(format) == 8) {
        *(GB_GLOBAL TwoWords *)address = type == GB_F32 ? floats : shorts;
    } else {
        *(GB_GLOBAL unsigned *)address = type == GB_F32 ? bits.at[0]
                                         : type == GB_U16
                                             ? shorts.at[0]
                                             : pack_low_bytes(bits.at[0], bits.at[1], bits.at[2], bits.at[3]);
    }
}

GB_INLINE void store_pixel(int format, const gb_surface *target, GB_GLOBAL byte *address, Pixel pixel) {
    const gb_encoding encoding = known(format, target->encoding);
    if (encoding.overlay && gb_is_opaque(&encoding, pixel.at[CHANNELS - 1]))
        return;
    gb_encode_pixel(&encoding, CHANNELS, pixel.at);
    store_encoded(format, address, pixel, target->alignment >= pixel_bytes(format));
}

GB_INLINE void store_at(int format, const gb_surface *target, int x, int y, Pixel pixel) {
    store_pixel(format, target, pixel_address(format, target, x, y), pixel);
}

/* There are `count` pixels, and as many rows or fewer. */
GB_INLINE void store_rows(int format, const gb_surface *target, int x, gb_span rows, const Pixel *pixels,
                          int count) {
    GB_GLOBAL byte *address = pixel_address(format, target, x, rows.first);
    UNROLL
    for (int i = 0; i < count; i++, address += target->window.stride)
        if (rows.first + i < rows.end)
            store_pixel(format, target, address, pixels[i]);
}

#endif
