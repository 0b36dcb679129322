/* What a backend is asked to do with a tensor. */
#ifndef GB_LIB_PLAN_BATCH_H
#define GB_LIB_PLAN_BATCH_H

#include "lib/plan/plan.h"
#include "lib/plan/view.h"

typedef struct gb_batch {
    gb_view source, target;
    gb_request request; /* of the first step, for one of their images */
    bool is_chain;
    const gb_window *maps; /* by layer; each serves all images */
    /* In place of the request's radii, if not NULL. Each serves `planes` of the views' images in a row. */
    const double *radii_x, *radii_y;
    int planes;
    void *stream;
    bool waits;
    /* The plan for one of the images, which the caller releases. NULL on failure. */
    gb_plan *(*plan)(const struct gb_batch *batch, int image);
    void *owner;
    const struct gb_chain *chain; /* both are for that function */
} gb_batch;

static inline double gb_batch_radius_x(const gb_batch *batch, int image) {
    return batch->radii_x ? batch->radii_x[image / batch->planes] : batch->request.radius_x;
}

static inline double gb_batch_radius_y(const gb_batch *batch, int image) {
    return batch->radii_y ? batch->radii_y[image / batch->planes] : batch->request.radius_y;
}

#endif
