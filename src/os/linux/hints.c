#include "os/hints.h"

#include <fcntl.h>
#include <malloc.h>
#include <stdint.h>
#include <sys/mman.h>

/* 1 MB is what anyone may ask for. The default of 64 KB costs a switch of process every few rows. */
void gb_widen_pipe(int descriptor) {
    fcntl(descriptor, F_SETPIPE_SZ, 1 << 20);
}

void gb_prefer_large_pages(void *start, size_t size) {
    const size_t large = 2 << 20, before = -(uintptr_t)start % large;
    if (size >= before + large)
        madvise((char *)start + before, (size - before) / large * large, MADV_HUGEPAGE);
}

/* Each arena would reserve 64 MB. */
void gb_allocator_save_address_space(void) {
    mallopt(M_ARENA_MAX, 1);
}

void gb_allocator_keep(int bytes) {
    mallopt(M_MMAP_THRESHOLD, bytes / 4);
    mallopt(M_TRIM_THRESHOLD, bytes);
}
