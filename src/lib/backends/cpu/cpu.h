/* The CPU backend. */
#ifndef GB_LIB_BACKENDS_CPU_CPU_H
#define GB_LIB_BACKENDS_CPU_CPU_H

#include "lib/backends/backend.h"
#include "lib/backends/cpu/ops.h"
#include "os/pool.h"

typedef struct gb_cpu gb_cpu;

/* Its instances are gb_cpu. */
extern const gb_backend gb_cpu_backend;

/* Frees what it keeps between runs, which is the most that gb_cpu_scratch_bytes gave for any of them. */
void gb_cpu_trim(gb_cpu *cpu);

/* For work on the host that is no stage. */
const gb_cpu_ops *gb_cpu_inner_loops(const gb_cpu *cpu);
gb_pool *gb_cpu_pool(const gb_cpu *cpu);

/* How many rows of a stage's output cost as much as starting on a new band does. */
int gb_cpu_start_rows(const gb_stage *stage);

/* The memory that running the work would need. Only the rows of the work's target are looked at. */
size_t gb_cpu_scratch_bytes(const gb_cpu *cpu, const gb_work *work);

/* Copies `rows`, which both windows hold, between memory that does not overlap. */
void gb_cpu_copy_rows(gb_cpu *cpu, const gb_window *to, const gb_window *from, gb_span rows,
                      size_t row_bytes);

#endif
