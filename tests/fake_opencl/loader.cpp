/* A libOpenCL.so.1 that passes every call on to the real loader, and can make a device seem other than it is.
 * Limits that it reports, it also enforces.
 *
 *   FAKE_OPENCL_FAIL=CALL:N:CODE   the Nth call of that name, or of any for *, returns CODE
 *   FAKE_OPENCL_GPU=1              every device is a GPU
 *   FAKE_OPENCL_MODEST=1           it has no doubles, inexact division, and memory of its own
 *   FAKE_OPENCL_GROUP=N            work-items in a group; FAKE_OPENCL_KERNEL_GROUP is told only after a build
 *   FAKE_OPENCL_LOCAL=BYTES        of local memory
 *   FAKE_OPENCL_BUFFER=BYTES       in one buffer
 *   FAKE_OPENCL_PREFIX=TEXT        goes before every program's source */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <dlfcn.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string>

#include "lib/backends/opencl/loader.h"

namespace {

size_t setting(const char *name, size_t usual = 0) {
    const char *text = getenv(name);
    return text ? strtoull(text, nullptr, 10) : usual;
}

/* Counting starts again whenever the variable changes. */
cl_int planned_failure(const char *call) {
    static std::string plan;
    static long calls;
    const char *text = getenv("FAKE_OPENCL_FAIL");
    if (plan != (text ? text : "")) {
        plan = text ? text : "";
        calls = 0;
    }
    const std::string name = plan.substr(0, plan.find(':'));
    if (name != call && (name != "*" || strstr(call, "Release")))
        return CL_SUCCESS;
    char *rest;
    return ++calls == strtol(&plan[name.size() + 1], &rest, 10) ? (cl_int)strtol(rest + 1, nullptr, 10)
                                                                : CL_SUCCESS;
}

/* ---- How each kind of call fails ---- */

template <class... Arguments>
cl_int fail(cl_int, cl_int code, Arguments...) {
    return code;
}

template <class Object>
Object *fail(Object *, cl_int code, cl_int *result) {
    *result = code;
    return nullptr;
}

template <class Object, class First, class... Rest>
Object *fail(Object *none, cl_int code, First, Rest... rest) {
    return fail(none, code, rest...);
}

/* ---- Calls that are changed. The first argument is the real one. ---- */

#define DECLARE_TAG(result, name, ...)                                                                       \
    struct name##_tag {};
GB_OPENCL_CALLS(DECLARE_TAG)

template <class Tag, class Call, class... Arguments>
auto pass_on(Tag, Call real, Arguments... arguments) {
    return real(arguments...);
}

cl_int pass_on(clGetDeviceIDs_tag, decltype(&clGetDeviceIDs) real, cl_platform_id platform,
               cl_device_type types, cl_uint room, cl_device_id *devices, cl_uint *count) {
    if (setting("FAKE_OPENCL_GPU") && !(types & CL_DEVICE_TYPE_GPU))
        return CL_DEVICE_NOT_FOUND;
    return real(platform, setting("FAKE_OPENCL_GPU") ? CL_DEVICE_TYPE_ALL : types, room, devices, count);
}

template <class T>
void replace(void *answer, const char *variable) {
    *(T *)answer = setting(variable, *(T *)answer);
}

cl_int pass_on(clGetDeviceInfo_tag, decltype(&clGetDeviceInfo) real, cl_device_id device,
               cl_device_info question, size_t size, void *answer, size_t *used) {
    const cl_int result = real(device, question, size, answer, used);
    if (question == CL_DEVICE_MAX_WORK_GROUP_SIZE)
        replace<size_t>(answer, "FAKE_OPENCL_GROUP");
    if (question == CL_DEVICE_LOCAL_MEM_SIZE)
        replace<cl_ulong>(answer, "FAKE_OPENCL_LOCAL");
    if (question == CL_DEVICE_MAX_MEM_ALLOC_SIZE)
        replace<cl_ulong>(answer, "FAKE_OPENCL_BUFFER");
    if (setting("FAKE_OPENCL_MODEST") &&
        (question == CL_DEVICE_SINGLE_FP_CONFIG || question == CL_DEVICE_DOUBLE_FP_CONFIG ||
         question == CL_DEVICE_HOST_UNIFIED_MEMORY))
        memset(answer, 0, size);
    return result;
}

cl_int pass_on(clGetKernelWorkGroupInfo_tag, decltype(&clGetKernelWorkGroupInfo) real, cl_kernel kernel,
               cl_device_id device, cl_kernel_work_group_info question, size_t size, void *answer,
               size_t *used) {
    const cl_int result = real(kernel, device, question, size, answer, used);
    replace<size_t>(answer, "FAKE_OPENCL_KERNEL_GROUP");
    return result;
}

cl_program pass_on(clCreateProgramWithSource_tag, decltype(&clCreateProgramWithSource) real,
                   cl_context context, cl_uint, const char **texts, const size_t *, cl_int *result) {
    const char *prefix = getenv("FAKE_OPENCL_PREFIX");
    const char *parts[] = {prefix ? prefix : "",
                           setting("FAKE_OPENCL_MODEST") ? "\n#define double none\n" : "\n", texts[0]};
    return real(context, 3, parts, nullptr, result);
}

cl_mem pass_on(clCreateBuffer_tag, decltype(&clCreateBuffer) real, cl_context context, cl_mem_flags flags,
               size_t size, void *host, cl_int *result) {
    return size > setting("FAKE_OPENCL_BUFFER", size) ? fail(cl_mem(), CL_INVALID_BUFFER_SIZE, result)
                                                      : real(context, flags, size, host, result);
}

cl_int pass_on(clSetKernelArg_tag, decltype(&clSetKernelArg) real, cl_kernel kernel, cl_uint index,
               size_t size, const void *value) {
    return !value && size > setting("FAKE_OPENCL_LOCAL", size) ? CL_OUT_OF_RESOURCES
                                                               : real(kernel, index, size, value);
}

template <class Call, class... Events>
cl_int pass_on(clEnqueueNDRangeKernel_tag, Call real, cl_command_queue queue, cl_kernel kernel,
               cl_uint dimensions, const size_t *offset, const size_t *items, const size_t *group,
               Events... events) {
    if (*group > setting("FAKE_OPENCL_GROUP", *group) || *group > setting("FAKE_OPENCL_KERNEL_GROUP", *group))
        return CL_INVALID_WORK_GROUP_SIZE;
    return real(queue, kernel, dimensions, offset, items, group, events...);
}

template <class Tag, class Result, class... Arguments>
Result intercept(const char *name, Arguments... arguments) {
    static void *const real = dlsym(dlopen(REAL_LOADER, RTLD_NOW | RTLD_LOCAL), name);
    const cl_int code = planned_failure(name);
    return code ? fail(Result(), code, arguments...)
                : pass_on(Tag(), (Result(*)(Arguments...))real, arguments...);
}

} // namespace

/* An indirect function lets a template stand for each call, whose parameters then need no names. */
#define EXPORT(result, name, ...)                                                                            \
    extern "C" decltype(&name) resolve_##name() {                                                            \
        return [](auto... arguments) { return intercept<name##_tag, result>(#name, arguments...); };         \
    }                                                                                                        \
    extern "C" __attribute__((ifunc("resolve_" #name))) result name(__VA_ARGS__);
GB_OPENCL_CALLS(EXPORT)
