/* Reads PNG. libpng reads the header of every file, and the pixels of those that png_fast_read.c cannot. */
#include <png.h>

#include "codec/byte_order.h"
#include "codec/codec.h"
#include "codec/exif.h"
#include "codec/png_fast_read.h"

/* libpng is told to hand these over as they are: the ones that are carried to the output, then two more. */
static const char KEPT_CHUNKS[][5] = {"gAMA", "cHRM", "sRGB", "cICP", "pHYs", "eXIf", "acTL"};
enum {
    EXIF_CHUNK = GB_MAX_PNG_CHUNKS,
    ANIMATION_CHUNK,
    KEPT_CHUNK_COUNT
};

typedef struct png_file {
    png_structp png;
    png_infop info;
    gb_input *input;
    unsigned char chunk_head[8]; /* the latest; after the header it is the first IDAT's */
    bool plain, interlaced, started;
    gb_png_fast *fast;
    gb_buffer image; /* all of an interlaced one */
    int rows_given;
} png_file;

static bool recognises(gb_bytes head) {
    return head.size >= 4 && memcmp(head.data, "\x89PNG", 4) == 0;
}

static void on_error(png_structp png, const char *message) {
    gb_error_set(png_get_error_ptr(png), GPUBLUR_ERROR_INVALID, "damaged PNG file: %s", message);
    png_longjmp(png, 1);
}

/* libpng only warns of two faults that make pixels wrong. */
static void on_warning(png_structp png, const char *message) {
    if (strstr(message, "incorrect data check") || strcmp(message, "tRNS: invalid") == 0)
        on_error(png, message);
}

static void read_bytes(png_structp png, png_bytep bytes, size_t count) {
    png_file *file = png_get_io_ptr(png);
    if (!gb_input_read(file->input, bytes, count))
        png_longjmp(png, 1);
    if (count == sizeof file->chunk_head)
        memcpy(file->chunk_head, bytes, count);
}

static gb_bytes find_chunk(const png_file *file, int which) {
    png_unknown_chunkp chunks;
    const int count = png_get_unknown_chunks(file->png, file->info, &chunks);
    for (int i = 0; i < count; i++)
        if (memcmp(chunks[i].name, KEPT_CHUNKS[which], 4) == 0)
            return (gb_bytes){chunks[i].data, chunks[i].size};
    return (gb_bytes){0};
}

static void find_metadata(gb_picture *picture, const png_file *file) {
    for (int which = 0; which < GB_MAX_PNG_CHUNKS; which++) {
        gb_png_chunk *chunk = &picture->png_chunks[picture->png_chunk_count];
        memcpy(chunk->name, KEPT_CHUNKS[which], sizeof chunk->name);
        chunk->content = find_chunk(file, which);
        picture->png_chunk_count += chunk->content.size > 0;
    }
    picture->orientation = gb_exif_orientation(find_chunk(file, EXIF_CHUNK));
    png_charp name;
    png_bytep profile;
    png_uint_32 size;
    int method;
    if (png_get_iCCP(file->png, file->info, &name, &method, &profile, &size))
        picture->icc_profile = (gb_bytes){profile, size};
}

static bool read_header(gb_reader *reader, png_file *file) {
    png_structp png = file->png;
    png_set_read_fn(png, file, read_bytes);
    png_set_user_limits(png, GPUBLUR_MAX_SIDE, GPUBLUR_MAX_SIDE);
    png_set_crc_action(png, PNG_CRC_ERROR_QUIT, PNG_CRC_ERROR_QUIT);
    png_set_option(png, PNG_SKIP_sRGB_CHECK_PROFILE, PNG_OPTION_ON);
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_ALWAYS, (png_const_bytep)KEPT_CHUNKS, KEPT_CHUNK_COUNT);
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, (png_const_bytep) "tEXt\0zTXt\0iTXt", 3);
    png_read_info(png, file->info);
    const gb_bytes animation = find_chunk(file, ANIMATION_CHUNK);
    if (animation.size >= 4 && gb_get_be32(animation.data) > 1 && !reader->first_frame_only)
        return gb_fail_file(file->input->error,
                            "it is animated; --first-frame filters its first frame alone");

    const int colour_type = png_get_color_type(png, file->info), depth = png_get_bit_depth(png, file->info);
    const bool keyed = png_get_valid(png, file->info, PNG_INFO_tRNS);
    gb_picture *picture = &reader->picture;
    picture->width = (int)png_get_image_width(png, file->info);
    picture->height = (int)png_get_image_height(png, file->info);
    picture->channels =
        (colour_type & PNG_COLOR_MASK_COLOR ? 3 : 1) + (colour_type & PNG_COLOR_MASK_ALPHA || keyed);
    picture->type = depth == 16 ? GPUBLUR_U16 : GPUBLUR_U8;
    find_metadata(picture, file);

    file->interlaced = png_get_interlace_type(png, file->info) != PNG_INTERLACE_NONE;
    file->plain =
        GB_HAVE_ISAL && depth >= 8 && colour_type != PNG_COLOR_TYPE_PALETTE && !keyed && !file->interlaced;
    reader->format_name = "png";
    reader->memory_needed =
        3 * gb_picture_row_bytes(picture) + (file->interlaced ? gb_picture_bytes(picture) : 0);
    return true;
}

static bool open_file(gb_reader *reader) {
    gb_error *error = reader->input->error;
    png_file *file = gb_codec_state(&reader->state, sizeof *file, error);
    if (!file)
        return false;
    file->input = reader->input;
    file->png = png_create_read_struct(PNG_LIBPNG_VER_STRING, error, on_error, on_warning);
    file->info = png_create_info_struct(file->png);
    if (!file->info)
        return gb_fail_memory(error);
    if (setjmp(png_jmpbuf(file->png)))
        return false;
    return read_header(reader, file);
}

static bool start_libpng(png_file *file, const gb_picture *picture) {
    const size_t row_bytes = gb_picture_row_bytes(picture);
    file->started = true;
    /* From here on, what libpng would pass over is damage to the pixels. */
    png_set_benign_errors(file->png, 0);
    png_set_expand(file->png);
    if (BYTE_ORDER == LITTLE_ENDIAN)
        png_set_swap(file->png);
    const int passes = png_set_interlace_handling(file->png);
    png_read_update_info(file->png, file->info);
    if (file->interlaced && !gb_buffer_reserve(&file->image, gb_picture_bytes(picture), file->input->error))
        return false;
    for (int pass = 0; file->interlaced && pass < passes; pass++)
        for (int y = 0; y < picture->height; y++)
            png_read_row(file->png, file->image.data + (size_t)y * row_bytes, NULL);
    return true;
}

static bool read_with_libpng(png_file *file, const gb_picture *picture, unsigned char *rows, int count) {
    if (!file->started && !start_libpng(file, picture))
        return false;
    const size_t row_bytes = gb_picture_row_bytes(picture);
    for (int y = 0; y < count; y++, rows += row_bytes, file->rows_given++) {
        if (file->interlaced)
            memcpy(rows, file->image.data + (size_t)file->rows_given * row_bytes, row_bytes);
        else
            png_read_row(file->png, rows, NULL);
    }
    return true;
}

static bool read_rows(gb_reader *reader, unsigned char *rows, int count) {
    png_file *file = reader->state;
#if GB_HAVE_ISAL
    if (file->plain && !file->fast)
        file->fast = gb_png_fast_open(file->input, &reader->picture, gb_get_be32(file->chunk_head));
    if (file->plain)
        return file->fast && gb_png_fast_read_rows(file->fast, rows, count);
#endif
    if (setjmp(png_jmpbuf(file->png)))
        return false;
    return read_with_libpng(file, &reader->picture, rows, count);
}

static bool finish(gb_reader *reader) {
    png_file *file = reader->state;
#if GB_HAVE_ISAL
    if (file->plain)
        return gb_png_fast_finish(file->fast);
#endif
    if (setjmp(png_jmpbuf(file->png)))
        return false;
    png_set_benign_errors(file->png, 1);
    png_read_end(file->png, NULL);
    return true;
}

static void close_file(gb_reader *reader) {
    png_file *file = reader->state;
#if GB_HAVE_ISAL
    gb_png_fast_close(file->fast);
#endif
    gb_buffer_free(&file->image);
    png_destroy_read_struct(&file->png, &file->info, NULL);
}

const gb_decoder gb_png_decoder = {recognises, open_file, read_rows, finish, close_file};
