/* The two curves of HDR video, PQ and HLG, which ICC profiles cannot describe. See ITU-R BT.2100. */
#ifndef GB_TOOL_METADATA_HDR_H
#define GB_TOOL_METADATA_HDR_H

#include "tool/metadata/colour.h"

/* Turns a row of floats into light, in place. 1 is the white of paper and text, which BT.2408 puts at 203
 * cd/m2. */
void gb_hdr_to_light(float *row, const gb_picture *picture);

/* Squeezes the highlights of such a row to below 1, and keeps their hue. */
void gb_hdr_tone_map(float *row, const gb_picture *picture);

#endif
