/* libjpeg exits on an error, and calls damaged data a warning. This makes both a jump back to the caller. */
#ifndef GB_TOOL_FORMATS_JPEG_ERRORS_H
#define GB_TOOL_FORMATS_JPEG_ERRORS_H

#include <setjmp.h>
#include <stdio.h>

#include <jpeglib.h>

#include "base/error.h"

typedef struct gb_jpeg_errors {
    struct jpeg_error_mgr manager;
    jmp_buf escape;
    gb_error *error;
    bool (*passed_padding)(j_decompress_ptr info,
                           size_t count); /* whether the bytes just passed over were zeros */
    const char *prefix;                   /* of libjpeg's own message */
    struct gb_reader
        *salvager; /* is told of what libjpeg can go past, which is then no failure; may be NULL */
} gb_jpeg_errors;

struct jpeg_error_mgr *gb_jpeg_errors_init(gb_jpeg_errors *errors, gb_error *error, const char *prefix);

/* Leaves libjpeg, once the failure has been recorded. */
_Noreturn void gb_jpeg_escape(j_common_ptr info);

#endif
