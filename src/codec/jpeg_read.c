/* Reads JPEG through libjpeg-turbo. */
#include <stdlib.h>
#include <string.h>

#include "base/numbers.h"
#include "codec/codec.h"
#include "codec/exif.h"
#include "codec/jpeg_errors.h"

/* Encoders write about ten scans. Each costs a pass over the image, so thousands would be a way to hang us.
 */
enum {
    MAX_SCANS = 200,
    EXIF_MARKER = JPEG_APP0 + 1,
    ICC_MARKER = JPEG_APP0 + 2,
    ROWS_PER_CALL = 16
};

typedef struct jpeg_file {
    struct jpeg_decompress_struct info; /* first, so that callbacks can find the rest */
    gb_jpeg_errors errors;
    struct jpeg_source_mgr source;
    struct jpeg_progress_mgr progress;
    gb_input *input;
    unsigned char *icc_profile;
    bool started;
} jpeg_file;

static bool recognises(gb_bytes head) {
    return head.size >= 3 && memcmp(head.data, "\xff\xd8\xff", 3) == 0;
}

static void do_nothing(j_decompress_ptr info) {
    (void)info;
}

static boolean refill(j_decompress_ptr info) {
    gb_input *input = ((jpeg_file *)info)->input;
    info->src->bytes_in_buffer = gb_input_peek(input, 1);
    info->src->next_input_byte = gb_input_next(input);
    input->position = input->end;
    if (info->src->bytes_in_buffer == 0) {
        gb_input_fail_truncated(input);
        gb_jpeg_escape((j_common_ptr)info);
    }
    return TRUE;
}

static void skip(j_decompress_ptr info, long count) {
    for (; count > (long)info->src->bytes_in_buffer; refill(info))
        count -= (long)info->src->bytes_in_buffer;
    if (count > 0) {
        info->src->next_input_byte += count;
        info->src->bytes_in_buffer -= (size_t)count;
    }
}

static void limit_scans(j_common_ptr info) {
    jpeg_file *file = (jpeg_file *)info;
    if (file->info.input_scan_number > MAX_SCANS) {
        gb_error_set(file->input->error, GPUBLUR_ERROR_INVALID,
                     "it has more than %d scans; rewrite it with jpegtran first", MAX_SCANS);
        gb_jpeg_escape(info);
    }
}

static int find_orientation(const struct jpeg_decompress_struct *info) {
    const size_t prefix = sizeof GB_EXIF_JPEG_PREFIX;
    for (jpeg_saved_marker_ptr marker = info->marker_list; marker; marker = marker->next)
        if (marker->marker == EXIF_MARKER && marker->data_length > prefix &&
            memcmp(marker->data, GB_EXIF_JPEG_PREFIX, prefix) == 0)
            return gb_exif_orientation((gb_bytes){marker->data + prefix, marker->data_length - prefix});
    return GB_UPRIGHT;
}

/* No style if a table comes only after the first scan. */
static gb_jpeg_style find_style(const struct jpeg_decompress_struct *info) {
    gb_jpeg_style style = {.components = info->num_components, .rgb = info->jpeg_color_space == JCS_RGB};
    for (int c = 0; c < style.components; c++) {
        const jpeg_component_info *component = &info->comp_info[c];
        const int table = component->quant_tbl_no;
        if (table >= NUM_QUANT_TBLS || !info->quant_tbl_ptrs[table])
            return (gb_jpeg_style){0};
        style.sampling[c][0] = component->h_samp_factor;
        style.sampling[c][1] = component->v_samp_factor;
        style.table_of[c] = table;
        for (int i = 0; i < DCTSIZE2; i++)
            style.tables[table][i] = info->quant_tbl_ptrs[table]->quantval[i];
    }
    return style;
}

/* With several scans, libjpeg holds every coefficient of the image. */
static size_t coefficient_bytes(struct jpeg_decompress_struct *info) {
    size_t bytes = 0;
    for (int c = 0; jpeg_has_multiple_scans(info) && c < info->num_components; c++)
        bytes +=
            (size_t)info->comp_info[c].width_in_blocks * info->comp_info[c].height_in_blocks * sizeof(JBLOCK);
    return bytes;
}

static bool read_header(gb_reader *reader, jpeg_file *file) {
    struct jpeg_decompress_struct *info = &file->info;
    jpeg_create_decompress(info);
    info->src = &file->source;
    info->progress = &file->progress;
    jpeg_save_markers(info, EXIF_MARKER, UINT16_MAX);
    jpeg_save_markers(info, ICC_MARKER, UINT16_MAX);
    jpeg_read_header(info, TRUE);
    if (info->num_components != 1 && info->num_components != 3)
        return gb_fail_file(reader->input->error, "CMYK is not supported; convert it to RGB first");

    unsigned icc_size = 0;
    jpeg_read_icc_profile(info, &file->icc_profile, &icc_size);
    reader->picture = (gb_picture){.width = (int)info->image_width,
                                   .height = (int)info->image_height,
                                   .channels = info->num_components,
                                   .orientation = find_orientation(info),
                                   .icc_profile = {file->icc_profile, icc_size},
                                   .jpeg = find_style(info)};
    reader->format_name = "jpeg";
    reader->memory_needed = coefficient_bytes(info);
    return true;
}

static bool open_file(gb_reader *reader) {
    jpeg_file *file = gb_codec_state(&reader->state, sizeof *file, reader->input->error);
    if (!file)
        return false;
    file->input = reader->input;
    file->info.err = gb_jpeg_errors_init(&file->errors, reader->input->error, "cannot decode this JPEG");
    file->source =
        (struct jpeg_source_mgr){NULL, 0, do_nothing, refill, skip, jpeg_resync_to_restart, do_nothing};
    file->progress.progress_monitor = limit_scans;
    if (setjmp(file->errors.escape))
        return false;
    return read_header(reader, file);
}

static void decode_rows(jpeg_file *file, unsigned char *rows, size_t row_bytes, int count) {
    if (!file->started)
        file->started = jpeg_start_decompress(&file->info);
    for (int done = 0; done < count;) {
        JSAMPROW pointers[ROWS_PER_CALL];
        const int wanted = gb_min(count - done, ROWS_PER_CALL);
        for (int i = 0; i < wanted; i++)
            pointers[i] = rows + (size_t)(done + i) * row_bytes;
        done += (int)jpeg_read_scanlines(&file->info, pointers, (JDIMENSION)wanted);
    }
}

static bool read_rows(gb_reader *reader, unsigned char *rows, int count) {
    jpeg_file *file = reader->state;
    if (setjmp(file->errors.escape))
        return false;
    decode_rows(file, rows, gb_picture_row_bytes(&reader->picture), count);
    return true;
}

static bool finish(gb_reader *reader) {
    jpeg_file *file = reader->state;
    if (setjmp(file->errors.escape))
        return false;
    return jpeg_finish_decompress(&file->info);
}

static void close_file(gb_reader *reader) {
    jpeg_file *file = reader->state;
    jpeg_destroy_decompress(&file->info);
    free(file->icc_profile);
}

const gb_decoder gb_jpeg_decoder = {recognises, open_file, read_rows, finish, close_file};
