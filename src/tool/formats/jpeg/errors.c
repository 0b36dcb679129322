#include "tool/formats/jpeg/errors.h"

#include <jerror.h>

#include "tool/formats/reader.h"

_Noreturn void gb_jpeg_escape(j_common_ptr info) {
    longjmp(((gb_jpeg_errors *)info->err)->escape, 1);
}

/* The kinds of JPEG that are valid, but that libjpeg does not decode. */
static const char *rare_kind(const struct jpeg_error_mgr *manager) {
    const int detail = manager->msg_parm.i[0];
    switch (manager->msg_code) {
    case JERR_BAD_PRECISION:
        return detail == 12 ? "12-bit JPEG" : NULL;
    case JERR_SOF_UNSUPPORTED:
        return detail % 4 == 3 ? "lossless JPEG" : "hierarchical JPEG";
    case JERR_EMPTY_IMAGE:
        return "a JPEG whose header leaves its height open (DNL)";
    case JERR_FRACT_SAMPLE_NOTIMPL:
        return "a JPEG with fractional subsampling";
    case JERR_IMAGE_TOO_BIG:
        return "a JPEG of more than 65500 pixels a side";
    default:
        return NULL;
    }
}

static void record_failure(j_common_ptr info) {
    gb_jpeg_errors *errors = (gb_jpeg_errors *)info->err;
    char message[JMSG_LENGTH_MAX];
    info->err->format_message(info, message);
    if (info->err->msg_code == JERR_OUT_OF_MEMORY)
        gb_fail_memory(errors->error);
    if (rare_kind(info->err))
        gb_error_set(errors->error, GPUBLUR_ERROR_INVALID, GB_REFUSAL, rare_kind(info->err));
    gb_error_set(errors->error, GPUBLUR_ERROR_INVALID, "%s: %s", errors->prefix, message);
}

static void on_error(j_common_ptr info) {
    record_failure(info);
    gb_jpeg_escape(info);
}

/* Oddities of real cameras and editors that leave every pixel right. Stray bytes between the header's
 * segments are among them, but after a scan any but zeros mean that its data was misread. */
static bool is_harmless(j_common_ptr info) {
    const int code = info->err->msg_code;
    if (code == JWRN_EXTRANEOUS_DATA)
        return info->is_decompressor &&
               (((j_decompress_ptr)info)->input_scan_number == 0 ||
                ((gb_jpeg_errors *)info->err)
                    ->passed_padding((j_decompress_ptr)info, (size_t)info->err->msg_parm.i[0]));
    return code == JWRN_JFIF_MAJOR || code == JWRN_ADOBE_XFORM || code == JWRN_NOT_SEQUENTIAL;
}

static void on_message(j_common_ptr info, int level) {
    if (level >= 0 || is_harmless(info))
        return;
    gb_reader *salvager = ((gb_jpeg_errors *)info->err)->salvager;
    record_failure(info);
    if (!salvager || !gb_reader_tolerates(salvager))
        gb_jpeg_escape(info);
}

struct jpeg_error_mgr *gb_jpeg_errors_init(gb_jpeg_errors *errors, gb_error *error, const char *prefix) {
    jpeg_std_error(&errors->manager);
    errors->manager.error_exit = on_error;
    errors->manager.emit_message = on_message;
    errors->error = error;
    errors->prefix = prefix;
    return &errors->manager;
}
