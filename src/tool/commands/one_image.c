/* The main job. */
#include <stdlib.h>

#include "os/clock.h"
#include "tool/cli/messages.h"
#include "tool/cli/progress.h"
#include "tool/commands/actions.h"
#include "tool/commands/boxes.h"
#include "tool/commands/limits.h"
#include "tool/commands/outcome.h"
#include "tool/commands/workers.h"
#include "tool/jobs/batch/gather.h"

/* The input is matched as a list of one. */
static int find_regions(gb_boxes *boxes, gb_file_job *job) {
    gb_gathering input = {0};
    gb_error error = {0};
    int status = GB_EXIT_OK;
    if (gb_gather_file(&input, job->input_path, &error) &&
        (status = gb_boxes_match(boxes, &input.list)) == GB_EXIT_OK)
        gb_boxes_give(boxes, input.list.entries[0], job, &error);
    gb_list_free(&input.list);
    return error.status ? gb_report_failure(gb_input_name(job->input_path), &error) : status;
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

static int run(const gb_command *command, gb_file_job job, double start_ms) {
    gb_budget budget;
    gb_plan_budget(&budget, &job, 1);
    gb_workers workers;
    int status = gb_workers_open(&workers, command, 1);
    if (status == GB_EXIT_OK) {
        gb_file_result result;
        gb_workers_run(&workers, 0, job, &result);
        status = gb_report_outcome(command, &job, &result, gb_now_ms() - start_ms);
    }
    gb_workers_close(&workers);
    return status;
}

int gb_filter_one_image(const gb_command *command) {
    const double start_ms = gb_now_ms();
    gb_file_job job = command->job;
    if (gb_is_skipped(command, job.output_path))
        return GB_EXIT_OK;
    gb_guard_against_signals();
    gb_meter meter = {0};
    gb_progress_bar bar;
    job.read.meter = gb_progress_start(&bar, command->quiet, find_standing, &meter) ? &meter : NULL;
    gb_boxes boxes;
    int status = gb_boxes_load(&boxes, command);
    job.other_memory += boxes.memory;
    if (status == GB_EXIT_OK && job.regions.active)
        status = find_regions(&boxes, &job);
    if (status == GB_EXIT_OK)
        status = run(command, job, start_ms);
    gb_progress_stop(&bar);
    free((void *)job.regions.regions);
    gb_boxes_free(&boxes);
    return status;
}
