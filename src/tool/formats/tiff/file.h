/* What the parts of the TIFF reader share. */
#ifndef GB_TOOL_FORMATS_TIFF_FILE_H
#define GB_TOOL_FORMATS_TIFF_FILE_H

#include "tool/formats/tiff/open.h"
#include "tool/formats/tiff/page.h"
#include "tool/metadata/icc.h"
#include "tool/metadata/ifd.h"

typedef struct gb_tiff_file {
    gb_tiff_errors errors; /* first, so that libtiff's callbacks can find the rest */
    gb_input *input;
    uint64_t size, position;
    gb_ifd_file directories;
    TIFF *tiff;
    int pages_opened;
    bool has_previews; /* among its directories */
    /* Of the present page. */
    uint64_t directory;
    gb_tiff_page page;
    gb_ifd_entry offsets, sizes; /* of the blocks, as the file has them: libtiff makes up what it finds odd */
    gb_buffer stored, block, rows;
    uint32_t rows_given;
    gb_transform *from_lab;
} gb_tiff_file;

/* Fails unless all the bytes are there. */
static inline bool gb_tiff_read_at(gb_tiff_file *file, uint64_t offset, void *bytes, size_t count) {
    return gb_input_look_ahead(file->input, offset, bytes, count) == count ||
           gb_input_fail_truncated(file->input);
}

/* These are for a page that has been described. */
bool gb_tiff_read_metadata(gb_reader *reader, gb_tiff_file *file);
void gb_tiff_begin_pixels(gb_reader *reader, gb_tiff_file *file);
bool gb_tiff_read_rows(gb_reader *reader, unsigned char *rows, int count);

/* No other format has Lab, so it is read as sRGB. */
bool gb_tiff_prepare_lab(gb_reader *reader, gb_tiff_file *file);
void gb_tiff_convert_lab(const gb_tiff_file *file, const gb_picture *picture, unsigned char *row,
                         unsigned char *lab);

#endif
