#ifndef GB_LIB_BACKENDS_CPU_RELAYOUT_H
#define GB_LIB_BACKENDS_CPU_RELAYOUT_H

#include "lib/backends/cpu/cpu.h"
#include "lib/plan/view.h"

/* Copies the first image of a view into another layout, by gb_move_sample. */
void gb_cpu_relayout(gb_cpu *cpu, gb_view to, gb_view from);

#endif
