#include "portable/pixels.h"

#include "lib/filters/tone.h"

GB_INLINE void change_pixel(const gb_parameters *parameters, float *pixel) {
    gb_tone_pixel(parameters, CHANNELS, pixel);
}

#include "portable/filters/each_pixel.h"
