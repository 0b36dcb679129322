/* COCO's run-length masks. */
#ifndef GB_TOOL_LABELS_RUNS_H
#define GB_TOOL_LABELS_RUNS_H

#include "tool/labels/json.h"

/* From an object of "size" and "counts". */
bool gb_set_runs(gb_label_file *file, gb_label *label, const gb_json *mask);

/* Appends a polygon whose parts are rectangles. */
bool gb_trace_runs(gb_array *points, const uint32_t *runs, size_t count, gb_error *error);

#endif
