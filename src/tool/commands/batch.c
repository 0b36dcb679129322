/* -o DIR: many files, one to a thread. */
#include <math.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "os/clock.h"
#include "os/pool.h"
#include "os/thread.h"
#include "tool/cli/messages.h"
#include "tool/commands/actions.h"
#include "tool/commands/batch_progress.h"
#include "tool/commands/limits.h"
#include "tool/commands/regions.h"
#include "tool/commands/report.h"
#include "tool/commands/workers.h"
#include "tool/io/paths.h"
#include "tool/jobs/batch/gather.h"
#include "tool/jobs/batch/naming.h"

typedef struct batch {
    const gb_command *command;
    gb_file_job job; /* what all files' jobs have in common */
    gb_workload workload;
    gb_gathering inputs;
    gb_naming naming;
    gb_regions regions;
    gb_report report;
    atomic_bool has_done_any, has_hidden_any;
    gb_workers workers;
    gb_budget budget;
    gb_batch_progress progress;
} batch;

/* ---- Finding the inputs. These return the exit status. ---- */

static int gather_name(batch *b, const char *name) {
    gb_error error = {0};
    return gb_gather(&b->inputs, name, &error) ? GB_EXIT_OK : gb_report_failure(name, &error);
}

static int gather_from_list(batch *b, const char *path) {
    gb_error error = {0};
    gb_input list;
    int status = GB_EXIT_OK;
    if (gb_input_open(&list, path, &error))
        for (char name[GB_PATH_MAX];
             status == GB_EXIT_OK && gb_read_name(&list, b->command->batch.nul_separated, name);)
            status = gather_name(b, name);
    gb_input_close(&list);
    return error.status ? gb_report_failure(gb_input_name(path), &error) : status;
}

static int gather(batch *b) {
    const gb_batch_settings *settings = &b->command->batch;
    gb_error error = {0};
    if (b->job.is_dry_run)
        b->inputs.output_folder = gb_look_at(settings->folder).identity;
    else if (!gb_make_folder(settings->folder, &b->inputs.output_folder, &error))
        return gb_report_failure(settings->folder, &error);
    int status = settings->list_path ? gather_from_list(b, settings->list_path) : GB_EXIT_OK;
    for (int i = 0; status == GB_EXIT_OK && i < settings->name_count; i++)
        status = gather_name(b, settings->names[i]);
    if (status == GB_EXIT_OK && !gb_naming_prepare(&b->naming, &b->inputs.list, &error))
        return gb_report_failure(settings->folder, &error);
    return status == GB_EXIT_OK ? gb_regions_match(&b->regions, &b->inputs.list) : status;
}

/* ---- Running them ---- */

/* Every shard lists all inputs, so that each sees the collisions with the others' files too. */
static bool is_ours(const batch *b, const gb_entry *entry) {
    return gb_shard_of(entry, b->command->batch.shards) == b->command->batch.shard;
}

/* False if the file is to be passed over, or on failure. */
static bool is_due(const batch *b, int index, char path[GB_PATH_MAX], gb_error *error) {
    if (!gb_output_path(path, &b->naming, b->inputs.list.entries[index], error))
        return false;
    const gb_landing landing = gb_landing_of(&b->naming, &b->inputs.list, (size_t)index, path, error);
    if (landing == GB_LANDS_ON_ITSELF && b->command->job.keeps_existing)
        return gb_fail_file(
            error,
            "it is its own output, so --no-clobber cannot tell whether it is done; write to another folder");
    return landing != GB_LANDS_BADLY && landing != GB_LANDS_TWICE && !gb_is_skipped(b->command, path);
}

/* A file that is large beside what is left gets the cores that would be idle. A small one gains nothing. */
static int count_threads(const batch *b, const gb_entry *entry, double share_of_work) {
    enum {
        LEAST_KILOBYTES = 256
    };
    return entry->kilobytes < LEAST_KILOBYTES ? 1 : (int)ceil(fmin(share_of_work, 1) * b->job.threads);
}

static void run_image(batch *b, int index, int worker) {
    const gb_entry *entry = b->inputs.list.entries[index];
    const double start = gb_now_ms();
    char path[GB_PATH_MAX] = "";
    gb_file_job job = b->job;
    job.input_path = strcmp(entry->path, "-") == 0 ? "./-" : entry->path;
    job.output_path = path;
    job.makes_folders = strchr(gb_entry_relative_path(entry), '/');
    job.read.meter = b->progress.on_terminal ? &b->workload.loads[worker].meter : NULL;
    gb_file_result result = {0};
    const bool due = is_due(b, index, path, &result.error);
    /* A file that is passed over has its regions in the report too. */
    if (gb_regions_give(&b->regions, entry, &job, due ? &result.error : &(gb_error){0}) && due) {
        job.threads = count_threads(b, entry, gb_workload_begin(&b->workload, worker, entry));
        gb_workers_run(&b->workers, worker, job, &result);
        gb_workload_end(&b->workload, worker);
        b->has_done_any |= !result.error.status;
        b->has_hidden_any |= result.regions > 0;
    } else {
        gb_workload_drop(&b->workload, entry);
    }
    gb_report_add(&b->report, &job, &result, !due);
    gb_regions_take_back(&job);
    if (due || result.error.status)
        gb_batch_progress_report(&b->progress, &job, &result, gb_now_ms() - start);
    else
        gb_batch_progress_count(&b->progress, GB_KEPT);
}

static void run_entry(void *argument, int index, int worker) {
    batch *b = argument;
    const gb_entry *entry = b->inputs.list.entries[index];
    if (!is_ours(b, entry))
        return;
    /* One that has regions and is no image has to fail. */
    if (gb_entry_is_wanted(&b->naming, entry) || gb_regions_name(&b->regions, entry)) {
        run_image(b, index, worker);
        return;
    }
    gb_workload_drop(&b->workload, entry);
    gb_batch_progress_count(&b->progress, GB_NO_IMAGE);
    if (b->report.stream)
        gb_report_add(&b->report, &(gb_file_job){.input_path = entry->path},
                      &(gb_file_result){.warning = "it is not an image"}, true);
}

static void plan_work(batch *b, int workers) {
    const gb_list *list = &b->inputs.list;
    for (size_t i = 0; i < list->count; i++)
        if (is_ours(b, list->entries[i]))
            gb_workload_add(&b->workload, list->entries[i]);
    b->job.other_memory +=
        b->regions.memory + gb_list_bytes(list) + b->naming.identity_count * sizeof(gb_entry *);
    b->job.budget = &b->budget;
    gb_plan_budget(&b->budget, &b->job, workers);
}

static int run_all(batch *b) {
    const gb_list *list = &b->inputs.list;
    size_t ours = 0;
    for (size_t i = 0; i < list->count; i++)
        ours += is_ours(b, list->entries[i]);
    const int workers = gb_count_workers(b->command, ours);
    int status = gb_workers_open(&b->workers, b->command, workers);
    gb_pool *pool = gb_pool_create(workers, GB_DEFAULT_STACK);
    if (status == GB_EXIT_OK && !(pool && gb_workload_open(&b->workload, workers))) {
        gb_say("%s: out of memory", b->naming.folder);
        status = GB_EXIT_FAILED;
    }
    if (status == GB_EXIT_OK) {
        plan_work(b, workers);
        gb_batch_progress_begin(&b->progress, &b->workload, ours, b->inputs.special_files);
        gb_pool_run(pool, run_entry, b, (int)list->count);
        status = gb_batch_progress_end(&b->progress);
        if (b->has_done_any && !b->has_hidden_any)
            gb_regions_warn_of_none(&b->regions);
    }
    gb_pool_destroy(pool);
    gb_workers_close(&b->workers);
    return status;
}

int gb_filter_batch(const gb_command *command) {
    batch b = {.command = command,
               .naming = {command->batch.folder, command->job.format, command->batch.extension,
                          .takes_bare_frames = command->job.raw.width > 0},
               .inputs.keeps_parents = command->batch.keeps_parents,
               .job = command->job};
    gb_guard_against_signals();
    gb_batch_progress_open(&b.progress, command);
    int status = gb_report_open(&b.report, command->report_path);
    if (status == GB_EXIT_OK)
        status = gb_regions_load(&b.regions, command);
    if (status == GB_EXIT_OK)
        status = gather(&b);
    if (status == GB_EXIT_OK)
        status = run_all(&b);
    gb_progress_stop(&b.progress.bar);
    gb_workload_close(&b.workload);
    gb_regions_free(&b.regions);
    gb_naming_free(&b.naming);
    gb_list_free(&b.inputs.list);
    return gb_report_close(&b.report, status);
}
