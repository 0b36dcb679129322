/* EXR's types of sample, in the order of their numbers in a file. */
#ifndef GB_TOOL_FORMATS_EXR_TYPES_H
#define GB_TOOL_FORMATS_EXR_TYPES_H

#include "tool/metadata/picture.h"

enum {
    GB_EXR_TYPES = 3
};

static const gb_storage gb_exr_storages[GB_EXR_TYPES] = {GB_UINT32, GB_FLOAT16, GB_AS_FILTERED};

#endif
