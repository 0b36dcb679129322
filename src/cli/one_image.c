/* The main job. */
#include <unistd.h>

#include "base/clock.h"
#include "cli/actions.h"
#include "cli/crew.h"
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
    gb_crew crew;
    int status = gb_crew_open(&crew, command, 1);
    if (status == GB_EXIT_OK) {
        gb_file_result result;
        gb_crew_run(&crew, 0, job, &result);
        gb_progress_bar_clear(&bar);
        status = gb_report_outcome(command, &job, &result, gb_now_ms() - bar.start_ms);
    }
    gb_crew_close(&crew);
    return status;
}
