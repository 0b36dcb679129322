/* -o DIR: many files, one to a thread. */
#include <malloc.h>
#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "base/pool.h"
#include "base/thread.h"
#include "batch/gather.h"
#include "batch/naming.h"
#include "cli/actions.h"
#include "cli/boxes.h"
#include "cli/crew.h"
#include "cli/messages.h"
#include "cli/scoreboard.h"

typedef struct batch {
    const gb_command *command;
    gb_gathering inputs;
    gb_naming naming;
    gb_boxes boxes;
    gb_crew crew;
    gb_budget budget;
    gb_scoreboard scoreboard;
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
        for (char name[PATH_MAX];
             status == GB_EXIT_OK && gb_read_name(&list, b->command->batch.nul_separated, name);)
            status = gather_name(b, name);
    gb_input_close(&list);
    return error.status ? gb_report_failure(gb_input_name(path), &error) : status;
}

static int gather(batch *b) {
    const gb_batch_settings *settings = &b->command->batch;
    gb_error error = {0};
    struct stat folder;
    if (!gb_make_folder(settings->folder, &folder, &error))
        return gb_report_failure(settings->folder, &error);
    b->inputs.output_folder = gb_file_identity(&folder);
    int status = settings->list_path ? gather_from_list(b, settings->list_path) : GB_EXIT_OK;
    for (int i = 0; status == GB_EXIT_OK && i < settings->name_count; i++)
        status = gather_name(b, settings->names[i]);
    if (status == GB_EXIT_OK && !gb_naming_prepare(&b->naming, &b->inputs.list, &error))
        return gb_report_failure(settings->folder, &error);
    return status == GB_EXIT_OK ? gb_boxes_match(&b->boxes, &b->inputs.list) : status;
}

/* ---- Running them ---- */

/* Every shard lists all inputs, so that each sees the collisions with the others' files too. */
static bool is_ours(const batch *b, const gb_entry *entry) {
    return gb_shard_of(entry, b->command->batch.shards) == b->command->batch.shard;
}

/* False if the file is to be passed over, or on failure. */
static bool is_due(const batch *b, int index, char path[PATH_MAX], gb_error *error) {
    if (!gb_output_path(path, &b->naming, b->inputs.list.entries[index], error))
        return false;
    const gb_landing landing = gb_landing_of(&b->naming, &b->inputs.list, (size_t)index, path, error);
    if (landing == GB_LANDS_ON_ITSELF && b->command->no_clobber)
        return gb_fail_file(
            error,
            "it is its own output, so --no-clobber cannot tell whether it is done; write to another folder");
    return landing != GB_LANDS_BADLY && landing != GB_LANDS_TWICE && !gb_is_skipped(b->command, path);
}

static void run_image(batch *b, int index, int worker) {
    const gb_entry *entry = b->inputs.list.entries[index];
    const double start = gb_now_ms();
    char path[PATH_MAX];
    gb_file_job job = b->command->job;
    job.input_path = strcmp(entry->path, "-") == 0 ? "./-" : entry->path;
    job.output_path = path;
    job.makes_folders = strchr(gb_entry_relative_path(entry), '/');
    job.budget = &b->budget;
    gb_file_result result = {0};
    const bool due = is_due(b, index, path, &result.error);
    if (due && gb_boxes_give(&b->boxes, entry, &job, &result.error))
        gb_crew_run(&b->crew, worker, job, &result);
    free((void *)job.regions.regions);
    if (due || result.error.status)
        gb_scoreboard_report(&b->scoreboard, &job, &result, gb_now_ms() - start);
    else
        gb_scoreboard_count(&b->scoreboard, GB_KEPT);
}

static void run_entry(void *argument, int index, int worker) {
    batch *b = argument;
    const gb_entry *entry = b->inputs.list.entries[index];
    if (!is_ours(b, entry))
        return;
    if (gb_entry_is_wanted(&b->naming, entry))
        run_image(b, index, worker);
    else
        gb_scoreboard_count(&b->scoreboard, GB_NO_IMAGE);
}

/* Each file allocates much the same as the one before, and faulting in fresh pages costs more than the
 * filter. But what a thread keeps is outside the budget, so under a tight one it keeps little. */
static void choose_memory_to_keep(uint64_t budget, int workers) {
    const int kept = (int)gb_min_size(32 << 20, budget / 8 / (uint64_t)workers);
    mallopt(M_MMAP_THRESHOLD, kept / 4);
    mallopt(M_TRIM_THRESHOLD, kept);
}

static int run_all(batch *b) {
    const gb_list *list = &b->inputs.list;
    size_t ours = 0;
    for (size_t i = 0; i < list->count; i++)
        ours += is_ours(b, list->entries[i]);
    const int workers = gb_max((int)gb_min_size(ours, (size_t)b->command->job.threads), 1);
    int status = gb_crew_open(&b->crew, b->command, workers);
    gb_pool *pool = gb_pool_create(workers, GB_DEFAULT_STACK);
    if (status == GB_EXIT_OK && !pool) {
        gb_say("%s: out of memory", b->naming.folder);
        status = GB_EXIT_FAILED;
    }
    if (status == GB_EXIT_OK) {
        choose_memory_to_keep(b->command->job.read.max_memory, workers);
        gb_scoreboard_begin(&b->scoreboard, b->command, ours, b->inputs.special_files);
        gb_pool_run(pool, run_entry, b, (int)list->count);
        status = gb_scoreboard_end(&b->scoreboard);
    }
    gb_pool_destroy(pool);
    gb_crew_close(&b->crew);
    return status;
}

int gb_filter_batch(const gb_command *command) {
    batch b = {.command = command,
               .naming = {command->batch.folder, command->job.format, command->batch.extension,
                          .takes_bare_frames = command->job.raw.width > 0},
               .inputs.keeps_parents = command->batch.keeps_parents,
               .budget = GB_BUDGET_INIT(command->job.read.max_memory)};
    gb_guard_against_signals(gb_out_of_memory_line(command->batch.folder));
    int status = gb_boxes_load(&b.boxes, command);
    if (status == GB_EXIT_OK)
        status = gather(&b);
    if (status == GB_EXIT_OK)
        status = run_all(&b);
    gb_boxes_free(&b.boxes);
    gb_naming_free(&b.naming);
    gb_list_free(&b.inputs.list);
    return status;
}
