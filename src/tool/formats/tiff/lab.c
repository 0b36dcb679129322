#include "tool/formats/samples.h"
#include "tool/formats/tiff/file.h"

bool gb_tiff_prepare_lab(gb_reader *reader, gb_tiff_file *file) {
    gb_picture *picture = &reader->picture;
    gb_transform_close(file->from_lab);
    file->from_lab = NULL;
    if (!picture->colour.is_lab)
        return true;
    const gb_picture lab = *picture;
    picture->colour = (gb_colour){0};
    gb_reader_warn(reader, "its Lab colours are converted to sRGB");
    file->from_lab = gb_transform_open(&lab, picture, reader->input->error);
    return file->from_lab != NULL;
}

/* ICC counts a and b from -128, in 16 bits by steps of 257. TIFF's steps are 256, and its own kind has a
 * sign. */
void gb_tiff_convert_lab(const gb_tiff_file *file, const gb_picture *picture, unsigned char *row,
                         unsigned char *lab) {
    const size_t channels = (size_t)picture->channels;
    const unsigned sign = file->page.photometric == PHOTOMETRIC_CIELAB ? 1U << (file->page.bits - 1) : 0;
    for (size_t first = 0; first < gb_picture_row_samples(picture); first += channels) {
        for (size_t i = first + 1; i < first + 3; i++) {
            const unsigned value = (unsigned)gb_get_sample(lab, i, picture->type) ^ sign;
            gb_put_sample(lab, i, picture->type, (float)gb_min((int)(value + (value >> 8)), UINT16_MAX));
        }
    }
    gb_transform_run(file->from_lab, lab, row, (size_t)picture->width);
}
