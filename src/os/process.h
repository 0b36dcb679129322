/* What the system gives this process: CPUs, memory and open files. */
#ifndef GB_OS_PROCESS_H
#define GB_OS_PROCESS_H

#include <stddef.h>
#include <stdint.h>

/* A forked child has another. */
int gb_process_id(void);

/* Unless the variable is set already. */
void gb_set_default_variable(const char *name, const char *value);

/* The number of CPUs that it may run on, or fewer if that is all that its container's quota pays for. */
int gb_usable_cpus(void);

/* These two are UINT64_MAX where there is no limit. */
uint64_t gb_memory_quota(void);
uint64_t gb_address_space_limit(void);

uint64_t gb_default_stack_bytes(void);

/* How many more files can be open at once, counted as far as `enough`. */
int gb_free_descriptors(int enough);

size_t gb_page_bytes(void);

#endif
