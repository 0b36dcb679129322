/* Finding a batch's inputs. A file or folder that cannot be looked at is listed all the same, and fails in
 * its turn. */
#ifndef GB_TOOL_JOBS_BATCH_GATHER_H
#define GB_TOOL_JOBS_BATCH_GATHER_H

#include <limits.h>

#include "tool/io/input.h"
#include "tool/jobs/batch/list.h"

typedef struct gb_gathering {
    gb_list list;
    uint64_t output_folder; /* its identity: it is not walked, unless it is named itself */
    size_t special_files;   /* pipes, sockets and devices that were in folders */
    bool keeps_parents;     /* the whole of each path goes under the output folder */
} gb_gathering;

/* A file or a folder. */
bool gb_gather(gb_gathering *gathering, const char *name, gb_error *error);

bool gb_gather_file(gb_gathering *gathering, const char *name, gb_error *error);

/* The next name of a list, which is one to a line or, with `nul_separated`, ended by 0 bytes. False at the
 * end, and on failure. */
bool gb_read_name(gb_input *list, bool nul_separated, char name[GB_PATH_MAX]);

#endif
