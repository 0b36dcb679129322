#include "tool/formats/tiff/open.h"

#include <string.h>

#include "base/numbers.h"

struct gb_tiff_calls gb_libtiff;

static void on_error(thandle_t handle, const char *module, const char *format, va_list arguments) {
    (void)module;
    gb_tiff_errors *errors = handle;
    if (!errors)
        return;
    vsnprintf(errors->message, sizeof errors->message, format, arguments);
    if (errors->in_pixels)
        gb_tiff_check(errors, false);
}

/* Old habits of encoders that leave every pixel right. */
static bool is_harmless(const char *format) {
    static const char *const phrases[] = {"Old-style LZW", "not terminated with EOI",
                                          "exceeds expected dimensions", "progressive mode",
                                          "old-style JPEG"};
    for (size_t i = 0; i < GB_COUNT(phrases); i++)
        if (strstr(format, phrases[i]))
            return true;
    return false;
}

static void on_warning(thandle_t handle, const char *module, const char *format, va_list arguments) {
    gb_tiff_errors *errors = handle;
    if (!errors || !errors->in_pixels || is_harmless(format))
        return;
    if (module && strcmp(module, "JPEGLib") == 0)
        errors->jpeg_is_in_doubt = true;
    else
        on_error(handle, module, format, arguments);
}

static _Atomic TIFFVSetMethod set_any_tag;

/* libtiff crashes when it cannot allocate room for a descriptive tag. We read those ourselves, so it gets
 * only the tags that say how pixels are stored. Its codecs take theirs before this is called. */
static int set_storage_tag(TIFF *tiff, uint32_t tag, va_list values) {
    static const uint32_t needed[] = {
        TIFFTAG_IMAGEWIDTH,          TIFFTAG_IMAGELENGTH,      TIFFTAG_IMAGEDEPTH,
        TIFFTAG_BITSPERSAMPLE,       TIFFTAG_COMPRESSION,      TIFFTAG_PHOTOMETRIC,
        TIFFTAG_FILLORDER,           TIFFTAG_SAMPLESPERPIXEL,  TIFFTAG_ROWSPERSTRIP,
        TIFFTAG_PLANARCONFIG,        TIFFTAG_COLORMAP,         TIFFTAG_TILEWIDTH,
        TIFFTAG_TILELENGTH,          TIFFTAG_TILEDEPTH,        TIFFTAG_EXTRASAMPLES,
        TIFFTAG_SAMPLEFORMAT,        TIFFTAG_YCBCRSUBSAMPLING, TIFFTAG_YCBCRCOEFFICIENTS,
        TIFFTAG_REFERENCEBLACKWHITE, TIFFTAG_MATTEING,         TIFFTAG_DATATYPE};
    for (size_t i = 0; i < GB_COUNT(needed); i++)
        if (tag == needed[i])
            return set_any_tag(tiff, tag, values);
    return true;
}

static void intercept_tags(TIFF *tiff) {
    set_any_tag = gb_libtiff.TIFFAccessTagMethods(tiff)->vsetfield;
    gb_libtiff.TIFFAccessTagMethods(tiff)->vsetfield = set_storage_tag;
}

/* Handlers for a single file came only with libtiff 4.5. */
static void install_handlers(void) {
    gb_libtiff.TIFFSetTagExtender(intercept_tags);
    gb_libtiff.TIFFSetErrorHandler(NULL);
    gb_libtiff.TIFFSetWarningHandler(NULL);
    gb_libtiff.TIFFSetErrorHandlerExt(on_error);
    gb_libtiff.TIFFSetWarningHandlerExt(on_warning);
}

static int close_nothing(thandle_t handle) {
    (void)handle;
    return 0;
}

TIFF *gb_tiff_open(gb_tiff_errors *errors, gb_tiff_callbacks callbacks) {
    static const char *const names[] = {GB_TIFF_CALLS(GB_NAME_OF) NULL};
    static gb_optional_library library = {"libtiff", GB_TIFF_FILE, "TIFF",
                                          names,     &gb_libtiff,  .set_up = install_handlers};
    if (!gb_optional_open(&library, errors->error))
        return NULL;
    return gb_libtiff.TIFFClientOpen("TIFF", "rm", errors, callbacks.read, callbacks.read, callbacks.seek,
                                     close_nothing, callbacks.size, NULL, NULL);
}

bool gb_tiff_check(gb_tiff_errors *errors, bool succeeded) {
    if (gb_had_enough_memory(errors->error) && !succeeded)
        gb_error_set(errors->error, GPUBLUR_ERROR_INVALID, "cannot decode this TIFF: %s",
                     errors->message[0] ? errors->message : "it is damaged");
    return !errors->error->status;
}
