/* lib/plan/pixel.h on vectors. Only images of 2 or 4 channels have alpha, so no pixel with alpha straddles
 * two vectors. The unit of work is a block of four vectors, which is one vector of bytes. */
#ifndef GB_LIB_BACKENDS_CPU_SIMD_CONVERT_H
#define GB_LIB_BACKENDS_CPU_SIMD_CONVERT_H

#include "lib/backends/cpu/simd/vector.h"

typedef struct lane_roles {
    vint is_colour;
    vint alpha_order; /* for each lane, where its pixel's alpha is */
} lane_roles;

GB_INLINE lane_roles roles_of(const gb_encoding *encoding) {
    vint lane;
    for (int i = 0; i < LANES; i++)
        lane[i] = i % 4;
    const int last = encoding->colours < encoding->channels ? encoding->channels - 1 : 4;
    return (lane_roles){(lane & last) != last, lane | (last & 3)};
}

GB_INLINE vfloat load_samples(const uint8_t *block, ptrdiff_t vector, int type) {
    if (type == GB_F32)
        return ((const vfloat *)block)[vector];
    return to_float(type == GB_U8 ? load_u8(block + vector * LANES)
                                  : load_u16((const uint16_t *)block + vector * LANES));
}

GB_INLINE void decode_block(float *values, const uint8_t *block, const gb_encoding *encoding,
                            lane_roles roles, int type, bool plain) {
    UNROLL
    for (int v = 0; v < 4; v++) {
        const vfloat stored = load_samples(block, v, type);
        vfloat value = stored;
        if (!plain && encoding->curve) {
            const vint index = truncate_to_int(minimum(stored, splat(encoding->max)));
            value = choose(roles.is_colour, gather(encoding->curve, index), stored);
        }
        if (!plain && encoding->weighted) {
            const vfloat coverage = permute_in_fours(stored, roles.alpha_order) * encoding->inverse_full;
            value = choose(roles.is_colour, value * coverage, stored);
        }
        ((vfloat *)values)[v] = value;
    }
}

GB_INLINE void decode_as(float *values, const uint8_t *samples, int count, gb_encoding encoding, int type,
                         bool plain) {
    const lane_roles roles = roles_of(&encoding);
    ptrdiff_t i = 0;
    for (; i + BYTES <= count; i += BYTES)
        decode_block(values + i, samples + (i << type), &encoding, roles, type, plain);
    if (i < count) {
        _Alignas(float) uint8_t tail[BYTES * sizeof(float)];
        memset(tail, 0, (size_t)BYTES << type);
        memcpy(tail, samples + (i << type), (size_t)(count - i) << type);
        decode_block(values + i, tail, &encoding, roles, type, plain);
    }
}

static void decode(float *values, const void *samples, int pixels, const gb_encoding *encoding) {
    const int count = pixels * encoding->channels;
    const bool plain = !encoding->curve && !encoding->weighted;
    if (plain && encoding->type == GB_F32)
        memcpy(values, samples, (size_t)count * sizeof *values);
    else if (plain && encoding->type == GB_U8)
        decode_as(values, samples, count, *encoding, GB_U8, true);
    else if (encoding->type == GB_U8)
        decode_as(values, samples, count, *encoding, GB_U8, false);
    else if (encoding->type == GB_U16)
        decode_as(values, samples, count, *encoding, GB_U16, false);
    else
        decode_as(values, samples, count, *encoding, GB_F32, false);
}

GB_INLINE vint are_opaque(const gb_encoding *encoding, vfloat alpha) {
    return (alpha >= encoding->full * GB_OPAQUE_SHARE) & (alpha <= encoding->full * (2.0F - GB_OPAQUE_SHARE));
}

GB_INLINE vfloat unweight(const gb_encoding *encoding, vfloat value, lane_roles roles, int type) {
    const vfloat alpha = permute_in_fours(value, roles.alpha_order);
    if (type == GB_F32)
        return choose(roles.is_colour, choose(alpha == 0, splat(0), value / (alpha / encoding->full)), value);
    const vint unchanged = are_opaque(encoding, alpha) | ~roles.is_colour;
    if (all_set(unchanged))
        return value;
    const vint visible = fused(alpha, splat(encoding->scale), splat(GB_HALF)) >= 1;
    return choose(unchanged, value, value * choose(visible, encoding->full / alpha, splat(0)));
}

GB_INLINE vfloat apply_curve(const gb_encoding *encoding, vfloat value) {
    const vfloat light = minimum(maximum(value * encoding->inverse_full, splat(0)), splat(1));
    const vint index = ((vint)light >> GB_CURVE_SHIFT) - GB_CURVE_FIRST;
    const vint segment = (index & (index > 0)) * 2;
    const vfloat curved =
        fused(light, gather(encoding->curve + 1, segment), gather(encoding->curve, segment));
    return choose(light <= GB_CURVE_KNEE, value * GB_CURVE_TOE, curved);
}

GB_INLINE void encode_block(uint8_t *block, const float *values, const gb_encoding *encoding,
                            lane_roles roles, int type, bool plain) {
    vint levels[4];
    UNROLL
    for (int v = 0; v < 4; v++) {
        const vfloat working = ((const vfloat *)values)[v];
        vfloat value = !plain && encoding->weighted ? unweight(encoding, working, roles, type) : working;
        if (!plain && encoding->curve)
            value = choose(roles.is_colour, apply_curve(encoding, value), value);
        if (type == GB_F32) {
            ((vfloat *)block)[v] = value * encoding->scale;
            continue;
        }
        /* In this order a NaN passes the minimum; like all that is negative, it is then stored as 0. */
        value = minimum(splat(encoding->max), fused(value, splat(encoding->scale), splat(GB_HALF)));
        if (!plain && encoding->overlay) {
            const vint keep = are_opaque(encoding, permute_in_fours(working, roles.alpha_order));
            value = choose(keep, load_samples(block, v, type), value);
        }
        levels[v] = truncate_to_int(value);
    }
    if (type == GB_U8) {
        store_u8(block, levels);
    } else if (type == GB_U16) {
        store_u16((uint16_t *)block, levels);
        store_u16((uint16_t *)block + SHORTS, levels + 2);
    }
}

GB_INLINE void encode_as(uint8_t *samples, const float *values, int count, gb_encoding encoding, int type,
                         bool plain) {
    const lane_roles roles = roles_of(&encoding);
    ptrdiff_t i = 0;
    for (; i + BYTES <= count; i += BYTES)
        encode_block(samples + (i << type), values + i, &encoding, roles, type, plain);
    if (i < count) {
        _Alignas(float) uint8_t tail[BYTES * sizeof(float)];
        if (encoding.overlay)
            memcpy(tail, samples + (i << type), (size_t)(count - i) << type);
        encode_block(tail, values + i, &encoding, roles, type, plain);
        memcpy(samples + (i << type), tail, (size_t)(count - i) << type);
    }
}

static void encode(void *samples, const float *values, int pixels, const gb_encoding *encoding) {
    const int count = pixels * encoding->channels;
    const bool plain = !encoding->curve && !encoding->weighted;
    if (plain && encoding->type == GB_F32 && encoding->scale == 1)
        memcpy(samples, values, (size_t)count * sizeof *values);
    else if (plain && encoding->type == GB_U8)
        encode_as(samples, values, count, *encoding, GB_U8, true);
    else if (encoding->type == GB_U8)
        encode_as(samples, values, count, *encoding, GB_U8, false);
    else if (encoding->type == GB_U16)
        encode_as(samples, values, count, *encoding, GB_U16, false);
    else
        encode_as(samples, values, count, *encoding, GB_F32, false);
}

#endif
