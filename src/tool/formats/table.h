/* The table of file formats. A format is its own folder, with a decoder and an encoder, and a row in table.c.
 */
#ifndef GB_TOOL_FORMATS_TABLE_H
#define GB_TOOL_FORMATS_TABLE_H

#include "tool/io/input.h"

#define GB_BIT(n) (1U << (n))

/* What a format can hold, besides its channels and sample types. */
enum {
    GB_HOLDS_METADATA = GB_BIT(0), /* a colour profile, resolution, orientation, EXIF and XMP */
    GB_HOLDS_COLOUR_CHUNKS = GB_BIT(1),
    GB_HOLDS_CMYK = GB_BIT(2),
    GB_HOLDS_ANY_EXTRA = GB_BIT(3), /* premultiplied alpha, and channels that are neither colour nor alpha */
    GB_HOLDS_PAGES = GB_BIT(4),
    GB_HOLDS_ANIMATION = GB_BIT(5),
    GB_HOLDS_NODATA = GB_BIT(6),
    GB_HOLDS_QUALITY = GB_BIT(7),    /* it is lossy, or can be */
    GB_HOLDS_CICP = GB_BIT(8),       /* the codes for primaries and a curve, and so HDR */
    GB_HOLDS_ONLY_LIGHT = GB_BIT(9), /* its samples are always linear */
    GB_HOLDS_WINDOWS = GB_BIT(10)    /* EXR's, for the data and for the display */
};

/* How a file begins. In the pattern, _ is any byte. */
typedef struct gb_signature {
    const char *pattern;
    size_t size;
} gb_signature;

typedef struct gb_format {
    const char *name; /* for --format */
    const char *extensions[5];
    gb_signature signatures[5];
    bool (*is_next)(gb_input *input); /* instead, where there would be too many */
    /* Both are NULL if this build lacks the library. Formats that differ only in how they are written leave
     * the reading to the first of them. */
    const struct gb_decoder *decoder;
    const struct gb_encoder *encoder;
    const char *without_library;    /* what to call a file of it then */
    unsigned channel_counts, types; /* GB_BIT of each that it can hold */
    unsigned holds;
    unsigned storages; /* GB_BIT of each gb_storage too */
    int most_bits;     /* of 16-bit samples; 0: all */
    bool is_upright;   /* it is never written with an orientation */
    bool bilevel, plain_text;
    bool video; /* it is no image, and is written only from itself */
} gb_format;

/* Ends with an entry that has no name. */
extern const gb_format gb_formats[];

/* By name or by extension, in any letter case. NULL if there is none. */
const gb_format *gb_format_named(const char *name);

/* The extension for a format that the user called `name`. */
const char *gb_format_extension(const gb_format *format, const char *name);

/* By the input's next bytes. NULL if there is none. */
const gb_format *gb_format_of(gb_input *input);

/* A format that gpublur knows only well enough to refuse it by name. Some look like one that it reads, so ask
 * for these first. */
typedef struct gb_foreign_format {
    const char *description;
    const char *extensions[5];
    gb_signature signatures[4];
} gb_foreign_format;

const gb_foreign_format *gb_foreign_format_of(gb_input *input);
bool gb_is_foreign_extension(const char *extension);

#endif
