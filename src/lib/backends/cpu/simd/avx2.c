/* The vector primitives for AVX2 with FMA, and the inner loops instantiated with them. */
#include <immintrin.h>

#include "lib/backends/cpu/ops.h"

#define LANES 8
#include "lib/backends/cpu/simd/vector.h"

GB_INLINE vfloat fused(vfloat a, vfloat b, vfloat c) {
    return _mm256_fmadd_ps(a, b, c);
}

GB_INLINE vfloat minimum(vfloat a, vfloat b) {
    return _mm256_min_ps(a, b);
}

GB_INLINE vfloat maximum(vfloat a, vfloat b) {
    return _mm256_max_ps(a, b);
}

GB_INLINE vfloat choose(vint mask, vfloat if_set, vfloat if_clear) {
    return _mm256_blendv_ps(if_clear, if_set, (__m256)mask);
}

GB_INLINE bool all_set(vint mask) {
    return _mm256_movemask_ps((__m256)mask) == 0xff;
}

GB_INLINE vfloat permute_in_fours(vfloat values, vint order) {
    return _mm256_permutevar_ps(values, (__m256i)order);
}

GB_INLINE vfloat gather(const float *table, vint index) {
    return _mm256_i32gather_ps(table, (__m256i)index, sizeof(float));
}

GB_INLINE vint load_u8(const uint8_t *in) {
    return (vint)_mm256_cvtepu8_epi32(_mm_loadl_epi64((const __m128i *)in));
}

GB_INLINE vint load_u16(const uint16_t *in) {
    return (vint)_mm256_cvtepu16_epi32(_mm_loadu_si128((const __m128i *)in));
}

GB_INLINE vshort load_u8_as_shorts(const uint8_t *in) {
    return (vshort)_mm256_cvtepu8_epi16(_mm_loadu_si128((const __m128i *)in));
}

GB_INLINE void store_u8(uint8_t *out, const vint values[4]) {
    const __m256i bytes = _mm256_packus_epi16(_mm256_packs_epi32((__m256i)values[0], (__m256i)values[1]),
                                              _mm256_packs_epi32((__m256i)values[2], (__m256i)values[3]));
    _mm256_storeu_si256((__m256i *)out,
                        _mm256_permutevar8x32_epi32(bytes, _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7)));
}

GB_INLINE void store_u16(uint16_t *out, const vint values[2]) {
    const __m256i shorts = _mm256_packus_epi32((__m256i)values[0], (__m256i)values[1]);
    _mm256_storeu_si256((__m256i *)out, _mm256_permute4x64_epi64(shorts, 0xd8));
}

GB_INLINE void store_shorts_as_u8(uint8_t *out, vshort first, vshort second) {
    const __m256i bytes = _mm256_packus_epi16((__m256i)first, (__m256i)second);
    _mm256_storeu_si256((__m256i *)out, _mm256_permute4x64_epi64(bytes, 0xd8));
}

GB_INLINE vint dot_low(vshort a, vshort b, vint weights) {
    return (vint)_mm256_madd_epi16(_mm256_unpacklo_epi16((__m256i)a, (__m256i)b), (__m256i)weights);
}

GB_INLINE vint dot_high(vshort a, vshort b, vint weights) {
    return (vint)_mm256_madd_epi16(_mm256_unpackhi_epi16((__m256i)a, (__m256i)b), (__m256i)weights);
}

GB_INLINE vshort join_dots(vint low, vint high) {
    return (vshort)_mm256_packs_epi32((__m256i)low, (__m256i)high);
}

GB_INLINE vshort multiply_high(vshort values, uint16_t factor) {
    return (vshort)_mm256_mulhi_epu16((__m256i)values, _mm256_set1_epi16((short)factor));
}

GB_INLINE pixel_f32 fused_pixel(float weight, pixel_f32 value, pixel_f32 sum) {
    return _mm_fmadd_ps(_mm_set1_ps(weight), value, sum);
}

#include "lib/backends/cpu/simd/install.h"

void gb_cpu_ops_use_avx2(gb_cpu_ops *ops) {
    install(ops, "AVX2");
}
