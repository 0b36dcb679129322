/* The rows of an input file, as the filter is to see them. */
#ifndef GB_TOOL_JOBS_SOURCE_H
#define GB_TOOL_JOBS_SOURCE_H

#include "tool/formats/reader.h"

/* What happens to a frame on its way from the reader, in this order. */
typedef struct gb_preparation {
    bool keeps_extras; /* else extra channels are dropped */
    bool turn_upright;
    bool straighten_alpha;
    bool expand; /* by a transparent border, whose sizes are as the picture is displayed */
    int border_x, border_y;
} gb_preparation;

typedef struct gb_source {
    gb_input input;
    gb_reader reader;
    gb_picture as_stored; /* the reader's, until it is held */
    gb_picture inner;     /* within the border */
    gb_picture picture;   /* of the rows that it gives */
    gb_buffer stored;     /* the whole image, if it is held */
    bool held;
    gb_buffer inner_rows, with_extras;
    int inner_rows_given, rows_given;
} gb_source;

/* Opens the input alone. This and later failures go to `error`. Close the source even if this fails. */
bool gb_source_open(gb_source *source, const char *path, gb_error *error);
bool gb_source_read_header(gb_source *source, const gb_read_settings *settings);
void gb_source_close(gb_source *source);

/* Call before the first read of each frame. */
bool gb_source_prepare(gb_source *source, gb_preparation preparation);

size_t gb_source_memory_needed(const gb_source *source);

/* Instead of the first read: takes the whole frame into `stored`, which `as_stored` describes. */
bool gb_source_hold(gb_source *source);
/* Swaps what is held for pixels that have the size and the type of `like`. */
void gb_source_replace(gb_source *source, gb_buffer *pixels, const gb_picture *like);

/* The next rows, packed. With the last of them it also checks the end of the frame. */
bool gb_source_read(gb_source *source, unsigned char *rows, int count);

/* A picture as the library describes it, without pixels. */
gpublur_image gb_describe(const gb_picture *picture);

#endif
