/* Reads WebP through libwebp, which needs the whole file. An animation's frames come composed on its canvas.
 */
#include <webp/demux.h>

#include "base/byte_order.h"
#include "codec/reader.h"
#include "metadata/exif.h"

enum {
    RIFF_HEAD = 8,
    LOSSLESS_FORMAT = 2
};

typedef struct webp_file {
    WebPData data;
    WebPDemuxer *chunks;
    WebPAnimDecoder *animation;
    int frame; /* from 1 */
    gb_buffer still;
    const uint8_t *next_row; /* NULL until the frame is decoded */
} webp_file;

/* The demuxer and the animation decoder give no reason. */
static bool fail_damaged(gb_reader *reader) {
    return gb_had_enough_memory(reader->input->error) &&
           gb_fail_file(reader->input->error, "damaged WebP file");
}

/* Of a frame's own bitstream. */
static WebPBitstreamFeatures inspect_frame(const webp_file *file, int number, int *duration_ms) {
    WebPBitstreamFeatures features = {0};
    WebPIterator frame;
    if (WebPDemuxGetFrame(file->chunks, number, &frame))
        WebPGetFeatures(frame.fragment.bytes, frame.fragment.size, &features);
    features.has_alpha |= frame.has_alpha;
    *duration_ms = frame.duration;
    WebPDemuxReleaseIterator(&frame);
    return features;
}

static bool load_file(gb_reader *reader, webp_file *file) {
    gb_input *input = reader->input;
    uint32_t riff_size;
    memcpy(&riff_size, gb_input_next(input) + 4, sizeof riff_size);
    const size_t size = (size_t)le32toh(riff_size) + RIFF_HEAD;
    if (!gb_reader_hold_input(reader, size))
        return false;
    if (gb_input_peek(input, 0) < size)
        return gb_input_fail_truncated(input);
    file->data = (WebPData){gb_input_next(input), size};
    errno = 0;
    file->chunks = WebPDemux(&file->data);
    if (!file->chunks)
        return fail_damaged(reader);
    reader->frame_count = (int)WebPDemuxGetI(file->chunks, WEBP_FF_FRAME_COUNT);
    return true;
}

/* libwebp's demuxer hides a chunk that the header's flags leave out, and viewers follow it. */
static gb_bytes find_chunk(const webp_file *file, const char *name) {
    WebPChunkIterator chunk;
    const bool found = WebPDemuxGetChunk(file->chunks, name, 1, &chunk);
    WebPDemuxReleaseChunkIterator(&chunk);
    return found ? (gb_bytes){chunk.chunk.bytes, chunk.chunk.size} : (gb_bytes){0};
}

static bool read_metadata(gb_reader *reader, const webp_file *file) {
    const gb_bytes profile = find_chunk(file, "ICCP"), exif = find_chunk(file, "EXIF");
    return gb_reader_allows_metadata(reader, profile.size + exif.size + find_chunk(file, "XMP ").size) &&
           (profile.size == 0 || gb_reader_keep_profile(reader, profile)) &&
           gb_exif_read(&reader->picture, exif, reader->input->error);
}

static bool open_frame(gb_reader *reader) {
    const bool first = !reader->state;
    webp_file *file = gb_allocate_once(&reader->state, sizeof *file, reader->input->error);
    if (!file || (first && !load_file(reader, file)))
        return false;
    gb_picture *picture = &reader->picture;
    picture->width = (int)WebPDemuxGetI(file->chunks, WEBP_FF_CANVAS_WIDTH);
    picture->height = (int)WebPDemuxGetI(file->chunks, WEBP_FF_CANVAS_HEIGHT);
    picture->webp =
        (gb_webp_style){.is_source = true,
                        .animated = WebPDemuxGetI(file->chunks, WEBP_FF_FORMAT_FLAGS) & ANIMATION_FLAG,
                        .loops = (int)WebPDemuxGetI(file->chunks, WEBP_FF_LOOP_COUNT),
                        .background = WebPDemuxGetI(file->chunks, WEBP_FF_BACKGROUND_COLOR)};
    const WebPBitstreamFeatures frame = inspect_frame(file, ++file->frame, &picture->webp.duration_ms);
    picture->webp.lossless = frame.format == LOSSLESS_FORMAT;
    picture->channels = frame.has_alpha || picture->webp.animated ? 4 : 3;
    file->next_row = NULL;
    reader->format_name = "webp";
    /* The result, the decoder's own copy, and for an animation the canvas before. */
    reader->memory_needed =
        file->data.size + (size_t)picture->width * (size_t)picture->height * 4 * (2 + picture->webp.animated);
    return read_metadata(reader, file);
}

static bool decode_still(gb_reader *reader, webp_file *file) {
    const gb_picture *picture = &reader->picture;
    WebPDecoderConfig config;
    if (!WebPInitDecoderConfig(&config) ||
        !gb_buffer_reserve(&file->still, gb_picture_bytes(picture), reader->input->error))
        return fail_damaged(reader);
    config.output.colorspace = picture->channels == 4 ? MODE_RGBA : MODE_RGB;
    config.output.is_external_memory = true;
    config.output.u.RGBA =
        (WebPRGBABuffer){file->still.data, (int)gb_picture_row_bytes(picture), file->still.size};
    const VP8StatusCode status = WebPDecode(file->data.bytes, file->data.size, &config);
    file->next_row = file->still.data;
    return status == VP8_STATUS_OK || fail_damaged(reader);
}

static bool decode_next_frame(gb_reader *reader, webp_file *file) {
    if (!file->animation)
        file->animation = WebPAnimDecoderNew(&file->data, NULL);
    uint8_t *canvas = NULL;
    const bool decoded = file->animation && WebPAnimDecoderGetNext(file->animation, &canvas, &(int){0});
    file->next_row = canvas;
    return decoded || fail_damaged(reader);
}

static bool read_rows(gb_reader *reader, unsigned char *rows, int count) {
    webp_file *file = reader->state;
    errno = 0;
    if (!file->next_row && !(reader->picture.webp.animated ? decode_next_frame : decode_still)(reader, file))
        return false;
    const size_t size = gb_picture_row_bytes(&reader->picture) * (size_t)count;
    memcpy(rows, file->next_row, size);
    file->next_row += size;
    return gb_had_enough_memory(reader->input->error);
}

static bool has_more(gb_reader *reader) {
    return ((const webp_file *)reader->state)->frame < reader->frame_count;
}

static void close_file(gb_reader *reader) {
    webp_file *file = reader->state;
    WebPAnimDecoderDelete(file->animation);
    WebPDemuxDelete(file->chunks);
    gb_buffer_free(&file->still);
}

const gb_decoder gb_webp_decoder = {
    .open = open_frame, .read_rows = read_rows, .has_more = has_more, .close = close_file};
