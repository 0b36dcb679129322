/* What OpenEXR's C library cannot decode goes through the older interface of its C++ one. That gives only
 * RGBA in halves, and only from a path. */
#include <ImfCRgbaFile.h>

#include "os/file.h"
#include "tool/formats/exr/file.h"
#include "tool/formats/storage.h"

#define CALLS(X) X(ImfCloseInputFile) X(ImfInputReadPixels) X(ImfInputSetFrameBuffer) X(ImfOpenInputFile)

static struct { CALLS(GB_POINTER_TO) } imf;

static bool open_file(gb_reader *reader, gb_exr_file *file) {
    static const char *const names[] = {CALLS(GB_NAME_OF) NULL};
    static gb_optional_library library = {"OpenEXR", GB_EXR_FILE_2, "this kind of EXR", names, .calls = &imf};
    const gb_bytes bytes =
        gb_optional_open(&library, reader->input->error) ? gb_reader_hold_file(reader) : (gb_bytes){0};
    if (!bytes.data)
        return false;
    if (!gb_lend_file(&file->rgba_copy, bytes.data, bytes.size))
        return gb_had_enough_memory(reader->input->error) &&
               gb_fail_file(reader->input->error, "this kind of EXR needs a temporary file: %s",
                            gb_reason(errno));
    file->rgba_file = imf.ImfOpenInputFile(file->rgba_copy.path);
    return file->rgba_file || gb_exr_check(reader, EXR_ERR_FILE_BAD_HEADER);
}

/* The frame buffer is given by where the pixel (0, 0) would lie. */
bool gb_exr_decode_as_rgba(gb_reader *reader, gb_exr_file *file, int count) {
    const gb_picture *picture = &reader->picture;
    const size_t pixels = (size_t)picture->width * (size_t)count;
    const int top = picture->exr.y + file->rows_given;
    if ((!file->rgba_file && !open_file(reader, file)) ||
        !gb_buffer_reserve(&file->stored, pixels * sizeof(ImfRgba), reader->input->error))
        return false;
    const uintptr_t origin = (uintptr_t)file->stored.data -
                             (uintptr_t)((int64_t)top * picture->width + picture->exr.x) * sizeof(ImfRgba);
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): no pointer may be moved outside the buffer */
    if (!imf.ImfInputSetFrameBuffer(file->rgba_file, (ImfRgba *)origin, 1, (size_t)picture->width) ||
        !imf.ImfInputReadPixels(file->rgba_file, top, top + count - 1))
        return gb_exr_check(reader, EXR_ERR_CORRUPT_CHUNK);
    for (int c = 0; c < picture->channels; c++)
        gb_widen((gb_samples){(float *)file->rows.data + c, (size_t)picture->channels},
                 (gb_samples){(ImfHalf *)file->stored.data + (gb_picture_is_grey(picture) ? 3 * c : c), 4},
                 pixels, GB_FLOAT16, &picture->nodata);
    return true;
}

void gb_exr_close_rgba(gb_exr_file *file) {
    if (file->rgba_file)
        imf.ImfCloseInputFile(file->rgba_file);
    gb_take_back_file(&file->rgba_copy);
}
