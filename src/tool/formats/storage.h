/* Between floats and the other types of sample that files have. Integers are divided by a power of two, which
 * is exact: unsigned ones run from 0 to 1, and signed ones from -1. */
#ifndef GB_TOOL_FORMATS_STORAGE_H
#define GB_TOOL_FORMATS_STORAGE_H

#include "tool/metadata/picture.h"

#define GB_ROUNDING_WARNING "its samples have more than the 24 bits that filters keep, and are rounded"

/* With GB_AS_FILTERED, the samples are floats already. */
size_t gb_storage_bytes(gb_storage storage);

/* What a float of 1 stands for. */
double gb_storage_scale(gb_storage storage);

/* Samples that lie `step` of their own kind apart. They need no alignment. */
typedef struct gb_samples {
    void *first;
    size_t step;
} gb_samples;

/* What widening has done to the worst of them. */
typedef enum gb_fidelity {
    GB_EXACT,
    GB_ROUNDED,
    GB_OVERFLOWED
} gb_fidelity;

/* In both directions, nodata stays nodata and nothing else becomes it. */
gb_fidelity gb_widen(gb_samples floats, gb_samples stored, size_t count, gb_storage storage,
                     const gb_nodata *nodata);
void gb_narrow(gb_samples stored, gb_samples floats, size_t count, gb_storage storage,
               const gb_nodata *nodata);

/* Not set if no such sample can have the value. */
gb_nodata gb_stored_nodata(double value, gb_storage storage);

#endif
