/* The tables of formats. */
#include <stdlib.h>
#include <strings.h>

#include "base/numbers.h"
#include "codec/codec.h"

enum {
    HEAD_BYTES = 8,
    BAND_BYTES = 1 << 20
};

static const gb_decoder *const DECODERS[] = {&gb_png_decoder, &gb_jpeg_decoder, &gb_netpbm_decoder};

#define GREY GB_BIT(1)
#define RGB GB_BIT(3)
#define ANY_CHANNELS (GREY | GB_BIT(2) | RGB | GB_BIT(4))
#define BYTES GB_BIT(GPUBLUR_U8)
#define INTEGERS (BYTES | GB_BIT(GPUBLUR_U16))

const gb_format gb_formats[] = {
    {"png", {"png"}, &gb_png_encoder, ANY_CHANNELS, INTEGERS, .keeps_orientation = true},
    {"jpeg", {"jpg", "jpe", "jfif"}, &gb_jpeg_encoder, GREY | RGB, BYTES, .keeps_orientation = true},
    {"pam", {"pam"}, &gb_pam_encoder, ANY_CHANNELS, .types = INTEGERS},
    {"pnm", {"pnm"}, &gb_netpbm_encoder, GREY | RGB, .types = INTEGERS},
    {"ppm", {"ppm"}, &gb_netpbm_encoder, RGB, .types = INTEGERS},
    {"pgm", {"pgm"}, &gb_netpbm_encoder, GREY, .types = INTEGERS},
    {"pbm", {"pbm"}, &gb_netpbm_encoder, GREY, BYTES, .bilevel = true},
    {"pfm", {"pfm"}, &gb_pfm_encoder, GREY | RGB, .types = GB_BIT(GPUBLUR_F32)},
    {"plain-ppm", {NULL}, &gb_netpbm_encoder, RGB, INTEGERS, .plain_text = true},
    {"plain-pgm", {NULL}, &gb_netpbm_encoder, GREY, INTEGERS, .plain_text = true},
    {"plain-pbm", {NULL}, &gb_netpbm_encoder, GREY, BYTES, .bilevel = true, .plain_text = true},
    {0},
};

const gb_format *gb_format_named(const char *name) {
    for (const gb_format *format = gb_formats; format->name; format++) {
        if (strcasecmp(name, format->name) == 0)
            return format;
        for (const char *const *extension = format->extensions; *extension; extension++)
            if (strcasecmp(name, *extension) == 0)
                return format;
    }
    return NULL;
}

bool gb_reader_open(gb_reader *reader, gb_input *input, bool first_frame_only) {
    *reader =
        (gb_reader){.input = input, .first_frame_only = first_frame_only, .picture.orientation = GB_UPRIGHT};
    const size_t available = gb_input_peek(input, HEAD_BYTES);
    if (available == 0)
        return gb_fail_file(input->error, "the file is empty");
    for (size_t i = 0; i < GB_COUNT(DECODERS); i++) {
        if (DECODERS[i]->recognises((gb_bytes){gb_input_next(input), available})) {
            reader->decoder = DECODERS[i];
            return reader->decoder->open(reader);
        }
    }
    return gb_fail_file(input->error, "not a PNG, JPEG or Netpbm image; convert it to one of those first");
}

void gb_reader_close(gb_reader *reader) {
    if (reader->state)
        reader->decoder->close(reader);
    free(reader->state);
}

void *gb_codec_state(void **state, size_t size, gb_error *error) {
    *state = calloc(1, size);
    if (!*state)
        gb_fail_memory(error);
    return *state;
}

int gb_band_rows(const gb_picture *picture, int step) {
    return gb_min(gb_round_up((int)(BAND_BYTES / gb_picture_row_bytes(picture)) + 1, step), picture->height);
}
