/* Moves an image in bands from a source, through a stream of the library, into a writer. */
#ifndef GB_TOOL_JOBS_BANDS_H
#define GB_TOOL_JOBS_BANDS_H

#include "tool/jobs/conversion.h"
#include "tool/jobs/scheduler.h"
#include "tool/jobs/source.h"

typedef struct gb_bands {
    gb_source *source;
    gpublur_context *context;
    gpublur_stream *stream;
    const gb_conversion *conversion;
    gb_writer *writer;
    int threads;
    bool avoids_nodata;     /* no sample is the writer's nodata value, so none may become it */
    gb_error *filter_error; /* reading and writing report to their files' own */
    double *busy_ms;        /* for each step, to add to */
} gb_bands;

/* Needs the source and the writer only. */
size_t gb_bands_memory_needed(const gb_bands *bands);

bool gb_bands_run(gb_bands *bands);

#endif
