/* The one place where callers' structs are checked. Everything below the API trusts what it is given. */
#ifndef GB_LIB_API_VALIDATE_H
#define GB_LIB_API_VALIDATE_H

#include "lib/plan/plan.h"
#include "lib/selection/selection.h"

/* One step as the caller gave it, in this release's structs and with the defaults filled in. */
typedef struct gb_job {
    gb_request request;
    bool has_selection;
    gpublur_selection selection;
    gpublur_image mask; /* with its defaults filled in; without pixels if there is none */
    bool has_colour;
    float colour[GB_MAX_CHANNELS];
} gb_job;

static inline bool gb_open_selection_of(gb_selection *selection, const gb_job *job, gb_error *error) {
    return gb_selection_open(selection, &job->selection, &job->mask, job->request.width, job->request.height,
                             error);
}

/* Copies a sized struct from an older or a newer header into `own`. */
bool gb_read_struct(void *own, size_t own_size, const void *given, const char *name, gb_error *error);

bool gb_read_options(gpublur_options *options, const gpublur_options *given, gb_error *error);

/* One step, as far as it does not depend on the image. Reading the result again changes nothing. */
bool gb_read_filter(gpublur_filter *filter, const gpublur_filter *given, gb_error *error);

/* Gives a job's request other radii, which are no larger. */
void gb_set_radii(gb_request *request, double radius_x, double radius_y, bool has_selection);

bool gb_read_image(gpublur_image *image, const gpublur_image *given, const char *name, gb_error *error);

/* The job's request is for the images that it has. */
bool gb_read_selection(gb_job *job, const gpublur_selection *given, gb_error *error);

bool gb_windows_overlap(const gb_window *a, size_t a_row_bytes, const gb_window *b, size_t b_row_bytes);

/* Some rows of an image that `format` describes, in the caller's memory. */
bool gb_read_rows(gb_window *window, const gpublur_image *format, const void *pixels, size_t stride,
                  gb_span rows, gb_error *error);

/* The whole of both images, which must not overlap, unless they may be the same and are. */
bool gb_read_pixels(gb_window *source, gb_window *target, const gpublur_image *input,
                    const gpublur_image *output, bool may_be_the_same, gb_error *error);

#endif
