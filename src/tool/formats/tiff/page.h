/* How one page of a TIFF stores its pixels, and the way from there to gb_picture's. */
#ifndef GB_TOOL_FORMATS_TIFF_PAGE_H
#define GB_TOOL_FORMATS_TIFF_PAGE_H

#include "tool/formats/reader.h"
#include "tool/formats/storage.h"
#include "tool/formats/tiff/library.h"

/* A block is a tile, or a strip, which is a tile as wide as the page. */
typedef struct gb_tiff_page {
    bool tiled, inverted;
    int photometric, compression;
    bool reversed;           /* the bits of each stored byte are */
    uint32_t rows_per_strip; /* in the file: libtiff cuts a large uncompressed strip into blocks */
    bool as_rgba;            /* libtiff converts its blocks, and gives their rows from the bottom up */
    int bits, planes, plane_samples; /* the last per pixel */
    uint32_t block_width, block_height;
    size_t block_row_bytes;
    uint16_t *palette[3]; /* libtiff's; NULL if there is none */
    int palette_shift;
} gb_tiff_page;

/* Of libtiff's present directory. Also sets the size and samples of the reader's picture. */
bool gb_tiff_describe_page(gb_tiff_page *page, gb_reader *reader, TIFF *tiff);

/* Part of a block's row, and where it belongs. */
typedef struct gb_tiff_run {
    const unsigned char *stored;
    int plane;
    size_t x, count;
} gb_tiff_run;

/* Puts its samples into their places in a row of the picture. */
gb_fidelity gb_tiff_unpack(const gb_tiff_page *page, const gb_picture *picture, unsigned char *row,
                           gb_tiff_run run);

#endif
