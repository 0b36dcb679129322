/* A status and the sentence that explains it. */
#ifndef GB_BASE_ERROR_H
#define GB_BASE_ERROR_H

#include <errno.h>
#include <stdbool.h>

#include "gpublur.h"
#include "os/libc.h"

typedef struct gb_error {
    gpublur_status status;
    char text[512];
} gb_error;

/* Keeps only the first failure, which is the cause; later ones are its consequences. */
GB_PRINTF(3, 4) void gb_error_set(gb_error *error, gpublur_status status, const char *format, ...);

/* Records a failure and is false, for `return gb_fail(...)`. A macro, so that analysers see the value. */
#define gb_fail(...) (gb_error_set(__VA_ARGS__), false)

/* For files, and whatever else the user can put right. */
#define gb_fail_file(error, ...) gb_fail(error, GPUBLUR_ERROR_INVALID, __VA_ARGS__)

static inline bool gb_fail_memory(gb_error *error) {
    return gb_fail(error, GPUBLUR_ERROR_MEMORY, "out of memory");
}

/* For libraries that go on without a word when an allocation fails. Clear errno before calling them. */
static inline bool gb_had_enough_memory(gb_error *error) {
    return errno != ENOMEM || gb_fail_memory(error);
}

static inline void gb_error_clear(gb_error *error) {
    error->status = GPUBLUR_OK;
    error->text[0] = '\0';
}

#endif
