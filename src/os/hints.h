/* Advice to the system, which changes only speed and the use of memory. So far only Linux takes any. */
#ifndef GB_OS_HINTS_H
#define GB_OS_HINTS_H

#include <stddef.h>

/* For a descriptor that may be a pipe, and is to carry much. */
void gb_widen_pipe(int descriptor);

/* For memory that is about to be filled. */
void gb_prefer_large_pages(void *start, size_t size);

/* To the C library's allocator, from a program and not from a library: to reserve no address space for each
 * thread, and to keep about this much of what a thread frees. */
void gb_allocator_save_address_space(void);
void gb_allocator_keep(int bytes);

#endif
