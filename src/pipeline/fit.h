/* Fitting a picture into a format that lacks its depth or its channels. */
#ifndef GB_PIPELINE_FIT_H
#define GB_PIPELINE_FIT_H

#include "codec/codec.h"

/* The nearest picture that the format can hold. */
gb_picture gb_fit_picture(const gb_picture *picture, const gb_format *format);

/* Says what is lost on the way, as in "transparency (flattened on white)"; "" if nothing is. */
void gb_fit_losses(char *text, size_t size, const gb_picture *from, const gb_picture *to,
                   const gb_format *format);

/* Converts a row of `to`'s type from `channels` channels to `to`'s, in place. */
void gb_fit_row(unsigned char *row, int channels, const gb_picture *to);

#endif
