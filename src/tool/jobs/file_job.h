/* One file or pipe, to a file or pipe. */
#ifndef GB_TOOL_JOBS_FILE_JOB_H
#define GB_TOOL_JOBS_FILE_JOB_H

#include "tool/formats/video/video.h"
#include "tool/jobs/bands.h"
#include "tool/jobs/budget.h"
#include "tool/jobs/conversion.h"
#include "tool/jobs/gpu_codec.h"
#include "tool/jobs/statistics.h"
#include "tool/jobs/steps.h"

typedef struct gb_file_job {
    const char *input_path, *output_path;
    gb_read_settings
        read; /* its max_memory covers the filter and the writer too, and its meter the whole job */
    uint64_t other_memory; /* that the process holds beside its jobs, and that counts against the limit */
    gb_video raw;          /* if it has a width, the input is bare frames like this */
    gb_steps steps;
    bool requires_regions;
    const gb_format *format; /* NULL: the input's */
    gb_conversion_settings conversion;
    gb_write_settings write;
    bool is_dry_run;     /* it ends once the first frame's header has passed, and writes nothing */
    bool makes_folders;  /* those that lead to the output */
    bool keeps_existing; /* an output that is there by the end is not replaced */
    int threads;
    gb_gpu_codec *gpu_codec; /* these two may be NULL */
    gb_budget *budget;
} gb_file_job;

typedef struct gb_file_result {
    gb_error error;
    bool output_at_fault; /* the error is about the output file, not the input */
    bool reader_left;     /* the error is that a pipe was closed */
    int width, height;
    size_t regions;   /* that it got; a mask is one */
    bool was_dropped; /* for an output that had come to exist */
    bool suits_gpu_codec;
    uint64_t memory; /* the most that it was judged to need */
    char warning[2 * GB_WARNINGS_BYTES];
    gb_statistics statistics;
} gb_file_result;

/* The command's defaults, with no paths. */
gb_file_job gb_default_file_job(void);

/* The context's max_memory is the job's. */
bool gb_run_file_job(const gb_file_job *job, gpublur_context *context, gb_file_result *result);

#endif
