/* Compiled kernels on the disk. Whatever goes wrong with the cache is only a miss. */
#ifndef GB_CUDA_CACHE_H
#define GB_CUDA_CACHE_H

#include <limits.h>

#include "cuda/nvrtc.h"

/* False if neither XDG_CACHE_HOME nor HOME gives one. */
bool gb_cache_folder(char folder[PATH_MAX]);

/* From the cache, or else compiled and put there. `cubin` starts empty; free it whatever happens. */
bool gb_cached_code(const gb_nvrtc *nvrtc, const char *text, bool is_self_contained, gb_buffer *code,
                    gb_error *error);

#endif
