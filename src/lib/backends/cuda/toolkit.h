/* Libraries of the CUDA toolkit, opened at run time. */
#ifndef GB_LIB_BACKENDS_CUDA_TOOLKIT_H
#define GB_LIB_BACKENDS_CUDA_TOOLKIT_H

#include "os/library.h"
#include "os/path.h"

/* Where gb_toolkit_open looks, for messages. */
#define GB_TOOLKIT_PLACES "the loader's path, CUDA_HOME, CUDA_PATH, CONDA_PREFIX and /usr/local/cuda"

/* Whether a library will do. */
typedef bool gb_library_test(void *library, void *argument);

/* Opens the first lib`name` that passes the test, newest version first, and keeps it loaded. A NULL test
 * passes any. NULL if there is none. */
void *gb_toolkit_open(const char *name, gb_library_test *test, void *argument);

#endif
