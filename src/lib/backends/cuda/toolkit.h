/* Libraries of the CUDA toolkit, opened at run time. */
#ifndef GB_LIB_BACKENDS_CUDA_TOOLKIT_H
#define GB_LIB_BACKENDS_CUDA_TOOLKIT_H

#include "os/library.h"
#include "os/path.h"
#include "os/system.h"

/* Whether a library will do. */
typedef bool gb_library_test(void *library, void *argument);

/* Opens the first of the files that passes the test, in GB_TOOLKIT_PLACES, and keeps it loaded. The list ends
 * with NULL. A NULL test passes any. NULL if there is none. */
void *gb_toolkit_open(const char *const *files, gb_library_test *test, void *argument);

#endif
