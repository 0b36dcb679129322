/* Any vendor's GPU, through OpenCL 1.2. */
#ifndef GB_LIB_BACKENDS_OPENCL_OPENCL_BACKEND_H
#define GB_LIB_BACKENDS_OPENCL_OPENCL_BACKEND_H

#include "lib/backends/backend.h"

extern const gb_backend gb_opencl_backend;

/* Its `diagnose`. */
void gb_opencl_report_facts(const gpublur_options *options, gb_fact_sink *sink);

#endif
