/* Reads WebP. Its chunks are walked by looking ahead, so that the file is not loaded before the memory for it
 * is granted. libwebp then decodes from the whole file; an animation's frames come composed on its canvas. */
#include <string.h>
#include <webp/demux.h>

#include "tool/formats/reader.h"
#include "tool/formats/samples.h"
#include "tool/formats/webp/chunks.h"
#include "tool/metadata/exif.h"
#include "tool/metadata/fields.h"

enum {
    LOSSLESS_FORMAT = 2,
    BITSTREAM_HEAD = 32
};

typedef struct chunk {
    char name[5];
    uint64_t start, size; /* of its content */
} chunk;

typedef struct webp_file {
    uint64_t size; /* as far as it is to be decoded */
    bool is_cut;
    unsigned flags;
    int width, height;
    gb_webp_style style;
    gb_animation timing;
    chunk profile, exif, xmp;
    uint64_t next_frame; /* where to look for it */
    int frames_opened;
    gb_buffer metadata, still;
    WebPAnimDecoder *animation;
    uint8_t *pixels;
} webp_file;

/* libwebp gives no reason. */
static bool fail_damaged(gb_reader *reader) {
    return gb_had_enough_memory(reader->input->error) &&
           gb_fail_file(reader->input->error, "damaged WebP file");
}

/* ---- The chunks ---- */

/* What lies beyond the end reads as 0. */
static unsigned char *look(gb_reader *reader, uint64_t at, unsigned char *bytes, size_t count) {
    gb_input_look_ahead(reader->input, at, memset(bytes, 0, count), count);
    return bytes;
}

static chunk chunk_at(gb_reader *reader, uint64_t at) {
    unsigned char head[GB_WEBP_CHUNK_HEAD];
    chunk c = {"", at + sizeof head, gb_webp_number(look(reader, at, head, sizeof head) + 4, 4)};
    memcpy(c.name, head, 4);
    return c;
}

static uint64_t end_of(const chunk *c) {
    return c->start + c->size + c->size % 2;
}

static bool is(const chunk *c, const char *name) {
    return strcmp(c->name, name) == 0;
}

static bool is_bitstream(const chunk *c) {
    return is(c, "VP8 ") || is(c, "VP8L");
}

/* Viewers pass over a chunk that the header's flags leave out. */
static void take_chunk(gb_reader *reader, webp_file *file, const chunk *c) {
    unsigned char bytes[GB_WEBP_VP8X_BYTES];
    if (is(c, "VP8X") && c->start == GB_WEBP_FILE_HEAD + GB_WEBP_CHUNK_HEAD) {
        file->flags = look(reader, c->start, bytes, GB_WEBP_VP8X_BYTES)[0];
        file->width = (int)gb_webp_number(bytes + 4, 3) + 1;
        file->height = (int)gb_webp_number(bytes + 7, 3) + 1;
        file->timing.is_set = file->flags & ANIMATION_FLAG;
    } else if (is(c, "ANIM")) {
        file->style.background = gb_webp_number(look(reader, c->start, bytes, GB_WEBP_ANIM_BYTES), 4);
        file->timing.plays = (int)gb_webp_number(bytes + 4, 2);
    }
    chunk *kept = is(c, "ICCP") && file->flags & ICCP_FLAG   ? &file->profile
                  : is(c, "EXIF") && file->flags & EXIF_FLAG ? &file->exif
                  : is(c, "XMP ") && file->flags & XMP_FLAG  ? &file->xmp
                                                             : NULL;
    if (kept && kept->size == 0)
        *kept = *c;
}

static bool measure_file(gb_reader *reader, webp_file *file) {
    gb_input *input = reader->input;
    file->size = (uint64_t)gb_webp_number(gb_input_next(input) + 4, 4) + GB_WEBP_CHUNK_HEAD;
    if (gb_input_is_pipe(input) && !gb_reader_hold_input(reader, file->size))
        return false;
    const uint64_t present = gb_input_known_size(input);
    file->is_cut = present < file->size;
    file->size = file->is_cut ? present : file->size;
    return !file->is_cut || gb_input_fail_truncated(input) || gb_reader_tolerates(reader);
}

/* Of an animation that is cut, the whole frames are kept. */
static bool survey_file(gb_reader *reader, webp_file *file) {
    if (!measure_file(reader, file))
        return false;
    int frames = 0;
    uint64_t at = GB_WEBP_FILE_HEAD;
    for (chunk c; c = chunk_at(reader, at), c.start + c.size <= file->size; at = end_of(&c)) {
        take_chunk(reader, file, &c);
        frames += is(&c, "ANMF");
    }
    file->next_frame = GB_WEBP_FILE_HEAD;
    file->style.is_source = true;
    if (file->timing.is_set && file->is_cut)
        file->size = gb_min_size(at, file->size);
    reader->frame_count = file->timing.is_set ? frames : 1;
    return (reader->frame_count > 0 || fail_damaged(reader)) &&
           gb_reader_allows_metadata(reader, file->profile.size + file->exif.size + file->xmp.size);
}

static gb_bytes load_chunk(gb_reader *reader, webp_file *file, const chunk *c) {
    if (c->size == 0 || !gb_buffer_reserve(&file->metadata, c->size, reader->input->error))
        return (gb_bytes){0};
    return (gb_bytes){look(reader, c->start, file->metadata.data, c->size), c->size};
}

static bool read_metadata(gb_reader *reader, webp_file *file) {
    gb_error *error = reader->input->error;
    return (file->profile.size == 0 ||
            gb_reader_keep_profile(reader, load_chunk(reader, file, &file->profile))) &&
           gb_exif_read(&reader->picture, load_chunk(reader, file, &file->exif), error) &&
           gb_xmp_read(&reader->picture, load_chunk(reader, file, &file->xmp), error) && !error->status;
}

/* Moves on to the next frame's bitstream, through the chunks that say more about it. */
static bool inspect_frame(gb_reader *reader, webp_file *file, WebPBitstreamFeatures *features) {
    unsigned char bytes[BITSTREAM_HEAD];
    bool has_alpha = false;
    for (chunk c; c = chunk_at(reader, file->next_frame), c.start <= file->size;) {
        file->next_frame = is(&c, "ANMF") ? c.start + GB_WEBP_ANMF_BYTES : end_of(&c);
        has_alpha |= is(&c, "ALPH") && file->flags & ALPHA_FLAG;
        if (is(&c, "ANMF"))
            file->timing.seconds =
                gb_webp_number(look(reader, c.start, bytes, GB_WEBP_ANMF_BYTES) + 12, 3) / 1000.0;
        if (!is_bitstream(&c))
            continue;
        const bool known = WebPGetFeatures(look(reader, c.start - GB_WEBP_CHUNK_HEAD, bytes, sizeof bytes),
                                           sizeof bytes, features) == VP8_STATUS_OK;
        features->has_alpha |= has_alpha;
        return known;
    }
    return false;
}

static bool open_frame(gb_reader *reader) {
    const bool first = !reader->state;
    webp_file *file = gb_allocate_once(&reader->state, sizeof *file, reader->input->error);
    if (!file || (first && !survey_file(reader, file)))
        return false;
    WebPBitstreamFeatures frame;
    errno = 0;
    if (!inspect_frame(reader, file, &frame))
        return fail_damaged(reader);
    gb_picture *picture = &reader->picture;
    picture->width = file->timing.is_set ? file->width : frame.width;
    picture->height = file->timing.is_set ? file->height : frame.height;
    picture->webp = file->style;
    picture->animation = file->timing;
    picture->coding.lossy = frame.format != LOSSLESS_FORMAT;
    picture->channels = frame.has_alpha || picture->animation.is_set ? 4 : 3;
    file->frames_opened++;
    reader->format_name = "webp";
    /* The result, the decoder's own copy, and for an animation the canvas before. */
    reader->memory_needed = gb_reader_file_memory(reader) + (size_t)picture->width * (size_t)picture->height *
                                                                4 * (2 + picture->animation.is_set);
    return read_metadata(reader, file);
}

/* ---- The pixels ---- */

/* The size in the header is made to agree with what there is. */
static bool load_file(gb_reader *reader, const webp_file *file, WebPData *data) {
    gb_input *input = reader->input;
    if (!gb_buffer_grow(&input->buffer, file->size, input->end, input->error) ||
        gb_input_peek(input, file->size) < file->size)
        return gb_input_fail_truncated(input);
    if (file->timing.is_set)
        gb_webp_put_number(gb_input_next(input) + 4, 4, file->size - GB_WEBP_CHUNK_HEAD);
    *data = (WebPData){gb_input_next(input), file->size};
    return true;
}

/* This decoder gives the rows up to a cut, and the others stay grey. */
static bool salvage_still(gb_reader *reader, WebPData data, WebPDecoderConfig *config) {
    const gb_picture *picture = &reader->picture;
    gb_fill_grey(config->output.u.RGBA.rgba, (size_t)picture->width * (size_t)picture->height, picture);
    WebPIDecoder *decoder = WebPIDecode(NULL, 0, config);
    const VP8StatusCode status =
        decoder ? WebPIUpdate(decoder, data.bytes, data.size) : VP8_STATUS_OUT_OF_MEMORY;
    WebPIDelete(decoder);
    return status == VP8_STATUS_OK || fail_damaged(reader) || gb_reader_tolerates(reader);
}

static bool decode_still(gb_reader *reader, webp_file *file) {
    const gb_picture *picture = &reader->picture;
    WebPDecoderConfig config;
    WebPData data;
    if (!load_file(reader, file, &data) || !WebPInitDecoderConfig(&config) ||
        !gb_buffer_reserve(&file->still, gb_picture_bytes(picture), reader->input->error))
        return fail_damaged(reader);
    config.output.colorspace = picture->channels == 4 ? MODE_RGBA : MODE_RGB;
    config.output.is_external_memory = true;
    config.output.u.RGBA =
        (WebPRGBABuffer){file->still.data, (int)gb_picture_row_bytes(picture), file->still.size};
    file->pixels = file->still.data;
    if (reader->settings.salvage)
        return salvage_still(reader, data, &config);
    return WebPDecode(data.bytes, data.size, &config) == VP8_STATUS_OK || fail_damaged(reader);
}

static bool decode_next_frame(gb_reader *reader, webp_file *file) {
    WebPData data;
    if (!file->animation && load_file(reader, file, &data))
        file->animation = WebPAnimDecoderNew(&data, NULL);
    return (file->animation && WebPAnimDecoderGetNext(file->animation, &file->pixels, &(int){0})) ||
           fail_damaged(reader);
}

static gb_rows decode(gb_reader *reader) {
    webp_file *file = reader->state;
    errno = 0;
    const bool decoded = (file->timing.is_set ? decode_next_frame : decode_still)(reader, file) &&
                         gb_had_enough_memory(reader->input->error);
    return (gb_rows){decoded ? file->pixels : NULL, gb_picture_row_bytes(&reader->picture)};
}

static bool has_more(gb_reader *reader) {
    return ((const webp_file *)reader->state)->frames_opened < reader->frame_count;
}

static void close_file(gb_reader *reader) {
    webp_file *file = reader->state;
    WebPAnimDecoderDelete(file->animation);
    gb_buffer_free(&file->metadata);
    gb_buffer_free(&file->still);
}

const gb_decoder gb_webp_decoder = {.open = open_frame,
                                    .decode = decode,
                                    .has_more = has_more,
                                    .close = close_file,
                                    .has_frame_headers = true};
