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

static bool describe_samples(gb_tiff_page *page, gb_reader *reader, TIFF *tiff) {
    const int format = short_field(tiff, TIFFTAG_SAMPLEFORMAT),
              bits = short_field(tiff, TIFFTAG_BITSPERSAMPLE);
    page->bits = bits;
    if (format == SAMPLEFORMAT_IEEEFP) {
        reader->picture.type = GPUBLUR_F32;
        return bits == 32 || gb_reader_refuse_samples(reader, "a TIFF whose floats are not of 32 bits");
    }
    if ((format != SAMPLEFORMAT_UINT && format != SAMPLEFORMAT_VOID) || bits < 1 || bits > 16)
        return gb_reader_refuse_samples(reader,
                                        "a TIFF of signed or complex samples, or of integers above 16 bits");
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
    return true;
}

static bool describe_ycbcr(gb_tiff_page *page, gb_reader *reader, TIFF *tiff) {
    const int compression = short_field(tiff, TIFFTAG_COMPRESSION);
    if (short_field(tiff, TIFFTAG_PLANARCONFIG) != PLANARCONFIG_CONTIG || compression == COMPRESSION_OJPEG)
        return gb_reader_refuse(reader, "a YCbCr TIFF that is planar, or has the old kind of JPEG");
    if (compression == COMPRESSION_JPEG)
        return gb_libtiff.TIFFSetField(tiff, TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB) ||
               gb_reader_refuse(reader, "this JPEG in a TIFF");
    page->as_rgba = true;
    return (!gb_libtiff.TIFFIsTiled(tiff) && page->bits == 8 &&
            short_field(tiff, TIFFTAG_SAMPLESPERPIXEL) == 3) ||
           gb_reader_refuse(reader, "a YCbCr TIFF with tiles, alpha or more than 8 bits");
}

/* How many samples make a colour; 0 if the kind is refused. */
static int describe_colours(gb_tiff_page *page, gb_reader *reader, TIFF *tiff) {
    uint16_t photometric = PHOTOMETRIC_MINISBLACK;
    gb_libtiff.TIFFGetField(tiff, TIFFTAG_PHOTOMETRIC, &photometric);
    reader->picture.cmyk = photometric == PHOTOMETRIC_SEPARATED;
    page->inverted = photometric == PHOTOMETRIC_MINISWHITE || reader->picture.cmyk;
    switch (photometric) {
    case PHOTOMETRIC_MINISWHITE:
    case PHOTOMETRIC_MINISBLACK:
        return 1;
    case PHOTOMETRIC_PALETTE:
        return describe_palette(page, reader, tiff);
    case PHOTOMETRIC_RGB:
        return 3;
    case PHOTOMETRIC_SEPARATED:
        return 4;
    case PHOTOMETRIC_YCBCR:
        return describe_ycbcr(page, reader, tiff) ? 3 : 0;
    default:
        return gb_reader_refuse(reader,
                                "a TIFF in Lab, LogLuv, a camera's raw colours or another rare colour space");
    }
}

static bool describe_channels(gb_tiff_page *page, gb_reader *reader, TIFF *tiff) {
    const int colours = describe_colours(page, reader, tiff),
              samples = short_field(tiff, TIFFTAG_SAMPLESPERPIXEL);
    if (colours == 0)
        return false;
    if (colours == 4 && samples == 5)
        return gb_reader_refuse(reader, "a CMYK TIFF with alpha");
    if (samples != colours && page->palette[0])
        return gb_reader_refuse(reader, "a TIFF with both a palette and alpha");
    if (samples != colours && samples != colours + 1)
        return gb_fail_file(reader->input->error, "cannot read a TIFF with more than one extra channel; take "
                                                  "the bands apart first, as with gdal_translate -b");
    uint16_t extra_count = 0, *extras = NULL;
    gb_libtiff.TIFFGetFieldDefaulted(tiff, TIFFTAG_EXTRASAMPLES, &extra_count, &extras);
    reader->picture.premultiplied =
        samples > colours && extra_count > 0 && extras[0] == EXTRASAMPLE_ASSOCALPHA;
    reader->picture.channels = page->palette[0] ? 3 : samples;
    page->planes = short_field(tiff, TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE ? samples : 1;
    page->plane_samples = page->as_rgba ? 4 : samples / page->planes;
    return true;
}

static bool describe_blocks(gb_tiff_page *page, gb_reader *reader, TIFF *tiff) {
    const uint32_t width = long_field(tiff, TIFFTAG_IMAGEWIDTH),
                   height = long_field(tiff, TIFFTAG_IMAGELENGTH);
    page->tiled = gb_libtiff.TIFFIsTiled(tiff);
    page->block_width = page->tiled ? long_field(tiff, TIFFTAG_TILEWIDTH) : width;
    page->block_height = page->tiled ? long_field(tiff, TIFFTAG_TILELENGTH)
                                     : (uint32_t)gb_min_size(long_field(tiff, TIFFTAG_ROWSPERSTRIP), height);
    page->block_row_bytes = ((size_t)page->block_width * (size_t)(page->plane_samples * page->bits) + 7) / 8;
    if (!gb_reader_set_size(reader, width, height))
        return false;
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
    return describe_samples(page, reader, tiff) && describe_channels(page, reader, tiff) &&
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

void gb_tiff_unpack(const gb_tiff_page *page, const gb_picture *picture, unsigned char *pixels,
                    const unsigned char *stored, int plane, size_t count) {
    const size_t samples = count * (size_t)page->plane_samples, step = (size_t)page->planes;
    if (page->palette[0]) {
        for (size_t i = 0; i < 3 * count; i++)
            pixels[i] = (unsigned char)(page->palette[i % 3][stored_integer(stored, i / 3, page->bits)] >>
                                        page->palette_shift);
    } else if (page->as_rgba) {
        for (size_t i = 0; i < 3 * count; i++)
            pixels[i] = (unsigned char)(((const uint32_t *)stored)[i / 3] >> i % 3 * 8);
    } else if (page->planes == 1 && page->bits == 8 << picture->type) {
        memcpy(pixels, stored, samples << picture->type);
    } else {
        for (size_t i = 0; i < samples; i++)
            gb_put_sample(pixels, i * step + (size_t)plane, picture->type,
                          picture->type == GPUBLUR_F32 ? ((const float *)stored)[i]
                                                       : (float)stored_integer(stored, i, page->bits));
    }
}
