#include "lib/plan/srgb.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "lib/plan/elementary.h"
#include "lib/plan/pixel.h"

float *gb_srgb_decode_table(int max) {
    float *table = malloc(((size_t)max + 1) * sizeof *table);
    for (int sample = 0; table && sample <= max; sample++) {
        const double value = (double)sample / max;
        table[sample] =
            (float)(max * (value <= 0.04045 ? value / 12.92 : gb_pow((value + 0.055) / 1.055, 2.4)));
    }
    return table;
}

static double segment_start(int segment) {
    const int bits = (GB_CURVE_FIRST + segment) << GB_CURVE_SHIFT;
    float light;
    memcpy(&light, &bits, sizeof light);
    return light;
}

static double power_curve(double light) {
    return 1.055 * gb_pow(light, 1 / 2.4) - 0.055;
}

float *gb_srgb_encode_table(int max) {
    float(*table)[2] = malloc(GB_CURVE_SEGMENTS * sizeof *table);
    for (int segment = 0; table && segment < GB_CURVE_SEGMENTS; segment++) {
        const double low = segment_start(segment), high = segment_start(segment + 1);
        const double slope = (power_curve(high) - power_curve(low)) / (high - low);
        table[segment][0] = (float)(max * (power_curve(low) - slope * low));
        table[segment][1] = (float)(max * slope);
    }
    return (float *)table;
}
