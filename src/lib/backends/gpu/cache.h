/* Compiled kernels on the disk. Whatever goes wrong with the cache is only a miss. */
#ifndef GB_LIB_BACKENDS_GPU_CACHE_H
#define GB_LIB_BACKENDS_GPU_CACHE_H

#include "base/buffer.h"
#include "os/path.h"

/* False if neither XDG_CACHE_HOME nor HOME gives one. */
bool gb_cache_folder(char folder[GB_PATH_MAX]);

/* A key is a hash of all that the code depends on. `code` starts empty, and stays so after a miss. */
bool gb_cache_load(uint64_t key, const char *extension, gb_buffer *code);
void gb_cache_store(uint64_t key, const char *extension, const gb_buffer *code);

#endif
