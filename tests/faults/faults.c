/* Preloaded into the command, this makes calls fail. FAULTS holds any of these words:
 *   allocation=N  the Nth allocation fails, and FAULT_REACHED names a file that is then created
 *   thread        no thread can start
 *   close         closing a file that was written reports an error, as NFS does
 *   full          the disk is full after the first write
 *   no-tmpfile    the file system has no unnamed files */
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#pragma GCC visibility push(default)

/* NOLINTBEGIN(bugprone-reserved-identifier, readability-inconsistent-declaration-parameter-name): glibc's
 * names */
void *__libc_malloc(size_t size);
void *__libc_calloc(size_t count, size_t size);
void *__libc_realloc(void *old, size_t size);
void *__libc_memalign(size_t alignment, size_t size);

static const char *fault(const char *word) {
    const char *faults = getenv("FAULTS"), *found = faults ? strstr(faults, word) : NULL;
    return found ? found + strlen(word) : NULL;
}

/* What libraries allocate before the program begins is not its to handle. */
static bool program_has_begun;

int setenv(const char *name, const char *value, int replace) {
    int (*real)(const char *, const char *, int);
    *(void **)&real = dlsym(RTLD_NEXT, "setenv");
    program_has_begun = true;
    return real(name, value, replace);
}

static bool allocation_fails(void) {
    static atomic_long count;
    const char *chosen = program_has_begun ? fault("allocation=") : NULL, *reached = getenv("FAULT_REACHED");
    if (!chosen || !reached || ++count != strtol(chosen, NULL, 10))
        return false;
    syscall(SYS_close, creat(reached, 0666));
    errno = ENOMEM;
    return true;
}

void *malloc(size_t size) {
    return allocation_fails() ? NULL : __libc_malloc(size);
}

void *calloc(size_t count, size_t size) {
    return allocation_fails() ? NULL : __libc_calloc(count, size);
}

void *realloc(void *old, size_t size) {
    return allocation_fails() ? NULL : __libc_realloc(old, size);
}

void *aligned_alloc(size_t alignment, size_t size) {
    return allocation_fails() ? NULL : __libc_memalign(alignment, size);
}

int pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*run)(void *),
                   void *argument) {
    __typeof__(pthread_create) *real;
    *(void **)&real = dlsym(RTLD_NEXT, "pthread_create");
    return fault("thread") ? EAGAIN : real(thread, attributes, run, argument);
}

static int fail_with(int code) {
    errno = code;
    return -1;
}

int close(int descriptor) {
    const bool written = (fcntl(descriptor, F_GETFL) & O_ACCMODE) != O_RDONLY;
    const int result = (int)syscall(SYS_close, descriptor);
    return written && fault("close") ? fail_with(EIO) : result;
}

ssize_t write(int descriptor, const void *bytes, size_t count) {
    static atomic_int writes;
    return fault("full") && writes++ > 0 ? fail_with(ENOSPC) : syscall(SYS_write, descriptor, bytes, count);
}

int open64(const char *path, int flags, ...) {
    const bool unnamed = (flags & O_TMPFILE) == O_TMPFILE;
    va_list arguments;
    va_start(arguments, flags);
    const int mode = unnamed || flags & O_CREAT ? va_arg(arguments, int) : 0;
    va_end(arguments);
    return unnamed && fault("no-tmpfile") ? fail_with(EOPNOTSUPP)
                                          : (int)syscall(SYS_openat, AT_FDCWD, path, flags, mode);
}
/* NOLINTEND(bugprone-reserved-identifier, readability-inconsistent-declaration-parameter-name) */
