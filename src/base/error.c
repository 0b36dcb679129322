#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>

void gb_error_set(gb_error *error, gpublur_status status, const char *format, ...) {
    if (error->status != GPUBLUR_OK)
        return;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->text, sizeof error->text, format, arguments);
    va_end(arguments);
    error->status = status;
}
