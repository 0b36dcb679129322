#include "tool/formats/jxl/library.h"

#include "os/thread.h"

struct gb_jxl_calls gb_libjxl;

bool gb_libjxl_open(gb_error *error) {
    static const char *const names[] = {GB_JXL_CALLS(GB_NAME_OF) NULL};
    static gb_optional_library library = {"libjxl", GB_JXL_FILE, "JPEG XL", names, .calls = &gb_libjxl};
    return gb_optional_open(&library, error);
}

bool gb_jxl_start_threads(gb_jxl_threads *threads, int count, gb_error *error) {
    *threads = (gb_jxl_threads){gb_pool_create(count, GB_DEFAULT_STACK), count};
    return threads->pool || gb_fail_memory(error);
}

void gb_jxl_stop_threads(gb_jxl_threads *threads) {
    if (threads->pool)
        gb_pool_destroy(threads->pool);
}

typedef struct loop {
    void *job;
    JxlParallelRunFunction run;
    uint32_t first;
} loop;

static void run_task(void *job, int task, int worker) {
    const loop *l = job;
    l->run(l->job, l->first + (uint32_t)task, (size_t)worker);
}

JxlParallelRetCode gb_jxl_run(void *threads, void *job, JxlParallelRunInit begin, JxlParallelRunFunction run,
                              uint32_t first, uint32_t end) {
    const gb_jxl_threads *own = threads;
    const JxlParallelRetCode failure = begin(job, (size_t)own->count);
    if (!failure)
        gb_pool_run(own->pool, run_task, &(loop){job, run, first}, (int)(end - first));
    return failure;
}
