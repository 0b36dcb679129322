/* The regions and the mask that the command was given, and which of them are for which input. */
#ifndef GB_TOOL_COMMANDS_BOXES_H
#define GB_TOOL_COMMANDS_BOXES_H

#include "tool/cli/options.h"
#include "tool/jobs/batch/list.h"
#include "tool/labels/table.h"

typedef struct gb_boxes {
    const gb_command *command;
    gb_mask mask;
    gb_box_table table; /* once matched, in order of identity */
    uint64_t memory;    /* that they take. If it is over the limit the mask has only its size, and every job
                           refuses */
} gb_boxes;

/* These two say what is wrong, and return the exit status. Free the boxes whatever that is. */
int gb_boxes_load(gb_boxes *boxes, const gb_command *command);

/* Finds the input of each row. In a batch, a row that has none is an error. */
int gb_boxes_match(gb_boxes *boxes, const gb_list *inputs);

void gb_boxes_free(gb_boxes *boxes);

/* Gives the job the regions of an input. Free job->regions.regions afterwards. */
bool gb_boxes_give(const gb_boxes *boxes, const gb_entry *input, gb_file_job *job, gb_error *error);

#endif
