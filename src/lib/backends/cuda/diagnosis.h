/* Why a GPU cannot be used, each as one sentence with its remedy. */
#ifndef GB_LIB_BACKENDS_CUDA_DIAGNOSIS_H
#define GB_LIB_BACKENDS_CUDA_DIAGNOSIS_H

#include "lib/backends/cuda/driver.h"

/* Whether the driver's answer to some PTX means that it would take machine code instead. */
bool gb_refuses_ptx(cu_result result);

/* NULL for a result that has no usual cause. */
const char *gb_diagnose(cu_result result);

#endif
