/* What the fake driver runs for any user's kernel. */
#include "host_prelude.h"

#define __device__ /* NOLINT(bugprone-reserved-identifier) */

#include "cuda/user/main.h"

#include "../../examples/kernels/mean.cu" /* NOLINT(bugprone-suspicious-include) */
