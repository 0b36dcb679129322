#include "tool/formats/reader.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/numbers.h"
#include "base/text.h"
#include "tool/formats/samples.h"
#include "tool/formats/table.h"
#include "tool/metadata/exif_tags.h"
#include "tool/metadata/fields.h"
#include "tool/metadata/icc.h"

bool gb_is_image(gb_input *input) {
    return gb_foreign_format_of(input) || gb_format_of(input);
}

static bool choose_decoder(gb_reader *reader) {
    if (gb_input_peek(reader->input, 1) == 0)
        return gb_fail_file(reader->input->error, "the file is empty");
    const gb_foreign_format *foreign = gb_foreign_format_of(reader->input);
    if (foreign)
        return gb_reader_refuse(reader, foreign->description);
    const gb_format *found = gb_format_of(reader->input);
    if (!found)
        return gb_fail_file(
            reader->input->error,
            "not a PNG, JPEG or other file that --version lists; convert it first, pipe video "
            "through FFmpeg, or describe bare frames with --raw");
    reader->decoder = found->decoder;
    return found->decoder || gb_reader_refuse(reader, found->without_library);
}

static void free_metadata(gb_picture *picture) {
    gb_exif_tags_free(picture->exif);
    free(picture->fields);
}

bool gb_reader_next_frame(gb_reader *reader) {
    gb_picture *picture = &reader->picture;
    if (!reader->state || !reader->decoder->frames_are_alike) {
        free_metadata(picture);
        *picture = (gb_picture){.orientation = GB_UPRIGHT};
    }
    reader->decoded = (gb_rows){0};
    reader->rows_given = 0;
    if (!reader->decoder->open(reader))
        return false;
    if (picture->fields && picture->fields->orientation && !picture->has_orientation)
        picture->orientation = picture->fields->orientation;
    return gb_allows_pixels(&reader->settings, picture->width, picture->height, reader->input->error);
}

bool gb_allows_pixels(const gb_read_settings *settings, int width, int height, gb_error *error) {
    return (uint64_t)width * (uint64_t)height <= settings->max_pixels ||
           gb_fail(error, GPUBLUR_ERROR_LIMIT,
                   "%dx%d is more than the limit of %" PRIu64 " pixels; raise --max-pixels", width, height,
                   settings->max_pixels);
}

bool gb_reader_open(gb_reader *reader, gb_input *input, const gb_read_settings *settings) {
    *reader = (gb_reader){.input = input, .settings = *settings, .frame_count = 1};
    reader->settings.threads = gb_max(settings->threads, 1);
    return choose_decoder(reader) && gb_reader_next_frame(reader);
}

void gb_reader_warn(gb_reader *reader, const char *warning) {
    gb_add_to_list(reader->warnings, sizeof reader->warnings, "; ", warning);
}

/* A damaged file may have many faults, and the first is the one to tell. */
bool gb_reader_tolerates(gb_reader *reader) {
    static const char label[] = "salvaged, so parts may be grey, wrong or missing: ";
    gb_input *input = reader->input;
    input->damaged = input->error->status == GPUBLUR_ERROR_INVALID && !input->unreadable;
    if (!input->damaged || !reader->settings.salvage)
        return false;
    char warning[sizeof label + sizeof input->error->text];
    snprintf(warning, sizeof warning, "%s%.*s", label, (int)strcspn(input->error->text, ";"),
             input->error->text);
    if (!strstr(reader->warnings, label))
        gb_reader_warn(reader, warning);
    gb_error_clear(input->error);
    input->damaged = input->cut_short = false;
    return true;
}

static bool next_rows(gb_reader *reader, unsigned char *rows, int count) {
    if (!reader->decoder->decode)
        return reader->decoder->read_rows(reader, rows, count);
    gb_rows *decoded = &reader->decoded;
    if (!decoded->first)
        *decoded = reader->decoder->decode(reader);
    const size_t row_bytes = gb_picture_row_bytes(&reader->picture);
    for (size_t y = 0; decoded->first && y < (size_t)count; y++, decoded->first += decoded->stride)
        memcpy(rows + y * row_bytes, decoded->first, row_bytes);
    return decoded->first != NULL;
}

/* One at a time, so that all is kept that comes before the damage. */
static bool salvage_rows(gb_reader *reader, unsigned char *rows, int count) {
    for (; count > 0; count--, rows += gb_picture_row_bytes(&reader->picture)) {
        if (!reader->has_given_up && next_rows(reader, rows, 1))
            continue;
        if (!reader->has_given_up && !gb_reader_tolerates(reader))
            return false;
        reader->has_given_up = true;
        memset(rows, 0, gb_picture_row_bytes(&reader->picture));
        gb_fill_grey(rows, (size_t)reader->picture.width, &reader->picture);
    }
    return true;
}

bool gb_reader_read_rows(gb_reader *reader, unsigned char *rows, int count) {
    const gb_decoder *decoder = reader->decoder;
    if (!(reader->settings.salvage ? salvage_rows : next_rows)(reader, rows, count))
        return gb_reader_tolerates(reader);
    reader->rows_given += count;
    gb_meter_set(reader->settings.meter, GB_READING, (double)reader->rows_given / reader->picture.height);
    if (reader->rows_given < reader->picture.height || reader->has_given_up || !decoder->finish ||
        decoder->finish(reader))
        return true;
    return reader->has_given_up = gb_reader_tolerates(reader);
}

void gb_reader_rewind(gb_reader *reader) {
    reader->rows_given = 0;
    reader->decoder->rewind(reader);
}

bool gb_reader_has_more(gb_reader *reader) {
    if (!reader->has_given_up && reader->decoder->has_more && reader->decoder->has_more(reader))
        return true;
    if (reader->input->damaged)
        gb_reader_tolerates(reader);
    return false;
}

void gb_reader_close(gb_reader *reader) {
    if (reader->state)
        reader->decoder->close(reader);
    free(reader->state);
    free_metadata(&reader->picture);
    gb_buffer_free(&reader->profile);
    gb_buffer_free(&reader->layout);
    gb_buffer_free(&reader->extras);
}

bool gb_reader_set_size(gb_reader *reader, uint64_t width, uint64_t height) {
    if (width == 0 || height == 0)
        return gb_fail_file(reader->input->error, "damaged file: its header gives it no pixels");
    if (width > GPUBLUR_MAX_SIDE || height > GPUBLUR_MAX_SIDE)
        return gb_fail(reader->input->error, GPUBLUR_ERROR_LIMIT,
                       "%" PRIu64 "x%" PRIu64
                       " is over the fixed limit of %d pixels a side; cut the image into parts first",
                       width, height, GPUBLUR_MAX_SIDE);
    reader->picture.width = (int)width;
    reader->picture.height = (int)height;
    return true;
}

bool gb_reader_keep_profile(gb_reader *reader, gb_bytes profile) {
    if (!gb_icc_suits(profile, &reader->picture)) {
        gb_reader_warn(reader,
                       "the colour profile is dropped, since it is damaged or for another kind of image");
        return true;
    }
    if (!gb_buffer_reserve(&reader->profile, profile.size, reader->input->error))
        return false;
    reader->picture.colour.profile =
        (gb_bytes){memcpy(reader->profile.data, profile.data, profile.size), profile.size};
    return true;
}

bool gb_reader_keep_grey_or_rgb_profile(gb_reader *reader, gb_bytes profile) {
    if (gb_picture_is_grey(&reader->picture) && gb_icc_suits(profile, &(gb_picture){.channels = 3}))
        reader->picture.channels += 2;
    return gb_reader_keep_profile(reader, profile);
}

void gb_reader_set_bits(gb_reader *reader, int bits) {
    reader->picture.type = bits > 8 ? GPUBLUR_U16 : GPUBLUR_U8;
    reader->picture.max_value = (1U << bits) - 1;
    reader->picture.coding.bits = bits > 8 ? bits : 0;
}

bool gb_reader_hold_input(gb_reader *reader, uint64_t size) {
    const uint64_t limit = reader->settings.max_memory;
    gb_input *input = reader->input;
    /* A buffer that doubles is briefly there one and a half times. */
    const uint64_t most = limit / 3;
    const uint64_t available = gb_input_is_pipe(input) || size <= most
                                   ? gb_input_peek(input, gb_min_size(size, most + 1))
                                   : (uint64_t)input->size;
    if (gb_min_size(size, available) > most)
        return gb_fail(input->error, GPUBLUR_ERROR_LIMIT,
                       "holding the file would pass the limit of %" PRIu64
                       " bytes of memory; raise --max-memory",
                       limit);
    gb_input_peek(input, gb_min_size(size, available));
    return !input->error->status;
}

gb_bytes gb_reader_hold_file(gb_reader *reader) {
    gb_input *input = reader->input;
    /* With room to spare, the buffer need not double to find the end. */
    const bool is_sized =
        !gb_input_is_pipe(input) && (uint64_t)input->size <= reader->settings.max_memory / 3;
    if ((is_sized && !gb_buffer_grow(&input->buffer, (size_t)input->size + 1, input->end, input->error)) ||
        !gb_reader_hold_input(reader, UINT64_MAX))
        return (gb_bytes){0};
    return (gb_bytes){gb_input_next(input), gb_input_peek(input, 0)};
}

gb_extra *gb_reader_add_extras(gb_reader *reader, int count) {
    gb_picture *picture = &reader->picture;
    const size_t size = (size_t)count * sizeof(gb_extra);
    picture->extra_count = count;
    if (gb_picture_row_samples(picture) > GPUBLUR_MAX_SIDE) {
        gb_error_set(reader->input->error, GPUBLUR_ERROR_LIMIT,
                     "a row of its %d channels is over the fixed limit of %d samples; take them apart first",
                     picture->channels + count, GPUBLUR_MAX_SIDE);
        return NULL;
    }
    if (!gb_buffer_reserve(&reader->extras, size, reader->input->error))
        return NULL;
    picture->extras = memset(reader->extras.data, 0, size);
    return (gb_extra *)reader->extras.data;
}

bool gb_reader_allows_metadata(gb_reader *reader, uint64_t size) {
    return size <= reader->settings.max_metadata ||
           gb_fail(reader->input->error, GPUBLUR_ERROR_LIMIT,
                   "its metadata is more than the limit of %" PRIu64 " bytes; raise --max-metadata",
                   reader->settings.max_metadata);
}

bool gb_reader_refuse(gb_reader *reader, const char *what) {
    return gb_fail_file(reader->input->error, GB_REFUSAL, what);
}

bool gb_reader_refuse_samples(gb_reader *reader, const char *what) {
    return gb_fail_file(reader->input->error,
                        "cannot read %s; convert it to a TIFF of 32-bit floats first, as with gdal_translate "
                        "-ot Float32 or oiiotool -d float",
                        what);
}
