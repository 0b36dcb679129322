#include "os/hints.h"

void gb_widen_pipe(int descriptor) {
    (void)descriptor;
}

void gb_prefer_large_pages(void *start, size_t size) {
    (void)start, (void)size;
}

void gb_allocator_save_address_space(void) {
}

void gb_allocator_keep(int bytes) {
    (void)bytes;
}
