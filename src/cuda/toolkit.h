/* Libraries of the CUDA toolkit, opened at run time. */
#ifndef GB_CUDA_TOOLKIT_H
#define GB_CUDA_TOOLKIT_H

/* Where gb_toolkit_open looks, for messages. */
#define GB_TOOLKIT_PLACES "the loader's path, CUDA_HOME, CUDA_PATH, CONDA_PREFIX and /usr/local/cuda"

/* Opens lib`name`, newest version first, and keeps it loaded. NULL if there is none. */
void *gb_toolkit_open(const char *name);

/* The file of a library that dlopen gave; NULL for NULL. */
const char *gb_library_path(void *library);

#endif
