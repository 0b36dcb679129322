/* Writes P1 to P7, and PFM. */
#include <stdio.h>

#include "base/byte_order.h"
#include "tool/formats/samples.h"
#include "tool/formats/writer.h"

/* "65535" and a separator. Lines of plain files are to stay within 70 characters. */
enum {
    PLAIN_SAMPLE_BYTES = 6,
    PLAIN_SAMPLES_PER_LINE = 11,
    HEADER_BYTES = 128
};

static bool open_file(gb_writer *writer) {
    writer->band_rows = gb_band_rows(&writer->picture, 1);
    return true;
}

static size_t row_samples(const gb_picture *picture) {
    return (size_t)picture->width * (size_t)picture->channels;
}

/* In a bitmap, 1 is black. */
static bool is_black(unsigned char sample) {
    return sample <= UINT8_MAX / 2;
}

static size_t put_packed_bits(unsigned char *out, const unsigned char *row, size_t count) {
    memset(out, 0, (count + 7) / 8);
    for (size_t x = 0; x < count; x++)
        out[x / 8] |= is_black(row[x]) << (7 - x % 8);
    return (count + 7) / 8;
}

static size_t put_plain_samples(unsigned char *out, const void *row, const gb_writer *writer) {
    const size_t count = row_samples(&writer->picture);
    size_t size = 0;
    for (size_t i = 0; i < count; i++) {
        const unsigned sample =
            writer->picture.type == GPUBLUR_U8 ? ((const uint8_t *)row)[i] : ((const uint16_t *)row)[i];
        size += (size_t)snprintf((char *)out + size, PLAIN_SAMPLE_BYTES, "%u",
                                 writer->format->bilevel ? is_black((uint8_t)sample) : sample);
        out[size++] = i + 1 == count || (i + 1) % PLAIN_SAMPLES_PER_LINE == 0 ? '\n' : ' ';
    }
    return size;
}

static bool encode_as_text_or_bits(const gb_writer *writer, gb_band *band, gb_error *error) {
    const size_t samples = row_samples(&writer->picture);
    if (!gb_buffer_reserve(&band->storage, samples * (size_t)band->count * PLAIN_SAMPLE_BYTES, error))
        return false;
    unsigned char *out = band->storage.data;
    for (int y = 0; y < band->count; y++) {
        const unsigned char *row = band->rows + (size_t)y * band->stride;
        out += writer->format->plain_text ? put_plain_samples(out, row, writer)
                                          : put_packed_bits(out, row, samples);
    }
    band->encoded = (gb_bytes){band->storage.data, (size_t)(out - band->storage.data)};
    return true;
}

/* Binary samples are written from the band's own rows. */
static bool encode(const gb_writer *writer, gb_band *band, gb_error *error) {
    if (writer->format->plain_text || writer->format->bilevel)
        return encode_as_text_or_bits(writer, band, error);
    band->encoded = gb_band_pack(writer, band);
    if (writer->picture.cmyk)
        gb_invert_rows(band->rows, band->count, &writer->picture);
    if (writer->picture.type == GPUBLUR_U16)
        gb_swap_be16(band->rows, band->encoded.size / 2);
    return true;
}

static bool write_after(gb_writer *writer, const char *header, gb_bytes body) {
    return gb_output_write(writer->output, header, strlen(header)) &&
           gb_output_write(writer->output, body.data, body.size);
}

static bool write_netpbm(gb_writer *writer, const gb_band *band) {
    const gb_picture *picture = &writer->picture;
    const gb_format *format = writer->format;
    char header[HEADER_BYTES] = "";
    if (band->first == 0) {
        const int kind = (format->bilevel          ? 1
                          : picture->channels == 1 ? 2
                                                   : 3) +
                         (format->plain_text ? 0 : 3);
        const int length =
            snprintf(header, sizeof header, "P%d\n%d %d\n", kind, picture->width, picture->height);
        if (!format->bilevel)
            snprintf(header + length, sizeof header - (size_t)length, "%u\n", gb_picture_full_scale(picture));
    }
    return write_after(writer, header, band->encoded);
}

static bool write_pam(gb_writer *writer, const gb_band *band) {
    static const char *const tuple_types[] = {"GRAYSCALE", "GRAYSCALE_ALPHA", "RGB", "RGB_ALPHA"};
    const gb_picture *picture = &writer->picture;
    char header[HEADER_BYTES] = "";
    if (band->first == 0)
        snprintf(header, sizeof header, "P7\nWIDTH %d\nHEIGHT %d\nDEPTH %d\nMAXVAL %u\nTUPLTYPE %s\nENDHDR\n",
                 picture->width, picture->height, picture->channels, gb_picture_full_scale(picture),
                 picture->cmyk ? "CMYK" : tuple_types[picture->channels - 1]);
    return write_after(writer, header, band->encoded);
}

/* PFM is stored bottom row first, so its state is a buffer for the whole image. */
static bool open_pfm(gb_writer *writer) {
    writer->memory_needed = gb_picture_bytes(&writer->picture);
    return gb_allocate_once(&writer->state, sizeof(gb_buffer), writer->output->error) && open_file(writer);
}

static bool write_pfm(gb_writer *writer, const gb_band *band) {
    const gb_picture *picture = &writer->picture;
    const size_t row_bytes = gb_picture_row_bytes(picture);
    gb_buffer *image = writer->state;
    if (!gb_buffer_reserve(image, gb_picture_bytes(picture), writer->output->error))
        return false;
    for (int y = 0; y < band->count; y++)
        memcpy(image->data + (size_t)(picture->height - 1 - band->first - y) * row_bytes,
               band->encoded.data + (size_t)y * row_bytes, row_bytes);
    if (!gb_band_is_last(writer, band))
        return true;
    char header[HEADER_BYTES];
    snprintf(header, sizeof header, "P%c\n%d %d\n-1.0\n", picture->channels == 1 ? 'f' : 'F', picture->width,
             picture->height);
    return write_after(writer, header, (gb_bytes){image->data, gb_picture_bytes(picture)});
}

static void close_pfm(gb_writer *writer) {
    gb_buffer_free(writer->state);
}

const gb_encoder gb_netpbm_encoder = {.open = open_file, .encode = encode, .write = write_netpbm};
const gb_encoder gb_pam_encoder = {.open = open_file, .encode = encode, .write = write_pam};
const gb_encoder gb_pfm_encoder = {
    .open = open_pfm, .encode = encode, .write = write_pfm, .close = close_pfm};
