/* Every file that the kernels are made of, by the name that includes it. cmake/Kernels.cmake writes these. */
#ifndef GB_LIB_BACKENDS_GPU_SOURCES_H
#define GB_LIB_BACKENDS_GPU_SOURCES_H

extern const char *const gb_source_names[], *const gb_source_texts[];
extern const int gb_source_count;

#endif
