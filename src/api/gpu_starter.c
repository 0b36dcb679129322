#include "api/gpu_starter.h"

static void *start(void *argument) {
    gb_gpu_starter *starter = argument;
    starter->gpu = gb_gpu_open(starter->options.device, starter->options.disable, &starter->error);
    if (starter->gpu && !gb_gpu_warm_up(starter->gpu, starter->plan, &starter->error)) {
        gb_gpu_close(starter->gpu);
        starter->gpu = NULL;
    }
    atomic_store(&starter->finished, true);
    return NULL;
}

bool gb_gpu_starter_begin(gb_gpu_starter *starter, const gpublur_options *options, gb_plan *plan) {
    *starter = (gb_gpu_starter){.options = *options, .plan = gb_plan_retain(plan)};
    starter->running = gb_thread_start(&starter->thread, start, starter, GB_DEFAULT_STACK);
    if (!starter->running)
        gb_plan_release(plan);
    return starter->running;
}

gb_gpu *gb_gpu_starter_collect(gb_gpu_starter *starter, gb_error *error) {
    pthread_join(starter->thread, NULL);
    starter->running = false;
    gb_plan_release(starter->plan);
    if (!starter->gpu)
        gb_error_set(error, starter->error.status, "%s", starter->error.text);
    return starter->gpu;
}
