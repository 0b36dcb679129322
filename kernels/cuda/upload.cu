/* Puts its arguments into device memory. */
#include "cuda/common.h"

KERNEL(gb_upload_args, GB_BATCH_THREADS, 1) {
    for (int i = thread_index(); i < args.count; i += GB_BATCH_THREADS)
        args.target[i] = args.words[i];
}
