#include "lib/api/starter.h"

#include "base/text.h"

gb_open_backend gb_open_gpu(const gpublur_options *options, gb_error *error) {
    gb_error failures = {0};
    for (const gb_backend *const *backend = gb_backends; *backend; backend++) {
        if (!(*backend)->is_gpu ||
            (gb_backend_of(options->backend) && options->backend != (int)(*backend)->id))
            continue;
        gb_error failure = {0};
        gb_instance *instance = (*backend)->open(options, &failure);
        if (instance)
            return (gb_open_backend){*backend, instance};
        failures.status = failures.status ? failures.status : failure.status;
        gb_add_to_list(failures.text, sizeof failures.text, "; and ", failure.text);
    }
    gb_error_set(error, failures.status, "%s", failures.text);
    return (gb_open_backend){0};
}

void gb_close_backend(gb_open_backend *open) {
    if (open->instance)
        open->backend->close(open->instance);
    *open = (gb_open_backend){0};
}

static void *start(void *argument) {
    gb_starter *starter = argument;
    gb_open_backend *gpu = &starter->gpu;
    *gpu = gb_open_gpu(&starter->options, &starter->error);
    if (gpu->instance && !gpu->backend->warm_up(gpu->instance, starter->plan, &starter->error))
        gb_close_backend(gpu);
    atomic_store(&starter->finished, true);
    return NULL;
}

bool gb_starter_begin(gb_starter *starter, const gpublur_options *options, gb_plan *plan) {
    *starter = (gb_starter){.options = *options, .plan = gb_plan_retain(plan)};
    starter->running = gb_thread_start(&starter->thread, start, starter, GB_DEFAULT_STACK);
    if (!starter->running)
        gb_plan_release(plan);
    return starter->running;
}

gb_open_backend gb_starter_collect(gb_starter *starter, gb_error *error) {
    gb_thread_join(starter->thread);
    starter->running = false;
    gb_plan_release(starter->plan);
    if (!starter->gpu.instance)
        gb_error_set(error, starter->error.status, "%s", starter->error.text);
    return starter->gpu;
}
