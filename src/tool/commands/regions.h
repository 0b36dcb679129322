/* The regions, masks and radius maps that the command was given, and which of them are for which input. */
#ifndef GB_TOOL_COMMANDS_REGIONS_H
#define GB_TOOL_COMMANDS_REGIONS_H

#include "tool/cli/options.h"
#include "tool/jobs/batch/list.h"
#include "tool/jobs/mask_file.h"

typedef struct gb_regions {
    const gb_command *command;
    struct gb_step_regions *steps; /* one for each */
    uint64_t
        memory; /* that they take. If it is over the limit a mask has only its size, and every job refuses */
} gb_regions;

/* These two say what is wrong, and return the exit status. Free the regions whatever that is. */
int gb_regions_load(gb_regions *regions, const gb_command *command);

/* Finds the input that each label is for. In a batch, a region that has none is an error. */
int gb_regions_match(gb_regions *regions, const gb_list *inputs);

void gb_regions_free(gb_regions *regions);

/* Whether labels name the input, and give it a region. */
bool gb_regions_name(const gb_regions *regions, const gb_entry *input);

/* For a run in which inputs were done, and none got a region. Labels have warned of that when they were read.
 */
void gb_regions_warn_of_none(const gb_regions *regions);

/* Gives the job's steps the regions or the masks of an input. Take them back afterwards, even if this fails.
 */
bool gb_regions_give(const gb_regions *regions, const gb_entry *input, gb_file_job *job, gb_error *error);
void gb_regions_take_back(gb_file_job *job);

#endif
