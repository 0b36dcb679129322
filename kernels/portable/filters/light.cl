#include "portable/pixels.h"

#include "lib/filters/light.h"

GB_INLINE void change_pixel(const gb_parameters *parameters, float *pixel) {
    UNROLL
    for (int c = 0; c < CHANNELS; c++)
        if (c < parameters->options[GB_LIGHT_COLOURS])
            pixel[c] = gb_convert_light(parameters, parameters->options[GB_LIGHT_IS_WANTED], pixel[c]);
}

#include "portable/filters/each_pixel.h"
