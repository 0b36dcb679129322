#include "cli/progress.h"

#include <stdio.h>

#include "base/clock.h"

enum {
    DELAY_MS = 1000,
    REDRAW_MS = 100,
    WIDTH = 24
};

#define CLEAR_REST_OF_LINE "\x1b[K"

void gb_progress_bar_draw(gb_progress_bar *bar, double share, const char *detail, double seconds_left) {
    const double now = gb_now_ms(), elapsed = now - bar->start_ms;
    if (elapsed < DELAY_MS || now - bar->drawn_ms < REDRAW_MS)
        return;
    fputs("\r[", stderr);
    for (int i = 0; i < WIDTH; i++)
        fputc(i + 1 <= share * WIDTH ? '#' : '.', stderr);
    const bool in_minutes = seconds_left > 120;
    fprintf(stderr, "] %s, %.0f %s left" CLEAR_REST_OF_LINE, detail,
            in_minutes ? seconds_left / 60 : seconds_left, in_minutes ? "min" : "s");
    fflush(stderr);
    bar->drawn_ms = now;
    bar->shown = true;
}

void gb_progress_bar_update(void *listener, double share) {
    gb_progress_bar *bar = listener;
    char detail[16];
    snprintf(detail, sizeof detail, "%3d%%", (int)(100 * share));
    gb_progress_bar_draw(bar, share, detail, (gb_now_ms() - bar->start_ms) * (1 - share) / share / 1000);
}

void gb_progress_bar_clear(gb_progress_bar *bar) {
    if (bar->shown) {
        fputs("\r" CLEAR_REST_OF_LINE, stderr);
        fflush(stderr);
    }
    bar->shown = false;
}
