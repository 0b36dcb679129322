/* The part of libheif that is used. */
#ifndef GB_TOOL_FORMATS_HEIC_LIBRARY_H
#define GB_TOOL_FORMATS_HEIC_LIBRARY_H

#include <libheif/heif.h>

#include "tool/io/optional.h"

#define GB_HEIF_CALLS(X)                                                                                     \
    X(heif_context_add_XMP_metadata)                                                                         \
    X(heif_context_add_exif_metadata)                                                                        \
    X(heif_context_alloc)                                                                                    \
    X(heif_context_encode_image)                                                                             \
    X(heif_context_free)                                                                                     \
    X(heif_context_get_encoder_for_format)                                                                   \
    X(heif_context_get_image_handle)                                                                         \
    X(heif_context_get_list_of_top_level_image_IDs)                                                          \
    X(heif_context_get_number_of_top_level_images)                                                           \
    X(heif_context_get_primary_image_handle)                                                                 \
    X(heif_context_read_from_memory_without_copy)                                                            \
    X(heif_context_set_max_decoding_threads)                                                                 \
    X(heif_context_set_primary_image)                                                                        \
    X(heif_context_write)                                                                                    \
    X(heif_decode_image)                                                                                     \
    X(heif_encoder_release)                                                                                  \
    X(heif_encoder_set_lossless)                                                                             \
    X(heif_encoder_set_lossy_quality)                                                                        \
    X(heif_encoder_set_parameter)                                                                            \
    X(heif_encoding_options_alloc)                                                                           \
    X(heif_encoding_options_free)                                                                            \
    X(heif_have_decoder_for_format)                                                                          \
    X(heif_have_encoder_for_format)                                                                          \
    X(heif_image_add_plane)                                                                                  \
    X(heif_image_create)                                                                                     \
    X(heif_image_get_bits_per_pixel_range)                                                                   \
    X(heif_image_get_height)                                                                                 \
    X(heif_image_get_plane)                                                                                  \
    X(heif_image_get_width)                                                                                  \
    X(heif_image_handle_get_height)                                                                          \
    X(heif_image_handle_get_list_of_metadata_block_IDs)                                                      \
    X(heif_image_handle_get_luma_bits_per_pixel)                                                             \
    X(heif_image_handle_get_metadata)                                                                        \
    X(heif_image_handle_get_metadata_content_type)                                                           \
    X(heif_image_handle_get_metadata_size)                                                                   \
    X(heif_image_handle_get_metadata_type)                                                                   \
    X(heif_image_handle_get_nclx_color_profile)                                                              \
    X(heif_image_handle_get_raw_color_profile)                                                               \
    X(heif_image_handle_get_raw_color_profile_size)                                                          \
    X(heif_image_handle_get_width)                                                                           \
    X(heif_image_handle_has_alpha_channel)                                                                   \
    X(heif_image_handle_is_premultiplied_alpha)                                                              \
    X(heif_image_handle_is_primary_image)                                                                    \
    X(heif_image_handle_release)                                                                             \
    X(heif_image_release)                                                                                    \
    X(heif_image_set_nclx_color_profile)                                                                     \
    X(heif_image_set_raw_color_profile)                                                                      \
    X(heif_init)                                                                                             \
    X(heif_nclx_color_profile_alloc)                                                                         \
    X(heif_nclx_color_profile_free)

/* Valid once gb_libheif_open has succeeded. */
extern struct gb_heif_calls { GB_HEIF_CALLS(GB_POINTER_TO) } gb_libheif;

bool gb_libheif_open(gb_error *error);

/* `doing` is "decode" or "encode". */
bool gb_heif_check(struct heif_error result, const char *doing, gb_error *error);

#endif
