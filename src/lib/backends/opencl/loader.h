/* The few calls of OpenCL 1.2 that gpublur makes, found at run time.
 * tests/lib/backends/opencl/test_opencl_abi.c checks all of this against Khronos's headers. */
#ifndef GB_LIB_BACKENDS_OPENCL_LOADER_H
#define GB_LIB_BACKENDS_OPENCL_LOADER_H

#include <stddef.h>
#include <stdint.h>

#include "base/error.h"

typedef int32_t ocl_result;
/* NOLINTBEGIN(bugprone-reserved-identifier): Khronos's names */
typedef struct _cl_platform_id *ocl_platform;
typedef struct _cl_device_id *ocl_device;
typedef struct _cl_context *ocl_context;
typedef struct _cl_command_queue *ocl_queue;
typedef struct _cl_mem *ocl_buffer;
typedef struct _cl_program *ocl_program;
typedef struct _cl_kernel *ocl_kernel;
typedef struct _cl_event *ocl_event; /* NOLINTEND(bugprone-reserved-identifier) */

/* Each is Khronos's name with GB_ before it. */
#define GB_OPENCL_CONSTANTS(X)                                                                               \
    X(CL_SUCCESS, 0)                                                                                         \
    X(CL_MEM_OBJECT_ALLOCATION_FAILURE, -4)                                                                  \
    X(CL_OUT_OF_HOST_MEMORY, -6)                                                                             \
    X(CL_PLATFORM_NAME, 0x0902)                                                                              \
    X(CL_PLATFORM_VERSION, 0x0901)                                                                           \
    X(CL_DEVICE_TYPE_GPU, 4)                                                                                 \
    X(CL_DEVICE_TYPE_CPU, 2)                                                                                 \
    X(CL_DEVICE_TYPE_ACCELERATOR, 8)                                                                         \
    X(CL_DEVICE_MAX_COMPUTE_UNITS, 0x1002)                                                                   \
    X(CL_DEVICE_MAX_WORK_GROUP_SIZE, 0x1004)                                                                 \
    X(CL_DEVICE_MAX_WORK_ITEM_SIZES, 0x1005)                                                                 \
    X(CL_DEVICE_ADDRESS_BITS, 0x100d)                                                                        \
    X(CL_DEVICE_MAX_MEM_ALLOC_SIZE, 0x1010)                                                                  \
    X(CL_DEVICE_SINGLE_FP_CONFIG, 0x101b)                                                                    \
    X(CL_DEVICE_GLOBAL_MEM_SIZE, 0x101f)                                                                     \
    X(CL_DEVICE_LOCAL_MEM_SIZE, 0x1023)                                                                      \
    X(CL_DEVICE_ENDIAN_LITTLE, 0x1026)                                                                       \
    X(CL_DEVICE_NAME, 0x102b)                                                                                \
    X(CL_DRIVER_VERSION, 0x102d)                                                                             \
    X(CL_DEVICE_VERSION, 0x102f)                                                                             \
    X(CL_DEVICE_DOUBLE_FP_CONFIG, 0x1032)                                                                    \
    X(CL_DEVICE_HOST_UNIFIED_MEMORY, 0x1035)                                                                 \
    X(CL_DEVICE_KERNEL_EXEC_TIMEOUT_NV, 0x4005)                                                              \
    X(CL_FP_DENORM, 1)                                                                                       \
    X(CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT, 128)                                                              \
    X(CL_CONTEXT_PLATFORM, 0x1084)                                                                           \
    X(CL_QUEUE_PROFILING_ENABLE, 2)                                                                          \
    X(CL_MEM_READ_WRITE, 1)                                                                                  \
    X(CL_MEM_READ_ONLY, 4)                                                                                   \
    X(CL_MEM_USE_HOST_PTR, 8)                                                                                \
    X(CL_MAP_READ, 1)                                                                                        \
    X(CL_PROGRAM_BINARY_SIZES, 0x1165)                                                                       \
    X(CL_PROGRAM_BINARIES, 0x1166)                                                                           \
    X(CL_PROGRAM_BUILD_LOG, 0x1183)                                                                          \
    X(CL_KERNEL_WORK_GROUP_SIZE, 0x11b0)                                                                     \
    X(CL_PROFILING_COMMAND_START, 0x1282)                                                                    \
    X(CL_PROFILING_COMMAND_END, 0x1283)

#define GB_DEFINE_OPENCL_CONSTANT(name, value) GB_##name = (value),
enum {
    GB_OPENCL_CONSTANTS(GB_DEFINE_OPENCL_CONSTANT)
};

/* The parameters that end every query, and every command. */
#define OCL_ANSWER size_t, void *, size_t *
#define OCL_EVENTS uint32_t, const ocl_event *, ocl_event *
#define OCL_RECTANGLES const size_t *, const size_t *, const size_t *, size_t, size_t, size_t, size_t

#define GB_OPENCL_CALLS(X)                                                                                   \
    X(ocl_result, clGetPlatformIDs, uint32_t, ocl_platform *, uint32_t *)                                    \
    X(ocl_result, clGetPlatformInfo, ocl_platform, uint32_t, OCL_ANSWER)                                     \
    X(ocl_result, clGetDeviceIDs, ocl_platform, uint64_t, uint32_t, ocl_device *, uint32_t *)                \
    X(ocl_result, clGetDeviceInfo, ocl_device, uint32_t, OCL_ANSWER)                                         \
    X(ocl_context, clCreateContext, const intptr_t *, uint32_t, const ocl_device *,                          \
      void (*)(const char *, const void *, size_t, void *), void *, ocl_result *)                            \
    X(ocl_result, clReleaseContext, ocl_context)                                                             \
    X(ocl_queue, clCreateCommandQueue, ocl_context, ocl_device, uint64_t, ocl_result *)                      \
    X(ocl_result, clReleaseCommandQueue, ocl_queue)                                                          \
    X(ocl_result, clFinish, ocl_queue)                                                                       \
    X(ocl_buffer, clCreateBuffer, ocl_context, uint64_t, size_t, void *, ocl_result *)                       \
    X(ocl_result, clReleaseMemObject, ocl_buffer)                                                            \
    X(ocl_program, clCreateProgramWithSource, ocl_context, uint32_t, const char **, const size_t *,          \
      ocl_result *)                                                                                          \
    X(ocl_program, clCreateProgramWithBinary, ocl_context, uint32_t, const ocl_device *, const size_t *,     \
      const unsigned char **, ocl_result *, ocl_result *)                                                    \
    X(ocl_result, clBuildProgram, ocl_program, uint32_t, const ocl_device *, const char *,                   \
      void (*)(ocl_program, void *), void *)                                                                 \
    X(ocl_result, clGetProgramInfo, ocl_program, uint32_t, OCL_ANSWER)                                       \
    X(ocl_result, clGetProgramBuildInfo, ocl_program, ocl_device, uint32_t, OCL_ANSWER)                      \
    X(ocl_result, clReleaseProgram, ocl_program)                                                             \
    X(ocl_kernel, clCreateKernel, ocl_program, const char *, ocl_result *)                                   \
    X(ocl_result, clGetKernelWorkGroupInfo, ocl_kernel, ocl_device, uint32_t, OCL_ANSWER)                    \
    X(ocl_result, clSetKernelArg, ocl_kernel, uint32_t, size_t, const void *)                                \
    X(ocl_result, clReleaseKernel, ocl_kernel)                                                               \
    X(ocl_result, clEnqueueNDRangeKernel, ocl_queue, ocl_kernel, uint32_t, const size_t *, const size_t *,   \
      const size_t *, OCL_EVENTS)                                                                            \
    X(ocl_result, clEnqueueWriteBuffer, ocl_queue, ocl_buffer, uint32_t, size_t, size_t, const void *,       \
      OCL_EVENTS)                                                                                            \
    X(ocl_result, clEnqueueReadBuffer, ocl_queue, ocl_buffer, uint32_t, size_t, size_t, void *, OCL_EVENTS)  \
    X(ocl_result, clEnqueueWriteBufferRect, ocl_queue, ocl_buffer, uint32_t, OCL_RECTANGLES, const void *,   \
      OCL_EVENTS)                                                                                            \
    X(ocl_result, clEnqueueReadBufferRect, ocl_queue, ocl_buffer, uint32_t, OCL_RECTANGLES, void *,          \
      OCL_EVENTS)                                                                                            \
    X(ocl_result, clEnqueueCopyBufferRect, ocl_queue, ocl_buffer, ocl_buffer, OCL_RECTANGLES, OCL_EVENTS)    \
    X(void *, clEnqueueMapBuffer, ocl_queue, ocl_buffer, uint32_t, uint64_t, size_t, size_t, OCL_EVENTS,     \
      ocl_result *)                                                                                          \
    X(ocl_result, clEnqueueUnmapMemObject, ocl_queue, ocl_buffer, void *, OCL_EVENTS)                        \
    X(ocl_result, clGetEventProfilingInfo, ocl_event, uint32_t, OCL_ANSWER)                                  \
    X(ocl_result, clReleaseEvent, ocl_event)

/* NOLINTNEXTLINE(bugprone-macro-parentheses): a declarator */
#define GB_DECLARE_OPENCL_CALL(result, name, ...) result (*name)(__VA_ARGS__);

typedef struct gb_opencl_loader {
    GB_OPENCL_CALLS(GB_DECLARE_OPENCL_CALL)
    void *library;
} gb_opencl_loader;

bool gb_opencl_load(gb_opencl_loader *cl, gb_error *error);

#endif
