/* Reading and writing descriptors that another program has set up, in whatever way. */
#ifndef GB_IO_DESCRIPTORS_H
#define GB_IO_DESCRIPTORS_H

#include <stdbool.h>
#include <sys/types.h>

/* Call before any file is opened. A standard descriptor that is closed would be given to the next file, and
 * messages would go into that image. It is taken, in a way that still fails whatever uses it. */
bool gb_prepare_standard_streams(void);

/* These wait even where the descriptor is non-blocking, and set errno on failure. */

/* 0 at the end, and -1 on failure. */
ssize_t gb_read_some(int descriptor, void *bytes, size_t most);
bool gb_write_all(int descriptor, const void *bytes, size_t count);

/* How many more can be open at once, counted as far as `enough`. */
int gb_free_descriptors(int enough);

#endif
