/* Between JPEG XL's description of colour and ours. */
#ifndef GB_TOOL_FORMATS_JXL_COLOUR_H
#define GB_TOOL_FORMATS_JXL_COLOUR_H

#include "tool/formats/jxl/library.h"

/* False if only a profile can say it. */
bool gb_colour_from_jxl(gb_picture *picture, const JxlColorEncoding *encoding);

/* For a picture that has no profile, or is HDR. False if JPEG XL has no words for it. */
bool gb_colour_to_jxl(JxlColorEncoding *encoding, const gb_picture *picture);

#endif
