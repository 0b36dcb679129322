#include "pipeline/source.h"

#include <inttypes.h>
#include <string.h>

#include "base/numbers.h"

bool gb_source_open(gb_source *source, const gb_source_settings *settings, gb_error *error) {
    source->reader = (gb_reader){0};
    source->stored = (gb_buffer){0};
    source->rows_given = 0;
    if (!gb_input_open(&source->input, settings->path, error) ||
        !gb_reader_open(&source->reader, &source->input, settings->first_frame_only))
        return false;
    const gb_picture *picture = &source->reader.picture;
    source->picture = *picture;
    if ((uint64_t)picture->width * (uint64_t)picture->height > settings->max_pixels)
        return gb_fail(error, GPUBLUR_ERROR_LIMIT,
                       "%dx%d is more than the limit of %" PRIu64 " pixels; raise --max-pixels",
                       picture->width, picture->height, settings->max_pixels);
    return true;
}

void gb_source_close(gb_source *source) {
    gb_buffer_free(&source->stored);
    gb_reader_close(&source->reader);
    gb_input_close(&source->input);
}

void gb_source_turn_upright(gb_source *source) {
    const gb_picture *stored = &source->reader.picture;
    source->picture.orientation = GB_UPRIGHT;
    if (gb_picture_is_sideways(stored)) {
        source->picture.width = stored->height;
        source->picture.height = stored->width;
    }
}

static bool is_turned(const gb_source *source) {
    return source->picture.orientation != source->reader.picture.orientation;
}

size_t gb_source_memory_needed(const gb_source *source) {
    return source->reader.memory_needed + (is_turned(source) ? gb_picture_bytes(&source->picture) : 0);
}

/* Where displayed pixel (x, y) is stored: at origin + x * across + y * down. */
typedef struct turn {
    ptrdiff_t origin, across, down;
} turn;

static turn turn_for(const gb_picture *stored) {
    static const struct {
        bool from_right, from_bottom;
    } starts[] = {[2] = {true, false}, {true, true}, {false, true}, {false, false},
                  {false, true},       {true, true}, {true, false}};
    const bool from_right = starts[stored->orientation].from_right,
               from_bottom = starts[stored->orientation].from_bottom;
    const ptrdiff_t pixel = (ptrdiff_t)gb_picture_pixel_bytes(stored),
                    row = (ptrdiff_t)gb_picture_row_bytes(stored);
    const ptrdiff_t origin = (from_right ? row - pixel : 0) + (from_bottom ? row * (stored->height - 1) : 0);
    const ptrdiff_t along_row = from_right ? -pixel : pixel, along_column = from_bottom ? -row : row;
    return gb_picture_is_sideways(stored) ? (turn){origin, along_column, along_row}
                                          : (turn){origin, along_row, along_column};
}

/* In narrow strips, so that a stored column's cache lines are used up before they are evicted. */
GB_INLINE void copy_turned(const gb_source *source, unsigned char *rows, int count, size_t pixel) {
    enum {
        STRIP = 64
    };
    const turn t = turn_for(&source->reader.picture);
    const int width = source->picture.width;
    for (int left = 0; left < width; left += STRIP) {
        for (int y = 0; y < count; y++) {
            const unsigned char *in = source->stored.data + t.origin + (source->rows_given + y) * t.down;
            unsigned char *out = rows + (size_t)y * (size_t)width * pixel;
            for (int x = left; x < gb_min(left + STRIP, width); x++)
                memcpy(out + (size_t)x * pixel, in + x * t.across, pixel);
        }
    }
}

static bool read_turned(gb_source *source, unsigned char *rows, int count) {
    gb_reader *reader = &source->reader;
    if (source->rows_given == 0 &&
        !(gb_buffer_reserve(&source->stored, gb_picture_bytes(&reader->picture), source->input.error) &&
          reader->decoder->read_rows(reader, source->stored.data, reader->picture.height)))
        return false;
    const size_t pixel = gb_picture_pixel_bytes(&source->picture);
    if (pixel == 3) /* photos get a copy of the loop with the size known */
        copy_turned(source, rows, count, 3);
    else
        copy_turned(source, rows, count, pixel);
    return true;
}

bool gb_source_read(gb_source *source, unsigned char *rows, int count) {
    gb_reader *reader = &source->reader;
    if (!(is_turned(source) ? read_turned(source, rows, count)
                            : reader->decoder->read_rows(reader, rows, count)))
        return false;
    source->rows_given += count;
    return source->rows_given < source->picture.height || reader->decoder->finish(reader);
}

gpublur_image gb_describe(const gb_picture *picture) {
    gpublur_image image = GPUBLUR_IMAGE_INIT;
    image.width = (uint32_t)picture->width;
    image.height = (uint32_t)picture->height;
    image.channels = (uint32_t)picture->channels;
    image.type = (int32_t)picture->type;
    image.max_value = picture->max_value;
    image.alpha = gb_picture_has_alpha(picture) ? GPUBLUR_ALPHA_STRAIGHT : GPUBLUR_ALPHA_NONE;
    return image;
}
