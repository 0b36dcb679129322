/* YOLO's tools also write a box that is followed by keypoints, or by a confidence and a track's number.
 * Nothing marks such a line, and as a polygon it would hide the wrong place. */
#ifndef GB_TOOL_LABELS_KEYPOINTS_H
#define GB_TOOL_LABELS_KEYPOINTS_H

#include <stdbool.h>
#include <stddef.h>

/* The words follow the class, and are six or more. */
bool gb_may_be_more_than_a_box(char *const *words, size_t count);

#endif
