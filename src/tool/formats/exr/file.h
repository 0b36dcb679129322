/* What the parts of the EXR reader share. */
#ifndef GB_TOOL_FORMATS_EXR_FILE_H
#define GB_TOOL_FORMATS_EXR_FILE_H

#include <openexr.h>

#include "os/scratch.h"
#include "tool/formats/reader.h"
#include "tool/io/optional.h"

#define GB_EXR_CALLS(X)                                                                                      \
    X(exr_decoding_choose_default_routines)                                                                  \
    X(exr_decoding_destroy)                                                                                  \
    X(exr_decoding_initialize)                                                                               \
    X(exr_decoding_run)                                                                                      \
    X(exr_decoding_update)                                                                                   \
    X(exr_finish)                                                                                            \
    X(exr_get_attribute_by_name)                                                                             \
    X(exr_get_channels)                                                                                      \
    X(exr_get_compression)                                                                                   \
    X(exr_get_count)                                                                                         \
    X(exr_get_data_window)                                                                                   \
    X(exr_get_default_error_message)                                                                         \
    X(exr_get_display_window)                                                                                \
    X(exr_get_scanlines_per_chunk)                                                                           \
    X(exr_get_storage)                                                                                       \
    X(exr_get_tile_sizes)                                                                                    \
    X(exr_read_scanline_chunk_info)                                                                          \
    X(exr_read_tile_chunk_info)                                                                              \
    X(exr_start_read)

/* Valid once the file has a context. */
extern struct gb_exr_calls { GB_EXR_CALLS(GB_POINTER_TO) } gb_openexr;

typedef struct gb_exr_file {
    uint64_t size;
    exr_context_t context;
    const exr_attr_chlist_t *channels;
    gb_buffer places;     /* for each of those, an int: which of the picture's channels it is */
    gb_buffer attributes; /* what the picture points to */
    bool is_tiled;
    int32_t chunk_width, chunk_height;
    exr_decode_pipeline_t pipeline;
    gb_buffer stored, rows; /* a chunk, and a row of chunks */
    int rows_given;
    /* See rgba.c. */
    bool needs_rgba_interface;
    void *rgba_file;
    gb_lent_file rgba_copy;
} gb_exr_file;

bool gb_exr_check(gb_reader *reader, exr_result_t result);

/* Sets the picture's channels and their types, and the file's places. */
bool gb_exr_describe_channels(gb_reader *reader, gb_exr_file *file);
bool gb_exr_read_attributes(gb_reader *reader, gb_exr_file *file);

/* Both fill file->rows with `count` rows from file->rows_given on. */
bool gb_exr_decode_chunks(gb_reader *reader, gb_exr_file *file, int count);
bool gb_exr_decode_as_rgba(gb_reader *reader, gb_exr_file *file, int count);
void gb_exr_close_rgba(gb_exr_file *file);

#endif
