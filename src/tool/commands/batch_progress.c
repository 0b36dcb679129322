#include "tool/commands/batch_progress.h"

#include "base/text.h"
#include "os/clock.h"
#include "tool/cli/messages.h"

static double seconds_so_far(const gb_batch_progress *progress) {
    return (gb_now_ms() - progress->start_ms) / 1000;
}

static gb_standing find_standing(void *argument) {
    gb_batch_progress *progress = argument;
    gb_standing now = {-1, "looking for files"};
    gb_lock(&progress->lock);
    if (progress->workload) {
        const size_t *counts = progress->counts, worked = counts[GB_WRITTEN] + counts[GB_FAILED];
        now.share = gb_workload_share_done(progress->workload);
        snprintf(now.detail, sizeof now.detail, "%zu/%zu, %.1f images/s",
                 worked + counts[GB_KEPT] + counts[GB_NO_IMAGE], progress->total,
                 (double)worked / seconds_so_far(progress));
    }
    gb_unlock(&progress->lock);
    return now;
}

void gb_batch_progress_open(gb_batch_progress *progress, const gb_command *command) {
    *progress = (gb_batch_progress){.command = command, .lock = GB_MUTEX_INIT};
    progress->on_terminal = gb_progress_start(&progress->bar, command->quiet, find_standing, progress);
}

void gb_batch_progress_begin(gb_batch_progress *progress, gb_workload *workload, size_t total,
                             size_t passed_over) {
    gb_lock(&progress->lock);
    progress->workload = workload;
    progress->start_ms = gb_now_ms();
    progress->total = total + passed_over;
    progress->counts[GB_NO_IMAGE] = passed_over;
    gb_unlock(&progress->lock);
}

void gb_batch_progress_count(gb_batch_progress *progress, gb_fate fate) {
    gb_lock(&progress->lock);
    progress->counts[fate]++;
    gb_unlock(&progress->lock);
}

/* True once at most: when most files so far were plain JPEGs, and the batch has long to go. */
static bool would_gain_by_gpu_codec(gb_batch_progress *progress, const gb_file_result *result) {
    enum {
        SECONDS_TO_JUDGE = 2
    };
    gb_lock(&progress->lock);
    progress->suited_to_gpu_codec += result->suits_gpu_codec;
    const bool gains = !progress->has_weighed_gpu_codec && seconds_so_far(progress) >= SECONDS_TO_JUDGE &&
                       2 * progress->suited_to_gpu_codec > progress->counts[GB_WRITTEN] &&
                       gb_workload_share_done(progress->workload) < 0.5;
    progress->has_weighed_gpu_codec |= gains;
    gb_unlock(&progress->lock);
    return gains;
}

static void suggest_gpu_codec(gb_batch_progress *progress, const gb_file_result *result) {
    const gb_command *command = progress->command;
    if (progress->on_terminal && !command->gpu_codec && command->options.backend != GPUBLUR_BACKEND_CPU &&
        would_gain_by_gpu_codec(progress, result) && gb_gpu_codec_is_available(command->options.device))
        gb_say("hint: --codec gpu would do these JPEG files on the GPU: faster, and with the same bytes");
}

void gb_batch_progress_report(gb_batch_progress *progress, const gb_file_job *job,
                              const gb_file_result *result, double total_ms) {
    const bool succeeded = gb_report_outcome(progress->command, job, result, total_ms) == GB_EXIT_OK;
    gb_batch_progress_count(progress, !succeeded ? GB_FAILED : result->was_dropped ? GB_KEPT : GB_WRITTEN);
    suggest_gpu_codec(progress, result);
}

static void add_count(char *summary, size_t size, size_t number, const char *what) {
    char part[96];
    snprintf(part, sizeof part, "%zu %s", number, what);
    gb_add_to_list(summary, size, ", ", number > 0 ? part : NULL);
}

/* Off a terminal a plain success prints nothing, but files that were left out are always counted. */
int gb_batch_progress_end(gb_batch_progress *progress) {
    const size_t *counts = progress->counts;
    const double seconds = seconds_so_far(progress);
    char summary[320] = "";
    gb_progress_stop(&progress->bar);
    if (progress->on_terminal || (progress->command->verbose && !progress->command->quiet)) {
        snprintf(summary, sizeof summary, "%zu %s in %.1f s (%.1f images/s)", counts[GB_WRITTEN],
                 progress->command->job.is_dry_run ? "checked" : "written", seconds,
                 (double)counts[GB_WRITTEN] / seconds);
        add_count(summary, sizeof summary, counts[GB_FAILED], "failed");
        add_count(summary, sizeof summary, counts[GB_KEPT], "already there");
    }
    if (!progress->command->quiet)
        add_count(summary, sizeof summary, counts[GB_NO_IMAGE],
                  counts[GB_NO_IMAGE] == 1 ? "file skipped: not an image" : "files skipped: not images");
    if (!summary[0] && progress->total == 0 && !progress->command->quiet &&
        !progress->command->batch.has_shard)
        gb_say("warning: there were no files to filter");
    if (summary[0])
        gb_say("%s", summary);
    return counts[GB_FAILED] > 0 ? GB_EXIT_FAILED : GB_EXIT_OK;
}
