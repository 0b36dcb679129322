/* Moves an image in bands from a source, through a stream of the library, into a writer. */
#ifndef GB_PIPELINE_BANDS_H
#define GB_PIPELINE_BANDS_H

#include "codec/writer.h"
#include "pipeline/scheduler.h"
#include "pipeline/source.h"

/* Told how much of the output has been written, from 0 to 1, by one thread at a time. */
typedef void gb_progress(void *listener, double share);

typedef struct gb_bands {
    gb_source *source;
    gpublur_context *context;
    gpublur_stream *stream;
    gb_writer *writer;
    int threads;
    gb_progress *progress; /* may be NULL */
    void *listener;
    gb_error *filter_error; /* reading and writing report to their files' own */
    double *busy_ms;        /* for each step, to add to */
} gb_bands;

/* Needs the source and the writer only. */
size_t gb_bands_memory_needed(const gb_bands *bands);

bool gb_bands_run(gb_bands *bands);

#endif
