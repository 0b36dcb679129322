/* What a page of a TIFF says about its pixels. */
#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "tool/formats/tiff/file.h"
#include "tool/metadata/exif.h"
#include "tool/metadata/fields.h"
#include "tool/metadata/layout.h"

/* A tag's bytes, with a 0 after them; none if it is missing, or on failure. */
static gb_bytes load_tag(gb_tiff_file *file, int tag, gb_buffer *room) {
    const gb_ifd_entry entry = gb_ifd_find(&file->directories, file->directory, tag);
    if (entry.size == 0 || !gb_buffer_reserve(room, entry.size + 1, file->input->error) ||
        !gb_tiff_read_at(file, entry.offset, room->data, entry.size))
        return (gb_bytes){0};
    room->data[entry.size] = '\0';
    return (gb_bytes){room->data, entry.size};
}

/* A value that no sample can have marks nothing.  */
static bool read_nodata(gb_picture *picture, gb_tiff_file *file) {
    const char *text = (const char *)load_tag(file, GB_TAG_NODATA, &file->block).data;
    char *end = NULL;
    const double value = text ? strtod(text, &end) : 0, full = gb_picture_full_scale(picture);
    if (end != text && picture->storage) {
        picture->nodata = gb_stored_nodata(value, picture->storage);
        return true;
    }
    if (end == text || file->from_lab ||
        (picture->type != GPUBLUR_F32 && !(value >= 0 && value <= full && value == floor(value))))
        return true;
    if (file->page.palette[0])
        return gb_fail_file(file->input->error, "a colour of its palette stands for nodata; make that alpha "
                                                "first, as with gdal_translate -expand rgba");
    const double nearest = isfinite(value) ? fmin(fmax(value, -FLT_MAX), FLT_MAX) : value;
    picture->nodata = (gb_nodata){true, .value = (float)(file->page.inverted ? full - nearest : nearest)};
    return true;
}

/* OME counts directories, and would count the previews that are dropped. */
static void read_layout(gb_reader *reader, gb_tiff_file *file) {
    const gb_tiff_page *page = &file->page;
    gb_picture *picture = &reader->picture;
    gb_bytes text = load_tag(file, TIFFTAG_IMAGEDESCRIPTION, &reader->layout);
    const gb_layout_kind kind = gb_layout_kind_of(text);
    if (!text.data || kind == GB_NO_LAYOUT)
        return;
    if (kind == GB_OME && (file->has_previews || page->palette[0])) {
        gb_reader_warn(reader, "its OME description would not be true of the output, and is dropped");
        return;
    }
    text.size = strlen((const char *)text.data);
    picture->layout = (gb_layout){text, picture->type,
                                  .rescaled = page->palette[0] || page->inverted ||
                                              (!picture->storage && page->bits != 8 << picture->type),
                                  .rearranged = page->palette[0] || page->planes > 1};
}

/* Without the tag, an extra sample is meant as alpha. With it, "unspecified" is any other band. */
static bool extra_is_data(const gb_tiff_file *file) {
    const gb_ifd_entry extras = gb_ifd_find(&file->directories, file->directory, TIFFTAG_EXTRASAMPLES);
    return extras.count > 0 && gb_ifd_integer_at(&file->directories, &extras, 0) == EXTRASAMPLE_UNSPECIFIED;
}

bool gb_tiff_read_metadata(gb_reader *reader, gb_tiff_file *file) {
    gb_picture *picture = &reader->picture;
    gb_error *error = file->input->error;
    picture->wraps_jpeg =
        file->page.compression == COMPRESSION_JPEG || file->page.compression == COMPRESSION_OJPEG;
    picture->coding.lossy = picture->wraps_jpeg;
    picture->extra_is_data = gb_picture_has_alpha(picture) && extra_is_data(file);
    read_layout(reader, file);
    const gb_bytes profile = load_tag(file, TIFFTAG_ICCPROFILE, &file->block);
    return (profile.size == 0 || file->from_lab || gb_reader_keep_profile(reader, profile)) &&
           read_nodata(picture, file) &&
           gb_xmp_read(picture, load_tag(file, TIFFTAG_XMLPACKET, &file->block), error) &&
           gb_iptc_read(picture, load_tag(file, TIFFTAG_RICHTIFFIPTC, &file->block), error) &&
           gb_iptc_read(picture, load_tag(file, TIFFTAG_PHOTOSHOP, &file->block), error) &&
           gb_exif_read_directory(picture, &file->directories, file->directory, error) && !error->status;
}
