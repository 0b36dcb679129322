/* Vector types of LANES 32-bit lanes. An instruction set's file defines LANES, includes this, defines
 * the primitives declared here, and includes install.h. The rest is C's own operators on vectors. */
#ifndef GB_LIB_BACKENDS_CPU_SIMD_VECTOR_H
#define GB_LIB_BACKENDS_CPU_SIMD_VECTOR_H

#include "lib/backends/cpu/ops_running_sums.h"

/* Any address will do for these, so a pointer cast is a load or a store. */
typedef float vfloat __attribute__((vector_size(4 * LANES), aligned(1), may_alias));
typedef int32_t vint __attribute__((vector_size(4 * LANES), aligned(1), may_alias));
typedef int16_t vshort __attribute__((vector_size(4 * LANES), aligned(1), may_alias));

/* How many shorts and bytes a vector holds. */
enum {
    SHORTS = 2 * LANES,
    BYTES = 4 * LANES
};

#define UNROLL _Pragma("GCC unroll 8")

GB_INLINE vfloat fused(vfloat a, vfloat b, vfloat c); /* a * b + c, rounded once */
GB_INLINE vfloat minimum(vfloat a, vfloat b);         /* a < b ? a : b */
GB_INLINE vfloat maximum(vfloat a, vfloat b);         /* a > b ? a : b */
GB_INLINE vfloat choose(vint mask, vfloat if_set, vfloat if_clear);
GB_INLINE bool all_set(vint mask);
GB_INLINE vfloat permute_in_fours(vfloat values, vint order);
GB_INLINE vfloat gather(const float *table, vint index);
GB_INLINE vint load_u8(const uint8_t *in);
GB_INLINE vint load_u16(const uint16_t *in);
GB_INLINE vshort load_u8_as_shorts(const uint8_t *in);
/* The stores saturate. */
GB_INLINE void store_u8(uint8_t *out, const vint values[4]);
GB_INLINE void store_u16(uint16_t *out, const vint values[2]);
GB_INLINE void store_shorts_as_u8(uint8_t *out, vshort first, vshort second);
/* a * the low short of `weights` + b * the high short, for half of the lanes each; and the inverse
 * of that split. */
GB_INLINE vint dot_low(vshort a, vshort b, vint weights);
GB_INLINE vint dot_high(vshort a, vshort b, vint weights);
GB_INLINE vshort join_dots(vint low, vint high);
GB_INLINE vshort multiply_high(vshort values, uint16_t factor); /* unsigned, shifted right by 16 */
GB_INLINE pixel_f32 fused_pixel(float weight, pixel_f32 value, pixel_f32 sum);

GB_INLINE vfloat splat(float value) {
    return value - (vfloat){0};
}

GB_INLINE vfloat to_float(vint values) {
    return __builtin_convertvector(values, vfloat);
}

GB_INLINE vint truncate_to_int(vfloat values) {
    return __builtin_convertvector(values, vint);
}

GB_INLINE uint32_t and_of_lanes(vint words) {
    int32_t common = -1;
    for (int i = 0; i < LANES; i++)
        common &= words[i];
    return (uint32_t)common;
}

#endif
