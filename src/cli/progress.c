#include "cli/progress.h"

#include <stdio.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/thread.h"

enum {
    DELAY_MS = 1000,
    REDRAW_MS = 100,
    WIDTH = 24
};

#define CLEAR_REST_OF_LINE "\x1b[K"

static pthread_mutex_t screen = PTHREAD_MUTEX_INITIALIZER;
static bool is_shown;

void gb_begin_line(void) {
    pthread_mutex_lock(&screen);
    if (is_shown)
        fputs("\r" CLEAR_REST_OF_LINE, stderr);
    is_shown = false;
}

void gb_end_line(void) {
    fflush(stderr);
    pthread_mutex_unlock(&screen);
}

static void print_bar(double share) {
    fputc('[', stderr);
    for (int i = 0; i < WIDTH; i++)
        fputc(i + 1 <= share * WIDTH ? '#' : '.', stderr);
    fputs("] ", stderr);
}

static void draw(const gb_progress_bar *bar) {
    const double seconds = (gb_now_ms() - bar->start_ms) / 1000;
    const gb_standing now = bar->source(bar->argument);
    pthread_mutex_lock(&screen);
    fputc('\r', stderr);
    if (now.share >= 0)
        print_bar(now.share);
    fputs(now.detail, stderr);
    if (now.share > 0) {
        const double left = seconds * (1 - now.share) / now.share;
        fprintf(stderr, ", %.0f %s left", left > 120 ? left / 60 : left, left > 120 ? "min" : "s");
    }
    fputs(CLEAR_REST_OF_LINE, stderr);
    is_shown = true;
    gb_end_line();
}

static void *tick(void *argument) {
    gb_progress_bar *bar = argument;
    pthread_mutex_lock(&bar->lock);
    while (bar->running) {
        struct timespec until;
        timespec_get(&until, TIME_UTC);
        until.tv_nsec += REDRAW_MS * 1000000L;
        until = (struct timespec){until.tv_sec + until.tv_nsec / 1000000000, until.tv_nsec % 1000000000};
        if (pthread_cond_timedwait(&bar->stopped, &bar->lock, &until) != 0 &&
            gb_now_ms() - bar->start_ms >= DELAY_MS)
            draw(bar);
    }
    pthread_mutex_unlock(&bar->lock);
    return NULL;
}

bool gb_progress_start(gb_progress_bar *bar, bool quiet, gb_standing_source *source, void *argument) {
    const bool on_terminal = !quiet && isatty(STDERR_FILENO);
    *bar = (gb_progress_bar){source,
                             argument,
                             gb_now_ms(),
                             .lock = PTHREAD_MUTEX_INITIALIZER,
                             .stopped = PTHREAD_COND_INITIALIZER,
                             .running = on_terminal};
    if (on_terminal && !gb_thread_start(&bar->thread, tick, bar, GB_SMALL_STACK))
        bar->running = false;
    return on_terminal;
}

void gb_progress_stop(gb_progress_bar *bar) {
    if (!bar->running)
        return;
    pthread_mutex_lock(&bar->lock);
    bar->running = false;
    pthread_cond_signal(&bar->stopped);
    pthread_mutex_unlock(&bar->lock);
    pthread_join(bar->thread, NULL);
    gb_begin_line();
    gb_end_line();
}
