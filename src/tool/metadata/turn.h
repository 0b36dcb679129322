/* Turning a picture the way that its orientation tag says. */
#ifndef GB_TOOL_METADATA_TURN_H
#define GB_TOOL_METADATA_TURN_H

#include "tool/metadata/picture.h"

/* How a picture is stored: the displayed axes are exchanged or not, and then each stored axis runs one way or
 * the other. */
typedef struct gb_turn_kind {
    bool sideways, from_right, from_bottom;
} gb_turn_kind;

gb_turn_kind gb_turn_of(const gb_picture *stored);

gb_picture gb_upright_picture(const gb_picture *stored);

/* Rows `first` to `first + count - 1` as they are displayed, from all the stored pixels. */
void gb_copy_upright(unsigned char *rows, int first, int count, const gb_picture *stored,
                     const unsigned char *pixels);

#endif
