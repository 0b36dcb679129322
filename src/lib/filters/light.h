/* The sRGB curve for floats, whose full scale is 1. Shared with the kernel. Below 0 and above 1 it goes on as
 * a straight line, so nothing is clipped, and a wild colour under next to no alpha stays next to nothing. */
#ifndef GB_LIB_FILTERS_LIGHT_H
#define GB_LIB_FILTERS_LIGHT_H

#include "lib/plan/parameters.h"
#include "lib/plan/pixel.h"

/* Its options. values[0] takes working values to a full scale of 1, and values[1] takes them back. */
enum {
    GB_LIGHT_IS_WANTED,
    GB_LIGHT_COLOURS
};

/* For x from 2^-9 to 1, within 10^-6 of itself. With x = m 2^e and m near 1, log m is a series in (m - 1) /
 * (m + 1).
 */
GB_INLINE float gb_float_power(float x, float power) {
    const int exponent = (int)(gb_float_bits(x) - 0x3f3504f3) >> 23;
    const float m = gb_float_of_bits(gb_float_bits(x) - (unsigned)exponent * 0x800000),
                t = GB_DIVIDE(m - 1, m + 1), t2 = t * t;
    const float log = t * (2.88539008f + t2 * (0.96179669f + t2 * (0.57707802f + t2 * 0.41219858f)));
    const float y = power * ((float)exponent + log), whole = (y + 12582912.0f) - 12582912.0f,
                z = (y - whole) * 0.69314718f;
    const float exp =
        1 + z * (1 + z * (0.5f +
                          z * (0.16666667f + z * (0.041666667f + z * (0.0083333333f + z * 0.0013888889f)))));
    return gb_float_of_bits(gb_float_bits(exp) + (unsigned)(int)whole * 0x800000);
}

GB_INLINE float gb_within_curve(float value, float knee) {
    return value < 1 ? (value > knee ? value : knee) : 1;
}

GB_INLINE float gb_to_light(float value) {
    const float curved = gb_float_power((gb_within_curve(value, 0.04045f) + 0.055f) * (1 / 1.055f), 2.4f);
    return value <= 0.04045f ? value * (1 / GB_CURVE_TOE)
           : value < 1       ? curved
                             : 1 + (value - 1) * (2.4f / 1.055f);
}

GB_INLINE float gb_from_light(float light) {
    const float curved = 1.055f * gb_float_power(gb_within_curve(light, GB_CURVE_KNEE), 1 / 2.4f) - 0.055f;
    return light <= GB_CURVE_KNEE ? light * GB_CURVE_TOE
           : light < 1            ? curved
                                  : 1 + (light - 1) * (1.055f / 2.4f);
}

GB_INLINE float gb_convert_light(const gb_parameters *p, int is_wanted, float value) {
    const float share = value * p->values[0];
    return (is_wanted ? gb_to_light(share) : gb_from_light(share)) * p->values[1];
}

#endif
