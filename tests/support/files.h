/* Files that last for a moment, in memory where the system can do that, and jobs on them. */
#ifndef TESTS_SUPPORT_FILES_H
#define TESTS_SUPPORT_FILES_H

#include "os/scratch.h"
#include "tool/jobs/file_job.h"

typedef gb_lent_file test_file;

test_file new_file(void);
test_file file_of(const void *bytes, size_t size);

void drop_file(const test_file *file);

/* From its start. */
size_t read_file(const test_file *file, void *bytes, size_t most);

/* On the CPU. */
gb_file_result run_job(gb_file_job job, const test_file *from, const test_file *to);

#endif
