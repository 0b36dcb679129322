#include "tool/formats/storage.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include "lib/internal.h"

static const struct kind {
    size_t bytes;
    double least, scale; /* integers run from `least` to `scale` - 1 */
} KINDS[] = {[GB_AS_FILTERED] = {4, 0, 1},
             [GB_INT8] = {1, -0x1p7, 0x1p7},
             [GB_INT16] = {2, -0x1p15, 0x1p15},
             [GB_INT32] = {4, -0x1p31, 0x1p31},
             [GB_UINT32] = {4, 0, 0x1p32},
             [GB_FLOAT16] = {2, 0, 1},
             [GB_DOUBLE] = {8, 0, 1}};

typedef union sample {
    float single;
    int8_t int8;
    int16_t int16;
    int32_t int32;
    uint32_t uint32;
    uint16_t half;
    double wide;
} sample;

size_t gb_storage_bytes(gb_storage storage) {
    return KINDS[storage].bytes;
}

double gb_storage_scale(gb_storage storage) {
    return KINDS[storage].scale;
}

GB_INLINE double load(gb_samples samples, size_t index, gb_storage storage) {
    sample s;
    memcpy(&s, (char *)samples.first + index * samples.step * KINDS[storage].bytes, KINDS[storage].bytes);
    switch (storage) {
    case GB_INT8:
        return s.int8;
    case GB_INT16:
        return s.int16;
    case GB_INT32:
        return s.int32;
    case GB_UINT32:
        return s.uint32;
    case GB_FLOAT16:
        return gb_from_f16(s.half);
    default:
        return storage == GB_DOUBLE ? s.wide : s.single;
    }
}

/* An integer is whole and within its range. */
GB_INLINE void store(gb_samples samples, size_t index, gb_storage storage, double value) {
    sample s;
    if (storage == GB_DOUBLE)
        s.wide = value;
    else if (storage == GB_AS_FILTERED)
        s.single = (float)value;
    else /* the low bytes come first */
        s.uint32 = storage == GB_FLOAT16 ? gb_to_f16((float)value) : (uint32_t)(int64_t)value;
    memcpy((char *)samples.first + index * samples.step * KINDS[storage].bytes, &s, KINDS[storage].bytes);
}

static bool is_integer(gb_storage storage) {
    return KINDS[storage].scale > 1;
}

gb_nodata gb_stored_nodata(double value, gb_storage storage) {
    const struct kind *kind = &KINDS[storage];
    if (storage == GB_FLOAT16)
        value = gb_from_f16(gb_to_f16((float)value));
    if (is_integer(storage) && !(value >= kind->least && value < kind->scale && value == floor(value)))
        return (gb_nodata){0};
    const double nearest = isfinite(value) ? fmin(fmax(value, -FLT_MAX), FLT_MAX) : value;
    return (gb_nodata){true, (float)(nearest / kind->scale), value};
}

gb_fidelity gb_widen(gb_samples floats, gb_samples stored, size_t count, gb_storage storage,
                     const gb_nodata *nodata) {
    if (storage == GB_FLOAT16) { /* the common case gets its own loop */
        for (size_t i = 0; i < count; i++)
            store(floats, i, GB_AS_FILTERED, load(stored, i, GB_FLOAT16));
        return GB_EXACT;
    }
    gb_fidelity worst = GB_EXACT;
    for (size_t i = 0; i < count; i++) {
        const double value = load(stored, i, storage), scaled = value / KINDS[storage].scale;
        float widened = (float)scaled;
        if (nodata->is_set && value == nodata->stored)
            widened = nodata->value;
        else if (widened != scaled && isfinite(scaled))
            worst = isinf(widened) || worst == GB_OVERFLOWED ? GB_OVERFLOWED : GB_ROUNDED;
        if (nodata->is_set && widened == nodata->value && value != nodata->stored)
            widened = nextafterf(widened, widened > 0 ? 0 : 1);
        store(floats, i, GB_AS_FILTERED, widened);
    }
    return worst;
}

/* The nearest that can be stored, apart from nodata. */
static double nearest_stored(double value, gb_storage storage, const gb_nodata *nodata) {
    const struct kind *kind = &KINDS[storage];
    if (is_integer(storage)) {
        const double whole = fmin(fmax(rint(value * kind->scale), kind->least), kind->scale - 1);
        return nodata->is_set && whole == nodata->stored ? whole + (whole > 0 ? -1 : 1) : whole;
    }
    const unsigned half = gb_to_f16((float)value);
    if (storage != GB_FLOAT16 || !nodata->is_set || gb_from_f16(half) != nodata->stored)
        return value;
    return gb_from_f16(half & 0x7fff ? half - 1 : half + 1);
}

void gb_narrow(gb_samples stored, gb_samples floats, size_t count, gb_storage storage,
               const gb_nodata *nodata) {
    if (storage == GB_FLOAT16 && !nodata->is_set) {
        for (size_t i = 0; i < count; i++)
            store(stored, i, GB_FLOAT16, load(floats, i, GB_AS_FILTERED));
        return;
    }
    for (size_t i = 0; i < count; i++) {
        const double value = load(floats, i, GB_AS_FILTERED);
        const bool is_absent = nodata->is_set && storage != GB_AS_FILTERED && value == nodata->value;
        store(stored, i, storage, is_absent ? nodata->stored : nearest_stored(value, storage, nodata));
    }
}
