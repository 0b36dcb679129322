/* --doctor's report: each finding is a line for people, or a member of one JSON object. */
#ifndef GB_CLI_FINDINGS_H
#define GB_CLI_FINDINGS_H

#include <stdbool.h>

typedef struct gb_findings {
    bool json;
    int count;     /* so far */
    int list_size; /* of the list that is open */
} gb_findings;

/* `key` is JSON's, and with spaces for its underscores it is the label. NULL text is null, and `otherwise`
 * for people. */
void gb_note_text(gb_findings *findings, const char *key, const char *text, const char *otherwise);

void gb_begin_list(gb_findings *findings, const char *key);
void gb_note_gpu(gb_findings *findings, const char *name, int major, int minor);
void gb_note_word(gb_findings *findings, const char *word);
void gb_end_list(gb_findings *findings);

void gb_end_findings(gb_findings *findings);

#endif
