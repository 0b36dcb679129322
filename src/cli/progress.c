#include "cli/progress.h"

#include <stdio.h>

#include "base/clock.h"

enum {
    DELAY_MS = 1000,
    REDRAW_MS = 100,
    WIDTH = 30
};

#define CLEAR_REST_OF_LINE "\x1b[K"

void gb_progress_bar_update(void *listener, double share) {
    gb_progress_bar *bar = listener;
    const double now = gb_now_ms(), elapsed = now - bar->start_ms;
    if (elapsed < DELAY_MS || now - bar->drawn_ms < REDRAW_MS)
        return;
    fputs("\r[", stderr);
    for (int i = 0; i < WIDTH; i++)
        fputc(i + 1 <= share * WIDTH ? '#' : '.', stderr);
    fprintf(stderr, "] %3d%%, %.0f s left" CLEAR_REST_OF_LINE, (int)(100 * share),
            elapsed * (1 - share) / share / 1000);
    fflush(stderr);
    bar->drawn_ms = now;
    bar->shown = true;
}

void gb_progress_bar_clear(gb_progress_bar *bar) {
    if (bar->shown) {
        fputs("\r" CLEAR_REST_OF_LINE, stderr);
        fflush(stderr);
    }
    bar->shown = false;
}
