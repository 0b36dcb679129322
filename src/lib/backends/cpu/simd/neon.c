/* The vector primitives for aarch64, and the inner loops instantiated with them. */
#include <arm_neon.h>

#include "lib/backends/cpu/ops.h"

#define LANES 4
#include "lib/backends/cpu/simd/vector.h"

GB_INLINE vfloat fused(vfloat a, vfloat b, vfloat c) {
    return vfmaq_f32(c, a, b);
}

GB_INLINE vfloat choose(vint mask, vfloat if_set, vfloat if_clear) {
    return vbslq_f32((uint32x4_t)mask, if_set, if_clear);
}

/* NEON's own minimum and maximum treat a NaN otherwise. */
GB_INLINE vfloat minimum(vfloat a, vfloat b) {
    return choose(a < b, a, b);
}

GB_INLINE vfloat maximum(vfloat a, vfloat b) {
    return choose(a > b, a, b);
}

GB_INLINE bool all_set(vint mask) {
    return vminvq_u32((uint32x4_t)mask) != 0;
}

GB_INLINE vfloat permute_in_fours(vfloat values, vint order) {
    return (vfloat)vqtbl1q_u8((uint8x16_t)values, (uint8x16_t)((order & 3) * 0x04040404 + 0x03020100));
}

GB_INLINE vfloat gather(const float *table, vint index) {
    return (vfloat){table[index[0]], table[index[1]], table[index[2]], table[index[3]]};
}

GB_INLINE vint load_u8(const uint8_t *in) {
    uint32_t word;
    __builtin_memcpy(&word, in, sizeof word);
    return (vint)vmovl_u16(vget_low_u16(vmovl_u8((uint8x8_t)vdup_n_u32(word))));
}

GB_INLINE vint load_u16(const uint16_t *in) {
    return (vint)vmovl_u16(vld1_u16(in));
}

GB_INLINE vshort load_u8_as_shorts(const uint8_t *in) {
    return (vshort)vmovl_u8(vld1_u8(in));
}

GB_INLINE vshort join_dots(vint low, vint high) {
    return vqmovn_high_s32(vqmovn_s32(low), high);
}

GB_INLINE void store_shorts_as_u8(uint8_t *out, vshort first, vshort second) {
    vst1q_u8(out, vqmovun_high_s16(vqmovun_s16(first), second));
}

GB_INLINE void store_u8(uint8_t *out, const vint values[4]) {
    store_shorts_as_u8(out, join_dots(values[0], values[1]), join_dots(values[2], values[3]));
}

GB_INLINE void store_u16(uint16_t *out, const vint values[2]) {
    vst1q_u16(out, vqmovun_high_s32(vqmovun_s32(values[0]), values[1]));
}

/* The weights are the same in every lane. */
GB_INLINE vint dot_low(vshort a, vshort b, vint weights) {
    return vmlal_laneq_s16(vmull_laneq_s16(vget_low_s16(a), (int16x8_t)weights, 0), vget_low_s16(b),
                           (int16x8_t)weights, 1);
}

GB_INLINE vint dot_high(vshort a, vshort b, vint weights) {
    return vmlal_high_laneq_s16(vmull_high_laneq_s16(a, (int16x8_t)weights, 0), b, (int16x8_t)weights, 1);
}

GB_INLINE vshort multiply_high(vshort values, uint16_t factor) {
    const uint32x4_t low = vmull_n_u16(vget_low_u16((uint16x8_t)values), factor),
                     high = vmull_high_n_u16((uint16x8_t)values, factor);
    return (vshort)vuzp2q_u16((uint16x8_t)low, (uint16x8_t)high);
}

GB_INLINE pixel_f32 fused_pixel(float weight, pixel_f32 value, pixel_f32 sum) {
    return vfmaq_n_f32(sum, value, weight);
}

#include "lib/backends/cpu/simd/install.h"

void gb_cpu_ops_use_neon(gb_cpu_ops *ops) {
    install(ops, "NEON");
}
