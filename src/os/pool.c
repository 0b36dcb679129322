#include "os/pool.h"

#include <stdlib.h>

#include "base/numbers.h"
#include "os/thread.h"

typedef struct helper {
    gb_pool *pool;
    gb_thread thread;
} helper;

/* Waiting threads sleep and never spin: in the command they share few cores with the codecs. */
struct gb_pool {
    gb_mutex lock;
    gb_condition work_posted, work_done;
    gb_task *run;
    void *job;
    int next, count, unfinished;
    bool stopping;
    int helpers_allowed, helpers_started;
    size_t stack_bytes;
    helper helpers[];
};

/* Called, and returns, with the lock held. */
static void take_tasks(gb_pool *pool, int worker) {
    while (pool->next < pool->count) {
        const int task = pool->next++;
        gb_unlock(&pool->lock);
        pool->run(pool->job, task, worker);
        gb_lock(&pool->lock);
        if (--pool->unfinished == 0)
            gb_wake_one(&pool->work_done);
    }
}

static void *serve(void *argument) {
    helper *self = argument;
    gb_pool *pool = self->pool;
    gb_lock(&pool->lock);
    for (;;) {
        take_tasks(pool, (int)(self - pool->helpers) + 1);
        if (pool->stopping)
            break;
        gb_wait(&pool->work_posted, &pool->lock);
    }
    gb_unlock(&pool->lock);
    return NULL;
}

static void start_helpers(gb_pool *pool, int wanted) {
    while (pool->helpers_started < gb_min(wanted, pool->helpers_allowed)) {
        helper *next = &pool->helpers[pool->helpers_started];
        next->pool = pool;
        if (gb_thread_start(&next->thread, serve, next, pool->stack_bytes))
            pool->helpers_started++;
        else
            pool->helpers_allowed = pool->helpers_started;
    }
}

void gb_pool_restart(gb_pool *pool) {
    pool->helpers_started = 0;
    pool->lock = (gb_mutex)GB_MUTEX_INIT;
    pool->work_posted = (gb_condition)GB_CONDITION_INIT;
    pool->work_done = (gb_condition)GB_CONDITION_INIT;
}

gb_pool *gb_pool_create(int threads, size_t stack_bytes) {
    gb_pool *pool = calloc(1, sizeof *pool + (size_t)(threads - 1) * sizeof(helper));
    if (!pool)
        return NULL;
    pool->helpers_allowed = threads - 1;
    pool->stack_bytes = stack_bytes;
    gb_pool_restart(pool);
    return pool;
}

void gb_pool_destroy(gb_pool *pool) {
    if (!pool)
        return;
    gb_lock(&pool->lock);
    pool->stopping = true;
    gb_unlock(&pool->lock);
    gb_wake_all(&pool->work_posted);
    for (int i = 0; i < pool->helpers_started; i++)
        gb_thread_join(pool->helpers[i].thread);
    free(pool);
}

void gb_pool_run(gb_pool *pool, gb_task *run, void *job, int count) {
    start_helpers(pool, count - 1);
    gb_lock(&pool->lock);
    pool->run = run;
    pool->job = job;
    pool->next = 0;
    pool->count = pool->unfinished = count;
    if (count > 1)
        gb_wake_all(&pool->work_posted);
    take_tasks(pool, 0);
    while (pool->unfinished > 0)
        gb_wait(&pool->work_done, &pool->lock);
    gb_unlock(&pool->lock);
}
