/* Turning a picture the way that its orientation tag says. */
#ifndef GB_PIPELINE_TURN_H
#define GB_PIPELINE_TURN_H

#include "metadata/picture.h"

gb_picture gb_upright_picture(const gb_picture *stored);

/* Rows `first` to `first + count - 1` as they are displayed, from all the stored pixels. */
void gb_copy_upright(unsigned char *rows, int first, int count, const gb_picture *stored,
                     const unsigned char *pixels);

#endif
