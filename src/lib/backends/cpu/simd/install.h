/* Instantiates every vector loop with the primitives that the including file has defined. */
#ifndef GB_LIB_BACKENDS_CPU_SIMD_INSTALL_H
#define GB_LIB_BACKENDS_CPU_SIMD_INSTALL_H

#include "lib/backends/cpu/ops_grids.h"
#include "lib/backends/cpu/simd/convert.h"
#include "lib/backends/cpu/simd/fixed.h"
#include "lib/backends/cpu/simd/integer_box.h"
#include "lib/backends/cpu/simd/sums.h"

static void install(gb_cpu_ops *ops, const char *name) {
    ops->name = name;
    ops->vector_bytes = BYTES;
    ops->decode = decode;
    ops->encode = encode;
    ops->sum_rows = sum_rows;
    ops->sum_rows_twice = sum_rows_twice;
    ops->sum_pixels = sum_pixels;
    ops->widen = widen;
    ops->fixed_row = fixed_row;
    ops->fixed_column = fixed_column;
    ops->add_byte_rows = add_byte_rows;
    ops->slide_byte_columns = slide_byte_columns;
    ops->add_byte_pixels = add_byte_pixels;
    ops->slide_byte_pixels = slide_byte_pixels;
    ops->scale_to_bytes = scale_to_bytes;
    ops->add_short_rows = add_short_rows;
    ops->slide_short_terms = slide_short_terms;
    ops->add_terms = add_terms;
    ops->settle_columns = settle_columns;
    ops->scale_to_values = scale_to_values;
    ops->scale_to_shorts = scale_to_shorts;
    ops->slide_short_columns = slide_short_columns;
    ops->sum_short_columns = sum_short_columns;
    ops->are_finite = are_finite;
    ops->add_row = add_row;
    ops->slide_columns = slide_columns;
    ops->add_pixels = add_pixels;
    ops->slide_pixels = slide_pixels;
}

#endif
