/* The vector primitives for AVX-512 (F, BW, DQ, VL), and the inner loops instantiated with them. */
#include <immintrin.h>

#include "lib/backends/cpu/ops.h"

#define LANES 16
#include "lib/backends/cpu/simd/vector.h"

GB_INLINE vfloat fused(vfloat a, vfloat b, vfloat c) {
    return _mm512_fmadd_ps(a, b, c);
}

GB_INLINE vfloat minimum(vfloat a, vfloat b) {
    return _mm512_min_ps(a, b);
}

GB_INLINE vfloat maximum(vfloat a, vfloat b) {
    return _mm512_max_ps(a, b);
}

GB_INLINE vfloat choose(vint mask, vfloat if_set, vfloat if_clear) {
    return (vfloat)(((vint)if_set & mask) | ((vint)if_clear & ~mask));
}

GB_INLINE bool all_set(vint mask) {
    return _mm512_movepi32_mask((__m512i)mask) == 0xffff;
}

GB_INLINE vfloat permute_in_fours(vfloat values, vint order) {
    return _mm512_permutevar_ps(values, (__m512i)order);
}

GB_INLINE vfloat gather(const float *table, vint index) {
    return _mm512_i32gather_ps((__m512i)index, table, sizeof(float));
}

GB_INLINE vint load_u8(const uint8_t *in) {
    return (vint)_mm512_cvtepu8_epi32(_mm_loadu_si128((const __m128i *)in));
}

GB_INLINE vint load_u16(const uint16_t *in) {
    return (vint)_mm512_cvtepu16_epi32(_mm256_loadu_si256((const __m256i *)in));
}

GB_INLINE vshort load_u8_as_shorts(const uint8_t *in) {
    return (vshort)_mm512_cvtepu8_epi16(_mm256_loadu_si256((const __m256i *)in));
}

GB_INLINE void store_u8(uint8_t *out, const vint values[4]) {
    const __m512i bytes = _mm512_packus_epi16(_mm512_packs_epi32((__m512i)values[0], (__m512i)values[1]),
                                              _mm512_packs_epi32((__m512i)values[2], (__m512i)values[3]));
    const __m512i order = _mm512_setr_epi32(0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15);
    _mm512_storeu_si512(out, _mm512_permutexvar_epi32(order, bytes));
}

/* Packing works within 16-byte blocks; this puts their halves back in order. */
GB_INLINE __m512i unshuffle_halves(__m512i packed) {
    return _mm512_permutexvar_epi64(_mm512_setr_epi64(0, 2, 4, 6, 1, 3, 5, 7), packed);
}

GB_INLINE void store_u16(uint16_t *out, const vint values[2]) {
    _mm512_storeu_si512(out, unshuffle_halves(_mm512_packus_epi32((__m512i)values[0], (__m512i)values[1])));
}

GB_INLINE void store_shorts_as_u8(uint8_t *out, vshort first, vshort second) {
    _mm512_storeu_si512(out, unshuffle_halves(_mm512_packus_epi16((__m512i)first, (__m512i)second)));
}

GB_INLINE vint dot_low(vshort a, vshort b, vint weights) {
    return (vint)_mm512_madd_epi16(_mm512_unpacklo_epi16((__m512i)a, (__m512i)b), (__m512i)weights);
}

GB_INLINE vint dot_high(vshort a, vshort b, vint weights) {
    return (vint)_mm512_madd_epi16(_mm512_unpackhi_epi16((__m512i)a, (__m512i)b), (__m512i)weights);
}

GB_INLINE vshort join_dots(vint low, vint high) {
    return (vshort)_mm512_packs_epi32((__m512i)low, (__m512i)high);
}

GB_INLINE vshort multiply_high(vshort values, uint16_t factor) {
    return (vshort)_mm512_mulhi_epu16((__m512i)values, _mm512_set1_epi16((short)factor));
}

GB_INLINE pixel_f32 fused_pixel(float weight, pixel_f32 value, pixel_f32 sum) {
    return _mm_fmadd_ps(_mm_set1_ps(weight), value, sum);
}

#include "lib/backends/cpu/simd/install.h"

void gb_cpu_ops_use_avx512(gb_cpu_ops *ops) {
    install(ops, "AVX-512");
}
