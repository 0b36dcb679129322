#ifndef GB_TOOL_IO_WALK_H
#define GB_TOOL_IO_WALK_H

#include "os/path.h"

typedef enum gb_walk_step {
    GB_GO_ON,
    GB_SKIP_FOLDER,
    GB_STOP
} gb_walk_step;
typedef gb_walk_step gb_walk_visitor(void *argument, const char *path, gb_file_info info);

/* Visits everything below a folder, through symbolic links too but never in a circle. A folder that cannot be
 * read is visited once more, as GB_ABSENT. False when out of memory, and after GB_STOP. */
bool gb_walk(const char *root, gb_walk_visitor *visit, void *argument);

#endif
