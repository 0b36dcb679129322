/* What the parts of a job with a selection share. */
#ifndef GB_LIB_API_SELECTED_H
#define GB_LIB_API_SELECTED_H

#include "lib/api/apply.h"
#include "lib/filters/filters.h"
#include "lib/selection/canvas.h"
#include "lib/selection/patch.h"

typedef struct gb_selected {
    gpublur_context *context;
    const gb_job *job;
    size_t held; /* bytes that count against the limit besides its own */
    gb_canvas canvas;
    gb_buffer memory;
    gb_selection selection, near; /* the second is the canvas's */
    gb_shape *near_shapes;

    size_t canvas_bytes, filter_bytes; /* when measuring: the most that any patch needs of each */
} gb_selected;

static inline gb_request gb_request_for_patch(const gb_selected *s, const gb_patch *patch) {
    gb_request request = s->job->request;
    gb_request_scale(&request, patch->scale);
    return request;
}

/* Moves them to the end, and returns how many others there are. */
int gb_set_small_patches_aside(const gb_selected *s, gb_patch *patches, int count);

/* Filters them, or only raises canvas_bytes to what that needs. */
bool gb_visit_small_patches(gb_selected *s, const gb_patch *patches, int count, bool only_measures);

#endif
