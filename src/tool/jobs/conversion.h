/* Fitting a picture into a format that lacks its depth, its channels or its colour data. */
#ifndef GB_TOOL_JOBS_CONVERSION_H
#define GB_TOOL_JOBS_CONVERSION_H

#include "tool/formats/writer.h"
#include "tool/jobs/recolouring.h"

typedef struct gb_conversion_settings {
    int depth; /* 8 or 16; 0: the input's */
    bool strip;
    unsigned withheld; /* gb_field_class bits */
} gb_conversion_settings;

typedef struct gb_conversion {
    gb_picture picture; /* the nearest that the format can hold */
    gb_recolouring colour;
    /* What is lost on the way, as in "transparency (flattened on white)". It grows from frame to frame. */
    char losses[512];
} gb_conversion;

/* Free the conversion's `colour` even if this fails. */
bool gb_plan_conversion(gb_conversion *conversion, const gb_picture *picture, const gb_format *format,
                        gb_conversion_settings settings, gb_error *error);

void gb_note_loss(gb_conversion *conversion, bool lost, const char *what);

/* What the filter is to give: the source's channels and colours, in the type that the conversion starts from.
 */
static inline const gb_picture *gb_filtered_picture(const gb_conversion *conversion) {
    return &conversion->colour.from;
}

/* The most that a row takes on its way. */
size_t gb_conversion_row_bytes(const gb_conversion *conversion);

/* From filtered rows to the format's, in place. The row above is converted too. */
bool gb_convert_band(const gb_conversion *conversion, gb_band *band, gb_error *error);

#endif
