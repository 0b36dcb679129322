/* Files in memory, and jobs on them. */
#ifndef TESTS_SUPPORT_FILES_H
#define TESTS_SUPPORT_FILES_H

#include <stdio.h>

#include "tool/jobs/file_job.h"

typedef struct memory_file {
    FILE *stream;
    char path[32];
} memory_file;

memory_file new_file(void);
memory_file file_of(const void *bytes, size_t size);

/* On the CPU. */
gb_file_result run_job(gb_file_job job, const memory_file *from, const memory_file *to);

#endif
