/* A progress bar on standard error, which appears only on a terminal, once the work has taken a second. A
 * thread of its own draws it, so it moves whatever the others are waiting for. */
#ifndef GB_TOOL_CLI_PROGRESS_H
#define GB_TOOL_CLI_PROGRESS_H

#include <stdbool.h>

#include "os/thread.h"

typedef struct gb_standing {
    double share; /* below 0 if there is no telling */
    char detail[64];
} gb_standing;

typedef gb_standing gb_standing_source(void *argument);

typedef struct gb_progress_bar {
    gb_standing_source *source;
    void *argument;
    double start_ms;
    gb_thread thread;
    gb_mutex lock;
    gb_condition stopped;
    bool running;
} gb_progress_bar;

/* Whether there is a terminal to show it on. Stop it either way; that may be done twice. */
bool gb_progress_start(gb_progress_bar *bar, bool quiet, gb_standing_source *source, void *argument);
void gb_progress_stop(gb_progress_bar *bar);

/* A line for standard error goes between these two. The bar makes way for it. */
void gb_begin_line(void);
void gb_end_line(void);

#endif
