/* Reads GIF, as browsers show it: the background is transparent, whatever colour the file names. The file is
 * gone through twice, first without its pixels, to learn how many frames it has and whether they need alpha.
 */
#include <string.h>

#include "base/array.h"
#include "base/numbers.h"
#include "tool/formats/canvas.h"
#include "tool/formats/gif/library.h"
#include "tool/formats/reader.h"
#include "tool/formats/samples.h"
#include "tool/metadata/fields.h"

typedef struct gif_file {
    gb_reader *reader;
    gb_bytes bytes, xmp;
    size_t position;
    GifFileType *gif;
    GraphicsControlBlock control; /* of the present frame */
    gb_array profile;             /* of bytes */
    gb_buffer indices;
    bool is_surveyed, has_ended;
    int frames_opened;
    gb_canvas canvas;
} gif_file;

static int read_bytes(GifFileType *gif, GifByteType *bytes, int count) {
    gif_file *file = gif->UserData;
    if ((size_t)count > file->bytes.size - file->position)
        return gb_input_fail_truncated(file->reader->input);
    memcpy(bytes, file->bytes.data + file->position, (size_t)count);
    file->position += (size_t)count;
    return count;
}

static bool fail_with(gif_file *file, int code) {
    gb_error *error = file->reader->input->error;
    const char *reason = gb_giflib.GifErrorString(code);
    return gb_had_enough_memory(error) &&
           gb_fail_file(error, "damaged GIF file: %s", reason ? reason : "it makes no sense");
}

static bool check(gif_file *file, int result) {
    return result == GIF_OK || fail_with(file, file->gif->Error);
}

static void close_library(gif_file *file) {
    if (file->gif)
        gb_giflib.DGifCloseFile(file->gif, NULL);
    file->gif = NULL;
}

static bool start_reading(gif_file *file) {
    int code = 0;
    close_library(file);
    file->position = 0;
    errno = 0;
    file->gif = gb_giflib.DGifOpen(file, read_bytes, &code);
    return file->gif || fail_with(file, code);
}

/* ---- Extensions. A block is its length and then its bytes. ---- */

static bool add_to_profile(gif_file *file, const GifByteType *block) {
    return gb_reader_allows_metadata(file->reader, file->profile.count + block[0]) &&
           gb_array_append(&file->profile, block + 1, 1, block[0], file->reader->input->error);
}

/* The file counts repeats, and 0 is without end. */
static int plays_of(const GifByteType *block) {
    const int repeats = block[2] | block[3] << 8;
    return repeats + (repeats > 0);
}

static bool read_extension(gif_file *file) {
    int code;
    GifByteType *block;
    if (!check(file, gb_giflib.DGifGetExtension(file->gif, &code, &block)))
        return false;
    char name[GB_GIF_NAME_BYTES + 1] = "";
    if (block && code == GRAPHICS_EXT_FUNC_CODE)
        gb_giflib.DGifExtensionToGCB(block[0], block + 1, &file->control);
    if (block && code == APPLICATION_EXT_FUNC_CODE && block[0] == GB_GIF_NAME_BYTES && !file->is_surveyed)
        memcpy(name, block + 1, GB_GIF_NAME_BYTES);
    const size_t start = file->position;
    while (block) {
        if (!check(file, gb_giflib.DGifGetExtensionNext(file->gif, &block)) ||
            (block && strcmp(name, GB_GIF_PROFILE) == 0 && !add_to_profile(file, block)))
            return false;
        if (block && strcmp(name, GB_GIF_LOOPS) == 0 && block[0] == 3 && block[1] == 1)
            file->reader->picture.animation.plays = plays_of(block);
    }
    if (strcmp(name, GB_GIF_XMP) == 0 && file->position - start > GB_GIF_XMP_TRAILER)
        file->xmp = (gb_bytes){file->bytes.data + start, file->position - start - GB_GIF_XMP_TRAILER};
    return true;
}

/* ---- Frames ---- */

/* To its pixels. False also at the end of the file. */
static bool find_frame(gif_file *file) {
    file->control = (GraphicsControlBlock){.TransparentColor = NO_TRANSPARENT_COLOR};
    for (GifRecordType record; check(file, gb_giflib.DGifGetRecordType(file->gif, &record));) {
        if (record == IMAGE_DESC_RECORD_TYPE)
            return check(file, gb_giflib.DGifGetImageHeader(file->gif));
        if (record == TERMINATE_RECORD_TYPE || !read_extension(file))
            break;
    }
    return false;
}

static bool skip_pixels(gif_file *file) {
    GifByteType *block = NULL;
    bool read = check(file, gb_giflib.DGifGetCode(file->gif, &(int){0}, &block));
    while (read && block)
        read = check(file, gb_giflib.DGifGetCodeNext(file->gif, &block));
    return read;
}

/* What lies beyond the canvas is cut off. Some writers give 4 for "restore". */
static gb_frame_area area_of(const gif_file *file) {
    const gb_picture *picture = &file->reader->picture;
    const GifImageDesc *image = &file->gif->Image;
    const int mode = file->control.DisposalMode, x = gb_min(image->Left, picture->width),
              y = gb_min(image->Top, picture->height);
    return (gb_frame_area){x, y, gb_min(image->Width, picture->width - x),
                           gb_min(image->Height, picture->height - y),
                           mode == DISPOSE_BACKGROUND              ? GB_CLEAR
                           : mode == DISPOSE_PREVIOUS || mode == 4 ? GB_RESTORE
                                                                   : GB_LEAVE};
}

/* The canvas grows to hold the first frame. */
static bool count_frames(gb_reader *reader, gif_file *file) {
    gb_picture *picture = &reader->picture;
    const GifFileType *gif = file->gif;
    bool has_alpha = false, had_uncovered = false;
    reader->frame_count = 0;
    for (bool is_first = true; find_frame(file); is_first = false) {
        if (is_first &&
            !gb_reader_set_size(reader, (uint64_t)gb_max(gif->SWidth, gif->Image.Left + gif->Image.Width),
                                (uint64_t)gb_max(gif->SHeight, gif->Image.Top + gif->Image.Height)))
            return false;
        has_alpha |= had_uncovered || gb_frame_uncovers_canvas(area_of(file), picture, is_first, true) ||
                     (is_first && file->control.TransparentColor != NO_TRANSPARENT_COLOR);
        had_uncovered = gb_frame_uncovers_canvas(area_of(file), picture, is_first, false);
        reader->frame_count++;
        if (!skip_pixels(file))
            break;
    }
    picture->channels = has_alpha ? 4 : 3;
    if (reader->frame_count == 0)
        return gb_fail_file(reader->input->error, "damaged GIF file: it has no image");
    return !reader->input->error->status || gb_reader_tolerates(reader);
}

static bool survey_file(gb_reader *reader, gif_file *file) {
    gb_picture *picture = &reader->picture;
    file->reader = reader;
    picture->animation.plays = 1;
    if (!gb_giflib_open(reader->input->error))
        return false;
    file->bytes = gb_reader_hold_file(reader);
    if (!file->bytes.data || !start_reading(file) || !count_frames(reader, file))
        return false;
    file->is_surveyed = true;
    picture->animation.is_set = reader->frame_count > 1;
    reader->format_name = "gif";
    reader->picture.has_palette = true;
    reader->memory_needed =
        gb_reader_file_memory(reader) + (1 + picture->animation.is_set) * gb_picture_bytes(picture);
    return gb_reader_allows_metadata(reader, file->profile.count + file->xmp.size) &&
           (file->profile.count == 0 ||
            gb_reader_keep_profile(reader, (gb_bytes){file->profile.items, file->profile.count})) &&
           gb_xmp_read(picture, file->xmp, reader->input->error) && start_reading(file);
}

static bool open_frame(gb_reader *reader) {
    gif_file *file = gb_allocate_once(&reader->state, sizeof *file, reader->input->error);
    if (!file || (!file->is_surveyed && !survey_file(reader, file)))
        return false;
    errno = 0;
    if (!find_frame(file))
        return fail_with(file, 0);
    file->frames_opened++;
    reader->picture.animation.seconds = file->control.DelayTime / 100.0;
    return gb_allows_pixels(&reader->settings, file->gif->Image.Width, file->gif->Image.Height,
                            reader->input->error);
}

/* ---- Pixels ---- */

static bool draw_row(gif_file *file, const ColorMapObject *palette, int y) {
    const gb_picture *picture = &file->reader->picture;
    const int channels = picture->channels, width = file->canvas.area.width,
              transparent = file->control.TransparentColor;
    unsigned char *pixel = gb_canvas_row(&file->canvas, picture, y);
    for (const GifPixelType *index = file->indices.data, *end = index + width; index < end;
         index++, pixel += channels) {
        if (*index == transparent)
            continue;
        if (*index >= palette->ColorCount)
            return gb_fail_file(file->reader->input->error,
                                "damaged GIF file: a pixel is not in the palette");
        pixel[channels - 1] = UINT8_MAX;
        memcpy(pixel, &palette->Colors[*index], 3);
        if (file->reader->settings.keeps_indices)
            memset(pixel, *index, 3);
    }
    return true;
}

/* Where the nth row of the file belongs. An interlaced frame has every eighth first, then those between. */
static int place_of_row(const GifImageDesc *image, int n) {
    static const int starts[] = {0, 4, 2, 1}, steps[] = {8, 8, 4, 2};
    for (int pass = 0; image->Interlace && pass < 4; pass++) {
        const int rows = gb_ceil_div(image->Height - starts[pass], steps[pass]);
        if (n < rows)
            return starts[pass] + n * steps[pass];
        n -= rows;
    }
    return n;
}

static bool draw_frame(gif_file *file) {
    const GifImageDesc *image = &file->gif->Image;
    const ColorMapObject *palette = image->ColorMap ? image->ColorMap : file->gif->SColorMap;
    if (image->Width == 0 || image->Height == 0)
        return skip_pixels(file);
    if (!palette)
        return fail_with(file, D_GIF_ERR_NO_COLOR_MAP);
    for (int n = 0; n < image->Height; n++) {
        const int y = place_of_row(image, n);
        if (!file->has_ended &&
            !(check(file, gb_giflib.DGifGetLine(file->gif, file->indices.data, image->Width)) &&
              (y >= file->canvas.area.height || draw_row(file, palette, y))))
            file->has_ended = true;
        if (file->has_ended && y < file->canvas.area.height)
            gb_fill_grey(gb_canvas_row(&file->canvas, &file->reader->picture, y),
                         (size_t)file->canvas.area.width, &file->reader->picture);
    }
    return !file->has_ended;
}

static gb_rows decode(gb_reader *reader) {
    gif_file *file = reader->state;
    gb_error *error = reader->input->error;
    errno = 0;
    const bool drawn = gb_buffer_reserve(&file->indices, UINT16_MAX, error) &&
                       gb_canvas_begin_frame(&file->canvas, &reader->picture, area_of(file), error) &&
                       (draw_frame(file) || gb_reader_tolerates(reader));
    return (gb_rows){drawn ? file->canvas.pixels.data : NULL, gb_picture_row_bytes(&reader->picture)};
}

static bool has_more(gb_reader *reader) {
    const gif_file *file = reader->state;
    return !file->has_ended && file->frames_opened < reader->frame_count;
}

static void close_file(gb_reader *reader) {
    gif_file *file = reader->state;
    close_library(file);
    free(file->profile.items);
    gb_buffer_free(&file->indices);
    gb_canvas_free(&file->canvas);
}

const gb_decoder gb_gif_decoder = {.open = open_frame,
                                   .decode = decode,
                                   .has_more = has_more,
                                   .close = close_file,
                                   .frames_are_alike = true};
