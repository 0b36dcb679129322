/* NVRTC, the toolkit's compiler library, found at run time. */
#ifndef GB_LIB_BACKENDS_CUDA_NVRTC_H
#define GB_LIB_BACKENDS_CUDA_NVRTC_H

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
    X(nvrtcGetNumSupportedArchs, int *)                                                                      \
    X(nvrtcGetSupportedArchs, int *)                                                                         \
    X(nvrtcGetPTXSize, nvrtc_program, size_t *)                                                              \
    X(nvrtcGetPTX, nvrtc_program, char *)                                                                    \
    X(nvrtcGetCUBINSize, nvrtc_program, size_t *)                                                            \
    X(nvrtcGetCUBIN, nvrtc_program, char *)

/* NOLINTNEXTLINE(bugprone-macro-parentheses): a declarator */
#define GB_DECLARE_NVRTC_CALL(name, ...) unsigned (*name)(__VA_ARGS__);

/* What the code is to run on. */
typedef struct gb_nvrtc_target {
    int capability;     /* 80 for sm_80 */
    int driver_version; /* 12040 for CUDA 12.4; 0 if there is no driver to suit */
} gb_nvrtc_target;

/* For when nothing is to run: every NVRTC that will do knows this GPU. */
#define GB_ANY_TARGET ((gb_nvrtc_target){.capability = 80})

typedef struct gb_nvrtc {
    GB_NVRTC_CALLS(GB_DECLARE_NVRTC_CALL)
    void *library;
    int major, minor;
    gb_nvrtc_target target;
    int architecture; /* the target's, or for a GPU that is newer than NVRTC the nearest before it */
} gb_nvrtc;

/* Finds a version that suits the target. After a failure `library` is the last one that did not, or NULL. */
bool gb_nvrtc_open(gb_nvrtc *nvrtc, gb_nvrtc_target target, gb_error *error);

/* The text can include the embedded sources by their names. Makes a cubin or PTX, which fills its buffer, and
 * the compiler's messages as a string. Both start empty; free them whatever happens. A failure's text is the
 * first error among those. */
bool gb_nvrtc_compile(const gb_nvrtc *nvrtc, const char *text, gb_buffer *code, gb_buffer *log,
                      gb_error *error);

#endif
