/* Reads JPEG through libjpeg-turbo. */
#include <string.h>

#include "base/numbers.h"
#include "tool/formats/jpeg/metadata.h"

enum {
    ROWS_PER_CALL = 16
};

typedef struct jpeg_file {
    struct jpeg_decompress_struct info; /* first, so that callbacks can find the rest */
    gb_jpeg_errors errors;
    struct jpeg_source_mgr source;
    struct jpeg_progress_mgr progress;
    gb_reader *reader;
    gb_jpeg_metadata metadata;
    size_t header_bytes;
    const unsigned char *given; /* the start of what libjpeg is reading */
    size_t zeros_before;        /* how many 0 bytes came just before that, but for the start of a marker */
    bool has_header, started, was_cut;
} jpeg_file;

static void do_nothing(j_decompress_ptr info) {
    (void)info;
}

static size_t zeros_before(const jpeg_file *file, const unsigned char *end) {
    const unsigned char *first = end;
    while (first > file->given && first[-1] == 0)
        first--;
    return (size_t)(end - first) + (first == file->given ? file->zeros_before : 0);
}

static bool passed_padding(j_decompress_ptr info, size_t count) {
    return zeros_before((jpeg_file *)info, info->src->next_input_byte) >= count;
}

/* Given an end marker, libjpeg leaves the blocks that it lacks grey. */
static void end_early(jpeg_file *file) {
    static const unsigned char end_marker[] = {0xff, JPEG_EOI};
    gb_input_fail_truncated(file->reader->input);
    if (!file->has_header || !gb_reader_tolerates(file->reader))
        gb_jpeg_escape((j_common_ptr)&file->info);
    file->source.next_input_byte = file->given = end_marker;
    file->source.bytes_in_buffer = sizeof end_marker;
    file->was_cut = true;
}

static boolean refill(j_decompress_ptr info) {
    jpeg_file *file = (jpeg_file *)info;
    gb_input *input = file->reader->input;
    if (!file->has_header && !gb_reader_allows_metadata(file->reader, file->header_bytes))
        gb_jpeg_escape((j_common_ptr)info);
    if (file->given && !file->was_cut)
        file->zeros_before = zeros_before(file, gb_input_next(input) - (gb_input_previous(input) == 0xff));
    info->src->bytes_in_buffer = gb_input_peek(input, 1);
    info->src->next_input_byte = file->given = gb_input_next(input);
    input->position = input->end;
    file->header_bytes += info->src->bytes_in_buffer;
    if (info->src->bytes_in_buffer == 0)
        end_early(file);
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

static unsigned char next_byte(j_decompress_ptr info) {
    if (info->src->bytes_in_buffer == 0)
        refill(info);
    info->src->bytes_in_buffer--;
    return *info->src->next_input_byte++;
}

/* A segment that follows the first scan comes too late to count, for viewers too. */
static boolean read_segment(j_decompress_ptr info) {
    jpeg_file *file = (jpeg_file *)info;
    unsigned char content[UINT16_MAX];
    const int high = next_byte(info), size = gb_max((high << 8 | next_byte(info)) - 2, 0);
    for (int i = 0; i < size; i++)
        content[i] = next_byte(info);
    if (!file->has_header && !gb_jpeg_take_segment(file->reader, &file->metadata, info->unread_marker,
                                                   (gb_bytes){content, (size_t)size}))
        gb_jpeg_escape((j_common_ptr)info);
    return TRUE;
}

/* Encoders write about ten scans. Each costs a pass over the image, so thousands would be a way to hang us.
 */
static bool allows_scans(const gb_reader *reader, int count) {
    return count <= reader->settings.max_scans ||
           gb_fail(reader->input->error, GPUBLUR_ERROR_LIMIT,
                   "it has more than the limit of %d scans; raise --max-scans", reader->settings.max_scans);
}

/* With several scans, all of the file is read before the first row comes. */
static void watch_scans(j_common_ptr info) {
    gb_reader *reader = ((jpeg_file *)info)->reader;
    if (!allows_scans(reader, ((j_decompress_ptr)info)->input_scan_number))
        gb_jpeg_escape(info);
    if (!gb_input_is_pipe(reader->input))
        gb_meter_set(reader->settings.meter, GB_READING,
                     (double)reader->input->fetched / (double)reader->input->size);
}

/* Within a scan, 0xff is followed only by 0 or a restart marker. Returns how far to go on from `bytes`, of
 * which there are 4 or more; 0 at the end of the image. */
static size_t pass_marker(const unsigned char *bytes, size_t size, int *scans) {
    const unsigned char *mark = memchr(bytes, 0xff, size - 3);
    if (!mark)
        return size - 3;
    const int code = mark[1];
    const bool has_length = code >= GB_START_OF_FRAME && code != 0xff && (code & ~7) != JPEG_RST0;
    *scans += code == GB_START_OF_SCAN;
    return code == JPEG_EOI
               ? 0
               : (size_t)(mark - bytes) + (has_length ? 2 + (size_t)(mark[2] << 8 | mark[3]) : 1);
}

/* Where a pipe is too large to hold, the rest are counted as they are decoded. */
static bool count_scans_ahead(jpeg_file *file) {
    gb_reader *reader = file->reader;
    gb_input *input = reader->input;
    input->position -= file->source.bytes_in_buffer;
    file->source.bytes_in_buffer = 0;
    file->given = NULL;
    const uint64_t most = gb_input_is_pipe(input) ? reader->settings.max_memory / 16 : UINT64_MAX;
    unsigned char bytes[1 << 16];
    int scans = 1;
    for (size_t at = 0, passed = 1; passed > 0 && at < most && allows_scans(reader, scans);) {
        const size_t size = gb_input_look_ahead(input, at, bytes, sizeof bytes);
        size_t within = 0;
        while (within + 4 <= size && (passed = pass_marker(bytes + within, size - within, &scans)) > 0)
            within += passed;
        passed = within > 0 ? passed : 0;
        at += within;
    }
    return !input->error->status;
}

/* A component's table may come as late as its first scan. */
static void find_tables(gb_jpeg_style *style, const struct jpeg_decompress_struct *info) {
    for (int c = 0; c < style->components; c++) {
        const int table = info->comp_info[c].quant_tbl_no;
        if (table >= NUM_QUANT_TBLS || !info->quant_tbl_ptrs[table])
            return;
        style->table_of[c] = table;
        for (int i = 0; i < DCTSIZE2; i++)
            style->tables[table][i] = info->quant_tbl_ptrs[table]->quantval[i];
    }
    style->has_tables = true;
}

static gb_jpeg_style find_style(const struct jpeg_decompress_struct *info) {
    gb_jpeg_style style = {.components = info->num_components,
                           .colour_space = (int)info->jpeg_color_space,
                           .adobe_marker = info->saw_Adobe_marker};
    for (int c = 0; c < style.components; c++) {
        style.sampling[c][0] = info->comp_info[c].h_samp_factor;
        style.sampling[c][1] = info->comp_info[c].v_samp_factor;
    }
    find_tables(&style, info);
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
    jpeg_set_marker_processor(info, GB_EXIF_MARKER, read_segment);
    jpeg_set_marker_processor(info, GB_ICC_MARKER, read_segment);
    jpeg_set_marker_processor(info, GB_IPTC_MARKER, read_segment);
    jpeg_read_header(info, TRUE);
    file->has_header = true;
    if (info->data_precision != 8) /* which libjpeg-turbo 3 lets through */
        return gb_reader_refuse(reader, "12-bit JPEG");
    if (info->jpeg_color_space == JCS_UNKNOWN)
        return gb_reader_refuse(reader, "a JPEG that is not grey, colour or CMYK");

    gb_picture *picture = &reader->picture;
    picture->channels = info->num_components;
    picture->cmyk = info->num_components == 4;
    picture->jpeg = find_style(info);
    picture->coding.lossy = true;
    reader->format_name = "jpeg";
    reader->memory_needed = coefficient_bytes(info);
    return gb_reader_allows_metadata(reader, file->header_bytes - file->source.bytes_in_buffer) &&
           gb_reader_set_size(reader, info->image_width, info->image_height) &&
           gb_jpeg_complete_metadata(reader, &file->metadata, info) &&
           (!jpeg_has_multiple_scans(info) || count_scans_ahead(file));
}

static bool open_file(gb_reader *reader) {
    jpeg_file *file = gb_allocate_once(&reader->state, sizeof *file, reader->input->error);
    if (!file)
        return false;
    file->reader = reader;
    file->info.err = gb_jpeg_errors_init(&file->errors, reader->input->error, "cannot decode this JPEG");
    file->errors.passed_padding = passed_padding;
    file->errors.salvager = reader;
    file->source =
        (struct jpeg_source_mgr){NULL, 0, do_nothing, refill, skip, jpeg_resync_to_restart, do_nothing};
    file->progress.progress_monitor = watch_scans;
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

struct jpeg_decompress_struct *gb_jpeg_decompressor(gb_reader *reader) {
    return &((jpeg_file *)reader->state)->info;
}

/* Whether what follows the image is another of the same size. */
static bool is_followed_by_its_like(gb_input *input, const gb_picture *picture) {
    unsigned char head[9];
    if (!gb_input_begins_with(input, GB_JPEG_SIGNATURE, sizeof GB_JPEG_SIGNATURE - 1))
        return false;
    for (size_t at = 2; at < 1 << 20 && gb_input_look_ahead(input, at, head, sizeof head) == sizeof head;
         at += 2 + (size_t)(head[2] << 8 | head[3]))
        if ((head[1] & ~3) == GB_START_OF_FRAME)
            return (head[5] << 8 | head[6]) == picture->height && (head[7] << 8 | head[8]) == picture->width;
    return false;
}

static bool has_more(gb_reader *reader) {
    jpeg_file *file = reader->state;
    if (file->was_cut)
        return false;
    reader->input->position -= file->source.bytes_in_buffer;
    file->source.bytes_in_buffer = 0;
    return gb_reader_watches_for_stream(reader) && !file->metadata.has_companions &&
           is_followed_by_its_like(reader->input, &reader->picture) && gb_reader_refuse_stream(reader);
}

static void close_file(gb_reader *reader) {
    jpeg_file *file = reader->state;
    jpeg_destroy_decompress(&file->info);
    gb_jpeg_metadata_free(&file->metadata);
}

const gb_decoder gb_jpeg_decoder = {
    .open = open_file, .read_rows = read_rows, .finish = finish, .has_more = has_more, .close = close_file};
