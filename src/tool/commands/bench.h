/* The figures of --bench, between measuring and printing. */
#ifndef GB_TOOL_COMMANDS_BENCH_H
#define GB_TOOL_COMMANDS_BENCH_H

#include "tool/cli/options.h"

typedef struct gb_bench_row {
    const gb_backend *backend;
    gb_error error; /* if set, there are no figures */
    char device[96];
    double startup_ms;
    /* Medians. */
    double upload_ms, kernel_ms, download_ms;
    double copy_ms; /* of the same bytes, in the backend's own memory */
} gb_bench_row;

typedef struct gb_bench_result {
    const char *input; /* NULL for the built-in noise */
    gpublur_image image;
    gpublur_filter filter;
    gb_bench_row rows[GB_BACKEND_COUNT];
    int row_count;
    bool compared, identical;
} gb_bench_result;

void gb_bench_print_table(const gb_bench_result *result);
void gb_bench_print_json(const gb_bench_result *result);

#endif
