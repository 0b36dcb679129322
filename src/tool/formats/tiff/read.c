/* Opens a TIFF and its pages through libtiff. Its directories are first walked with
 * tool/metadata/ifd.h, to count the pages and to weigh what libtiff would load. */
#include <stdlib.h>
#include <string.h>

#include "tool/formats/tiff/file.h"

enum {
    MAX_DIRECTORIES = 65535 /* libtiff's own limit until 4.5 */
};

/* ---- The bytes ---- */

/* Programs that copy a TIFF often leave the offset of its EXIF pointing at other data. What that seems to
 * refer to lies anywhere, and what a cut has taken lay near the end. */
static bool read_tags_at(void *handle, uint64_t offset, void *bytes, size_t count) {
    const gb_tiff_file *file = handle;
    return (file->pages_opened == 0 || offset < file->size + UINT16_MAX) &&
           gb_tiff_read_at(handle, offset, bytes, count);
}

static tmsize_t read_next(thandle_t handle, void *bytes, tmsize_t count) {
    gb_tiff_file *file = handle;
    file->position += (uint64_t)count;
    return gb_tiff_read_at(file, file->position - (uint64_t)count, bytes, (size_t)count) ? count : 0;
}

static toff_t seek(thandle_t handle, toff_t offset, int whence) {
    gb_tiff_file *file = handle;
    return file->position = offset + (whence == SEEK_SET   ? 0
                                      : whence == SEEK_CUR ? file->position
                                                           : file->size);
}

static toff_t file_size(thandle_t handle) {
    return ((gb_tiff_file *)handle)->size;
}

/* ---- The pages ---- */

static bool is_page(const gb_tiff_file *file, uint64_t directory) {
    return !(gb_ifd_integer(&file->directories, directory, TIFFTAG_SUBFILETYPE) &
             (FILETYPE_REDUCEDIMAGE | FILETYPE_MASK));
}

static bool weigh_directory(gb_reader *reader, const gb_tiff_file *file, uint64_t directory) {
    uint64_t size = 0;
    for (int i = 0, count = gb_ifd_entry_count(&file->directories, directory); i < count; i++) {
        const gb_ifd_entry entry = gb_ifd_entry_at(&file->directories, directory, i);
        size += entry.size;
        if (!gb_reader_allows_metadata(reader, size))
            return false;
        if (entry.offset > file->size || entry.size > file->size - entry.offset)
            return gb_input_fail_truncated(file->input);
    }
    return !file->input->error->status;
}

static bool count_pages(gb_reader *reader, gb_tiff_file *file) {
    reader->frame_count = 0;
    uint64_t directory = gb_ifd_begin(&file->directories), landmark = 0;
    for (int count = 1; directory; count++, directory = gb_ifd_next(&file->directories, directory)) {
        if (directory == landmark || count > MAX_DIRECTORIES)
            return gb_fail_file(file->input->error, "its pages form a loop, or are more than %d",
                                MAX_DIRECTORIES);
        if ((count & (count - 1)) == 0) /* Brent's way to find a loop */
            landmark = directory;
        if (!weigh_directory(reader, file, directory))
            return reader->frame_count > 0 && gb_reader_tolerates(reader);
        reader->frame_count += is_page(file, directory);
        file->has_previews |= !is_page(file, directory);
    }
    return reader->frame_count > 0 ||
           gb_reader_refuse(reader, "a TIFF that shows only a preview, as a camera's raw file does");
}

/* ImageJ and tifffile can give a stack only one directory, and say in its description that more images
 * follow. */
static bool hides_pages(gb_reader *reader, gb_tiff_file *file) {
    const gb_ifd_entry entry =
        gb_ifd_find(&file->directories, gb_ifd_begin(&file->directories), TIFFTAG_IMAGEDESCRIPTION);
    char text[1 << 16] = "";
    gb_tiff_read_at(file, entry.offset, text, gb_min_size(entry.size, sizeof text - 1));
    const char *count = strncmp(text, "ImageJ=", 7) == 0 ? strstr(text, "\nimages=") : NULL;
    return (count && strtol(count + 8, NULL, 10) > reader->frame_count) ||
           (text[0] == '{' && strstr(text, "\"truncated\": true"));
}

static bool open_file(gb_reader *reader, gb_tiff_file *file) {
    gb_input *input = reader->input;
    if (gb_input_is_pipe(input) && !gb_reader_hold_input(reader, UINT64_MAX))
        return false;
    file->errors = (gb_tiff_errors){.error = input->error};
    file->input = input;
    file->size = gb_input_known_size(input);
    file->directories = (gb_ifd_file){.read = read_tags_at, .source = file};
    if (!count_pages(reader, file))
        return false;
    const bool was_cut = reader->warnings[0];
    reader->may_have_more = was_cut || hides_pages(reader, file);
    if (!reader->settings.first_frame_only && reader->may_have_more && !was_cut)
        return gb_fail_file(
            input->error,
            "it is a tifffile or ImageJ stack without a page for each image; save it as OME-TIFF, or "
            "--first-frame filters the first alone");
    errno = 0;
    file->tiff = gb_tiff_open(&file->errors, (gb_tiff_callbacks){read_next, seek, file_size});
    return gb_tiff_check(&file->errors, file->tiff);
}

static bool find_page(gb_tiff_file *file) {
    file->errors.in_pixels = false;
    errno = 0;
    bool moving = file->pages_opened++ > 0;
    for (; moving || !is_page(file, gb_libtiff.TIFFCurrentDirOffset(file->tiff)); moving = false)
        if (!gb_tiff_check(&file->errors, gb_libtiff.TIFFReadDirectory(file->tiff)))
            return false;
    return true;
}

static bool open_page(gb_reader *reader) {
    gb_tiff_file *file = gb_allocate_once(&reader->state, sizeof *file, reader->input->error);
    if (!file || (!file->tiff && !open_file(reader, file)) || !find_page(file) ||
        !gb_tiff_describe_page(&file->page, reader, file->tiff))
        return false;
    file->directory = gb_libtiff.TIFFCurrentDirOffset(file->tiff);
    reader->format_name = "tiff";
    gb_tiff_begin_pixels(reader, file);
    return gb_tiff_prepare_lab(reader, file) && gb_tiff_read_metadata(reader, file);
}

static bool has_more(gb_reader *reader) {
    return ((const gb_tiff_file *)reader->state)->pages_opened < reader->frame_count;
}

static void rewind_page(gb_reader *reader) {
    ((gb_tiff_file *)reader->state)->rows_given = 0;
}

static void close_file(gb_reader *reader) {
    gb_tiff_file *file = reader->state;
    if (file->tiff)
        gb_libtiff.TIFFClose(file->tiff);
    gb_transform_close(file->from_lab);
    gb_buffer_free(&file->stored);
    gb_buffer_free(&file->block);
    gb_buffer_free(&file->rows);
}

const gb_decoder gb_tiff_decoder = {.open = open_page,
                                    .read_rows = gb_tiff_read_rows,
                                    .has_more = has_more,
                                    .rewind = rewind_page,
                                    .close = close_file,
                                    .has_frame_headers = true};
