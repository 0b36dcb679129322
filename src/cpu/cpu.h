/* The CPU backend. */
#ifndef GB_CPU_CPU_H
#define GB_CPU_CPU_H

#include "base/pool.h"
#include "cpu/ops.h"
#include "plan/work.h"

typedef struct gb_cpu gb_cpu;

/* NULL when out of memory. `disable` holds GPUBLUR_DISABLE_* bits. */
gb_cpu *gb_cpu_create(int threads, uint64_t disable);
void gb_cpu_destroy(gb_cpu *cpu);

/* Frees what it keeps between runs, which is the most that gb_cpu_scratch_bytes gave for any of them. */
void gb_cpu_trim(gb_cpu *cpu);

const char *gb_cpu_name(const gb_cpu *cpu);

/* For work on the host that is no stage. */
const gb_cpu_ops *gb_cpu_inner_loops(const gb_cpu *cpu);
gb_pool *gb_cpu_pool(const gb_cpu *cpu);

/* How many rows of a stage's output cost as much as starting on a new band does. */
int gb_cpu_start_rows(const gb_stage *stage);

/* The memory that gb_cpu_run would need. Only the rows of the work's target are looked at. */
size_t gb_cpu_scratch_bytes(const gb_cpu *cpu, const gb_work *work);

bool gb_cpu_run(gb_cpu *cpu, const gb_work *work, gb_timing *timing, gb_error *error);

/* Copies `rows`, which both windows hold, between memory that does not overlap. */
void gb_cpu_copy_rows(gb_cpu *cpu, const gb_window *to, const gb_window *from, gb_span rows,
                      size_t row_bytes);

#endif
