/* Reads HEIC. libheif joins the tiles, and crops and turns the picture as the container says. The orientation
 * in EXIF repeats that turn for other programs, so it does not count. */
#include <string.h>

#include "tool/formats/boxes.h"
#include "tool/formats/heic/library.h"
#include "tool/formats/samples.h"
#include "tool/metadata/colour.h"
#include "tool/metadata/fields.h"

typedef struct heic_file {
    struct heif_context *context;
    struct heif_image_handle *handle;
    struct heif_image *image;
    gb_buffer ids, metadata;
    int pages_opened;
    bool is_grey;
} heic_file;

static bool check(gb_reader *reader, struct heif_error result) {
    return gb_heif_check(result, "decode", reader->input->error);
}

/* Whether no image in the file has chroma. Before version 1.17, libheif tells only by decoding. */
static bool is_all_grey(gb_bytes bytes) {
    enum {
        CHROMA_AT = 16
    };
    gb_bytes properties = gb_find_box(bytes, "meta/iprp/ipco"), configuration;
    bool any = false;
    for (; (configuration = gb_next_box(&properties, "hvcC")).size > CHROMA_AT; any = true)
        if (configuration.data[CHROMA_AT] & 3)
            return false;
    return any;
}

static bool open_file(gb_reader *reader, heic_file *file) {
    gb_error *error = reader->input->error;
    const gb_bytes bytes = gb_libheif_open(error) ? gb_hold_boxes(reader) : (gb_bytes){0};
    if (!bytes.data)
        return false;
    if (!gb_libheif.heif_have_decoder_for_format(heif_compression_HEVC))
        return gb_fail_file(error, "this libheif cannot decode HEVC; install its plugin for libde265");
    file->context = gb_libheif.heif_context_alloc();
    gb_libheif.heif_context_set_max_decoding_threads(
        file->context, reader->settings.threads > 1 ? reader->settings.threads : 0);
    if (!check(reader, gb_libheif.heif_context_read_from_memory_without_copy(file->context, bytes.data,
                                                                             bytes.size, NULL)))
        return false;
    reader->frame_count = gb_libheif.heif_context_get_number_of_top_level_images(file->context);
    if (reader->frame_count < 1)
        return gb_reader_refuse(reader, "a HEIC that has no still image");
    if (!gb_buffer_reserve(&file->ids, (size_t)reader->frame_count * sizeof(heif_item_id), error))
        return false;
    gb_libheif.heif_context_get_list_of_top_level_image_IDs(file->context, (heif_item_id *)file->ids.data,
                                                            reader->frame_count);
    file->is_grey = is_all_grey(bytes);
    gb_reader_warn(reader, gb_find_box(bytes, "moov").data ? "its video track is dropped" : NULL);
    return true;
}

static bool make_room(gb_reader *reader, heic_file *file, size_t size) {
    return gb_reader_allows_metadata(reader, size) &&
           gb_buffer_reserve(&file->metadata, size + 1, reader->input->error);
}

/* Only samples that are stored as RGB, or as grey, can have come through without loss. */
static bool read_colour(gb_reader *reader, heic_file *file) {
    gb_picture *picture = &reader->picture;
    const size_t size = gb_libheif.heif_image_handle_get_raw_color_profile_size(file->handle);
    if (size > 0 && !(make_room(reader, file, size) &&
                      check(reader, gb_libheif.heif_image_handle_get_raw_color_profile(
                                        file->handle, file->metadata.data)) &&
                      gb_reader_keep_grey_or_rgb_profile(reader, (gb_bytes){file->metadata.data, size})))
        return false;
    struct heif_color_profile_nclx *codes = NULL;
    picture->coding.lossy = !file->is_grey;
    if (gb_libheif.heif_image_handle_get_nclx_color_profile(file->handle, &codes).code != heif_error_Ok)
        return true;
    gb_colour_set_cicp(&picture->colour, (gb_cicp){codes->color_primaries, codes->transfer_characteristics});
    picture->coding.lossy &= codes->matrix_coefficients != heif_matrix_coefficients_RGB_GBR;
    gb_libheif.heif_nclx_color_profile_free(codes);
    return true;
}

static bool read_metadata_block(gb_reader *reader, heic_file *file, heif_item_id id) {
    const bool is_exif =
        strcmp(gb_libheif.heif_image_handle_get_metadata_type(file->handle, id), "Exif") == 0;
    const size_t size = gb_libheif.heif_image_handle_get_metadata_size(file->handle, id);
    if (size == 0 ||
        (is_exif ? reader->picture.exif != NULL
                 : strcmp(gb_libheif.heif_image_handle_get_metadata_content_type(file->handle, id),
                          "application/rdf+xml") != 0))
        return true;
    if (!make_room(reader, file, size) ||
        !check(reader, gb_libheif.heif_image_handle_get_metadata(file->handle, id, file->metadata.data)))
        return false;
    const gb_bytes content = {file->metadata.data, size};
    return is_exif ? gb_read_boxed_exif(reader, content)
                   : gb_xmp_read(&reader->picture, content, reader->input->error);
}

static bool read_metadata(gb_reader *reader, heic_file *file) {
    enum {
        MOST_BLOCKS = 64
    };
    heif_item_id ids[MOST_BLOCKS];
    const int count =
        gb_libheif.heif_image_handle_get_list_of_metadata_block_IDs(file->handle, NULL, ids, MOST_BLOCKS);
    for (int i = 0; i < count; i++)
        if (!read_metadata_block(reader, file, ids[i]))
            return false;
    gb_reader_overrule_orientation(reader, GB_UPRIGHT);
    return true;
}

static bool describe_page(gb_reader *reader, heic_file *file) {
    enum {
        COPIES = 4 /* the joined tiles, the turned picture, its RGB, and its interleaved form */
    };
    gb_picture *picture = &reader->picture;
    const int bits = gb_libheif.heif_image_handle_get_luma_bits_per_pixel(file->handle);
    if (bits < 8 || bits > 16)
        return gb_reader_refuse(reader, "a HEIF of an unknown codec or depth");
    if (!gb_reader_set_size(reader, (uint64_t)gb_libheif.heif_image_handle_get_width(file->handle),
                            (uint64_t)gb_libheif.heif_image_handle_get_height(file->handle)))
        return false;
    gb_reader_set_bits(reader, bits);
    picture->channels =
        (file->is_grey ? 1 : 3) + (gb_libheif.heif_image_handle_has_alpha_channel(file->handle) != 0);
    picture->premultiplied =
        gb_picture_has_alpha(picture) && gb_libheif.heif_image_handle_is_premultiplied_alpha(file->handle);
    picture->is_primary = gb_libheif.heif_image_handle_is_primary_image(file->handle);
    reader->format_name = "heic";
    reader->memory_needed =
        gb_reader_file_memory(reader) +
        (COPIES * (3U + gb_picture_has_alpha(picture)) * gb_picture_pixels(picture) << picture->type);
    return read_colour(reader, file) && read_metadata(reader, file);
}

static void release_page(heic_file *file) {
    if (file->image)
        gb_libheif.heif_image_release(file->image);
    if (file->handle)
        gb_libheif.heif_image_handle_release(file->handle);
    file->image = NULL;
    file->handle = NULL;
}

/* Where only one image is wanted, it is the one that viewers show. */
static bool open_page(gb_reader *reader) {
    heic_file *file = gb_allocate_once(&reader->state, sizeof *file, reader->input->error);
    if (!file || (!file->context && !open_file(reader, file)))
        return false;
    release_page(file);
    const heif_item_id id = ((const heif_item_id *)file->ids.data)[file->pages_opened++];
    return check(reader, reader->settings.first_frame_only
                             ? gb_libheif.heif_context_get_primary_image_handle(file->context, &file->handle)
                             : gb_libheif.heif_context_get_image_handle(file->context, id, &file->handle)) &&
           describe_page(reader, file);
}

static gb_rows decode(gb_reader *reader) {
    static const enum heif_chroma layouts[2][2] = {
        {heif_chroma_interleaved_RGB, heif_chroma_interleaved_RGBA},
        {heif_chroma_interleaved_RRGGBB_LE, heif_chroma_interleaved_RRGGBBAA_LE}};
    heic_file *file = reader->state;
    const gb_picture *picture = &reader->picture;
    if (!check(reader,
               gb_libheif.heif_decode_image(file->handle, &file->image, heif_colorspace_RGB,
                                            layouts[picture->type][gb_picture_has_alpha(picture)], NULL)))
        return (gb_rows){0};
    int stride = 0;
    unsigned char *pixels = gb_libheif.heif_image_get_plane(file->image, heif_channel_interleaved, &stride);
    if (!pixels || gb_libheif.heif_image_get_width(file->image, heif_channel_interleaved) != picture->width ||
        gb_libheif.heif_image_get_height(file->image, heif_channel_interleaved) != picture->height ||
        (picture->coding.bits && gb_libheif.heif_image_get_bits_per_pixel_range(
                                     file->image, heif_channel_interleaved) != picture->coding.bits)) {
        gb_error_set(reader->input->error, GPUBLUR_ERROR_INVALID,
                     "damaged HEIC file: its pixels are not what its header says");
        return (gb_rows){0};
    }
    for (size_t y = 0; gb_picture_is_grey(picture) && y < (size_t)picture->height; y++)
        gb_keep_one_colour(pixels + y * (size_t)stride, picture);
    return (gb_rows){pixels, (size_t)stride};
}

static bool has_more(gb_reader *reader) {
    return ((const heic_file *)reader->state)->pages_opened < reader->frame_count;
}

static void close_file(gb_reader *reader) {
    heic_file *file = reader->state;
    release_page(file);
    if (file->context)
        gb_libheif.heif_context_free(file->context);
    gb_buffer_free(&file->ids);
    gb_buffer_free(&file->metadata);
}

const gb_decoder gb_heic_decoder = {.open = open_page,
                                    .decode = decode,
                                    .has_more = has_more,
                                    .close = close_file,
                                    .has_frame_headers = true};
