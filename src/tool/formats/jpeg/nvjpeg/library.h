/* nvJPEG itself, which all threads share. */
#ifndef GB_TOOL_FORMATS_JPEG_NVJPEG_LIBRARY_H
#define GB_TOOL_FORMATS_JPEG_NVJPEG_LIBRARY_H

#include "lib/internal.h"
#include "tool/formats/jpeg/nvjpeg/calls.h"

typedef struct gb_nvjpeg_library {
    gb_nvjpeg_calls nv;
    gb_device device;
    nv_library handle;
} gb_nvjpeg_library;

/* Fails with GPUBLUR_ERROR_UNAVAILABLE. Close the library even then. */
bool gb_nvjpeg_library_open(gb_nvjpeg_library *library, int ordinal, gb_error *error);
void gb_nvjpeg_library_close(gb_nvjpeg_library *library);

#endif
