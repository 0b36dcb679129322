/* Reads P1 to P7, and PFM. */
#include <ctype.h>
#include <math.h>
#include <stdlib.h>

#include "base/byte_order.h"
#include "tool/formats/reader.h"
#include "tool/formats/samples.h"

enum {
    MAX_WORD = 40
};

typedef struct netpbm {
    char kind; /* the character after the P */
    bool little_endian;
    gb_buffer image; /* PFM is stored bottom row first, so all of it is read at once */
    int rows_given;
} netpbm;

bool gb_netpbm_is_next(gb_input *input) {
    if (gb_input_peek(input, 3) < 3)
        return false;
    const unsigned char *head = gb_input_next(input);
    return head[0] == 'P' && head[1] && strchr("1234567Ff", head[1]) && (isspace(head[2]) || head[2] == '#');
}

/* A comment counts as the line end that closes it. */
static int next_character(gb_input *input) {
    int c = gb_input_byte(input);
    if (c == '#')
        while (c >= 0 && c != '\n' && c != '\r')
            c = gb_input_byte(input);
    return c;
}

static int next_visible(gb_input *input) {
    int c = ' ';
    while (isspace(c))
        c = next_character(input);
    return c;
}

/* Also consumes the one white space character after the word. */
static bool read_word(gb_input *input, char word[MAX_WORD]) {
    int length = 0;
    for (int c = next_visible(input); c >= 0 && !isspace(c); c = next_character(input)) {
        if (length == MAX_WORD - 1)
            return gb_fail_file(input->error, "damaged Netpbm file: binary data where text should be");
        word[length++] = (char)c;
    }
    word[length] = '\0';
    return length > 0 || gb_input_fail_truncated(input);
}

static bool read_number(gb_input *input, const char *what, int low, int high, int *number) {
    char word[MAX_WORD], *end;
    if (!read_word(input, word))
        return false;
    const long long value = strtoll(word, &end, 10);
    if (*end || !isdigit((unsigned char)word[0]) || value < low || value > high)
        return gb_fail_file(input->error, "%s is \"%s\", and must be %d to %d", what, word, low, high);
    *number = (int)value;
    return true;
}

static bool read_side(gb_input *input, const char *what, int *side) {
    return read_number(input, what, 1, INT32_MAX, side);
}

static bool read_maxval(gb_reader *reader) {
    int maxval;
    if (!read_number(reader->input, "the maxval", 1, UINT16_MAX, &maxval))
        return false;
    reader->picture.max_value = (uint32_t)maxval;
    reader->picture.type = maxval > UINT8_MAX ? GPUBLUR_U16 : GPUBLUR_U8;
    return true;
}

static bool read_tuple_type(gb_reader *reader) {
    gb_input *input = reader->input;
    char word[MAX_WORD];
    if (!read_word(input, word))
        return false;
    for (int c = gb_input_previous(input); c >= 0 && c != '\n';)
        c = gb_input_byte(input);
    reader->picture.cmyk = strcmp(word, "CMYK") == 0;
    return true;
}

static bool read_pam_field(gb_reader *reader, const char *name) {
    gb_input *input = reader->input;
    if (strcmp(name, "WIDTH") == 0)
        return read_side(input, "the width", &reader->picture.width);
    if (strcmp(name, "HEIGHT") == 0)
        return read_side(input, "the height", &reader->picture.height);
    if (strcmp(name, "DEPTH") == 0)
        return read_number(input, "the depth", 1, 4, &reader->picture.channels);
    if (strcmp(name, "MAXVAL") == 0)
        return read_maxval(reader);
    if (strcmp(name, "TUPLTYPE") == 0)
        return read_tuple_type(reader);
    return gb_fail_file(input->error, "damaged PAM header: \"%s\" is not a field", name);
}

static bool check_pam_header(const gb_picture *picture, gb_error *error) {
    if (!picture->width || !picture->height || !picture->channels || !picture->max_value)
        return gb_fail_file(error, "the PAM header lacks one of WIDTH, HEIGHT, DEPTH and MAXVAL");
    return !picture->cmyk || picture->channels == 4 ||
           gb_fail_file(error, "damaged PAM header: CMYK needs a DEPTH of 4");
}

static bool read_pam_header(gb_reader *reader) {
    reader->format_name = "pam";
    for (char name[MAX_WORD]; read_word(reader->input, name);) {
        if (strcmp(name, "ENDHDR") == 0)
            return check_pam_header(&reader->picture, reader->input->error);
        if (!read_pam_field(reader, name))
            break;
    }
    return false;
}

/* Only the scale's sign counts: programs disagree on what its size means, and nearly all write 1. */
static bool read_pfm_scale(gb_reader *reader, netpbm *state) {
    char word[MAX_WORD], *end;
    if (!read_word(reader->input, word))
        return false;
    const double scale = strtod(word, &end);
    if (*end || scale == 0 || !isfinite(scale))
        return gb_fail_file(reader->input->error, "damaged PFM header: the scale is \"%s\"", word);
    state->little_endian = scale < 0;
    reader->format_name = "pfm";
    reader->picture.type = GPUBLUR_F32;
    reader->memory_needed = gb_picture_bytes(&reader->picture);
    return true;
}

static bool is_plain(const netpbm *state) {
    return state->kind <= '3';
}

static bool read_header(gb_reader *reader, netpbm *state) {
    gb_input *input = reader->input;
    if (state->kind == '7')
        return read_pam_header(reader);
    reader->format_name = "pnm";
    reader->picture.channels = strchr("36F", state->kind) ? 3 : 1;
    if (!read_side(input, "the width", &reader->picture.width) ||
        !read_side(input, "the height", &reader->picture.height))
        return false;
    if (strchr("Ff", state->kind))
        return read_pfm_scale(reader, state);
    return strchr("14", state->kind) || read_maxval(reader);
}

/* Binary samples begin after one white space character. If lines end in CR LF, the LF would become a
 * sample, and whatever changed the line ends has probably changed samples too. */
static bool open_file(gb_reader *reader) {
    gb_input *input = reader->input;
    netpbm *state = gb_allocate_once(&reader->state, sizeof *state, input->error);
    if (!state)
        return false;
    state->rows_given = 0;
    reader->memory_needed = 0;
    reader->may_have_more = true;
    const bool crlf = input->end - input->position >= 4 && memcmp(gb_input_next(input) + 2, "\r\n", 2) == 0;
    state->kind = (char)gb_input_next(input)[1];
    input->position += 2;
    if (!read_header(reader, state) ||
        !gb_reader_set_size(reader, (uint64_t)reader->picture.width, (uint64_t)reader->picture.height))
        return false;
    if (crlf && !is_plain(state) && gb_input_previous(input) == '\r' && gb_input_peek(input, 1) &&
        *gb_input_next(input) == '\n')
        return gb_fail_file(input->error,
                            "its header has CR LF line ends; write or copy it again in binary mode");
    return true;
}

/* In a bitmap, 1 is black. */
static bool read_plain_bits(gb_input *input, unsigned char *samples, size_t count) {
    for (size_t i = 0; i < count; i++) {
        const int c = next_visible(input);
        if (c != '0' && c != '1')
            return c < 0 ? gb_input_fail_truncated(input)
                         : gb_fail_file(input->error, "damaged PBM file: a pixel is neither 0 nor 1");
        samples[i] = c == '0' ? UINT8_MAX : 0;
    }
    return true;
}

static bool read_packed_bits(gb_input *input, unsigned char *samples, size_t count, size_t width) {
    int bits = 0;
    for (size_t i = 0, x = 0; i < count; i++, x = x + 1 == width ? 0 : x + 1) {
        bits = x % 8 == 0 ? gb_input_byte(input) : bits << 1;
        if (bits < 0)
            return gb_input_fail_truncated(input);
        samples[i] = bits & 0x80 ? 0 : UINT8_MAX;
    }
    return true;
}

static bool read_plain_samples(gb_reader *reader, void *samples, size_t count) {
    for (size_t i = 0; i < count; i++) {
        int sample;
        if (!read_number(reader->input, "a sample", 0, reader->picture.max_value, &sample))
            return false;
        if (reader->picture.type == GPUBLUR_U8)
            ((uint8_t *)samples)[i] = (uint8_t)sample;
        else
            ((uint16_t *)samples)[i] = (uint16_t)sample;
    }
    return true;
}

static bool read_raw_samples(gb_reader *reader, void *samples, size_t count) {
    const gb_picture *picture = &reader->picture;
    if (!gb_input_read(reader->input, samples, count << picture->type))
        return false;
    if (picture->type == GPUBLUR_U16)
        gb_swap_be16(samples, count);
    if (picture->max_value == UINT8_MAX || picture->max_value == UINT16_MAX)
        return true;
    bool too_large = false;
    for (size_t i = 0; i < count; i++)
        too_large |= (picture->type == GPUBLUR_U8 ? ((uint8_t *)samples)[i] : ((uint16_t *)samples)[i]) >
                     picture->max_value;
    return !too_large ||
           gb_fail_file(reader->input->error, "damaged Netpbm file: a sample is above the maxval of %u",
                        picture->max_value);
}

static bool load_floats(gb_reader *reader, netpbm *state) {
    const size_t size = gb_picture_bytes(&reader->picture);
    const uint32_t half = 0x3f000000, grey = state->little_endian ? half : gb_swap_be32(half);
    if (!gb_buffer_reserve(&state->image, size, reader->input->error))
        return false;
    for (size_t i = 0; reader->settings.salvage && i < size / sizeof grey; i++)
        ((uint32_t *)state->image.data)[i] = grey;
    return gb_input_read(reader->input, state->image.data, size) || gb_reader_tolerates(reader);
}

static bool read_floats(gb_reader *reader, netpbm *state, void *rows, int count) {
    const gb_picture *picture = &reader->picture;
    const size_t row_samples = gb_picture_row_bytes(picture) / sizeof(float);
    if (state->rows_given == 0 && !load_floats(reader, state))
        return false;
    for (uint32_t *out = rows; count > 0; count--) {
        const uint32_t *in = (const uint32_t *)state->image.data +
                             (size_t)(picture->height - ++state->rows_given) * row_samples;
        for (size_t i = 0; i < row_samples; i++)
            *out++ = state->little_endian ? in[i] : gb_swap_be32(in[i]);
    }
    return true;
}

static bool read_rows(gb_reader *reader, unsigned char *rows, int count) {
    netpbm *state = reader->state;
    const size_t width = (size_t)reader->picture.width,
                 samples = width * (size_t)reader->picture.channels * (size_t)count;
    switch (state->kind) {
    case '1':
        return read_plain_bits(reader->input, rows, samples);
    case '2':
    case '3':
        return read_plain_samples(reader, rows, samples);
    case '4':
        return read_packed_bits(reader->input, rows, samples, width);
    case 'F':
    case 'f':
        return read_floats(reader, state, rows, count);
    default:
        if (!read_raw_samples(reader, rows, samples))
            return false;
        if (reader->picture.cmyk)
            gb_invert_rows(rows, count, &reader->picture);
        return true;
    }
}

/* Anything left over but white space or another image means that the header has the wrong size. */
static bool has_more(gb_reader *reader) {
    gb_input *input = reader->input;
    int c = ' ';
    while (isspace(c))
        c = is_plain(reader->state) ? next_character(input) : gb_input_byte(input);
    if (c < 0)
        return false;
    input->position--;
    if (c == 'P' && gb_input_peek(input, 3) < 3)
        return gb_input_fail_truncated(input);
    if (gb_netpbm_is_next(input))
        return true;
    /* The specification of plain PBM allows any text there. */
    if (((netpbm *)reader->state)->kind == '1' && c != '0' && c != '1') {
        gb_reader_warn(reader, "the text after its pixels is dropped");
        return false;
    }
    input->damaged = true;
    return gb_fail_file(input->error, "damaged Netpbm file: it has more data than its header says");
}

static void close_file(gb_reader *reader) {
    gb_buffer_free(&((netpbm *)reader->state)->image);
}

const gb_decoder gb_netpbm_decoder = {
    .open = open_file, .read_rows = read_rows, .has_more = has_more, .close = close_file};
