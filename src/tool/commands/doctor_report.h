/* --doctor's report: each finding is a line for people, or a member of one JSON object. */
#ifndef GB_TOOL_COMMANDS_DOCTOR_REPORT_H
#define GB_TOOL_COMMANDS_DOCTOR_REPORT_H

#include "lib/internal.h"

typedef struct gb_doctor_report {
    gb_fact_sink sink; /* for backends; first, so that its functions can find the rest */
    bool json;
    int count;     /* so far */
    int list_size; /* of the list that is open */
} gb_doctor_report;

gb_doctor_report gb_begin_report(bool json);

/* `key` is JSON's, and with spaces for its underscores it is the label. NULL text is null, and `otherwise`
 * for people. */
void gb_note_text(gb_doctor_report *report, const char *key, const char *text, const char *otherwise);

void gb_begin_list(gb_doctor_report *report, const char *key);
void gb_note_word(gb_doctor_report *report, const char *word);
void gb_end_list(gb_doctor_report *report);

void gb_end_report(gb_doctor_report *report);

#endif
