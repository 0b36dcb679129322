#include "tool/cli/progress.h"

#include <stdio.h>

#include "os/clock.h"
#include "os/terminal.h"

enum {
    DELAY_MS = 1000,
    REDRAW_MS = 100,
    WIDTH = 24
};

static gb_mutex screen = GB_MUTEX_INIT;
/* How many columns the bar covers. Blanks erase it, since not every console knows the escape code. */
static int shown;

void gb_begin_line(void) {
    gb_lock(&screen);
    if (shown > 0)
        fprintf(stderr, "\r%*s\r", shown, "");
    shown = 0;
}

void gb_end_line(void) {
    fflush(stderr);
    gb_unlock(&screen);
}

static int print_bar(double share) {
    char cells[WIDTH + 1] = "";
    for (int i = 0; i < WIDTH; i++)
        cells[i] = i + 1 <= share * WIDTH ? '#' : '.';
    return fprintf(stderr, "[%s] ", cells);
}

static void draw(const gb_progress_bar *bar) {
    const double seconds = (gb_now_ms() - bar->start_ms) / 1000;
    const gb_standing now = bar->source(bar->argument);
    gb_lock(&screen);
    fputc('\r', stderr);
    int columns = now.share >= 0 ? print_bar(now.share) : 0;
    columns += fprintf(stderr, "%s", now.detail);
    if (now.share > 0) {
        const double left = seconds * (1 - now.share) / now.share;
        columns += fprintf(stderr, ", %.0f %s left", left > 120 ? left / 60 : left, left > 120 ? "min" : "s");
    }
    if (columns < shown)
        fprintf(stderr, "%*s", shown - columns, "");
    shown = columns;
    gb_end_line();
}

static void *tick(void *argument) {
    gb_progress_bar *bar = argument;
    gb_lock(&bar->lock);
    while (bar->running)
        if (!gb_wait_at_most(&bar->stopped, &bar->lock, REDRAW_MS) && gb_now_ms() - bar->start_ms >= DELAY_MS)
            draw(bar);
    gb_unlock(&bar->lock);
    return NULL;
}

bool gb_progress_start(gb_progress_bar *bar, bool quiet, gb_standing_source *source, void *argument) {
    const bool on_terminal = !quiet && gb_is_terminal(GB_STANDARD_ERROR);
    *bar = (gb_progress_bar){source,
                             argument,
                             gb_now_ms(),
                             .lock = GB_MUTEX_INIT,
                             .stopped = GB_CONDITION_INIT,
                             .running = on_terminal};
    if (on_terminal && !gb_thread_start(&bar->thread, tick, bar, GB_SMALL_STACK))
        bar->running = false;
    return on_terminal;
}

void gb_progress_stop(gb_progress_bar *bar) {
    if (!bar->running)
        return;
    gb_lock(&bar->lock);
    bar->running = false;
    gb_wake_one(&bar->stopped);
    gb_unlock(&bar->lock);
    gb_thread_join(bar->thread);
    gb_begin_line();
    gb_end_line();
}
