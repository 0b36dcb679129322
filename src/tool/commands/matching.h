/* Which input each of the labels' subjects is. */
#ifndef GB_TOOL_COMMANDS_MATCHING_H
#define GB_TOOL_COMMANDS_MATCHING_H

#include "tool/jobs/batch/list.h"
#include "tool/labels/labels.h"

/* Sets their identities, 0 where no input fits, and sorts them by those. Says what is wrong, and returns the
 * exit status. */
int gb_match_subjects(gb_labels *labels, const gb_list *inputs, bool is_batch);

/* Begins a message about a subject, with its file and line. */
const char *gb_subject_origin(const gb_subject *subject, char text[GB_PATH_MAX + 32]);

#endif
