/* The embedded PTX and its sources. cmake/Kernels.cmake lists the modules and writes this table. */
#ifndef GB_LIB_BACKENDS_CUDA_MODULES_H
#define GB_LIB_BACKENDS_CUDA_MODULES_H

#include "base/buffer.h"
#include "lib/backends/gpu/sources.h"

typedef struct gb_module_source {
    const char *name;                /* also the name of its one kernel */
    const unsigned char *packed_ptx; /* by zstd; NULL in a build that had no compiler for it */
    size_t packed_bytes, ptx_bytes;
    const char *text; /* for NVRTC: its definitions, and an #include of its source */
} gb_module_source;

/* Ends with an entry of NULLs. */
extern const gb_module_source gb_module_sources[];
extern const int gb_module_count;

/* As a string, into an empty buffer. Free that whatever happens. */
bool gb_unpack_module(gb_buffer *ptx, const gb_module_source *module, gb_error *error);

/* What compiled them, or why there are none. */
extern const char gb_module_compiler[];

#endif
