/* NVRTC, the toolkit's compiler library, found at run time. */
#ifndef GB_CUDA_NVRTC_H
#define GB_CUDA_NVRTC_H

#include "base/buffer.h"

typedef struct _nvrtcProgram *nvrtc_program; /* NOLINT(bugprone-reserved-identifier): nvrtc.h's name */

#define GB_NVRTC_CALLS(X)                                                                                    \
    X(nvrtcVersion, int *, int *)                                                                            \
    X(nvrtcCreateProgram, nvrtc_program *, const char *, const char *, int, const char *const *,             \
      const char *const *)                                                                                   \
    X(nvrtcDestroyProgram, nvrtc_program *)                                                                  \
    X(nvrtcCompileProgram, nvrtc_program, int, const char *const *)                                          \
    X(nvrtcGetProgramLogSize, nvrtc_program, size_t *)                                                       \
    X(nvrtcGetProgramLog, nvrtc_program, char *)                                                             \
    X(nvrtcGetCUBINSize, nvrtc_program, size_t *)                                                            \
    X(nvrtcGetCUBIN, nvrtc_program, char *)

/* NOLINTNEXTLINE(bugprone-macro-parentheses): a declarator */
#define GB_DECLARE_NVRTC_CALL(name, ...) unsigned (*name)(__VA_ARGS__);

typedef struct gb_nvrtc {
    GB_NVRTC_CALLS(GB_DECLARE_NVRTC_CALL)
    void *library;
    int major, minor;
} gb_nvrtc;

bool gb_nvrtc_open(gb_nvrtc *nvrtc, gb_error *error);

/* The text can include the embedded sources by their names, and nothing else. */
typedef struct gb_compilation {
    const char *text;
    int capability; /* 80 for sm_80 */
} gb_compilation;

/* Makes a cubin, which fills its buffer, and the compiler's messages as a string. Both start empty; free them
 * whatever happens. A failure's text is the first error among those. */
bool gb_nvrtc_compile(const gb_nvrtc *nvrtc, gb_compilation job, gb_buffer *cubin, gb_buffer *log,
                      gb_error *error);

#endif
