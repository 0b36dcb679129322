/* A progress bar on standard error, which appears only once the work has taken a second. */
#ifndef GB_CLI_PROGRESS_H
#define GB_CLI_PROGRESS_H

#include <stdbool.h>

typedef struct gb_progress_bar {
    double start_ms, drawn_ms;
    bool shown;
} gb_progress_bar;

/* Draws it unless it has just been drawn. */
void gb_progress_bar_draw(gb_progress_bar *bar, double share, const char *detail, double seconds_left);

/* A gb_progress whose listener is a gb_progress_bar. */
void gb_progress_bar_update(void *listener, double share);
void gb_progress_bar_clear(gb_progress_bar *bar);

#endif
