#include "tool/commands/limits.h"

#include "os/hints.h"
#include "os/process.h"

enum {
    MEGABYTE = 1 << 20,
    /* The host memory that NVIDIA's driver takes once it has started, whatever the job. */
    CUDA_BYTES = 320 * MEGABYTE,
    /* The address space of the program and its libraries. */
    PROGRAM_BYTES = 64 * MEGABYTE,
    MOST_KEPT = 32 * MEGABYTE,
    /* An input, an output, and one that is open for a moment; and those of the GPU's driver. */
    DESCRIPTORS_EACH = 3,
    CUDA_DESCRIPTORS = 64
};

static uint64_t spare_address_space(void) {
    const uint64_t limit = gb_address_space_limit();
    return limit - gb_min_size(limit / 2, PROGRAM_BYTES);
}

static bool needs_gpu(const gb_command *command) {
    return gb_names_a_gpu(command) || command->gpu_codec;
}

/* Stacks get a quarter of it.  */
static void fit_to_address_space(gb_command *command) {
    const uint64_t stack = gb_default_stack_bytes() + MEGABYTE;
    gb_allocator_save_address_space();
    command->job.threads =
        (int)gb_min_size((size_t)command->job.threads, spare_address_space() / 4 / stack + 1);
}

/* `auto` may start the GPU at any moment, so it does only where the driver is a small part of the limit. */
void gb_fit_to_limits(gb_command *command) {
    if (gb_address_space_limit() != UINT64_MAX)
        fit_to_address_space(command);
    if (needs_gpu(command)) {
        command->job.other_memory += CUDA_BYTES;
    } else if (command->options.backend == GPUBLUR_BACKEND_AUTO &&
               command->job.read.max_memory / 6 < CUDA_BYTES) {
        command->options.backend = GPUBLUR_BACKEND_CPU;
        command->has_no_room_for_gpu = true;
    }
}

int gb_count_workers(const gb_command *command, size_t files) {
    const int wanted = (int)gb_min_size(files, (size_t)command->job.threads),
              reserved = needs_gpu(command) ? CUDA_DESCRIPTORS : 0;
    return gb_max((gb_free_descriptors(wanted * DESCRIPTORS_EACH + reserved) - reserved) / DESCRIPTORS_EACH,
                  1);
}

/* Each file allocates much the same as the one before, and faulting in fresh pages costs more than the
 * filter. But what a thread keeps is outside the budget, so under a tight one it keeps little. */
void gb_plan_budget(gb_budget *budget, const gb_file_job *job, int workers) {
    const uint64_t limit = job->read.max_memory, kept = limit / 16 / (uint64_t)workers;
    const uint64_t total =
        gb_min_size(limit - gb_min_size(job->other_memory, limit - 1), spare_address_space() / 2);
    *budget = (gb_budget)GB_BUDGET_INIT(total, gb_min_size(kept, total / 16 / (uint64_t)workers));
    if (workers > 1 || kept < (uint64_t)4 * MOST_KEPT)
        gb_allocator_keep((int)gb_min_size(2 * budget->kept_by_each, MOST_KEPT));
}
