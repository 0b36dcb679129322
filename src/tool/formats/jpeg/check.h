/* Checking a JPEG that another library decodes. */
#ifndef GB_TOOL_FORMATS_JPEG_CHECK_H
#define GB_TOOL_FORMATS_JPEG_CHECK_H

#include "base/error.h"
#include "tool/metadata/picture.h"

/* Fails on whatever would make a JPEG file fail. `tables` is an abbreviated stream before it, or empty. */
bool gb_jpeg_check(gb_bytes tables, gb_bytes image, gb_error *error);

#endif
