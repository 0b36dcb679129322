/* The main job. */
#include <stdlib.h>

#include "os/clock.h"
#include "tool/cli/messages.h"
#include "tool/cli/progress.h"
#include "tool/commands/actions.h"
#include "tool/commands/limits.h"
#include "tool/commands/outcome.h"
#include "tool/commands/regions.h"
#include "tool/commands/report.h"
#include "tool/commands/workers.h"
#include "tool/jobs/batch/gather.h"

/* The input is matched as a list of one. A failure of its own goes to the result. */
static int find_regions(gb_regions *regions, gb_file_job *job, gb_file_result *result) {
    if (!gb_steps_have_regions(&job->steps)) {
        gb_regions_give(regions, NULL, job, &result->error);
        return GB_EXIT_OK;
    }
    gb_gathering input = {0};
    int status = GB_EXIT_OK;
    if (gb_gather_file(&input, job->input_path, &result->error) &&
        (status = gb_regions_match(regions, &input.list)) == GB_EXIT_OK)
        gb_regions_give(regions, input.list.entries[0], job, &result->error);
    gb_list_free(&input.list);
    return status;
}

static gb_standing find_standing(void *argument) {
    const gb_meter *meter = argument;
    gb_standing now = {gb_meter_is_open_ended(meter) ? -1 : gb_meter_share(meter), ""};
    if (now.share < 0)
        snprintf(now.detail, sizeof now.detail, "frame %d", meter->frames_done + 1);
    else
        snprintf(now.detail, sizeof now.detail, "%3d%%", (int)(100 * now.share));
    return now;
}

/* Unless this fails, the result is still to be told. */
static int run(const gb_command *command, gb_file_job job, gb_file_result *result) {
    gb_budget budget;
    gb_plan_budget(&budget, &job, 1);
    gb_workers workers;
    const int status = gb_workers_open(&workers, command, 1);
    if (status == GB_EXIT_OK)
        gb_workers_run(&workers, 0, job, result);
    gb_workers_close(&workers);
    return status;
}

static int filter(const gb_command *command, gb_file_job job, bool is_skipped, gb_report *report,
                  double start_ms) {
    gb_file_result result = {0};
    gb_regions regions;
    int status = gb_regions_load(&regions, command);
    job.other_memory += regions.memory;
    if (status == GB_EXIT_OK)
        status = find_regions(&regions, &job, &result);
    if (status == GB_EXIT_OK && !result.error.status && !is_skipped)
        status = run(command, job, &result);
    if (status == GB_EXIT_OK) {
        gb_report_add(report, &job, &result, is_skipped);
        if (!is_skipped && !result.error.status && result.regions == 0 && !result.warning[0])
            gb_regions_warn_of_none(&regions);
        status = is_skipped && !result.error.status
                     ? GB_EXIT_OK
                     : gb_report_outcome(command, &job, &result, gb_now_ms() - start_ms);
    }
    gb_regions_take_back(&job);
    gb_regions_free(&regions);
    return status;
}

int gb_filter_one_image(const gb_command *command) {
    const double start_ms = gb_now_ms();
    gb_file_job job = command->job;
    const bool is_skipped = gb_is_skipped(command, job.output_path);
    if (is_skipped && !command->report_path)
        return GB_EXIT_OK;
    gb_guard_against_signals();
    gb_meter meter = {0};
    gb_progress_bar bar;
    job.read.meter = gb_progress_start(&bar, command->quiet, find_standing, &meter) ? &meter : NULL;
    gb_report report;
    int status = gb_report_open(&report, command->report_path);
    if (status == GB_EXIT_OK)
        status = filter(command, job, is_skipped, &report, start_ms);
    gb_progress_stop(&bar);
    return gb_report_close(&report, status);
}
