/* NVIDIA's GPUs, through the CUDA Driver API. */
#ifndef GB_LIB_BACKENDS_CUDA_CUDA_BACKEND_H
#define GB_LIB_BACKENDS_CUDA_CUDA_BACKEND_H

#include "lib/backends/backend.h"

extern const gb_backend gb_cuda_backend;

/* Its `diagnose`. */
void gb_cuda_report_facts(const gpublur_options *options, gb_fact_sink *sink);

#endif
