#include "lib/backends/cpu/ops.h"

gb_cpu_ops gb_cpu_ops_select(uint64_t disable) {
    gb_cpu_ops ops = gb_cpu_ops_plain;
    if (disable & GPUBLUR_DISABLE_SIMD)
        return ops;
#ifdef __x86_64__
    if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma"))
        return ops;
    gb_cpu_ops_use_avx2(&ops);
    if (!(disable & GPUBLUR_DISABLE_AVX512) && __builtin_cpu_supports("avx512bw") &&
        __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512dq"))
        gb_cpu_ops_use_avx512(&ops);
#elif defined(__aarch64__)
    gb_cpu_ops_use_neon(&ops);
#endif
    return ops;
}
