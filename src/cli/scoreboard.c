#include "cli/scoreboard.h"

#include <unistd.h>

#include "base/clock.h"
#include "base/text.h"
#include "cli/messages.h"

void gb_scoreboard_begin(gb_scoreboard *board, const gb_command *command, size_t total, size_t passed_over) {
    *board = (gb_scoreboard){.command = command,
                             .lock = PTHREAD_MUTEX_INITIALIZER,
                             .on_terminal = !command->quiet && isatty(STDERR_FILENO),
                             .bar.start_ms = gb_now_ms(),
                             .total = total + passed_over,
                             .counts[GB_NO_IMAGE] = passed_over};
}

static double seconds_so_far(const gb_scoreboard *board) {
    return (gb_now_ms() - board->bar.start_ms) / 1000;
}

/* Files that are passed over take no time, so the time left goes by the others alone. */
static void count(gb_scoreboard *board, gb_fate fate) {
    const size_t *counts = board->counts;
    board->counts[fate]++;
    const size_t worked = counts[GB_WRITTEN] + counts[GB_FAILED],
                 done = worked + counts[GB_KEPT] + counts[GB_NO_IMAGE];
    if (!board->on_terminal || worked == 0)
        return;
    const double rate = (double)worked / seconds_so_far(board);
    char detail[64];
    snprintf(detail, sizeof detail, "%zu/%zu, %.1f images/s", done, board->total, rate);
    gb_progress_bar_draw(&board->bar, (double)done / (double)board->total, detail,
                         (double)(board->total - done) / rate);
}

void gb_scoreboard_count(gb_scoreboard *board, gb_fate fate) {
    pthread_mutex_lock(&board->lock);
    count(board, fate);
    pthread_mutex_unlock(&board->lock);
}

void gb_scoreboard_report(gb_scoreboard *board, const gb_file_job *job, const gb_file_result *result,
                          double total_ms) {
    const gb_command *command = board->command;
    pthread_mutex_lock(&board->lock);
    if (result->error.status || result->warning[0] || command->verbose || command->stats)
        gb_progress_bar_clear(&board->bar);
    count(board, gb_report_outcome(command, job, result, total_ms) == GB_EXIT_OK ? GB_WRITTEN : GB_FAILED);
    pthread_mutex_unlock(&board->lock);
}

static void add_count(char *summary, size_t size, size_t number, const char *what) {
    char part[96];
    snprintf(part, sizeof part, "%zu %s", number, what);
    gb_add_to_list(summary, size, ", ", number > 0 ? part : NULL);
}

/* Off a terminal a plain success prints nothing, but files that were left out are always counted. */
int gb_scoreboard_end(gb_scoreboard *board) {
    const size_t *counts = board->counts;
    const double seconds = seconds_so_far(board);
    char summary[320] = "";
    gb_progress_bar_clear(&board->bar);
    if (board->on_terminal || (board->command->verbose && !board->command->quiet)) {
        snprintf(summary, sizeof summary, "%zu written in %.1f s (%.1f images/s)", counts[GB_WRITTEN],
                 seconds, (double)counts[GB_WRITTEN] / seconds);
        add_count(summary, sizeof summary, counts[GB_FAILED], "failed");
        add_count(summary, sizeof summary, counts[GB_KEPT], "already there");
    }
    if (!board->command->quiet)
        add_count(summary, sizeof summary, counts[GB_NO_IMAGE],
                  counts[GB_NO_IMAGE] == 1 ? "file skipped: not an image" : "files skipped: not images");
    if (!summary[0] && board->total == 0 && !board->command->quiet && !board->command->batch.has_shard)
        gb_say("warning: there were no files to filter");
    if (summary[0])
        gb_say("%s", summary);
    return counts[GB_FAILED] > 0 ? GB_EXIT_FAILED : GB_EXIT_OK;
}
