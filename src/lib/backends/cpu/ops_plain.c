/* The inner loops in plain C: the definition that the vector versions are tested against. */
#include <math.h>

#include "lib/backends/cpu/ops.h"
#include "lib/backends/cpu/ops_grids.h"
#include "lib/backends/cpu/ops_running_sums.h"

static float load_sample(const void *samples, size_t index, int type) {
    if (type == GB_F32)
        return ((const float *)samples)[index];
    return (float)(type == GB_U8 ? ((const uint8_t *)samples)[index] : ((const uint16_t *)samples)[index]);
}

static void store_sample(void *samples, size_t index, int type, float value) {
    if (type == GB_U8)
        ((uint8_t *)samples)[index] = (uint8_t)value;
    else if (type == GB_U16)
        ((uint16_t *)samples)[index] = (uint16_t)value;
    else
        ((float *)samples)[index] = value;
}

static void decode(float *values, const void *samples, int pixels, const gb_encoding *encoding) {
    const int channels = encoding->channels;
    for (int i = 0; i < pixels * channels; i += channels) {
        for (int c = 0; c < channels; c++)
            values[i + c] = load_sample(samples, (size_t)i + c, encoding->type);
        gb_decode_pixel(encoding, channels, values + i);
    }
}

static void encode(void *samples, const float *values, int pixels, const gb_encoding *encoding) {
    const int channels = encoding->channels;
    for (int i = 0; i < pixels * channels; i += channels) {
        if (encoding->overlay && gb_is_opaque(encoding, values[i + channels - 1]))
            continue;
        float pixel[GB_MAX_CHANNELS];
        memcpy(pixel, values + i, sizeof pixel);
        gb_encode_pixel(encoding, channels, pixel);
        for (int c = 0; c < channels; c++)
            store_sample(samples, (size_t)i + c, encoding->type, pixel[c]);
    }
}

static float weighted_sum(const gb_row_sum *sum, int i) {
    float total = 0;
    for (int tap = 0; tap < sum->taps; tap++)
        total = fmaf(sum->weights[tap], sum->rows[tap][i], total);
    return total;
}

static void sum_rows(float *out, const gb_row_sum *sum, int count) {
    for (int i = 0; i < count; i++)
        out[i] = gb_snap(weighted_sum(sum, i), sum->middle[i], sum->snap);
}

static void sum_rows_twice(float *const out[2], const gb_row_sum *sum, int count) {
    gb_row_sum one = *sum;
    for (int i = 0; i < 2; i++, one.rows++) {
        one.middle = one.rows[one.taps / 2];
        sum_rows(out[i], &one, count);
    }
}

static void sum_pixels(float *out, const float *in, const gb_axis *axis, gb_span outputs, int channels) {
    const int origin = gb_axis_first(axis, outputs.first);
    for (int x = outputs.first; x < outputs.end; x++) {
        const float *weights = gb_axis_weights(axis, x);
        const float *taps = in + (ptrdiff_t)(gb_axis_first(axis, x) - origin) * channels;
        for (int c = 0; c < channels; c++) {
            float total = 0;
            for (int tap = 0; tap < axis->taps; tap++)
                if (weights[tap] != 0)
                    total = fmaf(weights[tap], taps[tap * channels + c], total);
            *out++ = gb_snap(total, taps[axis->taps / 2 * channels + c], axis->snap);
        }
    }
}

static uint32_t and_of_words(const uint8_t *bytes, int count) {
    uint32_t missing = 0;
    for (int i = 0; i < count; i++)
        missing |= (uint32_t)(uint8_t)~bytes[i] << i % 4 * 8;
    return ~missing;
}

static uint32_t widen(int16_t *out, const uint8_t *in, int count) {
    for (int i = 0; i < count; i++)
        out[i] = in[i];
    return and_of_words(in, count);
}

static int fixed_weight(const gb_fixed_kernel *kernel, int distance) {
    return kernel->pairs[distance / 2] >> distance % 2 * 16 & 0xffff;
}

static void fixed_row(int16_t *out, const int16_t *in, int channels, const gb_fixed_kernel *kernel,
                      int count) {
    for (int i = 0; i < count; i++) {
        int sum = 0;
        for (int distance = 0; distance < 2 * kernel->pair_count; distance++)
            sum +=
                fixed_weight(kernel, distance) * (in[i - distance * channels] + in[i + distance * channels]);
        out[i] = (int16_t)(sum >> GB_FIRST_SHIFT | (sum % (1 << GB_FIRST_SHIFT) != 0));
    }
}

static void fixed_column(uint8_t *out, const int16_t *const *rows, const gb_fixed_kernel *kernel, int count) {
    for (int i = 0; i < count; i++) {
        int sum = 1 << (GB_SECOND_SHIFT - 1);
        for (int distance = 0; distance < 2 * kernel->pair_count; distance++)
            sum += fixed_weight(kernel, distance) * (rows[-distance][i] + rows[distance][i]);
        out[i] = (uint8_t)(sum >> GB_SECOND_SHIFT);
    }
}

static uint32_t add_byte_rows(int32_t *sums, const uint8_t *const *rows, int row_count, int times,
                              int count) {
    uint32_t common = UINT32_MAX;
    for (int row = 0; row < row_count; row++) {
        for (int i = 0; i < count; i++)
            sums[i] += times * rows[row][i];
        common &= and_of_words(rows[row], count);
    }
    return common;
}

static uint32_t slide_byte_columns(int32_t *sums, const uint8_t *entering, const uint8_t *leaving,
                                   int count) {
    for (int i = 0; i < count; i++)
        sums[i] += entering[i] - leaving[i];
    return and_of_words(entering, count);
}

static void scale_to_bytes(uint8_t *out, const int32_t *sums, float scale, int count) {
    for (int i = 0; i < count; i++)
        out[i] = (uint8_t)fmaf((float)sums[i], scale, GB_HALF);
}

static uint32_t slide_short_columns(uint16_t *sums, const uint8_t *entering, const uint8_t *leaving,
                                    int count) {
    for (int i = 0; i < count; i++)
        sums[i] = (uint16_t)(sums[i] + entering[i] - leaving[i]);
    return and_of_words(entering, count);
}

static void sum_short_columns(uint8_t *out, const uint16_t *sums, const gb_stage *stage, int count,
                              const gb_ahead ahead[2]) {
    (void)ahead;
    for (int i = 0; i < count; i++) {
        int32_t sum = 0;
        for (int tap = 0; tap <= 2 * stage->box_x.radius; tap++)
            sum += sums[i + tap * stage->source.channels];
        scale_to_bytes(out + i, &sum, stage->target.scale, 1);
    }
}

const gb_cpu_ops gb_cpu_ops_plain = {
    .name = "plain C",
    .decode = decode,
    .encode = encode,
    .sum_rows = sum_rows,
    .sum_rows_twice = sum_rows_twice,
    .sum_pixels = sum_pixels,
    .widen = widen,
    .fixed_row = fixed_row,
    .fixed_column = fixed_column,
    .add_byte_rows = add_byte_rows,
    .slide_byte_columns = slide_byte_columns,
    .add_byte_pixels = add_byte_pixels,
    .slide_byte_pixels = slide_byte_pixels,
    .scale_to_bytes = scale_to_bytes,
    .add_short_rows = add_short_rows,
    .slide_short_terms = slide_short_terms,
    .add_terms = add_terms,
    .settle_columns = settle_columns,
    .scale_to_values = scale_to_values,
    .scale_to_shorts = scale_to_shorts,
    .slide_short_columns = slide_short_columns,
    .sum_short_columns = sum_short_columns,
    .are_finite = are_finite,
    .add_row = add_row,
    .slide_columns = slide_columns,
    .add_pixels = add_pixels,
    .slide_pixels = slide_pixels,
};
