/* libzstd is opened like the driver, when a GPU is first used. So programs link with nothing new, and those
 * that stay on the CPU do not need it. */
#include "lib/backends/cuda/modules.h"

#include "base/numbers.h"
#include "os/library.h"
#include "os/system.h"

typedef struct zstd_calls {
    size_t (*decompress)(void *to, size_t room, const void *from, size_t size);
} zstd_calls;

bool gb_unpack_module(gb_buffer *ptx, const gb_module_source *module, gb_error *error) {
    static const char *const files[] = {GB_ZSTD_FILES};
    void *library = NULL;
    for (size_t i = 0; i < GB_COUNT(files) && !library; i++)
        library = gb_library_open(files[i]);
    zstd_calls zstd;
    if (!library || gb_load_symbols(&zstd, library, &(gb_symbol){"ZSTD_decompress", 0}, 1))
        return gb_fail(error, GPUBLUR_ERROR_UNAVAILABLE,
                       "%s is needed to unpack the kernels; " GB_NO_ZSTD_REMEDY, files[0]);
    if (!gb_buffer_reserve(ptx, module->ptx_bytes + 1, error))
        return false;
    ptx->data[module->ptx_bytes] = '\0';
    return zstd.decompress(ptx->data, module->ptx_bytes, module->packed_ptx, module->packed_bytes) ==
               module->ptx_bytes ||
           gb_fail_memory(error);
}
