/* A libcuda.so.1, or nvcuda.dll, for tests. Device memory is malloc's, so AddressSanitizer checks it all.
 *
 *   FAKE_CUDA_FAIL=CALL:N:CODE   CALL ("*" for any) returns CODE from its Nth use on
 *   FAKE_CUDA_CAPABILITY=61      the GPU's generation; the default is 90
 *   FAKE_CUDA_REFUSE_PTX=CODE    only machine code loads
 *   FAKE_CUDA_VERSION=12040      the driver's CUDA version; the default is above any toolkit's
 *   FAKE_CUDA_MAX_PITCH=BYTES    two-dimensional copies refuse more
 *   FAKE_CUDA_WATCHDOG=BLOCKS    there is one, and it ends a launch of more blocks
 *   FAKE_CUDA_FLUSH=1            the tensor cores take subnormal halves for 0
 *   FAKE_CUDA_NO_POOLS=1         there are no stream-ordered memory pools
 *   FAKE_CUDA_IDLE=1             kernels do nothing
 *
 * It cannot run machine code, so a user's kernel is always examples/kernels/mean.cu. */
#include <climits>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string>

#include "machine.h"

extern "C" {
#include "lib/backends/cuda/driver.h"
#include "os/libc.h"
#include "os/thread.h"

#ifdef _WIN32
#define EXPORT_CALL(name, ...) __declspec(dllexport) cu_result name(__VA_ARGS__);
#else
#define EXPORT_CALL(name, ...) __attribute__((visibility("default"))) cu_result name(__VA_ARGS__);
#endif
GB_DRIVER_CALLS(EXPORT_CALL)
GB_POOL_CALLS(EXPORT_CALL)
}

bool fake::flushes_subnormals;

struct CUmod_st {
    std::string ptx; /* empty for machine code */
};

struct CUfunc_st {
    const fake::Kernel *kernel;
    int shared_limit;
};

struct CUstream_st {};
struct CUctx_st {};
struct CUmemPoolHandle_st {};

struct CUevent_st {
    bool recorded;
};

namespace {

constexpr cu_result INVALID_VALUE = 1, INVALID_CONTEXT = 201, INVALID_HANDLE = 400, NOT_FOUND = 500,
                    TIMEOUT = 702;
constexpr int DEFAULT_SHARED_LIMIT = 48 << 10, SM_COUNT = 2;

gb_mutex lock = GB_MUTEX_INIT;

/* MinGW's C++ library may have no std::mutex. */
struct Guard {
    Guard() {
        gb_lock(&lock);
    }
    ~Guard() {
        gb_unlock(&lock);
    }
};

CUctx_st primary_context;
thread_local int contexts_pushed;

int setting(const char *name, int usual) {
    const char *text = getenv(name);
    return text ? int(strtol(text, nullptr, 10)) : usual;
}

int capability() {
    return setting("FAKE_CUDA_CAPABILITY", 90);
}

int max_pitch() {
    return setting("FAKE_CUDA_MAX_PITCH", INT_MAX);
}

int most_blocks() {
    return setting("FAKE_CUDA_WATCHDOG", INT_MAX);
}

int shared_limit() {
    return capability() >= 70 ? 99 << 10 : DEFAULT_SHARED_LIMIT;
}

cu_result injected_error(const char *call) {
    static std::string counted_for;
    static long uses;
    const Guard guard;
    const char *variable = getenv("FAKE_CUDA_FAIL");
    const std::string setting = variable ? variable : "";
    if (setting != counted_for)
        uses = 0;
    counted_for = setting;
    const std::string name = setting.substr(0, setting.find(':'));
    if (name != "*" && name != call)
        return GB_CU_SUCCESS;
    char *rest;
    const long first_failure = strtol(setting.c_str() + name.size() + 1, &rest, 10);
    return ++uses >= first_failure ? cu_result(strtol(rest + 1, nullptr, 10)) : cu_result(GB_CU_SUCCESS);
}

template <class Action>
cu_result anywhere(const char *call, Action action) {
    const cu_result error = injected_error(call);
    if (error == GB_CU_SUCCESS)
        action();
    return error;
}

template <class Action>
cu_result in_context(const char *call, Action action) {
    return contexts_pushed > 0 ? anywhere(call, action) : INVALID_CONTEXT;
}

/* Releases never fail, so that a leak which the sanitizer reports is the product's. */
template <class Action>
cu_result release(Action action) {
    if (contexts_pushed == 0)
        fake::fault("something was released with no context current");
    action();
    return GB_CU_SUCCESS;
}

char *memory_at(cu_pointer address) {
    return reinterpret_cast<char *>(address); // NOLINT(performance-no-int-to-ptr)
}

/* These have many blocks, and none of them takes long. */
bool only_copies(const std::string &kernel) {
    return kernel.rfind("convert_", 0) == 0 || kernel.rfind("extend_", 0) == 0;
}

void *allocate(size_t size) {
    void *memory = nullptr;
#ifdef _WIN32
    memory = aligned_alloc(256, size);
#else
    (void)!posix_memalign(&memory, 256, size); /* which, unlike aligned_alloc, takes any size */
#endif
    return memory ? memset(memory, 0xff, size) : nullptr; /* as floats, NaN */
}

char *first_row(const cu_copy_side &side) {
    return side.memory_type == GB_CU_MEMORY_HOST ? static_cast<char *>(const_cast<void *>(side.host))
                                                 : memory_at(side.device);
}

} // namespace

cu_result cuInit(unsigned) {
    return anywhere(__func__, [] {});
}

cu_result cuDriverGetVersion(int *version) {
    *version = setting("FAKE_CUDA_VERSION", 99000);
    return GB_CU_SUCCESS;
}

cu_result cuGetErrorString(cu_result, const char **text) {
    *text = "an injected error";
    return GB_CU_SUCCESS;
}

cu_result cuDeviceGetCount(int *count) {
    return anywhere(__func__, [=] { *count = 1; });
}

cu_result cuDeviceGet(int *device, int ordinal) {
    return anywhere(__func__, [=] { *device = ordinal; });
}

cu_result cuDeviceGetName(char *name, int size, int) {
    return anywhere(__func__, [=] { snprintf(name, size, "Fake GPU"); });
}

cu_result cuDeviceGetAttribute(int *value, unsigned attribute, int) {
    return anywhere(__func__, [=] {
        *value = attribute == GB_CU_CAPABILITY_MAJOR   ? capability() / 10
                 : attribute == GB_CU_CAPABILITY_MINOR ? capability() % 10
                 : attribute == GB_CU_SHARED_LIMIT     ? shared_limit()
                 : attribute == GB_CU_MAX_PITCH        ? max_pitch()
                 : attribute == GB_CU_HAS_WATCHDOG     ? int(most_blocks() < INT_MAX)
                                                       : SM_COUNT;
    });
}

cu_result cuDevicePrimaryCtxRetain(cu_context *context, int) {
    return anywhere(__func__, [=] { *context = &primary_context; });
}

cu_result cuDevicePrimaryCtxRelease_v2(int) {
    return GB_CU_SUCCESS;
}

cu_result cuDevicePrimaryCtxSetFlags_v2(int, unsigned) {
    return anywhere(__func__, [] {});
}

cu_result cuCtxPushCurrent_v2(cu_context context) {
    contexts_pushed += context == &primary_context;
    return context == &primary_context ? cu_result(GB_CU_SUCCESS) : INVALID_CONTEXT;
}

cu_result cuCtxPopCurrent_v2(cu_context *) {
    return release([] { contexts_pushed--; });
}

cu_result cuModuleLoadData(cu_module *module, const void *image) {
    if (memcmp(image, "\177ELF", 4) == 0)
        return in_context(__func__, [=] { *module = new CUmod_st; });
    if (const char *refusal = getenv("FAKE_CUDA_REFUSE_PTX"))
        return cu_result(strtol(refusal, nullptr, 10));
    const char *ptx = static_cast<const char *>(image), *target = strstr(ptx, ".target sm_");
    if (!target || (strstr(ptx, "mma.sync") && capability() < 80))
        return GB_CU_INVALID_PTX;
    return in_context(__func__, [=] { *module = new CUmod_st{ptx}; });
}

cu_result cuModuleUnload(cu_module module) {
    return release([=] { delete module; });
}

cu_result cuModuleGetFunction(cu_function *function, cu_module module, const char *name) {
    static CUfunc_st handles[1024];
    const fake::Kernel *kernel = fake::find_kernel(name);
    if (!kernel ||
        (!module->ptx.empty() && !strstr(module->ptx.c_str(), (std::string(".entry ") + name + "(").c_str())))
        return NOT_FOUND;
    return in_context(__func__, [=] {
        for (*function = handles; (*function)->kernel && (*function)->kernel != kernel;)
            ++*function;
        **function = {kernel, DEFAULT_SHARED_LIMIT};
    });
}

/* A user's kernel is taken to declare some shared memory of its own. */
cu_result cuFuncSetAttribute(cu_function function, unsigned, int value) {
    const int declared = function->kernel == fake::find_kernel("user_kernel") ? 1024 : 0;
    return value + declared > shared_limit() ? INVALID_VALUE
                                             : in_context(__func__, [=] { function->shared_limit = value; });
}

cu_result cuOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, cu_function, int, size_t) {
    return in_context(__func__, [=] { *blocks = 1; });
}

cu_result cuLaunchKernel(cu_function function, unsigned blocks, unsigned grid_y, unsigned grid_z,
                         unsigned threads, unsigned block_y, unsigned block_z, unsigned shared_bytes,
                         cu_stream, void **arguments, void **) {
    if (int(blocks) < 1 || grid_y < 1 || grid_y > 65535 || grid_z * block_y * block_z != 1 || threads == 0 ||
        threads % fake::WARP != 0 || threads > unsigned(function->kernel->max_threads) ||
        shared_bytes > unsigned(function->shared_limit))
        return INVALID_VALUE;
    if (int64_t(blocks) * grid_y > most_blocks() && !only_copies(function->kernel->name))
        return TIMEOUT;
    return in_context(__func__, [=] {
        const Guard guard;
        fake::flushes_subnormals = getenv("FAKE_CUDA_FLUSH");
        for (fake::position.image = 0; !getenv("FAKE_CUDA_IDLE") && fake::position.image < int(grid_y);
             fake::position.image++)
            fake::run_grid(*function->kernel, arguments[0], int(blocks), int(threads), int(shared_bytes));
    });
}

cu_result cuMemAlloc_v2(cu_pointer *address, size_t size) {
    const cu_result result =
        in_context(__func__, [=] { *address = reinterpret_cast<cu_pointer>(allocate(size)); });
    return result || *address ? result : cu_result(GB_CU_OUT_OF_MEMORY);
}

cu_result cuMemFree_v2(cu_pointer address) {
    return release([=] { aligned_free(memory_at(address)); });
}

cu_result cuMemPoolCreate(cu_pool *pool, const struct CUmemPoolProps_st *) {
    constexpr cu_result NOT_SUPPORTED = 801;
    return getenv("FAKE_CUDA_NO_POOLS") ? NOT_SUPPORTED
                                        : in_context(__func__, [=] { *pool = new CUmemPoolHandle_st; });
}

cu_result cuMemPoolDestroy(cu_pool pool) {
    return release([=] { delete pool; });
}

cu_result cuMemPoolSetAttribute(cu_pool, unsigned, void *) {
    return in_context(__func__, [] {});
}

cu_result cuMemAllocFromPoolAsync(cu_pointer *address, size_t size, cu_pool, cu_stream) {
    const cu_result result =
        in_context(__func__, [=] { *address = reinterpret_cast<cu_pointer>(allocate(size)); });
    return result || *address ? result : cu_result(GB_CU_OUT_OF_MEMORY);
}

cu_result cuMemFreeAsync(cu_pointer address, cu_stream) {
    return cuMemFree_v2(address);
}

cu_result cuMemHostAlloc(void **memory, size_t size, unsigned) {
    return in_context(__func__, [=] { *memory = malloc(size); });
}

cu_result cuMemFreeHost(void *memory) {
    return release([=] { free(memory); });
}

cu_result cuMemHostRegister_v2(void *, size_t, unsigned) {
    return in_context(__func__, [] {});
}

cu_result cuMemHostUnregister(void *) {
    return release([] {});
}

cu_result cuMemcpyAsync(cu_pointer to, cu_pointer from, size_t size, cu_stream) {
    return in_context(__func__, [=] { memcpy(memory_at(to), memory_at(from), size); });
}

cu_result cuMemcpy2DAsync_v2(const struct CUDA_MEMCPY2D_st *described, cu_stream) {
    const cu_copy &copy = *reinterpret_cast<const cu_copy *>(described);
    if (copy.row_bytes > copy.from.pitch || copy.row_bytes > copy.to.pitch ||
        copy.from.pitch > size_t(max_pitch()) || copy.to.pitch > size_t(max_pitch()))
        return INVALID_VALUE;
    return in_context(__func__, [&] {
        for (size_t y = 0; y < copy.rows; y++)
            memcpy(first_row(copy.to) + y * copy.to.pitch, first_row(copy.from) + y * copy.from.pitch,
                   copy.row_bytes);
    });
}

cu_result cuStreamCreate(cu_stream *stream, unsigned) {
    return in_context(__func__, [=] { *stream = new CUstream_st; });
}

cu_result cuStreamDestroy_v2(cu_stream stream) {
    return release([=] { delete stream; });
}

cu_result cuStreamSynchronize(cu_stream) {
    return in_context(__func__, [] {});
}

cu_result cuStreamWaitEvent(cu_stream, cu_event event, unsigned) {
    return event->recorded ? in_context(__func__, [] {}) : INVALID_HANDLE;
}

cu_result cuEventCreate(cu_event *event, unsigned) {
    return in_context(__func__, [=] { *event = new CUevent_st{false}; });
}

cu_result cuEventDestroy_v2(cu_event event) {
    return release([=] { delete event; });
}

cu_result cuEventRecord(cu_event event, cu_stream) {
    return in_context(__func__, [=] { event->recorded = true; });
}

/* Always 0: there is no speed here to measure. */
cu_result cuEventElapsedTime(float *ms, cu_event start, cu_event end) {
    return start->recorded && end->recorded ? in_context(__func__, [=] { *ms = 0; }) : INVALID_HANDLE;
}
