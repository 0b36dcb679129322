/* What the parts of a file job share. */
#ifndef GB_PIPELINE_RUNNING_JOB_H
#define GB_PIPELINE_RUNNING_JOB_H

#include "pipeline/file_job.h"

/* Different threads read, filter and write, so each has its own error. */
typedef struct gb_running_job {
    const gb_file_job *job;
    gpublur_context *context;
    gb_file_result *result;
    gb_source source;
    gb_output output;
    gb_fit fit;
    gb_writer writer;
    gb_error input_error, filter_error, output_error;
} gb_running_job;

/* Filters the frame that the source stands at, into the open output. */
bool gb_run_frame(gb_running_job *run);

#endif
