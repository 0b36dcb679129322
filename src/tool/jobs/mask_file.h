/* A mask, from an image file. */
#ifndef GB_TOOL_JOBS_MASK_FILE_H
#define GB_TOOL_JOBS_MASK_FILE_H

#include "tool/jobs/source.h"
#include "tool/labels/mask.h"

typedef struct gb_mask_file {
    gb_mask mask; /* has its size once the file is open */
    uint64_t memory;
    bool is_open, is_read;
    bool is_black;

    char warning[GB_WARNINGS_BYTES];
    gb_error error;
    gb_source source;
} gb_mask_file;

/* Reads the header, into one that is all zeros. Failures go to its error. Close it whatever happens. */
bool gb_mask_file_open(gb_mask_file *file, const char *path, gb_read_settings settings,
                       const gb_mask_values *values);
bool gb_mask_file_read(gb_mask_file *file, const gb_mask_values *values, bool counts_any_coverage);
void gb_mask_file_close(gb_mask_file *file);

#endif
