/* A job's chain of filters: as the user gave it, for a picture of some size, and for that picture as it is
 * stored. */
#ifndef GB_TOOL_JOBS_STEPS_H
#define GB_TOOL_JOBS_STEPS_H

#include "tool/formats/reader.h"
#include "tool/labels/placing.h"

/* All of it is as the picture is displayed. */
typedef struct gb_job_step {
    gpublur_filter filter; /* not linked to the next */
    gb_region_settings regions;
    const gb_mask *radius_map; /* may be NULL */
} gb_job_step;

typedef struct gb_steps {
    int count;
    gb_job_step at[GPUBLUR_MAX_STEPS];
} gb_steps;

/* Whether any step does. */
bool gb_steps_have_regions(const gb_steps *steps);
bool gb_steps_have_flag(const gb_steps *steps, uint32_t flag);
bool gb_steps_have_kind(const gb_steps *steps, int kind);

/* Whether the faintest mask hides all that it covers. */
static inline bool gb_counts_any_coverage(const gb_job_step *step) {
    return step->filter.kind == GPUBLUR_REDACT && !step->regions.inverted;
}

/* Passes an error on, with the name of its step if there are several. Is false. */
bool gb_blame_step(gb_error *error, gb_error cause, const gb_steps *steps, int index);

typedef struct gb_sized_steps {
    int count;
    gpublur_filter filters[GPUBLUR_MAX_STEPS]; /* with their radii in pixels */
    int widths[GPUBLUR_MAX_STEPS + 1],
        heights[GPUBLUR_MAX_STEPS + 1]; /* before each step, and after the last */
    double scale_x, scale_y;            /* by which all of them together enlarge what the picture shows */
    bool resizes;
} gb_sized_steps;

/* It also holds each size to the limit, and each step's regions to its size. */
bool gb_size_steps(gb_sized_steps *sized, const gb_steps *steps, int width, int height, int frame,
                   const gb_read_settings *limits, gb_error *error);

/* The picture that step `index` gets, or with the count the result. Its metadata is true of that size. */
gb_picture gb_picture_at_step(const gb_sized_steps *sized, const gb_picture *first, int index);

/* A chain for the library. It points into itself. */
typedef struct gb_stored_steps {
    gpublur_filter filters[GPUBLUR_MAX_STEPS];
    gpublur_image maps[GPUBLUR_MAX_STEPS];
    gb_mask turned_maps[GPUBLUR_MAX_STEPS];
    gb_buffer turned_weights[GPUBLUR_MAX_STEPS];
} gb_stored_steps;

/* Into one that is all zeros, or has been filled before. Free it even if this fails. */
bool gb_store_steps(gb_stored_steps *stored, const gb_steps *steps, const gb_sized_steps *sized,
                    const gb_picture *picture, gb_error *error);
void gb_stored_steps_free(gb_stored_steps *stored);

/* One filter, for a picture's channels and orientation. Its weights and its radius map are not turned. */
gpublur_filter gb_filter_for(gpublur_filter filter, const gb_picture *picture);

#endif
