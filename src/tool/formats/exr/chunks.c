/* Decodes an EXR's scan lines or tiles. The library gives each channel in its own type. */
#include "base/numbers.h"
#include "tool/formats/exr/file.h"
#include "tool/formats/exr/types.h"
#include "tool/formats/storage.h"

static bool prepare_pipeline(gb_reader *reader, gb_exr_file *file, int x, int count) {
    const gb_picture *picture = &reader->picture;
    exr_decode_pipeline_t *pipeline = &file->pipeline;
    exr_chunk_info_t chunk;
    if (!gb_exr_check(reader, file->is_tiled
                                  ? gb_openexr.exr_read_tile_chunk_info(
                                        file->context, 0, x / file->chunk_width,
                                        file->rows_given / file->chunk_height, 0, 0, &chunk)
                                  : gb_openexr.exr_read_scanline_chunk_info(
                                        file->context, 0, picture->exr.y + file->rows_given, &chunk)))
        return false;
    if (chunk.data_offset + chunk.packed_size > file->size)
        return gb_input_fail_truncated(reader->input);
    /* The library would leave the rest of a short chunk as it was. */
    const bool is_short = chunk.packed_size == 0 || (chunk.compression == EXR_COMPRESSION_NONE &&
                                                     chunk.packed_size != chunk.unpacked_size);
    if (is_short || chunk.height != count || chunk.width != gb_min(file->chunk_width, picture->width - x))
        return gb_exr_check(reader, EXR_ERR_BAD_CHUNK_LEADER);
    return gb_exr_check(
        reader, (pipeline->context ? gb_openexr.exr_decoding_update
                                   : gb_openexr.exr_decoding_initialize)(file->context, 0, &chunk, pipeline));
}

static bool run_pipeline(gb_reader *reader, gb_exr_file *file) {
    exr_decode_pipeline_t *pipeline = &file->pipeline;
    const size_t plane_bytes = (size_t)pipeline->chunk.width * (size_t)pipeline->chunk.height * sizeof(float);
    if (!gb_buffer_reserve(&file->stored, plane_bytes * (size_t)pipeline->channel_count,
                           reader->input->error))
        return false;
    for (int i = 0; i < pipeline->channel_count; i++) {
        exr_coding_channel_info_t *channel = &pipeline->channels[i];
        channel->decode_to_ptr = file->stored.data + (size_t)i * plane_bytes;
        channel->user_pixel_stride = (unsigned char)channel->bytes_per_element;
        channel->user_line_stride = channel->bytes_per_element * channel->width;
    }
    if (!gb_exr_check(reader, gb_openexr.exr_decoding_choose_default_routines(file->context, 0, pipeline)))
        return false;
    /* A chunk that would not shrink is stored as it is. OpenEXR 3.1 overlooks that for B44, and gives noise.
     */
    if (pipeline->chunk.packed_size == pipeline->chunk.unpacked_size)
        pipeline->decompress_fn = NULL;
    return gb_exr_check(reader, gb_openexr.exr_decoding_run(file->context, 0, pipeline));
}

static void widen_channel(gb_reader *reader, gb_exr_file *file, int index, int x) {
    const gb_picture *picture = &reader->picture;
    const exr_coding_channel_info_t *channel = &file->pipeline.channels[index];
    const int place = ((const int *)file->places.data)[index];
    float *row = (float *)file->rows.data + gb_picture_sample_index(picture, (size_t)x, place);
    for (int y = 0; y < channel->height; y++, row += gb_picture_row_samples(picture)) {
        const gb_fidelity fidelity = gb_widen(
            (gb_samples){row, place < picture->channels ? (size_t)picture->channels : 1},
            (gb_samples){channel->decode_to_ptr + (ptrdiff_t)y * channel->user_line_stride, 1},
            (size_t)channel->width, gb_exr_storages[channel->data_type % GB_EXR_TYPES], &picture->nodata);
        gb_reader_warn(reader, fidelity == GB_EXACT ? NULL : GB_ROUNDING_WARNING);
    }
}

bool gb_exr_decode_chunks(gb_reader *reader, gb_exr_file *file, int count) {
    for (int x = 0; x < reader->picture.width; x += file->chunk_width) {
        if (!prepare_pipeline(reader, file, x, count) || !run_pipeline(reader, file))
            return false;
        for (int i = 0; i < file->pipeline.channel_count; i++)
            widen_channel(reader, file, i, x);
    }
    return true;
}
