/* GB_METHOD_FIXED, with the weights of the plan. */
#include "portable/fixed.h"

GB_INLINE float weight_of(const gb_axis *axis, int tap) {
    return tap < axis->taps ? axis->weights[tap] : 0;
}

STAGE_KERNEL(THREADS, 4) {
    EACH_THREAD (tap)
        if (tap < TAPS)
            set_weights((LOCAL Shared *)shared, tap, weight_of(&args->x, tap), weight_of(&args->y, tap));
    filter_tile((LOCAL Shared *)shared, args);
}
