/* The few calls of the CUDA Driver API that gpublur makes, found at run time. The names carry their
 * versions: cuda.h's macros would pick newer ones, which older drivers lack.
 * tests/lib/backends/cuda/test_driver_abi.c checks all of this against cuda.h. */
#ifndef GB_LIB_BACKENDS_CUDA_DRIVER_H
#define GB_LIB_BACKENDS_CUDA_DRIVER_H

#include <stddef.h>

#include "base/error.h"

typedef unsigned cu_result;
typedef unsigned long long cu_pointer;
typedef struct CUctx_st *cu_context;
typedef struct CUmod_st *cu_module;
typedef struct CUfunc_st *cu_function;
typedef struct CUstream_st *cu_stream;
typedef struct CUevent_st *cu_event;
typedef struct CUmemPoolHandle_st *cu_pool;

/* Our name, cuda.h's name, and the value. */
#define GB_DRIVER_CONSTANTS(X)                                                                               \
    X(GB_CU_SUCCESS, CUDA_SUCCESS, 0)                                                                        \
    X(GB_CU_INVALID_VALUE, CUDA_ERROR_INVALID_VALUE, 1)                                                      \
    X(GB_CU_OUT_OF_MEMORY, CUDA_ERROR_OUT_OF_MEMORY, 2)                                                      \
    X(GB_CU_NO_DEVICE, CUDA_ERROR_NO_DEVICE, 100)                                                            \
    X(GB_CU_STUB_LIBRARY, CUDA_ERROR_STUB_LIBRARY, 34)                                                       \
    X(GB_CU_INVALID_PTX, CUDA_ERROR_INVALID_PTX, 218)                                                        \
    X(GB_CU_NO_PTX_COMPILER, CUDA_ERROR_JIT_COMPILER_NOT_FOUND, 221)                                         \
    X(GB_CU_PTX_TOO_NEW, CUDA_ERROR_UNSUPPORTED_PTX_VERSION, 222)                                            \
    X(GB_CU_PTX_DISABLED, CUDA_ERROR_JIT_COMPILATION_DISABLED, 223)                                          \
    X(GB_CU_DRIVER_MISMATCH, CUDA_ERROR_SYSTEM_DRIVER_MISMATCH, 803)                                         \
    X(GB_CU_COMPAT_MISMATCH, CUDA_ERROR_COMPAT_NOT_SUPPORTED_ON_DEVICE, 804)                                 \
    X(GB_CU_SM_COUNT, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, 16)                                          \
    X(GB_CU_MAX_PITCH, CU_DEVICE_ATTRIBUTE_MAX_PITCH, 11)                                                    \
    X(GB_CU_HAS_WATCHDOG, CU_DEVICE_ATTRIBUTE_KERNEL_EXEC_TIMEOUT, 17)                                       \
    X(GB_CU_CAPABILITY_MAJOR, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, 75)                              \
    X(GB_CU_CAPABILITY_MINOR, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, 76)                              \
    X(GB_CU_SHARED_LIMIT, CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN, 97)                         \
    X(GB_CU_FUNCTION_SHARED_LIMIT, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, 8)                       \
    X(GB_CU_MEMORY_HOST, CU_MEMORYTYPE_HOST, 1)                                                              \
    X(GB_CU_MEMORY_DEVICE, CU_MEMORYTYPE_DEVICE, 2)                                                          \
    X(GB_CU_INDEPENDENT_STREAM, CU_STREAM_NON_BLOCKING, 1)                                                   \
    X(GB_CU_SLEEP_WHILE_WAITING, CU_CTX_SCHED_BLOCKING_SYNC, 4)                                              \
    X(GB_CU_PINNED_ALLOCATION, CU_MEM_ALLOCATION_TYPE_PINNED, 1)                                             \
    X(GB_CU_ON_DEVICE, CU_MEM_LOCATION_TYPE_DEVICE, 1)                                                       \
    X(GB_CU_POOL_KEEPS, CU_MEMPOOL_ATTR_RELEASE_THRESHOLD, 4)                                                \
    X(GB_CU_HOST_MAPPED, CU_MEMHOSTALLOC_DEVICEMAP, 2)

#define GB_DEFINE_CONSTANT(name, cuda_name, value) name = (value),
enum {
    GB_DRIVER_CONSTANTS(GB_DEFINE_CONSTANT)
};

/* One side of a CUDA_MEMCPY2D. */
typedef struct cu_copy_side {
    size_t x_bytes, y;
    unsigned memory_type;
    const void *host;
    cu_pointer device;
    void *array;
    size_t pitch;
} cu_copy_side;

typedef struct cu_copy {
    cu_copy_side from, to;
    size_t row_bytes, rows;
} cu_copy;

/* A CUmemPoolProps. */
typedef struct cu_pool_properties {
    unsigned allocation_type, handle_types, location_type;
    int device;
    void *unused[9];
} cu_pool_properties;

struct CUDA_MEMCPY2D_st;
struct CUmemPoolProps_st;

#define GB_DRIVER_CALLS(X)                                                                                   \
    X(cuInit, unsigned)                                                                                      \
    X(cuDriverGetVersion, int *)                                                                             \
    X(cuGetErrorString, cu_result, const char **)                                                            \
    X(cuDeviceGetCount, int *)                                                                               \
    X(cuDeviceGet, int *, int)                                                                               \
    X(cuDeviceGetName, char *, int, int)                                                                     \
    X(cuDeviceGetAttribute, int *, unsigned, int)                                                            \
    X(cuDevicePrimaryCtxRetain, cu_context *, int)                                                           \
    X(cuDevicePrimaryCtxRelease_v2, int)                                                                     \
    X(cuDevicePrimaryCtxSetFlags_v2, int, unsigned)                                                          \
    X(cuCtxPushCurrent_v2, cu_context)                                                                       \
    X(cuCtxPopCurrent_v2, cu_context *)                                                                      \
    X(cuModuleLoadData, cu_module *, const void *)                                                           \
    X(cuModuleUnload, cu_module)                                                                             \
    X(cuModuleGetFunction, cu_function *, cu_module, const char *)                                           \
    X(cuFuncSetAttribute, cu_function, unsigned, int)                                                        \
    X(cuOccupancyMaxActiveBlocksPerMultiprocessor, int *, cu_function, int, size_t)                          \
    X(cuLaunchKernel, cu_function, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned,     \
      cu_stream, void **, void **)                                                                           \
    X(cuMemAlloc_v2, cu_pointer *, size_t)                                                                   \
    X(cuMemFree_v2, cu_pointer)                                                                              \
    X(cuMemHostAlloc, void **, size_t, unsigned)                                                             \
    X(cuMemFreeHost, void *)                                                                                 \
    X(cuMemHostRegister_v2, void *, size_t, unsigned)                                                        \
    X(cuMemHostUnregister, void *)                                                                           \
    X(cuMemcpyAsync, cu_pointer, cu_pointer, size_t, cu_stream)                                              \
    X(cuMemcpy2DAsync_v2, const struct CUDA_MEMCPY2D_st *, cu_stream)                                        \
    X(cuStreamCreate, cu_stream *, unsigned)                                                                 \
    X(cuStreamDestroy_v2, cu_stream)                                                                         \
    X(cuStreamSynchronize, cu_stream)                                                                        \
    X(cuStreamWaitEvent, cu_stream, cu_event, unsigned)                                                      \
    X(cuEventCreate, cu_event *, unsigned)                                                                   \
    X(cuEventDestroy_v2, cu_event)                                                                           \
    X(cuEventRecord, cu_event, cu_stream)                                                                    \
    X(cuEventElapsedTime, float *, cu_event, cu_event)

/* From CUDA 11.2 on. An older driver leaves the first of them NULL. */
#define GB_POOL_CALLS(X)                                                                                     \
    X(cuMemPoolCreate, cu_pool *, const struct CUmemPoolProps_st *)                                          \
    X(cuMemPoolDestroy, cu_pool)                                                                             \
    X(cuMemPoolSetAttribute, cu_pool, unsigned, void *)                                                      \
    X(cuMemAllocFromPoolAsync, cu_pointer *, size_t, cu_pool, cu_stream)                                     \
    X(cuMemFreeAsync, cu_pointer, cu_stream)

/* NOLINTNEXTLINE(bugprone-macro-parentheses): a declarator */
#define GB_DECLARE_CALL(name, ...) cu_result (*name)(__VA_ARGS__);

typedef struct gb_driver {
    GB_DRIVER_CALLS(GB_DECLARE_CALL)
    GB_POOL_CALLS(GB_DECLARE_CALL)
    void *library;
} gb_driver;

/* The library then stays loaded: the driver has threads of its own, and cannot be unloaded safely. */
bool gb_driver_open(gb_driver *driver, gb_error *error);

#endif
