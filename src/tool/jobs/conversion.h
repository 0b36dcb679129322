/* Fitting a picture into a format that lacks its depth, its channels or its colour data. */
#ifndef GB_TOOL_JOBS_CONVERSION_H
#define GB_TOOL_JOBS_CONVERSION_H

#include "tool/formats/writer.h"
#include "tool/metadata/icc.h"

typedef struct gb_conversion_settings {
    int depth; /* 8 or 16; 0: the input's */
    bool strip;
    unsigned withheld; /* gb_field_class bits */
} gb_conversion_settings;

typedef struct gb_conversion {
    gb_picture picture; /* the nearest that the format can hold; it may point to `profile` */
    gb_icc_profile profile;
    /* What is lost on the way, as in "transparency (flattened on white)". It grows from frame to frame. */
    char losses[512];
} gb_conversion;

void gb_plan_conversion(gb_conversion *conversion, const gb_picture *picture, const gb_format *format,
                        gb_conversion_settings settings);

/* Whether gb_convert_row has anything to do. */
static inline bool gb_conversion_changes_channels(const gb_picture *from, const gb_picture *to) {
    return from->channels != to->channels || from->cmyk != to->cmyk;
}

/* Converts a row of `to`'s type from `from`'s channels to `to`'s, in place. */
void gb_convert_row(unsigned char *row, const gb_picture *from, const gb_picture *to);

#endif
