/* --report: a line of JSON for each input, written as soon as its fate is known. Any thread may add one. */
#ifndef GB_TOOL_COMMANDS_REPORT_H
#define GB_TOOL_COMMANDS_REPORT_H

#include <stdio.h>

#include "os/thread.h"
#include "tool/jobs/file_job.h"

typedef struct gb_report {
    const char *path; /* NULL if none was asked for */
    FILE *stream;
    gb_mutex lock;
    int failure; /* the errno of the first write that failed */
} gb_report;

/* These two say what is wrong, and return the exit status. Closing takes that of the run so far. */
int gb_report_open(gb_report *report, const char *path);
int gb_report_close(gb_report *report, int status);

/* The job's output path is NULL if it has none. */
void gb_report_add(gb_report *report, const gb_file_job *job, const gb_file_result *result, bool is_skipped);

#endif
