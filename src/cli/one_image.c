/* The main job. */
#include <unistd.h>

#include "base/clock.h"
#include "cli/actions.h"
#include "cli/messages.h"
#include "cli/outcome.h"
#include "cli/progress.h"

int gb_filter_one_image(const gb_command *command) {
    gb_progress_bar bar = {.start_ms = gb_now_ms()};
    gb_file_job job = command->job;
    if (gb_is_skipped(command, job.output_path))
        return GB_EXIT_OK;
    if (!command->quiet && isatty(STDERR_FILENO)) {
        job.progress = gb_progress_bar_update;
        job.listener = &bar;
    }
    gb_guard_against_signals(gb_out_of_memory_line(gb_input_name(job.input_path)));
    gb_file_result result = {0};
    gpublur_context *context = gb_create_context(command, job.threads, &result.error);
    if (context)
        gb_run_file_job(&job, context, &result);
    gpublur_destroy(context);
    gb_progress_bar_clear(&bar);
    return gb_report_outcome(command, &job, &result, gb_now_ms() - bar.start_ms);
}
