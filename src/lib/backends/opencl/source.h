/* The OpenCL C text of a portable kernel. */
#ifndef GB_LIB_BACKENDS_OPENCL_SOURCE_H
#define GB_LIB_BACKENDS_OPENCL_SOURCE_H

#include "base/buffer.h"

/* A string: the definitions, and then the family's file with all that it includes, since a driver would look
 * for those on the disk. `text` starts empty; free it whatever happens. */
bool gb_opencl_source(gb_buffer *text, const char *definitions, const char *family, gb_error *error);

#endif
