/* What Linux with glibc does better than POSIX. linux/extras.c uses it, and posix/no_extras.c does without.
 * Both also define gb_memory_quota. */
#ifndef GB_OS_POSIX_EXTRAS_H
#define GB_OS_POSIX_EXTRAS_H

#include <stdbool.h>

/* At least 1. */
int gb_allowed_cpus(void);

/* A file that no crash can leave behind, or -1. gb_name_file links it into its folder. */
int gb_open_unnamed_file(const char *folder, unsigned mode);
bool gb_name_file(int descriptor, const char *path);

/* -1 if there is no such thing. */
int gb_open_memory_file(void);

/* Fails with EEXIST if the name is taken, and with ENOSYS or EINVAL where there is no such rename. */
bool gb_rename_without_replacing(const char *from, const char *to);

void gb_copy_access_list(const char *from, int descriptor);

#endif
