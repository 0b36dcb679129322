#include "cli/scoreboard.h"

#include "base/clock.h"
#include "base/text.h"
#include "cli/messages.h"

static double seconds_so_far(const gb_scoreboard *board) {
    return (gb_now_ms() - board->start_ms) / 1000;
}

static gb_standing find_standing(void *argument) {
    gb_scoreboard *board = argument;
    gb_standing now = {-1, "looking for files"};
    pthread_mutex_lock(&board->lock);
    if (board->workload) {
        const size_t *counts = board->counts, worked = counts[GB_WRITTEN] + counts[GB_FAILED];
        now.share = gb_workload_share_done(board->workload);
        snprintf(now.detail, sizeof now.detail, "%zu/%zu, %.1f images/s",
                 worked + counts[GB_KEPT] + counts[GB_NO_IMAGE], board->total,
                 (double)worked / seconds_so_far(board));
    }
    pthread_mutex_unlock(&board->lock);
    return now;
}

void gb_scoreboard_open(gb_scoreboard *board, const gb_command *command) {
    *board = (gb_scoreboard){.command = command, .lock = PTHREAD_MUTEX_INITIALIZER};
    board->on_terminal = gb_progress_start(&board->bar, command->quiet, find_standing, board);
}

void gb_scoreboard_begin(gb_scoreboard *board, gb_workload *workload, size_t total, size_t passed_over) {
    pthread_mutex_lock(&board->lock);
    board->workload = workload;
    board->start_ms = gb_now_ms();
    board->total = total + passed_over;
    board->counts[GB_NO_IMAGE] = passed_over;
    pthread_mutex_unlock(&board->lock);
}

void gb_scoreboard_count(gb_scoreboard *board, gb_fate fate) {
    pthread_mutex_lock(&board->lock);
    board->counts[fate]++;
    pthread_mutex_unlock(&board->lock);
}

void gb_scoreboard_report(gb_scoreboard *board, const gb_file_job *job, const gb_file_result *result,
                          double total_ms) {
    const bool succeeded = gb_report_outcome(board->command, job, result, total_ms) == GB_EXIT_OK;
    gb_scoreboard_count(board, !succeeded ? GB_FAILED : result->was_dropped ? GB_KEPT : GB_WRITTEN);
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
    gb_progress_stop(&board->bar);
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
