/* The tables behind gb_encoding.curve. The caller frees them; NULL when out of memory. */
#ifndef GB_LIB_PLAN_SRGB_H
#define GB_LIB_PLAN_SRGB_H

/* Linear light, on a scale of 0 to max, of each sample from 0 to max. */
float *gb_srgb_decode_table(int max);

/* Offset and slope of each segment of the curve from light (0 to 1) to a scale of 0 to max. */
float *gb_srgb_encode_table(int max);

#endif
