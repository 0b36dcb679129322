/* Carrying the meaning of a picture's colours into another format: its colour data where the format can hold
 * it, and else the colours themselves, converted to what viewers of that format assume. */
#ifndef GB_TOOL_JOBS_RECOLOURING_H
#define GB_TOOL_JOBS_RECOLOURING_H

#include "tool/formats/table.h"
#include "tool/metadata/icc.h"

typedef struct gb_recolouring {
    gb_picture from, to;     /* the filtered rows, before and after */
    gb_transform *transform; /* NULL if they stay as they are */
    gb_buffer profile;       /* one that was made for the output */
    const char *loss;        /* may be NULL */
    gb_error obstacle;       /* why colours that should be converted are not */
} gb_recolouring;

/* `written` has the source's colour data and the output's samples, and gets the output's colour data. */
bool gb_plan_recolouring(gb_recolouring *recolouring, const gb_picture *source, gb_picture *written,
                         const gb_format *format, gb_error *error);

/* In place. `spare` has room for a row of `from`. */
void gb_recolour_row(const gb_recolouring *recolouring, unsigned char *row, unsigned char *spare);

void gb_recolouring_free(gb_recolouring *recolouring);

#endif
