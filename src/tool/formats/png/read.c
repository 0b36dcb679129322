/* Reads PNG. libpng reads the header of every file, and the pixels of those that png_fast_read.c cannot. */
#include <png.h>
#include <stdlib.h>

#include "base/byte_order.h"
#include "tool/formats/png/fast_read.h"
#include "tool/formats/png/metadata.h"
#include "tool/formats/reader.h"

typedef struct png_file {
    png_structp png;
    png_infop info;
    gb_reader *reader;
    unsigned char chunk_head[8]; /* the latest; after the header it is the first IDAT's */
    gb_png_metadata metadata;
    bool plain, interlaced, started, was_cut;
    volatile int passes_read;
    gb_png_fast *fast;
    gb_buffer image; /* all of an interlaced one */
    int rows_given;
} png_file;

/* libpng would go on without some of what it cannot allocate. */
static png_voidp allocate(png_structp png, png_alloc_size_t size) {
    void *memory = malloc(size);
    if (!memory)
        gb_fail_memory(png_get_mem_ptr(png));
    return memory;
}

static void on_error(png_structp png, const char *message) {
    gb_png_fail(((png_file *)png_get_error_ptr(png))->reader, message);
    png_longjmp(png, 1);
}

/* Among the pixels, whatever libpng would pass over is damage unless it is known to be none. Before them only
 * the transparency matters. A message about a chunk begins with its name. */
static void on_warning(png_structp png, const char *message) {
    png_file *file = png_get_error_ptr(png);
    if (strstr(message, "Too much image data") || strstr(message, "Extra compressed data"))
        gb_png_warn_of_surplus(file->reader);
    else if (file->started || strcmp(message, "tRNS: invalid") == 0 ||
             strcmp(message, "tRNS: CRC error") == 0)
        on_error(png, message);
    else if (strstr(message, ": CRC error"))
        gb_png_warn_of_checksum(file->reader, message);
}

static void read_bytes(png_structp png, png_bytep bytes, size_t count) {
    png_file *file = png_get_io_ptr(png);
    if (!gb_input_read(file->reader->input, bytes, count))
        png_longjmp(png, 1);
    if (count == sizeof file->chunk_head)
        memcpy(file->chunk_head, bytes, count);
}

static bool read_header(gb_reader *reader, png_file *file) {
    png_structp png = file->png;
    png_set_read_fn(png, file, read_bytes);
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    png_set_chunk_malloc_max(png, 0);
    png_set_crc_action(png, PNG_CRC_ERROR_QUIT, PNG_CRC_WARN_DISCARD);
    png_set_benign_errors(png, 1);
    if (reader->settings.salvage) /* a piece that is cut short is lost whole */
        png_set_compression_buffer_size(png, 64);
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, NULL,
                                -1); /* of all but tRNS, it checks only the CRC */
    png_read_info(png, file->info);
    if (!gb_reader_set_size(reader, png_get_image_width(png, file->info),
                            png_get_image_height(png, file->info)))
        return false;

    const int colour_type = png_get_color_type(png, file->info), depth = png_get_bit_depth(png, file->info);
    const bool keyed = png_get_valid(png, file->info, PNG_INFO_tRNS) && !reader->settings.keeps_indices;
    gb_picture *picture = &reader->picture;
    picture->has_palette = colour_type == PNG_COLOR_TYPE_PALETTE;
    picture->channels =
        (colour_type & PNG_COLOR_MASK_COLOR ? 3 : 1) + (colour_type & PNG_COLOR_MASK_ALPHA || keyed);
    picture->type = depth == 16 ? GPUBLUR_U16 : GPUBLUR_U8;

    file->interlaced = png_get_interlace_type(png, file->info) != PNG_INTERLACE_NONE;
    file->plain =
        GB_HAVE_ISAL && depth >= 8 && colour_type != PNG_COLOR_TYPE_PALETTE && !keyed && !file->interlaced;
    reader->format_name = "png";
    reader->memory_needed =
        3 * gb_picture_row_bytes(picture) + (file->interlaced ? gb_picture_bytes(picture) : 0);
    const gb_png_metadata *found = &file->metadata;
    return !found->has_profile ||
           gb_reader_keep_profile(reader, (gb_bytes){found->profile.data, found->profile_size});
}

extern const gb_decoder gb_apng_decoder;

/* Only the metadata is left to this reader. */
static bool hand_over_animation(gb_reader *reader, png_file *file) {
    const gb_png_metadata found = file->metadata;
    free(file);
    reader->state = NULL;
    reader->decoder = &gb_apng_decoder;
    const bool opened = reader->decoder->open(reader) &&
                        (!found.has_profile ||
                         gb_reader_keep_profile(reader, (gb_bytes){found.profile.data, found.profile_size}));
    gb_buffer_free(&(gb_buffer){found.profile.data, found.profile.size});
    return opened;
}

static bool open_file(gb_reader *reader) {
    gb_error *error = reader->input->error;
    png_file *file = gb_allocate_once(&reader->state, sizeof *file, error);
    if (!file)
        return false;
    file->reader = reader;
    if (!gb_png_find_metadata(reader, &file->metadata))
        return false;
    if (file->metadata.animated && !reader->settings.first_frame_only)
        return hand_over_animation(reader, file);
    reader->frame_count = file->metadata.begins_animation ? 2 : 1;
    file->png =
        png_create_read_struct_2(PNG_LIBPNG_VER_STRING, file, on_error, on_warning, error, allocate, NULL);
    file->info = png_create_info_struct(file->png);
    if (!file->info)
        return gb_fail_memory(error);
    if (setjmp(png_jmpbuf(file->png)))
        return false;
    return read_header(reader, file) && !error->status;
}

/* libpng would make an index beyond the palette black. Works from the end of the row, in place. */
static void expand_palette(const png_file *file, unsigned char *row, const gb_picture *picture) {
    png_colorp colours;
    png_bytep alphas;
    int colour_count = 0, alpha_count = 0;
    png_get_PLTE(file->png, file->info, &colours, &colour_count);
    png_get_tRNS(file->png, file->info, &alphas, &alpha_count, NULL);
    for (ptrdiff_t x = picture->width - 1; x >= 0; x--) {
        const int index = row[x];
        if (index >= colour_count)
            png_error(file->png, "a pixel is not in the palette");
        unsigned char *pixel = memcpy(row + x * picture->channels, &colours[index], 3);
        if (file->reader->settings.keeps_indices)
            memset(pixel, index, 3);
        if (picture->channels == 4)
            pixel[3] = index < alpha_count ? alphas[index] : UINT8_MAX;
    }
}

static bool has_palette(const png_file *file) {
    return png_get_color_type(file->png, file->info) == PNG_COLOR_TYPE_PALETTE;
}

/* For a salvage, libpng spreads each pixel over those that later passes would bring. */
static bool read_passes(png_file *file, const gb_picture *picture, int passes) {
    gb_reader *reader = file->reader;
    if (!gb_buffer_reserve(&file->image, gb_picture_bytes(picture), reader->input->error))
        return false;
    for (; file->passes_read < passes; file->passes_read++) {
        for (int y = 0; y < picture->height; y++) {
            unsigned char *row = file->image.data + (size_t)y * gb_picture_row_bytes(picture);
            png_read_row(file->png, reader->settings.salvage ? NULL : row,
                         reader->settings.salvage ? row : NULL);
        }
        gb_meter_set(reader->settings.meter, GB_READING, (double)(2 << file->passes_read) / (1 << passes));
    }
    return true;
}

static bool start_libpng(png_file *file, const gb_picture *picture) {
    (has_palette(file) || file->reader->settings.keeps_indices ? png_set_packing : png_set_expand)(file->png);
    png_set_swap(file->png);
    const int passes = png_set_interlace_handling(file->png);
    png_read_update_info(file->png, file->info);
    file->started = true;
    return !file->interlaced || read_passes(file, picture, passes);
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
        if (has_palette(file))
            expand_palette(file, rows, picture);
    }
    return true;
}

static bool read_rows(gb_reader *reader, unsigned char *rows, int count) {
    png_file *file = reader->state;
#if GB_HAVE_ISAL
    if (file->plain && !file->fast)
        file->fast = gb_png_fast_open(gb_png_chunk_at(reader, file->chunk_head));
    if (file->plain)
        return file->fast && gb_png_fast_read_rows(file->fast, rows, count);
#endif
    if (setjmp(png_jmpbuf(file->png))) {
        /* After its first pass, an interlaced image has a value for every pixel. */
        if (file->was_cut || file->rows_given > 0 || file->passes_read == 0 || !gb_reader_tolerates(reader))
            return false;
        file->was_cut = true;
    }
    return read_with_libpng(file, &reader->picture, rows, count);
}

/* With the last row, libpng has already read to the end of its chunk. */
static bool finish(gb_reader *reader) {
    png_file *file = reader->state;
#if GB_HAVE_ISAL
    if (file->plain && !gb_png_fast_finish(file->fast))
        return false;
#endif
    bool saw_exif = false;
    const bool whole = file->was_cut || gb_png_read_trailer(reader, &saw_exif);
    if (file->metadata.gave_up && saw_exif && !file->metadata.has_exif)
        gb_reader_warn(
            reader,
            "EXIF, with any orientation, came too late in the pipe to be kept; give the file by name");
    return whole;
}

static bool has_more(gb_reader *reader) {
    return gb_reader_watches_for_stream(reader) && gb_input_begins_with(reader->input, "\x89PNG", 4) &&
           gb_reader_refuse_stream(reader);
}

static void close_file(gb_reader *reader) {
    png_file *file = reader->state;
#if GB_HAVE_ISAL
    gb_png_fast_close(file->fast);
#endif
    gb_buffer_free(&file->image);
    gb_buffer_free(&file->metadata.profile);
    png_destroy_read_struct(&file->png, &file->info, NULL);
}

const gb_decoder gb_png_decoder = {
    .open = open_file, .read_rows = read_rows, .finish = finish, .has_more = has_more, .close = close_file};
