/* A tile's rows are short and far apart, so the hardware's prefetcher finds each one late, and reading and
 * writing them would stall for a third of the time. Asking for a whole row at once stalls just as long. So
 * the loops that are busy with arithmetic ask for the next rows as they go, a few cache lines at a time. */
#ifndef GB_LIB_BACKENDS_CPU_AHEAD_H
#define GB_LIB_BACKENDS_CPU_AHEAD_H

#include <stddef.h>

#include "base/buffer.h"
#include "lib/plan/plan.h"

/* Stored rows that are needed soon. They are never read, so the last lines may lie past their end. */
typedef struct gb_ahead {
    const unsigned char *first;
    ptrdiff_t stride;
    int rows, sample_bytes;
} gb_ahead;

/* Asks for samples [at, at + count) of each row. */
GB_INLINE void gb_fetch(const gb_ahead *ahead, ptrdiff_t at, int count) {
    for (int row = 0; row < ahead->rows; row++) {
        const unsigned char *bytes = ahead->first + row * ahead->stride + at * ahead->sample_bytes;
        for (int line = 0; line < count * ahead->sample_bytes; line += GB_ALIGNMENT)
            __builtin_prefetch(bytes + line, 0, 2);
    }
}

#endif
