/* Readers of image files.  */
#ifndef GB_TOOL_FORMATS_READER_H
#define GB_TOOL_FORMATS_READER_H

#include "tool/io/input.h"
#include "tool/io/meter.h"
#include "tool/metadata/picture.h"

enum {
    GB_WARNINGS_BYTES = 1024
};

typedef struct gb_read_settings {
    uint64_t max_pixels, max_memory, max_metadata;
    int max_scans;
    int threads; /* for a decoder that has its own; 0 is 1 */
    bool first_frame_only;
    bool keeps_indices; /* an index into a palette, or a grey of few bits, is given as its number */
    bool salvage;       /* damaged pixels are a warning, and grey */
    gb_meter *meter;    /* may be NULL */
} gb_read_settings;

typedef struct gb_rows {
    const unsigned char *first;
    size_t stride;
} gb_rows;

typedef struct gb_reader {
    const struct gb_decoder *decoder; /* NULL if the file is of no format that can be read */
    gb_input *input;                  /* failures go to input->error */
    gb_read_settings settings;

    /* Set by the decoder. */
    gb_picture picture;
    const char *format_name; /* of the output that is most like this file */
    int frame_count;         /* as far as is known at the start */
    bool may_have_more;      /* than that, as a stream of Netpbm images may */
    size_t memory_needed;    /* by `read_rows`, where that grows with the image */
    char warnings[GB_WARNINGS_BYTES];
    gb_buffer profile, layout, extras; /* what the picture points to */
    gb_rows decoded;                   /* what is left of a frame that was decoded whole */
    int rows_given;
    bool has_given_up; /* when salvaging: nothing more can be read */
    void *state;
} gb_reader;

typedef struct gb_decoder {
    /* Reads a frame's header; the first time, the state is NULL. Allocates nothing that grows with the number
     * of pixels, since the limits are checked afterwards. */
    bool (*open)(gb_reader *reader);
    /* The next rows, packed and in the machine's byte order. */
    bool (*read_rows)(gb_reader *reader, unsigned char *rows, int count);
    /* Instead, for a decoder that needs the whole frame. The rows last until the next call; none on failure.
     */
    gb_rows (*decode)(gb_reader *reader);
    /* Checks whatever follows a frame's last row. May be NULL. */
    bool (*finish)(gb_reader *reader);
    /* Whether `open` would find another frame. May wait for input, may fail, and may be NULL. */
    bool (*has_more)(gb_reader *reader);
    /* Goes back to the frame's first row. Only a decoder that reports nodata needs it. */
    void (*rewind)(gb_reader *reader);
    /* Only called once `open` has set the state. */
    void (*close)(gb_reader *reader);
    bool frames_are_alike;  /* the picture stays as it is for the next `open` */
    bool has_frame_headers; /* it can open the next frame without reading the pixels of this one */
} gb_decoder;

/* Tells the format from the content, and reads the header. Close the reader even if this fails. */
bool gb_reader_open(gb_reader *reader, gb_input *input, const gb_read_settings *settings);
void gb_reader_close(gb_reader *reader);

/* The next rows, packed. With the last of them it also checks the end of the frame. */
bool gb_reader_read_rows(gb_reader *reader, unsigned char *rows, int count);

/* For a decoder that has `rewind`. */
void gb_reader_rewind(gb_reader *reader);

/* False also on failure. */
bool gb_reader_has_more(gb_reader *reader);
bool gb_reader_next_frame(gb_reader *reader);

/* Whether the input begins like an image, even one of a format that cannot be read. */
bool gb_is_image(gb_input *input);

/* Fails if the size is over the limit. */
bool gb_allows_pixels(const gb_read_settings *settings, int width, int height, gb_error *error);

/* ---- For decoders ---- */

/* Fails if a side is 0 or over the limit. */
bool gb_reader_set_size(gb_reader *reader, uint64_t width, uint64_t height);

void gb_reader_warn(gb_reader *reader, const char *warning);

/* After a failure to decode pixels. Whether that was damage, and is to be salvaged: it is then a warning. */
bool gb_reader_tolerates(gb_reader *reader);

/* Copies a colour profile, or warns that it does not suit the picture's channels. */
bool gb_reader_keep_profile(gb_reader *reader, gb_bytes profile);

/* The same, for a decoder that gives grey as RGB. A grey picture with a profile for RGB becomes RGB. */
bool gb_reader_keep_grey_or_rgb_profile(gb_reader *reader, gb_bytes profile);

/* For samples from 0 to 2^bits - 1, with 8 to 16 bits. */
void gb_reader_set_bits(gb_reader *reader, int bits);

/* For a format in which the orientation of EXIF and XMP does not count. Call once those are read. */
static inline void gb_reader_overrule_orientation(gb_reader *reader, int orientation) {
    reader->picture.moved = reader->picture.orientation != orientation;
    reader->picture.orientation = orientation;
    reader->picture.has_orientation = true;
}

/* Buffers up to `size` bytes of the input, unless they would pass the memory limit. */
bool gb_reader_hold_input(gb_reader *reader, uint64_t size);

/* The whole file, for a decoder that has consumed none of it. No data on failure. */
gb_bytes gb_reader_hold_file(gb_reader *reader);

/* What that adds to `memory_needed`. */
static inline size_t gb_reader_file_memory(const gb_reader *reader) {
    return gb_input_is_pipe(reader->input) ? 0 : (size_t)reader->input->size;
}

/* Gives the picture, which has its size, that many extra channels. Returns them zeroed; NULL on failure. */
gb_extra *gb_reader_add_extras(gb_reader *reader, int count);

/* Fails if that much metadata is over the limit. */
bool gb_reader_allows_metadata(gb_reader *reader, uint64_t size);

/* Refuses a kind of image that gpublur cannot read, such as "GIF". */
#define GB_REFUSAL "cannot read %s; convert it to standard PNG first, as with ImageMagick"
bool gb_reader_refuse(gb_reader *reader, const char *what);

/* The same for samples that PNG would not hold. */
bool gb_reader_refuse_samples(gb_reader *reader, const char *what);

/* In a file, a PNG or JPEG after the first is a leftover to be dropped. In a pipe it is the next frame of a
 * stream. */
static inline bool gb_reader_watches_for_stream(const gb_reader *reader) {
    return gb_input_is_pipe(reader->input) && !reader->settings.first_frame_only;
}

static inline bool gb_reader_refuse_stream(gb_reader *reader) {
    return gb_fail_file(
        reader->input->error,
        "more images follow the first; pipe a stream as Y4M or Netpbm, or give --first-frame");
}

/* Netpbm has too many signatures for the table. */
bool gb_netpbm_is_next(gb_input *input);

#endif
