/* Runs a plan a band at a time. Each layer has a window that slides down the image, and each *unit*, which is
 * a stage or some joined ones, makes bands from the windows that it reads into its own. All of that is in
 * host memory, so any band can go to any backend. A chain on a GPU is one unit, so that its pixels go up once
 * and come down once. */
#ifndef GB_LIB_API_PIPELINE_H
#define GB_LIB_API_PIPELINE_H

#include "lib/api/context.h"

typedef struct gb_pipeline gb_pipeline;

/* It has no memory for rows yet. Failures, here and below, go to the context's error. */
gb_pipeline *gb_pipeline_create(gpublur_context *context, gb_plan *plan, bool has_whole_input);
void gb_pipeline_destroy(gb_pipeline *pipeline);

/* All the host memory that it is going to need. */
size_t gb_pipeline_bytes(const gb_pipeline *pipeline);

/* `maps` are by layer, and may be NULL if the plan has none. `whole_input` is NULL if rows are to be pushed.
 */
bool gb_pipeline_start(gb_pipeline *pipeline, const gb_window *maps, const gb_window *whole_input);

/* Each is given the next rows, and returns the end of those that it has dealt with. */
int gb_pipeline_push(gb_pipeline *pipeline, const gb_window *offered);
int gb_pipeline_pull(gb_pipeline *pipeline, const gb_window *wanted);

/* Of the output. */
int gb_pipeline_band_rows(const gb_pipeline *pipeline);

#endif
