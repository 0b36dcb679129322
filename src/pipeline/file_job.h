/* One image, from a file or pipe to a file or pipe. */
#ifndef GB_PIPELINE_FILE_JOB_H
#define GB_PIPELINE_FILE_JOB_H

#include "pipeline/bands.h"

typedef struct gb_file_job {
    gb_source_settings input;
    const char *output_path;
    const gb_format *format; /* NULL: the input's */
    gb_write_settings write;
    gpublur_filter filter;   /* with its radii as the picture is displayed */
    gpublur_options options; /* with the thread count filled in; max_memory covers the codecs too */
    gb_progress *progress;
    void *listener;
} gb_file_job;

typedef struct gb_file_result {
    gb_error error;
    bool output_at_fault; /* the error is about the output file, not the input */
    bool reader_left;     /* the error is that a pipe was closed */
    int width, height;
    const char *format_name;
    char losses[192]; /* what the output format could not hold */
    double busy_ms[GB_STEPS];
    gpublur_report report; /* its texts point into the three below */
    char cpu_name[64], gpu_name[96], reason[sizeof(gb_error) + 64];
} gb_file_result;

bool gb_run_file_job(const gb_file_job *job, gb_file_result *result);

#endif
