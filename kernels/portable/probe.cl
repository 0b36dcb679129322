/* src/lib/backends/opencl/self_test.c does the same sums. */
#include "portable/double.h"

#include "portable/probe.h"

GB_INLINE void compute(GB_GLOBAL float *results, float a, float b, float c) {
    const unsigned bits = gb_float_bits(a);
    results[GB_PROBE_FUSED] = __builtin_fmaf(a, b, c);
    results[GB_PROBE_UNFUSED] = (a * c + b) - b;
    results[GB_PROBE_DIVISION] = GB_DIVIDE(a, b);
    results[GB_PROBE_ROOT] = GB_SQUARE_ROOT(__builtin_fabsf(c));
    results[GB_PROBE_CONVERSION] = (float)((gb_uint64)bits * 1001) + (float)(int)bits;
    results[GB_PROBE_SMALL_INTEGER] =
        integer_in_units(bits & 255) * (FAST_SUBNORMALS ? 1.7014118e38F : 2.3841858e-7F);
    const Double part = double_quotient(to_double(a), (int)(bits % 9999 + 1));
    const Double exact = double_sum(double_product(part, part), to_double(c));
    results[GB_PROBE_DOUBLE] = to_float(double_sum(exact, to_double(-to_float(exact))));
}

STAGE_KERNEL(GB_PROBE_THREADS, 1) {
    const GB_GLOBAL float *operands =
        (const GB_GLOBAL float *)gb_window_row(&args->source.window, block_index());
    GB_GLOBAL float *results = (GB_GLOBAL float *)gb_window_row(&args->target.window, block_index());
    LOCAL float *passed = (LOCAL float *)shared;
    EACH_THREAD (thread) {
        const GB_GLOBAL float *own = operands + thread * GB_PROBE_OPERANDS;
        compute(results + thread * GB_PROBE_KINDS, own[0], own[1], own[2]);
        passed[thread] = own[0];
    }
    sync_block();
    EACH_THREAD (thread)
        results[thread * GB_PROBE_KINDS + GB_PROBE_SHARED] = passed[GB_PROBE_THREADS - 1 - thread];
}
