/* Writes GIF. Every frame covers the canvas and has a palette of its own. */
#include <math.h>
#include <string.h>

#include "base/numbers.h"
#include "tool/formats/gif/dither.h"
#include "tool/formats/gif/library.h"
#include "tool/formats/writer.h"

typedef struct gif_file {
    GifFileType *gif;
    gb_buffer scratch;
    double seconds; /* of all frames so far */
    unsigned char indices[UINT16_MAX];
    /* giflib hands over 255 bytes at a time. */
    size_t pending_size;
    unsigned char pending[1 << 16];
} gif_file;

static bool flush(gb_writer *writer) {
    gif_file *file = writer->state;
    const size_t size = file->pending_size;
    file->pending_size = 0;
    return gb_output_write(writer->output, file->pending, size);
}

static bool append(gb_writer *writer, const void *bytes, size_t size) {
    gif_file *file = writer->state;
    if (size > sizeof file->pending - file->pending_size)
        return flush(writer) && gb_output_write(writer->output, bytes, size);
    memcpy(file->pending + file->pending_size, bytes, size);
    file->pending_size += size;
    return true;
}

/* A file that is given up has no writer, and must not get its end. */
static int write_bytes(GifFileType *gif, const GifByteType *bytes, int count) {
    return !gif->UserData || append(gif->UserData, bytes, (size_t)count) ? count : 0;
}

/* Any failure but the output's, which has come first, is of memory. */
static bool check(gb_writer *writer, int result) {
    return (result == GIF_OK && !writer->output->error->status) || gb_fail_memory(writer->output->error);
}

static bool open_frame(gb_writer *writer) {
    enum {
        COST_BESIDE_READING = 3
    };
    const gb_picture *picture = &writer->picture;
    gb_error *error = writer->output->error;
    if (picture->width > UINT16_MAX || picture->height > UINT16_MAX)
        return gb_fail_file(error, "GIF holds at most %d pixels a side; write PNG instead", UINT16_MAX);
    writer->band_rows = gb_band_rows(picture, 1);
    writer->memory_needed = gb_picture_bytes(picture) + GB_PALETTE_MEMORY;
    gb_meter_weigh(writer->meter, GB_WRITING, COST_BESIDE_READING);
    return gb_giflib_open(error) && gb_allocate_once(&writer->state, sizeof(gif_file), error);
}

static bool append_loops(gb_writer *writer) {
    const gb_animation *animation = &writer->picture.animation;
    const int repeats = gb_clamp(animation->plays - 1, 0, UINT16_MAX);
    return !animation->is_set || animation->plays == 1 ||
           (append(writer, "!\xff\x0b" GB_GIF_LOOPS, 3 + GB_GIF_NAME_BYTES) &&
            append(writer, (unsigned char[]){3, 1, (unsigned char)repeats, (unsigned char)(repeats >> 8), 0},
                   5));
}

static bool append_xmp(gb_writer *writer) {
    unsigned char trailer[GB_GIF_XMP_TRAILER] = {1};
    for (int i = 1; i <= UINT8_MAX; i++)
        trailer[i] = (unsigned char)(UINT8_MAX + 1 - i);
    return writer->xmp.size == 0 ||
           (append(writer, "!\xff\x0b" GB_GIF_XMP, 3 + GB_GIF_NAME_BYTES) &&
            append(writer, writer->xmp.data, writer->xmp.size) && append(writer, trailer, sizeof trailer));
}

static bool begin_file(gb_writer *writer, gif_file *file, const ColorMapObject *palette) {
    file->gif = gb_giflib.EGifOpen(writer, write_bytes, NULL);
    if (!file->gif)
        return gb_fail_memory(writer->output->error);
    gb_giflib.EGifSetGifVersion(file->gif, true);
    return check(writer, gb_giflib.EGifPutScreenDesc(file->gif, writer->picture.width, writer->picture.height,
                                                     8, 0, palette)) &&
           gb_prepare_metadata(writer) && append_loops(writer) && append_xmp(writer);
}

/* In hundredths of a second, rounded so that the errors do not add up. Browsers take 1 for 10, so it is not
 * made of a time that was not 1. */
static int next_delay(gif_file *file, double seconds) {
    const double before = round(100 * file->seconds);
    file->seconds += seconds;
    const double least = seconds == 0 || seconds == 0.01 ? 0 : 2;
    return (int)fmin(fmax(round(100 * file->seconds) - before, least), UINT16_MAX);
}

/* Readers tell from the first frame whether there is transparency, so it names an index where it has one to
 * spare. */
static bool put_control(gb_writer *writer, gif_file *file, const gb_palette *palette) {
    const gb_picture *picture = &writer->picture;
    const bool has_alpha = gb_picture_has_alpha(picture);
    const GraphicsControlBlock control = {
        .DisposalMode = has_alpha ? DISPOSE_BACKGROUND : DISPOSE_DO_NOT,
        .DelayTime = picture->animation.is_set ? next_delay(file, picture->animation.seconds) : 0,
        .TransparentColor =
            has_alpha && palette->count < GB_PALETTE_SIZE ? palette->count : NO_TRANSPARENT_COLOR};
    GifByteType block[4];
    gb_giflib.EGifGCBToExtension(&control, block);
    return check(writer, gb_giflib.EGifPutExtension(file->gif, GRAPHICS_EXT_FUNC_CODE, sizeof block, block));
}

/* Its size is a power of two. */
static ColorMapObject map_of(const gb_palette *palette, GifColorType *colours, bool has_alpha) {
    int bits = 1;
    while (1 << bits < gb_min(palette->count + has_alpha, GB_PALETTE_SIZE))
        bits++;
    for (int i = 0; i < GB_PALETTE_SIZE; i++)
        colours[i] = (GifColorType){(GifByteType)palette->colours[0][i], (GifByteType)palette->colours[1][i],
                                    (GifByteType)palette->colours[2][i]};
    return (ColorMapObject){1 << bits, bits, .Colors = colours};
}

static bool put_pixels(gb_writer *writer, gif_file *file, const gb_palette *palette) {
    const gb_picture *picture = &writer->picture;
    gb_ditherer ditherer = gb_begin_dithering(palette, picture, file->scratch.data);
    for (int y = 0; y < picture->height; y++) {
        gb_dither_row(&ditherer, writer->frame.data + (size_t)y * gb_picture_row_bytes(picture),
                      file->indices);
        if (!check(writer, gb_giflib.EGifPutLine(file->gif, file->indices, picture->width)))
            return false;
        gb_meter_set(writer->meter, GB_WRITING, (y + 1.0) / picture->height);
    }
    return true;
}

static bool add_frame(gb_writer *writer, gif_file *file) {
    const gb_picture *picture = &writer->picture;
    if (!gb_buffer_reserve(&file->scratch, GB_PALETTE_MEMORY, writer->output->error))
        return false;
    gb_palette palette;
    gb_choose_palette(&palette, picture, writer->frame.data, file->scratch.data);
    if (writer->keeps_pixels && !palette.is_exact)
        writer->warning =
            "it now has more than 256 colours, so the palette changes pixels outside the regions too";
    else if (palette.has_translucent)
        writer->warning = "GIF has no partial transparency, so pixels are made opaque or clear";
    GifColorType colours[GB_PALETTE_SIZE];
    const ColorMapObject map = map_of(&palette, colours, gb_picture_has_alpha(picture));
    const bool is_first = !file->gif;
    return (!is_first || begin_file(writer, file, &map)) && put_control(writer, file, &palette) &&
           check(writer, gb_giflib.EGifPutImageDesc(file->gif, 0, 0, picture->width, picture->height, false,
                                                    is_first ? NULL : &map)) &&
           put_pixels(writer, file, &palette);
}

static bool write_band(gb_writer *writer, const gb_band *band) {
    return gb_collect_band(writer, band) &&
           (!gb_band_is_last(writer, band) || add_frame(writer, writer->state));
}

static bool finish(gb_writer *writer) {
    gif_file *file = writer->state;
    GifFileType *gif = file->gif;
    file->gif = NULL;
    return check(writer, gb_giflib.EGifCloseFile(gif, NULL)) && flush(writer);
}

static void close_file(gb_writer *writer) {
    gif_file *file = writer->state;
    if (file->gif) {
        file->gif->UserData = NULL;
        gb_giflib.EGifCloseFile(file->gif, NULL);
    }
    gb_buffer_free(&file->scratch);
}

const gb_encoder gb_gif_encoder = {open_frame, gb_pack_band, write_band,
                                   finish,     close_file,   .reports_progress = true};
