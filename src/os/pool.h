/* A parallel loop over numbered tasks. */
#ifndef GB_OS_POOL_H
#define GB_OS_POOL_H

#include <stddef.h>

typedef struct gb_pool gb_pool;

/* `worker` is below the pool's thread count, and no two tasks have the same one at the same time. */
typedef void gb_task(void *job, int task, int worker);

/* `threads` includes the caller's. The others start when a loop first has work for them; if they
 * cannot start, those that exist do the work. NULL when out of memory. */
gb_pool *gb_pool_create(int threads, size_t stack_bytes);
void gb_pool_destroy(gb_pool *pool);

/* For a forked child, which has none of the pool's threads, and may have its lock as one of them left it. */
void gb_pool_restart(gb_pool *pool);

/* Runs tasks 0 to count - 1, started in that order, and returns when all are done. */
void gb_pool_run(gb_pool *pool, gb_task *run, void *job, int count);

#endif
