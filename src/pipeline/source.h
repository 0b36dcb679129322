/* The rows of an input file, turned upright if the output cannot say which way is up. */
#ifndef GB_PIPELINE_SOURCE_H
#define GB_PIPELINE_SOURCE_H

#include "codec/codec.h"

typedef struct gb_source {
    gb_input input;
    gb_reader reader;
    gb_picture picture; /* of the rows that it gives */
    gb_buffer stored;   /* the whole image, if it has to be turned */
    int rows_given;
} gb_source;

typedef struct gb_source_settings {
    const char *path;
    uint64_t max_pixels;
    bool first_frame_only;
} gb_source_settings;

/* This and later failures go to `error`. Close the source even if this fails. */
bool gb_source_open(gb_source *source, const gb_source_settings *settings, gb_error *error);
void gb_source_close(gb_source *source);

/* Call before the first read. */
void gb_source_turn_upright(gb_source *source);

size_t gb_source_memory_needed(const gb_source *source);

/* The next rows, packed. With the last of them it also checks the end of the file. */
bool gb_source_read(gb_source *source, unsigned char *rows, int count);

/* A picture as the library describes it, without pixels. */
gpublur_image gb_describe(const gb_picture *picture);

#endif
