/* Writers of image files.  */
#ifndef GB_TOOL_FORMATS_WRITER_H
#define GB_TOOL_FORMATS_WRITER_H

#include "base/buffer.h"
#include "os/output.h"
#include "tool/formats/table.h"
#include "tool/io/meter.h"
#include "tool/metadata/picture.h"

enum {
    GB_DEFAULT_QUALITY = 90
};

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
    gb_write_settings settings;
    int threads;         /* for an encoder that has its own */
    bool keeps_pixels;   /* those outside the job's regions should not change */
    int frame_count;     /* as far as is known at the start */
    bool has_all_frames; /* of the input */
    gb_meter *meter;     /* may be NULL */
    gb_picture picture;  /* of the present frame */

    /* Set by `open`. */
    int band_rows;        /* of every band but the last; it depends on the picture alone */
    size_t memory_needed; /* beyond the bands, where that grows with the image */
    const char *warning;
    gb_buffer exif, xmp;
    gb_buffer frame; /* see gb_collect_band */
    void *state;
} gb_writer;

typedef struct gb_encoder {
    /* Begins a frame; the first time, the state is NULL. Writes nothing yet, and allocates nothing large. */
    bool (*open)(gb_writer *writer);
    /* Fills band->encoded. Several threads call this at once, so it leaves the writer as it is. */
    bool (*encode)(const gb_writer *writer, gb_band *band, gb_error *error);
    /* Takes the encoded bands in order, and adds the frame's header and trailer. */
    bool (*write)(gb_writer *writer, const gb_band *band);
    /* Follows the last frame. May be NULL. */
    bool (*finish)(gb_writer *writer);
    /* Only called once `open` has set the state. May be NULL. */
    void (*close)(gb_writer *writer);
    bool reports_progress; /* to the meter, since its work comes after the last band */
} gb_encoder;

/* Safe on a writer that is all zeros. */
void gb_writer_close(gb_writer *writer);

/* The height of a band that is worth handing to a thread and still fits in its cache: a multiple of `step`.
 */
int gb_band_rows(const gb_picture *picture, int step);

static inline bool gb_band_is_last(const gb_writer *writer, const gb_band *band) {
    return band->first + band->count == writer->picture.height;
}

/* Closes the gaps between a band's rows, and returns them. */
gb_bytes gb_band_pack(const gb_writer *writer, gb_band *band);

/* ---- For an encoder that needs whole frames ---- */

/* An `encode` that only packs. */
bool gb_pack_band(const gb_writer *writer, gb_band *band, gb_error *error);

/* Copies such a band to its place in writer->frame. */
bool gb_collect_band(gb_writer *writer, const gb_band *band);

/* One channel of that frame, as samples of `bits` bits. Above 8 they take two bytes. */
void gb_copy_plane(const gb_writer *writer, int channel, int bits, unsigned char *plane, size_t stride);

/* The depth that HEVC and AV1 are to have: 8, 10 or 12. */
static inline int gb_video_bits(const gb_picture *picture) {
    return picture->type == GPUBLUR_U8 ? 8 : picture->coding.bits <= 10 ? 10 : 12;
}

/* Fills writer->exif and writer->xmp, for a format that has no IPTC and no resolution of its own. */
bool gb_prepare_metadata(gb_writer *writer);

/* Unless -q says otherwise, what has lost nothing so far loses nothing now. A quality of 100 asks for that,
 * as in ImageMagick. */
static inline bool gb_writes_losslessly(const gb_writer *writer) {
    const int quality = writer->settings.quality;
    return quality == 100 || (quality == 0 && (!writer->picture.coding.lossy || writer->keeps_pixels));
}

/* A frame's time in a clock's ticks. Browsers show a frame of no time for a tenth of a second. */
enum {
    GB_TICKS_PER_SECOND = 3000 /* milliseconds and the usual frame rates divide it, and djxl wants 16 bits */
};
uint32_t gb_frame_ticks(const gb_writer *writer);

#endif
