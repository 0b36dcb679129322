#include "tool/formats/tiff/page.h"

#include <string.h>

#include "tool/formats/samples.h"

static int short_field(TIFF *tiff, uint32_t tag) {
    uint16_t value = 0;
    gb_libtiff.TIFFGetFieldDefaulted(tiff, tag, &value);
    return value;
}

static uint32_t long_field(TIFF *tiff, uint32_t tag) {
    uint32_t value = 0;
    gb_libtiff.TIFFGetFieldDefaulted(tiff, tag, &value);
    return value;
}

static const struct {
    int format, bits;
    gb_storage storage;
} FILTERED_AS_FLOATS[] = {{SAMPLEFORMAT_IEEEFP, 32, GB_AS_FILTERED}, {SAMPLEFORMAT_IEEEFP, 16, GB_FLOAT16},
                          {SAMPLEFORMAT_IEEEFP, 64, GB_DOUBLE},      {SAMPLEFORMAT_INT, 8, GB_INT8},
                          {SAMPLEFORMAT_INT, 16, GB_INT16},          {SAMPLEFORMAT_INT, 32, GB_INT32},
                          {SAMPLEFORMAT_UINT, 32, GB_UINT32}};

static bool describe_samples(gb_tiff_page *page, gb_reader *reader, TIFF *tiff) {
    const int named = short_field(tiff, TIFFTAG_SAMPLEFORMAT),
              format = named == SAMPLEFORMAT_VOID ? SAMPLEFORMAT_UINT : named,
              bits = short_field(tiff, TIFFTAG_BITSPERSAMPLE);
    page->bits = bits;
    for (size_t i = 0; i < GB_COUNT(FILTERED_AS_FLOATS); i++) {
        if (format == FILTERED_AS_FLOATS[i].format && bits == FILTERED_AS_FLOATS[i].bits) {
            reader->picture.type = GPUBLUR_F32;
            reader->picture.storage = FILTERED_AS_FLOATS[i].storage;
            return true;
        }
    }
    if (format != SAMPLEFORMAT_UINT || bits < 1 || bits > 16)
        return gb_reader_refuse_samples(
            reader, "a TIFF of complex numbers, 64-bit integers, or samples of an odd size");
    reader->picture.type = bits > 8 ? GPUBLUR_U16 : GPUBLUR_U8;
    reader->picture.max_value = (1U << bits) - 1;
    return true;
}

/* The entries are meant to have 16 bits, but some writers give them 8. */
static bool describe_palette(gb_tiff_page *page, gb_reader *reader, TIFF *tiff) {
    if (reader->picture.type == GPUBLUR_F32 ||
        !gb_libtiff.TIFFGetField(tiff, TIFFTAG_COLORMAP, &page->palette[0], &page->palette[1],
                                 &page->palette[2]))
        return gb_fail_file(reader->input->error, "damaged TIFF file: its palette is missing");
    for (size_t i = 0; i < (size_t)3 << page->bits; i++)
        if (page->palette[i % 3][i / 3] > UINT8_MAX)
            page->palette_shift = 8;
    reader->picture.type = GPUBLUR_U8;
    reader->picture.max_value = 0;
    reader->picture.has_palette = true;
    return true;
}

static bool describe_ycbcr(gb_tiff_page *page, gb_reader *reader, TIFF *tiff) {
    const int compression = short_field(tiff, TIFFTAG_COMPRESSION);
    if (short_field(tiff, TIFFTAG_PLANARCONFIG) != PLANARCONFIG_CONTIG)
        return gb_reader_refuse(reader, "a YCbCr TIFF that is planar");
    if (compression == COMPRESSION_JPEG)
        return gb_libtiff.TIFFSetField(tiff, TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB) ||
               gb_reader_refuse(reader, "this JPEG in a TIFF");
    page->as_rgba = true;
    return (page->bits == 8 && short_field(tiff, TIFFTAG_SAMPLESPERPIXEL) == 3) ||
           gb_reader_refuse(reader, "a YCbCr TIFF with alpha or more than 8 bits");
}

/* How many samples make a colour; 0 if the kind is refused. */
static int describe_colours(gb_tiff_page *page, gb_reader *reader, TIFF *tiff) {
    uint16_t photometric = PHOTOMETRIC_MINISBLACK;
    gb_libtiff.TIFFGetField(tiff, TIFFTAG_PHOTOMETRIC, &photometric);
    page->photometric = photometric;
    reader->picture.cmyk = photometric == PHOTOMETRIC_SEPARATED;
    page->inverted =
        (photometric == PHOTOMETRIC_MINISWHITE && !reader->settings.keeps_indices) || reader->picture.cmyk;
    switch (photometric) {
    case PHOTOMETRIC_MINISWHITE:
    case PHOTOMETRIC_MINISBLACK:
        return 1;
    case PHOTOMETRIC_PALETTE:
        return reader->settings.keeps_indices || describe_palette(page, reader, tiff);
    case PHOTOMETRIC_RGB:
        return 3;
    case PHOTOMETRIC_SEPARATED:
        return 4;
    case PHOTOMETRIC_YCBCR:
        return describe_ycbcr(page, reader, tiff) ? 3 : 0;
    case PHOTOMETRIC_CIELAB:
    case PHOTOMETRIC_ICCLAB:
        reader->picture.colour.is_lab = true;
        return (page->bits == 8 || page->bits == 16) && !reader->picture.storage
                   ? 3
                   : gb_reader_refuse(reader, "a TIFF in Lab that has neither 8 nor 16 bits");
    default:
        return gb_reader_refuse(reader,
                                "a TIFF in LogLuv, a camera's raw colours or another rare colour space");
    }
}

static bool check_samples(const gb_tiff_page *page, gb_reader *reader, int colours, int samples) {
    if (samples < colours)
        return gb_fail_file(reader->input->error,
                            "damaged TIFF file: it has too few samples for its kind of colour");
    if (colours == 4 && samples > 4)
        return gb_reader_refuse(reader, "a CMYK TIFF with alpha or further inks");
    if (samples != colours && page->palette[0])
        return gb_reader_refuse(reader, "a TIFF with both a palette and alpha");
    if (samples > colours + 1 && (page->inverted || reader->picture.colour.is_lab))
        return gb_reader_refuse_samples(reader,
                                        "a TIFF with several extra bands that is Lab, or has 0 for white");
    return !(page->inverted && reader->picture.storage) ||
           gb_reader_refuse_samples(reader, "a TIFF of signed or wide samples that has 0 for white");
}

/* A single extra sample takes alpha's place, whatever it is. Of several, only a first that is alpha does. */
static bool describe_channels(gb_tiff_page *page, gb_reader *reader, TIFF *tiff) {
    const int colours = describe_colours(page, reader, tiff),
              samples = short_field(tiff, TIFFTAG_SAMPLESPERPIXEL);
    if (colours == 0 || !check_samples(page, reader, colours, samples))
        return false;
    uint16_t kind_count = 0, *kinds = NULL;
    gb_libtiff.TIFFGetFieldDefaulted(tiff, TIFFTAG_EXTRASAMPLES, &kind_count, &kinds);
    const int first_kind =
        samples > colours && kind_count == samples - colours ? kinds[0] : EXTRASAMPLE_UNSPECIFIED;
    const int channels = colours + (samples == colours + 1 || first_kind != EXTRASAMPLE_UNSPECIFIED);
    gb_picture *picture = &reader->picture;
    picture->premultiplied = first_kind == EXTRASAMPLE_ASSOCALPHA;
    picture->channels = page->palette[0] ? 3 : channels;
    gb_extra *extras = samples > channels ? gb_reader_add_extras(reader, samples - channels) : NULL;
    if (samples > channels && !extras)
        return false;
    for (int i = channels; i < samples; i++)
        extras[i - channels] =
            (gb_extra){.storage = picture->storage,
                       .tiff_kind = kind_count == samples - colours ? kinds[i - colours] : 0};
    page->planes = short_field(tiff, TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE ? samples : 1;
    page->plane_samples = page->as_rgba ? 4 : samples / page->planes;
    return true;
}

static bool describe_blocks(gb_tiff_page *page, gb_reader *reader, TIFF *tiff) {
    const uint32_t width = (uint32_t)reader->picture.width, height = (uint32_t)reader->picture.height;
    page->tiled = gb_libtiff.TIFFIsTiled(tiff);
    page->block_width = page->tiled ? long_field(tiff, TIFFTAG_TILEWIDTH) : width;
    page->block_height = page->tiled ? long_field(tiff, TIFFTAG_TILELENGTH)
                                     : (uint32_t)gb_min_size(long_field(tiff, TIFFTAG_ROWSPERSTRIP), height);
    page->block_row_bytes = ((size_t)page->block_width * (size_t)(page->plane_samples * page->bits) + 7) / 8;
    return (page->block_width - 1 < GPUBLUR_MAX_SIDE && page->block_height - 1 < GPUBLUR_MAX_SIDE) ||
           gb_fail_file(reader->input->error, "damaged TIFF file: its tiles have an impossible size");
}

bool gb_tiff_describe_page(gb_tiff_page *page, gb_reader *reader, TIFF *tiff) {
    *page = (gb_tiff_page){0};
    const int compression = short_field(tiff, TIFFTAG_COMPRESSION);
    page->compression = compression;
    page->reversed = short_field(tiff, TIFFTAG_FILLORDER) == FILLORDER_LSB2MSB;
    if (!gb_libtiff.TIFFIsCODECConfigured((uint16_t)compression))
        return gb_reader_refuse(reader, "a TIFF with a compression that this libtiff lacks");
    uint32_t depth = 1;
    if (gb_libtiff.TIFFGetField(tiff, TIFFTAG_IMAGEDEPTH, &depth) && depth > 1)
        return gb_reader_refuse(reader, "a three-dimensional TIFF");
    return gb_reader_set_size(reader, long_field(tiff, TIFFTAG_IMAGEWIDTH),
                              long_field(tiff, TIFFTAG_IMAGELENGTH)) &&
           describe_samples(page, reader, tiff) && describe_channels(page, reader, tiff) &&
           describe_blocks(page, reader, tiff);
}

/* libtiff has put 16-bit samples into the machine's order. All others go from the highest bit down. */
static unsigned stored_integer(const unsigned char *stored, size_t index, int bits) {
    if (bits == 16)
        return ((const uint16_t *)stored)[index];
    const size_t first = index * (size_t)bits, end = first + (size_t)bits;
    unsigned word = 0;
    for (size_t byte = first / 8; byte * 8 < end; byte++)
        word = word << 8 | stored[byte];
    return word >> (-end % 8) & ((1U << bits) - 1);
}

static gb_fidelity unpack_channel(const gb_tiff_page *page, const gb_picture *picture, unsigned char *row,
                                  gb_tiff_run run, int sample) {
    const int channel = run.plane + sample;
    const size_t first = gb_picture_sample_index(picture, run.x, channel),
                 from_step = (size_t)page->plane_samples,
                 step = channel < picture->channels ? (size_t)picture->channels : 1;
    if (picture->type == GPUBLUR_F32)
        return gb_widen((gb_samples){(float *)row + first, step},
                        (gb_samples){(void *)(run.stored + sample * page->bits / 8), from_step}, run.count,
                        picture->storage, picture->storage ? &picture->nodata : &(gb_nodata){0});
    for (size_t i = 0; i < run.count; i++)
        gb_put_sample(row, first + i * step, picture->type,
                      (float)stored_integer(run.stored, i * from_step + (size_t)sample, page->bits));
    return GB_EXACT;
}

gb_fidelity gb_tiff_unpack(const gb_tiff_page *page, const gb_picture *picture, unsigned char *row,
                           gb_tiff_run run) {
    unsigned char *pixels = row + run.x * gb_picture_pixel_bytes(picture);
    gb_fidelity worst = GB_EXACT;
    if (page->palette[0]) {
        for (size_t i = 0; i < 3 * run.count; i++)
            pixels[i] = (unsigned char)(page->palette[i % 3][stored_integer(run.stored, i / 3, page->bits)] >>
                                        page->palette_shift);
    } else if (page->as_rgba) {
        for (size_t i = 0; i < 3 * run.count; i++)
            pixels[i] = (unsigned char)(((const uint32_t *)run.stored)[i / 3] >> i % 3 * 8);
    } else if (page->planes == 1 && page->bits == 8 << picture->type && !picture->storage &&
               !picture->extra_count) {
        memcpy(pixels, run.stored, run.count * gb_picture_pixel_bytes(picture));
    } else {
        for (int sample = 0; sample < page->plane_samples; sample++)
            worst = (gb_fidelity)gb_max((int)worst, (int)unpack_channel(page, picture, row, run, sample));
    }
    return worst;
}
