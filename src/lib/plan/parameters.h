/* What a stage of GB_METHOD_OPERATION is given. Shared with the kernels, so free of system headers. */
#ifndef GB_LIB_PLAN_PARAMETERS_H
#define GB_LIB_PLAN_PARAMETERS_H

#include "base/numbers.h"

/* For loops in arithmetic that both backends compile. */
#ifdef UNROLL
#define GB_UNROLL UNROLL
#elif defined(__clang__) /* given a count, it unrolls too late to vectorise the loop around */
#define GB_UNROLL _Pragma("clang loop unroll(full)")
#else
#define GB_UNROLL _Pragma("GCC unroll 32")
#endif

/* Each operation's header says what the table and the values mean to it. */
typedef struct gb_parameters {
    int reach_x, reach_y;
    int options[3];
    int table_size;
    GB_GLOBAL float *table;
    float values[8];
} gb_parameters;

/* A mean of many floats that is within this share of its middle pixel becomes that pixel, so that flat stays
 * exactly flat. It is a quarter of what 16-bit samples may be off by. */
#define GB_MEAN_SNAP (1.0f / 32768)

#endif
