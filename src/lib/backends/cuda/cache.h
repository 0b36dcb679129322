/* Compiled kernels on the disk. Whatever goes wrong with the cache is only a miss. */
#ifndef GB_LIB_BACKENDS_CUDA_CACHE_H
#define GB_LIB_BACKENDS_CUDA_CACHE_H

#include "lib/backends/cuda/nvrtc.h"
#include "os/path.h"

/* False if neither XDG_CACHE_HOME nor HOME gives one. */
bool gb_cache_folder(char folder[GB_PATH_MAX]);

/* From the cache, or else compiled and put there. A text that is not self-contained reads files, and is never
 * cached. `code` starts empty; free it whatever happens. */
bool gb_cached_code(const gb_nvrtc *nvrtc, const char *text, bool is_self_contained, gb_buffer *code,
                    gb_error *error);

#endif
