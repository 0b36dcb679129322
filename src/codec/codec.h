/* Readers and writers of image files. A format is its files and a row in each table of formats.c. */
#ifndef GB_CODEC_CODEC_H
#define GB_CODEC_CODEC_H

#include "base/buffer.h"
#include "codec/picture.h"
#include "io/input.h"
#include "io/output.h"

#define gb_fail_file(error, ...) gb_fail(error, GPUBLUR_ERROR_INVALID, __VA_ARGS__)

/* ---- Reading ---- */

typedef struct gb_reader {
    const struct gb_decoder *decoder;
    gb_input *input; /* failures go to input->error */
    bool first_frame_only;

    /* Set by `open`. */
    gb_picture picture;
    const char *format_name; /* of the output that is most like this file */
    size_t memory_needed;    /* by `read_rows`, where that grows with the image */
    void *state;
} gb_reader;

typedef struct gb_decoder {
    bool (*recognises)(gb_bytes head);
    /* Reads the header. Allocates nothing large, since the limits are checked afterwards. */
    bool (*open)(gb_reader *reader);
    /* The next rows, packed and in the machine's byte order. */
    bool (*read_rows)(gb_reader *reader, unsigned char *rows, int count);
    /* Checks whatever follows the last row. */
    bool (*finish)(gb_reader *reader);
    /* Only called once `open` has set the state. */
    void (*close)(gb_reader *reader);
} gb_decoder;

/* Tells the format from the content, and reads the header. Close the reader even if this fails. */
bool gb_reader_open(gb_reader *reader, gb_input *input, bool first_frame_only);
void gb_reader_close(gb_reader *reader);

/* Gives a reader or a writer zeroed state. NULL when out of memory. */
void *gb_codec_state(void **state, size_t size, gb_error *error);

/* ---- Writing ---- */

typedef struct gb_write_settings {
    int quality;     /* 0: the default */
    int compression; /* 0 to 9 */
} gb_write_settings;

/* Some rows on their way into a file. Bands are reused, and keep their buffers. */
typedef struct gb_band {
    unsigned char *rows; /* for the encoder to overwrite; before them lies the row above, if there is one */
    size_t stride;
    int first, count;
    gb_buffer scratch, storage;
    gb_bytes encoded;
    uint32_t checksum;
} gb_band;

typedef struct gb_writer {
    const struct gb_format *format;
    gb_output *output; /* failures go to output->error */
    gb_picture picture;
    gb_write_settings settings;

    /* Set by `open`. */
    int band_rows;        /* of every band but the last; it depends on the picture alone */
    size_t memory_needed; /* beyond the bands, where that grows with the image */
    void *state;
} gb_writer;

typedef struct gb_encoder {
    /* Writes nothing yet, and allocates nothing large. */
    bool (*open)(gb_writer *writer);
    /* Fills band->encoded. Several threads call this at once, so it leaves the writer as it is. */
    bool (*encode)(const gb_writer *writer, gb_band *band, gb_error *error);
    /* Takes the encoded bands in order, and adds the header and the trailer. */
    bool (*write)(gb_writer *writer, const gb_band *band);
    /* Only called once `open` has set the state. May be NULL. */
    void (*close)(gb_writer *writer);
} gb_encoder;

#define GB_BIT(n) (1U << (n))

typedef struct gb_format {
    const char *name;
    const char *extensions[4];
    const gb_encoder *encoder;
    unsigned channel_counts, types; /* GB_BIT of each that it can hold */
    bool bilevel, plain_text;
    bool keeps_orientation;
} gb_format;

/* Ends with an entry that has no name. */
extern const gb_format gb_formats[];

/* By name or by extension, in any letter case. NULL if there is none. */
const gb_format *gb_format_named(const char *name);

/* The height of a band that is worth handing to a thread and still fits in its cache: a multiple of `step`.
 */
int gb_band_rows(const gb_picture *picture, int step);

static inline bool gb_band_is_last(const gb_writer *writer, const gb_band *band) {
    return band->first + band->count == writer->picture.height;
}

extern const gb_decoder gb_png_decoder, gb_jpeg_decoder, gb_netpbm_decoder;
extern const gb_encoder gb_png_encoder, gb_jpeg_encoder, gb_netpbm_encoder, gb_pam_encoder, gb_pfm_encoder;

#endif
