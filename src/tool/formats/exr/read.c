/* Opens an EXR through OpenEXR's C library. The picture is its data window, at the finest level. */
#include <string.h>

#include "base/numbers.h"
#include "tool/formats/exr/file.h"

struct gb_exr_calls gb_openexr;

bool gb_exr_check(gb_reader *reader, exr_result_t result) {
    if (result == EXR_ERR_OUT_OF_MEMORY)
        return gb_fail_memory(reader->input->error);
    return result == EXR_ERR_SUCCESS ||
           gb_fail_file(reader->input->error, "damaged EXR file, or one that is cut short: %s",
                        gb_openexr.exr_get_default_error_message(result));
}

/* It reads the header in pieces of a fixed size, so reading past the end is no fault in itself. */
static int64_t read_at(exr_const_context_t context, void *handle, void *bytes, uint64_t count,
                       uint64_t offset, exr_stream_error_func_ptr_t report) {
    (void)context, (void)report;
    const gb_reader *reader = handle;
    return (int64_t)gb_input_look_ahead(reader->input, offset, bytes, count);
}

static int64_t file_size(exr_const_context_t context, void *handle) {
    (void)context;
    return (int64_t)((const gb_exr_file *)((const gb_reader *)handle)->state)->size;
}

static void keep_quiet(exr_const_context_t context, exr_result_t result, const char *message) {
    (void)context, (void)result, (void)message;
}

static bool start_reading(gb_reader *reader, gb_exr_file *file) {
    static const char *const names[] = {GB_EXR_CALLS(GB_NAME_OF) NULL};
    static gb_optional_library library = {"OpenEXR", GB_EXR_FILE, "EXR", names, .calls = &gb_openexr};
    gb_input *input = reader->input;
    if (!gb_optional_open(&library, input->error) ||
        (gb_input_is_pipe(input) && !gb_reader_hold_file(reader).data))
        return false;
    file->size = gb_input_known_size(input);
    exr_context_initializer_t settings = EXR_DEFAULT_CONTEXT_INITIALIZER;
    settings.error_handler_fn = keep_quiet;
    settings.user_data = reader;
    settings.read_fn = read_at;
    settings.size_fn = file_size;
    return gb_exr_check(reader, gb_openexr.exr_start_read(&file->context, "EXR", &settings));
}

static bool check_parts(gb_reader *reader, gb_exr_file *file) {
    int parts = 0;
    exr_storage_t storage;
    if (!gb_exr_check(reader, gb_openexr.exr_get_count(file->context, &parts)) ||
        !gb_exr_check(reader, gb_openexr.exr_get_storage(file->context, 0, &storage)))
        return false;
    if (parts > 1 && !reader->settings.first_frame_only)
        return gb_fail_file(
            reader->input->error,
            "it has %d parts; separate them, as with exrmultipart, or --first-frame filters the first alone",
            parts);
    file->is_tiled = storage == EXR_STORAGE_TILED;
    return file->is_tiled || storage == EXR_STORAGE_SCANLINE ||
           gb_fail_file(reader->input->error,
                        "cannot read a deep EXR; flatten it first, as with oiiotool --flatten");
}

static bool describe_windows(gb_reader *reader, gb_exr_file *file) {
    exr_attr_box2i_t data, display;
    if (!gb_exr_check(reader, gb_openexr.exr_get_data_window(file->context, 0, &data)) ||
        !gb_exr_check(reader, gb_openexr.exr_get_display_window(file->context, 0, &display)))
        return false;
    reader->picture.exr =
        (gb_exr_style){true, data.min.x, data.min.y,
                       .display = {display.min.x, display.min.y, display.max.x, display.max.y}};
    return gb_reader_set_size(reader, (uint64_t)((int64_t)data.max.x - data.min.x + 1),
                              (uint64_t)((int64_t)data.max.y - data.min.y + 1));
}

static bool describe_chunks(gb_reader *reader, gb_exr_file *file) {
    enum {
        COPIES = 5 /* of a chunk: as stored, two for its codec, as unpacked, and ours */
    };
    const gb_picture *picture = &reader->picture;
    file->chunk_width = picture->width;
    if (!gb_exr_check(reader,
                      file->is_tiled
                          ? gb_openexr.exr_get_tile_sizes(file->context, 0, 0, 0, &file->chunk_width,
                                                          &file->chunk_height)
                          : gb_openexr.exr_get_scanlines_per_chunk(file->context, 0, &file->chunk_height)))
        return false;
    file->chunk_width = gb_clamp(file->chunk_width, 1, picture->width);
    file->chunk_height = gb_clamp(file->chunk_height, 1, picture->height);
    reader->memory_needed = (1 + COPIES) * (size_t)file->chunk_height * gb_picture_row_bytes(picture) +
                            (file->needs_rgba_interface ? 2 * file->size : 0);
    return gb_picture_row_bytes(picture) <= INT32_MAX || gb_exr_check(reader, EXR_ERR_ARGUMENT_OUT_OF_RANGE);
}

static bool open_file(gb_reader *reader) {
    gb_exr_file *file = gb_allocate_once(&reader->state, sizeof *file, reader->input->error);
    reader->format_name = "exr";
    return file && start_reading(reader, file) && check_parts(reader, file) &&
           describe_windows(reader, file) && gb_exr_describe_channels(reader, file) &&
           describe_chunks(reader, file) && gb_exr_read_attributes(reader, file);
}

static bool read_rows(gb_reader *reader, unsigned char *rows, int count) {
    gb_exr_file *file = reader->state;
    const size_t row_bytes = gb_picture_row_bytes(&reader->picture);
    if (!gb_buffer_reserve(&file->rows, (size_t)file->chunk_height * row_bytes, reader->input->error))
        return false;
    for (; count > 0; count--, file->rows_given++, rows += row_bytes) {
        const int within = file->rows_given % file->chunk_height,
                  left = reader->picture.height - file->rows_given;
        if (within == 0 && !(file->needs_rgba_interface ? gb_exr_decode_as_rgba : gb_exr_decode_chunks)(
                               reader, file, gb_min(file->chunk_height, left)))
            return false;
        memcpy(rows, file->rows.data + (size_t)within * row_bytes, row_bytes);
    }
    return true;
}

static void close_file(gb_reader *reader) {
    gb_exr_file *file = reader->state;
    gb_exr_close_rgba(file);
    if (file->pipeline.context)
        gb_openexr.exr_decoding_destroy(file->context, &file->pipeline);
    if (file->context)
        gb_openexr.exr_finish(&file->context);
    gb_buffer_free(&file->places);
    gb_buffer_free(&file->attributes);
    gb_buffer_free(&file->stored);
    gb_buffer_free(&file->rows);
}

const gb_decoder gb_exr_decoder = {.open = open_file, .read_rows = read_rows, .close = close_file};
