/* The tensor kernels read small integers as subnormal halves, in both operands. Every GPU so far keeps those,
 * but PTX does not promise it, so one warp tries it before they are used. */
#include "cuda/common.h"

KERNEL(gb_probe_args, GB_WARP, 1) {
    constexpr float UNIT = 1.0F / 16777216.0F;
    constexpr unsigned SAMPLES = 255 << 16 | 1;
    const unsigned weights = pack_halves(2047, 3);
    const unsigned all_samples[4] = {SAMPLES, SAMPLES, SAMPLES, SAMPLES},
                   all_weights[4] = {weights, weights, weights, weights};
    float left[4] = {}, right[4] = {};
    matrix_multiply_add(left, all_samples, weights, weights);
    matrix_multiply_add(right, all_weights, SAMPLES, SAMPLES);
    const float expected = 8 * (2047 + 3 * 255) * UNIT;
    if (thread_index() == 0)
        *args.exact = left[0] == expected && right[0] == expected;
}
